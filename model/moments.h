/* Exact sums of values and of their squares. They are integers, so games can be added in any order,
 * on any thread or machine, and give the same mean and standard deviation to the last bit. */
#pragma once

#include <math.h>
#include <stdint.h>

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

/* A value is recorded to the nearest 2^-32, and cut off at this size. */
#define MOMENTS_LARGEST 1e18
#define MOMENTS_SCALE 0x1p32

typedef struct {
    uint64_t count;
    uint64_t sum[2];     /* two's complement, low word first, in units of 2^-32 */
    uint64_t squares[4]; /* low word first, in units of 2^-64 */
} Moments;

/* Up to 256 values, of which a NaN is passed over. */
enum { MOMENTS_BATCH = 256 };
void moments_add(Moments *moments, const double *values, int count);
void moments_add_times(Moments *moments, double value, uint32_t times);
void moments_merge(Moments *into, const Moments *from);

/* NaN with no values. */
double moments_mean(const Moments *moments);
/* The sample variance; 0 with one value, and NaN with none. */
double moments_variance(const Moments *moments);
