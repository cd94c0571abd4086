/* The answer of `ledger`: in words, as JSON, as CSV and as pictures (docs/reference/ledger.md). */
#pragma once

#include "analysis/ledger/flows.h"
#include "analysis/show/wording.h"

/* Unless `all` is set, only the largest sources and sinks are listed. */
void books_print(const Books *books, bool all, TextOut out);
json_t *books_to_json(const Books *books);
/* A row for each flow or, with `over_time`, for each flow in each period. */
void books_print_csv(const Books *books, bool over_time, FILE *out);
/* An array for plots_save, with a picture for each value that ever changed. */
GPtrArray *books_pictures(const Books *books);
