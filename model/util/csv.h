/* Tables of separated values, as people and spreadsheets save them, with the place of each cell.
 * Quoting follows RFC 4180. The separator is a comma, a semicolon, a tab or a bar. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

/* In one file. Each takes 40 bytes or more. */
enum { CSV_MOST_CELLS = 10000000 };
/* The header must be among this many first rows that are not empty. */
enum { CSV_HEADER_ROWS = 50 };

typedef struct {
    const char *text; /* without its quotes, or spaces at either end; never NULL */
    Place place;      /* of its first character, inside any quotes */
} CsvCell;

typedef struct {
    int32_t column_count, row_count;
    const CsvCell *header;
    const CsvCell *cells; /* row after row; a short row is filled out with empty cells */
} Csv;

/* Reads a file that textfile_read_table added. Empty rows, titles above the header and repeats of
 * the header are left out. The header is the first row with most of the `expected` headings, which
 * end in NULL; if there are none, it is the first of the fullest rows. The table lives in the
 * arena. NULL after an error. */
const Csv *csv_read(const Sources *sources, int32_t file, const char *const *expected, Arena *arena,
                    Diagnostics *diagnostics);

/* The first column from `from` on with that heading, whatever its case; or -1. */
int32_t csv_column(const Csv *csv, const char *heading, int32_t from);

static inline const CsvCell *csv_row(const Csv *csv, int32_t row) {
    return csv->cells + (size_t)row * (size_t)csv->column_count;
}
