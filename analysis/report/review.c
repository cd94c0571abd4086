/* Gathers the items of one finding at a time in a table, and closes each with its title and text.
 */
#include "analysis/report/review.h"

#include "analysis/show/wording.h"

#include <math.h>
#include <stdarg.h>

enum { NAME_WIDTH = 80 };

static const Column ITEMS[] = {
    {"name", NULL, COLUMN_TEXT},
    {"text", NULL, COLUMN_TEXT},
    {"scene", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {"command", NULL, COLUMN_TEXT},
    {"verdict", NULL, COLUMN_TEXT},
    {"transcript", NULL, COLUMN_TEXT}, /* last, so that table_set_last can fill it */
    {0},
};

static void finding_free(gpointer pointer) {
    Finding *finding = pointer;
    g_free(finding->title);
    g_free(finding->text);
    table_free(finding->items);
    g_free(finding);
}

/* The scene that a row of figures is about, or that holds it; or "". */
static const char *scene_of_row(const Table *table, int row) {
    if (table && table_column(table, "in_deck") >= 0) return table_text(table, row, "name");
    return table && table_column(table, "scene") >= 0 ? table_text(table, row, "scene") : "";
}

void review_add_row(Review *review, const char *name, const char *text, const Table *table, int row,
                    const char *command, const char *verdict) {
    g_autofree char *fitted = text_fitted(name, NAME_WIDTH);
    table_add_text(review->items, fitted);
    table_add_text(review->items, text);
    table_add_text(review->items, scene_of_row(table, row));
    table_add_text(review->items, table ? table_text(table, row, "file") : "");
    table_add_number(review->items, table ? table_number(table, row, "line") : 0);
    table_add_text(review->items, command);
    table_add_text(review->items, verdict);
    table_add_text(review->items, "");
}

void review_add(Review *review, const char *name, const Table *table, int row, double game,
                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command =
        isnan(game) ? g_strdup("")
                    : g_strdup_printf("sagasim replay %s --game %.0f", review->options->file, game);
    review_add_row(review, name, text, table, row, command, "");
}

void review_conclude(Review *review, const char *kind, Tone tone, const char *one, const char *many,
                     const char *format, ...) {
    int count = table_rows(review->items);
    if (!count) return;
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){kind,
                         tone,
                         g_strdup_printf("%s %s", say_count(count).text, count == 1 ? one : many),
                         g_strdup_vprintf(format, arguments),
                         review->items,
                         false};
    va_end(arguments);
    g_ptr_array_add(review->findings, finding);
    review->items = table_new(ITEMS);
}

Review review_begin(const Results *results, const FindingOptions *options) {
    GHashTable *scenes = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_SCENE); i++)
        g_hash_table_insert(scenes, (gpointer)catalog_item(results->catalog, ITEM_SCENE, i)->id,
                            GINT_TO_POINTER(i));
    return (Review){.results = results,
                    .options = options,
                    .games = (double)tally_games(results->tally),
                    .findings = g_ptr_array_new_with_free_func(finding_free),
                    .items = table_new(ITEMS),
                    .last_reason = "",
                    .scenes = scenes};
}

GPtrArray *review_end(Review *review) {
    table_free(review->items);
    g_hash_table_unref(review->scenes);
    return review->findings;
}

int32_t review_scene_at(const Review *review, const Table *scenes, int row) {
    return GPOINTER_TO_INT(g_hash_table_lookup(review->scenes, table_text(scenes, row, "name")));
}
