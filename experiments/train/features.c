/* Features are OSL expressions, since a rule's `when` is. Their names come from the catalog and the
 * debug info, and the compiler says which of them a rule can read. */
#include "experiments/train/features.h"

#include "scenes/files/find_files.h"

enum { MOST_VARIABLES = 2000, MOST_SCENES = 200 };

static void add_feature(GPtrArray *goals, const char *text) {
    for (guint i = 1; i < goals->len; i++)
        if (g_str_equal(goals->pdata[i], text)) return;
    g_ptr_array_add(goals, g_strdup(text));
}

/* An assumption is left out, since it stands for something that the game has not shown. */
static bool is_variable(const Program *program, int32_t slot) {
    const DebugInfo *info = program->debug_info;
    for (int32_t i = 0; i < catalog_count(program->catalog, ITEM_ASSUMPTION); i++)
        if (info->assumption_slots[i] == slot) return false;
    return info->names[slot] && info->lives[slot] == SLOT_LASTS &&
           g_regex_match_simple("^[\\w.]+$", info->names[slot], 0, 0);
}

static void add_variables(const char *path, const Options *options, GPtrArray *goals) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Sources *sources = find_game_files(path, diagnostics);
    g_autoptr(Program) program = compile_game(sources, options, FOR_PROVING, diagnostics);
    sources_free(sources);
    add_feature(goals, "year");
    add_feature(goals, "turn");
    for (int32_t slot = SLOTS_FIXED; program && slot < program->slot_count; slot++)
        if (goals->len < MOST_VARIABLES && is_variable(program, slot))
            add_feature(goals, program->debug_info->names[slot]);
}

static void add_scenes(const Catalog *catalog, GPtrArray *goals) {
    for (int32_t i = 0; i < MIN(catalog_count(catalog, ITEM_SCENE), MOST_SCENES); i++) {
        const Item *scene = catalog_item(catalog, ITEM_SCENE, i);
        if (scene->flags & ITEM_HIDDEN || !g_regex_match_simple("^[\\w. -]+$", scene->id, 0, 0))
            continue;
        g_autofree char *seen = g_strdup_printf("Seen(\"%s\")", scene->id);
        add_feature(goals, seen);
    }
}

/* Compiles the game, and drops the features that drew a message. Returns whether none did. */
static bool drop_unreadable(const char *path, const Options *options, GPtrArray *goals) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Sources *sources = find_game_files(path, diagnostics);
    G_GNUC_UNUSED g_autoptr(Program) program =
        compile_game(sources, options, FOR_COUNTING, diagnostics);
    guint before = goals->len;
    for (guint i = 0; i < diagnostics->list->len; i++) {
        int32_t file = g_array_index(diagnostics->list, Diagnostic, i).place.file;
        const Source *source = file < 0 ? NULL : sources_at(sources, file);
        for (guint k = 1; source && source->kind == SOURCE_ARGUMENT && k < goals->len; k++)
            if (g_str_equal(goals->pdata[k], source->text)) g_ptr_array_remove_index(goals, k--);
    }
    sources_free(sources);
    return goals->len == before;
}

void features_add(const char *path, const Content *plain, GPtrArray *goals) {
    const Catalog *catalog = plain->program->catalog;
    for (guint i = 0; i < catalog->tracked->len; i++)
        add_feature(goals, catalog->tracked->pdata[i]);
    add_variables(path, plain->options, goals);
    add_scenes(catalog, goals);
    while (!drop_unreadable(path, plain->options, goals)) continue;
}
