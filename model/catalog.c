#include "model/catalog.h"

#include "model/text.h"

Catalog *catalog_new(void) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){.arena = arena_new(),
                         .name = "",
                         .tracked = g_ptr_array_new(),
                         .endings = g_ptr_array_new(),
                         .personas = g_array_new(FALSE, FALSE, sizeof(Persona)),
                         .point_unit = "turn",
                         .point_count = 1,
                         .point_stride = 1,
                         .length = "",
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
    g_array_unref(catalog->personas);
    arena_free(catalog->arena);
    g_free(catalog);
}

int32_t catalog_counters_of(ItemKind kind) {
    return kind == ITEM_PASSAGE || kind == ITEM_ASSUMPTION ? 1 : 2;
}

static const char *keep(Catalog *catalog, const char *text) {
    return text && *text ? arena_strdup(catalog->arena, text) : "";
}

int32_t catalog_add(Catalog *catalog, ItemKind kind, Item item) {
    item.id = keep(catalog, item.id);
    item.kind = keep(catalog, item.kind);
    item.text = keep(catalog, item.text);
    item.tags = keep(catalog, item.tags);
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
    case SUBJECT_TEST: return catalog_count(catalog, ITEM_TEST);
    case SUBJECT_ENDING: return (int32_t)catalog->endings->len;
    case SUBJECT_TRACKED: return (int32_t)catalog->tracked->len;
    default: return GAME_ASPECTS;
    }
}

Reliance *catalog_add_reliance(Catalog *catalog) {
    Reliance *reliance = catalog->reliance = ARENA_NEW(catalog->arena, Reliance);
    reliance->set_count = 1;
    reliance->set_size = ((size_t)catalog_count(catalog, ITEM_ASSUMPTION) + 7) / 8;
    for (Subject subject = 0; subject < SUBJECTS; subject++)
        reliance->set_of[subject] = arena_alloc(
            catalog->arena, ((size_t)catalog_subjects(catalog, subject) + 1) * sizeof(int32_t));
    return reliance;
}

int32_t catalog_find_scene(const Catalog *catalog, const char *name, const char **meant) {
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
