/* A sum of numbers of any size that comes out the same in any order: binned summation, after Demmel
 * and Nguyen. Each term is cut into digits at fixed places, and each place is summed apart, with no
 * carry. Only the highest places are kept, which hold at least 192 bits of the largest term. */
#pragma once

#include <stdint.h>

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

/* The lowest place of all is worth 2^WIDE_LOWEST, which is below the square of any double. */
enum { WIDE_DIGITS = 4, WIDE_LOWEST = -2304, WIDE_PLACES = 72 };

/* Zeroed, it is 0. It is made of 64-bit words so that it can be stored as it is. */
typedef struct {
    uint64_t first;                  /* digit d is worth 2^(WIDE_LOWEST + 64 * (first + d)) */
    uint64_t digits[WIDE_DIGITS][2]; /* two's complement, low word first */
} WideSum;

/* Adds size * 2^power, `times` times; a negative `times` subtracts. */
void wide_add(WideSum *sum, Uint128 size, int power, int64_t times);
void wide_merge(WideSum *into, const WideSum *from);

/* For a sum with no negative term: it is below 2 to this power, and not far below. */
int wide_power(const WideSum *sum);
