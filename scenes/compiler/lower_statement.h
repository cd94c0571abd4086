/* Lowers scripts and their statements: text, menus, advice, tests, jumps and tags. It also lowers
 * what the manifest and options ask to have worked out about a game. */
#pragma once

#include "scenes/compiler/builtins.h"

/* lower_statement.c */
void lower_statements(Compiler *c, const Stmt *stmts);
void lower_assignment(Compiler *c, const Expr *target, Op op, const Expr *value);
bool statements_have(const Stmt *stmts, StmtKind kind, bool in_menus);
/* What follows belongs to this script, or with NULL to the manifest. */
void lower_enter_script(Compiler *c, const ScriptInfo *script);
void lower_script(Compiler *c, const ScriptInfo *script);

/* lower_menu.c */
void lower_menu(Compiler *c, Place place, const Response *responses, const Advice *advice);
void lower_passing_menu(Compiler *c, const Stmt *stmt);
/* The first of that many blank offers. */
int32_t menu_add_offers(Compiler *c, int32_t count);
/* Makes the offer a response in the catalog. */
int32_t menu_record_offer(Compiler *c, int32_t offer, Item item, int32_t number, int32_t label);

/* lower_advice.c */
void lower_advice(Compiler *c, const Advice *advice, int32_t menu);
void lower_advisers(Compiler *c);

/* lower_test.c */
void lower_test(Compiler *c, const Stmt *stmt);
void lower_verdict(Compiler *c, const Stmt *stmt);
const char *test_formula(const Compiler *c);

/* lower_text.c */
Slot lower_prose(Compiler *c, const Prose *prose);
double prose_words(const Prose *prose);
/* Gives a passage or a response its text, words and line id, and says whether it has markup. */
void prose_describe(const Compiler *c, const Prose *prose, Item *item);
/* A routine for narration, or NO_ROUTINE. */
int32_t lower_narrated_prose(Compiler *c, const Prose *prose);
/* The number of the arm that a piece takes, from 1 for a variant and else from 0. */
Slot lower_arm_number(Compiler *c, const Piece *piece);
void lower_passage(Compiler *c, const Stmt *stmt);
void lower_mark(Compiler *c, const Stmt *stmt);
void lower_narrated_value(Compiler *c, EventKind kind, const Expr *expr);
void lower_event(Compiler *c, EventKind kind, int32_t item, int32_t routine, Slot slot);

/* lower_jump.c */
void lower_label(Compiler *c, const Stmt *stmt);
void lower_jump(Compiler *c, const Stmt *stmt);
void lower_stop(Compiler *c);
/* Backpatches the jumps, once every script is compiled. */
void lower_jump_targets(Compiler *c);

/* lower_tags.c */
TagState *tag_state(Compiler *c, ScriptInfo *script, const char *key);
Slot lower_has_tag(Compiler *c, const TagState *tag);
/* Once every script is compiled, and so every tag that play can add is known. */
void lower_tag_clearings(Compiler *c);

/* lower_career.c */
void lower_carried(Compiler *c);
/* Once every ending is known. */
void lower_given_condition(Compiler *c);
void lower_metrics(Compiler *c);
void lower_goals(Compiler *c);
Slot lower_ending(Compiler *c, const Expr *call, const Builtin *builtin);
