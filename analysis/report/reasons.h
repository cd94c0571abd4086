/* What a report learns by playing a batch's first games again: why some things were never seen, and
 * how often the deck dealt the commonest scenes. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/report/traffic.h"
#include "analysis/stats/statistics.h"
#include "model/program/target.h"

#include <jansson.h>

typedef struct {
    StoryTarget target;
    const char *verdict; /* static */
    char *text;
    char *word; /* that names the target in a shell */
    /* The root cause: the first thing on every way there that never happened. Reasons with equal
     * `cause`, which is one short sentence, share it. These are NULL and 0 where none is known, and
     * the strings are owned. */
    char *cause, *cause_file;
    int32_t cause_line;
} Reason;

/* How often a scene was drawn, leaving out the diverts and triggers that also lead to it. */
typedef struct {
    int32_t scene;
    double per_game;
    Estimate share; /* of games in which it was drawn */
} Deals;

typedef struct {
    Traffic traffic; /* its arrays are NULL where the games cannot be played again */
    GArray *deals;   /* of Deals, for the scenes that were counted, in their order */
    GArray *all;     /* of Reason, whose strings it owns, in order of the target's kind and item */
    char *note;      /* NULL, or a sentence on where they come from or why there are none */
    /* From scenes_as_written.h, or NULL where the scripts cannot be read again. */
    json_t *scenes_as_written;
} Reasons;

Reasons *reasons_new(void);
void reasons_free(Reasons *reasons);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reasons, reasons_free)

/* An array of StoryTarget, in order of kind and item: the scenes, passages and endings that no game
 * had, and the responses that were never offered. */
GArray *reasons_wanted(const Results *results);
/* NULL if there is none, or `reasons` is NULL. */
const Reason *reasons_find(const Reasons *reasons, StoryTarget target);
/* Likewise. */
const Deals *reasons_deals(const Reasons *reasons, int32_t scene);
