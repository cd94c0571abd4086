/* Lays out the figures by generation as text, CSV and JSON. */
#include "analysis/show/generations.h"

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "analysis/stats/generation_figures.h"
#include "model/limits.h"
#include "model/util/text.h"

/* So many tracked values, and so many generations of scenes, fit across a page of text. */
enum { MOST_TRACKED_SHOWN = 6, MOST_GENERATIONS_SHOWN = 10 };

static void add_tracked_columns(Table *table, const Results *results, const Table *tracked) {
    static const char *const KEYS[] = {"mean", "mean_low", "mean_high"};
    int count = (int)results->catalog->tracked->len;
    for (int i = 0; i < count; i++) {
        const char *name = results->catalog->tracked->pdata[i];
        g_autofree char *heading = text_fitted(name, 16);
        for (size_t part = 0; part < G_N_ELEMENTS(KEYS); part++) {
            g_autofree char *key = g_strdup_printf("%s(%s)", KEYS[part], name);
            bool is_shown = part == 0 && i < MOST_TRACKED_SHOWN;
            table_widen(table,
                        (Column){table_keep_text(table, key),
                                 is_shown ? table_keep_text(table, heading) : NULL, COLUMN_REAL});
            for (int row = 0; row < table_rows(table); row++)
                table_set_last(
                    table, row,
                    (Cell){.number = table_number(tracked, row * count + i, KEYS[part])});
        }
    }
}

Table *generations_table(const Results *results) {
    Table *table = figures_generations(results);
    g_autoptr(Table) tracked = figures_generation_tracked(results);
    add_tracked_columns(table, results, tracked);
    return table;
}

static int generation_of(const Table *table, int row) {
    return (int)table_number(table, row, "generation") - 1;
}

static json_t *slice(const json_t *rows, size_t part, size_t length) {
    json_t *taken = json_array();
    for (size_t i = 0; i < length; i++)
        json_array_append(taken, json_array_get(rows, part * length + i));
    return taken;
}

static json_t *take_json(Table *table) {
    json_t *json = table_to_json(table);
    table_free(table);
    return json;
}

void generations_add_to_json(json_t *answer, const Results *results, const Table *table) {
    json_auto_t *all = take_json(figures_generations(results));
    json_auto_t *scenes = take_json(figures_generation_scenes(results));
    json_auto_t *tracked = take_json(figures_generation_tracked(results));
    json_t *rows = json_array();
    for (int row = 0; row < table_rows(table); row++) {
        size_t generation = (size_t)generation_of(table, row);
        json_t *object = json_array_get(all, generation);
        json_object_set_new(object, "scenes",
                            slice(scenes, generation, (size_t)results->tally->scene_count));
        json_object_set_new(object, "tracked",
                            slice(tracked, generation, results->catalog->tracked->len));
        json_array_append(rows, object);
    }
    json_object_set_new(answer, "generations", rows);
    const GenerationTally *tally = results->tally->generations;
    if (!tally) return;
    g_autofree char *expression = g_utf8_make_valid(tally->expression, -1);
    json_object_set_new(answer, "generation", json_string(expression));
    json_object_set_new(answer, "generation_limit", json_integer(LIMIT_GENERATIONS));
    json_object_set_new(answer, "games_past_generation_limit",
                        json_integer((json_int_t)tally->games_past_limit));
    stops_add_to_json(answer, stops_of(results->tally));
}

static void print_scenes(const Results *results, const Table *table, bool all, int width,
                         FILE *out) {
    int shown = MIN(table_rows(table), MOST_GENERATIONS_SHOWN);
    int count = results->tally->scene_count;
    Column columns[MOST_GENERATIONS_SHOWN + 2] = {{"name", "Scene, by generation", COLUMN_TEXT}};
    char numbers[MOST_GENERATIONS_SHOWN][12];
    for (int i = 0; i < shown; i++) {
        g_snprintf(numbers[i], sizeof numbers[i], "%d", generation_of(table, i) + 1);
        columns[i + 1] = (Column){numbers[i], numbers[i], COLUMN_SHARE};
    }
    g_autoptr(Table) odds = figures_generation_scenes(results);
    g_autoptr(Table) grid = table_new(columns);
    for (int scene = 0; scene < count; scene++) {
        const Item *item = catalog_item(results->catalog, ITEM_SCENE, scene);
        if (item->flags & ITEM_HIDDEN && !all) continue;
        table_add_text(grid, item->id);
        for (int i = 0; i < shown; i++)
            table_add_number(grid,
                             table_number(odds, generation_of(table, i) * count + scene, "p_seen"));
    }
    if (!table_rows(grid)) return;
    table_print(grid, 0, width, out);
    if (shown < table_rows(table))
        fprintf(out, "Scenes are shown for %d of the %d generations; --json has them all.\n", shown,
                table_rows(table));
    fputc('\n', out);
}

char *generations_past_limit(const Results *results) {
    const GenerationTally *tally = results->tally->generations;
    if (!tally || !tally->games_past_limit) return NULL;
    double games = (double)tally->games_past_limit;
    return g_strdup_printf("%s game%s went on past generation %d, the last that is recorded.",
                           say_count(games).text, plural(games), LIMIT_GENERATIONS);
}

void generations_print_rest(const Results *results, const Table *table, bool all_scenes, int width,
                            FILE *out) {
    print_scenes(results, table, all_scenes, width, out);
    g_autofree char *expression = text_printable(results->tally->generations->expression);
    fprintf(
        out,
        "A generation begins when %s has changed. A game's last ends with the game.\n"
        "Reached: of all games, with a 95%% interval from Low to High. The rest is of the games "
        "that\nreached it: its mean length, the share of its scenes that the game had not had "
        "before,\nthe mean of each value at its end, and each scene's odds in it. --json has "
        "every interval.\n",
        expression);
    if (results->catalog->tracked->len > MOST_TRACKED_SHOWN)
        fprintf(out, "Only %d of the %u tracked values are shown; --csv has them all.\n",
                MOST_TRACKED_SHOWN, results->catalog->tracked->len);
    g_autofree char *past = generations_past_limit(results);
    g_autofree char *stops = stops_in_brief(stops_of(results->tally));
    if (past) fprintf(out, "%s\n", past);
    if (stops) fprintf(out, "%s, and their last generations ended there.\n", stops);
}

void generations_print_none(FILE *out) {
    fputs("These results count no generations. Run the game with `generation: EXPR` in game.yaml,\n"
          "or with --set generation=EXPR.\n",
          out);
}
