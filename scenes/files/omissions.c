/* Judges files by their names, their real paths and their text, for the search in find_files.c. */
#include "scenes/files/omissions.h"

#include "model/util/path.h"
#include "scenes/languages/language.h"
#include "model/util/os.h"

#include <stdlib.h>
#include <string.h>

/* An ending that the language shares with other programs says nothing of a file. */
static bool is_telling(const Language *language, const char *ending) {
    return !language->claims || language->claims(ending, "") == CLAIM_SCRIPT;
}

bool has_spoilt_ending(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (const Language *language = LANGUAGES; language->name; language++) {
        for (const char *const *ending = language->endings; *ending; ending++) {
            g_autofree char *first = g_strndup(*ending, 1 + strcspn(*ending + 1, "."));
            const char *found = g_strrstr(lower, first);
            if (found && is_telling(language, *ending) &&
                g_regex_match_simple("^([ _(-][^./]*)?(\\.(te?xt|rtf|docx?|odt))*[ .]*$",
                                     found + strlen(first), G_REGEX_RAW, 0))
                return true;
        }
    }
    return false;
}

void warn_of_copies(const Sources *sources, Diagnostics *diagnostics) {
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t file = 0; file < sources_count(sources); file++) {
        Source *source = sources_at(sources, file);
        if (!source->text[strspn(source->text, " \t\n")]) continue;
        const Source *earlier = g_hash_table_lookup(by_text, source->text);
        if (!earlier) {
            g_hash_table_insert(by_text, source->text, source);
            continue;
        }
        diagnose_warning(diagnostics, (Place){file, 0, 0},
                         "this file is the same as \"%s\", and both are played", earlier->name);
        diagnose_hint(diagnostics, "if one is a spare copy, move it out of the game's folder");
    }
}

char *name_outside(const char *folder, const char *path) {
    g_autofree char *home = os_real_path(folder), *real = os_real_path(path);
    return !home || !real || path_below(home, real) ? NULL : path_name(real);
}
