#include "model/histogram.h"

#include "model/moments.h"
#include "model/value.h"
#include "model/hints.h"

#include <glib.h>
#include <string.h>

/* A bin's key is its rank among all bins: 0 is in the middle, and a page is one power of two. */
enum {
    PAGE = 256,
    DROPPED_BITS = 44,                 /* of a double, which leaves eight binary digits */
    SMALLEST = (1023 - 32) * PAGE - 1, /* the top bits of the largest size that counts as 0 */
    MIDDLE = 93 * PAGE,                /* from 2^-32 to past MOMENTS_LARGEST */
    PAGES = 2 * MIDDLE / PAGE,
};

static inline uint32_t key_of(double value) {
    uint64_t bits = value_number(value).bits;
    int32_t size = (int32_t)(((bits << 1) + (UINT64_C(1) << DROPPED_BITS)) >> (DROPPED_BITS + 1));
    int32_t negative = -(int32_t)(bits >> 63), above = MAX(size - SMALLEST, 0);
    return (uint32_t)(MIDDLE + ((above ^ negative) - negative));
}

static double value_of(uint32_t key) {
    if (key == MIDDLE) return 0;
    uint64_t bits = (uint64_t)(SMALLEST + ABS((int32_t)key - MIDDLE)) << DROPPED_BITS;
    double size;
    memcpy(&size, &bits, sizeof size);
    return key < MIDDLE ? -size : size;
}

static void add_page(Histogram *histogram, uint32_t page) {
    gsize before = (gsize)histogram->page_count * PAGE;
    histogram->counts = g_renew(uint32_t, histogram->counts, before + PAGE);
    memset(histogram->counts + before, 0, PAGE * sizeof(uint32_t));
    histogram->pages[page] = (uint16_t)++histogram->page_count;
}

static inline uint32_t *count_at(const Histogram *histogram, uint32_t key) {
    return &histogram->counts[(histogram->pages[key / PAGE] - 1U) * PAGE + key % PAGE];
}

static const uint16_t *pages_of(Histogram *histogram) {
    if (!histogram->pages) histogram->pages = g_new0(uint16_t, PAGES);
    return histogram->pages;
}

static inline void count_key(Histogram *histogram, uint32_t key, uint32_t more) {
    if (!pages_of(histogram)[key / PAGE]) add_page(histogram, key / PAGE);
    uint32_t *count = count_at(histogram, key);
    histogram->used += *count == 0;
    *count += MIN(more, UINT32_MAX - *count);
}

void histogram_clear(Histogram *histogram) {
    g_free(histogram->pages);
    g_free(histogram->counts);
    *histogram = (Histogram){0};
}

static double cut_off(double value) { return CLAMP(value, -MOMENTS_LARGEST, MOMENTS_LARGEST); }

/* Copies the values that are numbers, and returns how many there are. */
static int keep_numbers(double *kept, const double *values, int count) {
    int length = 0;
    for (int i = 0; i < count; i++) {
        kept[length] = values[i];
        length += !isnan(values[i]);
    }
    return length;
}

WITH_VECTORS static void add_numbers(Histogram *histogram, const double *values, int count) {
    uint32_t places[MOMENTS_BATCH], fresh = 0;
    double least = histogram->used ? histogram->least : HUGE_VAL;
    double most = histogram->used ? histogram->most : -HUGE_VAL;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (int i = 0; i < count; i++) {
        /* -0 becomes 0, or the extremes would depend on the order. */
        double value = cut_off(values[i]) + 0.0;
        least = MIN(least, value);
        most = MAX(most, value);
        places[i] = key_of(value);
    }
    const uint16_t *pages = pages_of(histogram);
    for (int i = 0; i < count; i++) {
        uint32_t key = places[i];
        if (UNLIKELY(!pages[key / PAGE])) add_page(histogram, key / PAGE);
        places[i] = (pages[key / PAGE] - 1U) * PAGE + key % PAGE;
        /* The counts have left the cache since they were last used, so all are sent for first. */
        __builtin_prefetch(histogram->counts + places[i], 1);
    }
    uint32_t *counts = histogram->counts;
    for (int i = 0; i < count; i++) fresh += counts[places[i]]++ == 0;
    histogram->used += fresh;
    histogram->least = least;
    histogram->most = most;
}

void histogram_add(Histogram *histogram, const double *values, int count) {
    for (int done = 0; done < count; done += MOMENTS_BATCH) {
        double numbers[MOMENTS_BATCH];
        int length = keep_numbers(numbers, values + done, MIN(count - done, MOMENTS_BATCH));
        if (length) add_numbers(histogram, numbers, length);
    }
}

void histogram_add_times(Histogram *histogram, double value, uint32_t times) {
    if (!times) return;
    histogram_add(histogram, &value, 1);
    histogram_add_bin(histogram, (Bin){value, times - 1});
}

void histogram_add_bin(Histogram *histogram, Bin bin) {
    if (bin.count && !isnan(bin.value))
        count_key(histogram, key_of(cut_off(bin.value)), (uint32_t)MIN(bin.count, UINT32_MAX));
}

void histogram_merge(Histogram *into, const Histogram *from) {
    if (!from->used) return;
    into->least = into->used ? fmin(into->least, from->least) : from->least;
    into->most = into->used ? fmax(into->most, from->most) : from->most;
    for (uint32_t page = 0; page < PAGES; page++) {
        if (!from->pages[page]) continue;
        if (!pages_of(into)[page]) add_page(into, page);
        const uint32_t *more = count_at(from, page * PAGE);
        uint32_t *counts = count_at(into, page * PAGE), fresh = 0;
        for (uint32_t i = 0; i < PAGE; i++) {
            fresh += !counts[i] & (more[i] > 0);
            counts[i] += MIN(more[i], UINT32_MAX - counts[i]);
        }
        into->used += fresh;
    }
}

/* Which bins are in use cannot be predicted, so each is written, and kept only if it is. */
Bin *histogram_bins(const Histogram *histogram) {
    Bin *bins = g_new(Bin, histogram->used + 1), *next = bins;
    for (uint32_t page = 0; histogram->used && page < PAGES; page++) {
        if (!histogram->pages[page]) continue;
        const uint32_t *counts = count_at(histogram, page * PAGE);
        for (uint32_t i = 0; i < PAGE; i++) {
            *next = (Bin){value_of(page * PAGE + i), counts[i]};
            next += counts[i] > 0;
        }
    }
    *next = (Bin){0};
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
