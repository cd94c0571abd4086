/* Looks for a way through a long story by training a player to last in it. */
#pragma once

#include "experiments/reach/reach_repeats.h"
#include "model/util/sources.h"
#include "sim/players/route.h"

/* The caller's, or NULL if no game arrived, or the story has no clock, named or evident. The player
 * is not the chooser, so the way says nothing of the odds. The deadline is in
 * g_get_monotonic_time's terms, and `out_of_time` is set if it ended the search. */
Route *learned_way(const OddsSearch *search, Sources *sources, int threads, int64_t deadline,
                   bool *out_of_time);
