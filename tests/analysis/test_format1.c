/* Files that the first release wrote (tests/format1) must give its answers in every later one. */
#include "analysis/file/results.h"
#include "tests/support/support.h"

#include <hdf5.h>
#include <hdf5_hl.h>
#include <libdeflate.h>
#include <math.h>
#include <string.h>

static const char *const FILES[] = {"ferry.h5",        "ferry-sweep.h5",    "ferry.way",
                                    "ferry/game.yaml", "ferry/economy.osl", "ferry/scenes.osl",
                                    "greedy.h5",       "halves/story.ink",  "halves/story.json",
                                    "ties/story.ink",  "ties/story.json"};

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

/* A later version may add keys, but may neither drop nor change one, except that a tracked mean's
 * interval may be wider, to allow for payouts that never ran. Gives the count of values. */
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
    bool is_wider = json_is_number(then) && json_is_number(now) && strstr(path, ".tracked[") &&
                    strstr(path, json_number_value(now) < was ? ".mean_low" : ".mean_high");
    if (!near && !is_wider && !json_equal(then, now)) fail_msg("%s has changed", path);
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

/* Unpacks tests/format1/NAME.ENDING.gz, whose last four bytes are its size. */
static void unpack(Scratch *scratch, const char *name, const char *ending) {
    g_autofree char *file = g_strconcat(name, ending, NULL), *packed = NULL;
    g_autofree char *path = g_strconcat("tests/format1/", file, ".gz", NULL);
    gsize length = 0;
    guint32 size = 0;
    assert_true(g_file_get_contents(path, &packed, &length, NULL));
    memcpy(&size, packed + length - sizeof size, sizeof size);
    size = GUINT32_FROM_LE(size);
    g_autofree char *bytes = g_malloc(size);
    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_gzip_decompress(unpacker, packed, length, bytes, size, NULL), 0);
    libdeflate_free_decompressor(unpacker);
    assert_true(g_file_set_contents(scratch_path(scratch, file), bytes, size, NULL));
}

/* Games that 0.1.0 played or counted otherwise, with the flags that made their files, and what it
 * told of game 1. */
static const struct {
    const char *name, *flags, *told;
} OUTDATED[] = {{"seeded", "--max-choices 2", "The die shows 817."},
                {"globals", "--max-choices 1", "The last is 817."},
                {"lists", "", "The toll is a word."},
                {"again", "", "Visit 1."},
                {"greedy", "--chooser greedy:gold", "> Eat."}};

static void place_outdated(Scratch *scratch, size_t index) {
    if (!g_str_equal(OUTDATED[index].name, "greedy")) unpack(scratch, OUTDATED[index].name, ".h5");
}

static void games_that_are_played_otherwise_replay_as_they_were(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(OUTDATED); i++) {
        place_outdated(*state, i);
        g_autoptr(Ran) ran = sagasim(*state, "replay %s.h5 --game 1", OUTDATED[i].name);
        assert_status(ran, 0);
        assert_contains(ran->out, OUTDATED[i].told);
    }
}

/* Writes the game's own scripts from NAME.h5 into the folder NAME. */
static void take_out_game(Scratch *scratch, const char *name) {
    g_autofree char *file = g_strconcat(name, ".h5", NULL);
    g_autoptr(Results) results = results_read(scratch_path(scratch, file), NULL);
    assert_non_null(results);
    for (int32_t i = 0; i < sources_count(results->sources); i++) {
        const Source *source = sources_at(results->sources, i);
        g_autofree char *path = g_build_filename(name, source->name, NULL);
        if (source->kind == SOURCE_GAME) scratch_write(scratch, path, source->text);
    }
}

static void games_that_cannot_be_continued_are_played_afresh_and_kept(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(OUTDATED); i++) {
        const char *name = OUTDATED[i].name, *flags = OUTDATED[i].flags;
        place_outdated(*state, i);
        take_out_game(*state, name);
        g_autoptr(Ran) before = sagasim(*state, "show %s.h5 outcomes --json", name);
        g_autoptr(Ran) other = sagasim(*state, "run %s %s -n 8 --seed 2 --resume", name, flags);
        assert_refused(other, 2, "cannot resume");
        g_autoptr(Ran) resumed = sagasim(*state, "run %s %s -n 8 --resume --json", name, flags);
        assert_claim(resumed, "games = 8");
        assert_contains(resumed->err, "played afresh");
        g_autoptr(Ran) whole = sagasim(*state, "run %s %s -n 8 -o new.h5 --json", name, flags);
        assert_string_equal(answer_string(resumed, "digest"), answer_string(whole, "digest"));
        g_autoptr(Ran) kept = sagasim(*state, "show %s.h5.checkpoint outcomes --json", name);
        assert_status(kept, 0);
        assert_string_equal(kept->out, before->out);
    }
}

/* The first is compiled otherwise, and the second breaks a tie of LIST_MIN otherwise. */
static const struct {
    const char *name, *measured;
    double first_mean; /* with one coin: halves of 1 and 3 alike, or the coin itself */
} STORIES[] = {{"halves", "share", 1}, {"ties", "got", 1}};

static void a_story_without_stored_scripts_is_played_afresh_and_kept(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(STORIES); i++) {
        const char *name = STORIES[i].name;
        unpack(*state, name, ".h5");
        g_autoptr(Ran) before = sagasim(*state, "show %s.h5 economy --json", name);
        g_autoptr(Ran) resumed = sagasim(*state, "run %s --no-sources -n 8 --resume --json", name);
        assert_claim(resumed, "games = 8");
        assert_contains(resumed->err, "played afresh");
        g_autoptr(Ran) whole = sagasim(*state, "run %s -n 8 -o new.h5 --json", name);
        assert_string_equal(answer_string(resumed, "digest"), answer_string(whole, "digest"));
        g_autoptr(Ran) kept = sagasim(*state, "show %s.h5.checkpoint economy --json", name);
        assert_status(kept, 0);
        assert_string_equal(kept->out, before->out);
    }
}

static void an_unfinished_sweep_of_a_story_is_played_afresh_and_kept(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(STORIES); i++) {
        const char *name = STORIES[i].name;
        unpack(*state, name, "-sweep.h5.checkpoint");
        g_autofree char *sweep = g_strdup_printf(
            "sweep %s -n 20000 --vary 'coins=1..99 by 2' --measure 'mean(%s)' --resume --json",
            name, STORIES[i].measured);
        g_autoptr(Ran) other = sagasim(*state, "%s --seed 2", sweep);
        assert_refused(other, 2, "cannot resume");
        g_autoptr(Ran) resumed = sagasim(*state, "%s", sweep);
        assert_status(resumed, 0);
        assert_contains(resumed->err, "played afresh");
        double mean = answer_number(resumed, "points[0].measures[0].value");
        assert_true(fabs(mean - STORIES[i].first_mean) < 0.02);
        g_autoptr(Ran) kept = sagasim(*state, "show %s-sweep.h5.checkpoint --json", name);
        assert_claim(kept, "points[0].measures[0].games = 20000");
        assert_claim(kept, "points[49].measures[0].games = 0");
        assert_true(fabs(answer_number(kept, "points[0].measures[0].value") - mean) > 0.4);
        g_autoptr(Ran) text = sagasim(*state, "show %s-sweep.h5.checkpoint", name);
        assert_contains(text->out, "unfinished");
    }
}

/* Gold is 1 in all 2,000 games, which allow the prize of 1,000,000 more odds of 3.7 in 2,000. */
static void a_mean_gains_the_allowance_from_the_stored_scripts(void **state) {
    unpack(*state, "lottery", ".h5");
    g_autoptr(Ran) shown = sagasim(*state, "show lottery.h5 --json");
    assert_string_equal(shown->err, "");
    assert_claim(shown, "tracked[gold].end.mean_low = 1");
    assert_true(fabs(answer_number(shown, "tracked[gold].end.mean_high") - 1844) < 1);
}

static void without_scripts_the_stored_intervals_come_with_a_warning(void **state) {
    unpack(*state, "halves", ".h5");
    g_autoptr(Ran) shown = sagasim(*state, "show halves.h5 --json");
    assert_contains(shown->err, "keep the intervals of sagasim 0.1.0");
    assert_true(json_is_number(claim_find(shown->json, "tracked[share].end.mean_high")));
    g_autoptr(Ran) swept = sagasim(*state, "show ferry-sweep.h5");
    assert_contains(swept->err, "made no allowance");
    g_autoptr(Ran) page = sagasim(*state, "report ferry-sweep.h5");
    assert_status(page, 0);
    assert_contains(scratch_read(*state, "ferry-sweep.html"), "made no allowance");
}

static void a_resumed_sweep_takes_over_no_mean(void **state) {
    g_autoptr(Ran) resumed =
        sagasim(*state, "sweep ferry -n 100 --vary fare=1,3 --vary rent=10,20 --measure "
                        "'mean(.silver)' --measure 'seen(scene_4Wedding)' --resume --json");
    assert_status(resumed, 0);
    assert_contains(resumed->err, "played afresh");
    assert_true(json_is_number(claim_find(resumed->json, "points[0].measures[0].high")));
    assert_answers(*state, "sweep", "show ferry-sweep.h5.checkpoint");
}

static hid_t open_to_write(Scratch *scratch, const char *name) {
    return H5Fopen(scratch_path(scratch, name), H5F_ACC_RDWR, H5P_DEFAULT);
}

static void annotated_files_give_the_same_answers(void **state) {
    for (const char *const *name = (const char *[]){"ferry.h5", "ferry-sweep.h5", NULL}; *name;
         name++) {
        hid_t file = open_to_write(*state, *name);
        H5LTset_attribute_string(file, "/", "note", "Before the playtest");
        /* Later formats have groups of these names. */
        H5LTmake_dataset_string(file, "signals", "None");
        H5Gclose(H5Gcreate2(file, "generations", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        H5Lcreate_soft("/signals", file, "shortcut", H5P_DEFAULT, H5P_DEFAULT);
        H5Fclose(file);
    }
    results_give_every_figure_and_the_digest(state);
    results_replay_from_their_own_scripts(state);
    a_sweep_gives_every_figure(state);
}

/* Adds 1 to an array's first value, or rewrites its first text. */
static void change_first_value(hid_t file, const char *path) {
    hid_t set = H5Dopen2(file, path, H5P_DEFAULT), type = H5Dget_type(set);
    hid_t space = H5Dget_space(set), one = H5Screate(H5S_SCALAR);
    H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[H5S_MAX_RANK]){0});
    if (H5Tget_class(type) == H5T_STRING) {
        assert_true(H5Dwrite(set, type, one, space, H5P_DEFAULT, (const char *[]){"other"}) >= 0);
    } else {
        double value = 0;
        assert_true(H5Dread(set, H5T_NATIVE_DOUBLE, one, space, H5P_DEFAULT, &value) >= 0);
        value += value == UINT8_MAX ? -1 : 1;
        assert_true(H5Dwrite(set, H5T_NATIVE_DOUBLE, one, space, H5P_DEFAULT, &value) >= 0);
    }
    H5Sclose(one);
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(set);
}

static void changed_values_are_caught_without_a_seal(void **state G_GNUC_UNUSED) {
    static const char *const PATHS[] = {"/tally/count_times",
                                        "/personas/1/tally/choices",
                                        "/scenes/name",
                                        "/sources/text",
                                        "/scenes/games_seen",
                                        "/responses/share",
                                        "/tracked/end/mean",
                                        "/games/final",
                                        "/outcomes/line",
                                        "/sources/kind",
                                        "/games/seen",
                                        "/games/choices",
                                        "/value",
                                        "/low",
                                        "/high",
                                        "/scale",

                                        "/measure",
                                        "/setting"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++) {
        void *copies = NULL;
        assert_int_equal(copy_files(&copies), 0);
        g_autoptr(Scratch) scratch = copies;
        const char *name = strchr(PATHS[i] + 1, '/') ? "ferry.h5" : "ferry-sweep.h5";
        hid_t file = open_to_write(scratch, name);
        change_first_value(file, PATHS[i]);
        H5Fclose(file);
        g_autoptr(Ran) ran = sagasim(scratch, "show %s", name);
        assert_refused(ran, 2, "altered");
    }
}

static void changed_labels_and_estimates_change_no_answer(void **state) {
    static const char *const PATHS[] = {
        "/responses/label",      "/responses/line", "/passages/text",  "/passages/id",
        "/passages/words",       "/scenes/file",    "/scenes/flags",   "/scenes/tags",
        "/tests/text",           "/endings/name",   "/personas/share", "/scenes/p_seen_low",
        "/responses/share_high", "/tracked/p50",    "/tracked/end/p95"};
    hid_t file = open_to_write(*state, "ferry.h5");
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++) change_first_value(file, PATHS[i]);
    H5Fclose(file);
    results_give_every_figure_and_the_digest(state);
}

static void the_place_of_a_fault_is_restored(void **state) {
    unpack(*state, "lottery", ".h5");
    g_autoptr(Ran) before = sagasim(*state, "show lottery.h5 outcomes --json");
    assert_claim(before, "outcomes[kind=fault].line = 6");
    hid_t file = open_to_write(*state, "lottery.h5");
    int lines[2];
    assert_true(H5LTread_dataset_int(file, "/outcomes/line", lines) >= 0);
    hid_t set = H5Dopen2(file, "/outcomes/line", H5P_DEFAULT);
    assert_true(H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                         (int[]){lines[0] / 2, lines[1] / 2}) >= 0);
    H5Dclose(set);
    H5Fclose(file);
    g_autoptr(Ran) after = sagasim(*state, "show lottery.h5 outcomes --json");
    assert_string_equal(after->out, before->out);
    assert_contains(after->err, "played again as stored");
}

static void change_option(Scratch *scratch, const char *key, json_t *value) {
    g_autoptr(Results) results = results_read("tests/format1/ferry.h5", NULL);
    assert_non_null(results);
    json_auto_t *options = options_to_json(results->options);
    json_object_set_new(options, key, value);
    g_autofree char *text = json_dumps(options, 0);
    hid_t file = open_to_write(scratch, "ferry.h5"), type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    hid_t attribute = H5Aopen(file, "options", H5P_DEFAULT);
    assert_true(H5Awrite(attribute, type, (const void *)&text) >= 0);
    H5Aclose(attribute);
    H5Tclose(type);
    H5Fclose(file);
}

static void changed_options_do_not_pass_in_silence(void **state) {
    change_option(*state, "set", json_pack("[ss]", "calendar.years=4", "fare=3"));
    g_autoptr(Ran) dearer = sagasim(*state, "replay ferry.h5 --game 17");
    assert_contains(dearer->err, "the options may have been changed");
    change_option(*state, "career", json_integer(2));
    g_autoptr(Ran) careers = sagasim(*state, "show ferry.h5");
    assert_refused(careers, 2, "altered");
}

static void what_cannot_be_checked_is_named(void **state) {
    unpack(*state, "halves", ".h5");
    static const char *const DOUBTS[][2] = {{"halves.h5", "cannot check its labels"},
                                            {"ferry-sweep.h5", "cannot check the game's name"}};
    for (size_t i = 0; i < G_N_ELEMENTS(DOUBTS); i++) {
        g_autoptr(Ran) sealed = sagasim(*state, "show %s", DOUBTS[i][0]);
        assert_lacks(sealed->err, "cannot check");
        H5Fclose(open_to_write(*state, DOUBTS[i][0]));
        g_autoptr(Ran) saved = sagasim(*state, "show %s", DOUBTS[i][0]);
        assert_string_equal(saved->out, sealed->out);
        assert_contains(saved->err, DOUBTS[i][1]);
    }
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
        ON_COPIES(games_that_are_played_otherwise_replay_as_they_were),
        ON_COPIES(games_that_cannot_be_continued_are_played_afresh_and_kept),
        ON_COPIES(a_story_without_stored_scripts_is_played_afresh_and_kept),
        ON_COPIES(an_unfinished_sweep_of_a_story_is_played_afresh_and_kept),
        ON_COPIES(changed_labels_and_estimates_change_no_answer),
        ON_COPIES(a_mean_gains_the_allowance_from_the_stored_scripts),
        ON_COPIES(without_scripts_the_stored_intervals_come_with_a_warning),
        ON_COPIES(a_resumed_sweep_takes_over_no_mean),
        ON_COPIES(the_place_of_a_fault_is_restored),
        ON_COPIES(changed_options_do_not_pass_in_silence),
        ON_COPIES(what_cannot_be_checked_is_named),
        ON_COPIES(annotated_files_give_the_same_answers),
        cmocka_unit_test(changed_values_are_caught_without_a_seal),
        ON_COPIES(a_game_in_the_clan_world_is_the_same_content),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
