#include "model/moments.h"

#include "model/value.h"
#include "model/hints.h"

enum { WORDS = 4, FEW_VALUES = 8 };

/* All arithmetic on four words is modulo 2^256, so it serves for negative numbers too. */
static void add_words(uint64_t *into, const uint64_t *from, int words) {
    Uint128 carry = 0;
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

static void add_sums(Moments *moments, Int128 sum, Uint128 squares) {
    add_words(moments->sum, (uint64_t[]){(uint64_t)sum, (uint64_t)((Uint128)sum >> 64)}, 2);
    add_words(moments->squares, (uint64_t[]){(uint64_t)squares, (uint64_t)(squares >> 64), 0, 0},
              WORDS);
}

/* False, with nothing added, if any is 2^19 or more in size. Below that, an addition rounds a value
 * to a whole number of units, and the products of that number's halves fit a vector's lanes. */
WITH_VECTORS static bool add_modest(Moments *moments, const double *values, int count) {
    enum { HALF = 26 };
    const double rounder = 0x1.8p52;
    int64_t numbers = 0, large = 0, sum = 0, highs = 0, mixed = 0, lows = 0;
#pragma omp simd reduction(+ : numbers, large, sum, highs, mixed, lows)
    for (int i = 0; i < count; i++) {
        double value = values[i], modest = fabs(value) < 0x1p19 ? value : 0;
        numbers += fabs(value) < 0x1p19;
        large += fabs(value) >= 0x1p19;
        int64_t fixed = (int64_t)(value_number(modest * MOMENTS_SCALE + rounder).bits -
                                  value_number(rounder).bits);
        int64_t high = fixed >> HALF, low = fixed & ((1 << HALF) - 1);
        sum += fixed;
        highs += high * high;
        mixed += high * low;
        lows += low * low;
    }
    if (large) return false;
    moments->count += (uint64_t)numbers;
    add_sums(moments, sum,
             ((Uint128)highs << 2 * HALF) + ((Uint128)mixed << (HALF + 1)) + (Uint128)lows);
    return true;
}

void moments_add(Moments *moments, const double *values, int count) {
    if (count >= FEW_VALUES && add_modest(moments, values, count)) return;
    /* Below this, a whole batch of squares fits 128 bits. */
    const double small = 0x1p27;
    Int128 sum = 0;
    Uint128 squares = 0;
    for (int i = 0; i < count; i++) {
        double value = values[i];
        if (fabs(value) < small) {
            int64_t fixed = llrint(value * MOMENTS_SCALE);
            sum += fixed;
            squares += (Uint128)((Int128)fixed * fixed);
        } else if (isnan(value)) {
            continue;
        } else {
            Int128 fixed =
                (Int128)(fmax(-MOMENTS_LARGEST, fmin(value, MOMENTS_LARGEST)) * MOMENTS_SCALE);
            sum += fixed;
            add_product(moments->squares, fixed, fixed);
        }
        moments->count++;
    }
    add_sums(moments, sum, squares);
}

static void multiply_words(uint64_t *words, uint32_t by, int count) {
    Uint128 carry = 0;
    for (int i = 0; i < count; i++) {
        carry += (Uint128)words[i] * by;
        words[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

void moments_add_times(Moments *moments, double value, uint32_t times) {
    Moments more = {0};
    moments_add(&more, &value, 1);
    more.count *= times;
    multiply_words(more.sum, times, 2);
    multiply_words(more.squares, times, WORDS);
    moments_merge(moments, &more);
}

void moments_merge(Moments *into, const Moments *from) {
    into->count += from->count;
    add_words(into->sum, from->sum, 2);
    add_words(into->squares, from->squares, WORDS);
}

double moments_mean(const Moments *moments) {
    if (moments->count == 0) return NAN;
    Int128 sum = sum_of(moments), count = moments->count;
    Int128 whole = sum / count;
    return ((double)whole + (double)(sum % count) / (double)count) / MOMENTS_SCALE;
}

double moments_variance(const Moments *moments) {
    if (moments->count < 2) return moments->count ? 0 : NAN;
    /* Squares about the mean are taken in integers, where nothing cancels badly. */
    Int128 sum = sum_of(moments), count = moments->count;
    Int128 centre = sum / count, rest = sum % count;
    Moments about = *moments;
    add_product(about.squares, -centre, sum);
    add_product(about.squares, -centre, rest);
    double squares = 0;
    for (int i = WORDS - 1; i >= 0; i--) squares = squares * 0x1p64 + (double)about.squares[i];
    squares -= (double)rest * (double)rest / (double)count;
    return fmax(squares, 0) / (double)(count - 1) / (MOMENTS_SCALE * MOMENTS_SCALE);
}
