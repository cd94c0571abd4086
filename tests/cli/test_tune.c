/* `tune`, on games whose answers are known on paper. */
#include "tests/support/support.h"

/* `first` and `second` are even from 0 to 1, so chance(first < x) is x. */
static Scratch *dice_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(
        scratch,
        "calendar: {turns: 1}\n"
        "params: {rate: 0.5, luck: 0.5, idle: 0.5, cows: 10, pigs: 10}\n"
        "variables: {first: d100000 / 100000, second: d100000 / 100000, roll: d100}\n",
        "scene: scene_1Ford\ntext: A ford.\n\nscene: scene_2Mill\nweight: 3\ntext: A mill.\n");
    return scratch;
}

static Ran *tuned(const char *flags) {
    g_autoptr(Scratch) scratch = dice_game();
    return sagasim(scratch, "tune game -n 40000 --threads 1 %s", flags);
}

static void a_constant_is_recovered_with_default_flags(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = dice_game();
    /* w / (w + 3) = 0.2 */
    g_autoptr(Ran) ran = sagasim(scratch, "tune game --vary weight.scene_1Ford=0.001..1000 "
                                          "--target 'seen(scene_1Ford) = 0.2' --json");
    assert_claim(ran, "met = true");
    assert_float_equal(
        json_number_value(json_object_get(json_object_get(ran->json, "set"), "weight.scene_1Ford")),
        0.75, 0.015);
    assert_claim(ran, "measures[0].most = 0.204");
}

static void awkward_shapes_are_solved(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"rate=0..1 --target 'chance(first < (rate - 0.81) * 100) = 0.4'",
         "rate ~ 0.814 +- 0.0002"},
        {"rate=0..1e6 --target 'chance(first < rate * 100) = 0.3'", "rate ~ 0.003 +- 0.0001"},
        {"rate=0.2..1 --target 'chance(first < 0.6 - (rate - 0.2) * (rate - 0.2) * 400) = 0.2'",
         "rate ~ 0.2316 +- 0.001"},
        {"cows=1.0..99.0 --target 'chance(roll <= cows) = 17%'", "cows ~ 17.5 +- 0.5"},
        {"cows=1..100 --target 'chance(roll <= cows) = 0.37'", "cows = 37"},
        {"cows=1..50 --target 'mean(cows) >= 23'", "cows = 23"},
        {"cows=1..50 --target 'mean(cows) > 23'", "cows = 24"},
        {"cows=0..20 --target 'mean(cows * 4) = 10'", "cows = 2.5"},
        {"rate=0.9,0.1,0.3 --target 'chance(first < rate) = 0.3'", "rate = 0.3"},
        {"rate=0..1 --target 'chance(first < rate) < 0.9'", "rate = 0.5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *flags = g_strconcat("--json --vary ", CASES[i][0], NULL);
        g_autoptr(Ran) ran = tuned(flags);
        assert_claim(ran, "set.%s", CASES[i][1]);
    }
}

static void coupled_settings_are_solved_together(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = tuned("--json --vary rate=0.1..1 --vary luck=0.1..1 "
                               "--target 'chance(first < rate * luck) = 0.12' "
                               "--target 'chance(second < rate / (rate + luck)) = 0.75'");
    assert_claim(ran, "set.rate ~ 0.6 +- 0.02");
    assert_claim(ran, "set.luck ~ 0.2 +- 0.01");
    g_autoptr(Ran) whole = tuned("--json --vary cows=1..50 --vary pigs=1..50 "
                                 "--target 'mean(cows + 2 * pigs) = 57 +- 0.1' "
                                 "--target 'mean(cows - pigs) = 6 +- 0.1'");
    assert_claim(whole, "set.cows = 23");
    assert_claim(whole, "set.pigs = 17");
}

static void spare_freedom_stays_near_the_present_values(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = tuned("--json --vary rate=0..1 --vary luck=0..1 --vary idle=0..1 "
                               "--target 'chance(first < (rate + luck) / 2) = 0.7'");
    assert_claim(ran, "set.rate ~ 0.7 +- 0.03");
    assert_claim(ran, "set.luck ~ 0.7 +- 0.03");
    assert_claim(ran, "set.idle = 0.5");
}

static void what_is_in_the_way_is_named(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"rate=0..0.28 --target 'chance(first < rate) = 0.3'", "high end of the range of rate"},
        {"rate=0.4..1 --target 'chance(first < rate) = 0.3'", "try values below 0.4"},
        {"idle=0..1 --target 'chance(first < rate) = 0.3'", "Nothing that was tried moved"},
        {"'cows=0..9 by 1' --target 'mean(cows) = 2.5'", "jumps past"},
        {"rate=0..1 --target 'mean(rate) = 0.3' --target 'mean(rate) = 0.4'", "pull against"},
        {"rate=0..1 --vary luck=0..0.5 --target 'mean(rate) = 0.3' "
         "--target 'mean(luck + rate / 10) = 0.9'",
         "met     mean(rate) = 0.3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *flags = g_strconcat("--vary ", CASES[i][0], NULL);
        g_autoptr(Ran) ran = tuned(flags);
        assert_status(ran, 1);
        assert_contains(ran->out, "cannot be met");
        assert_contains(ran->out, CASES[i][1]);
        assert_lacks(ran->out, "game.yaml");
    }
}

/* The best that the range allows is exactly the edge of the target, so no batch can settle it. */
static void a_target_on_the_edge_is_not_called_met(void **state G_GNUC_UNUSED) {
    for (int seed = 1; seed <= 4; seed++) {
        g_autofree char *flags = g_strdup_printf(
            "--vary rate=0..0.3 --target 'chance(first < rate) > 0.3' --seed %d", seed);
        g_autoptr(Ran) ran = tuned(flags);
        assert_status(ran, 1);
        assert_contains(ran->out, "may or may not be met");
    }
}

static void pasted_lines_give_the_very_games_that_confirmed_them(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {"params: {rate: 0.5}", "rate=0..1", "mean(visits * rate) = 0.7"},
        {"variables: {visits: d6}", "visits=0..50", "mean(visits) = 23 +- 1"},
        {"deck: {cooldown_turns: 9}", "deck.cooldown_turns=1..9", "mean(visits) > 2.5"},
        {"scenes: {scene_1Ford: {weight: 2}}", "weight.scene_1ford=0.1..9", "mean(visits) = 2"},
        {"assumptions: {Rain: {chance: 0.5, per: read}}", "Rain=0..1", "mean(wet) = 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *before = g_strconcat("calendar: {turns: 6}\n", CASES[i][0], NULL);
        scratch_game(scratch, before,
                     "scene: scene_1Ford\nmayRepeat\nvisits += 1\nwet += Rain()\n\n"
                     "scene: scene_2Mill\nmayRepeat\ntext: A mill.\n");
        g_autoptr(Ran) ran = sagasim(scratch, "tune game -n 8000 --vary %s --target '%s' --json",
                                     CASES[i][1], CASES[i][2]);
        assert_claim(ran, "met = true");
        g_autofree char *after =
            g_strconcat("calendar: {turns: 6}\n", answer_string(ran, "manifest"), NULL);
        scratch_write(scratch, "game/game.yaml", after);
        g_autoptr(Ran) again =
            sagasim(scratch, "run game -n 8000 --seed %s --expect '%s > 0' --json",
                    answer_string(ran, "seed"), answer_string(ran, "measures[0].name"));
        assert_claim(again, "expectations[0].value = %.12f",
                     answer_number(ran, "measures[0].value"));
    }
}

static void an_experiment_file_gives_one_answer_on_any_threads(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = dice_game();
    scratch_write(scratch, "aim.yaml",
                  "game: game\ngames: 20000\nvary:\n  rate: 0..1\n"
                  "target:\n  - chance(first < rate) = 30%\n");
    g_autoptr(Ran) one = sagasim(scratch, "tune aim.yaml --threads 1");
    g_autoptr(Ran) three = sagasim(scratch, "tune aim.yaml --threads 3");
    assert_status(one, 0);
    assert_contains(one->out, "(now 0.5)");
    assert_contains(one->out, "\nparams:\n  rate: 0.");
    assert_string_equal(one->out, three->out);
}

static void mistakes_are_refused(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"--vary rate=0..1", "needs a target"},
        {"--target 'mean(rate) = 1'", "needs a setting"},
        {"--vary rate=1..0 --target 'mean(rate) = 1'", "range is empty"},
        {"--vary rate=1 --target 'mean(rate) = 1'", "needs a range"},
        {"--vary rtae=0..1 --target 'mean(rate) = 1'", "rtae"},
        {"--vary rate=0..1 --target 'seen(scene_1Frod) = 0.5'", "scene_1Ford"},
        {"--vary rate=0..1 --target 'seen(scene_1Ford) = 25'", "between 0 and 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = tuned(CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
}

static void there_can_be_twelve_targets(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) flags = g_string_new("--vary rate=0..1");
    for (int i = 0; i < 12; i++) g_string_append(flags, " --target 'seen(scene_1Ford) > 0.1'");
    g_autoptr(Ran) most = tuned(flags->str);
    assert_status(most, 0);
    g_autoptr(Ran) more = tuned(g_string_append(flags, " --target 'mean(rate) > 0'")->str);
    assert_refused(more, 2, "12 targets at most");
}

static void there_can_be_twelve_settings(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) manifest = g_string_new("params:\n");
    g_autoptr(GString) flags = g_string_new("-n 100 --threads 1 --target 'mean(rate11) = 0.3'");
    for (int i = 0; i < 13; i++) g_string_append_printf(manifest, "  rate%d: 0.5\n", i);
    for (int i = 0; i < 12; i++) g_string_append_printf(flags, " --vary rate%d=0..1", i);
    scratch_game(scratch, manifest->str, "text: A ford.");
    g_autoptr(Ran) most = sagasim(scratch, "tune game %s --json", flags->str);
    assert_claim(most, "set.rate11 = 0.3");
    g_autoptr(Ran) more = sagasim(scratch, "tune game %s --vary rate12=0..1", flags->str);
    assert_refused(more, 2, "at most 12 settings");
}

static void check_reads_an_experiments_expectations(void **state G_GNUC_UNUSED) {
    static const char *const LINES[] = {"seen(scene_1Frod) > 0.1", "mean(rtae) > 1", "mean(rate)"};
    g_autoptr(Scratch) scratch = dice_game();
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autofree char *text = g_strconcat("game: game\nexpect:\n  - ", LINES[i], NULL);
        scratch_write(scratch, "aim.yaml", text);
        g_autoptr(Ran) ran = sagasim(scratch, "check aim.yaml");
        assert_refused(ran, 2, "aim.yaml:3:");
    }
    scratch_write(scratch, "aim.yaml", "game: game\nexpect: [no faults, mean(rate) > 9]\n");
    g_autoptr(Ran) sound = sagasim(scratch, "check aim.yaml");
    assert_status(sound, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_is_recovered_with_default_flags),
        cmocka_unit_test(awkward_shapes_are_solved),
        cmocka_unit_test(coupled_settings_are_solved_together),
        cmocka_unit_test(spare_freedom_stays_near_the_present_values),
        cmocka_unit_test(what_is_in_the_way_is_named),
        cmocka_unit_test(a_target_on_the_edge_is_not_called_met),
        cmocka_unit_test(pasted_lines_give_the_very_games_that_confirmed_them),
        cmocka_unit_test(an_experiment_file_gives_one_answer_on_any_threads),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(there_can_be_twelve_targets),
        cmocka_unit_test(there_can_be_twelve_settings),
        cmocka_unit_test(check_reads_an_experiments_expectations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
