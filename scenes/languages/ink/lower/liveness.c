/* Three passes that ask which values are still needed. Liveness analysis, by a backward search
 * from each use, finds the temporaries to save across a call, tunnel, thread or choice. A
 * reachability search finds once-only choices that need no visit count. Dead-code elimination
 * drops steps whose results nothing reads. */
#include "scenes/languages/ink/lower/steps.h"

/* The step's second edge, unless that leads into a shared function, which has its own frame. */
static InkStep *other_edge(const InkStep *step) {
    return step->kind == STEP_CALL ? NULL : step->other;
}

void ink_find_predecessors(Lowering *l) {
    EACH_STEP(l, step) {
        if (step->next) step->next->predecessors = g_slist_prepend(step->next->predecessors, step);
        if (other_edge(step))
            step->other->predecessors = g_slist_prepend(step->other->predecessors, step);
    }
}

void ink_drop_line_steps(Lowering *l) {
    if (l->shares_lists || l->has_safe_exits) return;
    EACH_STEP(l, step) {
        if (step->kind != STEP_LINE) continue;
        step->kind = STEP_NOTHING;
        step->in[0] = (StepInput){0};
    }
}

static void find_uses(Lowering *l) {
    EACH_STEP(l, step) {
        for (int i = 0; i < STEP_INPUTS; i++) {
            Var *var = step->in[i].var;
            if (var && var->kind == VAR_TEMPORARY) var->uses = g_slist_prepend(var->uses, step);
        }
        /* Binding a parameter to a reference to itself leaves it as it was. */
        if (step->kind == STEP_DECLARE && step->to->is_referred_to && !step->frame->function)
            step->to->uses = g_slist_prepend(step->to->uses, step);
    }
}

/* Whether the frame's temporaries must be saved until the resume step. A call can overwrite them
 * only if it is recursive. */
static bool must_keep(const InkStep *resume, const Frame *frame) {
    const InkStep *origin = resume->origin;
    if (resume->frame != frame) return false;
    return origin->kind != STEP_CALL ||
           (frame->body->is_recursive && origin->callee->body->is_recursive);
}

static void follow_back(Var *var, GPtrArray *waiting) {
    for (const GSList *use = var->uses; use; use = use->next) g_ptr_array_add(waiting, use->data);
    while (waiting->len) {
        const InkStep *later = g_ptr_array_steal_index(waiting, waiting->len - 1);
        for (const GSList *edge = later->predecessors; edge; edge = edge->next) {
            InkStep *step = edge->data;
            if (step->mark == var) continue;
            step->mark = var;
            bool clears = step->kind == STEP_CLEAR && step->frame == var->frame;
            if (clears ||
                (step->kind == STEP_RESUME && !var->is_referred_to && must_keep(step, var->frame)))
                step->live = g_slist_prepend(step->live, var);
            if (!clears && !(step->kind == STEP_DECLARE && step->to == var))
                g_ptr_array_add(waiting, step);
        }
    }
}

void ink_find_live_temporaries(Lowering *l) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) referred = g_ptr_array_new();
    find_uses(l);
    for (guint i = 0; i < l->vars->len; i++) {
        Var *var = l->vars->pdata[i];
        follow_back(var, waiting);
        if (var->kind == VAR_TEMPORARY && var->is_referred_to) g_ptr_array_add(referred, var);
    }
    /* A temporary that is referred to may be read from anywhere. */
    EACH_STEP(l, step) {
        for (guint i = 0; step->kind == STEP_RESUME && i < referred->len; i++)
            if (must_keep(step, ((const Var *)referred->pdata[i])->frame))
                step->live = g_slist_prepend(step->live, referred->pdata[i]);
    }
}

/* Whether taking the choice is the only thing that adds to its visit count. */
static bool counts_alone(const InkStep *choice, GHashTable *counts) {
    const InkStep *step = choice->other;
    while (step && step->kind != STEP_NOTHING && step->to != choice->in[1].var) step = step->next;
    return step && g_hash_table_lookup(counts, choice->in[1].var) == step;
}

/* Marks with `mark` all that can be reached from what is waiting. */
static void mark_reachable(GPtrArray *waiting, const void *mark, GPtrArray *tunnels,
                           int32_t budget) {
    while (waiting->len && budget-- > 0) {
        InkStep *step = g_ptr_array_steal_index(waiting, waiting->len - 1);
        /* These cost none of the budget, so that it goes as far under every scheme. */
        while (step && step->kind == STEP_LINE) step = step->next;
        if (!step || step->mark == mark) continue;
        step->mark = mark;
        g_ptr_array_add(waiting, step->next);
        g_ptr_array_add(waiting, other_edge(step));
        if (step->kind == STEP_TUNNEL_RETURN) g_ptr_array_extend(waiting, tunnels, NULL, NULL);
    }
}

/* Most once-only choices lie on no loop, and so need no visit count. The search for a loop has a
 * budget of steps, and a choice keeps its count if that runs out. The pass applies only if a
 * game begins one scene once. */
void ink_find_fresh_choices(Lowering *l) {
    enum { EFFORT = 20000000 };
    if (l->has_deck || l->entries->len != 1) return;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tunnels = g_ptr_array_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    int32_t choices = 1;
    EACH_STEP(l, step) {
        choices += step->kind == STEP_CHOICE;
        if (step->kind == STEP_TUNNEL) g_ptr_array_add(tunnels, step->next);
        if (step->kind == STEP_ADD_ONE)
            g_hash_table_insert(counts, step->to,
                                g_hash_table_contains(counts, step->to) ? NULL : step);
    }
    EACH_STEP(l, step) {
        if (step->kind != STEP_CHOICE || !step->in[1].var || !counts_alone(step, counts)) continue;
        if (value_is_true(step->in[1].var->start)) continue;
        g_ptr_array_set_size(waiting, 0);
        g_ptr_array_add(waiting, step->other);
        mark_reachable(waiting, step, tunnels, EFFORT / choices);
        step->is_fresh = !waiting->len && step->mark != step;
        if (step->is_fresh && l->is_fast) step->in[1] = ink_constant(value_number(0));
    }
}

static bool only_gives(const Lowering *l, const InkStep *step) {
    switch (step->kind) {
    case STEP_MOVE:
    case STEP_ADD_ONE:
    case STEP_SINCE: return true;
    case STEP_DECLARE: return !step->to->is_referred_to && !step->shares;
    case STEP_OPERATE: return !ink_step_may_fault(l, step);
    default: return false;
    }
}

static bool note_read(Var *var) {
    if (!var || var->is_read) return false;
    return var->is_read = true;
}

void ink_drop_unread(Lowering *l) {
    for (bool changed = true; changed;) {
        changed = false;
        for (guint at = l->steps->len; at-- > 0;) {
            const InkStep *step = l->steps->pdata[at];
            if (l->is_fast && only_gives(l, step) && !step->to->is_read) continue;
            for (int i = 0; i < STEP_INPUTS; i++) changed |= note_read(step->in[i].var);
            for (int32_t i = 0; step->kind == STEP_CALL && i < step->number; i++)
                changed |= note_read(step->arguments[i]);
        }
    }
    EACH_STEP(l, step) {
        if (!l->is_fast || !only_gives(l, step) || step->to->is_read) continue;
        step->kind = STEP_NOTHING;
        step->to = NULL;
    }
}
