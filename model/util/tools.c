/* Searches the PATH, and then a table of the places where each system's installers put things.
 * Only absolute folders count, because "." or an empty entry could be someone else's game. For the
 * same reason the table has no folder that games are downloaded to, nor sagasim's own. */
#include "model/util/tools.h"

#include "model/util/os.h"
#include "model/util/path.h"

#include <string.h>

#define INKJS "inkjs-compiler"

/* A pattern may start with a $VARIABLE, of which $PATH stands for each of its folders. A part may
 * hold a *. A row with no name is a folder in which any program may be. */
typedef struct {
    const char *name, *pattern;
} Installed;

#define GET_INKJS "run `npm install -g inkjs`"
#define GET_INKLECATE "put inklecate, from https://github.com/inkle/ink/releases, on the PATH"
#define GET_INKY "get Inky from https://github.com/inkle/inky/releases"
#define IN_INKY "/app.asar.unpacked/main-process/ink/inklecate_"

#if defined(G_OS_WIN32)

#define ENDING ".exe"
#define INKLECATE "/resources" IN_INKY "win.exe"
#define NPM_SCRIPT "/inkjs/bin/" INKJS ".js"
/* clang-format off */
#define IN_PROGRAMS(name, rest) \
    {name, "$ProgramFiles/" rest}, {name, "$ProgramFiles(x86)/" rest}, \
    {name, "$LOCALAPPDATA/Programs/" rest}
/* clang-format on */

static const Installed INSTALLED[] = {
    /* npm puts only a batch file on the PATH, and cmd would reread that file's arguments. */
    {INKJS, "$PATH/node_modules" NPM_SCRIPT},
    {INKJS, "$APPDATA/npm/node_modules" NPM_SCRIPT},
    IN_PROGRAMS("node", "nodejs/node.exe"),
    IN_PROGRAMS("gnuplot", "gnuplot*/bin/gnuplot.exe"),
    IN_PROGRAMS("dot", "Graphviz*/bin/dot.exe"),
    IN_PROGRAMS("git", "Git/cmd/git.exe"),
    /* Inky comes as a zip file, which may hold one more folder. */
    {"inklecate", "$PATH" INKLECATE},
    IN_PROGRAMS("inklecate", "Inky*" INKLECATE),
    IN_PROGRAMS("inklecate", "Inky*/Inky*" INKLECATE),
    {"inklecate", "$USERPROFILE/scoop/apps/inky/current" INKLECATE},
    {NULL, "$LOCALAPPDATA/Microsoft/WinGet/Links"},
    {NULL, "$SCOOP/shims"},
    {NULL, "$USERPROFILE/scoop/shims"},
    {NULL, "$ProgramData/scoop/shims"},
    {NULL, "$ProgramData/chocolatey/bin"},
    {0},
};

static const char *const HOW_TO_GET[] = {
    [TOOL_GNUPLOT] = "run `winget install gnuplot.gnuplot`, or get it from http://www.gnuplot.info",
    [TOOL_DOT] = "run `winget install Graphviz.Graphviz`, or get it from https://graphviz.org",
    [TOOL_GIT] = "run `winget install Git.Git`, or get it from https://git-scm.com",
    [TOOL_INK] = GET_INKY " and unzip it as %LOCALAPPDATA%\\Programs\\Inky, or " GET_INKJS,
};

#elif defined(__APPLE__)

#define ENDING ""
#define INKLECATE "/Applications/Inky.app/Contents/Resources" IN_INKY "mac"

static const Installed INSTALLED[] = {
    {"inklecate", INKLECATE}, {"inklecate", "$HOME" INKLECATE}, {NULL, "/opt/homebrew/bin"},
    {NULL, "/usr/local/bin"}, {NULL, "/opt/local/bin"},         {0},
};

static const char *const HOW_TO_GET[] = {
    [TOOL_GNUPLOT] = "run `brew install gnuplot`",
    [TOOL_DOT] = "run `brew install graphviz`",
    [TOOL_GIT] = "run `xcode-select --install`",
    [TOOL_INK] = GET_INKY " and move it to Applications, or " GET_INKJS,
};

#else

#define ENDING ""

static const Installed INSTALLED[] = {{0}};

static const char *const HOW_TO_GET[] = {
    [TOOL_GNUPLOT] = "on Debian or Ubuntu, run `sudo apt install gnuplot-nox fonts-dejavu-core`",
    [TOOL_DOT] = "on Debian or Ubuntu, run `sudo apt install graphviz`",
    [TOOL_GIT] = "on Debian or Ubuntu, run `sudo apt install git`",
    [TOOL_INK] = GET_INKLECATE ", or " GET_INKJS,
};

#endif

/* The programs that will do for each kind, best first. */
static const char *const NAMES[][3] = {[TOOL_GNUPLOT] = {"gnuplot"},
                                       [TOOL_DOT] = {"dot"},
                                       [TOOL_GIT] = {"git"},
                                       [TOOL_INK] = {"inklecate", INKJS}};

const char *tool_how_to_get(ToolKind kind) { return HOW_TO_GET[kind]; }

static bool can_run(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           (path_as_on_windows || g_file_test(path, G_FILE_TEST_IS_EXECUTABLE));
}

/* Of several folders that match, the last in order is likely to be the newest version. */
static char *match_below(const char *folder, char *const *parts) {
    if (!*parts) return can_run(folder) ? g_strdup(folder) : NULL;
    if (!strchr(*parts, '*')) {
        g_autofree char *inner = path_join(folder, *parts);
        return match_below(inner, parts + 1);
    }
    g_auto(GStrv) names = os_list_folder(folder);
    g_autofree char *wanted = g_ascii_strdown(*parts, -1);
    char *found = NULL;
    for (guint i = names ? g_strv_length(names) : 0; !found && i-- > 0;) {
        g_autofree char *name = g_ascii_strdown(names[i], -1), *inner = path_join(folder, names[i]);
        if (g_pattern_match_simple(wanted, name)) found = match_below(inner, parts + 1);
    }
    return found;
}

/* On Windows `\x` and `C:x` depend on the current folder too. */
static bool is_absolute(const char *folder) {
    return g_regex_match_simple(path_as_on_windows ? "^([A-Za-z]:|[/\\\\])[/\\\\]" : "^/", folder,
                                G_REGEX_RAW, 0);
}

static char *match(const char *pattern) {
    g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
    if (*pattern != '$') return match_below("/", parts + 1);
    const char *value = g_getenv(parts[0] + 1);
    if (!value) value = g_str_equal(parts[0], "$PATH") ? "/usr/bin:/bin" : "";
    g_auto(GStrv) folders = g_strsplit(value, G_SEARCHPATH_SEPARATOR_S, -1);
    char *found = NULL;
    for (char **entry = folders; !found && *entry; entry++) {
        const char *unquoted = *entry + (path_as_on_windows && **entry == '"');
        g_autofree char *folder = path_from_system(unquoted);
        if (is_absolute(unquoted)) found = match_below(folder, parts + 1);
    }
    return found;
}

static char *in_folder(const char *pattern, const char *name) {
    g_autofree char *whole = g_strconcat(pattern, "/", name, ENDING, NULL);
    return match(whole);
}

char *tool_on_path(const char *name) { return in_folder("$PATH", name); }

static char *installed(const char *name) {
    bool only_path = g_getenv("SAGASIM_ONLY_PATH");
    char *found = NULL;
    for (const Installed *row = INSTALLED; !found && row->pattern; row++) {
        if (only_path && !g_str_has_prefix(row->pattern, "$PATH")) continue;
        if (!row->name)
            found = in_folder(row->pattern, name);
        else if (g_str_equal(row->name, name))
            found = match(row->pattern);
    }
    return found;
}

static Tool *find_installed(const char *name) {
    g_autofree char *found = installed(name);
    if (!found) return NULL;
    if (!g_str_equal(name, INKJS) || g_str_has_suffix(found, ".exe"))
        return g_memdup2(&(Tool){name, g_steal_pointer(&found), NULL}, sizeof(Tool));
    char *node = tool_on_path("node");
    if (!node) node = installed("node");
    return node ? g_memdup2(&(Tool){name, node, g_steal_pointer(&found)}, sizeof(Tool)) : NULL;
}

Tool *tool_find(ToolKind kind) {
    for (const char *const *name = NAMES[kind]; *name; name++) {
        char *program = tool_on_path(*name);
        if (program) return g_memdup2(&(Tool){*name, program, NULL}, sizeof(Tool));
    }
    Tool *tool = NULL;
    for (const char *const *name = NAMES[kind]; !tool && *name; name++)
        tool = find_installed(*name);
    return tool;
}

void tool_free(Tool *tool) {
    g_free(tool->program);
    g_free(tool->script);
    g_free(tool);
}

GStrv tool_command(const Tool *tool, const char *const *arguments) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, tool->program, tool->script, NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    return g_strv_builder_end(words);
}
