/* Powers and logarithms: exact answers, fixed bits, and the error against long double. */
#include "model/value/exponential.h"
#include "tests/support/support.h"

#include <math.h>

static void answers_that_can_be_held_are_exact(void **state G_GNUC_UNUSED) {
    for (int base = 2; base <= 30; base++) {
        int n = 0;
        for (int64_t whole = 1; whole < INT64_C(1) << 53; n++, whole *= base) {
            double power = (double)whole;
            assert_true(portable_pow(base, n) == power);
            assert_true(portable_pow(-base, n) == (n % 2 ? -power : power));
            assert_true(portable_log_to_base(power, base) == n);
        }
        assert_true(portable_pow(base * base, 0.5) == base);
    }
    assert_true(portable_pow(2, -1074) == 0x1p-1074);
    assert_true(portable_pow(2, 1023) == 0x1p1023);
    assert_true(portable_pow(0, 0) == 1);
    assert_true(portable_pow(0.5, 1e308) == 0);
    assert_true(portable_exp(0) == 1);
    assert_true(portable_exp(1) == 0x1.5bf0a8b145769p+1);
    assert_true(portable_log(1) == 0);
    assert_true(portable_log(10) == 0x1.26bb1bbb55516p+1);
}

static void what_does_not_exist_is_not_finite(void **state G_GNUC_UNUSED) {
    double results[] = {portable_log(0),      portable_log(-1),      portable_log_to_base(2, 1),
                        portable_pow(0, -1),  portable_pow(-8, 0.5), portable_pow(2, 1024),
                        portable_pow(NAN, 0), portable_pow(1, NAN),  portable_exp(710),
                        portable_exp(NAN),    portable_pow(2, 1e308)};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) assert_false(isfinite(results[i]));
}

/* The C standard fixes every answer for which one of these is not an ordinary number. */
static void special_powers_are_those_of_c(void **state G_GNUC_UNUSED) {
    const double numbers[] = {0, 0.25, 1, 2, 3, 0x1p60, HUGE_VAL, NAN};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(numbers); i++) {
        for (size_t j = 0; j < 2 * G_N_ELEMENTS(numbers); j++) {
            double x = numbers[i / 2] * (i % 2 ? -1 : 1), y = numbers[j / 2] * (j % 2 ? -1 : 1);
            float ours = (float)portable_pow_of_any(x, y), truth = (float)pow(x, y);
            if (isnan(truth))
                assert_true(isnan(ours));
            else
                assert_memory_equal(&ours, &truth, sizeof ours);
        }
    }
}

static void a_products_error_is_exact(void **state G_GNUC_UNUSED) {
    assert_true(product_error(1 + 0x1p-52, 1 + 0x1p-52) == 0x1p-104);
    assert_true(product_error(0.1, 10) == 0x1p-54);
    assert_true(product_error(0.125, 100) == 0);
}

/* The prover relies on this bound. */
static void assert_within_a_step(double ours, long double truth) {
    assert_true(nextafter(ours, -HUGE_VAL) <= (double)truth);
    assert_true(nextafter(ours, HUGE_VAL) >= (double)truth);
}

static void every_result_is_within_a_step(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20000; trial++) {
        double power = g_rand_double_range(dice, -740, 709) / (trial % 2 ? 1 : 1000);
        double x = exp(g_rand_double_range(dice, -700, 700) / (trial % 3 ? 1 : 1e4));
        double y = power / log(x);
        assert_within_a_step(portable_exp(power), expl((long double)power));
        assert_within_a_step(portable_log(x), logl((long double)x));
        assert_within_a_step(portable_pow(x, y), powl((long double)x, (long double)y));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_that_can_be_held_are_exact),
        cmocka_unit_test(what_does_not_exist_is_not_finite),
        cmocka_unit_test(special_powers_are_those_of_c),
        cmocka_unit_test(a_products_error_is_exact),
        cmocka_unit_test(every_result_is_within_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
