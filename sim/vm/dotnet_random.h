/* Knuth's subtractive generator, as .NET's seeded System.Random has it (docs/internals/randomness.md). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SUBTRACTIVE_LAG = 55, SUBTRACTIVE_TERMS = 4 };

typedef struct {
    int32_t seed, drawn;
    int64_t terms[SUBTRACTIVE_TERMS]; /* of which the first outputs are a weighted sum */
    bool has_table;
    int32_t table[SUBTRACTIVE_LAG];
} Subtractive;

/* Takes a few multiplications, and so does each of the first outputs. */
void subtractive_seed(Subtractive *generator, int32_t seed);
/* The long way, by the definition. The outputs are the same. */
void subtractive_seed_table(Subtractive *generator, int32_t seed);
/* From 0 up to but not including 2^31 - 1. */
int32_t subtractive_next(Subtractive *generator);
