/* The cards of a report's findings. */
#pragma once

#include "analysis/report/findings.h"

/* Adds them to the section that is open. `reasons` may be NULL. */
void report_findings(Page *page, const Results *results, const Reasons *reasons,
                     const GPtrArray *findings);
