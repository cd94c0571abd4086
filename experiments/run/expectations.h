/* What a designer expects of a batch, and whether the games bear it out
 * (docs/reference/experiments.md). */
#pragma once

#include "analysis/show/stops.h"
#include "analysis/show/table.h"
#include "experiments/run/tracked_payouts.h"
#include "experiments/study/measure.h"

typedef enum { EXPECTATION_MET, EXPECTATION_FAILED, EXPECTATION_UNDECIDED } ExpectationStatus;

typedef struct {
    const char *text;
    bool no_faults; /* and so no measure */
    Measure measure;
    double least, most; /* either may be infinite */
    bool strict;        /* the bounds themselves will not do */
    bool exact;         /* a target of "= X", which does not say how near */

    /* Once it is judged. */
    ExpectationStatus status;
    Estimate estimate;
    double games, games_needed; /* the second is NaN unless more games are likely to settle it */
    const char *finding;        /* in words */
} Expectation;

typedef struct {
    Arena *arena;
    GArray *list; /* of Expectation */
    bool undecided_passes;
    GPtrArray *known_faults; /* which `no faults` lets pass; see known_faults.h */
    Stops stopped;           /* among the games that they were judged on */
} Expectations;

Expectations *expectations_new(void);
void expectations_free(Expectations *expectations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expectations, expectations_free)

/* Adds one, and asks for its measure in the options; or reports. */
void expectations_read(Expectations *expectations, LineCursor *line, Options *options);
/* The same for a target of `tune`, which may leave out its +-. Its measure is not asked for. */
void expectations_read_target(Expectations *expectations, LineCursor *line);
void expectations_bind(Expectations *expectations, const Catalog *catalog,
                       Diagnostics *diagnostics);
/* `sources` are those of the game that was played. The prover is asked only about means. */
void expectations_judge(Expectations *expectations, const Results *results, Sources *sources,
                        PayoutProver *prover);
bool expectation_passes(const Expectations *expectations, const Expectation *one);
int expectations_not_passed(const Expectations *expectations);

int expectations_count(const Expectations *expectations, ExpectationStatus status);
void expectations_print(const Expectations *expectations, FILE *out);
json_t *expectations_to_json(const Expectations *expectations);
