/* Parses logic by recursive descent into the JavaScript that the engine would translate it to.
 * Where the engine's own parser drops part of a command, so does this one, with a warning. After a
 * mistake the parser stands at the end, so that every loop stops, and the tree is thrown away. */
#include "model/limits.h"
#include "scenes/languages/dendry/read/logic_tokens.h"

#include <string.h>

typedef struct {
    DryReader *reader;
    DryUse use;
    const LogicToken *next, *end;
    int depth;
    bool has_failed;
    const LogicToken *last_else, *last_trailing_if;
} Parser;

/* The grammar keeps conditions apart from arithmetic, which cannot take one as an operand. */
typedef struct {
    JsNode *node;
    bool is_condition;
} Term;

static void fail(Parser *parser, const LogicToken *at, const char *message, const char *hint) {
    if (!parser->has_failed) {
        diagnose_error(parser->reader->diagnostics, at->place, "%s", message);
        if (hint) diagnose_hint(parser->reader->diagnostics, "%s", hint);
    }
    parser->has_failed = true;
    parser->next = parser->end;
}

static void fail_expecting(Parser *parser, const char *wanted) {
    const LogicToken *at = parser->next;
    const char *hint = NULL;
    if (at->kind == LOGIC_NUMBER && *at->text.start == '-')
        hint = "a minus that touches a digit belongs to the number, so put a space after it";
    else if (at->kind == LOGIC_ADD && *at->text.start == '-')
        hint = "only a number can be negative, so write \"0 - x\"";
    else if (at->kind == LOGIC_STRING)
        hint = "a string can only be given to a quality, or compared with one on its left";
    else if (at->kind == LOGIC_BOOLEAN)
        hint = "true and false can stand only alone, or after \"quality =\"";
    else if (at->kind == LOGIC_NAME && parser->use.kind == DRY_ACTION)
        hint = "is a semicolon missing?";
    g_autofree char *message =
        at->kind == LOGIC_END
            ? g_strdup_printf("expected %s here", wanted)
            : g_strdup_printf("expected %s, but found \"%.*s\"", wanted, DRY_QUOTE(at->text));
    fail(parser, at, message, hint);
}

static bool take(Parser *parser, LogicTokenKind kind) {
    if (parser->next->kind != kind) return false;
    parser->next++;
    return true;
}

static void expect(Parser *parser, LogicTokenKind kind, const char *wanted) {
    if (!take(parser, kind)) fail_expecting(parser, wanted);
}

static void descend(Parser *parser) {
    if (++parser->depth > LIMIT_NESTING)
        fail(parser, parser->next, "this logic is nested more deeply than the limit allows", NULL);
}

/* ---- nodes ---- */

/* A node for the tokens from `first` to the last one taken. */
static JsNode *node(Parser *parser, const LogicToken *first, JsNode parts) {
    JsNode *made = ARENA_NEW(parser->reader->arena, JsNode);
    *made = parts;
    made->place = first->place;
    made->source = first->text.start;
    made->source_length =
        parser->next > first ? (int)(parser->next[-1].text.end - first->text.start) : 0;
    return made;
}

static JsNode *binary(Parser *parser, const LogicToken *first, JsNode *a, const char *sign,
                      JsNode *b) {
    return node(parser, first, (JsNode){JS_NODE_BINARY, .text = sign, .a = a, .b = b});
}

static const char *text_of(Parser *parser, const LogicToken *token) {
    return dry_copy(parser->reader, token->text);
}

/* object[name], for the name that was just taken. */
static JsNode *member(Parser *parser, const char *object) {
    const LogicToken *name = parser->next - 1;
    JsNode *a = node(parser, name, (JsNode){JS_NODE_NAME, .text = object});
    JsNode *b = node(parser, name, (JsNode){JS_NODE_STRING, .text = text_of(parser, name)});
    return node(parser, name, (JsNode){JS_NODE_MEMBER, .a = a, .b = b});
}

/* Takes a string or a boolean. The engine pastes a string into JavaScript, escapes and all. */
static JsNode *literal(Parser *parser) {
    DryReader *reader = parser->reader;
    const LogicToken *token = parser->next++;
    if (token->kind == LOGIC_BOOLEAN)
        return node(
            parser, token,
            (JsNode){JS_NODE_BOOLEAN, .number = g_ascii_tolower(*token->text.start) == 't'});
    char *quoted = dry_find(token->text, "\n") ? dry_copy_line(reader, token->text)
                                               : dry_copy(reader, token->text);
    const char *text = arena_strndup(reader->arena, quoted + 1, strlen(quoted) - 2);
    if (strchr(text, '\\')) {
        JsNode *block =
            js_parse(quoted, strlen(quoted), token->place, reader->arena, reader->diagnostics);
        if (block) text = block->list->a->text;
    }
    return node(parser, token, (JsNode){JS_NODE_STRING, .text = text});
}

/* ---- arithmetic ---- */

static Term conjunction(Parser *parser);

static JsNode *as_number(Parser *parser, const LogicToken *first, Term term) {
    if (term.is_condition)
        fail(parser, first, "a condition cannot be used as a number", "give it to a quality first");
    return term.node;
}

static JsNode *visits(Parser *parser) {
    DryReader *reader = parser->reader;
    const LogicToken *token = parser->next++;
    DrySlice id = {token->text.start + 1, token->text.end};
    JsNode *count = node(parser, token, (JsNode){JS_NODE_VISITS, .text = dry_copy(reader, id)});
    if (parser->use.has_relative_ids) {
        const DryTarget *target = dry_resolve(reader, id);
        if (!target) return count;
        count->text = target->name;
    }
    DryVisitsRead read = {count, parser->use.has_relative_ids};
    g_array_append_val(reader->visits, read);
    return count;
}

/* Logic can call only the engine's methods. */
static JsNode *call(Parser *parser) {
    const LogicToken *name = parser->next - 1;
    JsNode made = {JS_NODE_CALL, .a = member(parser, "this")}, **end = &made.list;
    parser->next++;
    if (take(parser, LOGIC_CLOSE)) return node(parser, name, made);
    do {
        *end = conjunction(parser).node;
        end = &(*end)->next;
    } while (take(parser, LOGIC_COMMA));
    expect(parser, LOGIC_CLOSE, "\")\"");
    return node(parser, name, made);
}

static Term factor(Parser *parser) {
    const LogicToken *first = parser->next;
    if (first->kind == LOGIC_SCENE) return (Term){visits(parser), false};
    if (take(parser, LOGIC_OPEN)) {
        Term inside = conjunction(parser);
        expect(parser, LOGIC_CLOSE, "\")\"");
        return inside;
    }
    JsNode made = {.kind = JS_NODE_NUMBER};
    if (take(parser, LOGIC_NAME)) {
        if (parser->next->kind == LOGIC_OPEN) return (Term){call(parser), false};
        made = (JsNode){JS_NODE_QUALITY, .text = text_of(parser, first)};
    } else if (take(parser, LOGIC_NUMBER)) {
        /* The engine prints the number into its JavaScript, which turns -0 into 0. */
        made.number = g_ascii_strtod(text_of(parser, first), NULL) + 0.0;
    } else {
        fail_expecting(parser, "a number or a quality");
    }
    return (Term){node(parser, first, made), false};
}

/* Operands with signs of one kind between them, grouped from the left. */
static Term chain(Parser *parser, LogicTokenKind kind, Term (*operand)(Parser *)) {
    const LogicToken *first = parser->next;
    Term left = operand(parser);
    while (take(parser, kind)) {
        const LogicToken *second = parser->next;
        JsNode *right = as_number(parser, second, operand(parser));
        left.node = binary(parser, first, as_number(parser, first, left),
                           text_of(parser, second - 1), right);
    }
    return left;
}

static Term product(Parser *parser) { return chain(parser, LOGIC_MULTIPLY, factor); }
static Term sum(Parser *parser) { return chain(parser, LOGIC_ADD, product); }

static JsNode *arithmetic(Parser *parser) {
    const LogicToken *first = parser->next;
    return as_number(parser, first, sum(parser));
}

/* ---- conditions ---- */

static JsNode *as_condition(Parser *parser, Term term) {
    if (term.is_condition) return term.node;
    JsNode *zero = ARENA_NEW(parser->reader->arena, JsNode);
    JsNode *test = ARENA_NEW(parser->reader->arena, JsNode);
    *zero = (JsNode){JS_NODE_NUMBER, .place = term.node->place};
    *test = (JsNode){JS_NODE_BINARY, term.node->place, term.node->source, term.node->source_length,
                     .text = "!==",  .a = term.node,   .b = zero};
    return test;
}

static bool compares_with_literal(const LogicToken *first) {
    if (first->kind != LOGIC_NAME) return false;
    if (first[1].kind == LOGIC_COMPARE) return first[2].kind == LOGIC_STRING;
    return first[1].kind == LOGIC_EQUALS &&
           (first[2].kind == LOGIC_STRING || first[2].kind == LOGIC_BOOLEAN);
}

/* Beside a string or a boolean, a quality is read raw and = is loose. Otherwise = is strict. */
static Term comparison(Parser *parser) {
    const LogicToken *first = parser->next;
    if (compares_with_literal(first)) {
        parser->next++;
        JsNode *quality = member(parser, "Q");
        const LogicToken *sign = parser->next++;
        const char *text = sign->kind == LOGIC_EQUALS ? "==" : text_of(parser, sign);
        return (Term){binary(parser, first, quality, text, literal(parser)), true};
    }
    Term left = sum(parser);
    const LogicToken *sign = parser->next;
    if (!take(parser, LOGIC_EQUALS) && !take(parser, LOGIC_COMPARE)) return left;
    const char *text = sign->kind == LOGIC_EQUALS ? "===" : text_of(parser, sign);
    JsNode *number = as_number(parser, first, left);
    return (Term){binary(parser, first, number, text, arithmetic(parser)), true};
}

static Term negation(Parser *parser) {
    const LogicToken *first = parser->next;
    if (!take(parser, LOGIC_NOT)) return comparison(parser);
    JsNode *operand = as_condition(parser, comparison(parser));
    return (Term){node(parser, first, (JsNode){JS_NODE_UNARY, .text = "!", .a = operand}), true};
}

static Term joined(Parser *parser, LogicTokenKind kind, const char *sign,
                   Term (*operand)(Parser *)) {
    const LogicToken *first = parser->next;
    Term left = operand(parser);
    while (take(parser, kind)) {
        JsNode *right = as_condition(parser, operand(parser));
        left = (Term){binary(parser, first, as_condition(parser, left), sign, right), true};
    }
    return left;
}

static Term disjunction(Parser *parser) { return joined(parser, LOGIC_OR, "||", negation); }

/* `or` binds more tightly than `and`. */
static Term conjunction(Parser *parser) {
    descend(parser);
    Term term = joined(parser, LOGIC_AND, "&&", disjunction);
    parser->depth--;
    return term;
}

static JsNode *condition(Parser *parser) { return as_condition(parser, conjunction(parser)); }

static JsNode *lone_boolean(Parser *parser) {
    JsNode *value = literal(parser);
    if (g_ascii_islower(*value->source)) return value;
    value->number = parser->use.if_it_throws;
    diagnose_warning(parser->reader->diagnostics, value->place,
                     "Dendry fails on a lone %.*s, and counts the condition as %s",
                     value->source_length, value->source, value->number != 0 ? "true" : "false");
    diagnose_hint(parser->reader->diagnostics, "write it in lower case");
    return value;
}

/* ---- commands ---- */

static JsNode *assignment(Parser *parser) {
    const LogicToken *first = parser->next;
    if (!take(parser, LOGIC_NAME)) {
        fail_expecting(parser, "a command, such as \"gold += 1\"");
        return node(parser, first, (JsNode){.kind = JS_NODE_BLOCK});
    }
    JsNode *target = member(parser, "Q"), *value;
    if (parser->next->kind == LOGIC_MODIFY) {
        JsNode *old = node(parser, first, (JsNode){JS_NODE_QUALITY, .text = target->b->text});
        const char *sign = arena_strndup(parser->reader->arena, parser->next++->text.start, 1);
        value = binary(parser, first, old, sign, arithmetic(parser));
    } else {
        expect(parser, LOGIC_EQUALS, "=, +=, -=, *= or /=");
        bool is_literal = parser->next->kind == LOGIC_STRING || parser->next->kind == LOGIC_BOOLEAN;
        value = is_literal ? literal(parser) : conjunction(parser).node;
    }
    JsNode *write =
        node(parser, first, (JsNode){JS_NODE_ASSIGN, .text = "=", .a = target, .b = value});
    return node(parser, first, (JsNode){JS_NODE_EXPRESSION, .a = write});
}

static JsNode *branch(Parser *parser, const LogicToken *first, JsNode *test, JsNode *then,
                      JsNode *otherwise) {
    return node(parser, first, (JsNode){JS_NODE_IF, .a = test, .b = then, .c = otherwise});
}

static const char SIMPLER[] = "write separate commands, each with one \"if\"";

static JsNode *command(Parser *parser);

/* if C then A else B */
static JsNode *leading_if(Parser *parser) {
    const LogicToken *first = parser->next++;
    JsNode *test = condition(parser);
    expect(parser, LOGIC_THEN, "\"then\"");
    const LogicToken *last_part = parser->next;
    JsNode *then = command(parser), *otherwise = NULL;
    if (take(parser, LOGIC_ELSE)) {
        parser->last_else = last_part = parser->next;
        otherwise = command(parser);
    }
    if (parser->last_trailing_if > last_part)
        fail(parser, parser->last_trailing_if,
             "Dendry's parser fails on a command that both starts and ends with an \"if\"",
             SIMPLER);
    if (!otherwise && parser->last_else > last_part)
        fail(parser, parser->last_else - 1,
             "Dendry's parser drops a command whose \"else\" could go with either \"if\"", SIMPLER);
    return branch(parser, first, test, then, otherwise);
}

/* What follows the else in `A if C else B`. If B has an `if` of its own, the engine keeps only the
 * part of B before the first `if` that has an else, and not even that unless the last has one. */
static JsNode *after_trailing_else(Parser *parser) {
    const LogicToken *first = parser->last_else = parser->next;
    if (first->kind == LOGIC_IF) return command(parser);
    JsNode *kept = assignment(parser);
    const LogicToken *lost = NULL;
    bool ends_with_else = true;
    for (const LogicToken *word = parser->next; take(parser, LOGIC_IF); word = parser->next) {
        parser->last_trailing_if = word;
        JsNode *test = condition(parser);
        ends_with_else = take(parser, LOGIC_ELSE);
        if (ends_with_else && !lost) lost = word;
        if (ends_with_else) parser->next->kind == LOGIC_IF ? command(parser) : assignment(parser);
        if (!lost) kept = branch(parser, first, test, kept, NULL);
    }
    if (!ends_with_else) lost = first - 1;
    if (lost && !parser->has_failed) {
        diagnose_warning(parser->reader->diagnostics, lost->place,
                         "Dendry's parser drops the rest of this command, from here on");
        diagnose_hint(parser->reader->diagnostics, "%s", SIMPLER);
    }
    return ends_with_else ? kept : NULL;
}

/* A if C if D else B */
static JsNode *trailing_ifs(Parser *parser) {
    const LogicToken *first = parser->next;
    JsNode *made = assignment(parser);
    while (take(parser, LOGIC_IF)) {
        parser->last_trailing_if = parser->next - 1;
        JsNode *test = condition(parser);
        JsNode *otherwise = take(parser, LOGIC_ELSE) ? after_trailing_else(parser) : NULL;
        made = branch(parser, first, test, made, otherwise);
    }
    return made;
}

static JsNode *command(Parser *parser) {
    descend(parser);
    JsNode *made = parser->next->kind == LOGIC_IF ? leading_if(parser) : trailing_ifs(parser);
    parser->depth--;
    return made;
}

static JsNode *statements(Parser *parser) {
    const LogicToken *first = parser->next;
    JsNode *list = NULL, **end = &list;
    if (parser->use.kind == DRY_ACTION) {
        do {
            *end = command(parser);
            end = &(*end)->next;
        } while (take(parser, LOGIC_SEMICOLON));
        return list;
    }
    JsNode *value = parser->use.kind == DRY_EXPRESSION ? arithmetic(parser)
                    : first->kind == LOGIC_BOOLEAN && first + 1 == parser->end
                        ? lone_boolean(parser)
                        : condition(parser);
    return node(parser, first, (JsNode){JS_NODE_RETURN, .a = value});
}

JsNode *dry_parse_logic(DryReader *reader, DrySlice slice, DryUse use) {
    while (use.kind == DRY_ACTION && slice.end > slice.start && slice.end[-1] == ';') slice.end--;
    g_autoptr(GArray) tokens = dry_scan_logic(reader, slice);
    if (!tokens) return NULL;
    const LogicToken *first = &g_array_index(tokens, LogicToken, 0);
    Parser parser = {reader, use, first, first + tokens->len - 1, 0, false, first, first};
    JsNode *list = statements(&parser);
    if (parser.next != parser.end)
        fail_expecting(&parser, use.kind == DRY_ACTION      ? "the end of the command"
                                : use.kind == DRY_CONDITION ? "the end of the condition"
                                                            : "the end of the arithmetic");
    return parser.has_failed ? NULL : node(&parser, first, (JsNode){JS_NODE_BLOCK, .list = list});
}
