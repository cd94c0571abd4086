#include "scenes/ast/tree.h"

#include "model/limits.h"

#include <string.h>

static Expr *expr_new(Draft *draft, ExprKind kind, Place place) {
    Expr *expr = ARENA_NEW(draft->arena, Expr);
    *expr = (Expr){.kind = kind, .place = place, .source = "", .height = 1};
    return expr;
}

static Expr *expr_named(Draft *draft, ExprKind kind, Name name) {
    Expr *expr = expr_new(draft, kind, name.place);
    expr->name = name;
    expr->source = name.text;
    expr->source_length = (int)strlen(name.text);
    return expr;
}

static void stand_on(Expr *expr, const Expr *part) {
    if (part) expr->height = MAX(expr->height, part->height + 1);
}

static Expr *within_limit(Draft *draft, Expr *expr) {
    if (expr->height <= LIMIT_EXPRESSION_DEPTH) return expr;
    diagnose_error(draft->diagnostics, expr->place, "this expression is more than %d levels deep",
                   LIMIT_EXPRESSION_DEPTH);
    return tree_number(draft, 0, expr->place);
}

Expr *tree_number(Draft *draft, double number, Place place) {
    Expr *expr = expr_new(draft, EXPR_NUMBER, place);
    expr->number = number;
    return expr;
}

Expr *tree_symbol(Draft *draft, const char *name, Place place) {
    return expr_named(draft, EXPR_SYMBOL, draft_name(draft, name, place));
}

Expr *tree_string(Draft *draft, Prose *prose) {
    Expr *expr = expr_new(draft, EXPR_STRING, prose->place);
    expr->prose = prose;
    for (const Piece *piece = prose->pieces; piece; piece = piece->next)
        stand_on(expr, piece->value);
    return within_limit(draft, expr);
}

Expr *tree_text(Draft *draft, const char *text, Place place) {
    return tree_string(draft, tree_plain(draft, text, place));
}

Expr *tree_variable(Draft *draft, const Variable *variable, Place place) {
    return expr_named(draft, EXPR_NAME, (Name){variable->name.text, variable->name.key, place});
}

Expr *tree_name(Draft *draft, const char *name, Place place) {
    return expr_named(draft, EXPR_NAME, draft_name(draft, name, place));
}

Expr *tree_operate(Draft *draft, ExprKind kind, Expr *left, Expr *right, Place place) {
    Expr *expr = expr_new(draft, kind, place);
    expr->left = left;
    expr->right = right;
    stand_on(expr, left);
    stand_on(expr, right);
    return within_limit(draft, expr);
}

Expr *tree_call(Draft *draft, const char *function, Place place, ...) {
    Expr *call = expr_named(draft, EXPR_CALL, draft_name(draft, function, place));
    Expr **last = &call->arguments;
    va_list arguments;
    va_start(arguments, place);
    for (const Expr *given; (given = va_arg(arguments, Expr *)); last = &(*last)->next) {
        /* A copy, since the same expression may be among other calls' arguments. */
        *last = ARENA_NEW(draft->arena, Expr);
        **last = *given;
        (*last)->next = NULL;
        stand_on(call, given);
        call->argument_count++;
    }
    va_end(arguments);
    return within_limit(draft, call);
}

Expr *tree_meaning(Draft *draft, Expr *test, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *meaning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    test->meaning = arena_strdup(draft->arena, meaning);
    return test;
}

Prose *tree_prose(Draft *draft, const char *source, Place place) {
    Prose *prose = ARENA_NEW(draft->arena, Prose);
    *prose = (Prose){.source = arena_strdup(draft->arena, source), .place = place};
    return prose;
}

static Piece *add_piece(Draft *draft, Prose *prose, PieceKind kind) {
    Piece **last = &prose->pieces;
    while (*last) last = &(*last)->next;
    *last = ARENA_NEW(draft->arena, Piece);
    (*last)->kind = kind;
    return *last;
}

Prose *tree_plain(Draft *draft, const char *words, Place place) {
    Prose *prose = tree_prose(draft, words, place);
    if (*words) add_piece(draft, prose, PIECE_WORDS)->words = prose->source;
    return prose;
}

void prose_add_words(Draft *draft, Prose *prose, const char *words) {
    if (*words) add_piece(draft, prose, PIECE_WORDS)->words = arena_strdup(draft->arena, words);
}

void prose_add_value(Draft *draft, Prose *prose, Expr *value) {
    add_piece(draft, prose, PIECE_VALUE)->value = value;
}

static Prose *lone_arm(Draft *draft, const Prose *given, Place place) {
    Prose *arm = tree_prose(draft, "", place);
    if (given) *arm = (Prose){given->source, given->place, given->pieces, NULL};
    return arm;
}

void prose_add_either(Draft *draft, Prose *prose, Expr *condition, Prose *yes, Prose *no) {
    Piece *piece = add_piece(draft, prose, PIECE_EITHER);
    piece->value = condition;
    piece->arms = lone_arm(draft, yes, prose->place);
    piece->arms->next = lone_arm(draft, no, prose->place);
    piece->arm_count = 2;
}

void prose_add_variant(Draft *draft, Prose *prose, Prose *arms) {
    if (!arms) return;
    Piece *piece = add_piece(draft, prose, PIECE_VARIANT);
    for (piece->arms = arms; arms; arms = arms->next) piece->arm_count++;
}

Stmt *tree_add(Draft *draft, StmtList *block, StmtKind kind, Place place) {
    Stmt *stmt = ARENA_NEW(draft->arena, Stmt);
    *stmt = (Stmt){.kind = kind, .place = place};
    *(block->last ? &block->last->next : &block->first) = stmt;
    return block->last = stmt;
}

static Stmt *add_prose(Draft *draft, StmtList *block, StmtKind kind, Prose *prose) {
    Stmt *stmt = tree_add(draft, block, kind, prose->place);
    stmt->prose = prose;
    return stmt;
}

Stmt *tree_say(Draft *draft, StmtList *block, Expr *speaker, Prose *prose) {
    Stmt *stmt = add_prose(draft, block, STMT_TEXT, prose);
    stmt->value = speaker;
    return stmt;
}

Stmt *tree_mark(Draft *draft, StmtList *block, const char *kind, Prose *prose) {
    Stmt *stmt = add_prose(draft, block, STMT_MARK, prose);
    stmt->name = draft_name(draft, kind, prose->place);
    return stmt;
}

Stmt *tree_command(Draft *draft, StmtList *block, const char *text, Place place) {
    return add_prose(draft, block, STMT_COMMAND, tree_plain(draft, text, place));
}

Stmt *tree_set(Draft *draft, StmtList *block, const Variable *variable, Expr *value, Place place) {
    Stmt *stmt = tree_add(draft, block, STMT_ASSIGN, place);
    stmt->target = tree_variable(draft, variable, place);
    stmt->value = value;
    return stmt;
}

Stmt *tree_if(Draft *draft, StmtList *block, Expr *condition, Stmt *body, Stmt *otherwise,
              Place place) {
    Stmt *stmt = tree_add(draft, block, STMT_IF, place);
    stmt->value = condition;
    stmt->body = body;
    stmt->otherwise = otherwise;
    return stmt;
}

Stmt *tree_choice(Draft *draft, StmtList *block, Place place) {
    return tree_add(draft, block, STMT_CHOICE, place);
}

Response *tree_option(Draft *draft, Stmt *choice, Prose *label, Expr *guard) {
    Response **last = &choice->responses;
    int number = 1;
    for (; *last; last = &(*last)->next) number++;
    Response *option = ARENA_NEW(draft->arena, Response);
    *option = (Response){.place = label->place, .number = number, .guard = guard, .label = label};
    /* One too many is enough for the compiler to refuse the menu. More would only delay that. */
    if (number <= LIMIT_OFFERS + 1) *last = option;
    return option;
}

/* With a key that is its text as it stands. */
static Stmt *add_named(Draft *draft, StmtList *block, StmtKind kind, const char *name,
                       Place place) {
    Stmt *stmt = tree_add(draft, block, kind, place);
    const char *text = name ? arena_strdup(draft->arena, name) : NULL;
    stmt->name = (Name){text, text, place};
    return stmt;
}

Stmt *tree_label(Draft *draft, StmtList *block, const char *label, Place place) {
    return add_named(draft, block, STMT_LABEL, label, place);
}

Stmt *tree_jump(Draft *draft, StmtList *block, const char *script, const char *label, Place place) {
    Stmt *stmt = add_named(draft, block, STMT_JUMP, label, place);
    stmt->against = draft_name(draft, script, place);
    return stmt;
}

Stmt *tree_run(Draft *draft, StmtList *block, const char *script, const char *label, Place place) {
    Stmt *stmt = tree_jump(draft, block, script, label, place);
    stmt->kind = STMT_RUN;
    return stmt;
}

Stmt *tree_stop(Draft *draft, StmtList *block, Place place) {
    return tree_add(draft, block, STMT_STOP, place);
}

Stmt *tree_end(Draft *draft, StmtList *block, const char *ending, Place place) {
    return add_named(draft, block, STMT_END, ending, place);
}

Stmt *tree_fault(Draft *draft, StmtList *block, const char *message, Place place) {
    return add_named(draft, block, STMT_FAULT, message, place);
}
