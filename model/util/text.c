/* Folds and escapes users' text, and suggests spellings by Damerau-Levenshtein edit distance. */
#include "model/util/text.h"

#include <stdlib.h>
#include <string.h>

char *text_fold(const char *name) {
    if (g_str_is_ascii(name)) return g_ascii_strdown(name, -1);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT_COMPOSE);
}

bool text_same_name(const char *one, const char *other) {
    g_autofree char *folded = text_fold(one), *other_folded = text_fold(other);
    return g_str_equal(folded, other_folded);
}

char *text_fold_tight(const char *name) {
    char *folded = text_fold(name), *end = folded;
    for (const char *at = folded; *at; at++)
        if (!g_ascii_isspace(*at)) *end++ = *at;
    *end = '\0';
    return folded;
}

bool text_ends_in(const char *text, const char *ending) {
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && g_ascii_strcasecmp(text + length - tail, ending) == 0;
}

static gboolean reorders_text(gunichar c) {
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\t' || c == '\n' || c == '\r') c = ' ';
        g_string_append_unichar(safe, g_unichar_iscntrl(c) || reorders_text(c) ? 0xFFFD : c);
    }
    return g_string_free(safe, FALSE);
}

bool text_is_plain(gunichar letter) {
    return letter == ' ' || (g_unichar_isgraph(letter) && !g_unichar_isspace(letter));
}

void text_append_quoted(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '"' || letter == '\\') g_string_append_c(out, '\\');
        if (text_is_plain(letter))
            g_string_append_unichar(out, letter);
        else
            g_string_append_printf(out, "\\U%08X", letter);
    }
    g_string_append_c(out, '"');
}

enum { LONGEST_WORD = 63 };

/* Edits between two words, without case. Swapping neighbours is one edit. */
static int edits(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            int best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && g_ascii_tolower(a[i - 1]) == g_ascii_tolower(b[j - 2]) &&
                g_ascii_tolower(a[i - 2]) == g_ascii_tolower(b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

Spelling spelling_of(const char *word) {
    size_t length = strlen(word);
    int allowed = length < 3 ? 0 : length < 7 ? 1 : length < 14 ? 2 : 3;
    return (Spelling){word, NULL, allowed + 1};
}

void spelling_offer(Spelling *spelling, const char *candidate) {
    size_t ours = strlen(spelling->word), theirs = strlen(candidate);
    if (ours > LONGEST_WORD || theirs > LONGEST_WORD) return;
    if (abs((int)ours - (int)theirs) > spelling->distance) return;
    int distance = edits(spelling->word, (int)ours, candidate, (int)theirs);
    /* Ties go by the alphabet, so that the answer does not depend on a hash table's order. */
    if (distance < spelling->distance || (distance == spelling->distance && spelling->best &&
                                          strcmp(candidate, spelling->best) < 0)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}

const char *spelling_nearest(const char *word, const char *const *candidates) {
    Spelling spelling = spelling_of(word);
    for (; *candidates; candidates++) spelling_offer(&spelling, *candidates);
    return spelling.best;
}
