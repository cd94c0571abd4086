/* The scanner of OSL: the parser's state, and functions that read words and marks on demand.
 * There is no stream of tokens, since only the grammar knows whether the rest of a line is code
 * or prose. */
#pragma once

#include "scenes/ast/syntax.h"

/* A position in the text. To look ahead, save a copy and put it back afterwards. */
typedef struct {
    const char *at;
    const char *line_end; /* at the line's \n, or the end of the text */
    const char *counted;  /* `place` is that of this character, so columns are counted once */
    Place place;
} Cursor;

typedef struct {
    Cursor cursor;
    const char *text;
    int32_t margin; /* the column in which each line starts */
    Arena *arena;
    Diagnostics *diagnostics;
    bool joins_lines; /* line ends count as spaces */
    bool abandoned;   /* nothing more is read or reported */

    /* Expressions. */
    int brackets;    /* depth of brackets, signs and placeholders */
    int tentative;   /* above 0 in a placeholder, where a mistake only makes it text */
    bool angle_ends; /* < and > are not comparisons here */
    int tallest;     /* height of the tallest placeholder in the present string */

    /* Statements. */
    int nesting, else_ifs;
    int blocks;             /* braces now open */
    int32_t block_line;     /* of the innermost */
    int32_t closed_line;    /* of the latest } */
    const char *blamed;     /* the line for which an open brace was last reported */
    int forgiven_braces;    /* blocks that were ended early, whose } may yet come */
    const char *advice_end; /* of the latest run of lines that could be advice */
    bool advice_ends_script;
    const char *line_found; /* where the latest search for a line stopped */
    bool in_snippet;        /* there are only statements: no headers or advice */
} Parser;

/* A stretch of the source text. It does not end with a NUL. */
typedef struct {
    const char *start;
    size_t length;
} Lexeme;

Parser scan_start(Snippet snippet, Arena *arena, Diagnostics *diagnostics);
Place scan_place(Parser *parser);

/* These look at text and move nothing. Most of the parser's time goes to the first few, so their
 * plain ASCII cases are inline. */
const char *scan_past_rare_blanks(const char *at);
const char *scan_past_rare_letters(const char *at);

static inline const char *scan_past_blanks(const char *at) {
    while (*at == ' ') at++;
    return (*at > ' ' && *at <= '~') || *at == '\n' ? at : scan_past_rare_blanks(at);
}

/* Letters, digits and underscores; empty if there are none. */
static inline Lexeme scan_word_at(const char *at) {
    const char *end = at;
    while (g_ascii_isalnum(*end) || *end == '_') end++;
    if ((unsigned char)*end >= 0x80) end = scan_past_rare_letters(end);
    return (Lexeme){at, (size_t)(end - at)};
}

static inline bool scan_starts_name(const char *at) {
    if ((unsigned char)*at < 0x80) return g_ascii_isalpha(*at) || *at == '_';
    return g_unichar_isalpha(g_utf8_get_char(at));
}

/* Whether the word is that keyword, in any letter case. */
static inline bool scan_is(Lexeme word, const char *keyword) {
    /* Keywords are letters alone, which differ from their capitals in one bit. */
    size_t i = 0;
    for (; i < word.length && keyword[i]; i++)
        if (((unsigned char)word.start[i] | 0x20U) != ((unsigned char)keyword[i] | 0x20U))
            return false;
    return i == word.length && !keyword[i];
}

const char *scan_before_blanks(const char *start, const char *end);
/* The keyword that the word may be a misspelling of, or NULL. The list ends with NULL. */
const char *scan_nearest(Lexeme word, const char *const *keywords);
/* The length in bytes of such a mark, straight or curly, or 0. */
size_t scan_quote_at(const char *at);
size_t scan_apostrophe_at(const char *at);
static inline const char *scan_after(Lexeme word) { return word.start + word.length; }
static inline bool scan_ends_line(const char *at) { return !*at || *at == '\n' || *at == '#'; }

/* These skip blanks first. Each scan_take function moves the cursor only if it finds what it is
 * asked for, and returns whether it did. */
char scan_peek(Parser *parser);
bool scan_at_line_end(Parser *parser);
bool scan_take(Parser *parser, const char *mark);
bool scan_take_word(Parser *parser, const char *keyword);
bool scan_take_name(Parser *parser, Name *name);
/* The same, but it may start with a digit. */
bool scan_take_label(Parser *parser, Name *name);

/* Moves to the next thing to read, past comments and empty lines. */
void scan_skip_lines(Parser *parser);

void scan_error(Parser *parser, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void scan_warning(Parser *parser, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void scan_hint(Parser *parser, const char *hint);
void scan_suggest(Parser *parser, const char *meant);
/* Reports what stands at the cursor in place of `wanted`. */
void scan_expected(Parser *parser, const char *wanted);
/* How much of a word a message quotes, for "%.*s". */
int scan_shown(Lexeme word);

/* Counts one more level. Past the limit it reports that, abandons the text and gives false. */
bool scan_deepen(Parser *parser, int *depth, int limit, const char *what);
void scan_abandon(Parser *parser);
