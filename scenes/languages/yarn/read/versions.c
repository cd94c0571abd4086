/* Keeps the range of Yarn Spinner's versions that a game may ship with, by intersecting the ranges
 * that its evidence allows. */
#include "scenes/languages/yarn/read/versions.h"

#include "scenes/languages/yarn/read/engine.h"
#include "scenes/languages/yarn/read/project_file.h"

enum { MAJOR = 10000, MINOR = 100, PARTS_BASE = 100 };

bool yarn_range_named(const char *text, YarnRange *range) {
    if (!g_regex_match_simple("^[vV]?[23](\\.[0-9]{1,2}){0,2}$", text, 0, 0)) return false;
    g_auto(GStrv) parts = g_strsplit(text + g_ascii_isalpha(*text), ".", -1);
    int version = 0, unit = MAJOR * PARTS_BASE;
    for (char **part = parts; *part; part++) {
        unit /= PARTS_BASE;
        version += unit * (int)g_ascii_strtoll(*part, NULL, 10);
    }
    *range = (YarnRange){version, version + unit - 1};
    return true;
}

void yarn_narrow(YarnVersions *versions, YarnRange range, const char *evidence) {
    range.oldest = MAX(range.oldest, versions->range.oldest);
    range.newest = MIN(range.newest, versions->range.newest);
    if (range.oldest > range.newest) return;
    versions->range = range;
    if (!versions->evidence) versions->evidence = evidence;
}

static void take_stated(const Ast *ast, YarnVersions *versions) {
    static const char WANTED[] = "a version of Yarn Spinner 2 or 3, such as 2.4.2 or 3";
    const YamlNode *stated = yaml_member(ast->section, "version");
    if (!stated || stated->kind == NODE_EMPTY) return;
    YarnRange range;
    if (stated->kind == NODE_TEXT && yarn_range_named(stated->text, &range))
        yarn_narrow(versions, range, "yarn.version");
    else
        diagnose_error(ast->diagnostics, stated->place, "expected %s", WANTED);
}

YarnVersions yarn_versions_known(Ast *ast, int file_version) {
    YarnVersions versions = {.range = {YARN_2_0, YARN_LATEST}};
    take_stated(ast, &versions);
    yarn_engine_narrow(ast, &versions);
    /* Yarn Spinner 3 still reads a project file of version 2. */
    if (file_version == YARN_STUB_VERSION)
        yarn_narrow(&versions, (YarnRange){YARN_2_0, YARN_2_3 - 1}, "the project file");
    else if (file_version)
        yarn_narrow(&versions, (YarnRange){file_version == 2 ? YARN_2_3 : YARN_3_0, YARN_LATEST},
                    "the project file");
    return versions;
}

/* The last parts are left out where they only say "from the first" or "to the last". */
static const char *name_of(const Ast *ast, int version) {
    int major = version / MAJOR, minor = version % MAJOR / MINOR, patch = version % MINOR;
    if (minor == PARTS_BASE - 1) return major == 2 ? "2.5" : "the latest";
    if (patch == 0 || patch == PARTS_BASE - 1)
        return arena_printf(ast->arena, "%d.%d", major, minor);
    return arena_printf(ast->arena, "%d.%d.%d", major, minor, patch);
}

const char *yarn_versions_words(const Ast *ast, const YarnVersions *versions) {
    const char *oldest = name_of(ast, versions->range.oldest);
    const char *newest = name_of(ast, versions->range.newest);
    bool is_one = g_str_equal(oldest, newest);
    return arena_printf(ast->arena, "Yarn Spinner %s%s%s, going by %s", oldest,
                        is_one ? "" : " to ", is_one ? "" : newest, versions->evidence);
}

void yarn_hint_version(const Ast *ast) {
    diagnose_hint(ast->diagnostics,
                  "Give your game's version, as in `--set yarn.version=3`, or `yarn: {version: "
                  "2.4.2}` in game.yaml.");
}

bool yarn_since(const Ast *ast, const YarnVersions *versions, int version, Place place,
                const char *before) {
    if (versions->range.newest < version) return false;
    if (versions->range.oldest >= version) return true;
    diagnose_warning(ast->diagnostics, place,
                     "before Yarn Spinner %s, %s; the game's files do not show its version, so the "
                     "later rule is played",
                     name_of(ast, version), before);
    yarn_hint_version(ast);
    return true;
}
