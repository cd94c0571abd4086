/* The part of a balance's page that explains "undecided". */
#pragma once

#include "analysis/balance/rows.h"
#include "analysis/report/page.h"

/* Adds nothing if every response and habit has a verdict. */
void undecided_add_section(Page *page, const Balance *balance, const WorthRows *all);
