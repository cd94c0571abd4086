/* What `fit` found, and that as words, as JSON and as a chooser file. */
#pragma once

#include "analysis/fit/mixture.h"
#include "analysis/show/stops.h"
#include "analysis/stats/statistics.h"

/* A row of a log that matches nothing in the game. */
typedef struct {
    const char *file;
    int32_t line;
    const char *reason;
} UnmatchedRow;

/* Strings and the catalog are borrowed. */
typedef struct {
    const Catalog *catalog;
    uint64_t seed;
    int32_t players, choices; /* that matched */
    int32_t guessed;          /* choices whose offers are known only as a spread of likely ones */
    bool count_was_given;     /* of personas */
    GArray *unmatched;        /* of UnmatchedRow */
    GArray *uncovered;        /* of int32_t: the first response of each menu that no log covers */
    Mixture *mixture;
    Estimate shares[LIMIT_PERSONAS];
    double *offered, *chosen; /* by response: times in the logs */
    Estimate *scenes;         /* by scene: the predicted odds of seeing it in a game */
    Stops stops;              /* of the games that predicted those */
} Fit;

Fit *fit_new(const Catalog *catalog);
void fit_free(Fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)

/* Without `all`, long lists are cut. */
void fit_print(const Fit *fit, bool all, int width, FILE *out);
json_t *fit_to_json(const Fit *fit);
/* The chooser file, less its mark. */
void fit_append_chooser(const Fit *fit, GString *yaml);
