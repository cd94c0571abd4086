/* Stores a table's cells row by row, sorts and filters its rows, and prints it as aligned text, CSV
 * or JSON. */
#include "analysis/show/table.h"

#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/util/text.h"
#include "model/util/os.h"

#include <math.h>
#include <string.h>

enum { GAP = 2, NARROWEST_TEXT = 12 };

Table *table_new(const Column *columns) {
    Table *table = g_new(Table, 1);
    *table = (Table){columns, 0, g_array_new(FALSE, FALSE, sizeof(Cell)), g_string_chunk_new(4096),
                     NULL};
    while (columns[table->column_count].key) table->column_count++;
    return table;
}

void table_free(Table *table) {
    if (!table) return;
    g_array_unref(table->cells);
    g_string_chunk_free(table->strings);
    g_free(table->own_columns);
    g_free(table);
}

void table_set_heading(Table *table, const char *key, const char *heading) {
    size_t size = ((size_t)table->column_count + 1) * sizeof(Column);
    if (!table->own_columns) table->columns = table->own_columns = g_memdup2(table->columns, size);
    table->own_columns[table_column(table, key)].heading = heading;
}

static bool holds_text(ColumnType type) {
    return type == COLUMN_TEXT || type == COLUMN_FIGURE || type == COLUMN_LIST;
}

static void add_cell(Table *table, Cell cell, bool is_text) {
    ColumnType type = table->columns[table->cells->len % (guint)table->column_count].type;
    g_assert(is_text == holds_text(type));
    g_array_append_val(table->cells, cell);
}

const char *table_keep_text(Table *table, const char *text) {
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(table->strings, mended ? mended : text);
}

void table_add_text(Table *table, const char *text) {
    add_cell(table, (Cell){.text = table_keep_text(table, text)}, true);
}

void table_add_number(Table *table, double number) {
    add_cell(table, (Cell){.number = number}, false);
}

int table_rows(const Table *table) { return (int)table->cells->len / table->column_count; }

static Cell *row_at(const Table *table, int row) {
    return &g_array_index(table->cells, Cell, (size_t)row * (size_t)table->column_count);
}

void table_widen(Table *table, Column column) {
    guint count = (guint)table->column_count;
    GArray *cells = g_array_new(FALSE, TRUE, sizeof(Cell));
    for (int row = 0; row < table_rows(table); row++) {
        g_array_append_vals(cells, row_at(table, row), count);
        g_array_set_size(cells, cells->len + 1);
    }
    Column *columns = g_new0(Column, count + 2);
    memcpy(columns, table->columns, count * sizeof(Column));
    columns[table->column_count++] = column;
    g_array_unref(table->cells);
    g_free(table->own_columns);
    table->cells = cells;
    table->columns = table->own_columns = columns;
}

void table_set_last(Table *table, int row, Cell cell) {
    row_at(table, row)[table->column_count - 1] = cell;
}

Cell table_cell(const Table *table, int row, int column) { return row_at(table, row)[column]; }

int table_column(const Table *table, const char *key) {
    for (int column = 0; column < table->column_count; column++)
        if (g_ascii_strcasecmp(table->columns[column].key, key) == 0) return column;
    return -1;
}

static Cell cell_by_key(const Table *table, int row, const char *key) {
    int column = table_column(table, key);
    g_assert(column >= 0);
    return table_cell(table, row, column);
}

double table_number(const Table *table, int row, const char *key) {
    return cell_by_key(table, row, key).number;
}

const char *table_text(const Table *table, int row, const char *key) {
    return cell_by_key(table, row, key).text;
}

typedef struct {
    int column, sign;
    bool is_text;
} Order;

static gint compare_rows(gconstpointer left, gconstpointer right, gpointer data) {
    const Order *order = data;
    Cell a = ((const Cell *)left)[order->column], b = ((const Cell *)right)[order->column];
    if (order->is_text) return order->sign * g_ascii_strcasecmp(a.text, b.text);
    if (isnan(a.number) || isnan(b.number)) return !isnan(b.number) - !isnan(a.number);
    return order->sign * ((a.number > b.number) - (a.number < b.number));
}

bool table_sort(Table *table, const char *order, GError **error) {
    bool falling = *order == '-';
    int column = table_column(table, order + falling);
    for (int i = 0; column < 0 && i < table->column_count; i++) {
        const char *heading = table->columns[i].heading;
        if (heading && !g_ascii_strcasecmp(heading, order + falling)) column = i;
    }
    if (column < 0) {
        g_autoptr(GString) keys = g_string_new(NULL);
        for (int i = 0; i < table->column_count; i++)
            g_string_append_printf(keys, "%s%s", i ? ", " : "", table->columns[i].key);
        g_autofree char *asked = text_printable(order + falling);
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "there is no column \"%s\" to sort by; the columns are %s", asked, keys->str);
        return false;
    }
    Order by = {column, falling ? -1 : 1, holds_text(table->columns[column].type)};
    if (table_rows(table) < 2) return true;
    /* An array whose elements are whole rows, which GLib sorts stably. */
    guint count = (guint)table_rows(table), row_bytes = sizeof(Cell) * (guint)table->column_count;
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, row_bytes, count);
    g_array_append_vals(rows, table->cells->data, count);
    g_array_sort_with_data(rows, compare_rows, &by);
    memcpy(table->cells->data, rows->data, (size_t)count * row_bytes);
    return true;
}

void table_keep_first(Table *table, int rows) {
    if (rows < table_rows(table))
        g_array_set_size(table->cells, (guint)(rows * table->column_count));
}

void table_keep_if(Table *table, bool (*wanted)(const Table *table, int row)) {
    int kept = 0;
    for (int row = 0; row < table_rows(table); row++)
        if (wanted(table, row))
            memmove(row_at(table, kept++), row_at(table, row),
                    sizeof(Cell) * (size_t)table->column_count);
    table_keep_first(table, kept);
}

/* Row -1 is the headings. */
static char *printed_cell(const Table *table, int row, int column, int width) {
    if (row < 0) return text_fitted(table->columns[column].heading, width);
    Cell cell = table_cell(table, row, column);
    switch (table->columns[column].type) {
    case COLUMN_LIST:
    case COLUMN_TEXT: return text_fitted(cell.text, width);
    case COLUMN_FIGURE: return text_fitted(cell.text, 0);
    case COLUMN_FLAG: return g_strdup(cell.number != 0 ? "yes" : "");
    case COLUMN_COUNT: return g_strdup(say_count(cell.number).text);
    case COLUMN_REAL: return g_strdup(say_number(cell.number).text);
    case COLUMN_SHARE: return g_strdup(say_share(cell.number).text);
    default: return isnan(cell.number) ? g_strdup("-") : g_strdup_printf("%.0f", cell.number);
    }
}

/* A column that is not printed has a width of 0. */
static int *column_widths(const Table *table, int room) {
    int *widths = g_new0(int, (gsize)table->column_count);
    for (int column = 0; column < table->column_count; column++) {
        if (!table->columns[column].heading) continue;
        for (int row = -1; row < table_rows(table); row++) {
            g_autofree char *text = printed_cell(table, row, column, 0);
            int width = MIN(text_width(text), room);
            widths[column] = MAX(widths[column], width);
        }
    }
    return widths;
}

static void narrow_text_columns(const Table *table, int *widths, int room) {
    int total = -GAP;
    for (int column = 0; column < table->column_count; column++)
        if (widths[column]) total += widths[column] + GAP;
    for (; total > room; total--) {
        int widest = -1;
        for (int column = 0; column < table->column_count; column++)
            if (table->columns[column].type == COLUMN_TEXT &&
                widths[column] > (widest < 0 ? NARROWEST_TEXT : widths[widest]))
                widest = column;
        if (widest < 0) return;
        widths[widest]--;
    }
}

/* The first heading starts `hang` columns before the rest. */
static void print_aligned(const Table *table, int indent, int hang, int width, FILE *out) {
    g_autofree int *widths = column_widths(table, width ? MAX(width, 80) : G_MAXINT);
    if (width) narrow_text_columns(table, widths, width - indent);
    for (int row = -1; row < table_rows(table); row++) {
        int owed = row < 0 ? hang : 0; /* to the first column */
        int spaces = indent - owed;    /* spaces are printed only before more text, so no line ends
                                        * in one */
        for (int column = 0; column < table->column_count; column++) {
            if (!widths[column]) continue;
            g_autofree char *text = printed_cell(table, row, column, widths[column]);
            int slack = widths[column] - text_width(text);
            int before = table->columns[column].type == COLUMN_TEXT ? 0 : slack;
            if (*text) fprintf(out, "%*s%s", spaces + before, "", text);
            spaces = (*text ? slack - before : spaces + slack) + GAP + owed;
            owed = 0;
        }
        fputc('\n', out);
    }
}

void table_print(const Table *table, int indent, int width, FILE *out) {
    print_aligned(table, indent, 0, width, out);
}

void table_print_titled(const Table *table, int width, FILE *out) {
    print_aligned(table, GAP, GAP, width, out);
}

static void print_csv_text(const char *text, FILE *out) {
    g_autofree char *safe = text_printable(text);
    /* A spreadsheet would run these as formulas; after an apostrophe they stay text. */
    char first = safe[strspn(safe, " ")];
    bool formula = first && strchr("=+-@", first), quoted = formula || strpbrk(safe, ",;\"");
    if (quoted) fputs(formula ? "\"'" : "\"", out);
    for (const char *at = safe; *at; at++) {
        if (*at == '"') fputc('"', out);
        fputc(*at, out);
    }
    if (quoted) fputc('"', out);
}

static void print_csv_cell(Cell cell, ColumnType type, FILE *out) {
    if (holds_text(type))
        print_csv_text(cell.text, out);
    else if (type == COLUMN_FLAG)
        fputs(cell.number != 0 ? "true" : "false", out);
    else if (isfinite(cell.number))
        fprintf(out, "%.*g", type == COLUMN_REAL || type == COLUMN_SHARE ? 9 : 17, cell.number);
}

static bool is_all_ascii(const Table *table) {
    for (int column = 0; column < table->column_count; column++) {
        if (!g_str_is_ascii(table->columns[column].key)) return false;
        for (int row = 0; holds_text(table->columns[column].type) && row < table_rows(table); row++)
            if (!g_str_is_ascii(table_cell(table, row, column).text)) return false;
    }
    return true;
}

void table_print_csv(const Table *table, FILE *out) {
    /* Excel reads a file as UTF-8 only after a byte-order mark. Other programs may take the mark
     * for part of the first heading, so it is left out wherever Excel has no need of it. */
    if (!is_all_ascii(table) && os_is_empty_file(out)) fputs("\xEF\xBB\xBF", out);
    for (int row = -1; row < table_rows(table); row++) {
        for (int column = 0; column < table->column_count; column++) {
            if (row < 0)
                print_csv_text(table->columns[column].key, out);
            else
                print_csv_cell(table_cell(table, row, column), table->columns[column].type, out);
            fputc(column + 1 < table->column_count ? ',' : '\n', out);
        }
    }
}

static json_t *list_to_json(const char *list) {
    g_auto(GStrv) names = g_strsplit(list, LIST_JOINT, -1);
    json_t *array = json_array();
    for (char **name = names; *name; name++) json_array_append_new(array, json_string(*name));
    return array;
}

json_t *number_to_json(double number) { return isfinite(number) ? json_real(number) : json_null(); }

json_t *cell_to_json(Cell cell, ColumnType type) {
    if (type == COLUMN_LIST) return list_to_json(cell.text);
    if (holds_text(type)) return json_string(cell.text);
    if (!isfinite(cell.number)) return json_null();
    if (type == COLUMN_FLAG) return json_boolean(cell.number != 0);
    if (type == COLUMN_REAL || type == COLUMN_SHARE || fabs(cell.number) >= 0x1p63)
        return json_real(cell.number);
    return json_integer((json_int_t)cell.number);
}

json_t *table_to_json(const Table *table) {
    json_t *rows = json_array();
    for (int row = 0; row < table_rows(table); row++) {
        json_t *object = json_object();
        for (int i = 0; i < table->column_count; i++)
            json_object_set_new_nocheck(
                object, table->columns[i].key,
                cell_to_json(table_cell(table, row, i), table->columns[i].type));
        json_array_append_new(rows, object);
    }
    return rows;
}

static int append_json(const char *text, size_t size, void *buffer) {
    g_string_append_len(buffer, text, (gssize)size);
    return 0;
}

void print_json(const json_t *json, FILE *out) {
    /* Jansson writes a few bytes at a time, which is slow through a FILE. */
    g_autoptr(GString) text = g_string_new(NULL);
    json_dump_callback(json, append_json, text,
                       JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    fprintf(out, "%s\n", text->str);
}
