/* Samples counted by their changes, or a game at a time with vectors, against the same samples
 * added one by one. */
#include "sim/batch/dense_samples.h"
#include "sim/batch/sparse_samples.h"
#include "sim/vm/pcg.h"
#include "tests/support/support.h"

enum {
    TRACKED = 5,
    POINTS = 12,
    ENDED = (POINTS + 1) * TRACKED,
    METRICS = ENDED + POINTS * TRACKED,
    CELLS = METRICS + 2
};

/* The first takes few values, the second more than its table holds, and the third awkward ones. The
 * fourth has the largest that vectors can sum, and the fifth is nearly always no number. */
static double next_value(Stream *stream, int tracked) {
    static const double awkward[] = {NAN, -0.0,  0,        -2.5,   1e30,   -3e9,
                                     0.1, 3e-14, HUGE_VAL, 0x1p19, 0x1p-11};
    if (tracked == 3) return -0x1p19 + 0x1p-6 - 0x1p-32;
    if (tracked == 4) return pcg_below(stream, 1000) ? (double)NAN : -0.0;
    if (tracked == 2) return awkward[pcg_below(stream, G_N_ELEMENTS(awkward))];
    return pcg_below(stream, tracked ? 500 : 4);
}

static void check_cell(Histogram *ours, Histogram *plain) {
    assert_int_equal(ours->used, plain->used);
    g_autofree Bin *our_bins = histogram_bins(ours), *plain_bins = histogram_bins(plain);
    assert_memory_equal(our_bins, plain_bins, (ours->used + 1) * sizeof(Bin));
    assert_true(ours->least == plain->least && ours->most == plain->most);
    histogram_clear(ours);
    histogram_clear(plain);
}

static void check_sums(bool steady) {
    g_autoptr(GPtrArray) tracked = g_ptr_array_new();
    g_ptr_array_set_size(tracked, TRACKED);
    Catalog catalog = {.tracked = tracked, .point_count = POINTS};
    Moments moments[2][CELLS] = {0};
    Histogram histograms[2][CELLS] = {0};
    SparseSamples *sparse = sparse_samples_new(&catalog, CELLS, moments[0], histograms[0]);
    DenseSamples *dense = dense_samples_new(&catalog, CELLS, moments[0], histograms[0]);
    Stream stream = 1;
    for (int game = 0; game < 6000; game++) {
        int32_t points = (int32_t)pcg_below(&stream, game < 4000 ? POINTS + 2 : 4);
        double samples[CELLS];
        for (int cell = 0; cell < CELLS; cell++) {
            bool holds = cell >= TRACKED && pcg_below(&stream, 3);
            samples[cell] = holds ? samples[cell - TRACKED] : next_value(&stream, cell % TRACKED);
            if (cell >= points * TRACKED && cell < POINTS * TRACKED) continue;
            if (cell >= ENDED && cell < METRICS) {
                if ((cell - ENDED) / TRACKED != points) continue;
                samples[cell] = samples[POINTS * TRACKED + cell % TRACKED];
            }
            moments_add(&moments[1][cell], &samples[cell], 1);
            histogram_add(&histograms[1][cell], &samples[cell], 1);
        }
        if (steady)
            sparse_samples_add(sparse, samples, points);
        else
            dense_samples_add(dense, samples, points);
        /* The first share is long, so that sums which were never moved out would overflow. */
        if (game < 3000 || game % 250 != 249) continue;
        sparse_samples_settle(sparse);
        dense_samples_settle(dense, moments[0]);
    }
    sparse_samples_finish(sparse);
    dense_samples_finish(dense);
    for (int cell = 0; cell < CELLS; cell++) {
        Moments totals[2];
        for (int side = 0; side < 2; side++) {
            totals[side] = moments_total((const Moments *[]){&moments[side][cell]}, 1);
            moments_clear(&moments[side][cell]);
        }
        assert_memory_equal(&totals[0], &totals[1], sizeof(Moments));
        check_cell(&histograms[0][cell], &histograms[1][cell]);
    }
}

static void sparse_samples_give_the_very_same_sums(void **state G_GNUC_UNUSED) { check_sums(true); }

static void dense_samples_give_the_very_same_sums(void **state G_GNUC_UNUSED) { check_sums(false); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sparse_samples_give_the_very_same_sums),
                                       cmocka_unit_test(dense_samples_give_the_very_same_sums)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
