/* Turns the repository's games and stories into inputs. */
#include "tests/fuzz/targets.h"
#include "tests/support/notes.h"

#include <string.h>

static void append_files(GString *input, const char *folder, const char *prefix,
                         const FuzzTarget *target, bool *is_own) {
    g_autoptr(GPtrArray) names = folder_names(folder);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *name = g_build_filename(prefix, names->pdata[i], NULL), *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, NULL)) {
            append_files(input, path, name, target, is_own);
        } else if (!g_str_has_suffix(name, ".md")) {
            *is_own = *is_own || fuzz_is_own_file(target, name);
            g_string_append_printf(input, "==> %s <==\n%s\n\n", name, g_strchomp(text));
        }
    }
}

static bool holds_own_file(const char *path, const FuzzTarget *target) {
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GPtrArray) names = folder_names(path);
    bool holds = fuzz_is_own_file(target, name);
    for (guint i = 0; i < names->len && !holds; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        holds = holds_own_file(inner, target);
    }
    return holds;
}

static void add_game(GPtrArray *seeds, const char *path, const FuzzTarget *target) {
    /* A story in one file may have a manifest in its notes. */
    if (!g_str_equal(target->file, "game.yaml") && !holds_own_file(path, target)) return;
    g_autoptr(Scratch) scratch = scratch_new();
    g_ptr_array_unref(notes_split(path, scratch));
    g_autoptr(GString) input = g_string_new(NULL);
    bool is_own = false;
    append_files(input, scratch_path(scratch, "game"), "", target, &is_own);
    if (is_own && input->len <= FUZZ_MOST_BYTES) g_ptr_array_add(seeds, g_strdup(input->str));
}

/* A folder of nothing but folders is an area within an area. */
static void add_area(GPtrArray *seeds, const char *area, const FuzzTarget *target) {
    g_autoptr(GPtrArray) names = folder_names(area);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(area, names->pdata[i], NULL);
        g_autoptr(GPtrArray) inner = folder_names(path);
        bool is_area = inner->len > 0;
        for (guint j = 0; j < inner->len && is_area; j++) {
            g_autofree char *entry = g_build_filename(path, inner->pdata[j], NULL);
            is_area = g_file_test(entry, G_FILE_TEST_IS_DIR);
        }
        (is_area ? add_area : add_game)(seeds, path, target);
    }
}

GPtrArray *fuzz_seeds(const FuzzTarget *target) {
    GPtrArray *seeds = g_ptr_array_new_with_free_func(g_free);
    add_area(seeds, "scenes/games", target);
    add_game(seeds, "scenes/starter", target);
    add_area(seeds, "scenes/worlds/personas", target);
    g_autoptr(GPtrArray) areas = folder_names("tests/stories");
    for (guint i = 0; i < areas->len; i++) {
        g_autofree char *area = g_build_filename("tests/stories", areas->pdata[i], NULL);
        add_area(seeds, area, target);
    }
    return seeds;
}
