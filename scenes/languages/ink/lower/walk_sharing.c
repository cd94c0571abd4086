/* Makes the steps that share empty lists, and finds the lines at which the engine's lookahead
 * (sim/vm/lookahead.c) could change one. */
#include "scenes/languages/ink/lower/list_sharing.h"

#include <string.h>

StepInput walk_share(Walker *w, Sharing sharing, StepInput value) {
    if (!ink_facts(w->l, w->at)->is_shared || !value.var) return value;
    InkStep *step = walk_step(w, STEP_SHARE);
    step->number = (int32_t)sharing;
    step->to = walk_stacked(w, w->depth);
    step->in[0] = value;
    return ink_reading(step->to);
}

StepInput walk_share_literal(Walker *w, Value literal) {
    ObjectFacts *facts = ink_facts(w->l, w->at);
    if (!facts->is_shared || w->at->kind != INK_LIST) return ink_constant(literal);
    if (!facts->literal) facts->literal = ink_var(w->l, VAR_INTERNAL, NULL, literal);
    facts->literal->starts_shared = true;
    return walk_share(w, SHARING_READ, ink_reading(facts->literal));
}

static bool ends_lookahead(const InkStep *step) {
    if (step->kind != STEP_LINE) return false;
    if (step->number != LINE_PIECE) return step->number == LINE_GLUE || step->number == LINE_AFRESH;
    const char *text = step->object->kind == INK_TEXT ? step->object->text : "";
    return text[strspn(text, " \t\n")];
}

/* A depth-first search, which says yes where it cannot see on or has used up its budget. */
static bool may_touch_lists(const InkStep *step, int *budget) {
    for (; !ends_lookahead(step); step = step->next) {
        if (step->kind == STEP_END) return false;
        if (--*budget < 0 || !step->next || step->kind == STEP_SHARE || step->shares) return true;
        if (step->other && may_touch_lists(step->other, budget)) return true;
    }
    return false;
}

bool ink_lookahead_matters(const InkStep *line) {
    enum { MOST_STEPS = 200 };
    return line->number == LINE_PIECE && line->next &&
           may_touch_lists(line->next, &(int){MOST_STEPS});
}
