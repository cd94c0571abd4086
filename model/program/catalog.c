/* Builds a catalog, gives its items their counters, and chooses the points at which tracked values
 * are sampled. */
#include "model/program/catalog.h"

#include "model/util/text.h"

#include <string.h>

Catalog *catalog_new(void) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){.arena = arena_new(),
                         .name = "",
                         .tracked = g_ptr_array_new(),
                         .endings = g_ptr_array_new(),
                         .incidental_endings = g_byte_array_new(),
                         .personas = g_array_new(FALSE, FALSE, sizeof(Persona)),
                         .point_unit = "turn",
                         .point_count = 1,
                         .point_stride = 1,
                         .length = "",
                         .story = "",
                         .test_formula = "",
                         .chooser_digest = ""};
    for (int kind = 0; kind < ITEM_KINDS; kind++)
        catalog->items[kind] = g_array_new(FALSE, FALSE, sizeof(Item));
    return catalog;
}

void catalog_free(Catalog *catalog) {
    if (!catalog) return;
    for (int kind = 0; kind < ITEM_KINDS; kind++) g_array_unref(catalog->items[kind]);
    g_ptr_array_unref(catalog->tracked);
    g_ptr_array_unref(catalog->endings);
    g_byte_array_unref(catalog->incidental_endings);
    g_array_unref(catalog->personas);
    arena_free(catalog->arena);
    g_free(catalog);
}

int32_t catalog_counters_of(ItemKind kind) {
    return kind == ITEM_PASSAGE || kind == ITEM_ASSUMPTION || kind >= ITEM_FIRST_DETAIL ? 1 : 2;
}

static const char *keep(Catalog *catalog, const char *text) {
    return text && *text ? arena_strdup(catalog->arena, text) : "";
}

int32_t catalog_add(Catalog *catalog, ItemKind kind, Item item) {
    item.id = keep(catalog, item.id);
    item.kind = keep(catalog, item.kind);
    item.text = keep(catalog, item.text);
    item.tags = keep(catalog, item.tags);
    item.line_id = keep(catalog, item.line_id);
    item.file = keep(catalog, item.file);
    item.counter = catalog->counter_count;
    catalog->counter_count += catalog_counters_of(kind);
    g_array_append_val(catalog->items[kind], item);
    return catalog_count(catalog, kind) - 1;
}

int32_t catalog_subjects(const Catalog *catalog, Subject subject) {
    switch (subject) {
    case SUBJECT_SCENE:
    case SUBJECT_FAULT: return catalog_count(catalog, ITEM_SCENE);
    case SUBJECT_RESPONSE:
    case SUBJECT_OFFER: return catalog_count(catalog, ITEM_RESPONSE);
    case SUBJECT_PASSAGE: return catalog_count(catalog, ITEM_PASSAGE);
    case SUBJECT_SIGNAL: return catalog_count(catalog, ITEM_SIGNAL);
    case SUBJECT_VARIANT: return catalog_count(catalog, ITEM_VARIANT);
    case SUBJECT_TEST: return catalog_count(catalog, ITEM_TEST);
    case SUBJECT_ENDING: return (int32_t)catalog->endings->len;
    case SUBJECT_TRACKED: return (int32_t)catalog->tracked->len;
    default: return GAME_ASPECTS;
    }
}

AssumptionUse *catalog_add_assumption_use(Catalog *catalog) {
    AssumptionUse *assumption_use = catalog->assumption_use =
        ARENA_NEW(catalog->arena, AssumptionUse);
    assumption_use->set_count = 1;
    assumption_use->set_size = ((size_t)catalog_count(catalog, ITEM_ASSUMPTION) + 7) / 8;
    for (Subject subject = 0; subject < SUBJECTS; subject++)
        assumption_use->set_of[subject] = arena_alloc(
            catalog->arena, ((size_t)catalog_subjects(catalog, subject) + 1) * sizeof(int32_t));
    return assumption_use;
}

int32_t catalog_find_scene(const Catalog *catalog, const char *name, const char **meant) {
    /* Letter case matters only where two names differ in nothing else. */
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++)
        if (g_str_equal(catalog_item(catalog, ITEM_SCENE, scene)->id, name)) return scene;
    g_autofree char *wanted = text_fold(name);
    Spelling spelling = spelling_of(name);
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++) {
        const char *id = catalog_item(catalog, ITEM_SCENE, scene)->id;
        g_autofree char *folded = text_fold(id);
        if (g_str_equal(folded, wanted)) return scene;
        if (meant) spelling_offer(&spelling, id);
    }
    if (meant) *meant = spelling.best;
    return -1;
}

/* Stored results rely on this rule. Gaps are powers of two, and points are multiples of their gap,
 * so that two versions of a game have points in common even if they track more or fewer values. */
void catalog_add_later_points(Catalog *catalog, int32_t max_choices) {
    if (!catalog_runs_by_choices(catalog) || !catalog->point_count) return;
    int32_t last = catalog->clock ? catalog->clock_most : max_choices;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(int32_t));
    int64_t at = catalog->point_count - 1, fewest_in_doubling = CLAMP(at / 16, 2, 32);
    while (at < last) {
        int64_t gap = 1;
        while (2 * gap * fewest_in_doubling <= at) gap *= 2;
        at = MIN((at / gap + 1) * gap, last);
        g_array_append_vals(points, &(int32_t){(int32_t)at}, 1);
    }
    if (!points->len) return;
    size_t bytes = points->len * sizeof(int32_t);
    catalog->later_points = memcpy(arena_alloc(catalog->arena, bytes), points->data, bytes);
    catalog->later_count = (int32_t)points->len;
    catalog->point_count += catalog->later_count;
}
