/* Distributions against SciPy's values, and intervals against how often they cover the truth. */
#include "analysis/stats/statistics.h"
#include "model/tally/histogram.h"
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
    assert_close(student_quantile(1e-8, 1), -31830988.618379056, 1e-7);
    assert_close(student_quantile(1e-8, 5), -62.40450611124424, 1e-7);
    assert_close(student_quantile(1e-8, 31), -7.478158876463542, 1e-7);
    assert_close(student_quantile(0.02995284325110027, 4.5), -2.5, 1e-7);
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
    moments_add(&moments, (double[]){1, 2, 3}, 3);
    assert_close(estimate_mean(&moments).high, 2 + 4.302652729911275 / sqrt(3), 1e-9);
}

/* Ties in rounding, both zeros, the largest that vectors take, and then one that they do not. */
static void values_add_up_alike_together_and_singly(void **state G_GNUC_UNUSED) {
    static const double ODD_ONES[] = {1, NAN, 0x1p19, -1e30};
    for (size_t odd = 0; odd < G_N_ELEMENTS(ODD_ONES); odd++) {
        double values[MOMENTS_BATCH] = {0x1p-33, 0x3p-33, -0x1p-33, -0.0, 0, ODD_ONES[odd]};
        for (int i = 6; i < MOMENTS_BATCH; i++)
            values[i] = (i % 3 ? -1 : 1) * (0x1p19 - 0.3 * i * i);
        Moments together = {0}, singly = {0};
        Histogram all = {0}, each = {0};
        moments_add(&together, values, MOMENTS_BATCH);
        histogram_add(&all, values, MOMENTS_BATCH);
        for (int i = 0; i < MOMENTS_BATCH; i++) {
            moments_add(&singly, values + i, 1);
            histogram_add(&each, values + i, 1);
        }
        Moments totals[] = {moments_total((const Moments *[]){&together}, 1),
                            moments_total((const Moments *[]){&singly}, 1)};
        assert_memory_equal(&totals[0], &totals[1], sizeof singly);
        moments_clear(&together);
        moments_clear(&singly);
        assert_int_equal(all.used, each.used);
        assert_true(all.least == each.least && all.most == each.most);
        g_autofree Bin *ours = histogram_bins(&all), *theirs = histogram_bins(&each);
        assert_memory_equal(ours, theirs, all.used * sizeof(Bin));
        histogram_clear(&all);
        histogram_clear(&each);
    }
}

/* SciPy has no such interval. These square and add the reaches of its beta.ppf and beta.isf, which
 * gives nearly the same. */
static void differences_of_shares_match_scipy(void **state G_GNUC_UNUSED) {
    static const double CASES[][7] = {
        {56, 70, 48, 80, 0.025, -0.344171023208, -0.0438868782078},
        {0, 1000, 25, 1000, 1e-06, 0.00314765566248, 0.0568273602899},
        {7000, 20000, 9400, 20000, 1e-06, 0.0967036357915, 0.143169942366},
        {3, 30, 900, 100000, 0.0001, -0.419896731867, 0.00603859598086},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const double *c = CASES[i];
        Difference difference = difference_of_shares(c[0], c[1], c[2], c[3], c[4]);
        assert_true(fabs(difference.low - c[5]) < 0.1 * (c[6] - c[5]));
        assert_true(fabs(difference.high - c[6]) < 0.1 * (c[6] - c[5]));
    }
}

static double binomial(int hits, int trials, double share) {
    return exp(lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1) +
               hits * log(share) + (trials - hits) * log1p(-share));
}

/* Adds up the odds of every pair of counts whose interval lies above the true difference. */
static void differences_of_shares_keep_their_tail(void **state G_GNUC_UNUSED) {
    static const double SHARES[] = {0.002, 0.01, 0.03, 0.1,  0.2,  0.35, 0.5,
                                    0.65,  0.8,  0.9,  0.97, 0.99, 0.998};
    static const int SIZES[][2] = {{100, 100}, {20, 200}};
    const double tail = 1e-4;
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++) {
        int olds = SIZES[size][0], news = SIZES[size][1];
        enum { COUNT = G_N_ELEMENTS(SHARES) };
        double missed[COUNT][COUNT] = {{0}};
        for (int was = 0; was <= olds; was++) {
            for (int is = 0; is <= news; is++) {
                double low = difference_of_shares(was, olds, is, news, tail).low, odds[COUNT];
                for (int j = 0; j < COUNT; j++) odds[j] = binomial(is, news, SHARES[j]);
                for (int i = 0; i < COUNT; i++) {
                    double own = binomial(was, olds, SHARES[i]);
                    for (int j = 0; j < COUNT; j++)
                        if (low > SHARES[j] - SHARES[i]) missed[i][j] += own * odds[j];
                }
            }
        }
        for (int i = 0; i < COUNT * COUNT; i++)
            if (missed[i / COUNT][i % COUNT] > tail)
                fail_msg("%g and %g: %g", SHARES[i / COUNT], SHARES[i % COUNT],
                         missed[i / COUNT][i % COUNT]);
    }
}

/* The exact upper bounds on a Poisson count of 0, 1, 5 and 10. */
static void a_mean_allows_for_a_payout_that_seldom_came(void **state G_GNUC_UNUSED) {
    static const double CASES[][2] = {{0, 3.689}, {1, 5.572}, {5, 11.668}, {10, 18.390}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        double times = CASES[i][0], reach = 1.96 * sqrt(times);
        Estimate seen = {times, times - reach, times + reach};
        assert_true(fabs(allow_for_extremes(seen, 0, 1e6, 1e6).high / CASES[i][1] - 1) < 0.01);
    }
}

/* Gained, lost, and the p-value of binomtest(gained, gained + lost, alternative="greater"). */
static void pairs_differ_just_when_scipy_says_so(void **state G_GNUC_UNUSED) {
    static const double CASES[][3] = {{6, 0, 0.015625},
                                      {15, 4, 0.00960540771484},
                                      {260, 140, 1.02325352823e-09},
                                      {5400, 5000, 4.55847465727e-05}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const double *c = CASES[i];
        assert_true(difference_of_pairs(c[0], c[1], 20000, c[2] * 1.0001).low > 0);
        assert_true(difference_of_pairs(c[0], c[1], 20000, c[2] * 0.9999).low < 0);
        assert_true(difference_of_pairs(c[1], c[0], 20000, c[2] * 1.0001).high < 0);
        assert_true(difference_of_pairs(c[1], c[0], 20000, c[2] * 0.9999).high > 0);
    }
}

/* With no allowance for steps, these are ttest_rel's interval and t.interval's with 31 degrees. */
static void differences_of_groups_match_scipy(void **state G_GNUC_UNUSED) {
    static const double CASES[][4] = {{1, 0.025, 0.171581120298, 1.6409188797},
                                      {0, 0.025, -0.810472623661, 2.62297262366},
                                      {1, 1e-7, -1.48652568299, 3.29902568291},
                                      {0, 1e-7, -4.68502011068, 6.49752011052}};
    GroupSums old, new;
    for (int g = 0; g < TALLY_GROUPS; g++) {
        old.sum[g] = g * 7 % 11;
        new.sum[g] = old.sum[g] + g * 5 % 7 - 2;
        old.count[g] = new.count[g] = 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const double *c = CASES[i];
        Difference difference =
            difference_of_groups(&old, &new, (Grouping){.paired = c[0] > 0}, c[1]);
        assert_close(difference.low, c[2], 1e-6);
        assert_close(difference.high, c[3], 1e-6);
    }
}

/* 200 pairs, each of which gains with one odds and loses with another. */
static void differences_cover_the_truth(void **state G_GNUC_UNUSED) {
    static const double ODDS[][2] = {{0.01, 0}, {0.02, 0.02}, {0.3, 0}, {0.3, 0.2}, {0.9, 0.05}};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(ODDS); i++) {
        int covered = 0;
        double truth = ODDS[i][0] - ODDS[i][1];
        for (int batch = 0; batch < 1000; batch++) {
            int gained = 0, lost = 0;
            for (int pair = 0; pair < 200; pair++) {
                double roll = g_rand_double(dice);
                gained += roll < ODDS[i][0];
                lost += roll > 1 - ODDS[i][1];
            }
            Difference difference = difference_of_pairs(gained, lost, 200, 0.025);
            covered += difference.low <= truth && truth <= difference.high;
        }
        assert_in_range(covered, 940, 1000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_match_scipy),
        cmocka_unit_test(distributions_match_scipy),
        cmocka_unit_test(ratios_cover_the_truth),
        cmocka_unit_test(a_ratio_with_no_hits_counts_games),
        cmocka_unit_test(a_mean_has_students_interval),
        cmocka_unit_test(values_add_up_alike_together_and_singly),
        cmocka_unit_test(differences_of_shares_match_scipy),
        cmocka_unit_test(differences_of_shares_keep_their_tail),
        cmocka_unit_test(a_mean_allows_for_a_payout_that_seldom_came),
        cmocka_unit_test(pairs_differ_just_when_scipy_says_so),
        cmocka_unit_test(differences_of_groups_match_scipy),
        cmocka_unit_test(differences_cover_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
