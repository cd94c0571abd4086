/* Compiles conditions with instrumentation, so that `why` can count how often each clause held. A
 * WATCH reports the two sides of a clause, and a JUDGE the result of the whole condition. Clauses
 * are evaluated in the same order as without instrumentation, so the same dice are rolled. */
#pragma once

#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/lower_expression.h"

/* Whether conditions are instrumented here. An `if` within another condition, or within text, is
 * not. */
static inline bool is_watched(const Compiler *c) { return c->notes && !c->at.pure_in; }

void lower_watched_if(Compiler *c, const Stmt *stmt);
/* Compiles a response's guard. `used` is a slot that withdraws the response when it is true, or 0.
 */
Clause lower_watched_guard(Compiler *c, const Expr *guard, Slot used, int32_t response,
                           int32_t *condition);
/* Compiles an instrumented copy of the script's condition, which both admits the script and is
 * evaluated for the trace before each draw. */
void watch_scene_condition(Compiler *c, const ScriptInfo *script);
/* Ends the routine in which the present script's weight was computed, as a condition that the
 * weight is above 0. `factors` holds the Exprs that were multiplied. */
void watch_weight(Compiler *c, PureRoutine *pure, Slot weight, const GPtrArray *factors);
void watch_metric(Compiler *c, const Expr *expr, int32_t metric);
void watch_test(Compiler *c, int32_t test, Slot margin, int32_t begins);

typedef struct {
    int32_t offer;
    Slot value;
} InputAnswer;

/* Emits code that passes the link of the first option with that answer, or else of the last option.
 */
void watch_answer(Compiler *c, Slot answer, const InputAnswer *answers, int count);

/* expression_words.c: the expression as the author wrote it, or as nearly as its tree shows. The
 * text is in the compiler's arena. */
const char *expression_words(const Compiler *c, const Expr *expr);
