/* What the report's sections share: columns in brief, tables that name their assumptions, and
 * pictures at a size for the page. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/show/assumption_notes.h"

#define COLUMNS(...) ((const PageColumn[]){__VA_ARGS__, {0}})
#define PLAIN(key, heading)                                                                        \
    { key, heading, SHOWN_PLAIN }
#define PROSE(key, heading)                                                                        \
    { key, heading, SHOWN_PROSE }
#define SCENE(key, heading)                                                                        \
    { key, heading, SHOWN_SCENE }
#define INTERVAL(key, heading)                                                                     \
    { key, heading, SHOWN_INTERVAL }
#define PLACE                                                                                      \
    { "file", "Source", SHOWN_PLACE }

/* A table that ends with the assumptions behind each row, if any row has some. */
void section_table(Page *page, const Results *results, RowKind rows, const char *name, Table *table,
                   const PageColumn *columns);
/* Those of an array of Picture whose names begin with `prefix`. */
void section_pictures(Page *page, const GPtrArray *pictures, const char *prefix);
