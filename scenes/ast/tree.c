/* Constructors for the AST's expressions, text and statements, for readers of languages other than
 * OSL. Every node is allocated in the AST's arena. */
#include "scenes/ast/tree.h"

#include "model/limits.h"
#include "scenes/ast/host_effects.h"

#include <string.h>

static Expr *expr_new(Ast *ast, ExprKind kind, Place place) {
    Expr *expr = ARENA_NEW(ast->arena, Expr);
    *expr = (Expr){.kind = kind, .place = place, .source = "", .height = 1};
    return expr;
}

static Expr *expr_named(Ast *ast, ExprKind kind, Name name) {
    Expr *expr = expr_new(ast, kind, name.place);
    expr->name = name;
    expr->source = name.text;
    expr->source_length = (int)strlen(name.text);
    return expr;
}

static void stand_on(Expr *expr, const Expr *part) {
    if (part) expr->height = MAX(expr->height, part->height + 1);
}

static Expr *within_limit(Ast *ast, Expr *expr) {
    if (expr->height <= LIMIT_EXPRESSION_DEPTH) return expr;
    diagnose_error(ast->diagnostics, expr->place, "this expression is more than %d levels deep",
                   LIMIT_EXPRESSION_DEPTH);
    return tree_number(ast, 0, expr->place);
}

Expr *tree_number(Ast *ast, double number, Place place) {
    Expr *expr = expr_new(ast, EXPR_NUMBER, place);
    expr->number = number;
    return expr;
}

Expr *tree_symbol(Ast *ast, const char *name, Place place) {
    return expr_named(ast, EXPR_SYMBOL, ast_name(ast, name, place));
}

Expr *tree_string(Ast *ast, Prose *prose) {
    Expr *expr = expr_new(ast, EXPR_STRING, prose->place);
    expr->prose = prose;
    for (const Piece *piece = prose->pieces; piece; piece = piece->next)
        stand_on(expr, piece->value);
    return within_limit(ast, expr);
}

Expr *tree_text(Ast *ast, const char *text, Place place) {
    return tree_string(ast, tree_plain(ast, text, place));
}

Expr *tree_variable(Ast *ast, const Variable *variable, Place place) {
    return expr_named(ast, EXPR_NAME, (Name){variable->name.text, variable->name.key, place});
}

Expr *tree_name(Ast *ast, const char *name, Place place) {
    return expr_named(ast, EXPR_NAME, ast_name(ast, name, place));
}

Expr *tree_operate(Ast *ast, ExprKind kind, Expr *left, Expr *right, Place place) {
    Expr *expr = expr_new(ast, kind, place);
    expr->left = left;
    expr->right = right;
    stand_on(expr, left);
    stand_on(expr, right);
    return within_limit(ast, expr);
}

Expr *tree_call(Ast *ast, const char *function, Place place, ...) {
    Expr *call = expr_named(ast, EXPR_CALL, ast_name(ast, function, place));
    Expr **last = &call->arguments;
    va_list arguments;
    va_start(arguments, place);
    for (const Expr *given; (given = va_arg(arguments, Expr *)); last = &(*last)->next) {
        /* A copy, since the same expression may be among other calls' arguments. */
        *last = ARENA_NEW(ast->arena, Expr);
        **last = *given;
        (*last)->next = NULL;
        stand_on(call, given);
        call->argument_count++;
    }
    va_end(arguments);
    return within_limit(ast, call);
}

Expr *tree_meaning(Ast *ast, Expr *test, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *meaning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    test->meaning = arena_strdup(ast->arena, meaning);
    return test;
}

Prose *tree_prose(Ast *ast, const char *source, Place place) {
    Prose *prose = ARENA_NEW(ast->arena, Prose);
    *prose = (Prose){.source = arena_strdup(ast->arena, source), .place = place};
    return prose;
}

static Piece *add_piece(Ast *ast, Prose *prose, PieceKind kind) {
    Piece **last = &prose->pieces;
    while (*last) last = &(*last)->next;
    *last = ARENA_NEW(ast->arena, Piece);
    (*last)->kind = kind;
    return *last;
}

Prose *tree_plain(Ast *ast, const char *words, Place place) {
    Prose *prose = tree_prose(ast, words, place);
    if (*words) add_piece(ast, prose, PIECE_WORDS)->words = prose->source;
    return prose;
}

void prose_add_words(Ast *ast, Prose *prose, const char *words) {
    if (*words) add_piece(ast, prose, PIECE_WORDS)->words = arena_strdup(ast->arena, words);
}

void prose_add_value(Ast *ast, Prose *prose, Expr *value) {
    add_piece(ast, prose, PIECE_VALUE)->value = value;
}

static Prose *lone_arm(Ast *ast, const Prose *given, Place place) {
    Prose *arm = tree_prose(ast, "", place);
    if (given)
        *arm = (Prose){.source = given->source, .place = given->place, .pieces = given->pieces};
    return arm;
}

void prose_add_either(Ast *ast, Prose *prose, Expr *condition, Prose *yes, Prose *no) {
    Piece *piece = add_piece(ast, prose, PIECE_EITHER);
    piece->value = condition;
    piece->arms = lone_arm(ast, yes, prose->place);
    piece->arms->next = lone_arm(ast, no, prose->place);
    piece->arm_count = 2;
}

void prose_add_variant(Ast *ast, Prose *prose, Prose *arms) {
    if (!arms) return;
    Piece *piece = add_piece(ast, prose, PIECE_VARIANT);
    for (piece->arms = arms; arms; arms = arms->next) piece->arm_count++;
}

Stmt *tree_add(Ast *ast, StmtList *block, StmtKind kind, Place place) {
    Stmt *stmt = ARENA_NEW(ast->arena, Stmt);
    *stmt = (Stmt){.kind = kind, .place = place};
    *(block->last ? &block->last->next : &block->first) = stmt;
    return block->last = stmt;
}

void tree_append(StmtList *block, StmtList more) {
    if (!more.first) return;
    *(block->last ? &block->last->next : &block->first) = more.first;
    block->last = more.last;
}

static Stmt *add_prose(Ast *ast, StmtList *block, StmtKind kind, Prose *prose) {
    Stmt *stmt = tree_add(ast, block, kind, prose->place);
    stmt->prose = prose;
    return stmt;
}

Stmt *tree_say(Ast *ast, StmtList *block, Expr *speaker, Prose *prose) {
    Stmt *stmt = add_prose(ast, block, STMT_TEXT, prose);
    stmt->value = speaker;
    return stmt;
}

Stmt *tree_mark(Ast *ast, StmtList *block, const char *kind, Prose *prose) {
    Stmt *stmt = add_prose(ast, block, STMT_MARK, prose);
    stmt->name = ast_name(ast, kind, prose->place);
    return stmt;
}

Stmt *tree_command(Ast *ast, StmtList *block, const char *text, Place place) {
    Stmt *command = add_prose(ast, block, STMT_COMMAND, tree_plain(ast, text, place));
    const HostEffect *effect = host_effect_for(ast, MESSAGE_COMMAND, text);
    if (effect)
        tree_add(ast, block, STMT_CALL, place)->value = host_effect_call(ast, effect, text, place);
    return command;
}

Stmt *tree_set(Ast *ast, StmtList *block, const Variable *variable, Expr *value, Place place) {
    Stmt *stmt = tree_add(ast, block, STMT_ASSIGN, place);
    stmt->target = tree_variable(ast, variable, place);
    stmt->value = value;
    return stmt;
}

Stmt *tree_if(Ast *ast, StmtList *block, Expr *condition, Stmt *body, Stmt *otherwise,
              Place place) {
    Stmt *stmt = tree_add(ast, block, STMT_IF, place);
    stmt->value = condition;
    stmt->body = body;
    stmt->otherwise = otherwise;
    return stmt;
}

Stmt *tree_choice(Ast *ast, StmtList *block, Place place) {
    return tree_add(ast, block, STMT_CHOICE, place);
}

Response *tree_option(Ast *ast, Stmt *choice, Prose *label, Expr *guard) {
    Response **last = &choice->responses;
    int number = 1;
    for (; *last; last = &(*last)->next) number++;
    Response *option = ARENA_NEW(ast->arena, Response);
    *option = (Response){.place = label->place, .number = number, .guard = guard, .label = label};
    /* One too many is enough for the compiler to refuse the menu. More would only delay that. */
    if (number <= LIMIT_OFFERS + 1) *last = option;
    return option;
}

/* With a key that is its text as it stands. */
static Stmt *add_named(Ast *ast, StmtList *block, StmtKind kind, const char *name, Place place) {
    Stmt *stmt = tree_add(ast, block, kind, place);
    const char *text = name ? arena_strdup(ast->arena, name) : NULL;
    stmt->name = (Name){text, text, place};
    return stmt;
}

Stmt *tree_label(Ast *ast, StmtList *block, const char *label, Place place) {
    return add_named(ast, block, STMT_LABEL, label, place);
}

Stmt *tree_jump(Ast *ast, StmtList *block, const char *script, const char *label, Place place) {
    Stmt *stmt = add_named(ast, block, STMT_JUMP, label, place);
    stmt->against = ast_name(ast, script, place);
    return stmt;
}

Stmt *tree_run(Ast *ast, StmtList *block, const char *script, const char *label, Place place) {
    Stmt *stmt = tree_jump(ast, block, script, label, place);
    stmt->kind = STMT_RUN;
    return stmt;
}

Stmt *tree_stop(Ast *ast, StmtList *block, Place place) {
    return tree_add(ast, block, STMT_STOP, place);
}

Stmt *tree_end(Ast *ast, StmtList *block, const char *ending, Place place) {
    return add_named(ast, block, STMT_END, ending, place);
}

Stmt *tree_fault(Ast *ast, StmtList *block, const char *message, Place place) {
    return add_named(ast, block, STMT_FAULT, message, place);
}
