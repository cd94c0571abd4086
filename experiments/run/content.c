/* Tells from a path whether it names a game and what the game is called, and words the failures
 * that every command shares. Nothing here prints. */
#include "experiments/run/content.h"

#include "analysis/show/wording.h"
#include "experiments/run/failure.h"
#include "model/util/path.h"

#include <string.h>

bool content_is_sound(const Diagnostics *diagnostics, GError **error) {
    int errors = diagnostics->errors;
    return !errors || fail_input(error, "stopped by %d error%s", errors, plural(errors));
}

static bool is_manifest(const char *path) {
    return g_regex_match_simple("\\.ya?ml$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool content_is_at(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_file_test(path, G_FILE_TEST_IS_DIR) || is_manifest(path) || compile_knows_file(lower);
}

char *content_stem(const char *path) {
    g_autofree char *full = path_absolute(path);
    g_autofree char *named = is_manifest(full) ? path_folder(full) : g_strdup(full);
    if (path_is_root(named)) return g_strdup("game");
    char *stem = path_name(named), *ending = strrchr(stem, '.');
    if (ending && ending > stem && !g_file_test(named, G_FILE_TEST_IS_DIR)) *ending = '\0';
    return stem;
}

int32_t content_find_scene(const Catalog *catalog, const char *name, GError **error) {
    const char *meant = NULL;
    int32_t scene = catalog_find_scene(catalog, name, &meant);
    if (scene < 0 && meant)
        fail_input(error, "no scene named \"%s\"; did you mean \"%s\"?", name, meant);
    else if (scene < 0)
        fail_input(error, "no scene named \"%s\"", name);
    return scene;
}
