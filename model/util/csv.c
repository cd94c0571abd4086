/* Reads separated values in two passes. The first tries each separator on the top of the file, to
 * find the header. The second reads the rows below it. */
#include "model/util/csv.h"

#include "model/util/text.h"

#include <string.h>

typedef struct {
    const char *at;
    Place place; /* of `at` */
    char separator;
    Place unclosed; /* of a quote that never ends; otherwise its line is 0 */
} Cursor;

static void advance(Cursor *cursor) {
    bool ends_line = *cursor->at == '\n';
    cursor->place.line += ends_line;
    cursor->place.column = ends_line ? 1 : cursor->place.column + 1;
    cursor->at = g_utf8_next_char(cursor->at);
}

/* Files that were joined have byte-order marks in their middle. */
static bool is_blank(const char *at) {
    gunichar letter = g_utf8_get_char(at);
    return g_unichar_isspace(letter) || letter == 0xFEFF;
}

static bool at_cell_end(const Cursor *cursor) {
    return !*cursor->at || *cursor->at == '\n' || *cursor->at == cursor->separator;
}

static void take(Cursor *cursor, GString *text) {
    const char *from = cursor->at;
    advance(cursor);
    if (text->len || !is_blank(from)) g_string_append_len(text, from, cursor->at - from);
}

static void take_quoted(Cursor *cursor, GString *text, Place opened) {
    while (*cursor->at) {
        if (*cursor->at == '"') {
            advance(cursor);
            if (*cursor->at != '"') return;
        }
        take(cursor, text);
    }
    cursor->unclosed = opened;
}

/* Text after a closing quote joins the cell, as it does in spreadsheets. */
static CsvCell read_cell(Cursor *cursor, GString *text, Arena *arena) {
    g_string_truncate(text, 0);
    while (!at_cell_end(cursor) && is_blank(cursor->at)) advance(cursor);
    Place place = cursor->place;
    if (*cursor->at == '"') {
        advance(cursor);
        take_quoted(cursor, text, place);
        place.column++;
    }
    while (!at_cell_end(cursor)) take(cursor, text);
    const char *end = text->str + text->len;
    while (end > text->str && is_blank(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
    size_t length = (size_t)(end - text->str);
    return (CsvCell){length ? arena_strndup(arena, text->str, length) : "", place};
}

/* Puts the next row into `row`, and returns how many of its cells hold something. It stops one
 * cell past the limit. */
static int32_t read_row(Cursor *cursor, GArray *row, Arena *arena) {
    g_autoptr(GString) text = g_string_new(NULL);
    int32_t filled = 0;
    g_array_set_size(row, 0);
    for (bool more = true; more && row->len <= CSV_MOST_CELLS;) {
        CsvCell cell = read_cell(cursor, text, arena);
        g_array_append_val(row, cell);
        filled += *cell.text != '\0';
        more = *cursor->at == cursor->separator;
        if (*cursor->at) advance(cursor);
    }
    return filled;
}

static int32_t count_expected(const GArray *row, const char *const *expected) {
    int32_t count = 0;
    for (; expected && *expected; expected++) {
        bool found = false;
        for (guint i = 0; i < row->len && !found; i++) {
            const char *text = g_array_index(row, CsvCell, i).text;
            found = *text && text_same_name(text, *expected);
        }
        count += found;
    }
    return count;
}

/* The likeliest header under one separator. */
typedef struct {
    Cursor start;
    int32_t expected, filled; /* of its cells */
    int32_t alike;            /* rows, from it on, that have as many cells, if that is several */
} Header;

static Header header_with(Cursor cursor, const char *const *expected) {
    Arena *arena = arena_new();
    g_autoptr(GArray) row = g_array_new(FALSE, FALSE, sizeof(CsvCell));
    Header best = {.start = cursor};
    guint width = 0;
    for (int seen = 0; *cursor.at && seen < CSV_HEADER_ROWS;) {
        Header next = {.start = cursor};
        next.filled = read_row(&cursor, row, arena);
        if (!next.filled) continue;
        seen++;
        next.expected = count_expected(row, expected);
        /* A row that is wider than several rows which agree is a mistake, and not their header. */
        if (next.expected > best.expected ||
            (!best.expected && next.filled > best.filled &&
             (best.alike < 2 || best.filled < 2 || row->len == width))) {
            best = next;
            width = row->len;
        }
        best.alike += row->len == width && width > 1;
    }
    arena_free(arena);
    return best;
}

static Header find_header(const char *text, int32_t file, const char *const *expected) {
    Header best = {0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Cursor start = {.at = text, .place = {file, 1, 1}, .separator = *separator};
        Header next = header_with(start, expected);
        if (!best.start.at || next.expected > best.expected ||
            (next.expected == best.expected && next.alike > best.alike))
            best = next;
    }
    return best;
}

static bool repeats_header(const GArray *row, const GArray *header) {
    for (guint i = 0; i < header->len; i++)
        if (!g_str_equal(g_array_index(row, CsvCell, i).text,
                         g_array_index(header, CsvCell, i).text))
            return false;
    return true;
}

/* Makes the row as wide as the header, unless that would lose text. */
static bool fit_to_width(GArray *row, guint width, Diagnostics *diagnostics) {
    for (guint i = width; i < row->len; i++) {
        const CsvCell *cell = &g_array_index(row, CsvCell, i);
        if (!*cell->text) continue;
        diagnose_error(diagnostics, cell->place, "this row has more cells than the header's %u",
                       width);
        diagnose_hint(diagnostics, "text that holds the separator needs double quotes around it");
        return false;
    }
    CsvCell empty = {"", g_array_index(row, CsvCell, row->len - 1).place};
    while (row->len < width) g_array_append_val(row, empty);
    g_array_set_size(row, width);
    return true;
}

static bool is_sound(const Cursor *cursor, size_t cells, Diagnostics *diagnostics) {
    if (cursor->unclosed.line)
        diagnose_error(diagnostics, cursor->unclosed, "this quote is never closed");
    else if (cells > CSV_MOST_CELLS)
        diagnose_error(diagnostics, (Place){cursor->place.file, 0, 0},
                       "a table can have at most %d cells", CSV_MOST_CELLS);
    return !cursor->unclosed.line && cells <= CSV_MOST_CELLS;
}

static const CsvCell *keep_cells(const GArray *cells, Arena *arena) {
    CsvCell *kept = arena_alloc(arena, (cells->len + 1) * sizeof(CsvCell));
    if (cells->len) memcpy(kept, cells->data, cells->len * sizeof(CsvCell));
    return kept;
}

const Csv *csv_read(const Sources *sources, int32_t file, const char *const *expected, Arena *arena,
                    Diagnostics *diagnostics) {
    Header found = find_header(sources_at(sources, file)->text, file, expected);
    if (!found.filled) {
        diagnose_error(diagnostics, (Place){file, 0, 0}, "this file is empty");
        return NULL;
    }
    Cursor cursor = found.start;
    g_autoptr(GArray) header = g_array_new(FALSE, FALSE, sizeof(CsvCell));
    g_autoptr(GArray) row = g_array_new(FALSE, FALSE, sizeof(CsvCell));
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(CsvCell));
    read_row(&cursor, header, arena);
    if (!is_sound(&cursor, header->len, diagnostics)) return NULL;
    while (*cursor.at) {
        int32_t filled = read_row(&cursor, row, arena);
        if (!is_sound(&cursor, (size_t)cells->len + MAX(row->len, header->len), diagnostics))
            return NULL;
        if (!filled) continue;
        if (!fit_to_width(row, header->len, diagnostics)) return NULL;
        if (!repeats_header(row, header)) g_array_append_vals(cells, row->data, row->len);
    }
    Csv *csv = ARENA_NEW(arena, Csv);
    *csv = (Csv){(int32_t)header->len, (int32_t)(cells->len / header->len),
                 keep_cells(header, arena), keep_cells(cells, arena)};
    return csv;
}

int32_t csv_column(const Csv *csv, const char *heading, int32_t from) {
    for (int32_t column = from; column < csv->column_count; column++)
        if (text_same_name(csv->header[column].text, heading)) return column;
    return -1;
}
