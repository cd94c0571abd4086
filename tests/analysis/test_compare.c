/* What a comparison finds, on a game whose odds can be worked out on paper. */
#include "analysis/show/stops.h"
#include "model/util/diagnostics.h"
#include "tests/support/played.h"
#include "tests/support/support.h"

#define MANIFEST                                                                                   \
    "calendar: {turns: 1}\ntrack: [.goods]\n"                                                      \
    "params: {ford: 1, fog: 0.5, greed: 3, rope: 1, drown: 0.1, trip: 0, toll: 0, swing: 1}\n"
#define FORD                                                                                       \
    "scene: scene_1Ford\nweight: ford\ntext: The ford is high, and brown as beer.\n"               \
    "[Chance(fog)] text: There is fog.\n"                                                          \
    "response 1: Haggle.\ntest Wits vs Greed d6 - greed\nwin: { text: He gives in. }\n"            \
    "response 2: Wade.\n[Chance(drown)] End(\"Drowned\")\n"                                        \
    "[Chance(rope)] response 3: Use the rope.\n"
#define MILL_BODY                                                                                  \
    "text: The mill is still, and the miller asleep.\n.goods = toll + swing * (2 * d2 - 3)\n"      \
    "[Chance(trip)] .goods = 1 / (turn - turn)\n"
#define MILL "scene: scene_2Mill\n" MILL_BODY

static const Playing USUAL = {MANIFEST, .script = FORD MILL};

static Playing with(const char *set, uint64_t seed) {
    return (Playing){MANIFEST, FORD MILL, .set = set, .seed = seed};
}

static Playing edited(const char *script) { return (Playing){MANIFEST, .script = script}; }

static void assert_found(const Comparison *comparison, Aspect measure, const char *name, double old,
                         double new) {
    const Change *change = change_named(comparison, measure, name);
    if (!change) {
        fail_msg("no change in %s of %s", ASPECT_INFO[measure].key, name);
        return;
    }
    assert_float_equal(change->old, old, 0.05);
    assert_float_equal(change->new, new, 0.05);
    assert_true(change->low <= (new - old) && change->high >= (new - old));
    assert_true(change->low > 0 || change->high < 0);
    assert_in_range(change->game, 0, 9999);
}

static void each_kind_of_change_is_found(void **state G_GNUC_UNUSED) {
    const struct {
        const char *set, *name;
        Aspect measure;
        double old, new;
    } cases[] = {
        {"ford=3", "scene_1Ford", ASPECT_SCENE, 0.5, 0.75},
        {"fog=0.75", "There is fog.", ASPECT_PASSAGE, 0.5, 0.75},
        {"rope=0.5", "Use the rope.", ASPECT_OFFERED, 1, 0.5},
        {"rope=0", "Wade.", ASPECT_RESPONSE, 1.0 / 3, 0.5},
        {"greed=5", "Wits vs Greed", ASPECT_TEST, 0.5, 5.0 / 6},
        {"drown=0.7", "Drowned", ASPECT_OUTCOME, 0.1 / 6, 0.7 / 6},
        {"trip=0.2", "division by zero", ASPECT_FAULT, 0, 0.1},
        {"toll=1", ".goods", ASPECT_MEAN, 0, 0.5},
        {"swing=2", ".goods", ASPECT_SPREAD, sqrt(0.5), sqrt(2)},
    };
    g_autoptr(Played) old = played_new(USUAL);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autoptr(Played) new = played_new(with(cases[i / 2].set, 1 + i % 2));
        g_autoptr(Comparison) comparison = played_compare(old, new);
        assert_int_equal(comparison->paired, i % 2 == 0);
        assert_true(comparison_changed(comparison));
        assert_found(comparison, cases[i / 2].measure, cases[i / 2].name, cases[i / 2].old,
                     cases[i / 2].new);
    }
}

static void a_change_is_told_once(void **state G_GNUC_UNUSED) {
    g_autoptr(Comparison) greed = playing_compare(USUAL, with("greed=5", 1));
    assert_int_equal(greed->changes->len, 1);
    g_autoptr(Comparison) swing = playing_compare(USUAL, with("swing=2", 1));
    assert_int_equal(swing->changes->len, 1);
}

static void a_test_that_is_tried_less_shows_in_its_lines(void **state G_GNUC_UNUSED) {
    Playing old = edited("scene: scene_1Ford\n[Chance(fog)] {\ntest Wits vs Greed d6 - greed\n"
                         "win: { text: He gives in. }\n}\n");
    Playing new = old;
    new.set = "fog=0.1";
    g_autoptr(Comparison) comparison = playing_compare(old, new);
    assert_found(comparison, ASPECT_PASSAGE, "He gives in.", 0.25, 0.05);
}

static void a_value_that_differs_only_on_the_way_is_found(void **state G_GNUC_UNUSED) {
    Playing old = {"calendar: {turns: 6}\ntrack: [.goods]\nparams: {toll: 0}",
                   .script =
                       "scene: scene_1Toll\nmayRepeat\n.goods = d2 + If(turn = 2, toll, 0)\n"};
    Playing new = old;
    new.set = "toll=1";
    g_autoptr(Comparison) comparison = playing_compare(old, new);
    assert_found(comparison, ASPECT_MEAN, ".goods", 1.5, 2.5);
    assert_string_equal(change_named(comparison, ASPECT_MEAN, ".goods")->when, "turn 3");
}

static void a_scene_that_every_game_sees_can_run_more(void **state G_GNUC_UNUSED) {
    Playing old = {"calendar: {turns: 40}\nparams: {ford: 1}",
                   .script = "scene: scene_1Ford\nmayRepeat\nweight: ford\ntext: A ford.\n"
                             "scene: scene_2Mill\nmayRepeat\ntext: A mill.\n"};
    Playing new = old;
    new.set = "ford=3";
    g_autoptr(Comparison) comparison = playing_compare(old, new);
    const Change *runs = change_named(comparison, ASPECT_RUNS, "scene_1Ford");
    assert_true(runs && runs->low < 10 && runs->high > 10 && runs->low > 9);

    /* Its odds rise from 63/64 to nearly 1, which says little of the size of the edit. */
    old.turns = new.turns = 6;
    g_autoptr(Comparison) shorter = playing_compare(old, new);
    assert_found(shorter, ASPECT_SCENE, "scene_1Ford", 63.0 / 64, 1);
    assert_non_null(change_named(shorter, ASPECT_RUNS, "scene_1Ford"));
}

static void faults_come_and_go(void **state G_GNUC_UNUSED) {
    g_autoptr(Played) sound = played_new(USUAL);
    g_autoptr(Played) faulty = played_new(with("trip=0.02", 1));
    g_autoptr(Comparison) came = played_compare(sound, faulty);
    assert_true(comparison_changed(came));
    assert_true(came->new_faults->len == 1 && came->vanished_faults->len == 0);
    const FaultChange *fault = &g_array_index(came->new_faults, FaultChange, 0);
    assert_string_equal(fault->scene, "scene_2Mill");
    const GArray *outcomes = faulty->results.tally->outcomes;
    assert_int_equal(g_array_index(outcomes, Outcome, faulty->rows->outcome[fault->game]).kind,
                     OUTCOME_FAULT);
    g_autoptr(Comparison) went = played_compare(faulty, sound);
    assert_true(went->new_faults->len == 0 && went->vanished_faults->len == 1);
}

/* Half of 5%, over two sides, asks for 7 games against none: 2^-7 is under 1.25%, and 2^-6 not. */
static void rare_faults_come_under_alpha(void **state G_GNUC_UNUSED) {
    g_autoptr(Played) sound = played_new(USUAL);
    int sure = 0, unsure = 0;
    for (int rate = 1; rate <= 12; rate++) {
        g_autofree char *set = g_strdup_printf("trip=%g", rate * rate * 0.00005);
        g_autoptr(Played) faulty = played_new(with(set, 1));
        g_autoptr(Comparison) comparison = played_compare(sound, faulty);
        double games = stops_of(faulty->results.tally).faults;
        assert_int_equal(comparison->new_faults->len, games >= 7);
        assert_int_equal(comparison->unsure_faults[1]->len, games > 0 && games < 7);
        assert_int_equal(comparison_changed(comparison), games >= 7);
        sure += games >= 7;
        unsure += games > 0 && games < 7;
    }
    assert_true(sure && unsure);
}

static void an_ending_that_no_game_met_can_come_and_go(void **state G_GNUC_UNUSED) {
    g_autoptr(Played) with_it =
        played_new(edited("scene: scene_1Ford\n[d9000000 = 1] End(\"Crowned\")\n"));
    g_autoptr(Played) without = played_new(edited("scene: scene_1Ford\ntext: A ford.\n"));
    g_autoptr(Comparison) went = played_compare(with_it, without);
    assert_true(went->removed_endings->len == 1 && went->added_endings->len == 0);
    assert_string_equal(g_array_index(went->removed_endings, SceneChange, 0).name, "Crowned");
    g_autoptr(Comparison) came = played_compare(without, with_it);
    assert_true(came->removed_endings->len == 0 && came->added_endings->len == 1);
}

static void assert_no_change(Playing old, Playing new) {
    old.set = new.set = "trip=0.01";
    g_autoptr(Comparison) comparison = playing_compare(old, new);
    assert_true(comparison->identical && !comparison_changed(comparison));
    assert_int_equal(comparison->added->len + comparison->removed->len + comparison->renamed->len +
                         comparison->vanished_faults->len + comparison->warnings->len,
                     0);
}

static void words_and_places_change_nothing(void **state G_GNUC_UNUSED) {
    static const char *const EDITS[][2] = {
        {"There is fog.", "A <d3:thin/thick/grey> mist hangs there."},
        {"text: ", "text: Listen. "},
        {"Haggle.", "Talk him down."},
        {"Wade.", "Haggle."},
        {"vs Greed", "vs Thrift"},
        {"scene: ", "\n# A note.\n\nscene: "},
        {"[Chance(fog)]", "text: A heron <d2:stands/fishes>.\n[Chance(fog)]"},
        {"text: The ford is high, and brown as beer.\n", ""},
        {"scene_2Mill", "scene_2MILL"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
        g_autoptr(GString) script = g_string_new(FORD MILL);
        assert_true(g_string_replace(script, EDITS[i][0], EDITS[i][1], 0) > 0);
        assert_no_change(USUAL, edited(script->str));
    }
    assert_no_change(USUAL, (Playing){MANIFEST, FORD, .second_script = MILL});
}

static void rewording_a_label_to_its_neighbours_changes_nothing(void **state G_GNUC_UNUSED) {
    assert_no_change(
        edited("scene: scene_1Ford\nresponse 1: Wait.\n[Chance(fog)] response 2: Go.\n"),
        edited("scene: scene_1Ford\nresponse 1: Go.\n[Chance(fog)] response 2: Run.\n"));
}

static void responses_that_swap_places_keep_their_odds(void **state G_GNUC_UNUSED) {
    g_autoptr(Comparison) comparison =
        playing_compare(edited("scene: scene_1Ford\nresponse Wait.\n[Chance(fog)] response Go.\n"),
                        edited("scene: scene_1Ford\n[Chance(fog)] response Go.\nresponse Wait.\n"));
    assert_false(comparison_changed(comparison));
}

static const SceneChange *only(const GArray *list) {
    assert_int_equal(list->len, 1);
    return &g_array_index(list, SceneChange, 0);
}

static void scenes_come_go_and_are_renamed(void **state G_GNUC_UNUSED) {
    g_autoptr(Comparison) renamed =
        playing_compare(USUAL, edited(FORD "scene: scene_7Windmill\n" MILL_BODY));
    assert_string_equal(only(renamed->renamed)->name, "scene_7Windmill");
    assert_string_equal(only(renamed->renamed)->old_name, "scene_2Mill");
    assert_int_equal(renamed->added->len + renamed->removed->len + renamed->changes->len, 0);

    g_autoptr(Comparison) replaced =
        playing_compare(USUAL, edited(FORD "scene: scene_3Moon\ntext: The moon is up.\n"));
    assert_string_equal(only(replaced->added)->name, "scene_3Moon");
    assert_string_equal(only(replaced->removed)->name, "scene_2Mill");
    assert_int_equal(replaced->renamed->len, 0);
    assert_odds(only(replaced->added)->new * 10000, 10000, 0.5);
    assert_odds(only(replaced->removed)->old * 10000, 10000, 0.5);
    assert_true(change_named(replaced, ASPECT_SCENE, "scene_3Moon")->old == 0);
    assert_true(change_named(replaced, ASPECT_SCENE, "scene_2Mill")->new == 0);
}

static void changes_are_ranked_and_small_ones_can_be_hidden(void **state G_GNUC_UNUSED) {
    g_autoptr(Played) old = played_new(USUAL);
    g_autoptr(Played) new = played_new(with("ford=3", 1));
    g_autoptr(Comparison) all = played_compare(old, new);
    const Change *changes = &g_array_index(all->changes, Change, 0);
    guint large = 0;
    for (guint i = 0; i < all->changes->len; i++) {
        assert_true(i == 0 || changes[i].size <= changes[i - 1].size);
        large += changes[i].size >= 0.1;
    }
    assert_in_range(large, 2, all->changes->len - 1);
    g_autoptr(Comparison) some =
        compare_results(&old->results, old->rows, &new->results, new->rows,
                        (CompareSettings){.alpha = 0.05, .min_effect = 0.1}, NULL);
    assert_int_equal(some->changes->len, large);
    assert_int_equal(some->too_small, all->changes->len - large);
}

static void the_game_to_replay_differs(void **state G_GNUC_UNUSED) {
    g_autoptr(Played) old = played_new(USUAL);
    for (int64_t games = 5000; games <= 10000; games += 5000) {
        g_autoptr(Played) new =
            played_new((Playing){MANIFEST, FORD MILL, .games = games, .set = "ford=3"});
        g_autoptr(Comparison) comparison = played_compare(old, new);
        assert_true(comparison->paired);
        assert_found(comparison, ASPECT_SCENE, "scene_1Ford", 0.5, 0.75);
        const Change *ford = change_named(comparison, ASPECT_SCENE, "scene_1Ford");
        assert_true(ford->game_differs);
        assert_false(rows_saw(old->rows, (int32_t)ford->game, ford->old_index));
        assert_true(rows_saw(new->rows, (int32_t)ford->game, ford->new_index));
    }
    g_autoptr(Played) dearer = played_new(with("toll=1", 1));
    g_autoptr(Comparison) comparison = played_compare(old, dearer);
    int64_t game = change_named(comparison, ASPECT_MEAN, ".goods")->game;
    assert_true(dearer->rows->finals[game] == old->rows->finals[game] + 1);
}

static void pairing_finds_what_is_otherwise_missed(void **state G_GNUC_UNUSED) {
    int found[2] = {0};
    for (uint64_t seed = 1; seed < 20; seed += 2)
        for (int apart = 0; apart < 2; apart++) {
            g_autoptr(Comparison) comparison =
                playing_compare(with(NULL, seed), with("fog=0.51", seed + apart));
            found[apart] += change_named(comparison, ASPECT_PASSAGE, "There is fog.") != NULL;
            assert_contains(comparison->pairing, apart ? "seeds differ" : "same seed");
        }
    assert_int_equal(found[0], 10);
    assert_in_range(found[1], 0, 2);
}

static void batches_pair_without_their_rows(void **state G_GNUC_UNUSED) {
    g_autoptr(Played) old = played_new(USUAL);
    g_autoptr(Played) new = played_new(with("drown=0.14", 1));
    g_autoptr(Comparison) comparison = compare_results(&old->results, NULL, &new->results, NULL,
                                                       (CompareSettings){.alpha = 0.05}, NULL);
    assert_found(comparison, ASPECT_OUTCOME, "Drowned", 0.1 / 6, 0.14 / 6);
}

static void warnings_name_what_differs(void **state G_GNUC_UNUSED) {
    static const struct {
        Playing new;
        const char *warning;
    } CASES[] = {
        {{MANIFEST, FORD MILL, .chooser = "first"},
         "--chooser: random in the old, first in the new"},
        {{MANIFEST, FORD MILL, .set = "fog=1"}, "--set: none in the old, fog=1 in the new"},
        {{MANIFEST, FORD MILL, .turns = 2}, "--turns: none in the old, 2 in the new"},
        {{MANIFEST, FORD MILL, .career = 4}, "--career: 1 in the old, 4 in the new"},
        {{MANIFEST, FORD MILL, .given = ".goods > 0"}, "--given: none in the old, .goods > 0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Comparison) comparison = playing_compare(USUAL, CASES[i].new);
        assert_int_equal(comparison->warnings->len, 1);
        assert_contains(comparison->warnings->pdata[0], CASES[i].warning);
    }
}

static void strangers_cannot_be_compared(void **state G_GNUC_UNUSED) {
    const Playing others[] = {edited("scene: scene_3Moon\ntext: The moon is up.\n"),
                              {MANIFEST, FORD MILL, .given = ".goods > 9"}};
    g_autoptr(Played) old = played_new(USUAL);
    for (int i = 0; i < 2; i++) {
        g_autoptr(Played) new = played_new(others[i]);
        g_autoptr(GError) error = NULL;
        assert_null(compare_results(&old->results, NULL, &new->results, NULL,
                                    (CompareSettings){.alpha = 0.05}, &error));
        assert_true(g_error_matches(error, SAGASIM_ERROR, FAILURE_INPUT));
        assert_contains(error->message, i ? "count no games" : "nothing in common");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_change_is_found),
        cmocka_unit_test(a_change_is_told_once),
        cmocka_unit_test(a_test_that_is_tried_less_shows_in_its_lines),
        cmocka_unit_test(a_value_that_differs_only_on_the_way_is_found),
        cmocka_unit_test(a_scene_that_every_game_sees_can_run_more),
        cmocka_unit_test(faults_come_and_go),
        cmocka_unit_test(rare_faults_come_under_alpha),
        cmocka_unit_test(an_ending_that_no_game_met_can_come_and_go),
        cmocka_unit_test(words_and_places_change_nothing),
        cmocka_unit_test(rewording_a_label_to_its_neighbours_changes_nothing),
        cmocka_unit_test(responses_that_swap_places_keep_their_odds),
        cmocka_unit_test(scenes_come_go_and_are_renamed),
        cmocka_unit_test(changes_are_ranked_and_small_ones_can_be_hidden),
        cmocka_unit_test(the_game_to_replay_differs),
        cmocka_unit_test(pairing_finds_what_is_otherwise_missed),
        cmocka_unit_test(batches_pair_without_their_rows),
        cmocka_unit_test(warnings_name_what_differs),
        cmocka_unit_test(strangers_cannot_be_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
