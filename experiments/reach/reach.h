/* Estimates the odds that a game comes to a target, however small, and finds a route there. Common
 * targets are counted, and rare ones estimated by multilevel splitting (docs/reference/reach.md).
 */
#pragma once

#include "analysis/reach/reach_answer.h"
#include "experiments/reach/reach_repeats.h"

/* `sources` are those of the search's program. `route` receives a route to the target, or else to
 * the nearest miss, or NULL. The caller frees it. */
Reached reach_study(const OddsSearch *search, Sources *sources, int threads, double seconds,
                    Route **route);
void reached_clear(Reached *reached);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reached, reached_clear)
