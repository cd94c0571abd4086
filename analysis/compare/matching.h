/* Which item of one version of a game is which of another (docs/internals/compare-method.md). */
#pragma once

#include "analysis/file/results.h"

/* For scenes, responses, passages and tests. An item with no counterpart has -1. */
typedef struct {
    int32_t *new_of[ITEM_KINDS]; /* by old index */
    int32_t *old_of[ITEM_KINDS]; /* by new index */
    bool *renamed;               /* by new scene */
} Matching;

Matching *matching_new(const Results *old_results, const Results *new_results);
void matching_free(Matching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matching, matching_free)
