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

static bool has_words(const InkObject *object) {
    return object->kind == INK_TEXT && object->text[strspn(object->text, " \t\n")];
}

static bool is_mute(const Lowering *l, const InkContainer *function) {
    return function && function->role == INK_ROLE_FUNCTION && !l->containers[function->id].speaks;
}

static bool speaks(const Lowering *l, const InkObject *object) {
    switch (object->kind) {
    case INK_CALL: return !is_mute(l, object->target.container);
    case INK_DIVERT:
        return !object->target.container ||
               object->target.container->scene != object->parent->scene;
    case INK_OUTPUT:
    case INK_GLUE:
    case INK_TAG:
    case INK_TAG_START:
    case INK_EXTERNAL: return true;
    default: return has_words(object);
    }
}

static void find_mute_functions(Lowering *l) {
    for (bool changed = l->looks_ahead; changed;) {
        changed = false;
        INK_EACH_OBJECT(l->story, object) {
            const InkContainer *scene = object->parent->scene;
            if (is_mute(l, scene) && speaks(l, object))
                changed = l->containers[scene->id].speaks = true;
        }
    }
}

/* The blanks and newlines of a function that says nothing else leave the line as it was. */
bool ink_line_matters(const Lowering *l, const InkStep *line) {
    return l->looks_ahead && !is_mute(l, line->frame->function) &&
           (line->object->kind != INK_CALL || speaks(l, line->object));
}

static bool ends_lookahead(const InkStep *step) {
    return step->kind == STEP_LINE &&
           (step->number == LINE_PIECE ? has_words(step->object)
                                       : step->number == LINE_GLUE || step->number == LINE_AFRESH);
}

static bool is_met(const InkStep *step) { return step && step->leads_to_sharing; }

/* Where play goes on from a step with no edge, as a key: any stop may lead to any thread or
 * fallback that waits, and a return to any call of its function, or to any tunnel. */
static const void *way_back(const Lowering *l, InkStepKind kind, const Frame *function) {
    if (kind == STEP_CALL || kind == STEP_RETURN) return function;
    return kind == STEP_TUNNEL || kind == STEP_TUNNEL_RETURN ? (const void *)l->flow : l;
}

void ink_find_lookaheads(Lowering *l) {
    g_autoptr(GHashTable) ways = g_hash_table_new(NULL, NULL); /* those that lead to sharing */
    for (bool changed = l->shares_lists; changed;) {
        changed = false;
        for (guint at = l->steps->len; at-- > 0;) {
            InkStep *step = l->steps->pdata[at];
            if (step->leads_to_sharing || ends_lookahead(step)) continue;
            bool goes_back = step->kind >= STEP_RETURN && step->kind <= STEP_STOP;
            if (!step->shares && !is_met(step->next) && !is_met(step->other) &&
                !(goes_back && g_hash_table_contains(ways, way_back(l, step->kind, step->frame))))
                continue;
            changed = step->leads_to_sharing = true;
            if (step->kind == STEP_RESUME)
                g_hash_table_add(ways,
                                 (gpointer)way_back(l, step->origin->kind, step->origin->callee));
        }
    }
    EACH_STEP(l, step) { l->looks_ahead |= ink_lookahead_matters(step); }
    l->compiler->builder->program->looks_ahead = l->looks_ahead;
    find_mute_functions(l);
}

static bool may_add_newline(const InkStep *step) {
    if (step->kind != STEP_LINE || step->number != LINE_PIECE) return false;
    if (step->object->kind == INK_TEXT) return strchr(step->object->text, '\n');
    const Var *var = step->in[0].var;
    return !var || ink_may_refer(var) || var->types & INK_TYPE_STRING;
}

bool ink_lookahead_matters(const InkStep *line) {
    return may_add_newline(line) && is_met(line->next);
}
