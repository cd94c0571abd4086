/* The generator, against the output that PCG's authors publish for seed 42 and stream 54. */
#include "sim/vm/pcg.h"
#include "tests/support/support.h"

static Stream seeded(uint64_t seed) { return pcg_advance(pcg_advance(0) + seed); }

/* The published draws discard low outputs and take a remainder. */
static uint32_t by_remainder(Stream *stream, uint32_t count) {
    uint32_t bits = pcg_next(stream);
    while (bits < (0 - count) % count) bits = pcg_next(stream);
    return bits % count;
}

static void the_published_vectors_come_out(void **state G_GNUC_UNUSED) {
    static const uint32_t outputs[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                       0x83d2f293, 0xbfa4784b, 0xcbed606e};
    static const uint32_t dice[] = {3, 4, 1, 1, 2, 2, 3, 2, 4, 3};
    Stream stream = seeded(42);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        assert_int_equal(pcg_next(&stream), outputs[i]);
    char coins[66] = "";
    for (int i = 0; i < 65; i++) coins[i] = by_remainder(&stream, 2) ? 'H' : 'T';
    assert_string_equal(coins, "HHTTTHTHHHTHTTTHHHHHTTTHHHTHTHTHTTHTTTHHHHHHTTTTHHTTTTTHTTTTTTTHT");
    for (size_t i = 0; i < G_N_ELEMENTS(dice); i++)
        assert_int_equal(by_remainder(&stream, 6) + 1, dice[i]);
}

static void mix_is_a_step_of_splitmix64(void **state G_GNUC_UNUSED) {
    assert_int_equal(mix(0), UINT64_C(0xe220a8397b1dcdaf));
}

/* Draws are sorted by their remainder, of which `count` must be a multiple. */
static void assert_even(uint32_t count, uint32_t classes) {
    enum { DRAWS = 100000 };
    g_autofree int *hits = g_new0(int, classes);
    int low = 0;
    Stream stream = seeded(count);
    for (int i = 0; i < DRAWS; i++) {
        uint32_t drawn = pcg_below(&stream, count);
        assert_true(drawn < count);
        hits[drawn % classes]++;
        low += drawn < count / classes;
    }
    for (uint32_t i = 0; i < classes; i++) assert_odds(hits[i], DRAWS, 1.0 / classes);
    assert_odds(low, DRAWS, 1.0 / classes);
}

static void every_side_is_as_likely(void **state G_GNUC_UNUSED) {
    assert_even(2, 2);
    assert_even(6, 6);
    assert_even(20, 20);
    assert_even(1000000000, 10);
    /* With no rejection, half of these would be multiples of 3. */
    assert_even(UINT32_C(3) << 30, 3);
}

/* For 3 * 2^30 sides, the outputs to reject are just the multiples of 4. */
static void only_the_surplus_outputs_are_rejected(void **state G_GNUC_UNUSED) {
    Stream stream = seeded(7), twin = stream;
    for (int i = 0; i < 1000; i++) {
        uint64_t bits = pcg_next(&twin);
        while (bits % 4 == 0) bits = pcg_next(&twin);
        assert_int_equal(pcg_below(&stream, UINT32_C(3) << 30), bits * 3 / 4);
        assert_int_equal(stream, twin);
    }
}

static void a_fraction_stays_under_one(void **state G_GNUC_UNUSED) {
    assert_true(bits_to_fraction(0) == 0);
    assert_true(bits_to_fraction(UINT64_C(1) << 63) == 0.5);
    assert_true(bits_to_fraction(UINT64_MAX) < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_vectors_come_out),
        cmocka_unit_test(mix_is_a_step_of_splitmix64),
        cmocka_unit_test(every_side_is_as_likely),
        cmocka_unit_test(only_the_surplus_outputs_are_rejected),
        cmocka_unit_test(a_fraction_stays_under_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
