/* Writes and reads the catalog in a results file, and writes the estimates that lie beside it along
 * the same axes. */
#include "analysis/file/store.h"

#include "analysis/show/rules.h"
#include "analysis/stats/exposure.h"

#include <string.h>

static const struct {
    const char *group, *axis, *id, *text;
} PLACES[ITEM_KINDS] = {
    [ITEM_SCENE] = {"scenes", "scene", "name", "text"},
    [ITEM_RESPONSE] = {"responses", "response", "id", "label"},
    [ITEM_PASSAGE] = {"passages", "passage", "id", "text"},
    [ITEM_TEST] = {"tests", "test", "id", "text"},
    [ITEM_ASSUMPTION] = {"assumptions", "assumption", "name", "value"},
    [ITEM_RULE] = {"rules", "rule", "id", "text"},
    [ITEM_SIGNAL] = {"signals", "signal", "id", "name"},
    [ITEM_VARIANT] = {"variants", "variant", "id", "text"},
    [ITEM_MISTAKE] = {"mistakes", "mistake", "id", "text"},
};

static size_t width_of(HdfType type) {
    if (type == HDF_TEXT) return sizeof(char *);
    if (type == HDF_UINT8) return 1;
    return type == HDF_INT32 ? 4 : 8;
}

void store_write_fields(Hdf *hdf, const Field *fields, const char *axis, const void *records,
                        size_t size) {
    size_t count = hdf_length(hdf, axis);
    for (const Field *field = fields; field->name; field++) {
        size_t width = width_of(field->type);
        g_autofree char *values = g_malloc_n(count + 1, width);
        for (size_t i = 0; i < count; i++)
            memcpy(values + i * width, (const char *)records + i * size + field->offset, width);
        hdf_write(hdf, field->name, field->type, AXES(axis), values);
    }
}

void *store_read_fields(Hdf *hdf, const Field *fields, const char *axis, size_t size) {
    size_t count = hdf_length(hdf, axis);
    char *records = g_malloc0_n(count + 1, size);
    for (const Field *field = fields; field->name; field++) {
        size_t width = width_of(field->type);
        g_autofree char *values = hdf_read(hdf, field->name, field->type, AXES(axis));
        for (size_t i = 0; values && i < count; i++)
            memcpy(records + i * size + field->offset, values + i * width, width);
    }
    return records;
}

void store_named_axis(Hdf *hdf, const char *axis, const GArray *records, size_t offset) {
    size_t size = g_array_get_element_size((GArray *)records);
    g_autofree const char **names = g_new0(const char *, records->len + 1);
    for (size_t i = 0; i < records->len; i++)
        memcpy((void *)&names[i], records->data + i * size + offset, sizeof *names);
    hdf_labelled_axis(hdf, axis, HDF_TEXT, records->len, (const void *)names);
}

static void names_axis(Hdf *hdf, const char *axis, const GPtrArray *names) {
    hdf_labelled_axis(hdf, axis, HDF_TEXT, names->len, (const void *)names->pdata);
}

void store_value_axis(Hdf *hdf, const Catalog *catalog) {
    names_axis(hdf, "value", catalog->tracked);
}

void store_point_axis(Hdf *hdf, const Catalog *catalog, int32_t points) {
    g_autofree int64_t *at = g_new0(int64_t, (gsize)points + 1);
    for (int32_t point = 0; point < points; point++) at[point] = catalog_point_at(catalog, point);
    hdf_labelled_axis(hdf, "point", HDF_INT64, (size_t)points, at);
}

static void item_axis(Hdf *hdf, const Catalog *catalog, ItemKind kind) {
    store_named_axis(hdf, PLACES[kind].axis, catalog->items[kind], offsetof(Item, id));
}

typedef struct {
    Field list[12];
} ItemFields;

static ItemFields fields_of(ItemKind kind) {
    return (ItemFields){{
        {PLACES[kind].id, HDF_TEXT, offsetof(Item, id)},
        {"kind", HDF_TEXT, offsetof(Item, kind)},
        {PLACES[kind].text, HDF_TEXT, offsetof(Item, text)},
        {"file", HDF_TEXT, offsetof(Item, file)},
        {"line", HDF_INT32, offsetof(Item, line)},
        {"scene_index", HDF_INT32, offsetof(Item, scene)},
        {"parent", HDF_INT32, offsetof(Item, parent)},
        {"flags", HDF_INT32, offsetof(Item, flags)},
        {"words", HDF_REAL, offsetof(Item, words)},
        {"counter", HDF_INT32, offsetof(Item, counter)},
        {kind == ITEM_SCENE ? "tags" : NULL, HDF_TEXT, offsetof(Item, tags)},
    }};
}

/* This is stored only for the kinds of item that have any. */
static const Field LINE_ID[] = {{"line_id", HDF_TEXT, offsetof(Item, line_id)}, {0}};

static bool has_line_ids(const Catalog *catalog, ItemKind kind) {
    for (int32_t i = 0; i < catalog_count(catalog, kind); i++)
        if (*catalog_item(catalog, kind, i)->line_id) return true;
    return false;
}

static void write_names(Hdf *hdf, const char *group, const char *axis, const GPtrArray *names) {
    hdf_enter(hdf, "/", group);
    names_axis(hdf, axis, names);
    hdf_write(hdf, "name", HDF_TEXT, AXES(axis), (const void *)names->pdata);
}

static void read_names(Hdf *hdf, const char *group, const char *axis, Catalog *catalog,
                       GPtrArray *names) {
    hdf_enter(hdf, "/", group);
    g_autofree const char **read = (const char **)hdf_read(hdf, "name", HDF_TEXT, AXES(axis));
    for (size_t i = 0, count = hdf_length(hdf, axis); read && i < count; i++)
        g_ptr_array_add(names, arena_strdup(catalog->arena, read[i]));
}

void store_write_catalog(Hdf *hdf, const Catalog *catalog) {
    hdf_enter(hdf, "/", "");
    hdf_set_text(hdf, "name", catalog->name);
    hdf_set_text(hdf, "length", catalog->length);
    if (*catalog->story) hdf_set_text(hdf, "story", catalog->story);
    hdf_set_text(hdf, "test_formula", catalog->test_formula);
    hdf_set(hdf, "seasons", HDF_INT32, &catalog->seasons);
    for (ItemKind kind = 0; kind < ITEM_KINDS; kind++) {
        hdf_enter(hdf, "/", PLACES[kind].group);
        item_axis(hdf, catalog, kind);
        store_write_fields(hdf, fields_of(kind).list, PLACES[kind].axis, catalog->items[kind]->data,
                           sizeof(Item));
        if (has_line_ids(catalog, kind))
            store_write_fields(hdf, LINE_ID, PLACES[kind].axis, catalog->items[kind]->data,
                               sizeof(Item));
    }
    hdf_enter(hdf, "/", PLACES[ITEM_RULE].group);
    hdf_set_text(hdf, "chooser_digest", catalog->chooser_digest);
    write_names(hdf, "endings", "ending", catalog->endings);
    if (catalog->named_endings) hdf_set(hdf, "named", HDF_INT32, &catalog->named_endings);
    const GByteArray *incidental = catalog->incidental_endings;
    if (incidental->len && memchr(incidental->data, 1, incidental->len))
        hdf_write(hdf, "incidental", HDF_UINT8, AXES("ending"), incidental->data);
    write_names(hdf, "tracked", "value", catalog->tracked);
    hdf_set_text(hdf, "point_unit", catalog->point_unit);
    hdf_set(hdf, "point_count", HDF_INT32, &(int32_t){catalog_even_points(catalog)});
    hdf_set(hdf, "point_stride", HDF_INT32, &catalog->point_stride);
    if (catalog->clock) hdf_set_text(hdf, "clock", catalog->clock);
    if (catalog->clock) hdf_set(hdf, "clock_most", HDF_INT32, &catalog->clock_most);
    if (catalog->untracked) hdf_set(hdf, "untracked", HDF_INT32, &catalog->untracked);
    store_write_assumption_use(hdf, catalog->assumption_use);
}

static void read_items(Hdf *hdf, Catalog *catalog, ItemKind kind) {
    hdf_enter(hdf, "/", PLACES[kind].group);
    g_autofree Item *items =
        store_read_fields(hdf, fields_of(kind).list, PLACES[kind].axis, sizeof(Item));
    g_autofree Item *tagged = hdf_has(hdf, "line_id")
                                  ? store_read_fields(hdf, LINE_ID, PLACES[kind].axis, sizeof(Item))
                                  : NULL;
    for (size_t i = 0, count = hdf_length(hdf, PLACES[kind].axis); i < count; i++) {
        if (tagged) items[i].line_id = tagged[i].line_id;
        /* Kinds were mixed when counters were first given out. */
        int32_t index = catalog_add(catalog, kind, items[i]);
        catalog_item(catalog, kind, index)->counter = items[i].counter;
    }
}

static void check_indexes(Hdf *hdf, const Catalog *catalog) {
    g_autofree bool *taken = g_new0(bool, (gsize)catalog->counter_count + 1);
    int32_t scenes = catalog_count(catalog, ITEM_SCENE);
    for (ItemKind kind = 0; kind < ITEM_KINDS; kind++) {
        int32_t parents = kind == ITEM_SCENE ? scenes : catalog_count(catalog, ITEM_RESPONSE);
        int32_t counters = catalog_counters_of(kind);
        for (int32_t i = 0; i < catalog_count(catalog, kind); i++) {
            const Item *item = catalog_item(catalog, kind, i);
            hdf_require(hdf, item->scene >= -1 && item->scene < scenes, "scene_index");
            hdf_require(hdf, item->parent >= -1 && item->parent < parents, "parent");
            bool inside = item->counter >= 0 && item->counter <= catalog->counter_count - counters;
            if (!hdf_require(hdf, inside, "counter")) return;
            for (int32_t counter = item->counter; counter < item->counter + counters; counter++) {
                hdf_require(hdf, !taken[counter], "counter");
                taken[counter] = true;
            }
        }
    }
}

static int32_t get_size(Hdf *hdf, const char *name, int32_t least) {
    int64_t size = hdf_get_integer(hdf, name);
    return hdf_require(hdf, size >= least && size < INT32_MAX, name) ? (int32_t)size : least;
}

Catalog *store_read_catalog(Hdf *hdf, int32_t max_choices) {
    g_autoptr(Catalog) catalog = catalog_new();
    hdf_enter(hdf, "/", "");
    catalog->name = arena_strdup(catalog->arena, hdf_get_text(hdf, "name"));
    catalog->length = arena_strdup(catalog->arena, hdf_get_text(hdf, "length"));
    if (hdf_has_attribute(hdf, "story"))
        catalog->story = arena_strdup(catalog->arena, hdf_get_text(hdf, "story"));
    catalog->test_formula = arena_strdup(catalog->arena, hdf_get_text(hdf, "test_formula"));
    catalog->seasons = get_size(hdf, "seasons", 0);
    bool has_rules = hdf_has(hdf, PLACES[ITEM_RULE].group); /* which older files lack */
    for (ItemKind kind = 0; kind < ITEM_RULE; kind++) read_items(hdf, catalog, kind);
    if (has_rules) {
        read_items(hdf, catalog, ITEM_RULE);
        catalog->chooser_digest = arena_strdup(catalog->arena, hdf_get_text(hdf, "chooser_digest"));
    }
    for (ItemKind kind = ITEM_FIRST_DETAIL; kind < ITEM_KINDS; kind++) {
        hdf_enter(hdf, "/", "");
        if (hdf_has(hdf, PLACES[kind].group)) read_items(hdf, catalog, kind);
    }
    check_indexes(hdf, catalog);
    read_names(hdf, "endings", "ending", catalog, catalog->endings);
    if (hdf_has_attribute(hdf, "named")) catalog->named_endings = get_size(hdf, "named", 0);
    g_autofree guint8 *incidental =
        hdf_has(hdf, "incidental") ? hdf_read(hdf, "incidental", HDF_UINT8, AXES("ending")) : NULL;
    if (incidental)
        g_byte_array_append(catalog->incidental_endings, incidental, catalog->endings->len);
    read_names(hdf, "tracked", "value", catalog, catalog->tracked);
    catalog->point_unit = arena_strdup(catalog->arena, hdf_get_text(hdf, "point_unit"));
    catalog->point_count = get_size(hdf, "point_count", 0);
    catalog->point_stride = get_size(hdf, "point_stride", 1);
    if (hdf_has_attribute(hdf, "clock")) {
        catalog->clock = arena_strdup(catalog->arena, hdf_get_text(hdf, "clock"));
        catalog->clock_most = get_size(hdf, "clock_most", 1);
    }
    if (hdf_has_attribute(hdf, "untracked")) catalog->untracked = get_size(hdf, "untracked", 0);
    store_read_assumption_use(hdf, catalog);
    if (!hdf_require(hdf, catalog->point_count <= INT32_MAX / 2, "point_count")) return NULL;
    catalog_add_later_points(catalog, max_choices);
    /* Each point has as many cells again for the games that ended before it. */
    int64_t cells = ((int64_t)catalog->point_count + 1) * catalog->tracked->len;
    return hdf_require(hdf, cells <= INT32_MAX / 4, "point_count") ? g_steal_pointer(&catalog)
                                                                   : NULL;
}

/* Takes the table. Names are the catalog's to store, and odds in K games depend on who asks. */
static void write_estimates(Hdf *hdf, const char *root, const char *group, const char *axis,
                            Table *table) {
    hdf_enter(hdf, root, group);
    if (!hdf_has(hdf, axis)) hdf_axis(hdf, axis, (size_t)table_rows(table), 1);
    for (int i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (column->type != COLUMN_TEXT && !strstr(column->key, "replays") &&
            !hdf_has(hdf, column->key))
            hdf_write_column(hdf, table, i, AXES(axis), NULL);
    }
    table_free(table);
}

static void write_economy(Hdf *hdf, const char *root, const Catalog *catalog,
                          const Table *economy) {
    int tracked = (int)catalog->tracked->len, rows = table_rows(economy);
    int points = tracked ? rows / tracked - 1 : 0;
    g_autofree int *during = g_new0(int, (gsize)rows + 1);
    g_autofree int *ends = g_new0(int, (gsize)tracked + 1);
    for (int value = 0, row = 0, next = 0; value < tracked; value++) {
        for (int point = 0; point < points; point++) during[next++] = row++;
        ends[value] = row++;
    }
    hdf_enter(hdf, root, "tracked");
    if (!hdf_has(hdf, "value")) store_value_axis(hdf, catalog);
    store_point_axis(hdf, catalog, points);
    for (int i = ECONOMY_FIGURES; i < economy->column_count; i++)
        hdf_write_column(hdf, economy, i, AXES("value", "point"), during);
    hdf_enter(hdf, root, "tracked/end");
    store_value_axis(hdf, catalog);
    for (int i = ECONOMY_FIGURES; i < economy->column_count; i++)
        hdf_write_column(hdf, economy, i, AXES("value"), ends);
}

StoredFigures store_work_out_figures(const Results *results) {
    return (StoredFigures){.items = {[ITEM_SCENE] = figures_scenes(results, 1),
                                     [ITEM_RESPONSE] = figures_responses(results),
                                     [ITEM_PASSAGE] = figures_passages(results),
                                     [ITEM_TEST] = figures_tests(results),
                                     [ITEM_ASSUMPTION] = figures_assumptions(results),
                                     [ITEM_RULE] = figures_rules(results),
                                     [ITEM_SIGNAL] = figures_details(results, ITEM_SIGNAL),
                                     [ITEM_VARIANT] = figures_details(results, ITEM_VARIANT),
                                     [ITEM_MISTAKE] = figures_details(results, ITEM_MISTAKE)},
                           .outcomes = figures_outcomes(results),
                           .discovery = figures_discovery(results),
                           .economy = figures_economy(results)};
}

void store_write_figures(Hdf *hdf, const char *root, const Catalog *catalog,
                         StoredFigures figures) {
    for (ItemKind kind = 0; kind < ITEM_KINDS; kind++) {
        hdf_enter(hdf, root, PLACES[kind].group);
        if (!hdf_has(hdf, PLACES[kind].axis)) item_axis(hdf, catalog, kind);
        write_estimates(hdf, root, PLACES[kind].group, PLACES[kind].axis, figures.items[kind]);
    }
    write_estimates(hdf, root, "outcomes", "outcome", figures.outcomes);
    write_estimates(hdf, root, "discovery", "step", figures.discovery);
    write_economy(hdf, root, catalog, figures.economy);
    table_free(figures.economy);
}
