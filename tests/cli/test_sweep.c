/* `sweep`, against answers worked out on paper. */
#include "tests/support/support.h"

#include "analysis/sweep/sweep.h"

#include <math.h>
#include <string.h>

static Scratch *a_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch,
                 "calendar: {turns: 1}\n"
                 "params: {a: 1, b: 1, c: 1, idle: 1, luck: 50, value: 1, word: '\"x\"'}\n"
                 "variables: {gold: 0, roll: d100, paid: 0}\n",
                 "scene: scene_1Ford\nresponse 1: Pay.\n  paid = 1\nresponse 2: Wade.\n\n"
                 "scene: scene_2Mill\ntext: Still.\n");
    return scratch;
}

#define assert_near(ran, wanted, within, ...)                                                      \
    assert_true(fabs(answer_number(ran, __VA_ARGS__) - (wanted)) <= (within))

static void a_grid_has_the_odds_on_paper(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    g_autoptr(Ran) ran = sagasim(scratch, "sweep game --vary weight.scene_1Ford=1,3 --vary "
                                          "chooser=random,first --measure 'seen(scene_1Ford)' "
                                          "--measure 'chance(paid = 1)' --json");
    const double seen[] = {0.5, 0.5, 0.75, 0.75}, paid[] = {0.25, 0.5, 0.375, 0.75};
    for (int i = 0; i < 4; i++) {
        assert_odds(10000 * answer_number(ran, "points[%d].measures[0].value", i), 10000, seen[i]);
        assert_odds(10000 * answer_number(ran, "points[%d].measures[1].value", i), 10000, paid[i]);
    }
    assert_claim(ran, "points[1].set.chooser = \"first\"");
    assert_claim(ran, "ranking[0].verdict = \"moves\"");
    assert_near(ran, 0.25, 0.02, "ranking[0].value");
    assert_claim(ran, "ranking[1].verdict = \"none\"");
    g_autoptr(Ran) alone = sagasim(scratch, "run game --set weight.scene_1Ford=3 --json");
    assert_near(ran, answer_number(alone, "scenes[scene_1Ford].p_seen"), 1e-12,
                "points[2].measures[0].value");
}

static void deck_rules_and_starting_values_vary(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    g_autoptr(Ran) ran =
        sagasim(scratch, "sweep game -n 50 --vary deck.draws_per_turn=0..2 --vary gold=-5,7 "
                         "--measure 'seen(scene_2Mill)' --measure 'median(gold)' --json");
    assert_claim(ran, "points.length = 6");
    assert_claim(ran, "points[0].measures[0].value = 0");
    assert_claim(ran, "points[5].measures[0].value = 1");
    assert_claim(ran, "ranking[2].value = 12");
}

static void settings_that_act_only_together_depend(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    g_autoptr(Ran) ran = sagasim(scratch, "sweep game -n 200 --vary a=-1,1 --vary b=-1,1 --vary "
                                          "c=0,2 --measure 'mean(a * b + 3 * c + roll)' --json");
    assert_claim(ran, "ranking[0].setting = \"c\"");
    assert_claim(ran, "ranking[0].value = 6");
    /* The same dice at each point leave no noise in the difference. */
    assert_near(ran, 6, 1e-6, "ranking[0].low");
    assert_claim(ran, "ranking[verdict=depends].length = 2");
}

static void a_hypercube_finds_each_settings_part(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    g_autoptr(Ran) ran =
        sagasim(scratch, "sweep game -n 40 --points 41 --vary idle=0..1 --vary a=0..1 --vary "
                         "b=-1..1 --vary c=0..2 --measure 'mean(10 * a + 4 * b * b - c)' --json");
    const char *names[] = {"a", "b", "c", "idle"};
    const double swings[] = {10, 4, 2, 0};
    for (int i = 0; i < 4; i++) {
        assert_claim(ran, "ranking[%d].setting = \"%s\"", i, names[i]);
        assert_near(ran, swings[i], 1e-4, "ranking[%d].value", i);
    }
    assert_claim(ran, "ranking[verdict=moves].length = 3");
    uint64_t strata = 0;
    for (int i = 0; i < 41; i++)
        strata |= UINT64_C(1) << lround(40 * answer_number(ran, "points[%d].set.a", i));
    assert_int_equal(strata, (UINT64_C(1) << 41) - 1);
}

/* Both settings only reshuffle which rolls win: one in two does, whatever they are. */
static void noise_is_seldom_taken_for_an_effect(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    int alarms = 0;
    for (int seed = 1; seed <= 20; seed++) {
        g_autoptr(Ran) ran =
            sagasim(scratch,
                    "sweep game -n 300 --threads 1 --seed %d %s --vary a=0,10,20 --vary b=0,15,30 "
                    "--measure 'chance(roll > a + b and roll <= a + b + 50)' --json",
                    seed, seed % 2 ? "" : "--points 12");
        assert_status(ran, 0);
        alarms += strstr(ran->out, "\"moves\"") || strstr(ran->out, "\"depends\"");
    }
    assert_in_range(alarms, 0, 3);
}

static void threads_change_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    const char *sweep = "sweep game -n 600 --vary luck=10..90 --measure 'chance(roll <= luck)' "
                        "--measure 'median(roll * luck)' --json";
    g_autoptr(Ran) one = sagasim(scratch, "%s --threads 1", sweep);
    assert_claim(one, "points.length = 11");
    for (int threads = 2; threads <= 3; threads++) {
        g_autoptr(Ran) many = sagasim(scratch, "%s --threads %d", sweep, threads);
        assert_string_equal(one->out, many->out);
    }
    g_autoptr(Ran) shown = sagasim(scratch, "show game-sweep.h5 --json");
    assert_string_equal(one->out, shown->out);
}

static void mistakes_are_refused_before_any_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    static const char *const CASES[][2] = {
        {"--vary lukc=1,2", "did you mean \"luck\""},
        {"--vary weight.scene_1Frod=1,2", "scene_1Ford"},
        {"--vary a=3..1", "range is empty"},
        {"--vary a=3..3", "range is empty"},
        {"--vary a=", "expected a value"},
        {"--vary a", "expected a name"},
        {"--vary a=1,1.0", "already in the list"},
        {"--vary a=1,000,2,000", "write 1,000 as 1000"},
        {"--vary a=1,2 --vary params.A=3,4", "already being varied"},
        {"--vary weight.scene_1Ford=1,-1,2", "weight.scene_1Ford=-1"},
        {"--vary chooser=random,frist,advice", "chooser=frist"},
        {"--vary calendar.turns=1.5..3", "whole numbers"},
        {"--vary calendar.turns=1,2 --turns 3", "overrule"},
        {"--vary 'a=0..1 in 73' --vary 'b=0..1 in 137'", "10,001 points"},
        {"--vary 'a=0..1 in 10001'", "10000 values at most"},
        {"--vary a=1,2,3 --vary b=0..1 --points 2", "too few"},
        {"--vary a=1,2 --measure 'seen(nowhere)'", "no scene named"},
        {"--vary a=1,2 -o game/story.osl", "part of a game"},
        {"--vary a=1,2 -o notes", "will not overwrite"},
        {"--vary a=1,2 -o missing/out.h5", "cannot write"},
    };
    scratch_write(scratch, "notes", "Mine.");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "sweep game -n 4e9 --measure 'mean(a)' %s", CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
    assert_string_equal(scratch_list(scratch, "."), "game notes");
}

static void values_are_read_as_people_write_them(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    static const char *const CASES[][2] = {
        {" A = 5% , 1e-7,-2 ", "0.05|1e-07|-2|"},
        {"a=-0.3..0.1 by 0.1", "-0.3|-0.2|-0.1|0|0.1|"},
        {"a=0..10 in 4", "0|3|7|10|"},
        {"a=0.0..10.0 in 5", "0|2.5|5|7.5|10|"},
        {"a=Max(1, 2),3", "2|3|"},
        {"chooser=first,(50% first, 50% random)", "1|1|"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "sweep game -n 2 --vary '%s' --measure 'mean(a)' --json", CASES[i][0]);
        g_autoptr(GString) values = g_string_new(NULL);
        for (int at = 0; at < (int)json_array_size(json_object_get(ran->json, "points")); at++)
            g_string_append_printf(values, "%g|",
                                   answer_number(ran, "points[%d].measures[0].value", at));
        assert_string_equal(values->str, CASES[i][1]);
    }
}

static void the_file_has_an_axis_for_each_setting(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    scratch_write(scratch, "study.yaml",
                  "game: game\ngames: 5\nvary:\n  a: [1, 2]\n  value: 10..30 by 10\n"
                  "measure: mean(a + value)\n");
    g_autoptr(Ran) ran = sagasim(scratch, "sweep study.yaml --csv");
    assert_contains(ran->out, "a,value_,measure,value,low,high,games\n"
                              "1,10,mean(a + value),11,11,11,5\n");
    Hdf *hdf =
        hdf_open(scratch_path(scratch, "study-sweep.h5"), (HdfFormat){"sagasim sweep", 1}, NULL);
    assert_non_null(hdf);
    hdf_enter(hdf, "/", "grid");
    g_autofree double *axis = hdf_read(hdf, "value_", HDF_REAL, AXES("value_"));
    g_autofree double *values = hdf_read(hdf, "value", HDF_REAL, AXES("a", "value_", "measure"));
    assert_true(hdf_close(hdf, NULL));
    const double wanted_axis[] = {10, 20, 30}, wanted[] = {11, 21, 31, 12, 22, 32};
    assert_memory_equal(axis, wanted_axis, sizeof wanted_axis);
    assert_memory_equal(values, wanted, sizeof wanted);
}

static void pictures_keep_users_text_as_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = a_game();
    g_autoptr(Ran) ran =
        sagasim(scratch,
                "sweep game -n 5 --vary 'word=\"%s\",\"b\"' --vary a=1,2 --measure 'mean(a)' "
                "--plots out",
                "`echo hi` 5%d");
    assert_status(ran, 0);
    assert_contains(scratch_read(scratch, "out/1-mean-a-heat.svg"), "`echo hi` 5%d");
    assert_contains(scratch_read(scratch, "out/1-mean-a-curve-1-word.svg"), "`echo hi` 5%d");
    assert_contains(scratch_read(scratch, "out/1-mean-a-ranking.svg"), "moves");
}

static void the_example_is_sound(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path =
        g_canonicalize_filename("experiments/examples/harvest-sweep.yaml", NULL);
    g_autoptr(Ran) ran = sagasim(scratch, "sweep '%s' -n 1 --json", path);
    assert_claim(ran, "points.length = 15");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_has_the_odds_on_paper),
        cmocka_unit_test(deck_rules_and_starting_values_vary),
        cmocka_unit_test(settings_that_act_only_together_depend),
        cmocka_unit_test(a_hypercube_finds_each_settings_part),
        cmocka_unit_test(noise_is_seldom_taken_for_an_effect),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(mistakes_are_refused_before_any_game),
        cmocka_unit_test(values_are_read_as_people_write_them),
        cmocka_unit_test(the_file_has_an_axis_for_each_setting),
        cmocka_unit_test(pictures_keep_users_text_as_text),
        cmocka_unit_test(the_example_is_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
