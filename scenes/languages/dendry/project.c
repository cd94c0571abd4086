/* Knows a Dendry project's folders by their names: source/ holds info.dry and the other files, and
 * out/ beside it holds what Dendry made of them. */
#include "scenes/languages/dendry/dendry.h"

#include <string.h>

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool has_manifest(const char *folder) {
    return has_file(folder, "game.yaml") || has_file(folder, "game.yml");
}

bool dendry_skips(const char *path) {
    g_autofree char *name = g_path_get_basename(path), *project = g_path_get_dirname(path);
    return g_str_equal(name, "out") && has_file(project, "source/info.dry");
}

/* Naming source/ or info.dry must not lose a manifest that lies beside source/. */
char *dendry_home(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    bool is_info = g_str_equal(name, "info.dry") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!is_info && !has_file(path, "info.dry")) return NULL;
    g_autofree char *folder = is_info ? g_path_get_dirname(path) : g_strdup(path);
    g_autofree char *full = g_canonicalize_filename(folder, NULL);
    g_autofree char *last = g_path_get_basename(full), *project = g_path_get_dirname(full);
    if (!g_str_equal(last, "source") || has_manifest(folder) || !has_manifest(project))
        return g_steal_pointer(&folder);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *within = g_strconcat(here, G_DIR_SEPARATOR_S, NULL);
    if (g_str_equal(project, here)) return g_strdup(".");
    return g_strdup(project + (g_str_has_prefix(project, within) ? strlen(within) : 0));
}
