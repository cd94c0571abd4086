/* Picks ids out of Unity's .meta files with regular expressions, since Unity writes them in one
 * fixed layout. */
#include "scenes/languages/yarn/read/unity_meta.h"

#include "model/util/textfile.h"

char *yarn_find_in_file(const char *path, const char *pattern) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    int32_t file = textfile_read(sources, "searched", path, unheard);
    if (file < 0) return NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, sources_at(sources, file)->text, 0, &match)) return NULL;
    return g_match_info_fetch(match, 1);
}

static char *find_in_meta(const char *path, const char *pattern) {
    g_autofree char *meta = g_strconcat(path, ".meta", NULL);
    return yarn_find_in_file(meta, pattern);
}

char *yarn_unity_id(const char *path) { return find_in_meta(path, "^guid: (\\w+)"); }

GStrv yarn_unity_script_ids(const char *path) {
    g_autofree char *list = find_in_meta(path, "^  sourceScripts:\n((?:  [- ].*\n?)*+)");
    g_auto(GStrv) entries = g_strsplit(list ? list : "", "guid: ", -1);
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (guint i = 1; entries[0] && entries[i]; i++)
        g_strv_builder_add(ids, g_strdelimit(entries[i], ",}", '\0'));
    return g_strv_builder_end(ids);
}
