/* Files that the first release wrote (tests/format1) must give its answers in every later one. */
#include "tests/support/support.h"

#include <math.h>

static const char *const FILES[] = {"ferry.h5",        "ferry-sweep.h5",    "ferry.way",
                                    "ferry/game.yaml", "ferry/economy.osl", "ferry/scenes.osl",
                                    "greedy.h5"};

static int copy_files(void **state) {
    Scratch *scratch = *state = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *path = g_build_filename("tests/format1", FILES[i], NULL), *bytes = NULL;
        gsize size = 0;
        if (!g_file_get_contents(path, &bytes, &size, NULL) ||
            !g_file_set_contents(scratch_write(scratch, FILES[i], ""), bytes, (gssize)size, NULL))
            return -1;
    }
    return 0;
}

static int remove_files(void **state) {
    scratch_free(*state);
    return 0;
}

/* A later version may add keys, but may neither drop nor change one. Gives the count of values. */
static int assert_kept(json_t *then, json_t *now, const char *path) {
    int values = 0;
    if (json_is_object(then)) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(then, key, value) {
            g_autofree char *inner = g_strconcat(path, ".", key, NULL);
            values += assert_kept(value, json_object_get(now, key), inner);
        }
        return values;
    }
    if (json_is_array(then) && json_is_array(now) &&
        json_array_size(then) == json_array_size(now)) {
        for (size_t i = 0; i < json_array_size(then); i++) {
            g_autofree char *inner = g_strdup_printf("%s[%zu]", path, i);
            values += assert_kept(json_array_get(then, i), json_array_get(now, i), inner);
        }
        return values;
    }
    double was = json_number_value(then);
    bool near = json_is_real(then) && json_is_number(now) &&
                fabs(was - json_number_value(now)) <= 1e-7 * fabs(was) + 1e-12;
    if (!near && !json_equal(then, now)) fail_msg("%s has changed", path);
    return 1;
}

static void assert_answers(Scratch *scratch, const char *name, const char *arguments) {
    g_autofree char *path = g_strdup_printf("tests/format1/%s.json", name);
    g_autoptr(Ran) ran = sagasim(scratch, "%s --json", arguments);
    assert_status(ran, 0);
    json_t *then = json_load_file(path, 0, NULL);
    assert_non_null(then);
    assert_true(assert_kept(then, ran->json, name) > 20);
    json_decref(then);
}

static void results_give_every_figure_and_the_digest(void **state) {
    assert_answers(*state, "show", "show ferry.h5");
    assert_answers(*state, "persona", "show ferry.h5 scenes --persona advice");
}

static void results_replay_from_their_own_scripts(void **state) {
    scratch_write(*state, "ferry/scenes.osl", "");
    assert_answers(*state, "replay", "replay ferry.h5 --game 17");
}

static void results_make_a_report(void **state) {
    g_autoptr(Ran) ran = sagasim(*state, "report ferry.h5");
    assert_status(ran, 0);
    assert_contains(scratch_read(*state, "ferry.html"), "scene_4Wedding");
    assert_contains(scratch_read(*state, "ferry.html"), "image/svg");
}

static void results_compare_with_new_games(void **state) {
    g_autoptr(Ran) same = sagasim(*state, "compare ferry.h5 ferry");
    assert_status(same, 0);
    g_autoptr(Ran) dearer = sagasim(*state, "compare ferry.h5 ferry --set rent=40");
    assert_status(dearer, 1);
    assert_contains(dearer->out, "Evicted");
}

static void a_sweep_gives_every_figure(void **state) {
    assert_answers(*state, "sweep", "show ferry-sweep.h5");
}

static void a_way_still_arrives(void **state) { assert_answers(*state, "way", "replay ferry.way"); }

/* Eating gives 1 at once, and sowing 3 a turn later. */
static void greedy_replays_as_near_sighted_as_it_played(void **state) {
    g_autoptr(Ran) ran = sagasim(*state, "replay greedy.h5 --game 1");
    assert_status(ran, 0);
    assert_contains(ran->out, "> Eat.");
}

/* Both digests are those of sagasim 0.1.0, by which its checkpoints and ways find their game. */
static void a_game_in_the_clan_world_is_the_same_content(void **state) {
    scratch_write(*state, "game/story.osl", "scene: scene_1\ntext: Hi.\n");
    g_autoptr(Ran) ran = sagasim(*state, "run game -n 20 --json");
    assert_string_equal(answer_string(ran, "digest"), "388c3ca95c55fa9bd07446070f8bc546");
    assert_string_equal(answer_string(ran, "content_digest"),
                        "5a1a5058870583bfe70efe8dd63cda6049fd79f69d2d0c353abd5189f658ef33");
}

#define ON_COPIES(test) cmocka_unit_test_setup_teardown(test, copy_files, remove_files)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_COPIES(results_give_every_figure_and_the_digest),
        ON_COPIES(results_replay_from_their_own_scripts),
        ON_COPIES(results_make_a_report),
        ON_COPIES(results_compare_with_new_games),
        ON_COPIES(a_sweep_gives_every_figure),
        ON_COPIES(a_way_still_arrives),
        ON_COPIES(greedy_replays_as_near_sighted_as_it_played),
        ON_COPIES(a_game_in_the_clan_world_is_the_same_content),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
