/* Rows of typed cells, which print as aligned text, as CSV or as JSON. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum {
    COLUMN_TEXT,
    COLUMN_FLAG,
    COLUMN_COUNT, /* a whole number, printed with commas */
    COLUMN_INDEX, /* a whole number that names something: a line, a game */
    COLUMN_REAL,
    COLUMN_SHARE,  /* from 0 to 1, printed as a percentage */
    COLUMN_FIGURE, /* a number already in words: text that is set to the right, and never cut */
    COLUMN_LIST,   /* names with LIST_JOINT between them: an array in JSON */
} ColumnType;

/* No name has a line end in it, and in print one is a space. */
#define LIST_JOINT ";\n"

typedef struct {
    const char *key;     /* in CSV and JSON */
    const char *heading; /* in text; NULL leaves the column out of it */
    ColumnType type;
} Column;

/* NaN is a missing number. Whole numbers are exact up to 2^53. */
typedef union {
    const char *text;
    double number;
} Cell;

typedef struct {
    const Column *columns; /* borrowed */
    int column_count;
    GArray *cells; /* row after row */
    GStringChunk *strings;
    Column *own_columns; /* which `columns` points to, once they have been changed */
} Table;

/* The columns end at one with no key. */
Table *table_new(const Column *columns);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* `heading` is borrowed. */
void table_set_heading(Table *table, const char *key, const char *heading);

/* Each fills the next cell, going along a row and then on to the next. Text is copied. */
void table_add_text(Table *table, const char *text);
void table_add_number(Table *table, double number);

/* Adds a column to a table of whole rows. table_set_last must then fill it in every row. */
void table_widen(Table *table, Column column);
void table_set_last(Table *table, int row, Cell cell);
/* A copy for a cell, which lasts as long as the table. */
const char *table_keep_text(Table *table, const char *text);

int table_rows(const Table *table);
Cell table_cell(const Table *table, int row, int column);
/* The column with that key, or -1. */
int table_column(const Table *table, const char *key);
double table_number(const Table *table, int row, const char *key);
const char *table_text(const Table *table, int row, const char *key);

/* By a column's key or heading, after "-" for falling order. Ties keep their order; NaN comes last.
 */
bool table_sort(Table *table, const char *order, GError **error);
void table_keep_first(Table *table, int rows);
void table_keep_if(Table *table, bool (*wanted)(const Table *table, int row));

/* Text cells are cut so that lines fit `width`, if it is not 0. Numbers never are. */
void table_print(const Table *table, int indent, int width, FILE *out);
/* The same with the rows set in, under a first heading that stands out as their title. */
void table_print_titled(const Table *table, int width, FILE *out);
void table_print_csv(const Table *table, FILE *out);
/* An array with an object for each row. */
json_t *table_to_json(const Table *table);
json_t *cell_to_json(Cell cell, ColumnType type);
/* JSON has no NaN or infinity, so those are null. */
json_t *number_to_json(double number);
void print_json(const json_t *json, FILE *out);
