/* All that no game had, in groups that share a root cause. */
#pragma once

#include "analysis/report/reasons.h"

typedef struct {
    char *text;       /* what keeps games away, in whole sentences */
    const char *file; /* where that is, or "" and 0. It lasts as long as the results and reasons */
    int32_t line;
    GArray *targets; /* of StoryTarget: endings, scenes, responses and then passages */
    double words;    /* in those passages and responses */
} UnseenGroup;

/* Whether a passage that the designer wrote was read in no game. */
bool passage_is_unread(const Results *results, int32_t passage);

/* An array that owns the groups, with the most words first. Each unseen scene or ending, unoffered
 * response and unread passage is in exactly one. `reasons` may be NULL. */
GPtrArray *unseen_by_cause(const Results *results, const Reasons *reasons);
/* "1 scene, 2 responses and 27 lines". The caller frees it. */
char *unseen_count(const GArray *targets);
/* As `report --json` prints them, and as the page's script reads them. */
json_t *unseen_to_json(const GPtrArray *groups, const Results *results, const Reasons *reasons);
