/* Loads a game from a git revision. The revision's scripts, manifests and links are copied to a
 * temporary folder, so that the game is found and read there by the same rules as any other. */
#include "experiments/run/git.h"

#include "experiments/run/failure.h"
#include "experiments/run/workspace.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "model/util/tools.h"
#include "scenes/files/find_files.h"

#include <errno.h>
#include <string.h>

enum { SHORT_COMMIT = 12 };

typedef struct {
    Workspace *workspace;
    const char *revision, *path; /* as the user wrote them */
    char *folder;                /* the nearest to the game that exists; git runs there */
    char *game;                  /* from the top of the repository; empty for the top itself */
    char *commit;
    char *output; /* of the last command, which may hold zero bytes */
    gsize length;
} Checkout;

static void reading_clear(Checkout *reading) {
    g_clear_pointer(&reading->workspace, workspace_free);
    g_free(reading->folder);
    g_free(reading->game);
    g_free(reading->commit);
    g_free(reading->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checkout, reading_clear)

static bool write_file(const char *path, const char *bytes, gsize length, GError **error) {
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    &cause) ||
           fail_system(error, "%s", cause->message);
}

/* Running git */

enum { INPUT, OUTPUT, COMPLAINT, STREAMS };

/* A repository's own settings may come with a game, and can name commands: one to watch its files,
 * and one to fetch what a partial clone lacks. */
static char **git_environment(void) {
    /* A hook is given these relative to a folder that git will not be run in. */
    char **environment =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "GIT_DIR"), "GIT_WORK_TREE");
    environment = g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
    /* This is for an older git. It lists no protocol, yet is not empty, which on Windows can mean
     * unset. */
    return g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", ":", TRUE);
}

static char **git_command(const char *program, const char *const *words) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, "-c", "core.fsmonitor=", NULL);
    g_strv_builder_addv(command, (const char **)words);
    return g_strv_builder_end(command);
}

static bool spawn_git(const Checkout *reading, const char *const *words, char *const *paths,
                      OsOutcome *outcome, GError **error) {
    g_autoptr(Tool) git = tool_find(TOOL_GIT);
    if (!git)
        return fail_system(error, "--git needs git, which is not installed; %s",
                           tool_how_to_get(TOOL_GIT));
    g_auto(GStrv) environment = git_environment(), arguments = git_command(git->program, words);
    OsCommand command = {.arguments = arguments,
                         .environment = environment,
                         .folder = reading->folder,
                         .input = paths[INPUT],
                         .output = paths[OUTPUT],
                         .errors = paths[COMPLAINT]};
    g_autoptr(GError) cause = NULL;
    return os_run(&command, outcome, &cause) ||
           fail_system(error, "cannot run git: %s", cause->message);
}

/* `refusal` says what it means if git fails. Git's own first line is added to it. */
static bool ask_git(Checkout *reading, const char *const *words, const char *input,
                    const char *refusal, GError **error) {
    g_auto(GStrv) paths = g_new0(char *, STREAMS + 1);
    for (int i = 0; i < STREAMS; i++)
        paths[i] = g_strdup_printf("%s/stream%d", reading->workspace->path, i);
    OsOutcome outcome = {0};
    if (!write_file(paths[INPUT], input, strlen(input), error)) return false;
    if (!spawn_git(reading, words, paths, &outcome, error)) return false;
    if (outcome.killed) return fail_system(error, "git was stopped by a signal");

    g_clear_pointer(&reading->output, g_free);
    if (!g_file_get_contents(paths[outcome.succeeded ? OUTPUT : COMPLAINT], &reading->output,
                             &reading->length, NULL))
        return fail_system(error, "cannot read git's answer");
    if (outcome.succeeded) return true;
    int said = (int)strcspn(reading->output, "\n");
    if (strstr(reading->output, "safe.directory"))
        return fail_input(error,
                          "%s, which another user owns; if you trust it, name it with `git config "
                          "--global --add safe.directory FOLDER` (git: %.*s)",
                          refusal, said, reading->output);
    return said ? fail_input(error, "%s (git: %.*s)", refusal, said, reading->output)
                : fail_input(error, "%s", refusal);
}

static const char *answer_line(Checkout *reading) {
    if (reading->length) reading->output[reading->length - 1] = '\0';
    return reading->output;
}

/* Finding the game */

/* Git refuses a repository that another user owns, unless its `safe.directory` names it. */
static bool has_git_folder(const char *folder) {
    g_autofree char *own = path_join(folder, ".git");
    g_autofree char *above = path_folder(folder);
    return g_file_test(own, G_FILE_TEST_EXISTS) ||
           (!g_str_equal(above, folder) && has_git_folder(above));
}

static bool find_repository(Checkout *reading, GError **error) {
    g_autofree char *full = path_absolute(reading->path);
    reading->folder = g_strdup(full);
    while (!g_file_test(reading->folder, G_FILE_TEST_IS_DIR)) {
        if (path_is_root(reading->folder))
            return fail_input(error, "there is no drive or share %s", reading->folder);
        g_autofree char *inner = reading->folder;
        reading->folder = path_folder(inner);
    }
    g_autofree char *refusal =
        g_strdup_printf(has_git_folder(reading->folder) ? "git will not read the repository of %s"
                                                        : "%s is not in a git repository",
                        reading->path);
    if (!ask_git(reading, (const char *const[]){"rev-parse", "--show-prefix", NULL}, "", refusal,
                 error))
        return false;
    reading->game = g_strconcat(answer_line(reading), path_below(reading->folder, full), NULL);
    if (g_str_has_suffix(reading->game, "/")) reading->game[strlen(reading->game) - 1] = '\0';
    return true;
}

static bool find_commit(Checkout *reading, GError **error) {
    if (!ask_git(reading, (const char *const[]){"rev-parse", "--is-shallow-repository", NULL}, "",
                 "cannot read the repository", error))
        return false;
    g_autofree char *refusal = g_strdup_printf(
        "the repository of %s has no revision \"%s\"%s", reading->path, reading->revision,
        g_str_equal(answer_line(reading), "true")
            ? ": it is a shallow clone, so run `git fetch --unshallow`, or check out with "
              "`fetch-depth: 0`"
            : "");
    /* The revision is resolved alone first, since ":/text" would take a suffix as more text. */
    if (!ask_git(reading,
                 (const char *const[]){"rev-parse", "--verify", "-q", reading->revision, NULL}, "",
                 refusal, error))
        return false;
    g_autofree char *name = g_strconcat(answer_line(reading), "^{commit}", NULL);
    if (!ask_git(reading, (const char *const[]){"rev-parse", "--verify", "-q", name, NULL}, "",
                 refusal, error))
        return false;
    reading->commit = g_strdup(answer_line(reading));
    return g_ascii_isxdigit(*reading->commit) || fail_input(error, "%s", refusal);
}

/* Copying its files */

typedef struct {
    char *name; /* from the top of the repository */
    char *path; /* of the copy */
    char *link; /* NULL for a file. For a link, its target once that is known */
    bool is_in_game;
} Copy;

static void copy_clear(gpointer data) {
    g_free(((Copy *)data)->name);
    g_free(((Copy *)data)->path);
    g_free(((Copy *)data)->link);
}

static bool is_wanted(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return compile_knows_file(lower) || g_str_has_suffix(lower, ".yaml") ||
           g_str_has_suffix(lower, ".yml");
}

/* Such a file can show which version of its language a game ships with. The JSON ones are wanted
 * already. */
static bool describes_engine(const char *name) {
    static const char *const ENDINGS[] = {".csproj", ".props", "plugin.cfg", "Cargo.toml"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        if (g_str_has_suffix(name, ENDINGS[i])) return true;
    return false;
}

static bool is_within(const char *name, const char *folder) {
    return !*folder || (g_str_has_prefix(name, folder) && strchr("/", name[strlen(folder)]));
}

/* Whether it is in the game, or is a link on the way to it. A script or a manifest brings in what
 * lies beside it. */
static bool bears_on_game(const Checkout *reading, const char *name) {
    g_autofree char *above = path_folder(reading->game);
    const char *home = !is_wanted(reading->game) ? reading->game
                       : g_str_equal(above, ".") ? ""
                                                 : above;
    return is_within(name, home) || is_within(home, name);
}

static bool fail_to_copy(const Checkout *reading, const char *name, const char *why,
                         GError **error) {
    return fail_input(error, "--git cannot read %s at %s, since it %s", name, reading->revision,
                      why);
}

/* An entry is "MODE KIND OBJECT\tNAME". */
static bool plan_copy(const Checkout *reading, const char *entry, GArray *copies, GString *objects,
                      GError **error) {
    const char *tab = strchr(entry, '\t'), *name = tab ? tab + 1 : "";
    g_autofree char *slashed = g_strconcat("/", name, NULL);
    if (!tab || strstr(slashed, "/../")) return true;
    if (g_str_has_prefix(entry, "160000") && is_within(name, reading->game))
        return fail_input(error, "%s is a submodule at %s, and --git cannot read into one", name,
                          reading->revision);
    bool is_link = g_str_has_prefix(entry, "120000");
    bool is_read = is_wanted(name) || describes_engine(name);
    if (!is_link && !(g_str_has_prefix(entry, "100") && is_read)) return true;
    bool is_in_game = bears_on_game(reading, name);
    if (path_objection(name))
        return !is_in_game || fail_to_copy(reading, name, path_objection(name), error);

    const char *object = g_strrstr_len(entry, tab - entry, " ") + 1;
    g_string_append_printf(objects, "%.*s\n", (int)(tab - object), object);
    Copy copy = {g_strdup(name), path_join(reading->workspace->path, "tree", name),
                 is_link ? g_strdup("") : NULL, is_in_game};
    g_array_append_val(copies, copy);
    g_autofree char *folder = path_folder(copy.path);
    return g_mkdir_with_parents(folder, 0700) == 0 ||
           fail_system(error, "cannot make %s: %s", folder, g_strerror(errno));
}

/* Each object comes as "OBJECT blob SIZE\nBYTES\n". Links are made last, so that nothing is written
 * through one. */
static bool write_copies(const Checkout *reading, GArray *copies, GError **error) {
    const char *at = reading->output, *end = at + reading->length;
    for (guint i = 0; i < copies->len; i++) {
        Copy *copy = &g_array_index(copies, Copy, i);
        const char *kind = strchr(at, ' ');
        char *bytes = NULL;
        gsize size = kind && g_str_has_prefix(kind, " blob ")
                         ? g_ascii_strtoull(kind + strlen(" blob "), &bytes, 10)
                         : 0;
        if (!bytes || size + 2 > (gsize)(end - bytes))
            return fail_input(error, "the repository lacks some files of %s", reading->revision);
        if (copy->link) {
            g_free(copy->link);
            copy->link = g_strndup(bytes + 1, size);
        } else if (copy->is_in_game && g_file_test(copy->path, G_FILE_TEST_EXISTS)) {
            return fail_to_copy(reading, copy->name,
                                "differs from another file only in letter case", error);
        } else if (!write_file(copy->path, bytes + 1, size, error)) {
            return false;
        }
        at = bytes + size + 2;
    }
    for (guint i = 0; i < copies->len; i++) {
        const Copy *copy = &g_array_index(copies, Copy, i);
        /* Windows lets few users make links, and one elsewhere in the repository does no harm. */
        if (copy->link && !os_make_link(copy->link, copy->path) && copy->is_in_game)
            return fail_system(error,
                               "%s is a symbolic link at %s, and one cannot be made here: %s",
                               copy->name, reading->revision, g_strerror(errno));
    }
    return true;
}

static bool copy_tree(Checkout *reading, GError **error) {
    const char *const list[] = {"ls-tree", "-rz", "--full-tree", reading->commit, NULL};
    if (!ask_git(reading, list, "", "cannot list the revision's files", error)) return false;
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_array_set_clear_func(copies, copy_clear);
    g_autoptr(GString) objects = g_string_new(NULL);
    for (gsize at = 0; at < reading->length; at += strlen(reading->output + at) + 1)
        if (!plan_copy(reading, reading->output + at, copies, objects, error)) return false;
    return ask_git(reading, (const char *const[]){"cat-file", "--batch", NULL}, objects->str,
                   "cannot read the revision's files", error) &&
           write_copies(reading, copies, error);
}

/* Messages then name a file as git would: main:games/ferry/game.yaml. */
static void name_by_revision(const Checkout *reading, const char *tree, Sources *sources) {
    for (int32_t file = 0; file < sources_count(sources); file++) {
        Source *source = sources_at(sources, file);
        /* What a reader has noted, such as a language's version, is in no file. */
        if (!path_below(tree, source->path)) continue;
        g_autofree char *copy = source->path;
        source->path = g_strconcat(reading->revision, ":", path_below(tree, copy), NULL);
    }
}

static Sources *gather_copy(const Checkout *reading, GError **error) {
    g_autofree char *tree = workspace_path(reading->workspace, "tree");
    g_autofree char *copy = path_join(tree, reading->game);
    if (!g_file_test(copy, G_FILE_TEST_EXISTS)) {
        fail_input(error, "there is no game at %s in revision %s", reading->path,
                   reading->revision);
        return NULL;
    }
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(copy, diagnostics);
    name_by_revision(reading, tree, sources);
    /* What was left out may be why there is no game. */
    diagnostics_print(diagnostics, sources, diagnostics->errors ? MOST_WARNINGS : 0, stderr);
    return content_is_sound(diagnostics, error) ? g_steal_pointer(&sources) : NULL;
}

Content *git_load_revision(const char *revision, const char *path, const Options *options,
                           Purpose purpose, char **commit, GError **error) {
    if (*revision == '-') {
        fail_input(error, "a revision cannot start with a dash, as \"%s\" does", revision);
        return NULL;
    }
    g_auto(Checkout) reading = {workspace_new(error), .revision = revision, .path = path};
    if (!reading.workspace || !find_repository(&reading, error) || !find_commit(&reading, error) ||
        !copy_tree(&reading, error))
        return NULL;
    Sources *sources = gather_copy(&reading, error);
    if (!sources) return NULL;
    content_note_story(sources, path);
    if (commit) *commit = g_strndup(reading.commit, SHORT_COMMIT);
    return content_restore(sources, options, purpose, error);
}
