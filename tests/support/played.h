/* Batches played within the test's own process, for tests that need hundreds of them. */
#pragma once

#include "analysis/compare/compare.h"
#include "model/program/program.h"

/* Zeros and NULLs mean the defaults. */
typedef struct {
    const char *manifest, *script, *second_script;
    int64_t games;
    uint64_t seed;
    int32_t career, turns;
    const char *given, *chooser, *set;
} Playing;

typedef struct {
    Results results;
    Rows *rows;
    Program *program;
} Played;

/* The test fails if the game has errors. */
Played *played_new(Playing playing);
void played_free(Played *played);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Played, played_free)

/* With an alpha of 5%. The test fails if they cannot be compared. */
Comparison *played_compare(const Played *old, const Played *new);
Comparison *playing_compare(Playing old, Playing new);
/* NULL if that did not change. */
const Change *change_named(const Comparison *comparison, Aspect measure, const char *name);
