#include "model/histogram.h"

#include "model/moments.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT_BITS = 44, FIRST_SIZE = 8 };
#define COUNT_MASK ((UINT64_C(1) << COUNT_BITS) - 1)

/* A key is the top of the value's own bits: sign, exponent and eight digits. */
static uint64_t key_of(double value) {
    if (fabs(value) < 1 / MOMENTS_SCALE) return 0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits + (UINT64_C(1) << (COUNT_BITS - 1))) & ~COUNT_MASK;
}

static double value_of(uint64_t entry) {
    uint64_t bits = entry & ~COUNT_MASK;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t home_of(const Histogram *histogram, uint64_t key) {
    uint32_t hash = (uint32_t)(key >> COUNT_BITS) * 0x9E3779B1U;
    return (uint32_t)((uint64_t)hash * histogram->size >> 32);
}

static uint64_t *find(const Histogram *histogram, uint64_t key) {
    uint32_t at = home_of(histogram, key);
    while ((histogram->table[at] & ~COUNT_MASK) != key && histogram->table[at])
        at = (at + 1) & (histogram->size - 1);
    return &histogram->table[at];
}

static void grow(Histogram *histogram) {
    Histogram old = *histogram;
    histogram->size = old.size ? old.size * 2 : FIRST_SIZE;
    histogram->table = g_new0(uint64_t, histogram->size);
    for (uint32_t i = 0; i < old.size; i++)
        if (old.table[i]) *find(histogram, old.table[i] & ~COUNT_MASK) = old.table[i];
    g_free(old.table);
}

static inline void count_key(Histogram *histogram, uint64_t key, uint64_t count) {
    if (histogram->used * 2 >= histogram->size) grow(histogram);
    uint64_t *entry = find(histogram, key);
    histogram->used += *entry == 0;
    *entry = (*entry | key) + count;
}

void histogram_clear(Histogram *histogram) {
    g_free(histogram->table);
    *histogram = (Histogram){0};
}

void histogram_add(Histogram *histogram, const double *values, int count, int stride) {
    double least = histogram->used ? histogram->least : HUGE_VAL;
    double most = histogram->used ? histogram->most : -HUGE_VAL;
    /* The table has left the cache since it was last used, so its lines are asked for together. */
    for (ptrdiff_t i = 0; i < count && histogram->size; i++)
        __builtin_prefetch(&histogram->table[home_of(histogram, key_of(values[i * stride]))], 1);
    for (int i = 0; i < count; i++, values += stride) {
        double value = *values + 0.0; /* -0 becomes 0, or the extremes would depend on order */
        if (!(fabs(value) <= MOMENTS_LARGEST)) {
            if (isnan(value)) continue;
            value = copysign(MOMENTS_LARGEST, value);
        }
        least = value < least ? value : least;
        most = value > most ? value : most;
        count_key(histogram, key_of(value), 1);
    }
    if (!histogram->used) return;
    histogram->least = least;
    histogram->most = most;
}

void histogram_add_bin(Histogram *histogram, Bin bin) {
    if (bin.count & COUNT_MASK) count_key(histogram, key_of(bin.value), bin.count & COUNT_MASK);
}

void histogram_merge(Histogram *into, const Histogram *from) {
    if (!from->used) return;
    into->least = into->used ? fmin(into->least, from->least) : from->least;
    into->most = into->used ? fmax(into->most, from->most) : from->most;
    /* Entries come in hash order, and would pile up in a table that grew as they came. */
    while (into->size < from->size) grow(into);
    for (uint32_t i = 0; i < from->size; i++)
        if (from->table[i])
            count_key(into, from->table[i] & ~COUNT_MASK, from->table[i] & COUNT_MASK);
}

static int by_value(const void *left, const void *right) {
    double a = ((const Bin *)left)->value, b = ((const Bin *)right)->value;
    return (a > b) - (a < b);
}

Bin *histogram_bins(const Histogram *histogram) {
    Bin *bins = g_new0(Bin, histogram->used + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < histogram->size; i++)
        if (histogram->table[i])
            bins[count++] = (Bin){value_of(histogram->table[i]), histogram->table[i] & COUNT_MASK};
    qsort(bins, count, sizeof *bins, by_value);
    return bins;
}

void histogram_quantiles(const Histogram *histogram, const double *shares, double *values,
                         int count) {
    Bin *bins = histogram_bins(histogram);
    uint64_t total = 0;
    for (uint32_t i = 0; i < histogram->used; i++) total += bins[i].count;
    for (int i = 0; i < count; i++) {
        /* The slack keeps 0.05 * 100 from rounding up to a sixth game. */
        double rank = shares[i] * (double)total - 1e-6;
        uint32_t at = 0;
        for (uint64_t below = bins[0].count; (double)below < rank && at + 1 < histogram->used;)
            below += bins[++at].count;
        values[i] =
            total ? fmax(histogram->least, fmin(bins[at].value, histogram->most)) : (double)NAN;
    }
    g_free(bins);
}
