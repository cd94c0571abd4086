/* Sums of values and of their squares. They are integers, so games can be added in any order, on
 * any thread or machine, and give the same mean and standard deviation to the last bit. Modest
 * values are summed in fixed point. The very large and the very small are summed apart as well. */
#pragma once

#include "model/tally/wide_sum.h"

#include <math.h>
#include <stdbool.h>

/* In fixed point a value is rounded to the nearest 2^-32, and cut off at the largest size. Below
 * the smallest, that would leave it fewer than seven digits. */
#define MOMENTS_LARGEST 1e18
#define MOMENTS_SMALLEST 0x1p-10
#define MOMENTS_SCALE 0x1p32

/* The values, other than 0, that lie outside those sizes. */
typedef struct {
    WideSum sum, squares;
    uint64_t fixed_sum[2], fixed_squares[4]; /* what they added in fixed point */
} Outliers;

/* Zeroed, it is empty. */
typedef struct {
    uint64_t count;
    uint64_t sum[2];     /* two's complement, low word first, in units of 2^(shift - 32) */
    uint64_t squares[4]; /* low word first, in the square of that unit */
    Outliers *outliers;  /* its own; NULL until there is one */
    int64_t shift;       /* 0, except in a total */
} Moments;

void moments_clear(Moments *moments);

/* moments_add takes at most this many values at a time, and skips any NaN. */
enum { MOMENTS_BATCH = 256 };
void moments_add(Moments *moments, const double *values, int count);
void moments_add_times(Moments *moments, double value, uint32_t times);
void moments_merge(Moments *into, const Moments *from);

/* The sums of many cells side by side, to which one value for each cell is added with vector
 * instructions. A cell must be moved out before it has more than MOMENT_ARRAY_MOST values. */
typedef struct MomentArray MomentArray;
enum { MOMENT_ARRAY_MOST = 1024 };

MomentArray *moment_array_new(int32_t cells);
void moment_array_free(MomentArray *array);
/* Adds a value to each of `count` cells from `first`, and skips any NaN. One that is too large or
 * too small for the array goes straight to `moments`, which is by cell. */
void moment_array_add(MomentArray *array, int32_t first, const double *values, int32_t count,
                      Moments *moments);
/* Adds those cells to `moments`, which is by cell, and empties them. */
void moment_array_move(MomentArray *array, int32_t first, int32_t count, Moments *moments);

/* Sums the parts, in a unit that suits their size. The total owns no memory and is only for
 * reading: it must not be added to or merged. */
Moments moments_total(const Moments *const *parts, int count);

/* NaN with no values. */
double moments_mean(const Moments *moments);
/* The sample's standard deviation; 0 with one value, and NaN with none. */
double moments_sd(const Moments *moments);
