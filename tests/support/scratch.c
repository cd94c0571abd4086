/* Makes, reads and removes the temporary folders in which tests keep their files. */
#include "tests/support/scratch.h"

#include "model/util/os.h"

#include <glib/gstdio.h>
#include <string.h>

Scratch *scratch_new(void) {
    g_autoptr(GError) error = NULL;
    Scratch *scratch = g_new(Scratch, 1);
    g_autofree char *made = g_dir_make_tmp("sagasim-test-XXXXXX", &error);
    g_assert_no_error(error);
    /* On macOS the temporary folder is reached through a link, and programs name the real one. */
    scratch->path = os_real_path(made);
    scratch->strings = g_ptr_array_new_with_free_func(g_free);
    return scratch;
}

static gint by_name(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *folder_names(const char *path) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

static void remove_tree(const char *path) {
    if (g_remove(path) == 0) return;
    g_autoptr(GPtrArray) names = folder_names(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        remove_tree(inner);
    }
    g_remove(path);
}

void scratch_free(Scratch *scratch) {
    remove_tree(scratch->path);
    g_ptr_array_unref(scratch->strings);
    g_free(scratch->path);
    g_free(scratch);
}

static const char *keep(Scratch *scratch, char *text) {
    g_ptr_array_add(scratch->strings, text);
    return text;
}

const char *scratch_path(Scratch *scratch, const char *name) {
    return keep(scratch, g_build_filename(scratch->path, name, NULL));
}

const char *scratch_write(Scratch *scratch, const char *name, const char *text) {
    const char *path = scratch_path(scratch, name);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(keep(scratch, g_path_get_dirname(path)), 0777);
    /* Without its slow and safe mode, GLib 2.74 writes over a file and leaves the old tail. */
    g_remove(path);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error);
    g_assert_no_error(error);
    return path;
}

const char *scratch_game(Scratch *scratch, const char *manifest, const char *script) {
    if (manifest) scratch_write(scratch, "game/game.yaml", manifest);
    scratch_write(scratch, "game/story.osl", script);
    return scratch_path(scratch, "game");
}

const char *scratch_read(Scratch *scratch, const char *name) {
    char *text = NULL;
    g_file_get_contents(scratch_path(scratch, name), &text, NULL, NULL);
    return keep(scratch, text);
}

const char *scratch_list(Scratch *scratch, const char *name) {
    g_autoptr(GPtrArray) names = folder_names(scratch_path(scratch, name));
    g_ptr_array_add(names, NULL);
    return keep(scratch, g_strjoinv(" ", (char **)names->pdata));
}
