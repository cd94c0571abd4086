/* A sparse histogram with log-linear bins, as in an HDR histogram. A value's bin comes straight
 * from the top bits of its double, and each power of two gets a page of counts when it is first
 * used. */
#include "model/tally/histogram.h"

#include "model/value/value.h"
#include "model/util/hints.h"

#include <float.h>
#include <glib.h>
#include <string.h>

/* A bin's key is its rank among all bins: 0 is in the middle, and a page is one power of two. */
enum { PAGE = 256, DROPPED_BITS = 44 /* of a double, which leaves eight binary digits */ };

typedef struct {
    int32_t smallest; /* the top bits of the size just below the first bin's */
    int32_t middle;   /* the key of 0 */
} Range;

/* A table of pages for the full range takes 8 KB, so a histogram has one only once it needs it. */
static const Range USUAL = {(1023 - 32) * PAGE - 1, 93 * PAGE}, FULL = {0, 2048 * PAGE};

static Range range_of(const Histogram *histogram) { return histogram->full_range ? FULL : USUAL; }

static uint32_t pages_in(Range range) { return 2 * (uint32_t)range.middle / PAGE; }

static inline bool is_unusual(double value) {
    return (fabs(value) > 0x1p60) | ((fabs(value) < 0x1p-32) & (value != 0));
}

static inline uint32_t key_of(Range range, double value) {
    uint64_t bits = value_number(value).bits;
    int32_t size = (int32_t)(((bits << 1) + (UINT64_C(1) << DROPPED_BITS)) >> (DROPPED_BITS + 1));
    int32_t negative = -(int32_t)(bits >> 63), above = MAX(size - range.smallest, 0);
    return (uint32_t)(range.middle + ((above ^ negative) - negative));
}

static double value_of(Range range, uint32_t key) {
    int32_t above = (int32_t)key - range.middle;
    if (!above) return 0;
    uint64_t bits = (uint64_t)(range.smallest + ABS(above)) << DROPPED_BITS;
    double size;
    memcpy(&size, &bits, sizeof size);
    return above < 0 ? -size : size;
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
    if (!histogram->pages) histogram->pages = g_new0(uint16_t, pages_in(range_of(histogram)));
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

static void add_bins_of(Histogram *into, const Histogram *from) {
    g_autofree Bin *bins = histogram_bins(from);
    for (uint32_t i = 0; i < from->used; i++)
        count_key(into, key_of(range_of(into), bins[i].value), (uint32_t)bins[i].count);
}

static void widen(Histogram *histogram) {
    if (histogram->full_range) return;
    Histogram wide = {.full_range = true, .least = histogram->least, .most = histogram->most};
    add_bins_of(&wide, histogram);
    histogram_clear(histogram);
    *histogram = wide;
}

void histogram_add_bin(Histogram *histogram, Bin bin) {
    if (!bin.count || isnan(bin.value)) return;
    if (UNLIKELY(is_unusual(bin.value))) {
        widen(histogram);
        /* The last bin takes what would round up to infinity. */
        bin.value = CLAMP(bin.value, -0x1.ffp1023, 0x1.ffp1023);
    }
    count_key(histogram, key_of(range_of(histogram), bin.value),
              (uint32_t)MIN(bin.count, UINT32_MAX));
}

void histogram_add_times(Histogram *histogram, double value, uint32_t times) {
    if (!times || isnan(value)) return;
    value = CLAMP(value, -DBL_MAX, DBL_MAX) + 0.0;
    histogram->least = histogram->used ? MIN(histogram->least, value) : value;
    histogram->most = histogram->used ? MAX(histogram->most, value) : value;
    histogram_add_bin(histogram, (Bin){value, times});
}

void histogram_add(Histogram *histogram, const double *values, int count) {
    for (int i = 0; i < count; i++) histogram_add_times(histogram, values[i], 1);
}

/* Every key of the usual range is below this. */
enum { NO_KEY = UINT16_MAX };

/* Returns whether any value is unusual. */
WITH_VECTORS static bool find_usual_keys(const double *values, int32_t count, BinKey *keys,
                                         double *least, double *most) {
    int64_t unusual = 0;
#pragma omp simd reduction(| : unusual)
    for (int32_t i = 0; i < count; i++) {
        /* -0 becomes 0, or the extremes would depend on the order. */
        double value = values[i] + 0.0;
        unusual |= is_unusual(value);
        /* An unusual value is counted too, so it may as well be among the extremes. */
        least[i] = value < least[i] ? value : least[i];
        most[i] = value > most[i] ? value : most[i];
        /* This needs 1 or 0, and MinGW's isnan gives -1. */
        uint32_t has_no_key = (uint32_t)(is_unusual(value) | isunordered(value, value));
        keys[i] = (BinKey)(key_of(USUAL, value) | -has_no_key);
    }
    return unusual;
}

void histograms_find_keys(Histogram *histograms, const double *values, int32_t count, BinKey *keys,
                          Extremes extremes) {
    if (!find_usual_keys(values, count, keys, extremes.least, extremes.most)) return;
    for (int32_t i = 0; i < count; i++)
        if (is_unusual(values[i])) histogram_add_times(&histograms[i], values[i], 1);
}

/* The counts have left the cache since they were last used. Many keys will touch most of them.
 * Unless this is inlined, GCC takes it for a function without effects and drops the call. */
static ALWAYS_INLINE void prefetch_counts(const Histogram *histogram, int32_t keys) {
    size_t lines = (size_t)histogram->page_count * PAGE * sizeof(uint32_t) / CACHE_LINE;
    for (size_t line = 0; lines <= (size_t)keys && line < lines; line++)
        __builtin_prefetch((const char *)histogram->counts + line * CACHE_LINE, 1);
}

void histogram_add_keys(Histogram *histogram, const BinKey *keys, int32_t count, int32_t stride,
                        double least, double most) {
    if (least > most) return;
    least = CLAMP(least, -DBL_MAX, DBL_MAX);
    most = CLAMP(most, -DBL_MAX, DBL_MAX);
    histogram->least = histogram->used ? MIN(histogram->least, least) : least;
    histogram->most = histogram->used ? MAX(histogram->most, most) : most;
    const BinKey *end = keys + (ptrdiff_t)count * stride;
    if (histogram->full_range) {
        for (; keys < end; keys += stride)
            if (*keys != NO_KEY) count_key(histogram, key_of(FULL, value_of(USUAL, *keys)), 1);
        return;
    }
    const uint16_t *pages = pages_of(histogram);
    prefetch_counts(histogram, count);
    uint32_t fresh = 0;
    for (; keys < end; keys += stride) {
        uint32_t key = *keys;
        if (key == NO_KEY) continue;
        if (UNLIKELY(!pages[key / PAGE])) add_page(histogram, key / PAGE);
        fresh += histogram->counts[(pages[key / PAGE] - 1U) * PAGE + key % PAGE]++ == 0;
    }
    histogram->used += fresh;
}

/* Returns how many bins come into use. */
WITH_VECTORS static uint32_t merge_page(uint32_t *restrict counts, const uint32_t *restrict more) {
    uint32_t fresh = 0;
#pragma omp simd reduction(+ : fresh)
    for (uint32_t i = 0; i < PAGE; i++) {
        uint32_t count = counts[i], added = more[i], room = UINT32_MAX - count;
        fresh += (uint32_t)(count == 0) & (uint32_t)(added != 0);
        counts[i] = count + MIN(added, room);
    }
    return fresh;
}

void histogram_merge(Histogram *into, const Histogram *from) {
    if (!from->used) return;
    into->least = into->used ? fmin(into->least, from->least) : from->least;
    into->most = into->used ? fmax(into->most, from->most) : from->most;
    if (from->full_range) widen(into);
    if (into->full_range != from->full_range) {
        add_bins_of(into, from);
        return;
    }
    for (uint32_t page = 0, pages = pages_in(range_of(from)); page < pages; page++) {
        if (!from->pages[page]) continue;
        if (!pages_of(into)[page]) add_page(into, page);
        into->used += merge_page(count_at(into, page * PAGE), count_at(from, page * PAGE));
    }
}

enum { WORD = 64 };

/* A bit for each of WORD counts that is not 0. */
WITH_VECTORS static uint64_t bins_in_use(const uint32_t *counts) {
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (uint64_t i = 0; i < WORD; i++) bits |= (uint64_t)(counts[i] != 0) << i;
    return bits;
}

Bin *histogram_bins(const Histogram *histogram) {
    Bin *bins = g_new(Bin, histogram->used + 1), *next = bins;
    Range range = range_of(histogram);
    for (uint32_t page = 0; histogram->used && page < pages_in(range); page++) {
        if (!histogram->pages[page]) continue;
        for (uint32_t key = page * PAGE; key < (page + 1) * PAGE; key += WORD) {
            const uint32_t *counts = count_at(histogram, key);
            for (uint64_t left = bins_in_use(counts); left; left &= left - 1) {
                uint32_t i = (uint32_t)__builtin_ctzll(left);
                *next++ = (Bin){value_of(range, key + i), counts[i]};
            }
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
    uint32_t at = 0;
    uint64_t below = bins[0].count;
    for (int i = 0; i < count; i++) {
        /* The slack keeps 0.05 * 100 from rounding up to a sixth game. */
        double rank = shares[i] * (double)total - 1e-6;
        /* While the shares rise, each search goes on from the last. */
        if (i && !(shares[i] >= shares[i - 1])) {
            at = 0;
            below = bins[0].count;
        }
        while ((double)below < rank && at + 1 < histogram->used) below += bins[++at].count;
        values[i] =
            total ? fmax(histogram->least, fmin(bins[at].value, histogram->most)) : (double)NAN;
    }
    g_free(bins);
}
