/* The report's sections on what changes as a game goes on. Each is left out where the game has
 * nothing for it. `pictures` are those of plots_design. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/report/reasons.h"

/* Tracked values, their ledger, generations and signals. `reasons` may be NULL. */
void report_economy(Page *page, const Results *results, const Reasons *reasons,
                    const GPtrArray *pictures);
void report_survival(Page *page, const Results *results, const GPtrArray *pictures);
void report_deck(Page *page, const Results *results, const GPtrArray *pictures);
