/* Replays games, and makes a row of a table for each choice. */
#include "experiments/cli/replay_log.h"

#include "analysis/show/table.h"
#include "sim/players/narrate.h"

typedef struct {
    const Catalog *catalog;
    Table *table;
    const char *player;
    int64_t game; /* of that player, from 1 */
} LogWriter;

static void tell(void *context G_GNUC_UNUSED, const StoryEvent *told G_GNUC_UNUSED) {}

static int32_t decide(void *context, const ShownMenu *menu) {
    const LogWriter *log = context;
    const Item *taken =
        catalog_item(log->catalog, ITEM_RESPONSE, menu->offers[menu->pick].response);
    g_autoptr(GString) offered = g_string_new("");
    for (int32_t i = 0; i < menu->offer_count; i++)
        g_string_append_printf(
            offered, "%s%s", i ? "|" : "",
            catalog_item(log->catalog, ITEM_RESPONSE, menu->offers[i].response)->id);
    table_add_text(log->table, log->player);
    table_add_number(log->table, (double)log->game);
    table_add_text(log->table, taken->scene < 0
                                   ? ""
                                   : catalog_item(log->catalog, ITEM_SCENE, taken->scene)->id);
    table_add_text(log->table, taken->id);
    table_add_text(log->table, offered->str);
    table_add_text(log->table, menu->offers[menu->pick].label);
    return menu->pick;
}

static void print_json_lines(const Table *table) {
    json_t *rows = table_to_json(table);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_dumpf(json_array_get(rows, i), stdout, JSON_ENSURE_ASCII);
        putchar('\n');
    }
    json_decref(rows);
}

void replay_log_print(const Content *content, int64_t first, int64_t count, bool as_json) {
    static const Column COLUMNS[] = {{"player", NULL, COLUMN_TEXT},
                                     {"game", NULL, COLUMN_INDEX},
                                     {"scene", NULL, COLUMN_TEXT},
                                     {"choice", NULL, COLUMN_TEXT},
                                     {"offered", NULL, COLUMN_TEXT},
                                     {"label", NULL, COLUMN_TEXT},
                                     {0}};
    const Options *options = content->options;
    const Catalog *catalog = content->program->catalog;
    g_autoptr(Table) table = table_new(COLUMNS);
    /* Names differ between batches, so that their logs can be fitted together. */
    g_autofree char *batch = g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", options->seed,
                                             options->chooser, catalog->chooser_digest);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, batch, -1);
    for (int64_t number = first; number < first + count; number++) {
        g_autofree char *player =
            g_strdup_printf("sim_%.6s_%" G_GINT64_FORMAT, digest, number / options->career);
        LogWriter log = {catalog, table, player, number % options->career + 1};
        Listener listener = {tell, decide, &log, NULL};
        g_free(narrate_game_briefly(content->program, options, content->chooser, number, &listener)
                   .finals);
    }
    if (as_json)
        print_json_lines(table);
    else
        table_print_csv(table, stdout);
}
