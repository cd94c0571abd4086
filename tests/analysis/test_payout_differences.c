/* Differences between means, in `compare` and `sweep`, where a payout never came up. */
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rise_that_a_lost_payout_reverses_is_no_change),
        cmocka_unit_test(a_payout_that_both_sides_have_cancels),
        cmocka_unit_test(a_payout_widens_only_its_own_side),
        cmocka_unit_test(a_sweep_allows_for_the_payouts_that_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
