/* Exact sums of values and squares in multi-word fixed point, and the mean and standard deviation
 * that follow from them. A batch of ordinary values takes a vectorised path. */
#include "model/tally/moments.h"

#include "model/value/value.h"
#include "model/util/hints.h"

#include <float.h>
#include <glib.h>

enum { WORDS = 4, FEW_VALUES = 8 };

/* All arithmetic on four words is modulo 2^256, so it serves for negative numbers too. */
static inline void add_words(uint64_t *into, const uint64_t *from, int words) {
    Uint128 carry = 0;
#pragma GCC unroll 4
    for (int i = 0; i < words; i++) {
        carry += (Uint128)into[i] + from[i];
        into[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

static void add_product(uint64_t into[WORDS], Int128 left, Int128 right) {
    uint64_t a_sign = left < 0 ? UINT64_MAX : 0, b_sign = right < 0 ? UINT64_MAX : 0;
    uint64_t a[WORDS] = {(uint64_t)left, (uint64_t)((Uint128)left >> 64), a_sign, a_sign};
    uint64_t b[WORDS] = {(uint64_t)right, (uint64_t)((Uint128)right >> 64), b_sign, b_sign};
    for (int i = 0; i < WORDS; i++) {
        Uint128 carry = 0;
        for (int j = 0; i + j < WORDS; j++) {
            carry += (Uint128)a[i] * b[j] + into[i + j];
            into[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
    }
}

static Int128 sum_of(const Moments *moments) {
    return (Int128)((Uint128)moments->sum[1] << 64 | moments->sum[0]);
}

/* Adds to two words, and returns the carry. */
static inline bool add_to_pair(uint64_t *pair, Uint128 more) {
    Uint128 total = ((Uint128)pair[1] << 64 | pair[0]) + more;
    pair[0] = (uint64_t)total;
    pair[1] = (uint64_t)(total >> 64);
    return total < more;
}

static inline void add_sums(Moments *moments, Int128 sum, Uint128 squares) {
    add_to_pair(moments->sum, (Uint128)sum);
    if (UNLIKELY(add_to_pair(moments->squares, squares))) add_to_pair(moments->squares + 2, 1);
}

static inline bool is_tiny(double value) { return (fabs(value) < MOMENTS_SMALLEST) & (value != 0); }

/* Below 2^19 in size, an addition rounds a value to a whole number of units, and the products of
 * that number's halves fit a vector's lanes. A NaN is neither modest nor immodest. */
static inline bool is_modest(double value) { return (fabs(value) < 0x1p19) & !is_tiny(value); }
static inline bool is_immodest(double value) { return (fabs(value) >= 0x1p19) | is_tiny(value); }

enum { HALF = 26 };

/* The squares are kept as the three products of the halves. */
typedef struct {
    int64_t count, sum, highs, mixed, lows;
} ModestSums;

/* All are 0 unless the value is modest. */
static ALWAYS_INLINE ModestSums modest_sums_of(double value) {
    const double rounder = 0x1.8p52;
    int64_t counted = is_modest(value);
    int64_t fixed =
        (int64_t)(value_number(value * MOMENTS_SCALE + rounder).bits - value_number(rounder).bits) &
        -counted;
    int64_t high = fixed >> HALF, low = fixed & ((1 << HALF) - 1);
    return (ModestSums){counted, fixed, high * high, high * low, low * low};
}

static inline void add_modest_sums(Moments *moments, ModestSums sums) {
    moments->count += (uint64_t)sums.count;
    add_sums(moments, sums.sum,
             ((Uint128)sums.highs << 2 * HALF) + ((Uint128)sums.mixed << (HALF + 1)) +
                 (Uint128)sums.lows);
}

/* False, with nothing added, if any is immodest. */
WITH_VECTORS static bool add_modest(Moments *moments, const double *values, int count) {
    int64_t numbers = 0, immodest = 0, sum = 0, highs = 0, mixed = 0, lows = 0;
#pragma omp simd reduction(+ : numbers, immodest, sum, highs, mixed, lows)
    for (int i = 0; i < count; i++) {
        immodest += is_immodest(values[i]);
        numbers += modest_sums_of(values[i]).count;
        sum += modest_sums_of(values[i]).sum;
        highs += modest_sums_of(values[i]).highs;
        mixed += modest_sums_of(values[i]).mixed;
        lows += modest_sums_of(values[i]).lows;
    }
    if (!immodest) add_modest_sums(moments, (ModestSums){numbers, sum, highs, mixed, lows});
    return !immodest;
}

static Outliers *outliers_of(Moments *moments) {
    if (!moments->outliers) moments->outliers = g_new0(Outliers, 1);
    return moments->outliers;
}

void moments_clear(Moments *moments) {
    if (moments->outliers) g_free(moments->outliers);
    *moments = (Moments){0};
}

/* Below this size, the square of a value in fixed point fits 128 bits even 256 times over. */
#define SMALL 0x1p27

static void add_unusual(Moments *moments, double value, uint32_t times) {
    double scaled = CLAMP(value, -MOMENTS_LARGEST, MOMENTS_LARGEST) * MOMENTS_SCALE;
    Int128 fixed = fabs(value) < SMALL ? llrint(scaled) : (Int128)scaled;
    Moments more = {.count = times};
    add_sums(&more, fixed * times, 0);
    add_product(more.squares, fixed * times, fixed);
    moments_merge(moments, &more);
    if (!is_tiny(value) && fabs(value) <= MOMENTS_LARGEST) return;
    Outliers *outliers = outliers_of(moments);
    add_words(outliers->fixed_sum, more.sum, 2);
    add_words(outliers->fixed_squares, more.squares, WORDS);
    int power;
    Uint128 size = (uint64_t)ldexp(frexp(fmin(fabs(value), DBL_MAX), &power), DBL_MANT_DIG);
    power -= DBL_MANT_DIG;
    wide_add(&outliers->sum, size, power, value < 0 ? -(int64_t)times : times);
    wide_add(&outliers->squares, size * size, 2 * power, times);
}

void moments_add(Moments *moments, const double *values, int count) {
    if (count >= FEW_VALUES && add_modest(moments, values, count)) return;
    Int128 sum = 0;
    Uint128 squares = 0;
    for (int i = 0; i < count; i++) {
        double value = values[i];
        if (fabs(value) < SMALL && !is_tiny(value)) {
            int64_t fixed = llrint(value * MOMENTS_SCALE);
            sum += fixed;
            squares += (Uint128)((Int128)fixed * fixed);
            moments->count++;
        } else if (!isnan(value)) {
            add_unusual(moments, value, 1);
        }
    }
    add_sums(moments, sum, squares);
}

void moments_add_times(Moments *moments, double value, uint32_t times) {
    if (fabs(value) < 0x1p15 && !is_tiny(value)) {
        int64_t fixed = llrint(value * MOMENTS_SCALE);
        Int128 sum = (Int128)fixed * times;
        add_sums(moments, sum, (Uint128)(sum * fixed));
        moments->count += times;
    } else if (times && !isnan(value)) {
        add_unusual(moments, value, times);
    }
}

/* ModestSums, with an array by cell for each member. */
struct MomentArray {
    int64_t *count, *sum, *highs, *mixed, *lows;
};

MomentArray *moment_array_new(int32_t cells) {
    MomentArray *array = g_new(MomentArray, 1);
    gsize size = (gsize)cells + 1;
    *array = (MomentArray){g_new0(int64_t, size), g_new0(int64_t, size), g_new0(int64_t, size),
                           g_new0(int64_t, size), g_new0(int64_t, size)};
    return array;
}

void moment_array_free(MomentArray *array) {
    g_free(array->count);
    g_free(array->sum);
    g_free(array->highs);
    g_free(array->mixed);
    g_free(array->lows);
    g_free(array);
}

/* Adds the modest values, and returns whether any was immodest. */
WITH_VECTORS static bool add_across(MomentArray array, ptrdiff_t first, const double *values,
                                    ptrdiff_t count) {
    int64_t immodest = 0;
#pragma omp simd reduction(| : immodest)
    for (ptrdiff_t i = 0; i < count; i++) {
        double value = values[i];
        immodest |= is_immodest(value);
        array.count[first + i] += modest_sums_of(value).count;
        array.sum[first + i] += modest_sums_of(value).sum;
        array.highs[first + i] += modest_sums_of(value).highs;
        array.mixed[first + i] += modest_sums_of(value).mixed;
        array.lows[first + i] += modest_sums_of(value).lows;
    }
    return immodest;
}

void moment_array_add(MomentArray *array, int32_t first, const double *values, int32_t count,
                      Moments *moments) {
    if (!add_across(*array, first, values, count)) return;
    for (int32_t i = 0; i < count; i++)
        if (is_immodest(values[i])) moments_add(&moments[first + i], &values[i], 1);
}

void moment_array_move(MomentArray *array, int32_t first, int32_t count, Moments *moments) {
    MomentArray from = *array;
    for (int32_t i = first; i < first + count; i++) {
        add_modest_sums(&moments[i], (ModestSums){from.count[i], from.sum[i], from.highs[i],
                                                  from.mixed[i], from.lows[i]});
        from.count[i] = from.sum[i] = from.highs[i] = from.mixed[i] = from.lows[i] = 0;
    }
}

static void merge_fixed(Moments *into, const Moments *from) {
    into->count += from->count;
    add_words(into->sum, from->sum, 2);
    add_words(into->squares, from->squares, WORDS);
}

static void merge_outliers(Outliers *into, const Outliers *from) {
    wide_merge(&into->sum, &from->sum);
    wide_merge(&into->squares, &from->squares);
    add_words(into->fixed_sum, from->fixed_sum, 2);
    add_words(into->fixed_squares, from->fixed_squares, WORDS);
}

void moments_merge(Moments *into, const Moments *from) {
    merge_fixed(into, from);
    if (from->outliers) merge_outliers(outliers_of(into), from->outliers);
}

static void subtract_words(uint64_t *from, const uint64_t *less, int words) {
    uint64_t inverse[WORDS];
    for (int i = 0; i < words; i++) inverse[i] = ~less[i];
    add_words(from, inverse, words);
    add_words(from, (uint64_t[WORDS]){1}, words);
}

/* Adds a wide sum in units of 2^power. What is smaller than a unit is dropped from each digit. */
static void add_wide(uint64_t *into, int words, const WideSum *sum, int power) {
    for (int i = 0; i < WIDE_DIGITS; i++) {
        Int128 digit = (Int128)((Uint128)sum->digits[i][1] << 64 | sum->digits[i][0]);
        int up = WIDE_LOWEST + 64 * ((int)sum->first + i) - power;
        if (up <= -127 || up >= 64 * words) continue;
        uint64_t term[WORDS] = {0};
        if (up < 0)
            add_product(term, digit / ((Int128)1 << -up), 1);
        else
            add_product(term, digit, (Int128)1 << up % 64);
        int skipped = MAX(up, 0) / 64;
        add_words(into + skipped, term, words - skipped);
    }
}

/* The unit is 2^-100 of the root of the sum of squares. Every value is below that root, so the
 * sums and the products that the variance takes all fit their words. */
static Moments rescaled(Moments fixed, Outliers *outliers) {
    subtract_words(fixed.sum, outliers->fixed_sum, 2);
    subtract_words(fixed.squares, outliers->fixed_squares, WORDS);
    Int128 sum = sum_of(&fixed);
    wide_add(&outliers->sum, sum < 0 ? -(Uint128)sum : (Uint128)sum, -32, sum < 0 ? -1 : 1);
    for (int i = 0; i < WORDS; i++) wide_add(&outliers->squares, fixed.squares[i], 64 * i - 64, 1);
    int power = wide_power(&outliers->squares) / 2 - 100;
    Moments total = {.count = fixed.count, .shift = power + 32};
    add_wide(total.sum, 2, &outliers->sum, power);
    add_wide(total.squares, WORDS, &outliers->squares, 2 * power);
    return total;
}

Moments moments_total(const Moments *const *parts, int count) {
    Moments total = {0};
    Outliers outliers = {0};
    bool any = false;
    for (int i = 0; i < count; i++) {
        merge_fixed(&total, parts[i]);
        if (!parts[i]->outliers) continue;
        merge_outliers(&outliers, parts[i]->outliers);
        any = true;
    }
    return any ? rescaled(total, &outliers) : total;
}

static Moments readable(const Moments *moments) {
    return moments->outliers ? moments_total(&moments, 1) : *moments;
}

double moments_mean(const Moments *moments) {
    if (moments->count == 0) return NAN;
    Moments total = readable(moments);
    Int128 sum = sum_of(&total), count = total.count;
    Int128 whole = sum / count;
    return ldexp((double)whole + (double)(sum % count) / (double)count, (int)total.shift - 32);
}

/* In the square of the total's unit. */
static double variance_of(const Moments *total) {
    if (total->count < 2) return total->count ? 0 : NAN;
    /* Squares about the mean are taken in integers, where nothing cancels badly. */
    Int128 sum = sum_of(total), count = total->count;
    Int128 centre = sum / count, rest = sum % count;
    Moments about = *total;
    add_product(about.squares, -centre, sum);
    add_product(about.squares, -centre, rest);
    /* Digits lost in rescaling can make a variance of 0 come out just below 0. */
    if (about.squares[WORDS - 1] >> 63) return 0;
    double squares = 0;
    for (int i = WORDS - 1; i >= 0; i--) squares = squares * 0x1p64 + (double)about.squares[i];
    squares -= (double)rest * (double)rest / (double)count;
    return fmax(squares, 0) / (double)(count - 1);
}

double moments_sd(const Moments *moments) {
    Moments total = readable(moments);
    return ldexp(sqrt(variance_of(&total)), (int)total.shift - 32);
}
