/* Narrows the tables of tracked values to one value, or to what fits a screen. */
#include "analysis/show/economy.h"

#include "analysis/stats/figures.h"
#include "model/util/diagnostics.h"
#include "model/util/text.h"

#include <math.h>
#include <string.h>

enum { SCREEN_ROWS = 32, MOST_ROWS_OF_ONE = 14 };

static void keep_rows(Table *table, const bool *wanted) {
    Cell *cells = (void *)table->cells->data;
    size_t width = (size_t)table->column_count, kept = 0;
    for (size_t row = 0; row < (size_t)table_rows(table); row++)
        if (wanted[row]) memmove(cells + kept++ * width, cells + row * width, width * sizeof(Cell));
    table_keep_first(table, (int)kept);
}

bool economy_keep_value(Table *table, const Catalog *catalog, const char *name, GError **error) {
    const char *found = NULL;
    for (guint i = 0; i < catalog->tracked->len; i++) {
        const char *own = catalog->tracked->pdata[i];
        bool alike = !g_ascii_strcasecmp(own + (*own == '.'), name + (*name == '.'));
        if (g_str_equal(own, name) || (alike && !found)) found = own;
    }
    if (!found) {
        g_autofree char *shown = text_printable(name);
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "\"%s\" is not tracked in these results; `run --track` adds a value", shown);
        return false;
    }
    g_autofree bool *wanted = g_new0(bool, (gsize)table_rows(table) + 1);
    for (int row = 0; row < table_rows(table); row++)
        wanted[row] = g_str_equal(table_text(table, row, "name"), found);
    keep_rows(table, wanted);
    return true;
}

void economy_fit_screen(Table *economy) {
    int rows = table_rows(economy), points = 0;
    if (rows <= SCREEN_ROWS) return;
    while (!isnan(table_number(economy, points, "point"))) points++;
    int each = points + 1, values = rows / each;
    int shown = MIN(CLAMP(SCREEN_ROWS / values, 1, MOST_ROWS_OF_ONE) - 1, points);
    int step = shown > 1 ? (points - 2) / (shown - 1) + 1 : points;
    g_autofree bool *wanted = g_new0(bool, (gsize)rows);
    int room = SCREEN_ROWS;
    for (int varies = 1; varies >= 0; varies--)
        for (int first = 0; first < rows && room; first += each) {
            int end = first + points;
            if ((table_number(economy, end, "min") < table_number(economy, end, "max")) != varies)
                continue;
            for (int point = 0; shown && point < points; point += step)
                wanted[first + point] = true;
            wanted[end] = true;
            room--;
        }
    keep_rows(economy, wanted);
}

void economy_show_extremes(Table *economy, const Results *results) {
    table_set_heading(economy, figures_economy_key(results, "all_min"), "Least");
    table_set_heading(economy, figures_economy_key(results, "all_max"), "Most");
}

void economy_show_ranges(Table *frequencies) {
    for (int row = 0; row < table_rows(frequencies); row++)
        if (table_number(frequencies, row, "value") < table_number(frequencies, row, "up_to")) {
            table_set_heading(frequencies, "up_to", "Up to");
            return;
        }
}
