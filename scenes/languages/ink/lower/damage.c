/* Refuses a story for damage that play can reach, by depth-first search over the steps.
 *
 * The walk itself cannot decide this. It goes on after a call to a shared function that never
 * returns, but not after an inlined one, and only the fast engine inlines. */
#include "scenes/languages/ink/lower/steps.h"

static void follow_call(InkStep *call, GPtrArray *waiting) {
    Frame *callee = call->callee;
    if (callee->can_return)
        g_ptr_array_add(waiting, call->next);
    else
        callee->continuations = g_slist_prepend(callee->continuations, call->next);
}

static void follow_return(Frame *frame, GPtrArray *waiting) {
    frame->can_return = true;
    for (GSList *each = frame->continuations; each; each = each->next)
        g_ptr_array_add(waiting, each->data);
    g_clear_slist(&frame->continuations, NULL);
}

static void mark_playable(Lowering *l, const void *mark) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_copy(l->entries, NULL, NULL);
    while (waiting->len) {
        InkStep *step = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (!step || step->mark == mark) continue;
        step->mark = mark;
        g_ptr_array_add(waiting, step->other);
        if (step->kind == STEP_CALL)
            follow_call(step, waiting);
        else if (step->kind == STEP_RETURN)
            follow_return(step->frame, waiting);
        else
            g_ptr_array_add(waiting, step->next);
    }
}

void ink_refuse_damage(Lowering *l) {
    static const char PLAYABLE;
    bool is_marked = false;
    EACH_STEP(l, step) {
        if (!step->is_damage) continue;
        if (!is_marked) mark_playable(l, &PLAYABLE);
        is_marked = true;
        if (step->mark == &PLAYABLE) ink_lowering_error(l, step->object, step->text);
    }
}
