/* Powers and logarithms by range reduction and Taylor series, in double-double arithmetic (Dekker,
 * 1971). Only the four operations, which IEEE 754 fixes to the bit, and exact functions are used.
 * The build forbids fused multiply-adds. */
#include "model/value/exponential.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The number high + low, where high is that sum rounded to a double. */
typedef struct {
    double high, low;
} Wide;

static const Wide LOG_OF_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

/* Beyond this, either way, a power of e is outside the range of doubles. */
static const double FARTHEST_EXPONENT = 750;

static Wide wide(double x) { return (Wide){x, 0}; }

static Wide exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Splits a number into two of 26 bits, whose products are exact. */
static Wide halves(double x) {
    double scaled = x * (0x1p27 + 1), high = scaled - (scaled - x);
    return (Wide){high, x - high};
}

static Wide add(Wide a, Wide b) {
    Wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

double product_error(double a, double b) {
    Wide x = halves(a), y = halves(b);
    return x.high * y.high - a * b + x.high * y.low + x.low * y.high + x.low * y.low;
}

static Wide multiply(Wide a, Wide b) {
    double lost = product_error(a.high, b.high);
    return exact_sum(a.high * b.high, lost + (a.high * b.low + a.low * b.high));
}

static Wide divide(Wide a, Wide b) {
    double first = a.high / b.high;
    return exact_sum(first, add(a, multiply(b, wide(-first))).high / b.high);
}

/* Horner's rule for the leading terms of a series. They are scaled to be whole, and so exact, and
 * the last of them, which is the constant term, is the scale. */
static Wide finish_series(double tail, Wide x, const double *leading, size_t count) {
    Wide sum = wide(tail);
    for (size_t i = 0; i < count; i++) sum = add(multiply(sum, x), wide(leading[i]));
    return divide(sum, wide(leading[count - 1]));
}

/* e^x = 2^k e^r, where r is at most half of log 2. */
static double exp_of(Wide x) {
    static const double LEADING[] = {5, 20, 60, 120, 120};
    if (fabs(x.high) > FARTHEST_EXPONENT) return x.high > 0 ? HUGE_VAL : 0;
    int k = (int)floor(x.high / LOG_OF_2.high + 0.5);
    Wide r = add(x, multiply(LOG_OF_2, wide(-k)));
    double tail = 1;
    for (int n = 18; n > 5; n--) tail = 1 + tail * (r.high / n);
    double near_one = finish_series(tail, r, LEADING, sizeof LEADING / sizeof *LEADING).high;
    /* In two steps, since 2^k itself may be out of range. */
    return near_one * ldexp(1, k / 2) * ldexp(1, k - k / 2);
}

/* log(2^k m) = k log 2 + 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1). */
static Wide log_of(double x) {
    static const double LEADING[] = {45, 63, 105, 315};
    int k = 0;
    double m = frexp(x, &k);
    if (m * m < 0.5) {
        m *= 2;
        k--;
    }
    Wide s = divide(wide(m - 1), exact_sum(m, 1)), square = multiply(s, s);
    double tail = 0;
    for (int n = 31; n >= 9; n -= 2) tail = tail * square.high + 315.0 / n;
    Wide series = finish_series(tail, square, LEADING, sizeof LEADING / sizeof *LEADING);
    return add(multiply(LOG_OF_2, wide(k)), multiply(add(s, s), series));
}

static bool has_log(double x) { return x > 0 && isfinite(x); }

double portable_exp(double x) { return isfinite(x) ? exp_of(wide(x)) : (double)NAN; }

double portable_log(double x) { return has_log(x) ? log_of(x).high : (double)NAN; }

double portable_log_to_base(double x, double base) {
    if (!has_log(x) || !has_log(base) || base == 1) return NAN;
    return divide(log_of(x), log_of(base)).high + 0.0;
}

double portable_pow(double x, double y) {
    if (!isfinite(x) || !isfinite(y) || (x < 0 && y != floor(y))) return NAN;
    if (y == 0) return 1;
    if (x == 0) return y > 0 ? 0 : HUGE_VAL;
    if (y == 2) return x * x;
    double sign = x < 0 && fmod(y, 2) != 0 ? -1 : 1;
    if (fabs(x) == 1) return sign;
    Wide logarithm = log_of(fabs(x));
    /* A huge exponent would overflow in being split. */
    double rough = y * logarithm.high;
    return sign *
           exp_of(fabs(rough) > FARTHEST_EXPONENT ? wide(rough) : multiply(logarithm, wide(y)));
}

double portable_pow_of_any(double x, double y) {
    if (x == 1 || y == 0 || (x == -1 && isinf(y))) return 1;
    if (isunordered(x, y)) return NAN;
    if (x != 0 && isfinite(x) && isfinite(y)) return portable_pow(x, y);
    double size = (fabs(x) > 1) == (y > 0) ? HUGE_VAL : 0;
    return isfinite(y) && fabs(fmod(y, 2)) == 1 ? copysign(size, x) : size;
}
