/* A sweep as tables, CSV, JSON, pictures and a page. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/show/show.h"
#include "analysis/sweep/sweep.h"

typedef enum { SWEEP_SUMMARY, SWEEP_POINTS, SWEEP_RANKING } SweepTopic;
/* NULL-terminated, in the order of SweepTopic. */
extern const char *const SWEEP_TOPIC_NAMES[];

/* As CSV, a summary is its points. As JSON, every topic is the whole. */
void sweep_show(const Sweep *sweep, SweepTopic topic, Format format, int width, FILE *out);
/* Whether the summary leaves the points out, for being many. */
bool sweep_is_long(const Sweep *sweep);

/* Games, at all the points, that ended in a fault or at a limit. */
double sweep_broken_games(const Sweep *sweep);

Page *sweep_page(const Sweep *sweep);

/* An array that owns a Picture (analysis/report/gnuplot.h) for each. */
GPtrArray *sweep_pictures(const Sweep *sweep);

/* For a sweep of which sweep_lacks_payouts holds. */
extern const char SWEEP_LACKS_PAYOUTS[];
