/* The conditions of scenes/ast/syntax.h's trees, with each clause watched. They are worked out in
 * the same order as ever, so that the same dice fall. */
#pragma once

#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/lower_expression.h"

/* An `if` within another condition, or in text, is not watched apart. */
static inline bool is_watched(const Compiler *c) { return c->notes && !c->at.pure_in; }

void lower_watched_if(Compiler *c, const Stmt *stmt);
/* `used` is a slot that withdraws the response, or 0. */
Clause lower_watched_guard(Compiler *c, const Expr *guard, Slot used, int32_t response,
                           int32_t *condition);
/* Makes the copy that admits the script, and that a watcher reads before a draw. */
void watch_scene_condition(Compiler *c, const ScriptInfo *script);
/* Ends the aside, in which the present script's weight has been worked out from those Exprs. */
void watch_weight(Compiler *c, PureRoutine *pure, Slot weight, const GPtrArray *factors);
void watch_gauge(Compiler *c, const Expr *expr, int32_t gauge);
void watch_test(Compiler *c, int32_t test, Slot margin, int32_t begins);

typedef struct {
    int32_t offer;
    Slot value;
} InputAnswer;

/* Passes the link of the first of an input's options that has that answer, or else of the last. */
void watch_answer(Compiler *c, Slot answer, const InputAnswer *answers, int count);

/* expression_words.c: as the author wrote it, or as near as its tree shows. It is in the compiler's
 * arena.
 */
const char *expression_words(const Compiler *c, const Expr *expr);
