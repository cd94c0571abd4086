/* Makes the steps that count variants. ink works out a choice's label even when the choice is
 * closed, so a variant in a label only sets a flag, and is counted if the choice proves open. */
#include "scenes/languages/ink/lower/variants.h"

static Var *flag_of(Lowering *l, const InkObject *first) {
    Var **flag = &ink_facts(l, first)->is_in_label;
    if (!*flag) *flag = ink_var(l, VAR_INTERNAL, NULL, value_number(0));
    return *flag;
}

static InkStep *count(Walker *w, const InkObject *first) {
    InkStep *step = walk_step(w, STEP_VARIANT);
    step->number = ink_facts(w->l, first)->variant;
    return step;
}

void walk_variant(Walker *w) {
    if (walk_text_use(w) == TEXT_LABEL && !w->frame->function)
        walk_move(w, flag_of(w->l, w->at), ink_constant(value_number(1)));
    else
        count(w, w->at);
}

void walk_label_variants(Walker *w, StepInput condition, StepInput visits) {
    const InkResponse *response = w->l->names.responses[w->at->id];
    for (const InkVariant *variant = response->variants; variant; variant = variant->next) {
        Var *flag = flag_of(w->l, variant->line.first);
        InkStep *step = count(w, variant->line.first);
        step->in[0] = condition;
        step->in[1] = visits;
        step->in[2] = ink_reading(flag);
        walk_move(w, flag, ink_constant(value_number(0)));
    }
}
