/* Looks for a way through a long story by training a player to last in it. */
#pragma once

#include "model/util/sources.h"
#include "sim/search/route_search.h"

/* The caller's, or NULL if no game arrived, or the story has no clock, named or evident. The player
 * is not the chooser, so the way says nothing of the odds. The deadline is in
 * g_get_monotonic_time's terms. */
Route *learned_way(const RouteSearch *search, Sources *sources, int threads, int64_t deadline);
