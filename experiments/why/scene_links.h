/* Counts how play passes from scene to scene, for a report. */
#pragma once

#include "analysis/report/traffic.h"
#include "experiments/run/content.h"

/* Fills in `links` and `link_games` from the first of the batch's `games`, as many as are quick to
 * play. The content must be compiled for explaining. Hidden code is at neither end of a link, which
 * runs through it. The links stay NULL if none of those games meets --given. */
void scene_links_count(Traffic *traffic, const Content *content, int64_t games);
