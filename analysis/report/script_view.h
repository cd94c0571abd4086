/* The report's view of the script, which browser/script.js draws at #script=FILE:LINE. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/report/reasons.h"

/* Adds the section that lists the files, and the data for the view of each. `reasons` may be NULL.
 */
void report_script(Page *page, const Results *results, const Reasons *reasons);
