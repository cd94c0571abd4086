/* Classifies the next line of OSL by looking ahead at its shape. The parser never backtracks
 * over a line, so a mistake is reported by the rule that the writer had in mind. */
#include "scenes/languages/osl/parse.h"

#include <string.h>

const char *const SCRIPT_KEYWORDS[] = {"scene", "news", "code", "quest", NULL};

static const char *const COLON_WORDS[] = {
    "scene",   "news",   "code", "quest", "Advice", "text", "saga",       "music",
    "speaker", "weight", "win",  "lose",  "yes",    "no",   "NewChoices", NULL};
static const char *const COLON_KEYWORDS[] = {
    "scene:",   "news:",   "code:", "quest:", "Advice:", "text:", "saga:",       "music:",
    "speaker:", "weight:", "win:",  "lose:",  "yes:",    "no:",   "NewChoices:", NULL};
static const char *const BARE_KEYWORDS[] = {"response", "if",      "then",           "else", "test",
                                            "trigger",  "foreach", "SceneContinues", NULL};

static bool is_among(Lexeme word, const char *const *keywords) {
    for (; *keywords; keywords++)
        if (scan_is(word, *keywords)) return true;
    return false;
}

static const char *colon_keyword_meant(Lexeme word) {
    const char *nearest = scan_nearest(word, COLON_WORDS);
    for (size_t i = 0; COLON_WORDS[i]; i++)
        if (COLON_WORDS[i] == nearest) return COLON_KEYWORDS[i];
    return NULL;
}

const char *parse_keyword_meant(Lexeme word) {
    const char *with = colon_keyword_meant(word), *without = scan_nearest(word, BARE_KEYWORDS);
    if (!with || !without) return with ? with : without;
    return *scan_past_blanks(scan_after(word)) == ':' || is_among(word, COLON_WORDS) ? with
                                                                                     : without;
}

/* What follows the bracket that opens at `at`, or NULL if its line does not close it. */
static const char *after_bracket(const char *at) {
    bool in_string = false;
    for (; *at && *at != '\n'; at++) {
        if (*at == ']' && !in_string) return scan_past_blanks(at + 1);
        if ((*at == '"' || *at == *"“") && scan_quote_at(at)) in_string = !in_string;
    }
    return NULL;
}

bool parse_is_assigned(Lexeme word) {
    const char *next = scan_after(word);
    if (*next == '.' && scan_starts_name(next + 1)) return true;
    next = scan_past_blanks(next);
    return *next == '=' || (*next && strchr("+-*/", *next) && next[1] == '=');
}

static bool starts_response(const char *at) {
    Lexeme word = scan_word_at(at);
    if (!word.length || parse_is_assigned(word)) return false;
    if (scan_is(word, "response")) return true;
    const char *next = scan_past_blanks(scan_after(word));
    size_t digits = strspn(next, "0123456789");
    if (digits && next[digits] == ':') return !is_among(word, COLON_WORDS);
    return (*at == 'r' || *at == 'R') && *next != '(' &&
           scan_nearest(word, (const char *const[]){"response", NULL});
}

bool parse_starts_fork_arm(const char *at) {
    Lexeme word = scan_word_at(at);
    char next = *scan_past_blanks(scan_after(word));
    return (scan_is(word, "yes") || scan_is(word, "no")) && (next == ':' || next == '{');
}

bool parse_starts_statement(const char *at) {
    if (*at == '{' || *at == '[' || (*at == '.' && scan_starts_name(at + 1))) return true;
    Lexeme word = scan_word_at(at);
    if (!scan_starts_name(at)) return false;
    if (parse_is_assigned(word) || *scan_after(word) == '(') return true;
    const char *next = scan_past_blanks(scan_after(word));
    if (*next == ':') return parse_keyword_meant(word) != NULL;
    if (*next == '{' || *next == '[') return true;
    Lexeme second = scan_word_at(next);
    const char *third = scan_past_blanks(scan_after(second));
    if (scan_is(word, "test")) return *third == '(' || scan_is(scan_word_at(third), "vs");
    if (scan_is(word, "foreach") || scan_is(word, "SceneContinues")) return true;
    return scan_is(word, "trigger") && *third != '.' &&
           (!scan_starts_name(third) || memchr(second.start, '_', second.length));
}

const char *parse_find_recommendation(const char *at, const char *line_end) {
    while ((at = memchr(at, '[', (size_t)(line_end - at)))) {
        const char *open = at++;
        at += strspn(at, "0123456789, ");
        if (*at == ']' && g_ascii_isdigit(open[1]) && scan_ends_line(scan_past_blanks(at + 1)))
            return open;
    }
    return NULL;
}

/* Whether the text reads as a sentence, and could not be a mistyped statement. */
static bool reads_as_prose(const char *at, const char *line_end) {
    if (scan_ends_line(at) || parse_starts_statement(at) || starts_response(at)) return false;
    const char *last = g_utf8_prev_char(scan_before_blanks(at, line_end));
    if (strchr(".!?", *last) || scan_quote_at(last) || g_utf8_get_char(last) == 0x2026) return true;
    Lexeme word = scan_word_at(at);
    const char *next = scan_past_blanks(scan_after(word));
    return !parse_keyword_meant(word) && !scan_ends_line(next) && !strchr("+-*/:(", *next) &&
           !g_ascii_isdigit(*next);
}

/* True where the line says that it is advice: by its digits, or by Default or Priority. */
static bool is_marked_advice(const char *open, const char *rest, const char *line_end) {
    Lexeme word = scan_word_at(rest);
    if (starts_response(rest)) return false;
    if (is_among(word, COLON_WORDS) && *scan_after(word) == ':') return false;
    const char *digits = parse_find_recommendation(rest, line_end);
    if (digits && !memchr(rest, '#', (size_t)(digits - rest))) return true;
    if (parse_starts_statement(rest)) return false;
    if (digits || scan_is(scan_word_at(scan_past_blanks(open + 1)), "default")) return true;
    const char *end = scan_before_blanks(open, scan_before_blanks(open, rest) - 1);
    size_t length = strlen("priority");
    return (size_t)(end - open) > length + 1 && end[-(ptrdiff_t)length - 1] == ' ' &&
           scan_is((Lexeme){end - length, length}, "priority");
}

static bool could_be_advice(const Cursor *line) {
    const char *rest = *line->at == '[' ? after_bracket(line->at) : NULL;
    return rest && (is_marked_advice(line->at, rest, line->line_end) ||
                    reads_as_prose(rest, line->line_end));
}

/* Classifies a line that starts with a word as LINE_HEADER, LINE_ADVICE_HEADING or
 * LINE_STATEMENT. */
static LineKind kind_of_heading(const char *at) {
    Lexeme word = scan_word_at(at);
    const char *next = scan_past_blanks(scan_after(word));
    if (*next != ':') {
        if (scan_ends_line(next) && scan_is(word, "advice")) return LINE_ADVICE_HEADING;
        bool lacks_colon = scan_starts_name(next) && is_among(word, SCRIPT_KEYWORDS) &&
                           scan_ends_line(scan_past_blanks(scan_after(scan_word_at(next))));
        return lacks_colon ? LINE_HEADER : LINE_STATEMENT;
    }
    if (!is_among(word, COLON_WORDS)) {
        const char *meant = scan_nearest(word, COLON_WORDS);
        const char *name_end = scan_after(scan_word_at(scan_past_blanks(next + 1)));
        if (!meant || !scan_ends_line(scan_past_blanks(name_end))) return LINE_STATEMENT;
        word = (Lexeme){meant, strlen(meant)};
    }
    if (is_among(word, SCRIPT_KEYWORDS)) return LINE_HEADER;
    return scan_is(word, "advice") ? LINE_ADVICE_HEADING : LINE_STATEMENT;
}

/* Advice ends a script. So a line that might be either advice or a mistyped statement is advice
 * only if all the lines after it might be too. */
static bool only_advice_follows(Parser *parser) {
    if (parser->cursor.at < parser->advice_end) return parser->advice_ends_script;
    if (!could_be_advice(&parser->cursor)) return false;
    Parser ahead = *parser;
    while (could_be_advice(&ahead.cursor)) {
        ahead.cursor.at = ahead.cursor.line_end;
        scan_skip_lines(&ahead);
    }
    parser->advice_end = ahead.cursor.at;
    parser->advice_ends_script =
        !*ahead.cursor.at || kind_of_heading(ahead.cursor.at) == LINE_HEADER;
    return parser->advice_ends_script;
}

static LineKind kind_of_bracketed(Parser *parser) {
    const Cursor *line = &parser->cursor;
    const char *rest = after_bracket(line->at);
    if (!rest) {
        /* A response whose guard lost its ] is still a response. */
        for (const char *at = line->at; at < line->line_end; at++)
            if (*at == ' ' && scan_is(scan_word_at(at + 1), "response")) return LINE_RESPONSE;
        return LINE_STATEMENT;
    }
    if (starts_response(rest)) return LINE_RESPONSE;
    /* Advice has a line to itself, outside all braces. */
    if (parser->blocks || parser->in_snippet || parser->closed_line == line->place.line)
        return LINE_STATEMENT;
    return is_marked_advice(line->at, rest, line->line_end) || only_advice_follows(parser)
               ? LINE_ADVICE
               : LINE_STATEMENT;
}

LineKind parse_next_line(Parser *parser) {
    if (diagnostics_hopeless(parser->diagnostics)) scan_abandon(parser);
    scan_skip_lines(parser);
    const char *at = parser->cursor.at;
    parser->line_found = at;
    if (!*at) return LINE_END;
    if (*at == '}') return LINE_CLOSE;
    if (*at == '[') return kind_of_bracketed(parser);
    if (!scan_starts_name(at)) return LINE_STATEMENT;
    return starts_response(at) ? LINE_RESPONSE : kind_of_heading(at);
}

static bool is_attribute_word(Lexeme word) {
    return is_among(word, (const char *const[]){"left", "right", "center", "centre", NULL}) ||
           scan_nearest(word, (const char *const[]){"mayRepeat", "oncePerGeneration", NULL});
}

static bool condition_is_attribute(Parser *parser) {
    const char *rest = after_bracket(parser->cursor.at);
    if (!rest) return kind_of_bracketed(parser) != LINE_RESPONSE;
    if (!scan_ends_line(rest)) {
        Lexeme word = scan_word_at(rest);
        const char *next = scan_past_blanks(scan_after(word));
        return *rest == ',' || *rest == '@' ||
               (is_attribute_word(word) && (*next == ',' || scan_ends_line(next)));
    }
    Parser ahead = *parser;
    ahead.cursor.at = rest;
    scan_skip_lines(&ahead);
    return !parse_starts_fork_arm(ahead.cursor.at);
}

bool parse_at_attributes(Parser *parser) {
    const char *at = parser->cursor.at;
    if (*at == '@' || *at == ',') return true;
    if (*at == '[') return condition_is_attribute(parser);
    Lexeme word = scan_word_at(at);
    if (!word.length) return false;
    const char *next = scan_after(word);
    while (*next == '.' || *next == '-' || *next == '/') next = scan_after(scan_word_at(next + 1));
    next = scan_past_blanks(next);
    if (*next == ',') return true;
    if (*next != '[' && *next != '@' && !scan_ends_line(next)) return false;
    /* A lone word is the art's name only if it has a number, which no misspelt keyword does. */
    return is_attribute_word(word) || g_ascii_isdigit(scan_after(word)[-1]);
}
