/* `init`: writes out the starter game that is built into the program. */
#include "experiments/cli/command.h"
#include "scenes/embedded.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define STARTER "starter/"

static char *destination(const char *folder, const EmbeddedFile *file) {
    if (!g_str_has_prefix(file->name, STARTER)) return NULL;
    return g_build_filename(folder, file->name + strlen(STARTER), NULL);
}

static bool has_room(const char *folder, GError **error) {
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_input(error, "%s is a file, not a folder", folder);
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
        g_autofree char *path = destination(folder, file);
        GStatBuf status;
        if (path && g_lstat(path, &status) == 0)
            return fail_input(error, "%s is already there, so nothing was written", path);
    }
    return true;
}

static bool write_file(const char *path, const char *text, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_system(error, "cannot make %s: %s", folder, g_strerror(errno));
    return g_file_set_contents(path, text, -1, error);
}

static bool init(const Arguments *arguments, GError **error) {
    const char *folder = arguments_operand(arguments, 0);
    if (!has_room(folder, error)) return false;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
        g_autofree char *path = destination(folder, file);
        if (!path) continue;
        if (!write_file(path, file->text, error)) return false;
        print_safely(stdout, "Wrote %s", path);
    }
    g_autofree char *word = shell_word(folder);
    puts("\nNext:");
    print_safely(stdout, "  sagasim play %s", word);
    print_safely(stdout, "  sagasim run %s", word);
    return true;
}

const Command COMMAND_INIT = {
    .name = "init",
    .operands = {"DIR"},
    .summary = "Write a small game to start from",
    .about = "Writes a small game, with comments that explain it, into the folder DIR.\n"
             "The folder is made if need be. No file is ever overwritten.\n",
    .examples = "  sagasim init ferry\n",
    .flags = (const Flag *const[]){NULL},
    .run = init,
};
