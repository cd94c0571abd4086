/* What a writer should look at in a batch's results, in plain sentences
 * (docs/reference/commands.md). */
#pragma once

#include "analysis/report/page.h"
#include "analysis/report/reasons.h"

typedef struct {
    const char *kind; /* "faults", "never_seen" and so on */
    Tone tone;
    char *title, *text;
    /* name, text, scene, file, line, command, verdict, transcript; the most striking first */
    Table *items;
    bool is_unseen; /* its items are all among those of unseen_by_cause */
} Finding;

/* The end of a game that stopped at a fault or limit. */
typedef struct {
    int64_t game;
    char *transcript; /* of a few lines */
    char *trap;       /* NULL, or sentences on the cycle and on the last way out */
} Excerpt;

typedef struct {
    int replays;      /* K, for the odds of never seeing a scene in K games */
    const char *file; /* the results file as one word of a shell, for the suggested commands */
    const Reasons *reasons; /* may be NULL */
    const GArray *excerpts; /* of Excerpt; may be NULL */
} FindingOptions;

/* An array that owns a Finding for each kind that has any items, the gravest first. */
GPtrArray *findings_of(const Results *results, const FindingOptions *options);
json_t *findings_to_json(const GPtrArray *findings);
/* Whether the scene ran so often that a finding may turn on how much of that was the deck's doing.
 */
bool findings_need_deals(const Results *results, int32_t scene);
