/* Counts of values in bins that are fixed in advance, from which quantiles are read. A bin is a
 * value rounded to nine binary digits: whole numbers up to 512 are exact, and any other is within
 * 0.2%. Only the powers of two that are in use take memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define HISTOGRAM_ERROR 0x1p-9

typedef struct {
    uint16_t *pages;  /* by sign and power of two: where its counts start, in pages from 1; or 0 */
    uint32_t *counts; /* LIMIT_GAMES fits */
    uint32_t page_count, used;
    bool full_range;    /* `pages` covers every double, and not only those from 2^-32 to 2^60 */
    double least, most; /* exact; meaningless while `used` is 0 */
} Histogram;

typedef struct {
    double value;
    uint64_t count;
} Bin;

/* A zeroed Histogram is empty. */
void histogram_clear(Histogram *histogram);

/* A NaN is passed over. */
void histogram_add(Histogram *histogram, const double *values, int count);
void histogram_add_times(Histogram *histogram, double value, uint32_t times);

/* A value's bin in two bytes, so that many values can wait to be counted together. */
typedef uint16_t BinKey;

/* The least and the most of the values that wait for one histogram. With none, the least is
 * infinity and the most is minus infinity. */
typedef struct {
    double *least, *most;
} Extremes;

/* Takes one value for each of `count` histograms: finds its key, and widens that histogram's
 * extremes. A value that two bytes cannot place is counted at once. That, or a NaN, gets a key
 * which counts for nothing. */
void histograms_find_keys(Histogram *histograms, const double *values, int32_t count, BinKey *keys,
                          Extremes extremes);
/* Counts keys that are `stride` apart, whose values had those extremes. */
void histogram_add_keys(Histogram *histogram, const BinKey *keys, int32_t count, int32_t stride,
                        double least, double most);

/* For reading a stored histogram. The caller sets `least` and `most`. */
void histogram_add_bin(Histogram *histogram, Bin bin);
void histogram_merge(Histogram *into, const Histogram *from);

/* The `used` bins in rising order. The caller frees them. */
Bin *histogram_bins(const Histogram *histogram);

/* For each share, the least value that at least that share of games did not exceed; NaN if empty.
 */
void histogram_quantiles(const Histogram *histogram, const double *shares, double *values,
                         int count);
