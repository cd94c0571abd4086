/* The page that answers "what will players see?" for one batch. */
#pragma once

#include "analysis/report/findings.h"

/* `findings` are those of findings_of, for the same results and number of replays. */
Page *report_page(const Results *results, const GPtrArray *findings, int replays);
