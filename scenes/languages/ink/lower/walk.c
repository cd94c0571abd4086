/* The core of the symbolic execution that walk.h describes: the walker's stack, its join points,
 * and the worklist loop that moves it from one object to the next. */
#include "scenes/languages/ink/lower/walk.h"

#include "scenes/languages/ink/lower/clauses.h"
#include "scenes/languages/ink/lower/picking.h"
#include "scenes/languages/ink/lower/signals.h"
#include "scenes/languages/ink/lower/effects.h"
#include "scenes/languages/ink/lower/variants.h"

Var *ink_var(Lowering *l, VarKind kind, Slot *home, Value start) {
    Var *var = ARENA_NEW(l->arena, Var);
    *var = (Var){.kind = kind, .home = home ? home : ARENA_NEW(l->arena, Slot), .start = start};
    g_ptr_array_add(l->vars, var);
    return var;
}

Frame *ink_frame(Lowering *l, const InkContainer *function, TextUse text) {
    Frame *frame = ARENA_NEW(l->arena, Frame);
    *frame = (Frame){.body = ink_body(l, function),
                     .function = function,
                     .text = text,
                     .temporaries = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(l->frames, frame);
    return frame;
}

InkStep *walk_step(Walker *w, InkStepKind kind) {
    InkStep *step = w->last = ARENA_NEW(w->l->arena, InkStep);
    step->kind = kind;
    step->object = w->at;
    step->frame = w->frame;
    if (!w->tail) return step;
    *w->tail = step;
    w->tail = &step->next;
    g_ptr_array_add(w->l->steps, step);
    bool explains = kind >= STEP_WATCH && kind <= STEP_CALL_LINK;
    if (!explains && kind != STEP_LINE && ++w->l->size == LIMIT_INK_STEPS)
        ink_lowering_error(w->l, w->at, "the story is too large once its diverts are written out");
    return step;
}

InkStep *walk_giving(Walker *w, InkStepKind kind) {
    InkStep *step = walk_step(w, kind);
    step->to = walk_stacked(w, w->depth);
    walk_push(w, ink_reading(step->to));
    return step;
}

void walk_move(Walker *w, Var *to, StepInput from) {
    InkStep *step = walk_step(w, from.is_reference ? STEP_REFER : STEP_MOVE);
    step->to = to;
    step->in[0] = from;
    if (from.is_reference && from.var) from.var->is_referred_to = true;
}

InkStep *walk_finish(Walker *w, InkStepKind kind) {
    InkStep *step = walk_step(w, kind);
    w->tail = NULL;
    return step;
}

void walk_fault(Walker *w, const char *message) { walk_finish(w, STEP_FAULT)->text = message; }

void walk_damage(Walker *w, const char *message) {
    walk_fault(w, message);
    w->last->is_damage = true;
}

Walker walk_branch(const Walker *w, InkStep *step) {
    Walker aside = *w;
    aside.tail = w->tail ? &step->other : NULL;
    aside.last = NULL;
    return aside;
}

void walk_push(Walker *w, StepInput operand) {
    if (w->depth < LIMIT_INK_OPERANDS)
        w->stack[w->depth++] = operand;
    else
        walk_damage(w, "too many values are waiting on the story's stack");
}

StepInput walk_pop(Walker *w) {
    if (w->depth && w->stack[w->depth - 1].is_reference) walk_spill(w, w->depth - 1);
    if (w->depth) return w->stack[--w->depth];
    if (w->is_guessing)
        walk_fault(w, "a function was called with the wrong number of arguments");
    else
        walk_damage(w, "the story's stack underflows: there is no value to take");
    return ink_constant(value_number(0));
}

Var *walk_stacked(Walker *w, int32_t position) {
    return ink_var(w->l, VAR_STACKED, &w->frame->body->stack[position], value_number(0));
}

Var *walk_spill(Walker *w, int32_t position) {
    StepInput *operand = &w->stack[position];
    operand->is_foreseen = false;
    if (operand->var && operand->var->home == &w->frame->body->stack[position]) return operand->var;
    Var *own = walk_stacked(w, position);
    walk_move(w, own, *operand);
    *operand = (StepInput){own, .is_built_string = operand->is_built_string};
    return own;
}

void walk_before_change(Walker *w, const Var *var) {
    for (int32_t i = 0; i < w->depth; i++) {
        const StepInput *operand = &w->stack[i];
        if (operand->var && operand->var->kind != VAR_STACKED && !operand->is_reference &&
            (!var || operand->var == var))
            walk_spill(w, i);
    }
}

/* Where paths meet. Each path moves its stack into these variables, as for the phi nodes of SSA
 * form. */
typedef struct {
    InkStep *step;
    Var *stack[];
} JoinPoint;

static JoinPoint *join_point_for(Walker *w) {
    Lowering *l = w->l;
    if (!w->depth && !w->is_evaluating) w->is_guessing = false;
    /* A choice's label lies at the bottom of the stack, so a few positions are enough. */
    enum { MARKED = 32 };
    uintptr_t built_strings = 0;
    for (int32_t i = 0; i < MIN(w->depth, MARKED); i++)
        built_strings |= (uintptr_t)w->stack[i].is_built_string << i;
    uintptr_t state[] = {
        (uintptr_t)w->frame,
        (uintptr_t)w->at,
        (uintptr_t)w->return_target,
        (uintptr_t)w->recounted,
        w->strings,
        built_strings,
        (uintptr_t)(w->depth * 8 + w->is_past * 4 + w->is_evaluating * 2 + w->is_guessing)};
    g_autoptr(GBytes) key = g_bytes_new(state, sizeof state);
    JoinPoint *join = g_hash_table_lookup(l->join_points, key);
    if (join) return join;
    join = arena_alloc(l->arena, sizeof(JoinPoint) + (size_t)w->depth * sizeof(Var *));
    g_hash_table_insert(l->join_points, g_steal_pointer(&key), join);
    Walker *onward = g_memdup2(w, sizeof *w);
    g_ptr_array_add(l->waiting, onward);
    onward->tail = &join->step;
    walk_step(onward, STEP_NOTHING);
    for (int32_t i = 0; i < w->depth; i++) {
        onward->stack[i] = ink_reading(join->stack[i] = walk_stacked(w, i));
        onward->stack[i].is_built_string = i < MARKED && (built_strings >> i & 1);
    }
    return join;
}

void walk_join(Walker *w) {
    if (!w->tail) return;
    const JoinPoint *join = join_point_for(w);
    for (int32_t i = 0; i < w->depth; i++) walk_move(w, join->stack[i], w->stack[i]);
    *w->tail = join->step;
    w->tail = NULL;
}

TextUse walk_text_use(const Walker *w) { return w->strings ? w->strings % 4 : w->frame->text; }

bool walk_needs_text(const Walker *w) {
    return w->l->compiler->builder->narrating || walk_text_use(w) == TEXT_VALUE;
}

void walk_line(Walker *w, LineStep line_step, StepInput piece) {
    if (w->l->ast->options->plays_simpler_ink || walk_text_use(w) != TEXT_PROSE) return;
    InkStep *step = walk_step(w, STEP_LINE);
    step->number = (int32_t)line_step;
    step->in[0] = piece;
}

void walk_line_of_text(Walker *w, TextStep text_step, StepInput piece) {
    static const LineStep OF_TEXT[] = {
        [TEXT_PIECE] = LINE_PIECE,       [TEXT_GLUE] = LINE_GLUE, [TEXT_CALL] = LINE_CALL,
        [TEXT_RETURN] = LINE_RETURN,     [TEXT_TAG] = LINE_TAG,   [TEXT_TAG_END] = LINE_TAG,
        [TEXT_WHOLE_TAG] = LINE_FOR_HOST};
    if (text_step < TEXT_STRING || text_step == TEXT_WHOLE_TAG)
        walk_line(w, OF_TEXT[text_step], piece);
}

InkStep *walk_build_text(Walker *w, TextStep text_step, StepInput piece) {
    walk_line_of_text(w, text_step, piece);
    if (!walk_needs_text(w)) return NULL;
    InkStep *step = walk_step(w, STEP_TEXT);
    step->number = (int32_t)text_step;
    step->in[0] = piece;
    return step;
}

Var *walk_visits(Walker *w, const InkContainer *container) {
    Var **var = &w->l->containers[container->id].visits;
    if (!(container->flags & INK_COUNTS_VISITS))
        walk_fault(w, "a visit count that the story does not keep");
    if (!*var) *var = ink_var(w->l, VAR_INTERNAL, NULL, value_number(0));
    (*var)->counted = container;
    return *var;
}

Var *walk_last_turn(Walker *w, const InkContainer *container) {
    Var **var = &w->l->containers[container->id].last_turn;
    if (!(container->flags & INK_COUNTS_TURNS))
        walk_fault(w, "a count of turns that the story does not keep");
    return *var ? *var : (*var = ink_var(w->l, VAR_INTERNAL, NULL, value_number(-1)));
}

void walk_count_visit(Walker *w, const InkContainer *container, bool at_start) {
    if (container->flags & INK_COUNTS_START_ONLY && !at_start) return;
    if (container->flags & INK_COUNTS_VISITS) {
        Var *visits = walk_visits(w, container);
        walk_before_change(w, visits);
        walk_step(w, STEP_ADD_ONE)->to = visits;
    }
    if (container->flags & INK_COUNTS_TURNS && w->l->reads_turns)
        walk_move(w, walk_last_turn(w, container), ink_reading(w->l->turn));
}

/* False if the content has run out. */
static bool move_on(Walker *w) {
    const InkObject *at = w->at;
    while (at->index >= 0 && at->parent && at->index + 1 == at->parent->count)
        at = at->parent->object;
    if (at->index < 0 || !at->parent) return false;
    w->at = at + 1;
    w->is_past = false;
    return true;
}

static void watch(Walker *w, const InkClause *clause) {
    int32_t sides = clause->op == OPERATOR_TRUTH ? 1 : 2;
    if (w->depth < sides) return;
    InkStep *step = walk_step(w, STEP_WATCH);
    step->number = clause->part;
    step->op = clause->op;
    step->in[0] = w->stack[w->depth - sides];
    step->in[1] = w->stack[w->depth - 1];
}

static void do_object(Walker *w) {
    const InkObject *object = w->at;
    if (ink_facts(w->l, object)->clause) watch(w, ink_facts(w->l, object)->clause);
    walk_signals(w);
    if (w->l->names.passages[object->id] && walk_text_use(w) == TEXT_PROSE) {
        walk_step(w, STEP_PASSAGE);
        ink_facts(w->l, object)->copies++;
    }
    if (w->l->names.variants[object->id]) walk_variant(w);
    w->is_past = true;
    if (object->kind != INK_CONTAINER) {
        walk_hand_over(w);
        if (!walk_value(w)) walk_flow(w);
        if (w->at == object) walk_effects(w);
        return;
    }
    walk_count_visit(w, object->container, true);
    if (!object->container->count) return;
    w->at = object->container->content;
    w->is_past = false;
}

static void walk(Walker *w) {
    bool at_join = !w->is_past;
    for (; w->tail && !w->l->has_failed; at_join = false) {
        if (w->is_past && !move_on(w))
            walk_run_out(w);
        else if (!at_join && ink_facts(w->l, w->at)->is_target)
            walk_join(w);
        else
            do_object(w);
    }
}

void ink_walk_from(Lowering *l, const InkContainer *scene) {
    InkStep *entry = NULL;
    const InkObject *landing = ink_landing((InkTarget){.container = (InkContainer *)scene});
    Walker w = {.l = l, .frame = l->flow, .at = scene->object, .tail = &entry};
    walk_step(&w, STEP_BEGIN)->number = l->containers[scene->id].script;
    g_ptr_array_add(l->entries, entry);
    bool is_hosts = l->ast->options->host_freedom == HOST_STARTS_ANYWHERE;
    int32_t parameters = scene->parent ? ink_parameter_count(landing) : 0;
    if (parameters && scene != l->start && !is_hosts) {
        walk_fault(&w, "a scene that takes arguments was begun without them");
        return;
    }
    walk_step(&w, STEP_CLEAR);
    if (scene->parent && scene->role == INK_ROLE_STITCH &&
        l->containers[scene->parent->id].script >= 0) {
        walk_step(&w, STEP_ENTER)->number = l->containers[scene->parent->id].script;
        walk_count_visit(&w, scene->parent, false);
    }
    if (scene->count) walk_count_visit(&w, scene, true);
    for (int32_t i = 0; is_hosts && i < parameters; i++) walk_push(&w, ink_hosts_argument(l));
    for (int32_t i = 0; !is_hosts && scene == l->start && l->start_arguments[i]; i++) {
        const InkObject *argument = l->start_arguments[i];
        Value value;
        walk_push(&w, ink_literal(l, argument, &value) ? ink_constant(value)
                                                       : walk_variable(&w, argument));
    }
    if (scene->parent) walk_note_arrival(&w, landing, NULL);
    w.at = landing;
    walk_join(&w);
}

void ink_walk_all(Lowering *l) {
    while (l->waiting->len && !l->has_failed) {
        g_autofree Walker *w = g_ptr_array_steal_index(l->waiting, l->waiting->len - 1);
        walk(w);
    }
}
