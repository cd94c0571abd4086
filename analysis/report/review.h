/* A review of one batch, which gathers items and makes findings of them. It is private to the files
 * that look for findings. */
#pragma once

#include "analysis/report/findings.h"

typedef struct {
    const Results *results;
    const FindingOptions *options;
    double games;
    GPtrArray *findings;
    Table *items; /* of the finding that is being gathered */
    const char *last_reason;
    GHashTable *scenes; /* from a name to its index */
} Review;

Review review_begin(const Results *results, const FindingOptions *options);
/* Hands over the findings, and frees the rest. */
GPtrArray *review_end(Review *review);

/* The index in the catalog of the scene in that row of figures_scenes. */
int32_t review_scene_at(const Review *review, const Table *scenes, int row);

/* Adds an item with the scene and place of a table's row, if there is a table. */
void review_add_row(Review *review, const char *name, const char *text, const Table *table, int row,
                    const char *command, const char *verdict);
/* The same, with the number of a game to replay, or NaN for none. */
void review_add(Review *review, const char *name, const Table *table, int row, double game,
                const char *format, ...) G_GNUC_PRINTF(6, 7);
/* Makes a finding of the items gathered, if any. Its title is their number, then `one` or `many`.
 */
void review_conclude(Review *review, const char *kind, Tone tone, const char *one, const char *many,
                     const char *format, ...) G_GNUC_PRINTF(6, 7);

/* These are in findings_unseen.c. */

/* Scenes and endings that no game had. */
void review_unseen_scenes(Review *review, const Table *scenes);
/* Responses that were never offered, and lines that were never read. */
void review_unseen_text(Review *review);
/* Responses that were never taken, and variants and signals that never came. */
void review_unseen_details(Review *review);
