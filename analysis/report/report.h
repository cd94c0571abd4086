/* The page that answers "what will players see?" for one batch. */
#pragma once

#include "analysis/report/findings.h"

/* `reasons` may be NULL. `findings` are those of findings_of, for the same results and number of
 * replays. */
Page *report_page(const Results *results, const Reasons *reasons, const GPtrArray *findings,
                  int replays);
