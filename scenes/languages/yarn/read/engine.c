/* Finds the version of Yarn Spinner in an engine's project, by a table of files and regular
 * expressions. The nearest folder that has an answer wins, and in it the earliest row. */
#include "scenes/languages/yarn/read/engine.h"

#include "model/util/os.h"
#include "model/util/path.h"
#include "scenes/languages/yarn/read/unity_meta.h"

#include <string.h>

/* Its text is the oldest version, the newest and the file that showed them, parted by spaces. */
static const char FINDING[] = "yarn:version";

#define VERSION "([23]\\.\\d\\d?\\.\\d\\d?)"
#define UNITY_PACKAGE                                                                              \
    "(?s)\\A(?=.*\"name\"\\s*:\\s*\"dev\\.yarnspinner\\.unity\").*?\"version\"\\s*:\\s*\"" VERSION
/* In place of a version there can be a git address that ends in a tag, or an archive's name. */
#define UNITY_DEPENDENCY                                                                           \
    "\"dev\\.yarnspinner\\.unity\"\\s*:\\s*(?:\\{\\s*\"version\"\\s*:\\s*)?"                       \
    "\"(?:[^\"]*[#-]v?)??" VERSION
#define NUGET_REFERENCE "Include=\"YarnSpinner(?:\\.Compiler)?\"\\s+Version=\"\\[?" VERSION
#define CARGO "Cargo.toml"
#define GODOT_ADDON "addons/YarnSpinner-Godot/plugin.cfg"

typedef struct {
    const char *glob;    /* a * stays within one name */
    const char *pattern; /* its first group is the version, unless the row has a range */
    YarnRange range;     /* for a port that numbers its own versions */
} Sign;

/* A new ending here must be one that experiments/run/git.c copies. */
static const Sign SIGNS[] = {
    {"Packages/*/package.json", UNITY_PACKAGE, {0}},
    {"Packages/packages-lock.json", UNITY_DEPENDENCY, {0}},
    {"Packages/manifest.json", UNITY_DEPENDENCY, {0}},
    {"Library/PackageCache/dev.yarnspinner.unity*/package.json", UNITY_PACKAGE, {0}},
    {"Assets/*/package.json", UNITY_PACKAGE, {0}},
    {"*.csproj", NUGET_REFERENCE, {0}},
    {"addons/*/*.props", NUGET_REFERENCE, {0}},
    {GODOT_ADDON, "^version *= *\"(0\\.2\\.[0-5])\\b", {YARN_2_3, YARN_2_4_2 - 1}},
    {GODOT_ADDON, "^version *= *\"(0\\.2)\\.", {YARN_2_4_2, YARN_2_4_2}},
    {GODOT_ADDON, "^version *= *\"(0\\.3)\\.", {YARN_3_0, YARN_LATEST}},
    {CARGO,
     "^(?:bevy_)?yarnspinner *= *(?:\\{[^}]*version *= *)?\"[=^~]?(0\\.[1-6])\\b",
     {YARN_2_3, YARN_3_0 - 1}},
};

static char *finding_in(const Sign *sign, const char *path, const char *name) {
    g_autofree char *found = yarn_find_in_file(path, sign->pattern);
    YarnRange range = sign->range;
    if (!found || (!range.oldest && !yarn_range_named(found, &range))) return NULL;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_strdup_printf("%d %d %s", range.oldest, range.newest, valid);
}

/* `name` leads from `folder` to what the earlier parts of the glob have matched. */
static char *finding_below(const Sign *sign, const char *folder, const char *name, char **parts) {
    g_autofree char *path = *name ? path_join(folder, name) : g_strdup(folder);
    if (!*parts) return finding_in(sign, path, name);
    g_auto(GStrv) entries = os_list_folder(path);
    char *finding = NULL;
    for (char **entry = entries; !finding && entry && *entry; entry++) {
        if (!g_pattern_match_simple(*parts, *entry)) continue;
        g_autofree char *inner = g_strconcat(name, *name ? "/" : "", *entry, NULL);
        finding = finding_below(sign, folder, inner, parts + 1);
    }
    return finding;
}

void yarn_engine_gather(const char *folder, Sources *sources) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++) {
        g_auto(GStrv) parts = g_strsplit(SIGNS[i].glob, "/", -1);
        g_autofree char *finding = finding_below(&SIGNS[i], folder, "", parts);
        if (!finding) continue;
        sources_add(sources, SOURCE_WORLD, FINDING, FINDING, finding);
        return;
    }
    /* What lies above a repository is another project's. */
    g_autofree char *repository = path_join(folder, ".git"), *above = path_folder(folder);
    if (!path_is_root(folder) && !g_file_test(repository, G_FILE_TEST_EXISTS))
        yarn_engine_gather(above, sources);
}

void yarn_engine_narrow(const Ast *ast, YarnVersions *versions) {
    int32_t file = sources_find(ast->sources, FINDING);
    if (file < 0) return;
    char *at = sources_at(ast->sources, file)->text;
    int oldest = (int)g_ascii_strtoll(at, &at, 10);
    int newest = (int)g_ascii_strtoll(at, &at, 10);
    yarn_narrow(versions, (YarnRange){oldest, newest}, at + strspn(at, " "));
    versions->is_rust = g_str_has_suffix(at, CARGO);
}
