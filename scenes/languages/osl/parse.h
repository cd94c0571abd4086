/* OSL's parser: recursive descent straight from characters (scan.h) to the AST. A comment above
 * a function gives the rule of the grammar that it parses.
 *
 *   parse_script.c      whole scripts and their headers
 *   parse_lines.c       tells which kind of line comes next
 *   parse_statement.c   statements and blocks
 *   parse_menu.c        responses and advice
 *   parse_expression.c  expressions
 *   parse_prose.c       text and its placeholders
 *
 * A function that returns NULL or false has reported why, and leaves the cursor at the mistake.
 * The parser then skips to the next line and goes on, so that one run reports many mistakes. */
#pragma once

#include "scenes/languages/osl/scan.h"

/* parse_expression.c */
Expr *parse_value(Parser *parser);
/* A value with no operator outside brackets: what can be assigned to or called. */
Expr *parse_operand(Parser *parser);
/* "[" expr "]" */
Expr *parse_condition(Parser *parser);
/* Reports what follows a whole value in place of `wanted`, with a hint for a foreign operator. */
void parse_expected_after_value(Parser *parser, const char *wanted);

/* parse_prose.c */
/* Trimmed text up to `end`, or up to the } of a block that was opened on this line. */
Prose *parse_prose(Parser *parser, const char *end);
/* From its opening quote. */
Prose *parse_string(Parser *parser);

/* parse_lines.c */
typedef enum {
    LINE_END, /* of the text */
    LINE_CLOSE,
    LINE_HEADER,
    LINE_RESPONSE,
    LINE_ADVICE_HEADING,
    LINE_ADVICE,
    LINE_STATEMENT, /* or anything else */
} LineKind;

/* In the order of ScriptKind, and NULL-terminated. */
extern const char *const SCRIPT_KEYWORDS[];

/* Moves to the next thing to read, and says what it is. A misspelt header, heading or response
 * counts as one, so that the lines after it are read as they were meant. */
LineKind parse_next_line(Parser *parser);
bool parse_at_attributes(Parser *parser);
/* These look at text and move nothing. */
/* True if what follows a word makes it the start of an assignment. */
bool parse_is_assigned(Lexeme word);
bool parse_starts_fork_arm(const char *at);
bool parse_starts_statement(const char *at);
/* The [ of the digits that close a line of advice, or NULL. */
const char *parse_find_recommendation(const char *at, const char *line_end);
/* The keyword, with its colon if it takes one, that a line's first word may be meant for. */
const char *parse_keyword_meant(Lexeme word);

/* parse_statement.c */
/* Statements, up to a line that is none. */
Stmt *parse_body(Parser *parser);
/* From its opening brace. */
Stmt *parse_block(Parser *parser);
/* Reports a } that closes nothing, and passes over it. */
void parse_stray_brace(Parser *parser);

/* parse_menu.c */
Response *parse_responses(Parser *parser);
/* One line, from its opening bracket. */
Advice *parse_advice(Parser *parser);
