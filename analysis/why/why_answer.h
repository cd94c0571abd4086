/* The answer of `why`, in words, as JSON and as CSV (docs/reference/why.md). */
#pragma once

#include "analysis/show/wording.h"
#include "analysis/why/explanation.h"

typedef struct {
    /* For the `reach` command that is suggested: the game and the target as they were typed, and
     * the flags that play the same games, each after a space. */
    const char *game, *target, *flags;
    bool all; /* long lists are printed whole */
} WhyOptions;

void why_print(const WatchedBatch *batch, const Explanation *explanation, WhyOptions options,
               TextOut out);
json_t *why_to_json(const WatchedBatch *batch, const Explanation *explanation);
/* Prints the clauses, after adding a column for the verdict to their table. */
void why_print_csv(Explanation *explanation, FILE *out);
