/* Substitutes the jam language's variables, which are words that start with $. Nothing in a
 * story sets one, so they are filled in once, as the text is read. */
#include "scenes/languages/jam/story.h"

#include "model/limits.h"

#include <string.h>

static const char SPACES[] = " \t\n";

/* The first variable at or after `from`, or NULL. */
static const char *find_variable(const char *text, const char *from) {
    for (const char *at = strchr(from, '$'); at; at = strchr(at + 1, '$'))
        if ((at == text || strchr(SPACES, at[-1])) && !strchr(SPACES, at[1])) return at;
    return NULL;
}

static size_t length_to_punctuation(const char *word, size_t length) {
    const char *at = word;
    while (at < word + length && (*at == '_' || !g_unichar_ispunct(g_utf8_get_char(at))))
        at = g_utf8_next_char(at);
    return (size_t)(at - word);
}

/* Gives how many bytes of the word, which follows its $, were a name in the table. */
static size_t look_up(Jam *jam, GHashTable *table, const char *word, Place place,
                      const char **value) {
    g_autofree char *whole = g_strndup(word, strcspn(word, SPACES));
    *value = g_hash_table_lookup(table, whole);
    if (*value) return strlen(whole);
    g_autofree char *name = g_strndup(word, length_to_punctuation(word, strlen(whole)));
    *value = g_hash_table_lookup(table, name);
    if (!*value) return 0;
    diagnose_warning(jam->diagnostics, place,
                     "the game looks up \"%s\" and shows it as written, though $%s is used here",
                     whole, name);
    diagnose_hint(jam->diagnostics, "a variable's name runs to the next space");
    return strlen(name);
}

static const char *replace(Jam *jam, GHashTable *table, const char *text, Place place) {
    if (!find_variable(text, text)) return text;
    g_autoptr(GString) filled = g_string_new("");
    const char *copied = text;
    for (const char *at = text; (at = find_variable(text, at)); at++) {
        const char *value = NULL;
        size_t length = look_up(jam, table, at + 1, place, &value);
        if (!length) continue;
        if (filled->len + strlen(value) > LIMIT_STRING_BYTES) {
            diagnose_error(jam->diagnostics, place,
                           "with its variables filled in, this text is longer than %d bytes",
                           LIMIT_STRING_BYTES);
            return "";
        }
        g_string_append(g_string_append_len(filled, copied, at - copied), value);
        at += length;
        copied = at + 1;
    }
    return arena_strdup(jam->arena, g_string_append(filled, copied)->str);
}

static void report_unset(Jam *jam, const char *text, Place place) {
    for (const char *at = text; (at = find_variable(text, at)); at++) {
        size_t length = length_to_punctuation(at + 1, strcspn(at + 1, SPACES));
        if (!length || g_ascii_isdigit(at[1])) continue; /* a price, or swearing */
        char *name = arena_strndup(jam->arena, at + 1, length);
        if (!g_hash_table_add(jam->warned, name)) continue;
        diagnose_warning(jam->diagnostics, place, "$%s has no value, so it is shown as written",
                         name);
        if (g_hash_table_contains(jam->fixed, name))
            diagnose_hint(jam->diagnostics,
                          "a table has it, but this sequence was compiled without that table");
        else
            diagnose_hint(jam->diagnostics,
                          "if the game sets it, say so in game.yaml: jam: {variables: {%s: ...}}",
                          name);
    }
}

const char *jam_fill(Jam *jam, const char *text, Place place, bool compiled) {
    if (!compiled) text = replace(jam, jam->fixed, text, place);
    text = replace(jam, jam->changing, text, place);
    report_unset(jam, text, place);
    return text;
}

bool jam_could_become(const char *written, const char *compiled) {
    const char *from = written;
    for (const char *at = NULL; (at = find_variable(written, from));
         from = at + strcspn(at, SPACES)) {
        g_autofree char *between = g_strndup(from, (size_t)(at - from));
        const char *found = strstr(compiled, between);
        if (!found || (from == written && found != compiled)) return false;
        compiled = found + strlen(between);
    }
    return from == written ? g_str_equal(written, compiled) : g_str_has_suffix(compiled, from);
}
