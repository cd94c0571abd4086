/* One figure about a batch, such as seen(SCENE), share(RESPONSE) or quantile(EXPR, 90%).
 * Read it, ask for it in the options, load the content, bind it, play, and estimate it. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/stats/statistics.h"
#include "analysis/sweep/sweep.h"
#include "experiments/study/line_cursor.h"
#include "scenes/check/proof/payouts.h"

typedef struct MeasureKind MeasureKind;

typedef struct {
    const MeasureKind *kind;
    const char *name; /* as written */
    Metric metric;    /* for a measure of a name, just that and its place */
    int32_t index;    /* of its metric, its ending, or its scene's or response's counter */
    int32_t scene;    /* for a measure of a scene */
    bool comes_once;  /* its scene is one that the deck deals only once */
    double quantile;  /* the share of games at or below a median or quantile */
    Payout payout;    /* of a mean or spread: what the games that were played may have missed */
} Measure;

/* Leaves the cursor just past it; false if it was reported. It borrows the cursor's sources. */
bool measure_read(Measure *measure, LineCursor *cursor, Arena *arena);
/* Has it compiled into games loaded with these options, which reports mistakes in it. */
void measure_ask(Measure *measure, Options *options);
/* Finds its scene, response or ending, or reports. */
void measure_bind(Measure *measure, const Catalog *catalog, Diagnostics *diagnostics);

Scale measure_scale(const Measure *measure);
static inline bool measure_is_share(const Measure *measure) {
    return measure_scale(measure) == SCALE_SHARE;
}

bool measure_can_have_payout(const Measure *measure);

/* These need results that have just been played, since metrics are not stored. Before means are
 * estimated, this finds their payouts, by compiling the game's sources again if there are any.
 * False if the game is too large for that. */
bool measures_find_payouts(Measure *measures, int32_t count, Sources *sources,
                           const Results *results);
Estimate measure_estimate(const Measure *measure, const Results *results);
/* The same, had the games that were cut off at a limit gone on. Only its bounds move. */
Estimate measure_if_played_out(const Measure *measure, const Results *results, Estimate estimate);
/* The games that it rests on: all but those in which its expression gave no number, or its response
 * was not offered. */
uint64_t measure_games(const Measure *measure, const Results *results);
/* For pairing two batches of one seed. A median has only the sums of its values, as a mean has. */
GroupSums measure_groups(const Measure *measure, const Results *results);
/* What unmet games could add to the mean of those sums. */
Payout measure_payout(const Measure *measure, const Results *results);
