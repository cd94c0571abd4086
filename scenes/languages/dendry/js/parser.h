/* What the parts of the JavaScript parser share: tokens.c, parse_expression.c and
 * parse_statement.c. It is a recursive descent with one token of lookahead. After the first mistake
 * every token is the end of the text, so that all loops stop and no caller need check. */
#pragma once

#include "scenes/languages/dendry/js/nodes.h"

typedef enum {
    JS_TOKEN_END,
    JS_TOKEN_WORD, /* a name or a keyword */
    JS_TOKEN_SIGN,
    JS_TOKEN_NUMBER,
    JS_TOKEN_BIG_INTEGER,
    JS_TOKEN_STRING,
} JsTokenKind;

typedef struct {
    JsTokenKind kind;
    const char *text;
    double number;
    const char *start;
    Place place;
    bool starts_line;
} JsToken;

/* What `break` and `continue` can name. */
typedef struct JsLabel {
    const char *name;
    bool is_loop;
    const struct JsLabel *outer;
} JsLabel;

/* What holds inside the function that is being read. */
typedef struct {
    const JsLabel *labels;
    bool can_break, can_continue, can_await, can_yield;
} JsContext;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *at; /* just after `token`, in text that ends with a zero */
    Place place;    /* of `at` */
    JsToken token;
    const char *previous_end; /* of the token before */
    JsContext context;
    bool in_ends_expression; /* as it does in the head of a `for` */
    /* A default such as {a = 1} that has not yet turned out to be part of a pattern. */
    const JsNode *loose_default;
    int nesting;
    bool failed;
} JsParser;

/* tokens.c */

void js_fail(JsParser *p, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Says that the present token is not what was `wanted`. */
void js_fail_expecting(JsParser *p, const char *wanted);
void js_advance(JsParser *p);
/* The token after the present one. */
JsToken js_peek(const JsParser *p);
/* Whether the token is that sign or word. */
bool js_token_is(const JsToken *token, const char *text);
bool js_at(const JsParser *p, const char *text);
bool js_accept(JsParser *p, const char *text);
void js_expect(JsParser *p, const char *text);
/* Whether a list that ends with `closer` goes on. */
bool js_before(const JsParser *p, const char *closer);
/* Whether the token is a word that is not reserved. */
bool js_token_is_name(const JsToken *token);
/* Only the grammar tells these two from other tokens. The first reads on from a slash. The second
 * reads on from a backquote or closing brace, and says whether a ${ ended the words. */
void js_scan_regex(JsParser *p, JsNode *regex);
bool js_scan_template(JsParser *p, const char **words);

/* A node that starts at the present token, and the same node once its last token is passed. */
JsNode *js_begin(JsParser *p, JsNodeKind kind);
JsNode *js_finish(const JsParser *p, JsNode *node);
/* Counts a level of recursion, which the caller takes off `nesting` again. */
void js_nest(JsParser *p);

/* parse_expression.c */

JsNode *js_parse_expression(JsParser *p);
JsNode *js_parse_assignment(JsParser *p); /* an expression with no commas */
JsNode *js_parse_binding(JsParser *p);    /* a name or a pattern */
/* Checks that an expression can be assigned to, or with `declares` that it can be declared. */
void js_check_target(JsParser *p, const JsNode *target, bool declares);
/* From `function` or `async`, and from `class`. They give the name, or NULL. */
JsNode *js_parse_function(JsParser *p, const char **name);
JsNode *js_parse_class(JsParser *p, const char **name);
bool js_at_function(const JsParser *p);

/* parse_statement.c */

JsNode *js_parse_block(JsParser *p);
