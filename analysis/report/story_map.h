/* The report's map of the story. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/report/reasons.h"

/* Adds a section. Where there can be no map, it says why. `reasons` may be NULL. */
void report_map(Page *page, const Results *results, const Reasons *reasons);
