/* Finds the stops at which the story can end: those that play can reach with no thread open and
 * no choice on offer. Call a path bare if it passes no choice that is sure to be open. A
 * backward search finds the steps from which a bare path closes the present thread. A forward
 * search then follows bare paths from each step at which the choices have just been cleared. */
#include "scenes/languages/ink/lower/steps.h"

bool ink_is_sure_choice(const InkStep *step) {
    return step->kind == STEP_CHOICE && !(step->object->flags & INK_HAS_CONDITION) &&
           (!step->in[1].var || step->is_fresh);
}

static bool closes_bare(const InkStep *step) { return step && step->closes_bare; }

/* A tunnel's return could lead anywhere, so it is taken to lead to a stop. */
static bool leads_to_bare_stop(const InkStep *step) {
    switch (step->kind) {
    case STEP_STOP:
    case STEP_TUNNEL_RETURN: return true;
    case STEP_CHOICE: return !ink_is_sure_choice(step) && closes_bare(step->next);
    case STEP_THREAD: return closes_bare(step->next) && closes_bare(step->other);
    case STEP_CALL: return closes_bare(step->next);
    default: return closes_bare(step->next) || closes_bare(step->other);
    }
}

static void find_bare_closings(Lowering *l) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    EACH_STEP(l, step) { g_ptr_array_add(waiting, step); }
    while (waiting->len) {
        InkStep *step = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (step->closes_bare || !leads_to_bare_stop(step)) continue;
        step->closes_bare = true;
        for (const GSList *edge = step->predecessors; edge; edge = edge->next)
            g_ptr_array_add(waiting, edge->data);
    }
}

/* Taking a choice closes every thread. */
void ink_find_endings(Lowering *l) {
    find_bare_closings(l);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_extend(waiting, l->entries, NULL, NULL);
    EACH_STEP(l, step) {
        if (step->kind == STEP_CHOICE) g_ptr_array_add(waiting, step->other);
    }
    while (waiting->len) {
        InkStep *step = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (!step || step->may_be_bare) continue;
        step->may_be_bare = true;
        if (step->kind != STEP_THREAD && !ink_is_sure_choice(step))
            g_ptr_array_add(waiting, step->next);
        if (step->kind != STEP_THREAD || closes_bare(step->next))
            g_ptr_array_add(waiting, step->other);
    }
}
