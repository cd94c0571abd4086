/* Matches a glob part by part. It keeps the set of the path's prefixes that the glob so far can
 * match, so any number of ** parts takes no backtracking. */
#include "scenes/languages/yarn/read/globs.h"

#include "model/util/path.h"

#include <string.h>

static GStrv parts_of(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path, -1), *folded = g_utf8_casefold(valid, -1);
    return g_strsplit(folded, "/", -1);
}

static char *absolute_glob(const char *glob, const char *folder) {
    g_autoptr(GString) text = g_string_new(glob);
    g_strdelimit(text->str, "\\", '/');
    g_string_replace(text, "**.", "**/*.", 0);
    if (g_str_has_suffix(text->str, "/")) g_string_append(text, "**");
    return path_absolute_from(folder, text->str);
}

bool yarn_glob_matches(const char *glob, const char *folder, const char *path, bool or_above) {
    g_autofree char *whole = absolute_glob(glob, folder);
    g_auto(GStrv) patterns = parts_of(whole), parts = parts_of(path);
    guint count = g_strv_length(parts);
    g_autofree bool *matched = g_new0(bool, count + 1); /* by the length of the prefix */
    matched[0] = true;
    for (char **pattern = patterns; *pattern; pattern++) {
        if (g_str_equal(*pattern, "**")) {
            for (guint i = 0; i < count; i++) matched[i + 1] |= matched[i];
            continue;
        }
        for (guint i = count; i > 0; i--)
            matched[i] = matched[i - 1] && g_pattern_match_simple(*pattern, parts[i - 1]);
        matched[0] = false;
    }
    for (guint i = 0; or_above && i < count; i++)
        if (matched[i]) return true;
    return matched[count];
}

char *yarn_glob_root(const char *glob, const char *folder) {
    g_autofree char *whole = absolute_glob(glob, folder);
    char *root = g_strdup(folder);
    while (!path_is_root(root) && (!path_below(root, whole) || !*path_below(root, whole))) {
        g_autofree char *inner = root;
        root = path_folder(inner);
    }
    return root;
}
