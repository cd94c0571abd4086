/* Parses the menu of an OSL script by recursive descent: its responses, and the lines of advice
 * that recommend them. */
#include "scenes/languages/osl/parse.h"

#include <string.h>

enum { MOST_DIGITS = 9 }; /* a response's number is an int */

/* A label runs to the end of its line, unless the response's block plainly opens there. */
static const char *label_end(const Cursor *cursor) {
    const char *brace = memchr(cursor->at, '{', (size_t)(cursor->line_end - cursor->at));
    for (; brace; brace = memchr(brace + 1, '{', (size_t)(cursor->line_end - brace - 1))) {
        const char *next = scan_past_blanks(brace + 1);
        if (scan_ends_line(next) || *next == '}' || parse_starts_statement(next)) return brace;
    }
    return cursor->line_end;
}

static bool parse_guard(Parser *parser, Response *response) {
    response->guard = parse_condition(parser);
    if (response->guard) return true;
    Cursor *cursor = &parser->cursor;
    while (cursor->at < cursor->line_end && *cursor->at != ']' &&
           !scan_is((Lexeme){cursor->at, strlen("response")}, "response"))
        cursor->at++;
    scan_take(parser, "]");
    return false;
}

/* [ "[" expr "]" ] "response" [ INT ":" ] LABEL */
static bool parse_heading(Parser *parser, Response *response) {
    bool is_valid = *parser->cursor.at != '[' || parse_guard(parser, response);
    if (!scan_take_word(parser, "response")) {
        Lexeme word = scan_word_at(parser->cursor.at);
        if (is_valid) {
            scan_error(parser, scan_place(parser), "no statement starts with \"%.*s\"",
                       scan_shown(word), word.start);
            scan_suggest(parser, "response");
        }
        parser->cursor.at = scan_after(word);
        is_valid = false;
    }
    scan_peek(parser);
    const char *at = parser->cursor.at;
    size_t digits = strspn(at, "0123456789");
    const char *colon = scan_past_blanks(at + digits);
    if (*colon == ':') {
        if (digits > MOST_DIGITS) {
            scan_error(parser, scan_place(parser), "a response's number has at most %d digits",
                       MOST_DIGITS);
            is_valid = false;
        } else if (digits) {
            response->number = (int)g_ascii_strtoll(at, NULL, 10);
        }
        parser->cursor.at = colon + 1;
    }
    response->label = parse_prose(parser, label_end(&parser->cursor));
    return is_valid;
}

static Stmt *parse_response_body(Parser *parser) {
    scan_skip_lines(parser);
    if (*parser->cursor.at != '{') return parse_body(parser);
    int errors = parser->diagnostics->errors;
    Stmt *body = parse_block(parser);
    if (parse_next_line(parser) != LINE_STATEMENT) return body;

    Place place = scan_place(parser);
    parse_body(parser);
    if (errors == parser->diagnostics->errors) {
        scan_error(parser, place, "this statement is outside the braces of the response above it");
        scan_hint(parser, "move it inside them, or before the first response");
    }
    return body;
}

static bool claim_number(Parser *parser, GHashTable *taken, Response *response) {
    const Response *earlier = g_hash_table_lookup(taken, &response->number);
    if (!earlier) return g_hash_table_insert(taken, &response->number, response);
    scan_error(parser, response->place, "this menu already has a response %d, on line %d",
               response->number, earlier->place.line);
    scan_hint(parser, "give each its own number; one with none is numbered by its position");
    return false;
}

Response *parse_responses(Parser *parser) {
    if (parse_next_line(parser) != LINE_RESPONSE) return NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_int_hash, g_int_equal);
    Response *responses = NULL, **tail = &responses;
    for (int position = 1; parse_next_line(parser) == LINE_RESPONSE; position++) {
        Response *response = ARENA_NEW(parser->arena, Response);
        response->place = scan_place(parser);
        response->number = position;
        bool is_valid = parse_heading(parser, response) && claim_number(parser, taken, response);
        response->body = parse_response_body(parser);
        if (!is_valid) continue;
        *tail = response;
        tail = &response->next;
    }
    return responses;
}

static const char *digits_in(Parser *parser, const char *bracket) {
    size_t length = strcspn(bracket, "]");
    char *digits = arena_alloc(parser->arena, length), *next = digits;
    for (size_t i = 0; i < length; i++)
        if (g_ascii_isdigit(bracket[i])) *next++ = bracket[i];
    return digits;
}

/* advice = "[" expr [ "Priority" ] "]" PROSE [ "[" DIGITS "]" ] */
Advice *parse_advice(Parser *parser) {
    Advice *advice = ARENA_NEW(parser->arena, Advice);
    advice->place = scan_place(parser);
    parser->cursor.at++;
    Expr *condition = parse_value(parser);
    if (!condition) return NULL;
    if (condition->kind != EXPR_NAME || !g_str_equal(condition->name.key, "default"))
        advice->condition = condition;
    advice->priority = scan_take_word(parser, "priority");
    if (!scan_take(parser, "]")) {
        parse_expected_after_value(parser, "\"]\"");
        return NULL;
    }
    const char *bracket = parse_find_recommendation(parser->cursor.at, parser->cursor.line_end);
    advice->recommends = bracket ? digits_in(parser, bracket) : "";
    advice->prose = parse_prose(parser, bracket ? bracket : parser->cursor.line_end);
    return advice;
}
