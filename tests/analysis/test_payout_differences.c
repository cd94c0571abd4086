/* Means, and their differences in `compare` and `sweep`, where a payout never came up. */
#include "analysis/file/resume.h"
#include "tests/support/support.h"

#define MANIFEST                                                                                   \
    "calendar: {turns: 1}\ntrack: [gold]\nparams: {wage: 1, odds: 0.000001, prize: 10000000, "     \
    "stall: 1}\n"
#define WORK "scene: scene_1Work\ngold = wage + d2\n"

/* In each the payout is worth about 10 a game, and none of 2,000 games is likely to meet it. */
static const char *const LOTTERIES[] = {
    WORK "[Chance(odds)] gold += prize\n",
    WORK "[Chance(odds)] trigger code_Prize\n\ncode: code_Prize\ngold += prize\n",
    WORK "[Chance(odds)] won = 1\ngold += won * prize\n",
    WORK "\nscene: scene_2Prize\nweight: odds\ngold += prize\n",
};

static Ran *compared(Scratch *scratch, const char *old, const char *new) {
    g_autoptr(Ran) was = sagasim(scratch, "run game -n 2000 -o old.h5 %s", old);
    assert_status(was, 0);
    return sagasim(scratch, "compare old.h5 game --json %s", new);
}

static double bound_of(const Ran *ran, const char *end) {
    const json_t *change = claim_find(ran->json, "changes[measure=tracked_mean]");
    assert_non_null(change);
    return json_number_value(json_object_get(change, end));
}

/* The wage rises by 1 and the payout's worth falls by 9 or more, so gold does not rise. */
static void a_rise_that_a_lost_payout_reverses_is_no_change(void **state G_GNUC_UNUSED) {
    static const char *const LOSSES[] = {"--set wage=2 --set prize=0",
                                         "--set wage=2 --set prize=1000000",
                                         "--set wage=2 --set odds=0.0000001"};
    for (size_t i = 0; i < G_N_ELEMENTS(LOTTERIES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_game(scratch, MANIFEST, LOTTERIES[i]);
        for (size_t j = 0; j < G_N_ELEMENTS(LOSSES); j++) {
            g_autoptr(Ran) ran = compared(scratch, "", LOSSES[j]);
            assert_claim(ran, "changes.length = 0");
            assert_contains(ran->err, "could reverse that");
        }
    }
}

static void a_payout_that_both_sides_have_cancels(void **state G_GNUC_UNUSED) {
    for (size_t i = 0; i < G_N_ELEMENTS(LOTTERIES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_game(scratch, MANIFEST, LOTTERIES[i]);
        g_autoptr(Ran) same = compared(scratch, "", "");
        assert_status(same, 0);
        assert_lacks(same->err, "payout");
        for (int seed = 1; seed <= 2; seed++) {
            g_autoptr(Ran) ran =
                sagasim(scratch, "compare old.h5 game --set wage=2 --seed %d --json", seed);
            assert_status(ran, 1);
            double low = bound_of(ran, "low");
            double high = bound_of(ran, "high");
            assert_true(low > 0.8 && low < 1 && high > 1 && high < 1.2);
        }
    }
}

/* A new payout can only add to a rise, which is therefore sure. Its true size is 11. */
static void a_payout_widens_only_its_own_side(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, LOTTERIES[0]);
    g_autoptr(Ran) ran = compared(scratch, "--set prize=0", "--set wage=2 --set prize=10000000");
    assert_status(ran, 1);
    assert_true(bound_of(ran, "low") > 0.8);
    assert_true(bound_of(ran, "high") > 11);
}

static void a_sweep_allows_for_the_payouts_that_differ(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    /* A ticket costs 1 and is worth 10, so more stalls make players richer, not poorer. */
    scratch_game(scratch, MANIFEST,
                 WORK "\nscene: scene_2Stall\nweight: stall\ngold = wage + d2 - 1\n[Chance(odds)] "
                      "gold += prize\n");
    static const char *const VERDICTS[][2] = {{"stall=0.2,5", "noise"}, {"wage=1,2", "moves"}};
    for (size_t i = 0; i < G_N_ELEMENTS(VERDICTS); i++) {
        g_autoptr(Ran) swept =
            sagasim(scratch, "sweep game -n 2000 --vary %s --measure 'mean(gold)' -o s.h5 --json",
                    VERDICTS[i][0]);
        g_autoptr(Ran) shown = sagasim(scratch, "show s.h5 --json");
        assert_claim(swept, "ranking[0].verdict = \"%s\"", VERDICTS[i][1]);
        assert_claim(shown, "ranking[0].verdict = \"%s\"", VERDICTS[i][1]);
    }
}

static void results_without_sources_make_the_same_allowance(void **state G_GNUC_UNUSED) {
    for (size_t i = 0; i < G_N_ELEMENTS(LOTTERIES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_game(scratch, MANIFEST, LOTTERIES[i]);
        g_autoptr(Ran) lost = compared(scratch, "--no-sources", "--set wage=2 --set prize=0");
        assert_claim(lost, "changes.length = 0");
        assert_contains(lost->err, "could reverse that");
        g_autoptr(Ran) kept = sagasim(scratch, "compare old.h5 game --set wage=2 --json");
        assert_true(bound_of(kept, "low") > 0.8 && bound_of(kept, "high") < 1.2);
    }
}

static void merged_parts_without_sources_keep_the_allowance(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, LOTTERIES[0]);
    for (int part = 1; part <= 2; part++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "run game -n 2000 --no-sources --shard %d/2 -o %d.h5", part, part);
        assert_status(ran, 0);
    }
    g_autoptr(Ran) merged = sagasim(scratch, "merge -o old.h5 1.h5 2.h5");
    assert_status(merged, 0);
    g_autoptr(Ran) lost = sagasim(scratch, "compare old.h5 game --set wage=2 --set prize=0 --json");
    assert_claim(lost, "changes.length = 0");
    g_autoptr(Ran) kept = sagasim(scratch, "compare old.h5 game --set wage=2 --json");
    assert_true(bound_of(kept, "low") > 0.8 && bound_of(kept, "high") < 1.2);
}

/* Each pays about 1,000,000 more, which 2,000 games allow odds of 3.7 in 2,000: 1,843 a game. */
static void a_shown_mean_allows_for_a_payout_however_it_is_made(void **state G_GNUC_UNUSED) {
    static const char *const PAYOUTS[] = {
        "hoard = 1000000\n[Chance(odds)] gold += hoard",
        "price = 1000\ncount = 999 + d2\n[Chance(odds)] gold += price * count",
        "bonus = 0\npay = 999 + d2\n[Chance(odds)] bonus = 1000\ngold += pay * bonus",
        "price = 1000\n[Chance(odds)] won = price * price\ngold += won",
        "[Chance(odds)] {\ngold += 1000\ngold = gold * 1000\n}"};
    static const char *const FLAGS[] = {"", "--no-sources"};
    for (size_t i = 0; i < G_N_ELEMENTS(PAYOUTS) * 2; i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *script =
            g_strdup_printf("scene: scene_1Work\ntext: A day passes.\n%s\n", PAYOUTS[i / 2]);
        scratch_game(scratch, MANIFEST, script);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 -o a.h5 --json %s", FLAGS[i % 2]);
        g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 --json");
        const Ran *answers[] = {ran, shown};
        for (size_t j = 0; j < G_N_ELEMENTS(answers); j++) {
            assert_claim(answers[j], "tracked[gold].end.mean = 0");
            assert_claim(answers[j], "tracked[gold].end.mean_low = 0");
            assert_claim(answers[j], "tracked[gold].end.mean_high > 1830");
            assert_claim(answers[j], "tracked[gold].end.mean_high < 1860");
        }
    }
}

/* 2,000 games allow any of these odds of 3.7 in 2,000, which is 1,843 for each 1,000,000. */
static void a_rare_payout_counts_as_often_as_it_could_pay(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *script;
        double most;
    } CASES[] = {
        {"[Chance(odds)] gold += 10000", 1e4},
        {"won = 0\n[Chance(odds)] won = 1\n[won] gold += 10000", 1e4},
        {"[Chance(odds)] won = 1\n[won] gold += 10000", 1e6},
        {"[Chance(odds)] rank = 'Lord\n[rank = 'Lord] gold += 10000", 1e6},
        {"[Chance(odds)] rent = 10000\ngold += rent", 1e6},
        {"[Chance(odds)] won = 1\nrent = won * 10000\ngold += rent", 1e6},
        {"[Chance(odds)] {\nforeach i in List(1, 2, 3, 4, 5, 6, 7, 8, 9, 10) {\ngold += "
         "100000\n}\n}",
         1e6},
        {"[Chance(odds)] price = 1000\n[Chance(odds)] count = 1000\ngold = price * count", 1e6},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *script = g_strdup_printf(
            "scene: scene_1Work\nmayRepeat\ntext: A day passes.\n%s\n", CASES[i].script);
        scratch_game(scratch,
                     "calendar: {turns: 100}\ndeck: {cooldown_years: 0}\ntrack: [gold]\n"
                     "params: {odds: 0.000000001}\n",
                     script);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        assert_claim(ran, "tracked[gold].end.mean = 0");
        assert_claim(ran, "tracked[gold].end.mean_high > %f", 0.00183 * CASES[i].most);
        assert_claim(ran, "tracked[gold].end.mean_high < %f", 0.00186 * CASES[i].most);
    }
}

static void a_mean_by_generation_has_the_allowance(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST "generation: heir\n",
                 "scene: scene_1Work\nheir = 0\n[Chance(odds)] gold += 1000000\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 -o a.h5");
    g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 generations --json");
    assert_claim(shown, "generations[0].tracked[gold].mean_high > 1830");
    assert_claim(shown, "generations[0].tracked[gold].mean_high < 1860");
}

/* The file, the JSON and the expectation all ask one prover, which is made as the file is saved. */
static void a_run_gives_each_of_its_answers_the_allowance(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, "scene: scene_1Work\n[Chance(odds)] gold += 1000000\n");
    g_autoptr(Ran) unsure =
        sagasim(scratch, "run game -n 2000 --json --no-sources --expect 'mean(gold) < 1800'");
    assert_status(unsure, 1);
    assert_true(json_number_value(claim_find(unsure->json, "tracked[gold].end.mean_high")) > 1830);
    g_autoptr(Ran) sure =
        sagasim(scratch, "run game -n 2000 --json --no-sources --expect 'mean(gold) < 1900'");
    assert_status(sure, 0);
}

/* The prize is 1,500,000, as a 32-bit float, and so is allowed 2,764 a game. */
static void a_payout_in_ink_may_be_a_float(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(
        scratch, "game/story.json",
        "{\"inkVersion\":21,\"root\":[[\"^Hi\",\"\\n\",\"ev\",1,500000,\"rnd\",1,\"==\",\"/ev\","
        "[{\"->\":\".^.b\",\"c\":true},{\"b\":[\"ev\",10,6,\"POW\",1.5,\"*\",\"/ev\","
        "{\"VAR=\":\"gold\",\"re\":true},{\"->\":\"0.10\"},null]}],\"nop\",\"end\",null],\"done\","
        "{\"global decl\":[\"ev\",0,{\"VAR=\":\"gold\"},\"/ev\",\"end\",null]}],\"listDefs\":{}}");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
    assert_claim(ran, "tracked[gold].end.mean_high > 2750");
    assert_claim(ran, "tracked[gold].end.mean_high < 2780");
}

/* Results of format 1 without sources have neither scripts nor payouts. */
static void an_unknown_payout_leaves_a_change_with_no_interval(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, LOTTERIES[0]);
    g_autoptr(Ran) was = sagasim(scratch, "run game -n 2000 --no-sources -o old.h5");
    g_autoptr(Resumable) old = resumable_read(scratch_path(scratch, "old.h5"), NULL);
    assert_non_null(old);
    g_clear_pointer(&old->results->payouts, g_free);
    assert_true(resumable_write(scratch_path(scratch, "bare.h5"), old->results, old->rows, NULL));
    g_autoptr(Ran) rise = sagasim(scratch, "compare bare.h5 game --set wage=2 --json");
    assert_status(rise, 1);
    assert_true(json_is_null(claim_find(rise->json, "changes[measure=tracked_mean].low")));
    assert_contains(rise->err, "has no interval");
    /* The payout that the new version is known to have could reverse a fall. */
    g_autoptr(Ran) fall = sagasim(scratch, "compare bare.h5 game --set wage=0 --json");
    assert_claim(fall, "changes.length = 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rise_that_a_lost_payout_reverses_is_no_change),
        cmocka_unit_test(a_payout_that_both_sides_have_cancels),
        cmocka_unit_test(a_payout_widens_only_its_own_side),
        cmocka_unit_test(results_without_sources_make_the_same_allowance),
        cmocka_unit_test(merged_parts_without_sources_keep_the_allowance),
        cmocka_unit_test(a_shown_mean_allows_for_a_payout_however_it_is_made),
        cmocka_unit_test(a_rare_payout_counts_as_often_as_it_could_pay),
        cmocka_unit_test(a_mean_by_generation_has_the_allowance),
        cmocka_unit_test(a_run_gives_each_of_its_answers_the_allowance),
        cmocka_unit_test(a_payout_in_ink_may_be_a_float),
        cmocka_unit_test(an_unknown_payout_leaves_a_change_with_no_interval),
        cmocka_unit_test(a_sweep_allows_for_the_payouts_that_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
