/* Learns what each scene does to the tracked values, for a report. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/report/traffic.h"
#include "experiments/run/content.h"

/* Fills in `flows` and `flow_games` from the batch's first games, as many as are quick to trace.
 * The content must be compiled for explaining. What the calendar does has the scene -1. The flows
 * stay NULL if nothing is tracked, or none of those games meets --given. */
void scene_flows_count(Traffic *traffic, const Content *content, const Results *results);
