/* Builds the tree of scenes/ast/syntax.h. The compiler recurses into blocks, so a reader keeps them
 * within LIMIT_NESTING. A statement belongs to one list. An expression can be used many times. */
#pragma once

#include "scenes/ast/ast.h"

/* Expressions. One that passes LIMIT_EXPRESSION_DEPTH is reported, and becomes 0. */

Expr *tree_number(Ast *ast, double number, Place place);
/* Symbols are true, and equal to those of the same name without case. */
Expr *tree_symbol(Ast *ast, const char *name, Place place);
Expr *tree_string(Ast *ast, Prose *prose);
Expr *tree_text(Ast *ast, const char *text, Place place);
Expr *tree_variable(Ast *ast, const Variable *variable, Place place);
/* One of OSL's or the manifest's names, such as `turn` or a param. */
Expr *tree_name(Ast *ast, const char *name, Place place);
/* EXPR_NOT and those after it; `right` is NULL for the first two. */
Expr *tree_operate(Ast *ast, ExprKind kind, Expr *left, Expr *right, Place place);
/* One of OSL's functions, such as If, Min, Roll or Chance. The arguments end with NULL. */
Expr *tree_call(Ast *ast, const char *function, Place place, ...) G_GNUC_NULL_TERMINATED;
/* Gives back a test that nobody wrote as such, with the words in which `why` is to put it. */
Expr *tree_meaning(Ast *ast, Expr *test, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Text. `source` is how tables show it. Random arms have dice of their own, so no game changes. */

Prose *tree_prose(Ast *ast, const char *source, Place place); /* with no pieces yet */
Prose *tree_plain(Ast *ast, const char *words, Place place);
void prose_add_words(Ast *ast, Prose *prose, const char *words);
void prose_add_value(Ast *ast, Prose *prose, Expr *value);
/* Either arm may be NULL. */
void prose_add_either(Ast *ast, Prose *prose, Expr *condition, Prose *yes, Prose *no);
/* The arms are linked through `next`. */
void prose_add_variant(Ast *ast, Prose *prose, Prose *arms);

/* Statements. Each is added to the end of a block, which starts as {0}; `first` is then its list.
 */

typedef struct {
    Stmt *first, *last;
} StmtList;

Stmt *tree_add(Ast *ast, StmtList *block, StmtKind kind, Place place);
/* Moves the statements of `more` to the end of the block. */
void tree_append(StmtList *block, StmtList more);
/* A counted line of text. `speaker` may be NULL. */
Stmt *tree_say(Ast *ast, StmtList *block, Expr *speaker, Prose *prose);
/* Only transcripts show it, as [kind: prose]: a pose, a sound. */
Stmt *tree_mark(Ast *ast, StmtList *block, const char *kind, Prose *prose);
/* Something that the engine does. It is shown and counted like a line, but has no words. */
Stmt *tree_command(Ast *ast, StmtList *block, const char *text, Place place);
/* Change the result's kind to STMT_INCREASE or STMT_DECREASE for += or -=. */
Stmt *tree_set(Ast *ast, StmtList *block, const Variable *variable, Expr *value, Place place);
Stmt *tree_if(Ast *ast, StmtList *block, Expr *condition, Stmt *body, Stmt *otherwise, Place place);

/* A menu, after whose chosen body play goes on. If it offers nothing, its `otherwise` runs; with no
 * `otherwise` that is a dead end. */
Stmt *tree_choice(Ast *ast, StmtList *block, Place place);
/* Adds an option, whose `body` the reader then fills. `guard` may be NULL. */
Response *tree_option(Ast *ast, Stmt *choice, Prose *label, Expr *guard);

/* Labels belong to their script, and are told apart by their exact text. Jumps can enter and leave
 * any `if` or menu. */
Stmt *tree_label(Ast *ast, StmtList *block, const char *label, Place place);
/* A NULL `script` is this one, and a NULL `label` the script's top. Going to another script, or to
 * the top of this one, counts as a run of it, in the same turn and whatever its condition. */
Stmt *tree_jump(Ast *ast, StmtList *block, const char *script, const char *label, Place place);
/* The same, but play comes back here when that script, or one that it jumps to, stops. These can
 * nest, and recur, to LIMIT_RUN_DEPTH. */
Stmt *tree_run(Ast *ast, StmtList *block, const char *script, const char *label, Place place);
/* Ends the script, as reaching its last line does. */
Stmt *tree_stop(Ast *ast, StmtList *block, Place place);
/* These end the game, with the outcome `ending` or `fault`. */
Stmt *tree_end(Ast *ast, StmtList *block, const char *ending, Place place);
Stmt *tree_fault(Ast *ast, StmtList *block, const char *message, Place place);
