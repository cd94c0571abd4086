/* The Yarn reader's cursor: it takes signs, words and names, and knows its line and column. */
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

void yarn_open_file(YarnReader *r, int32_t file) {
    r->at = r->counted = sources_at(r->ast->sources, file)->text;
    r->place = (Place){file, 1, 1};
}

bool yarn_next_line(YarnReader *r) {
    r->at += strcspn(r->at, "\n");
    if (!*r->at) return false;
    r->counted = ++r->at;
    r->place.line++;
    r->place.column = 1;
    return true;
}

/* Counting on from the last place keeps a long line from taking quadratic time. */
Place yarn_here(YarnReader *r) {
    r->place.column += (int32_t)g_utf8_pointer_to_offset(r->counted, r->at);
    r->counted = r->at;
    return r->place;
}

void yarn_skip_spaces(YarnReader *r) { r->at += strspn(r->at, " \t"); }

bool yarn_sees(const YarnReader *r, const char *text) {
    return strncmp(r->at, text, strlen(text)) == 0;
}

bool yarn_take(YarnReader *r, const char *text) {
    yarn_skip_spaces(r);
    if (!yarn_sees(r, text)) return false;
    r->at += strlen(text);
    return true;
}

/* Outside ASCII, all but spaces and punctuation can be in a name, emoji included. */
static bool is_in_name(const char *at) {
    gunichar letter = g_utf8_get_char(at);
    if (letter < 0x80) return g_ascii_isalnum(*at) || *at == '_';
    GUnicodeType type = g_unichar_type(letter);
    return !g_unichar_isspace(letter) && type != G_UNICODE_CONTROL &&
           type != G_UNICODE_INITIAL_PUNCTUATION && type != G_UNICODE_FINAL_PUNCTUATION &&
           type != G_UNICODE_DASH_PUNCTUATION;
}

bool yarn_take_word(YarnReader *r, const char *word) {
    yarn_skip_spaces(r);
    return yarn_sees(r, word) && !is_in_name(r->at + strlen(word)) && yarn_take(r, word);
}

bool yarn_expect(YarnReader *r, const char *text) {
    if (yarn_take(r, text)) return true;
    if (!*r->at || *r->at == '\n') return yarn_fail(r, "the line ends before its %s", text);
    yarn_fail(r, "expected %s here", text);
    if (*r->at == '=') diagnose_hint(r->ast->diagnostics, "To compare two values, write ==.");
    return false;
}

bool yarn_line_is_over(YarnReader *r) {
    yarn_skip_spaces(r);
    return !*r->at || *r->at == '\n' || yarn_sees(r, "//");
}

static const char *taken_since(const YarnReader *r, const char *start) {
    return r->at > start ? arena_strndup(r->ast->arena, start, (size_t)(r->at - start)) : NULL;
}

const char *yarn_name(YarnReader *r) {
    const char *start = r->at;
    if (g_ascii_isdigit(*start)) return NULL;
    while (is_in_name(r->at)) r->at = g_utf8_next_char(r->at);
    return taken_since(r, start);
}

const char *yarn_title(YarnReader *r) {
    const char *start = r->at;
    while ((guchar)*r->at > ' ' && !strchr("<>[]{}|:#$\"", *r->at) && !yarn_sees(r, "//")) r->at++;
    return taken_since(r, start);
}

bool yarn_fail(YarnReader *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnose_error(r->ast->diagnostics, yarn_here(r), "%s", message);
    return false;
}
