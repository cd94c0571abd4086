/* Finds the stops at which running out of content can be excused (safe_exit.h), by depth-first
 * searches of the steps. They may find too much, since play decides each case. They ignore the text
 * of functions, so that what they find does not depend on which were inlined. */
#include "scenes/languages/ink/lower/safe_exit.h"

#include <string.h>

Printed ink_printed_by(const InkStep *line) {
    const InkObject *object = line->object;
    if (line->number != LINE_PIECE) return PRINTS_NOTHING;
    if (object->kind != INK_TEXT) return object->kind == INK_OUTPUT ? PRINTS_VALUE : PRINTS_NOTHING;
    if (object->text[strspn(object->text, " \t\n")]) return PRINTS_TEXT;
    return strchr(object->text, '\n') ? PRINTS_NEWLINE : PRINTS_BLANK;
}

/* What a search has found of a step. The last three tell the least that play can have printed since
 * a DONE. Every search ends at a choice that is sure to be offered, since the engine then waits for
 * the player, and begins a new line. */
typedef enum {
    GLUED,       /* no text need have come since some glue */
    OUTERMOST,   /* no thread need be open */
    BEFORE_DONE, /* in a thread, after which play can come to an outermost DONE */
    AFTER_DONE,
    AFTER_TEXT,
    AFTER_NEWLINE,
    FINDINGS,
} Finding;

typedef struct {
    InkStep *step;
    Finding finding;
    bool is_in_tunnel; /* that the search entered, and so need not follow back out */
} Visit;

typedef struct {
    GArray *waiting; /* of Visit */
    GPtrArray *after_tunnels, *after_stops;
    bool functions_glue, functions_tag;
    bool glue_sticks; /* a tag can follow glue, after which the engine drops every newline */
    bool has_left_tunnels[FINDINGS];
} Search;

static bool is_fallback(const InkStep *step) {
    return step->kind == STEP_CHOICE && step->object->flags & INK_IS_FALLBACK;
}

static bool is_surely_offered(const InkStep *step) {
    return ink_is_sure_choice(step) && !is_fallback(step);
}

static bool is_found(const InkStep *step, Finding finding) {
    return step->exit_findings >> 2 * finding & 3;
}

static void visit(Search *search, InkStep *step, Finding finding, bool is_in_tunnel) {
    uint16_t bit = (uint16_t)(1 << (2 * finding + is_in_tunnel));
    if (!step || step->exit_findings & bit) return;
    step->exit_findings |= bit;
    Visit next = {step, finding, is_in_tunnel};
    g_array_append_val(search->waiting, next);
}

/* Empties the array. */
static void visit_all(Search *search, GPtrArray *steps, Finding finding) {
    while (steps->len)
        visit(search, g_ptr_array_steal_index(steps, steps->len - 1), finding, false);
}

static bool may_glue(const Search *search, const InkStep *line) {
    return line->number == LINE_GLUE || (line->number == LINE_CALL && search->functions_glue);
}

/* What still holds after a STEP_LINE, or FINDINGS if nothing does. */
static Finding after_line_step(Search *search, const InkStep *line, Finding finding) {
    if (finding == GLUED) {
        search->glue_sticks |=
            line->number == LINE_TAG || (line->number == LINE_CALL && search->functions_tag);
        return ink_printed_by(line) == PRINTS_TEXT ? FINDINGS : GLUED;
    }
    if (finding < AFTER_DONE || search->glue_sticks) return finding;
    if (may_glue(search, line)) return AFTER_DONE;
    if (ink_printed_by(line) == PRINTS_TEXT)
        return finding == AFTER_NEWLINE ? FINDINGS : AFTER_TEXT;
    return ink_printed_by(line) == PRINTS_NEWLINE && finding == AFTER_TEXT ? AFTER_NEWLINE
                                                                           : finding;
}

static void go_on(Search *search, Visit at) {
    InkStep *step = at.step;
    /* Where play comes back from elsewhere, it may have met glue on the way. */
    Finding finding = at.finding, on_return = MIN(finding, AFTER_DONE);
    switch (step->kind) {
    case STEP_LINE:
        if (!step->frame->function) finding = after_line_step(search, step, finding);
        if (finding != FINDINGS) visit(search, step->next, finding, at.is_in_tunnel);
        break;
    case STEP_CHOICE:
        if (finding >= AFTER_DONE && is_fallback(step))
            visit(search, step->other, AFTER_DONE, at.is_in_tunnel);
        if (finding >= AFTER_DONE ? !ink_is_sure_choice(step) : !is_surely_offered(step))
            visit(search, step->next, finding, at.is_in_tunnel);
        break;
    case STEP_THREAD:
        if (finding != OUTERMOST) visit(search, step->next, finding, at.is_in_tunnel);
        if (finding != GLUED && (finding < AFTER_DONE || step->next->closes_bare))
            visit(search, step->other, on_return, at.is_in_tunnel);
        break;
    case STEP_TUNNEL:
        visit(search, step->other, finding, finding != GLUED);
        if (finding != GLUED) visit(search, step->next, on_return, at.is_in_tunnel);
        break;
    case STEP_TUNNEL_RETURN:
        if (at.is_in_tunnel || search->has_left_tunnels[finding]) break;
        search->has_left_tunnels[finding] = true;
        for (guint i = 0; i < search->after_tunnels->len; i++)
            visit(search, search->after_tunnels->pdata[i], finding, false);
        break;
    case STEP_STOP:
        if (finding == GLUED) visit_all(search, search->after_stops, GLUED);
        break;
    default:
        visit(search, step->next, finding, at.is_in_tunnel);
        if (step->kind != STEP_CALL) visit(search, step->other, finding, at.is_in_tunnel);
        break;
    }
}

static void finish_search(Search *search) {
    GArray *waiting = search->waiting;
    while (waiting->len) {
        Visit at = g_array_index(waiting, Visit, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        go_on(search, at);
    }
}

static void survey(Lowering *l, Search *search) {
    EACH_STEP(l, step) {
        if (step->kind == STEP_TUNNEL) g_ptr_array_add(search->after_tunnels, step->next);
        if (step->kind == STEP_THREAD || is_fallback(step))
            g_ptr_array_add(search->after_stops, step->other);
        if (step->kind != STEP_LINE || !step->frame->function) continue;
        search->functions_glue |= step->number == LINE_GLUE;
        search->functions_tag |= step->number == LINE_TAG;
    }
    for (guint i = 0; i < l->entries->len; i++)
        visit(search, l->entries->pdata[i], OUTERMOST, false);
    EACH_STEP(l, step) {
        if (step->kind == STEP_CHOICE) visit(search, step->other, OUTERMOST, false);
        if (step->kind == STEP_LINE && !step->frame->function && may_glue(search, step))
            visit(search, step, GLUED, false);
    }
    finish_search(search);
}

/* Searches back from each outermost DONE, and gives `mark` to the steps from which play can come to
 * one with nothing to offer. The threads on the way are searched forwards. */
static void search_before_done(Lowering *l, Search *search, const void *mark) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) tunnel_returns = g_ptr_array_new();
    EACH_STEP(l, step) {
        if (step->kind == STEP_TUNNEL_RETURN) g_ptr_array_add(tunnel_returns, step);
        if (step->kind == STEP_STOP && step->number && is_found(step, OUTERMOST))
            g_ptr_array_add(waiting, step);
    }
    while (waiting->len) {
        InkStep *step = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (step->mark == mark || is_surely_offered(step)) continue;
        step->mark = mark;
        InkStepKind back_from = step->kind == STEP_RESUME ? step->origin->kind : STEP_NOTHING;
        if (back_from == STEP_CHOICE) continue;
        if (back_from == STEP_THREAD) visit(search, step->origin->next, BEFORE_DONE, false);
        if (back_from == STEP_TUNNEL) {
            g_ptr_array_extend(waiting, tunnel_returns, NULL, NULL);
            g_ptr_array_set_size(tunnel_returns, 0);
        }
        for (const GSList *edge = step->predecessors; edge; edge = edge->next)
            g_ptr_array_add(waiting, edge->data);
    }
    finish_search(search);
}

void ink_find_safe_exits(Lowering *l) {
    static const char LEADS_TO_DONE;
    if (l->ast->options->plays_simpler_ink) return;
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GPtrArray) after_tunnels = g_ptr_array_new();
    g_autoptr(GPtrArray) after_stops = g_ptr_array_new();
    Search search = {waiting, after_tunnels, .after_stops = after_stops};
    survey(l, &search);
    search_before_done(l, &search, &LEADS_TO_DONE);
    EACH_STEP(l, step) {
        if (is_fallback(step) && (step->mark == &LEADS_TO_DONE || is_found(step, BEFORE_DONE)))
            visit(&search, step->other, AFTER_DONE, false);
    }
    finish_search(&search);
    EACH_STEP(l, step) {
        if (step->kind != STEP_STOP || step->number || !step->may_be_bare) continue;
        step->may_be_excused = is_found(step, AFTER_DONE) || is_found(step, AFTER_TEXT) ||
                               is_found(step, AFTER_NEWLINE);
        l->has_safe_exits |= step->may_be_excused;
    }
    l->compiler->builder->program->needs_exact_ink |= l->has_safe_exits;
}
