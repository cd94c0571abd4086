/* Knows a Dendry project's folders by their names: source/ holds info.dry and the other files, and
 * out/ beside it holds what Dendry made of them. */
#include "scenes/languages/dendry/dendry.h"

#include "model/util/path.h"

#include <string.h>

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = path_join(folder, name);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool has_manifest(const char *folder) {
    return has_file(folder, "game.yaml") || has_file(folder, "game.yml");
}

bool dendry_skips(const char *path) {
    g_autofree char *name = path_name(path), *project = path_folder(path);
    return g_str_equal(name, "out") && has_file(project, "source/info.dry");
}

/* Naming source/ or info.dry must not lose a manifest that lies beside source/. */
char *dendry_home(const char *path) {
    g_autofree char *name = path_name(path);
    bool is_info = g_str_equal(name, "info.dry") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!is_info && !has_file(path, "info.dry")) return NULL;
    g_autofree char *folder = is_info ? path_folder(path) : g_strdup(path);
    g_autofree char *full = path_absolute(folder);
    g_autofree char *last = path_name(full), *project = path_folder(full);
    if (!g_str_equal(last, "source") || has_manifest(folder) || !has_manifest(project))
        return g_steal_pointer(&folder);
    g_autofree char *here = path_current();
    const char *within = path_below(here, project);
    return g_strdup(!within ? project : *within ? within : ".");
}
