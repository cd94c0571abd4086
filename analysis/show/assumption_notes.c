/* Writes the "rests on" notes beside results. The compiler has found the set of assumptions that
 * each result depends on; this file names those of them that games actually read. */
#include "analysis/show/assumption_notes.h"

#include "analysis/show/wording.h"

enum { NAME_WIDTH = 36 };

/* An assumption that no game read made no difference to these games. Reads by tracked values and by
 * --given are not counted, so there every assumption is taken to matter. */
static bool mattered(const Results *results, Subject subject, int32_t assumption) {
    const Item *item = catalog_item(results->catalog, ITEM_ASSUMPTION, assumption);
    return subject == SUBJECT_TRACKED || results->options->given ||
           tally_count(results->tally, item->counter).times > 0;
}

static GPtrArray *names_in(const Results *results, Subject subject, int32_t set) {
    const Catalog *catalog = results->catalog;
    GPtrArray *names = g_ptr_array_new();
    for (int32_t i = 0; set && i < catalog_count(catalog, ITEM_ASSUMPTION); i++)
        if (assumption_use_has(catalog->assumption_use, set, i) && mattered(results, subject, i))
            g_ptr_array_add(names, (gpointer)catalog_item(catalog, ITEM_ASSUMPTION, i)->id);
    return names;
}

static int32_t set_of(const Results *results, Subject subject, int32_t index) {
    const AssumptionUse *assumption_use = results->catalog->assumption_use;
    return assumption_use && index >= 0 ? assumption_use->set_of[subject][index] : 0;
}

static char *say_set(const Results *results, Subject subject, int32_t set, MarkStyle style) {
    g_autoptr(GPtrArray) names = names_in(results, subject, set);
    if (!names->len) return g_strdup("");
    if (style == NOTES_WHOLE) {
        g_ptr_array_add(names, NULL);
        return g_strjoinv(LIST_JOINT, (char **)names->pdata);
    }
    g_autofree char *first = text_fitted(names->pdata[0], NAME_WIDTH);
    if (names->len == 1) return g_steal_pointer(&first);
    return g_strdup_printf("%s and %s more", first, say_count(names->len - 1).text);
}

char *assumption_notes_of(const Results *results, Subject subject, int32_t index) {
    return say_set(results, subject, set_of(results, subject, index), NOTES_BRIEF);
}

json_t *assumption_notes_to_json(const Results *results, Subject subject, int32_t index) {
    g_autofree char *names =
        say_set(results, subject, set_of(results, subject, index), NOTES_WHOLE);
    g_autofree char *valid = g_utf8_make_valid(names, -1);
    return cell_to_json((Cell){.text = valid}, COLUMN_LIST);
}

static void enter_set(GHashTable *sets, const char *name, int32_t set) {
    g_hash_table_insert(sets, (gpointer)name, GINT_TO_POINTER(set));
}

static void enter_items(GHashTable *sets, const Results *results, ItemKind kind, Subject subject) {
    for (int32_t i = 0; i < catalog_count(results->catalog, kind); i++) {
        const Item *item = catalog_item(results->catalog, kind, i);
        /* A response that was never offered rests only on what decides its own offer, and not on
         * the conditions of the other responses in its menu. */
        bool unoffered = kind == ITEM_RESPONSE &&
                         !tally_count(results->tally, item->counter + RESPONSE_OFFERED).times;
        enter_set(sets, item->id, set_of(results, unoffered ? SUBJECT_OFFER : subject, i));
    }
}

static void enter_names(GHashTable *sets, const Results *results, const GPtrArray *names,
                        Subject subject) {
    for (guint i = 0; i < names->len; i++)
        enter_set(sets, names->pdata[i], set_of(results, subject, (int32_t)i));
}

static GHashTable *sets_by_name(const Results *results, RowKind rows) {
    GHashTable *sets = g_hash_table_new(g_str_hash, g_str_equal);
    if (rows == ROWS_SCENES) enter_items(sets, results, ITEM_SCENE, SUBJECT_SCENE);
    if (rows == ROWS_LINES) enter_items(sets, results, ITEM_PASSAGE, SUBJECT_PASSAGE);
    if (rows == ROWS_LINES) enter_items(sets, results, ITEM_RESPONSE, SUBJECT_RESPONSE);
    if (rows == ROWS_SIGNALS) enter_items(sets, results, ITEM_SIGNAL, SUBJECT_SIGNAL);
    if (rows == ROWS_LINES) enter_items(sets, results, ITEM_VARIANT, SUBJECT_VARIANT);
    if (rows == ROWS_TESTS) enter_items(sets, results, ITEM_TEST, SUBJECT_TEST);
    if (rows == ROWS_OUTCOMES)
        enter_names(sets, results, results->catalog->endings, SUBJECT_ENDING);
    if (rows == ROWS_TRACKED)
        enter_names(sets, results, results->catalog->tracked, SUBJECT_TRACKED);
    return sets;
}

static int32_t set_of_row(const Results *results, GHashTable *sets, const Table *table, int row,
                          RowKind rows) {
    const char *kind = rows == ROWS_OUTCOMES ? table_text(table, row, "kind") : NULL;
    if (!kind || g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_ENDING])) {
        const char *key =
            rows == ROWS_LINES || rows == ROWS_TESTS || rows == ROWS_SIGNALS ? "id" : "name";
        return GPOINTER_TO_INT(g_hash_table_lookup(sets, table_text(table, row, key)));
    }
    if (g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_TIME]))
        return set_of(results, SUBJECT_GAME, GAME_LASTS);
    return set_of(results, SUBJECT_FAULT,
                  catalog_find_scene(results->catalog, table_text(table, row, "scene"), NULL));
}

void assumption_notes_add(Table *table, const Results *results, RowKind rows, MarkStyle style) {
    const AssumptionUse *assumption_use = results->catalog->assumption_use;
    if (!assumption_use) return;
    g_autoptr(GHashTable) sets = sets_by_name(results, rows);
    g_autofree const char **said = g_new0(const char *, (gsize)assumption_use->set_count);
    Subject subject = rows == ROWS_TRACKED ? SUBJECT_TRACKED : SUBJECT_SCENE;
    table_widen(table,
                (Column){"rests_on", "Rests on", style == NOTES_WHOLE ? COLUMN_LIST : COLUMN_TEXT});
    for (int row = 0; row < table_rows(table); row++) {
        int32_t set = set_of_row(results, sets, table, row, rows);
        if (!said[set]) {
            g_autofree char *names = say_set(results, subject, set, style);
            said[set] = table_keep_text(table, names);
        }
        table_set_last(table, row, (Cell){.text = said[set]});
    }
}

const char *assumption_notes_at(const Table *table, int row) {
    return table_column(table, "rests_on") < 0 ? "" : table_text(table, row, "rests_on");
}

void assumption_notes_add_reach(Table *assumptions, const Results *results) {
    static const Column COLUMNS[] = {[SUBJECT_SCENE] = {"scenes", "Scenes", COLUMN_COUNT},
                                     [SUBJECT_RESPONSE] = {"responses", "Responses", COLUMN_COUNT},
                                     [SUBJECT_PASSAGE] = {"passages", "Passages", COLUMN_COUNT}};
    const AssumptionUse *assumption_use = results->catalog->assumption_use;
    for (Subject subject = 0; assumption_use && subject < G_N_ELEMENTS(COLUMNS); subject++) {
        g_autofree int32_t *users = g_new0(int32_t, (gsize)assumption_use->set_count);
        for (int32_t i = 0; i < catalog_subjects(results->catalog, subject); i++)
            users[assumption_use->set_of[subject][i]]++;
        table_widen(assumptions, COLUMNS[subject]);
        for (int row = 0; row < table_rows(assumptions); row++) {
            double count = 0;
            for (int32_t set = 1; set < assumption_use->set_count; set++)
                count += assumption_use_has(assumption_use, set, row) ? users[set] : 0;
            table_set_last(assumptions, row,
                           (Cell){.number = mattered(results, subject, row) ? count : 0});
        }
    }
}

char *assumption_notes_caution(const Results *results) {
    g_autofree char *names = assumption_notes_of(results, SUBJECT_GAME, GAME_INDIRECTLY);
    if (!*names) return NULL;
    return g_strdup_printf("Unmarked odds can shift too, as %s can change a scene's rivals in the "
                           "deck, when a game ends or which games and choices count.",
                           names);
}
