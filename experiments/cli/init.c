/* `init`: writes out one of the games that are built into the program, or the personas. */
#include "analysis/file/atomic_file.h"
#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "model/util/path.h"
#include "scenes/embedded.h"

#include <glib/gstdio.h>
#include <string.h>

static const char *const BUNDLES[] = {
    "starter",      "ashvale",   "tide-ink",    "inn-ink",        "orchard-dendry",
    "sleeper-yarn", "bell-conv", "ferry-spess", "cistern-quests", "lighthouse-mud",
    "lantern-jam",  "caravan",   "island",      "personas",       NULL};

static const Flag FLAG_FROM = {"from",
                               "NAME",
                               "What to write (default starter)",
                               .takes = TAKES_WORD,
                               .words = BUNDLES,
                               .noun = "bundled game"};

/* The prefix that the names of its embedded files share. */
static char *home_of(const char *bundle) {
    if (g_str_equal(bundle, "starter")) return g_strdup("starter/");
    return g_strconcat(g_str_equal(bundle, "personas") ? "worlds/" : "games/", bundle, "/", NULL);
}

static char *destination(const char *folder, const char *home, const EmbeddedFile *file) {
    if (!g_str_has_prefix(file->name, home)) return NULL;
    return path_join(folder, file->name + strlen(home));
}

static bool has_room(const char *folder, const char *home, GError **error) {
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_input(error, "%s is a file, not a folder", folder);
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
        g_autofree char *path = destination(folder, home, file);
        GStatBuf status;
        if (path && g_lstat(path, &status) == 0)
            return fail_input(error, "%s is already there, so nothing was written", path);
    }
    return true;
}

static void free_text(void *text) { g_string_free(text, TRUE); }

static bool init(const Arguments *arguments, GError **error) {
    const char *folder = arguments_operand(arguments, 0);
    const char *bundle = BUNDLES[arguments_number(arguments, &FLAG_FROM)];
    g_autofree char *home = home_of(bundle);
    if (!has_room(folder, home, error)) return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_text);
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
        char *path = destination(folder, home, file);
        if (!path) continue;
        g_ptr_array_add(paths, path);
        g_ptr_array_add(texts, g_string_new(file->text));
    }
    if (!output_write_together(folder, paths, texts, error)) return false;
    for (guint i = 0; i < paths->len; i++)
        print_safely(stdout, "Wrote %s", (char *)paths->pdata[i]);
    g_autofree char *word = shell_word(folder);
    puts("\nNext:");
    if (g_str_equal(bundle, "personas")) {
        print_safely(stdout, "  sagasim run GAME --chooser %s/bold.yaml", word);
        return true;
    }
    print_safely(stdout, "  sagasim play %s", word);
    print_safely(stdout, "  sagasim run %s", word);
    return true;
}

const Command COMMAND_INIT = {
    .name = "init",
    .operands = {"DIR"},
    .summary = "Write a small game to start from, or a bundled one",
    .about = "Writes a small game, with comments that explain it, into the folder DIR.\n"
             "The folder is made if need be. No file is ever overwritten.\n"
             "\n"
             "With --from it writes another of the bundled games, or the personas:\n"
             "  ashvale         A full-sized game in the clan world (OSL)\n"
             "  caravan         A small game with choices to balance (OSL)\n"
             "  island          A small game whose economy can collapse (OSL)\n"
             "  tide-ink        A short story in ink\n"
             "  inn-ink         Storylets in ink, which an engine deals\n"
             "  orchard-dendry  A hand and two decks, in Dendry\n"
             "  sleeper-yarn    Storylets on a night train, in Yarn Spinner\n"
             "  bell-conv       Unholy Conversations\n"
             "  ferry-spess     Speechless\n"
             "  cistern-quests  Speechless, with quests\n"
             "  lighthouse-mud  GraphicMUD's XML\n"
             "  lantern-jam     The jam language, in Unity assets\n"
             "  personas        The rule files of the built-in players, to edit\n",
    .examples = "  sagasim init ferry\n"
                "  sagasim init valley --from ashvale\n",
    .flags = (const Flag *const[]){&FLAG_FROM, NULL},
    .run = init,
};
