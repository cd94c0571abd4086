/* Matches a user's word against the ids and names of signals, from the strictest rule to the
 * loosest. */
#include "model/program/signal_names.h"

#include "model/util/text.h"

#include <string.h>

typedef enum { MATCH_NONE, MATCH_LAST_PART, MATCH_LOOSE, MATCH_EXACT } Match;

/* Shells, YAML and word processors all change quotes, so those count for nothing. */
static char *loosened(const char *text) {
    g_autofree char *folded = text_fold(text);
    GString *kept = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (!g_unichar_isspace(letter) && !g_utf8_strchr("\"'\\“”‘’", -1, letter))
            g_string_append_unichar(kept, letter);
    }
    return g_string_free(kept, FALSE);
}

/* A call's arguments, a tag's value, a command's arguments, or what follows the last dot. */
static char *last_part(const Item *signal) {
    const char *name = signal->text;
    bool is_call = g_str_equal(signal->kind, "call");
    const char *before = is_call                                ? strchr(name, '(')
                         : g_str_equal(signal->kind, "tag")     ? strchr(name, ':')
                         : g_str_equal(signal->kind, "command") ? strchr(name, ' ')
                                                                : strrchr(name, '.');
    if (!before || !before[1]) return g_strdup(name);
    return g_strndup(before + 1, strlen(before + 1) - is_call);
}

static bool is_loosely(const char *text, const char *loose_word) {
    g_autofree char *loose = loosened(text);
    return g_str_equal(loose, loose_word);
}

static Match match_of(const Item *signal, const char *word) {
    if (g_str_equal(signal->id, word) || g_str_equal(signal->text, word)) return MATCH_EXACT;
    g_autofree char *whole = loosened(word), *part = last_part(signal);
    const char *loose = whole + (*whole == '#' && g_str_equal(signal->kind, "tag"));
    const char *colon = strchr(signal->id, ':');
    if (!*loose) return MATCH_NONE;
    if (is_loosely(signal->id, loose) || is_loosely(signal->text, loose) ||
        (colon && is_loosely(colon + 1, loose)))
        return MATCH_LOOSE;
    g_autofree char *with_kind = g_strconcat(signal->kind, ":", part, NULL);
    return is_loosely(part, loose) || is_loosely(with_kind, loose) ? MATCH_LAST_PART : MATCH_NONE;
}

bool signal_may_be_called(const Item *signal, const char *word) {
    return match_of(signal, word) != MATCH_NONE;
}

int32_t signal_find(const Catalog *catalog, const char *word, char **complaint) {
    Match best = MATCH_NONE;
    int32_t found = -1, rival = -1;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SIGNAL); i++) {
        Match match = match_of(catalog_item(catalog, ITEM_SIGNAL, i), word);
        if (match > best) {
            best = match;
            found = i;
            rival = -1;
        } else if (match == best && found >= 0 && rival < 0) {
            rival = i;
        }
    }
    if (rival < 0) return found;
    *complaint = g_strdup_printf("\"%s\" could be %s or %s", word,
                                 catalog_item(catalog, ITEM_SIGNAL, found)->id,
                                 catalog_item(catalog, ITEM_SIGNAL, rival)->id);
    return -1;
}

const char *signal_nearest(const Catalog *catalog, const char *word) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    Spelling by_name = spelling_of(word), by_part = spelling_of(word);
    const char *owner = NULL;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SIGNAL); i++) {
        const Item *signal = catalog_item(catalog, ITEM_SIGNAL, i);
        g_autofree char *part = last_part(signal);
        char *loose = loosened(part);
        g_ptr_array_add(parts, loose);
        spelling_offer(&by_name, signal->text);
        spelling_offer(&by_part, loose);
        if (by_part.best == loose) owner = signal->text;
    }
    return by_name.best ? by_name.best : owner;
}
