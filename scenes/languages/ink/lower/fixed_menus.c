/* Finds the choices that can be compiled as a fixed menu, by forward dataflow analysis with a
 * worklist.
 *
 * ink gathers choices as it runs and offers them when it stops. A run of choices is a fixed menu
 * if it always ends at the same stop, no choice was gathered before it, no thread is open, and
 * nothing on the way changes a value that the choices would have saved. Any other choice is
 * dynamic, and is gathered in play. A step is unsettled if play can reach it with dynamic
 * choices gathered or inside a thread. */
#include "scenes/languages/ink/lower/steps.h"

typedef struct {
    Lowering *l;
    GPtrArray *waiting, *tunnels;
    bool functions_count; /* some shared function asks how many choices there are */
} MenuAnalysis;

static void make_dynamic(MenuAnalysis *g, const InkStep *choice) {
    for (; choice && !choice->is_dynamic; choice = choice->pending) {
        ((InkStep *)choice)->is_dynamic = true;
        g_ptr_array_add(g->waiting, (InkStep *)choice);
    }
}

static void arrive(MenuAnalysis *g, InkStep *step, const InkStep *pending, bool unsettled) {
    if (!step) return;
    if (step->is_reached && (step->is_unsettled || unsettled || step->pending != pending)) {
        make_dynamic(g, pending);
        make_dynamic(g, step->pending);
        if (step->is_unsettled) return;
        unsettled = true;
    } else if (step->is_reached) {
        return;
    }
    step->is_reached = true;
    step->is_unsettled = unsettled;
    step->pending = unsettled ? NULL : pending;
    g_ptr_array_add(g->waiting, step);
}

static bool changes_kept(const InkStep *step, const InkStep *choice) {
    bool through =
        step->kind == STEP_CALL || (step->kind == STEP_ASSIGN && ink_may_refer(step->to));
    if (step->to && step->to == choice->in[1].var) return true;
    for (const GSList *kept = choice->resume->live; kept; kept = kept->next)
        if (kept->data == step->to || (through && ((const Var *)kept->data)->is_referred_to))
            return true;
    return false;
}

static bool disturbs(const MenuAnalysis *g, const InkStep *step) {
    if (step->kind == STEP_TUNNEL || step->kind == STEP_TUNNEL_RETURN ||
        step->kind == STEP_THREAD || step->kind == STEP_GATHERED ||
        (step->kind == STEP_CALL && g->functions_count))
        return true;
    int32_t count = step->kind == STEP_CHOICE;
    for (const InkStep *choice = step->pending; choice; choice = choice->pending, count++) {
        if (changes_kept(step, choice)) return true;
        if (step->kind != STEP_STOP) continue;
        if (choice->stop && choice->stop != step) return true;
        ((InkStep *)choice)->stop = step;
    }
    return count > LIMIT_OFFERS;
}

static void pass_on(MenuAnalysis *g, InkStep *step) {
    Lowering *l = g->l;
    bool unsettled = step->is_unsettled || step->kind == STEP_THREAD;
    if (step->pending && disturbs(g, step)) {
        make_dynamic(g, step->pending);
        unsettled = true;
    }
    if (step->kind == STEP_CHOICE) {
        /* A program that explains itself must have the same layout as one that narrates, so that
         * both number the story graph's links alike. */
        step->is_dynamic |= unsettled || !l->is_fast || l->compiler->builder->narrating ||
                            l->compiler->notes || ink_facts(l, step->object)->copies > 1;
        if (step->is_dynamic) make_dynamic(g, step->pending);
        arrive(g, step->next, step->is_dynamic ? NULL : step, step->is_dynamic);
        arrive(g, step->other, NULL, false);
        return;
    }
    const InkStep *pending = unsettled ? NULL : step->pending;
    if (step->kind == STEP_TUNNEL_RETURN && unsettled)
        while (g->tunnels->len)
            arrive(g, g_ptr_array_steal_index(g->tunnels, g->tunnels->len - 1), NULL, true);
    arrive(g, step->next, pending, unsettled && step->kind != STEP_TUNNEL);
    if (step->kind != STEP_CALL) arrive(g, step->other, pending, unsettled);
}

static bool is_shared(const Frame *frame) {
    while (frame->caller) frame = frame->outer;
    return frame->function;
}

void ink_fix_menus(Lowering *l) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) tunnels = g_ptr_array_new();
    MenuAnalysis g = {l, waiting, tunnels, false};
    EACH_STEP(l, step) {
        if (step->kind == STEP_TUNNEL) g_ptr_array_add(tunnels, step->next);
        g.functions_count |= step->kind == STEP_GATHERED && is_shared(step->frame);
    }
    for (guint i = 0; i < l->entries->len; i++) arrive(&g, l->entries->pdata[i], NULL, false);
    while (waiting->len) pass_on(&g, g_ptr_array_steal_index(waiting, waiting->len - 1));
}
