/* The scanner of OSL. It reads blanks, words and marks in UTF-8, keeps count of lines and
 * columns, and reports mistakes at the cursor. */
#include "scenes/languages/osl/scan.h"

#include "model/util/text.h"

#include <string.h>

enum { MOST_SHOWN = 60 };

static bool is_ascii(char c) { return (unsigned char)c < 0x80; }
static bool continues_character(char c) { return ((unsigned char)c & 0xC0U) == 0x80; }

static void enter_line(Parser *parser, const char *start, int32_t line) {
    Place place = {parser->cursor.place.file, line, parser->margin};
    parser->cursor = (Cursor){start, start + strcspn(start, "\n"), start, place};
}

Parser scan_start(Snippet snippet, Arena *arena, Diagnostics *diagnostics) {
    Parser parser = {.margin = snippet.place.column, .arena = arena, .diagnostics = diagnostics};
    parser.cursor.place = snippet.place;
    parser.text = snippet.text ? snippet.text : "";
    parser.advice_end = parser.text;
    enter_line(&parser, parser.text, snippet.place.line);
    return parser;
}

Place scan_place(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    const char *counted = cursor->counted;
    int32_t column = cursor->place.column;
    for (; counted < cursor->at; counted++) column += !continues_character(*counted);
    cursor->counted = counted;
    cursor->place.column = column;
    return cursor->place;
}

static bool is_blank(const char *at) {
    if (is_ascii(*at)) return *at == ' ' || *at == '\t' || *at == '\r' || *at == '\f';
    gunichar c = g_utf8_get_char(at);
    return g_unichar_isspace(c) || c == 0x200B || c == 0xFEFF; /* the last two have no width */
}

const char *scan_past_rare_blanks(const char *at) {
    while (is_blank(at)) at = g_utf8_next_char(at);
    return at;
}

const char *scan_before_blanks(const char *start, const char *end) {
    while (end > start && is_blank(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
    return end;
}

static bool continues_name(const char *at) {
    if (is_ascii(*at)) return g_ascii_isalnum(*at) || *at == '_';
    gunichar c = g_utf8_get_char(at);
    return g_unichar_isalnum(c) || g_unichar_ismark(c);
}

const char *scan_past_rare_letters(const char *at) {
    while (continues_name(at)) at = g_utf8_next_char(at);
    return at;
}

const char *scan_nearest(Lexeme word, const char *const *keywords) {
    if (word.length > MOST_SHOWN) return NULL;
    g_autofree char *text = g_strndup(word.start, word.length);
    return spelling_nearest(text, keywords);
}

static size_t length_if_at(const char *at, const char *mark) {
    size_t length = 0;
    for (; mark[length]; length++)
        if (at[length] != mark[length]) return 0;
    return length;
}

size_t scan_quote_at(const char *at) {
    return *at == '"' ? 1 : length_if_at(at, "“") + length_if_at(at, "”");
}

size_t scan_apostrophe_at(const char *at) {
    return *at == '\'' ? 1 : length_if_at(at, "‘") + length_if_at(at, "’");
}

/* False at the end of the text. */
static bool next_line(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    cursor->at = cursor->line_end;
    if (!*cursor->at) return false;
    enter_line(parser, cursor->at + 1, cursor->place.line + 1);
    cursor->at = scan_past_blanks(cursor->at);
    return true;
}

char scan_peek(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    cursor->at = scan_past_blanks(cursor->at);
    if (parser->joins_lines && !parser->tentative)
        while (scan_ends_line(cursor->at) && next_line(parser)) continue;
    return *cursor->at;
}

bool scan_at_line_end(Parser *parser) {
    scan_peek(parser);
    return scan_ends_line(parser->cursor.at);
}

bool scan_take(Parser *parser, const char *mark) {
    if (scan_peek(parser) != *mark) return false;
    size_t length = length_if_at(parser->cursor.at, mark);
    parser->cursor.at += length;
    return length > 0;
}

bool scan_take_word(Parser *parser, const char *keyword) {
    if (((unsigned char)scan_peek(parser) | 0x20U) != ((unsigned char)*keyword | 0x20U))
        return false;
    Lexeme word = scan_word_at(parser->cursor.at);
    if (!scan_is(word, keyword)) return false;
    parser->cursor.at = scan_after(word);
    return true;
}

static const char *folded(Arena *arena, const char *text) {
    const char *at = text;
    while (*at && is_ascii(*at) && !g_ascii_isupper(*at)) at++;
    if (!*at) return text;
    g_autofree char *key = text_fold(text);
    return arena_strdup(arena, key);
}

bool scan_take_label(Parser *parser, Name *name) {
    scan_peek(parser);
    Lexeme word = scan_word_at(parser->cursor.at);
    if (!word.length) return false;
    const char *text = arena_strndup(parser->arena, word.start, word.length);
    *name = (Name){text, folded(parser->arena, text), scan_place(parser)};
    parser->cursor.at = scan_after(word);
    return true;
}

bool scan_take_name(Parser *parser, Name *name) {
    scan_peek(parser);
    return scan_starts_name(parser->cursor.at) && scan_take_label(parser, name);
}

static bool is_ellipsis_line(const char *at) {
    size_t length = length_if_at(at, "...") + length_if_at(at, "…");
    return length && scan_ends_line(scan_past_blanks(at + length));
}

void scan_skip_lines(Parser *parser) {
    scan_peek(parser);
    do {
        if (is_ellipsis_line(parser->cursor.at))
            scan_warning(parser, scan_place(parser), "something seems to be left out here");
        else if (!scan_ends_line(parser->cursor.at))
            return;
    } while (next_line(parser));
}

static bool is_silent(const Parser *parser) { return parser->abandoned || parser->tentative > 0; }

void scan_error(Parser *parser, Place place, const char *format, ...) {
    if (is_silent(parser)) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnose_error(parser->diagnostics, place, "%s", message);
}

void scan_warning(Parser *parser, Place place, const char *format, ...) {
    if (is_silent(parser)) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnose_warning(parser->diagnostics, place, "%s", message);
}

void scan_hint(Parser *parser, const char *hint) {
    if (!is_silent(parser)) diagnose_hint(parser->diagnostics, "%s", hint);
}

void scan_suggest(Parser *parser, const char *meant) {
    if (!is_silent(parser)) diagnose_suggest(parser->diagnostics, meant);
}

int scan_shown(Lexeme word) {
    if (word.length <= MOST_SHOWN) return (int)word.length;
    return (int)(g_utf8_prev_char(word.start + MOST_SHOWN) - word.start);
}

void scan_expected(Parser *parser, const char *wanted) {
    if (is_silent(parser)) return;
    if (scan_at_line_end(parser)) {
        scan_error(parser, scan_place(parser), "expected %s, but the line ends", wanted);
        return;
    }
    Lexeme found = scan_word_at(parser->cursor.at);
    if (!found.length) found.length = (size_t)(g_utf8_next_char(found.start) - found.start);
    scan_error(parser, scan_place(parser), "expected %s, but found \"%.*s\"", wanted,
               scan_shown(found), found.start);
}

void scan_abandon(Parser *parser) {
    parser->abandoned = true;
    Cursor *cursor = &parser->cursor;
    cursor->line_end += strlen(cursor->line_end);
    cursor->at = cursor->counted = cursor->line_end;
}

bool scan_deepen(Parser *parser, int *depth, int limit, const char *what) {
    if (*depth < limit) {
        (*depth)++;
        return true;
    }
    if (!parser->abandoned)
        diagnose_error(parser->diagnostics, scan_place(parser), "%s more than %d deep", what,
                       limit);
    scan_abandon(parser);
    return false;
}
