/* Copies a test story into a scratch folder, and takes out the comments that say how to run it and
 * what to expect. */
#include "tests/support/notes.h"

#include <string.h>

static void note_free(gpointer data) {
    Note *note = data;
    g_free(note->path);
    g_free(note->file);
    g_free(note->verb);
    g_free(note->rest);
    g_free(note);
}

/* Cuts the note, if there is one, off the end of a line. */
static void cut_note(char *line, Note place, GPtrArray *notes) {
    g_autoptr(GRegex) pattern =
        g_regex_new("(?:^|\\s+)(?:#|//) *(expect|(?:flags|run|input)(?=:)):? *(.*?)\\s*$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, line, 0, &match)) return;
    Note *note = g_new(Note, 1);
    *note = (Note){g_strdup(place.path), place.line, g_strdup(place.file),
                   g_match_info_fetch(match, 1), g_match_info_fetch(match, 2)};
    g_ptr_array_add(notes, note);
    int start = 0;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    line[start] = '\0';
}

/* Lines of a manifest inside a script keep their numbers, so that its errors can be placed. */
static void split_file(const char *path, const char *name, Scratch *scratch, GPtrArray *notes) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) g_error("cannot read %s", path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) script = g_string_new("");
    g_autoptr(GString) manifest = g_string_new("");
    bool has_manifest = false;
    for (int i = 0; lines[i]; i++) {
        bool is_manifest = g_str_has_prefix(lines[i], "#|");
        has_manifest = has_manifest || is_manifest;
        char *line = lines[i] + (!is_manifest ? 0 : lines[i][2] == ' ' ? 3 : 2);
        Note place = {(char *)path, i + 1, (char *)(is_manifest ? "game.yaml" : name), NULL, NULL};
        cut_note(line, place, notes);
        g_string_append(is_manifest ? manifest : script, line);
        g_string_append_c(manifest, '\n');
        if (lines[i + 1]) g_string_append_c(script, '\n');
    }
    g_autofree char *copy = g_build_filename("game", name, NULL);
    if (!g_str_has_suffix(name, ".notes")) scratch_write(scratch, copy, script->str);
    if (has_manifest) scratch_write(scratch, "game/game.yaml", manifest->str);
}

static void split_folder(const char *path, const char *name, Scratch *scratch, GPtrArray *notes) {
    g_autoptr(GPtrArray) names = folder_names(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inner_path = g_build_filename(path, names->pdata[i], NULL);
        g_autofree char *inner_name = g_build_filename(name, names->pdata[i], NULL);
        if (g_file_test(inner_path, G_FILE_TEST_IS_DIR))
            split_folder(inner_path, inner_name, scratch, notes);
        else
            split_file(inner_path, inner_name, scratch, notes);
    }
}

GPtrArray *notes_split(const char *path, Scratch *scratch) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(note_free);
    g_autofree char *name = g_path_get_basename(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        split_folder(path, "", scratch, notes);
    else
        split_file(path, name, scratch, notes);
    return notes;
}
