/* Shapes the survival curve for text and JSON. */
#include "analysis/show/survival.h"

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "analysis/stats/survival.h"
#include "model/tally/survival.h"

#include <string.h>

enum { MOST_STEPS = 20, MOST_WAYS = 5 };

/* The rows kept are 1, 2, 5, 10, 20... apart, and the last is always one of them. */
static bool is_on_screen(const Table *survival, int row) {
    int last = table_rows(survival) - 1, step = 1;
    for (int i = 0; last > MOST_STEPS * step; i++) step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    return row % step == 0 || row == last;
}

Table *survival_table(const Results *results, const ShowOptions *options) {
    bool brief = options->format == FORMAT_TEXT && !options->all;
    Table *table = figures_survival(results, brief ? MOST_WAYS : G_MAXINT);
    const char *unit = results->catalog->point_unit;
    g_autofree char *heading =
        g_strdup_printf(results->catalog->clock ? "At %s" : "After %s", unit);
    table_set_heading(table, "point", table_keep_text(table, heading));
    if (brief) table_keep_if(table, is_on_screen);
    return table;
}

static void set_share(json_t *object, const Table *survival, int row, int column) {
    static const char *const KEYS[] = {"share", "share_low", "share_high"};
    for (int i = 0; i < SURVIVAL_WAY_COLUMNS; i++)
        json_object_set_new(object, KEYS[i],
                            cell_to_json(table_cell(survival, row, column + i), COLUMN_SHARE));
}

static json_t *row_to_json(const Table *survival, int row) {
    json_t *object = json_pack("{sI sI}", "point", (json_int_t)table_number(survival, row, "point"),
                               "games", (json_int_t)table_number(survival, row, "games"));
    set_share(object, survival, row, table_column(survival, "share"));
    json_t *ended = json_array();
    for (int way = 0; way < survival_ways(survival); way++) {
        const char *key = survival->columns[survival_way_column(way)].key;
        size_t kind = strcspn(key, ":");
        json_t *entry = json_pack("{ss% so}", "kind", key, kind, "name",
                                  json_from_bytes(key[kind] ? key + kind + 1 : key));
        set_share(entry, survival, row, survival_way_column(way));
        json_array_append_new(ended, entry);
    }
    json_object_set_new(object, "ended", ended);
    return object;
}

void survival_add_to_json(json_t *answer, const Results *results, const Table *survival) {
    json_t *rows = survival_is_known(results->tally) ? json_array() : json_null();
    for (int row = 0; row < table_rows(survival); row++)
        json_array_append_new(rows, row_to_json(survival, row));
    json_object_set_new(answer, "survival", rows);
    stops_add_to_json(answer, stops_of(results->tally));
}

void survival_print_legend(const Results *results, const ShowOptions *options, FILE *out) {
    fputs("Still playing: the share of all games, with a 95% interval from Low to High.\n"
          "Later columns: the share of all games that had ended that way by then.\n",
          out);
    if (!options->all) fputs("--all lists every point and ending; --csv adds intervals.\n", out);
    g_autofree char *stops = stops_in_brief(stops_of(results->tally));
    if (stops) fprintf(out, "%s, so how they would have ended is not known.\n", stops);
}
