/* Prints the tables that set a population's personas side by side, with a column for each
 * persona. */
#include "analysis/show/personas.h"

#include "analysis/stats/figures.h"
#include "model/limits.h"

enum { MOST_ROWS = 12 };

/* A figure for each persona, of the thing with that index. NaN if the persona has none. */
typedef double Figure(const Results *all, const Results *own, int32_t index);

typedef struct {
    Column columns[LIMIT_PERSONAS + 3];
    Table *table;
} PersonaTable;

static void contrast_begin(PersonaTable *contrast, const Results *results, const char *heading,
                           ColumnType type) {
    *contrast = (PersonaTable){.columns = {{"name", heading, COLUMN_TEXT}}};
    Column *column = contrast->columns + 1;
    for (int32_t i = 0; i < (int32_t)results->tally->personas->len; i++)
        *column++ = (Column){"figure", results_of_persona(results, i).persona, type};
    *column = (Column){"spread", NULL, COLUMN_REAL};
    contrast->table = table_new(contrast->columns);
}

static void add_row(Table *table, const Results *results, const char *name, Figure *figure,
                    int32_t index) {
    double least = NAN, most = NAN;
    table_add_text(table, name);
    for (int32_t i = 0; i < (int32_t)results->tally->personas->len; i++) {
        Results own = results_of_persona(results, i);
        double value = figure(results, &own, index);
        least = fmin(least, value);
        most = fmax(most, value);
        table_add_number(table, value);
    }
    table_add_number(table, most - least);
}

static void contrast_end(PersonaTable *contrast, const ShowOptions *options, FILE *out) {
    table_keep_first(contrast->table, MOST_ROWS);
    if (table_rows(contrast->table)) {
        fputc('\n', out);
        table_print(contrast->table, 0, options->width, out);
    }
    table_free(contrast->table);
}

static double outcome_share(const Results *all, const Results *own, int32_t index) {
    const Outcome *wanted = &g_array_index(all->tally->outcomes, Outcome, index);
    int32_t found = tally_find_outcome(own->tally, wanted->kind, wanted->name, wanted->scene,
                                       wanted->file, wanted->line);
    uint64_t games =
        found < 0 ? 0 : outcome_games(&g_array_index(own->tally->outcomes, Outcome, found));
    return (double)games / (double)tally_games(own->tally);
}

static double final_mean(const Results *all, const Results *own, int32_t index) {
    int32_t cell = catalog_cell(all->catalog, all->catalog->point_count, index);
    Moments moments = tally_moments(own->tally, cell);
    return moments_mean(&moments);
}

static double scene_share(const Results *all, const Results *own, int32_t index) {
    int32_t counter = catalog_item(all->catalog, ITEM_SCENE, index)->counter + SCENE_RUNS;
    return (double)tally_count(own->tally, counter).games / (double)tally_games(own->tally);
}

static bool differs(const Table *table, int row) { return table_number(table, row, "spread") > 0; }

void personas_print(const Results *results, const ShowOptions *options, FILE *out) {
    const Catalog *catalog = results->catalog;
    PersonaTable contrast;
    contrast_begin(&contrast, results, "Outcomes that differ most", COLUMN_SHARE);
    for (int32_t i = 0; i < (int32_t)results->tally->outcomes->len; i++)
        add_row(contrast.table, results, g_array_index(results->tally->outcomes, Outcome, i).name,
                outcome_share, i);
    table_keep_if(contrast.table, differs);
    table_sort(contrast.table, "-spread", NULL);
    contrast_end(&contrast, options, out);

    contrast_begin(&contrast, results, "Scenes that differ most", COLUMN_SHARE);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(catalog, ITEM_SCENE, i);
        if (options->all || !(scene->flags & ITEM_HIDDEN))
            add_row(contrast.table, results, scene->id, scene_share, i);
    }
    table_keep_if(contrast.table, differs);
    table_sort(contrast.table, "-spread", NULL);
    contrast_end(&contrast, options, out);

    contrast_begin(&contrast, results, "Means at the end", COLUMN_REAL);
    for (int32_t i = 0; i < (int32_t)catalog->tracked->len; i++)
        add_row(contrast.table, results, catalog->tracked->pdata[i], final_mean, i);
    contrast_end(&contrast, options, out);
}
