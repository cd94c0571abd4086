/* Declares the variables that languages' readers put in the AST, and resolves names to them. Each
 * has a key that OSL cannot spell, so none of OSL's rules on names applies to it. The designer's
 * own expressions are parsed as OSL and then rewritten here, to refer to those variables and to
 * scripts whose names OSL would read as something else. */
#include "scenes/compiler/declared.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/ast/float_tree.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/compiler/signals.h"

#include <string.h>

bool name_is_declared(Name name) { return name.key[0] == '\n'; }

void declare_variables(Compiler *c) {
    for (Variable *variable = c->ast->variables; variable; variable = variable->next) {
        Definition *definition = declare_name(c, NAME_VARIABLE, variable->name, "a variable");
        definition->declared = true;
        definition->holds = variable->holds;
        char *folded = text_fold(variable->name.text);
        bool ambiguous = g_hash_table_contains(c->symbols.declared, folded);
        const char *dot = strchr(folded, '.');
        if (dot)
            g_hash_table_insert(c->symbols.declared, g_strndup(folded, (gsize)(dot - folded) + 1),
                                NULL);
        g_hash_table_insert(c->symbols.declared, folded, ambiguous ? NULL : variable);
    }
    for (const Word *key = c->manifest->keys_set; key; key = key->next) {
        if (!g_hash_table_contains(c->symbols.declared, compiler_name(c, key->word).key)) continue;
        diagnose_error(c->diagnostics, key->word.place,
                       "\"%s\" is both a variable and a key of the manifest", key->word.text);
        diagnose_hint(c->diagnostics, "for the variable, write variables.%s", key->word.text);
    }
}

/* Letter case matters only where two names differ in nothing else. */
static const Variable *find_declared(const Compiler *c, const char *name) {
    if (!c->ast->variables) return NULL;
    const Variable *exact = ast_find_variable(c->ast, name);
    g_autofree char *folded = exact ? NULL : text_fold(name);
    return exact ? exact : g_hash_table_lookup(c->symbols.declared, folded);
}

static void become_name(Expr *expr, Name name) {
    expr->kind = EXPR_NAME;
    expr->is_users = true;
    expr->name = (Name){name.text, name.key, expr->place};
    expr->left = expr->right = expr->arguments = NULL;
    expr->argument_count = 0;
}

static void report_undeclared(Compiler *c, const char *name, Place place) {
    Spelling spelling = spelling_of(name);
    if (c->suggestions_left-- > 0)
        for (const Variable *known = c->ast->variables; known; known = known->next)
            spelling_offer(&spelling, known->name.text);
    diagnose_error(c->diagnostics, place, "the game has no variable \"%s\"", name);
    diagnose_suggest(c->diagnostics, spelling.best);
}

/* False unless it is nothing but names and dots. */
static bool append_dotted(GString *name, const Expr *expr) {
    if (expr->kind == EXPR_PROPERTY && expr->left && append_dotted(name, expr->left))
        g_string_append_c(name, '.');
    else if (expr->kind != EXPR_NAME)
        return false;
    g_string_append(name, expr->name.text);
    return true;
}

static bool resolve_formula(const Compiler *c, Expr *expr, const char *name) {
    const Variable *formula = c->ast->formulas;
    while (formula && !text_same_name(formula->name.text, name)) formula = formula->next;
    if (!formula) return false;
    Expr written = *expr;
    *expr = *formula->start;
    expr->place = written.place;
    expr->source = written.source;
    expr->source_length = written.source_length;
    expr->next = written.next;
    return true;
}

static bool resolve_name(Compiler *c, Expr *expr) {
    static const char *const BUILT_IN[] = {"turn", "year", "season", "it", "thisscene", NULL};
    g_autoptr(GString) name = g_string_new(NULL);
    if (!append_dotted(name, expr)) return false;
    const Variable *variable = find_declared(c, name->str);
    /* A Dendry game has no calendar, so its own `year` is the one that is meant. */
    bool is_meant = variable && variable->holds && c->ast->runs_by_choices &&
                    !g_str_equal(expr->name.key, "it");
    if (expr->kind == EXPR_NAME && !is_meant && g_strv_contains(BUILT_IN, expr->name.key))
        return true;
    if (variable) {
        become_name(expr, variable->name);
        return true;
    }
    if (resolve_formula(c, expr, name->str)) return true;
    /* With aunt.visited declared, aunt.visted is a slip, and not a field of a new thing. */
    g_autofree char *family = text_fold(name->str);
    char *dot = strchr(family, '.');
    if (!dot) return true;
    dot[1] = '\0';
    if (!g_hash_table_contains(c->symbols.declared, family)) return false;
    dot[0] = '\0';
    if (find_declared(c, family) || g_hash_table_contains(c->symbols.names, family)) return false;
    report_undeclared(c, name->str, expr->place);
    return true;
}

/* Var("item:ore") */
static void resolve_quoted(Compiler *c, Expr *call) {
    const Expr *quoted = call->arguments;
    const Piece *words = quoted->prose->pieces;
    const char *name = words && words->words && !words->next ? words->words : quoted->prose->source;
    const Variable *variable = find_declared(c, name);
    if (!variable) report_undeclared(c, name, quoted->place);
    become_name(call, variable ? variable->name : compiler_name(c, (Snippet){name, call->place}));
}

/* In Seen(old-mill.door) the hyphen is part of a script's name, and not a minus sign. */
static bool resolve_seen(Compiler *c, Expr *argument) {
    if (argument->kind == EXPR_STRING) {
        signals_expect(c, argument);
        return false;
    }
    char *text = arena_strndup(c->arena, argument->source, (size_t)argument->source_length);
    Name name = compiler_name(c, (Snippet){text, argument->place});
    if (!names_find_script(c, name, NULL)) {
        if (!find_declared(c, text)) signals_expect(c, argument);
        return false;
    }
    become_name(argument, name);
    return true;
}

/* A reader keeps the result of a call of its story's function in a variable of the same text. */
static bool resolve_story_call(Compiler *c, Expr *call) {
    if (call->kind != EXPR_CALL || !c->ast->before_draw) return false;
    g_autofree char *text = g_strndup(call->source, (gsize)call->source_length);
    const Variable *result = ast_find_variable(c->ast, text);
    if (result) become_name(call, result->name);
    return result;
}

static void resolve_prose(Compiler *c, const Prose *prose) {
    for (const Piece *piece = prose ? prose->pieces : NULL; piece; piece = piece->next) {
        resolve_expression(c, piece->value);
        for (const Prose *arm = piece->arms; arm; arm = arm->next) resolve_prose(c, arm);
    }
}

/* The items of a story's list are symbols, which no string equals. */
static void check_item(Compiler *c, const Expr *call) {
    if (!c->ast->emit || call->kind != EXPR_CALL || call->argument_count != 2 ||
        !g_str_equal(call->name.key, "has"))
        return;
    const Expr *list = call->arguments, *item = list->next;
    if (list->kind != EXPR_NAME || item->kind != EXPR_STRING ||
        !find_declared(c, list->name.text) || !compiler_in_option(c, item->place))
        return;
    diagnose_warning(c->diagnostics, item->place,
                     "a list's item is no string, so this never holds");
    diagnose_hint(c->diagnostics, "write it as '%s", item->prose->source);
}

void resolve_expression(Compiler *c, Expr *expr) {
    if (!expr || compiler_in_world(c, expr->place)) return;
    check_item(c, expr);
    bool takes_one = expr->kind == EXPR_CALL && expr->argument_count == 1;
    if (takes_one) signals_resolve_epilogue(c, expr);
    if (takes_one && g_str_equal(expr->name.key, "seen") && resolve_seen(c, expr->arguments))
        return;
    if (takes_one && c->ast->effects_lead && expr->arguments->kind != EXPR_NAME &&
        (g_str_equal(expr->name.key, "go") || g_str_equal(expr->name.key, "queue")) &&
        resolve_seen(c, expr->arguments))
        return;
    if (c->ast->variables || c->ast->formulas) {
        if (resolve_name(c, expr) || resolve_story_call(c, expr)) return;
        if (is_quoted_variable(expr)) resolve_quoted(c, expr);
    }
    resolve_prose(c, expr->prose);
    resolve_expression(c, expr->left);
    resolve_expression(c, expr->right);
    for (Expr *argument = expr->arguments; argument; argument = argument->next)
        resolve_expression(c, argument);
}

static void resolve_responses(Compiler *c, const Response *response) {
    for (; response; response = response->next) {
        resolve_expression(c, response->guard);
        resolve_prose(c, response->label);
        resolve_statements(c, response->body);
    }
}

void resolve_statements(Compiler *c, const Stmt *stmt) {
    for (; stmt; stmt = stmt->next) {
        if (stmt->kind != STMT_TEST && stmt->target && is_quoted_variable(stmt->target))
            resolve_quoted(c, stmt->target);
        else
            resolve_expression(c, stmt->target);
        resolve_expression(c, stmt->value);
        resolve_expression(c, stmt->bonus);
        resolve_expression(c, stmt->as_delay);
        resolve_statements(c, stmt->carried);
        resolve_prose(c, stmt->prose);
        resolve_statements(c, stmt->body);
        resolve_statements(c, stmt->otherwise);
        resolve_responses(c, stmt->responses);
    }
}

void resolve_script(Compiler *c, const Script *script) {
    if (script->role != ROLE_BY_NAME) return;
    resolve_expression(c, script->condition);
    resolve_expression(c, script->weight);
    resolve_statements(c, script->setup);
    resolve_responses(c, script->responses);
    for (const Advice *line = script->advice; line; line = line->next) {
        resolve_expression(c, line->condition);
        resolve_prose(c, line->prose);
    }
}

static Expr *reading_of(Compiler *c, const Variable *variable, Snippet snippet) {
    Expr *expr = ARENA_NEW(c->arena, Expr);
    *expr = (Expr){.place = snippet.place,
                   .source = snippet.text,
                   .source_length = (int)strlen(snippet.text),
                   .height = 1};
    become_name(expr, variable->name);
    return expr;
}

Expr *resolve_whole_variable(Compiler *c, Snippet snippet) {
    /* A word is left to the parser, since it may be `true`, a die or a number. */
    bool is_word = !snippet.text[strspn(snippet.text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
    if (is_word || !snippet.text[strspn(snippet.text, G_CSET_DIGITS ".-")]) return NULL;
    const Variable *variable =
        compiler_in_world(c, snippet.place) ? NULL : find_declared(c, snippet.text);
    return variable ? reading_of(c, variable, snippet) : NULL;
}

void declare_tracked(Compiler *c) {
    Manifest *manifest = c->ast->manifest;
    /* The limit is on expressions. However many variables there are, all are tracked. */
    Word **past = &manifest->track;
    for (int count = 0; *past && count < LIMIT_TRACKED; count++) past = &(*past)->next;
    if (*past) {
        diagnose_error(c->diagnostics, (*past)->word.place, "at most %d values can be tracked",
                       LIMIT_TRACKED);
        *past = NULL;
    }
    if (manifest->states_track) return;
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    Word **tail = &manifest->track;
    for (; *tail; tail = &(*tail)->next) {
        const Expr *expr = resolve_snippet(c, &(*tail)->word);
        if (expr && expr->kind == EXPR_NAME) g_hash_table_add(asked, (gpointer)expr->name.key);
    }
    for (Variable *variable = c->ast->variables; variable; variable = variable->next) {
        if (!variable->tracked || g_hash_table_contains(asked, variable->name.key)) continue;
        Word *word = *tail = ARENA_NEW(c->arena, Word);
        word->word = (Snippet){variable->name.text, variable->name.place};
        g_hash_table_insert(c->parsed, &word->word, reading_of(c, variable, word->word));
        tail = &word->next;
    }
}

void lower_declared_starts(Compiler *c) {
    for (const Variable *variable = c->ast->variables; variable; variable = variable->next) {
        const Expr *start = variable->start;
        if (!start) continue;
        Value fixed;
        if (tree_is_value(start, &fixed)) {
            builder_start_with(c->builder, symbols_find(&c->symbols, variable->name)->slot, fixed);
            continue;
        }
        if (start->kind != EXPR_SYMBOL) lower_key(c, variable->name.key);
        Snippet name = {variable->name.text, variable->name.place};
        lower_assignment(c, reading_of(c, variable, name), OP_MOVE, start);
    }
}

Slot lower_plain_reading(Compiler *c, const Definition *variable) {
    if (!variable->typed || variable->whole) return variable->slot;
    Slot plain = builder_scratch(c->builder);
    set_d(builder_emit(c->builder, OP_OPERATE, plain, variable->slot, variable->slot),
          OPERATOR_PLAIN);
    return plain;
}

void lower_typed_assignment(Compiler *c, const Definition *variable, Op op, const Expr *value) {
    guint mark = builder_mark(c->builder);
    Slot plain = lower_value(c, value);
    if (op != OP_MOVE)
        plain = builder_operate(c->builder, op, lower_plain_reading(c, variable), plain, mark);
    set_d(builder_emit(c->builder, OP_OPERATE, variable->slot, variable->slot, plain),
          OPERATOR_ADOPT);
}

Expr *resolve_snippet(Compiler *c, const Snippet *snippet) {
    gpointer expr = NULL;
    if (snippet->text && !g_hash_table_lookup_extended(c->parsed, snippet, NULL, &expr)) {
        expr = resolve_whole_variable(c, *snippet);
        if (!expr)
            resolve_expression(c, expr = parse_expression(*snippet, c->arena, c->diagnostics));
        g_hash_table_insert(c->parsed, (gpointer)snippet, expr);
    }
    return expr;
}
