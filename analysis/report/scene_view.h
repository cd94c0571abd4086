/* The report's view of each scene, which browser/scene.js draws at #scene=NAME. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/report/reasons.h"

/* Adds the data for the views, and a box in which to find a scene by its name. `reasons` may be
 * NULL. `replays` is the number of games that a player is taken to play. */
void report_scene_views(Page *page, const Results *results, const Reasons *reasons, int replays);
