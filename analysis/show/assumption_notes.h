/* Says which assumptions a result rests on (docs/reference/assumptions.md). */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

/* What a table's rows are. Lines are passages, responses or both. */
typedef enum {
    ROWS_SCENES,
    ROWS_LINES,
    ROWS_TESTS,
    ROWS_OUTCOMES,
    ROWS_TRACKED,
    ROWS_SIGNALS
} RowKind;

/* A result's mark is the list of the assumptions that it rests on. */
typedef enum {
    NOTES_BRIEF, /* for people: one name, and how many more */
    NOTES_WHOLE,
} MarkStyle;

/* Gives a table of figures the column "rests_on", unless the game reads no assumption. */
void assumption_notes_add(Table *table, const Results *results, RowKind rows, MarkStyle style);
/* The row's brief mark, or "" if it has none. */
const char *assumption_notes_at(const Table *table, int row);
/* The brief mark of one result, or "". The caller frees it. */
char *assumption_notes_of(const Results *results, Subject subject, int32_t index);
/* An array of all the names. */
json_t *assumption_notes_to_json(const Results *results, Subject subject, int32_t index);

/* For the table of assumptions: how many scenes, responses and passages rest on each. */
void assumption_notes_add_reach(Table *assumptions, const Results *results);
/* A sentence on what moves even unmarked results, or NULL if nothing does. The caller frees it. */
char *assumption_notes_caution(const Results *results);
