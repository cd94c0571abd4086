/* What watched games show of a condition's clauses, and what moves the values that they read. */
#pragma once

#include "analysis/show/table.h"
#include "analysis/why/blockers.h"

/* docs/reference/why.md lists the keys of both. A mover's `clause` is a row of the clauses. */
typedef struct {
    Table *clauses, *movers;
    GArray *parts; /* of int32_t, along the clauses: each in the story graph, within any `not`s */
} ClauseTables;

ClauseTables clause_tables_new(void);
/* Adds a row for each clause of a condition whose truth must be `sense`. */
void clause_tables_add(ClauseTables *tables, const WatchedBatch *batch, int32_t condition,
                       bool sense);

/* For a condition that never had that truth, a sentence on the clauses that kept it so. It is empty
 * where the condition is one clause with nothing to measure. The caller frees it. */
char *clauses_blame(const WatchedBatch *batch, int32_t condition, bool sense);

/* Puts a row of the movers into words, such as `"Dig." in scene_1Mine raises gold by 1`. The label
 * may be empty, and the amount NaN. The caller frees the text. */
char *mover_describe(const char *label, const char *scene, const char *change, const char *variable,
                     double amount);
