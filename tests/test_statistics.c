/* Distributions against SciPy's values, and intervals against how often they cover the truth. */
#include "analysis/statistics.h"
#include "tests/support/support.h"

static void assert_close(double found, double wanted, double within) {
    if (!(fabs(found - wanted) <= within * fabs(wanted)))
        fail_msg("%.12g, not %.12g", found, wanted);
}

static void shares_match_scipy(void **state G_GNUC_UNUSED) {
    static const double CASES[][4] = {
        {0, 1000, 0, 0.003682083897},
        {1000, 1000, 0.996317916103, 1},
        {5, 10, 0.1870860284, 0.8129139716},
        {3, 1e6, 6.1867255e-7, 8.7672478e-6},
        {2, 1000, 0.00024230111687723185, 0.007205838911457497},
        {5000, 1e4, 0.4901513805899815, 0.5098486194100185},
        {5e6, 1e7, 0.4996900525213711, 0.5003099474786289},
        {0.3, 7.5, 4.0556995191017987e-07, 0.44293663563902813},
        {7.2, 7.5, 0.5570633643609717, 0.999999594430048},
        {18475.897962193456, 18476.061604434562, 0.9997821857493546, 0.9999999999999944},
        {17, 4e9, 2.4757816192886463e-09, 6.804661695284848e-09},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Estimate share = estimate_share(CASES[i][0], CASES[i][1]);
        assert_close(share.low, CASES[i][2], 1e-7);
        assert_close(share.high, CASES[i][3], 1e-7);
    }
    assert_true(isnan(estimate_share(0, 0).value));
}

static void distributions_match_scipy(void **state G_GNUC_UNUSED) {
    static const double CASES[][2] = {{1, 12.706204736432095},   {2, 4.302652729911275},
                                      {7, 2.3646242510102993},   {31, 2.0395134463964077},
                                      {999, 1.9623414611334487}, {5e6, 1.9599644589944127}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_close(student_quantile(0.975, CASES[i][0]), CASES[i][1], 1e-8);
    assert_close(student_cdf(-2.5, 4.5), 0.02995284325110027, 1e-10);
    assert_close(normal_quantile(1e-12), -7.034483825301131, 1e-12);
    assert_close(normal_quantile(0.975), 1.959963984540054, 1e-12);
}

/* Each game has 20 trials. If they are `alike`, one roll decides them all. */
static Estimate play_ratio(GRand *dice, int games, double odds, bool alike) {
    Ratio ratio = {.games = (uint64_t)games};
    for (int game = 0; game < games; game++) {
        ratio.trials[game % TALLY_GROUPS] += 20;
        for (int roll = 0; roll < (alike ? 1 : 20); roll++)
            if (g_rand_double(dice) < odds) ratio.hits[game % TALLY_GROUPS] += alike ? 20 : 1;
    }
    return estimate_ratio(&ratio);
}

static void ratios_cover_the_truth(void **state G_GNUC_UNUSED) {
    static const int GAMES[] = {1, 2, 5, 20, 200};
    static const double ODDS[] = {0.005, 0.1, 0.5, 0.97};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int shape = 0; shape < 40; shape++) {
        int covered = 0, games = GAMES[shape % 5];
        double odds = ODDS[shape / 5 % 4];
        for (int batch = 0; batch < 1000; batch++) {
            Estimate rate = play_ratio(dice, games, odds, shape >= 20);
            covered += rate.low <= odds && odds <= rate.high;
        }
        assert_in_range(covered, 930, 1000);
    }
    /* Nor is it needlessly wide: 40,000 independent trials give 2 * 1.96 * 0.0025. */
    Estimate rate = play_ratio(dice, 2000, 0.5, false);
    assert_close(rate.high - rate.low, 0.0098, 0.35);
}

static void a_ratio_with_no_hits_counts_games(void **state G_GNUC_UNUSED) {
    Estimate rate = estimate_ratio(&(Ratio){.trials = {25000, 25000}, .games = 1000});
    assert_close(rate.high, 0.003682083897, 1e-8);
    assert_close(rate.low, 0, 0);
}

static void a_mean_has_students_interval(void **state G_GNUC_UNUSED) {
    Moments moments = {0};
    moments_add(&moments, (double[]){1, 2, 3}, 3, 1);
    assert_close(estimate_mean(&moments).high, 2 + 4.302652729911275 / sqrt(3), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_match_scipy),
        cmocka_unit_test(distributions_match_scipy),
        cmocka_unit_test(ratios_cover_the_truth),
        cmocka_unit_test(a_ratio_with_no_hits_counts_games),
        cmocka_unit_test(a_mean_has_students_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
