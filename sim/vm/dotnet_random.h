/* Knuth's subtractive generator, as .NET's seeded System.Random has it. A story that sets its own
 * seed must roll what it would roll in ink's runtime (docs/internals/randomness.md). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DOTNET_RANDOM_LAG = 55, DOTNET_RANDOM_TERMS = 4 };

typedef struct {
    int32_t seed, drawn;
    int64_t terms[DOTNET_RANDOM_TERMS]; /* of which the first outputs are a weighted sum */
    bool has_table;
    int32_t table[DOTNET_RANDOM_LAG];
} DotnetRandom;

/* Takes a few multiplications, and so does each of the first outputs. */
void dotnet_random_seed(DotnetRandom *generator, int32_t seed);
/* The long way, by the definition. The outputs are the same. */
void dotnet_random_seed_table(DotnetRandom *generator, int32_t seed);
/* From 0 up to but not including 2^31 - 1. */
int32_t dotnet_random_next(DotnetRandom *generator);
