/* Trails, routes, their shortening and the search by novelty, on games whose shortest way is known.
 */
#include "scenes/compile.h"
#include "scenes/files/find_files.h"
#include "sim/jit/jit.h"
#include "sim/search/novelty.h"
#include "sim/players/narrate.h"
#include "tests/support/support.h"

/* Only a failing test takes this long. */
enum { PLENTY_OF_SECONDS = 120 };

typedef struct {
    Options *options;
    Program *program, *narrating;
    Jit *jit;
    int32_t scene;
    RouteSearch quest;
} OddsSearch;

static bool has_seen(void *context, Game *game) {
    return game_saw(game, ((OddsSearch *)context)->scene);
}

static Program *compile_at(const char *path, const Options *options, Purpose purpose) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(path, diagnostics);
    Program *program = compile_game(sources, options, purpose, diagnostics);
    diagnostics_print(diagnostics, sources, 0, stderr);
    assert_non_null(program);
    return program;
}

static OddsSearch *hunt_new(const char *path, const char *scene) {
    OddsSearch *hunt = g_new0(OddsSearch, 1);
    hunt->options = options_new();
    hunt->program = compile_at(path, hunt->options, FOR_EXPLAINING);
    hunt->narrating = compile_at(path, hunt->options, FOR_NARRATING);
    const Program *program = hunt->program;
    hunt->jit = jit_new(program);
    hunt->scene = catalog_find_scene(program->catalog, scene, NULL);
    assert_true(hunt->scene >= 0);
    hunt->quest =
        (RouteSearch){program, hunt->options, hunt->jit, .reached = has_seen, .context = hunt};
    return hunt;
}

static void hunt_free(OddsSearch *hunt) {
    jit_free(hunt->jit);
    program_free(hunt->program);
    program_free(hunt->narrating);
    options_free(hunt->options);
    g_free(hunt);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OddsSearch, hunt_free)

typedef struct {
    int32_t scene;
    bool seen;
} Reader;

static void note_scene(void *context, Game *game) {
    Reader *reader = context;
    reader->seen = game_saw(game, reader->scene);
}

static void tell(void *context G_GNUC_UNUSED, const StoryEvent *told G_GNUC_UNUSED) {}
static int32_t agree(void *context G_GNUC_UNUSED, const ShownMenu *menu) { return menu->pick; }

static bool arrives_when_event(const OddsSearch *hunt, const Route *route) {
    Reader reader = {hunt->scene, false};
    RouteNarration guide = {route, .look = note_scene, .context = &reader};
    g_autoptr(Chooser) chooser = chooser_new(hunt->narrating);
    g_free(narrate_game(hunt->narrating, hunt->options, chooser, route->number,
                        &(Listener){tell, agree, NULL, &guide})
               .finals);
    return reader.seen && route_narration_strayed_at(&guide) < 0;
}

static Route *find_way(OddsSearch *hunt, uint64_t seed) {
    hunt->options->seed = seed;
    Exploration found = novelty_search(&hunt->quest, PLENTY_OF_SECONDS, NULL);
    g_autoptr(Route) long_way = found.route;
    assert_true(found.arrived);
    assert_true(arrives_when_event(hunt, long_way));
    Route *route = route_shorten(&hunt->quest, long_way, PLENTY_OF_SECONDS);
    assert_true(arrives_when_event(hunt, route));
    return route;
}

#define EVERY_TURN(turns) "calendar: {turns: " #turns "}\n"
#define VAULT(condition)                                                                           \
    "\nscene: scene_9Vault\nvault, left, [" condition "]\nweight: 1000\ntext: Gold.\n"

static void assert_shortest(const char *manifest, const char *script, int32_t turns,
                            int32_t choices, int32_t most_keys) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(OddsSearch) hunt = hunt_new(scratch_game(scratch, manifest, script), "scene_9Vault");
    for (uint64_t seed = 1; seed <= 3; seed++) {
        g_autoptr(Route) route = find_way(hunt, seed);
        assert_int_equal(route->turns, turns);
        assert_int_equal(route->choices, choices);
        assert_in_range(route_keys(route), 0, most_keys);
    }
}

/* Twelve right answers in a row, of five: one try in 244 million. */
static void a_lock_that_clicks_is_opened(void **state G_GNUC_UNUSED) {
    assert_shortest(EVERY_TURN(60) "hooks: {season: code_Check}\nvariables: {clicks: 0, dial: 0}\n",
                    "code: code_Check\n"
                    "if [dial = Mod(clicks * clicks + 3 * clicks, 5) + 1] then {\nclicks += 1\n}"
                    " else {\nclicks = 0\n}\n\n"
                    "scene: scene_1Dial\ndoor, left, [true], mayRepeat\n"
                    "response 1: One.\n{\ndial = 1\n}\nresponse 2: Two.\n{\ndial = 2\n}\n"
                    "response 3: Three.\n{\ndial = 3\n}\nresponse 4: Four.\n{\ndial = 4\n}\n"
                    "response 5: Five.\n{\ndial = 5\n}\n" VAULT("clicks = 12"),
                    13, 12, 0);
}

/* Nothing tells a near code from a far one, so only whole states are new. */
static void a_silent_combination_is_opened(void **state G_GNUC_UNUSED) {
    assert_shortest(
        EVERY_TURN(7) "variables: {entered: 0}\n",
        "scene: scene_1Dial\ndoor, left, [true], mayRepeat\n"
        "response 1: One.\n{\nentered = entered * 10 + 1\n}\n"
        "response 2: Two.\n{\nentered = entered * 10 + 2\n}\n"
        "response 3: Three.\n{\nentered = entered * 10 + 3\n}\n"
        "response 4: Four.\n{\nentered = entered * 10 + 4\n}\n"
        "response 5: Five.\n{\nentered = entered * 10 + 5\n}\n" VAULT("entered = 415243"),
        7, 6, 0);
}

/* Fifteen sixes in a row, a turn each. */
static void a_run_of_luck_is_kept_in_keys(void **state G_GNUC_UNUSED) {
    assert_shortest(EVERY_TURN(100) "variables: {sixes: 0}\n",
                    "scene: scene_1Die\ninn, left, [true], mayRepeat\n"
                    "if [d6 = 6] then {\nsixes += 1\n} else {\nsixes = 0\n}\n" VAULT("sixes = 15"),
                    16, 0, 15);
}

/* One turn in ten finds a coin, and the idle turns between can all go. */
static void idle_turns_are_cut(void **state G_GNUC_UNUSED) {
    assert_shortest(
        "calendar: {seasons: [Wet, Dry], years: 100..200}\ndeck: {cooldown_years: 0}\n"
        "variables: {coins: 0}\n",
        "scene: scene_1Idle\nroad, left, [true], mayRepeat\nweight: 9\n"
        "response 1: Sit.\nresponse 2: Stand.\n\n"
        "scene: scene_2Coin\nroad, left, [true], mayRepeat\n"
        "response 1: Take it.\n{\ncoins += 1\n}\nresponse 2: Leave it.\n" VAULT("coins >= 8"),
        9, 8, 9);
}

/* Ten rooms, each behind a door whose key lies in the one before; a slip loses every key. */
static void keys_are_fetched_in_a_conversation(void **state G_GNUC_UNUSED) {
    enum { ROOMS = 10 };
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i <= ROOMS; i++)
        g_string_append_printf(text, "declare key%d %s\n", i, i ? "false" : "true");
    g_string_append(text, "label hall\n");
    for (int i = 1; i <= ROOMS; i++) {
        g_string_append_printf(text,
                               "-> Door %d\n  if key%d and not key%d\n    set key%d true\n  else\n",
                               i, i - 1, i, i);
        for (int lost = 1; lost <= ROOMS; lost++)
            g_string_append_printf(text, "    set key%d false\n", lost);
        g_string_append(text, "  endif\n  go-label hall\n");
    }
    g_string_append(text, "-> Leave\n->\n");
    scratch_write(scratch, "game/hall.conv.txt", text->str);
    scratch_write(scratch, "game/vault.conv.txt", ": Gold.\n");
    scratch_write(scratch, "game/game.yaml",
                  EVERY_TURN(4) "scenes:\n  vault: {when: hall.key10}\n");
    g_autoptr(OddsSearch) hunt = hunt_new(scratch_path(scratch, "game"), "vault");
    for (uint64_t seed = 1; seed <= 3; seed++) {
        g_autoptr(Route) route = find_way(hunt, seed);
        assert_int_equal(route->turns, 2);
        assert_int_equal(route->choices, ROOMS + 1);
        assert_int_equal(route_keys(route), 0);
    }
}

static void cold_case_is_solved(void **state G_GNUC_UNUSED) {
    g_autofree char *path = shared_or_skip("samples/ink/cold-case/story.json");
    g_autoptr(OddsSearch) hunt = hunt_new(path, "ending");
    hunt->options->max_choices = 200; /* in which random play never gets there */
    for (uint64_t seed = 1; seed <= 8; seed++) {
        g_autoptr(Route) route = find_way(hunt, seed);
        assert_int_equal(route->choices, 27);
        assert_int_equal(route_keys(route), 0);
        assert_int_equal(route->number, 0);
    }
}

static void one_seed_finds_one_way(void **state G_GNUC_UNUSED) {
    g_autoptr(OddsSearch) hunt = hunt_new("scenes/starter", "scene_5Queen");
    g_autoptr(Route) one = find_way(hunt, 7), other = find_way(hunt, 7);
    assert_int_equal(one->number, other->number);
    assert_int_equal(one->steps->len, other->steps->len);
    for (guint i = 0; i < one->steps->len; i++) {
        assert_int_equal(route_step(one, i)->key, route_step(other, i)->key);
        assert_int_equal(route_step(one, i)->choice.response,
                         route_step(other, i)->choice.response);
    }
}

/* The nearest miss */

static double count_coins(void *context G_GNUC_UNUSED, Game *game) {
    return machine_read_tracked(game, game->program->tracked[0], 0);
}

static bool after_many_tries(void) {
    static int tries;
    return ++tries % 2000 == 0;
}

static void the_nearest_miss_is_given(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(OddsSearch) hunt = hunt_new(
        scratch_game(
            scratch, EVERY_TURN(20) "variables: {coins: 0}\ntrack: [coins]\n",
            "scene: scene_1Coin\nroad, left, [true], mayRepeat\n"
            "response 1: Take it.\n{\ncoins += 1\n}\nresponse 2: Leave it.\n" VAULT("coins >= 21")),
        "scene_9Vault");
    hunt->quest.closeness = count_coins;
    Exploration found = novelty_search(&hunt->quest, PLENTY_OF_SECONDS, after_many_tries);
    g_autoptr(Route) route = found.route;
    assert_false(found.arrived);
    assert_true(found.closeness == 20);
    assert_int_equal(found.scenes_seen, 1);
    assert_int_equal(route->choices, 20);
    for (guint i = 0; i < route->steps->len; i++)
        assert_int_equal(route_step(route, i)->choice.response, 0);
    g_autoptr(Route) same = route_shorten(&hunt->quest, route, PLENTY_OF_SECONDS);
    assert_int_equal(same->steps->len, route->steps->len);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_that_clicks_is_opened),
        cmocka_unit_test(a_silent_combination_is_opened),
        cmocka_unit_test(a_run_of_luck_is_kept_in_keys),
        cmocka_unit_test(idle_turns_are_cut),
        cmocka_unit_test(keys_are_fetched_in_a_conversation),
        cmocka_unit_test(cold_case_is_solved),
        cmocka_unit_test(one_seed_finds_one_way),
        cmocka_unit_test(the_nearest_miss_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
