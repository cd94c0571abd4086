/* Parses OSL's text, with the placeholders and variants inside it. When something that began
 * like a placeholder turns out not to be one, what was read stays as text and is not read again,
 * which keeps the time linear. */
#include "scenes/languages/osl/parse.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <string.h>

/* Where a run of text stops. Its variants' arms share it. */
typedef struct {
    const char *end;
    bool in_string, in_block;
    int inner; /* curly quotes or braces that the text itself has opened */
} Bounds;

typedef struct {
    Piece **tail;
    const char *words; /* the start of the text that is not yet a piece */
} Pieces;

static Prose *parse_run(Parser *parser, Bounds *bounds, bool is_arm);

static Piece *add_piece(Parser *parser, Pieces *pieces, PieceKind kind) {
    Piece *piece = ARENA_NEW(parser->arena, Piece);
    piece->kind = kind;
    *pieces->tail = piece;
    pieces->tail = &piece->next;
    return piece;
}

static void add_words(Parser *parser, Pieces *pieces, const char *end) {
    if (end <= pieces->words) return;
    add_piece(parser, pieces, PIECE_WORDS)->words =
        arena_strndup(parser->arena, pieces->words, (size_t)(end - pieces->words));
    pieces->words = end;
}

/* Adds the text before `open`, and then a piece for the placeholder from `open` to the cursor. */
static Piece *add_placeholder(Parser *parser, Pieces *pieces, const char *open, PieceKind kind) {
    add_words(parser, pieces, open);
    pieces->words = parser->cursor.at;
    return add_piece(parser, pieces, kind);
}

/* Keeps the arms of a variant that is never closed as text, with the slashes between them. */
static void add_unclosed(Parser *parser, Pieces *pieces, const char *first_arm, const Prose *arm) {
    add_words(parser, pieces, first_arm);
    for (; arm; arm = arm->next) {
        *pieces->tail = arm->pieces;
        while (*pieces->tail) pieces->tail = &(*pieces->tail)->next;
        if (arm->next) add_piece(parser, pieces, PIECE_WORDS)->words = "/";
    }
    pieces->words = parser->cursor.at;
}

static bool take_within(Parser *parser, const Bounds *bounds, char mark) {
    if (parser->cursor.at >= bounds->end || *parser->cursor.at != mark) return false;
    parser->cursor.at++;
    return true;
}

/* variant = "<d" DIGITS ":" arm { "/" arm } ">" */
static void parse_variant(Parser *parser, Bounds *bounds, Pieces *pieces, Lexeme digits) {
    Place place = scan_place(parser);
    const char *open = parser->cursor.at, *first_arm = scan_after(digits) + 1;
    parser->cursor.at = first_arm;
    Prose *arms = NULL, **tail = &arms;
    int count = 0;
    do {
        *tail = parse_run(parser, bounds, true);
        tail = &(*tail)->next;
        count++;
    } while (take_within(parser, bounds, '/'));

    if (!take_within(parser, bounds, '>')) {
        scan_warning(parser, place, "this variant has no closing >, so it is kept as text");
        if (!parser->abandoned) add_unclosed(parser, pieces, first_arm, arms);
        return;
    }
    if (g_ascii_strtoll(digits.start, NULL, 10) != count)
        scan_warning(parser, place, "this variant says d%.*s but has %d alternative%s",
                     scan_shown(digits), digits.start, count, plural(count));
    Piece *piece = add_placeholder(parser, pieces, open, PIECE_VARIANT);
    piece->arms = arms;
    piece->arm_count = count;
}

/* Returns the end of a phrase: words without digits, joined by single spaces, hyphens or
 * apostrophes. */
static const char *past_phrase(const char *at) {
    const char *end = at;
    while (scan_starts_name(at)) {
        Lexeme word = scan_word_at(at);
        for (; at < scan_after(word); at++)
            if (g_ascii_isdigit(*at)) return end;
        end = at;
        at += *at == ' ' || *at == '-' ? 1 : scan_apostrophe_at(at);
    }
    return end;
}

/* How many phrases stand between slashes and before a >. Anything else gives 0. */
static int count_phrases(const char *at) {
    for (int count = 1;; count++) {
        const char *end = past_phrase(at);
        if (end == at || (*end != '/' && *end != '>')) return 0;
        if (*end == '>') return count;
        at = end + 1;
    }
}

static bool is_womans_pronoun(const Prose *arm) {
    Lexeme word = scan_word_at(arm->source);
    return scan_is(word, "she") || scan_is(word, "her") || scan_is(word, "hers") ||
           scan_is(word, "herself");
}

/* Parses a pair such as <his/her>. The man's form is stored first, whichever was written first. */
static void parse_gender(Parser *parser, Bounds *bounds, Pieces *pieces) {
    const char *open = parser->cursor.at++;
    Prose *first = parse_run(parser, bounds, true);
    take_within(parser, bounds, '/');
    Prose *second = parse_run(parser, bounds, true);
    take_within(parser, bounds, '>');
    bool swapped = is_womans_pronoun(first) && !is_womans_pronoun(second);
    Piece *piece = add_placeholder(parser, pieces, open, PIECE_GENDER);
    piece->arms = swapped ? second : first;
    piece->arms->next = swapped ? first : second;
    piece->arm_count = 2;
}

static bool parse_shown_value(Parser *parser, const Bounds *bounds, Pieces *pieces) {
    const char *open = parser->cursor.at++;
    if (!scan_starts_name(parser->cursor.at + (*parser->cursor.at == '.'))) return false;
    bool angle_ends = parser->angle_ends;
    parser->angle_ends = true;
    parser->tentative++;
    Expr *value = parse_value(parser);
    parser->tentative--;
    parser->angle_ends = angle_ends;
    if (!value || !take_within(parser, bounds, '>')) return false;
    parser->tallest = MAX(parser->tallest, value->height);
    add_placeholder(parser, pieces, open, PIECE_VALUE)->value = value;
    return true;
}

static void parse_placeholder(Parser *parser, Bounds *bounds, Pieces *pieces) {
    if (!scan_deepen(parser, &parser->brackets, LIMIT_NESTING, "placeholders are nested")) return;
    Place place = scan_place(parser);
    const char *inside = parser->cursor.at + 1;
    Lexeme digits = {inside + 1,
                     *inside == 'd' || *inside == 'D' ? strspn(inside + 1, "0123456789") : 0};
    int phrases = count_phrases(inside);
    if (digits.length && *scan_after(digits) == ':') {
        parse_variant(parser, bounds, pieces, digits);
    } else if (phrases == 2) {
        parse_gender(parser, bounds, pieces);
    } else if (phrases > 2) {
        scan_warning(parser, place, "these alternatives have no die, so they are kept as text");
        scan_hint(parser, "a variant looks like <d3:one/two/three>");
        parser->cursor.at++;
    } else if (!parse_shown_value(parser, bounds, pieces)) {
        scan_warning(parser, place, "this < opens no placeholder, so it is kept as text");
        scan_hint(parser, "placeholders look like <name>, <.goods>, <his/her> or <d2:one/two>");
    }
    parser->brackets--;
}

/* True at the quote or brace that ends the text. Counts those that the text itself opens. */
static bool closes(Bounds *bounds, const char *at) {
    bool opener = false;
    if (bounds->in_string) {
        if (!scan_quote_at(at)) return false;
        if (*at == '"') return true;
        opener = strncmp(at, "“", strlen("“")) == 0;
    } else {
        if (!bounds->in_block || (*at != '{' && *at != '}')) return false;
        opener = *at == '{';
    }
    if (!opener && !bounds->inner) return true;
    bounds->inner += opener ? 1 : -1;
    return false;
}

static void warn_of_lost_bracket(Parser *parser, const char *words) {
    /* Looks back from a > for the "d3:" of a variant, within the same plain text. */
    for (const char *at = parser->cursor.at - 1; at > words + 1 && *at != '>' && *at != '<'; at--) {
        if (*at != ':' || !g_ascii_isdigit(at[-1])) continue;
        while (at > words + 1 && g_ascii_isdigit(at[-1])) at--;
        if (at[-1] != 'd') continue;
        scan_warning(parser, scan_place(parser),
                     "this > ends a variant that has no <, so it is kept as text");
        return;
    }
}

static Prose *parse_run(Parser *parser, Bounds *bounds, bool is_arm) {
    Prose *prose = ARENA_NEW(parser->arena, Prose);
    prose->place = scan_place(parser);
    Cursor *cursor = &parser->cursor;
    const char *start = cursor->at;
    Pieces pieces = {&prose->pieces, start};
    while (cursor->at < bounds->end) {
        char c = *cursor->at;
        if ((is_arm && (c == '/' || c == '>')) || closes(bounds, cursor->at)) break;
        if (c == '<') {
            parse_placeholder(parser, bounds, &pieces);
            continue;
        }
        if (c == '>') warn_of_lost_bracket(parser, pieces.words);
        cursor->at++;
    }
    const char *end = parser->abandoned ? start : cursor->at;
    if (!is_arm && !bounds->in_string) end = scan_before_blanks(start, end);
    prose->source = arena_strndup(parser->arena, start, (size_t)(end - start));
    if (!prose->pieces && end > start)
        add_piece(parser, &pieces, PIECE_WORDS)->words = prose->source;
    else
        add_words(parser, &pieces, end);
    return prose;
}

Prose *parse_prose(Parser *parser, const char *end) {
    scan_peek(parser);
    Bounds bounds = {.end = end,
                     .in_block = parser->blocks && parser->block_line == parser->cursor.place.line};
    return parse_run(parser, &bounds, false);
}

Prose *parse_string(Parser *parser) {
    Place place = scan_place(parser);
    parser->cursor.at += scan_quote_at(parser->cursor.at);
    Bounds bounds = {.end = parser->cursor.line_end, .in_string = true};
    Prose *prose = parse_run(parser, &bounds, false);
    size_t quote = scan_quote_at(parser->cursor.at);
    parser->cursor.at += quote;
    if (quote) return prose;
    scan_error(parser, place, "this string has no closing quote on its line");
    return NULL;
}
