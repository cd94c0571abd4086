/* Flow-insensitive type inference. Each variable's set of possible types is widened by every
 * step that writes it, until nothing changes. Narrow sets let emit/operations.c choose faster
 * instructions. For the plain engine every variable can hold any type. */
#include "scenes/languages/ink/lower/steps.h"

enum { ANY_VALUE = INK_TYPE_ANY & ~INK_TYPE_REFERENCE };

bool ink_may_refer(const Var *var) {
    return var && var->kind == VAR_TEMPORARY && var->types & INK_TYPE_REFERENCE;
}

unsigned ink_types_of(const Lowering *l, StepInput operand) {
    if (!operand.var) return ink_type_of(operand.constant);
    if (!ink_may_refer(operand.var)) return operand.var->types;
    return (operand.var->types | l->referred_types) & ANY_VALUE;
}

static unsigned result_types(const Lowering *l, const InkStep *step, bool *may_fault) {
    return ink_result_types(step->op, ink_types_of(l, step->in[0]), ink_types_of(l, step->in[1]),
                            may_fault);
}

bool ink_step_may_fault(const Lowering *l, const InkStep *step) {
    bool may_fault = true;
    result_types(l, step, &may_fault);
    return may_fault;
}

static unsigned types_given(const Lowering *l, const InkStep *step) {
    switch (step->kind) {
    case STEP_MOVE:
    case STEP_SHARE:
    case STEP_DECLARE:
    case STEP_ASSIGN: return ink_types_of(l, step->in[0]);
    case STEP_REFER: return INK_TYPE_REFERENCE;
    case STEP_OPERATE: return result_types(l, step, NULL);
    case STEP_RANGE:
    case STEP_LIST_RANDOM: return INK_TYPE_LIST;
    case STEP_TEXT: return INK_TYPE_STRING;
    case STEP_EFFECT:
    case STEP_ASSUME: return ANY_VALUE;
    default: return INK_TYPE_INT;
    }
}

static bool widen(unsigned *types, unsigned more) {
    bool is_new = more & ~*types;
    *types |= more;
    return is_new;
}

static bool widen_by_step(Lowering *l, const InkStep *step, unsigned *stored) {
    bool changed = step->to && widen(&step->to->types, types_given(l, step));
    if (step->kind == STEP_ASSIGN && ink_may_refer(step->to))
        changed |= widen(stored, types_given(l, step) & ANY_VALUE);
    for (int32_t i = 0; step->kind == STEP_CALL && i < step->number; i++)
        changed |= widen(&step->callee->parameters[i]->types, step->arguments[i]->types);
    for (const GSList *at = step->kind == STEP_CLEAR ? step->live : NULL; at; at = at->next)
        changed |= widen(&((Var *)at->data)->types, INK_TYPE_INT);
    return changed;
}

static Definition *definition_of(const Lowering *l, int32_t global) {
    return symbols_find(&l->compiler->symbols, l->variables[global]->name);
}

void ink_infer_types(Lowering *l) {
    for (guint i = 0; i < l->vars->len; i++) {
        Var *var = l->vars->pdata[i];
        bool starts = var->kind == VAR_GLOBAL ||
                      (var->kind == VAR_INTERNAL && var->start.bits != VALUE_VOID.bits);
        var->types = !l->is_fast ? ANY_VALUE : starts ? ink_type_of(var->start) : 0;
    }
    for (int32_t i = 0; i < l->story->global_count; i++)
        if (definition_of(l, i)->assigned) l->globals[i]->types = ANY_VALUE;
    unsigned stored = 0;
    for (bool changed = true; changed;) {
        changed = false;
        EACH_STEP(l, step) { changed |= widen_by_step(l, step, &stored); }
        for (guint i = 0; i < l->vars->len; i++) {
            Var *var = l->vars->pdata[i];
            if (!var->is_referred_to) continue;
            changed |= widen(&var->types, stored);
            changed |= widen(&l->referred_types, var->types);
        }
    }
    for (int32_t i = 0; i < l->story->global_count; i++) {
        definition_of(l, i)->typed = true;
        definition_of(l, i)->whole = l->globals[i]->types == INK_TYPE_INT;
    }
}
