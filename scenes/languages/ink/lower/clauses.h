/* Rebuilds a story's conditions as expression trees from its stack code, so that `why` can say
 * which clause of a condition failed. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* The objects from `first` to `last` leave one value on the stack. */
typedef struct InkExpr {
    const InkObject *first, *last;
    /* Its operands. A switch's INK_DUPLICATE has as its one the value that is switched on. */
    struct InkExpr *operands, *next;
    bool is_opaque; /* it could not be taken apart */
} InkExpr;

typedef struct InkClause {
    int32_t part;
    Operator op; /* a comparison of the expression's two operands, or OPERATOR_TRUTH of it all */
    const InkExpr *expr;
} InkClause;

/* clauses.c */
/* Notes every condition, and marks the objects at which its clauses' sides are on the stack. */
void ink_note_conditions(Lowering *l);
/* The expression whose value the INK_EVAL_END leaves on top, or NULL. */
InkExpr *ink_expression_before(Lowering *l, const InkObject *closer);
StoryPlace ink_story_place(const Lowering *l, const InkObject *object);
/* As the author would refer to a container whose visits are counted. */
const char *ink_counted_name(const Lowering *l, const InkContainer *container);
