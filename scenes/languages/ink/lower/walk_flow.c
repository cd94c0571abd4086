/* Symbolic execution of the objects that change the flow: diverts, calls, tunnels, threads,
 * choices and ends. Small functions are inlined here, and visits are counted as inkle's engine
 * counts them. */
#include "scenes/languages/ink/lower/walk.h"

#include "scenes/languages/ink/lower/effects.h"
#include "scenes/languages/ink/lower/variants.h"

#include <string.h>

/* The limits on inlining, and on what stays on the stack. */
enum {
    SMALL_FUNCTION = 60,         /* the largest function that is inlined, in objects */
    SMALL_WITH_REFERENCES = 200, /* the same, if an argument is passed by reference */
    MOST_NESTING = 3,            /* inlined calls within one another */
    MOST_STEPS = 200000,         /* nothing is inlined once the graph is this large */
    MOST_STRAYS = 4, /* values left on the stack by mistake that are carried round a loop */
};

static bool encloses(const InkContainer *outer, const InkContainer *inner) {
    while (inner && inner->depth > outer->depth) inner = inner->parent;
    return inner == outer;
}

static void count_from(Walker *w, const InkObject *child, const InkContainer *from, bool at_start) {
    const InkContainer *container = child->parent;
    if (!container) return;
    bool was_inside = encloses(container, from);
    if (was_inside && !(container->flags & INK_COUNTS_START_ONLY)) return;
    at_start &= child->index == 0;
    count_from(w, container->object, from, at_start);
    int32_t script = w->l->containers[container->id].script;
    if (script >= 0 && !was_inside) walk_step(w, STEP_ENTER)->number = script;
    walk_count_visit(w, container, at_start);
}

/* Counts the containers that a divert from `from` enters; it may be NULL. */
static void walk_count_entry(Walker *w, const InkObject *landing, const InkContainer *from) {
    count_from(w, landing, from, true);
    /* An empty scene is its own landing. */
    if (landing->kind == INK_CONTAINER && w->l->containers[landing->container->id].script >= 0)
        walk_step(w, STEP_ENTER)->number = w->l->containers[landing->container->id].script;
}

static void enter_scenes(Walker *w, const InkContainer *container) {
    if (!container || encloses(container, w->at->parent)) return;
    enter_scenes(w, container->parent);
    int32_t script = w->l->containers[container->id].script;
    if (script >= 0) walk_step(w, STEP_ENTER)->number = script;
}

/* inkle's engine steps into a target that came from a value. So the story counts a visit to it even
 * from inside, and none to the knot around it. Our own count of scenes is the same either way. */
static void count_arrival(Walker *w, InkTarget target, bool by_value) {
    const InkObject *landing = ink_landing(target);
    if (!by_value || !target.is_whole) {
        walk_count_entry(w, landing, w->at->parent);
        return;
    }
    enter_scenes(w, target.container);
    if (landing->parent == target.container) walk_count_visit(w, target.container, true);
}

static bool is_recounted(const InkContainer *container) {
    return container->flags & (INK_COUNTS_VISITS | INK_COUNTS_TURNS) &&
           !(container->flags & INK_COUNTS_START_ONLY);
}

static const InkObject *first_to_run(const InkObject *landing) {
    while (landing->kind == INK_CONTAINER && landing->container->count)
        landing = landing->container->content;
    return landing;
}

/* inkle's engine counts a choice's visits as if play came from the object that ran before the
 * choice was gathered. Only a fallback without a condition has no code of its own before it. */
void walk_note_arrival(Walker *w, const InkObject *landing, const InkContainer *from) {
    const InkObject *first = first_to_run(landing);
    w->recounted = NULL;
    if (first->kind != INK_CHOICE || w->l->ast->options->plays_simpler_ink) return;
    for (const InkContainer *around = first->parent; around && !encloses(around, from);
         around = around->parent)
        if (is_recounted(around)) w->recounted = around;
}

/* Only the story counts these visits. Our own count of scenes has one for each arrival. */
static void count_again(Walker *w, const InkContainer *outermost, const InkContainer *body) {
    for (const InkContainer *around = w->at->parent; encloses(outermost, around);
         around = around->parent)
        if (encloses(around, body)) walk_count_visit(w, around, false);
    w->l->compiler->builder->program->needs_exact_ink = true;
}

/* Drops all but the top `count` values from the stack. */
static void keep_top(Walker *w, int32_t count) {
    if (w->depth <= count) return;
    for (int32_t i = w->depth - count; i < w->depth; i++) walk_spill(w, i);
    memmove(w->stack, w->stack + w->depth - count, (size_t)count * sizeof(StepInput));
    w->depth = count;
}

static void go_to(Walker *w, const InkObject *landing) {
    w->at = landing;
    w->is_past = false;
    walk_join(w);
}

const InkContainer *walk_start_text(const InkContainer *container) {
    while (container && !(ink_is_start_text(container) && container->object->index < 0))
        container = container->parent;
    return container;
}

/* Records an edge of the story graph, for a divert to another scene or to the top of this one. */
static void link_to(Walker *w, InkTarget target, InkStepKind kind) {
    const InkContainer *scene = ink_scene_of(w->l, target.container->object);
    if (!w->l->compiler->notes || !scene) return;
    if (scene != ink_scene_of(w->l, w->at) || (scene == target.container && target.is_whole))
        walk_step(w, kind)->number = w->l->containers[scene->id].script;
}

/* Follows a divert. Every loop contains a divert that leads backwards in the story's order, so
 * those count a lap. The divert that prints a choice's start text is exempt, and therefore any
 * other divert out of that text must count one. */
static void jump_to(Walker *w, InkTarget target, bool by_value) {
    const InkObject *landing = ink_landing(target);
    const InkContainer *from = walk_start_text(w->at->parent),
                       *to = walk_start_text(target.container);
    bool for_text = w->return_target && to && !from;
    bool leads_back = ink_facts(w->l, landing)->order <= ink_facts(w->l, w->at)->order;
    link_to(w, target,
            w->at->index > 0 && w->at[-1].kind == INK_THREAD ? STEP_CALL_LINK : STEP_JUMP_LINK);
    if (!to && target.is_whole) w->return_target = NULL;
    if ((leads_back && !for_text) || (from && from != to)) {
        walk_step(w, STEP_LAP);
        if (!w->is_evaluating && !w->strings)
            keep_top(w, ink_parameter_count(landing) + MOST_STRAYS);
    }
    count_arrival(w, target, by_value);
    /* Taking a choice runs no object, so what ran before the choice still ran last. */
    if (w->at->kind != INK_CHOICE || first_to_run(landing)->kind != INK_CHOICE)
        walk_note_arrival(w, landing, w->at->parent);
    go_to(w, landing);
}

static void divert(Walker *w, InkTarget target) { jump_to(w, target, false); }

static void go_back(Walker *w) {
    const InkObject *landing = ink_landing(w->return_target->target);
    w->return_target = NULL;
    walk_count_entry(w, landing, w->at->parent);
    go_to(w, landing);
}

void walk_dispatch(Walker *w, StepInput value, bool (*fits)(const Walker *, const DivertValue *),
                   void (*then)(Walker *, InkTarget)) {
    for (guint i = 0; w->tail && i < w->l->destinations->len; i++) {
        DivertValue destination = g_array_index(w->l->destinations, DivertValue, i);
        if (ink_is_known(value) && value.constant.bits != destination.value.bits) continue;
        if (!fits(w, &destination)) continue;
        if (!value.var) {
            then(w, destination.target);
            return;
        }
        InkStep *test = walk_step(w, STEP_IF_SAME);
        test->in[0] = value;
        test->in[1] = ink_constant(destination.value);
        Walker aside = walk_branch(w, test);
        then(&aside, destination.target);
        walk_join(&aside);
    }
    walk_fault(w, "a variable holds no divert target that fits here");
}

static int32_t parameters_at(InkTarget target) { return ink_parameter_count(ink_landing(target)); }

static bool takes_divert(const Walker *w, const DivertValue *destination) {
    return destination->target.container->role != INK_ROLE_FUNCTION &&
           parameters_at(destination->target) <= w->depth;
}

static void divert_by_variable(Walker *w, InkTarget target) {
    keep_top(w, parameters_at(target));
    jump_to(w, target, true);
}

static InkStep *resume(Walker *w, InkStep *origin) {
    InkStep *step = origin->resume = walk_step(w, STEP_RESUME);
    step->origin = origin;
    return step;
}

/* Functions. */

static void return_from_function(Walker *w, StepInput result) {
    Frame *frame = w->frame;
    if (!frame->caller) {
        walk_move(w, frame->result, result);
        walk_finish(w, STEP_RETURN);
        return;
    }
    Walker caller = *frame->caller;
    caller.tail = w->tail;
    w->tail = NULL;
    walk_build_text(&caller, TEXT_RETURN, (StepInput){0});
    walk_push(&caller, result);
    walk_join(&caller);
}

static bool is_worth_inlining(const Walker *w, const Body *body, int32_t count) {
    int32_t largest = SMALL_FUNCTION;
    for (int32_t i = w->depth - count; i < w->depth; i++)
        if (w->stack[i].is_reference) largest = SMALL_WITH_REFERENCES;
    return !w->is_guessing && !body->is_recursive && body->size <= largest &&
           w->frame->nesting < MOST_NESTING && w->l->size < MOST_STEPS;
}

static void inline_call(Walker *w, InkTarget target, int32_t count) {
    Frame *frame = ink_frame(w->l, target.container, walk_text_use(w));
    w->depth -= count;
    walk_before_change(w, NULL);
    frame->nesting = w->frame->nesting + 1;
    frame->outer = w->frame;
    frame->caller = ARENA_NEW(w->l->arena, Walker);
    *frame->caller = *w;
    *w = (Walker){
        w->l,          frame, ink_landing(target), .is_guessing = w->is_guessing, .tail = w->tail,
        .depth = count};
    memcpy(w->stack, frame->caller->stack + frame->caller->depth,
           (size_t)count * sizeof(StepInput));
    walk_step(w, STEP_CLEAR);
}

static Frame *shared_frame(const Walker *w, InkTarget target, int32_t count) {
    Lowering *l = w->l;
    Frame **known = &ink_body(l, target.container)->shared[walk_text_use(w)];
    if (*known) return *known;
    Frame *frame = *known = ink_frame(l, target.container, walk_text_use(w));
    frame->result = ink_var(l, VAR_INTERNAL, NULL, VALUE_VOID);
    frame->parameters = arena_alloc(l->arena, ((size_t)count + 1) * sizeof(Var *));
    Walker inside = {l, frame, ink_landing(target), .tail = &frame->entry};
    walk_step(&inside, STEP_CLEAR);
    for (int32_t i = 0; i < count; i++)
        walk_push(&inside, ink_reading(frame->parameters[i] = walk_stacked(&inside, i)));
    walk_join(&inside);
    return frame;
}

static void call_shared(Walker *w, InkTarget target, int32_t count) {
    Var **arguments = arena_alloc(w->l->arena, ((size_t)count + 1) * sizeof(Var *));
    for (int32_t i = count; i-- > 0;) arguments[i] = walk_spill(w, --w->depth);
    walk_before_change(w, NULL);
    Frame *callee = shared_frame(w, target, count);
    InkStep *call = walk_step(w, STEP_CALL);
    call->callee = callee;
    call->other = callee->entry;
    call->arguments = arguments;
    call->number = count;
    InkStep *back = resume(w, call);
    for (int32_t i = 0; w->frame->body->is_recursive && callee->body->is_recursive && i < w->depth;
         i++)
        if (w->stack[i].var && w->stack[i].var->home == &w->frame->body->stack[i])
            back->live = g_slist_prepend(back->live, w->stack[i].var);
    walk_giving(w, STEP_MOVE)->in[0] = ink_reading(callee->result);
    walk_build_text(w, TEXT_RETURN, (StepInput){0});
}

static void call(Walker *w, InkTarget target) {
    int32_t count = parameters_at(target);
    if (target.index) walk_damage(w, "a call leads into the middle of a function");
    if (count > w->depth) {
        w->depth = 0;
        walk_pop(w);
    }
    if (!w->tail || w->l->has_failed) return;
    const Body *body = ink_body(w->l, target.container);
    if (body->calls) walk_step(w, STEP_LAP);
    count_arrival(w, target, w->at->kind == INK_CALL && !w->at->target.container);
    walk_build_text(w, TEXT_CALL, (StepInput){0});
    bool inlines = is_worth_inlining(w, body, count);
    if (inlines && w->l->is_fast) {
        inline_call(w, target, count);
        return;
    }
    call_shared(w, target, count);
    /* An inlined call returns to a join point, past which no constant on the stack is known. */
    for (int32_t i = 0; inlines && i < w->depth; i++)
        if (ink_is_known(w->stack[i])) walk_spill(w, i);
}

static bool takes_call(const Walker *w, const DivertValue *destination) {
    return destination->target.is_whole &&
           w->l->containers[destination->target.container->id].body &&
           parameters_at(destination->target) <= w->depth;
}

static void call_by_variable(Walker *w, InkTarget target) {
    w->is_guessing = true;
    call(w, target);
}

/* Tells proofs that what the object's lines do may be otherwise in the real game. */
static void note_stand_in(Compiler *c, const char *name, const InkObject *object) {
    if (object->place.file >= 0) {
        ParamUse use = {name, c->files[object->place.file], object->place.line, -1,
                        .is_external = true};
        g_array_append_val(c->param_uses, use);
    }
    if (object->kind != INK_CONTAINER) return;
    const InkContainer *container = object->container;
    for (int32_t i = 0; i < container->count; i++) note_stand_in(c, name, &container->content[i]);
    for (int32_t i = 0; i < container->named_count; i++)
        note_stand_in(c, name, container->named[i]->object);
}

static void note_fallback(Compiler *c, const InkObject *call) {
    if (!c->param_uses) return;
    const char *name = arena_strdup(c->builder->program->catalog->arena, call->external->name);
    bool is_thrown_away = call->index + 1 < call->parent->count && call[1].kind == INK_POP;
    if (!is_thrown_away) note_stand_in(c, name, call);
    note_stand_in(c, name, call->external->fallback->object);
}

static void call_external(Walker *w) {
    const InkExternal *external = w->at->external;
    bool is_assumed = w->l->assumed[external->id];
    bool falls_back = external->fallback && !is_assumed && !ink_call_effect(w->l->ast, w->at);
    if (!falls_back) walk_line(w, LINE_FOR_HOST, (StepInput){0});
    if (walk_call_effect(w)) return;
    if (falls_back) {
        note_fallback(w->l->compiler, w->at);
        call(w, (InkTarget){external->fallback, 0, true});
        return;
    }
    for (int32_t i = 0; i < w->at->integer && w->tail && !w->l->has_failed; i++) walk_pop(w);
    if (is_assumed)
        walk_giving(w, STEP_ASSUME);
    else
        walk_push(w, ink_constant(VALUE_VOID));
}

/* Tunnels, threads and choices. */

static Var *passed(Lowering *l, int32_t from_top) {
    Var **var = &l->passed[from_top];
    return *var ? *var : (*var = ink_var(l, VAR_INTERNAL, NULL, value_number(0)));
}

static bool takes_return(const Walker *w G_GNUC_UNUSED, const DivertValue *destination) {
    return destination->is_onward && destination->target.container->role != INK_ROLE_FUNCTION &&
           parameters_at(destination->target) <= LIMIT_INK_OPERANDS;
}

static void divert_onward(Walker *w, InkTarget target) {
    for (int32_t i = parameters_at(target); i-- > 0;) walk_push(w, ink_reading(passed(w->l, i)));
    jump_to(w, target, true);
}

static void start_afresh(Walker *w) {
    w->depth = 0;
    w->strings = 0;
    w->return_target = NULL;
    w->is_evaluating = false;
}

static void tunnel(Walker *w, InkTarget target) {
    const InkObject *landing = ink_landing(target);
    keep_top(w, ink_parameter_count(landing));
    int32_t count = w->depth;
    for (int32_t i = 0; i < count; i++) walk_spill(w, i);
    link_to(w, target, STEP_CALL_LINK);
    walk_step(w, STEP_LAP);
    count_arrival(w, target, !w->at->target.container);
    InkStep *step = walk_step(w, STEP_TUNNEL);
    Walker inside = walk_branch(w, step);
    start_afresh(&inside);
    inside.depth = count;
    walk_step(&inside, STEP_CLEAR);
    walk_note_arrival(&inside, landing, w->at->parent);
    go_to(&inside, landing);
    w->depth = 0;
    resume(w, step);
    if (!w->l->has_onward) return;
    InkStep *test = walk_step(w, STEP_IF_SAME);
    test->in[0] = ink_reading(w->l->onward);
    test->in[1] = ink_constant(VALUE_VOID);
    Walker plain = walk_branch(w, test);
    walk_join(&plain);
    walk_dispatch(w, ink_reading(w->l->onward), takes_return, divert_onward);
}

static void leave_tunnel(Walker *w) {
    StepInput onward = walk_pop(w);
    if (w->l->has_onward) walk_move(w, w->l->onward, onward);
    for (int32_t i = 0; w->l->has_onward && i < w->depth; i++)
        walk_move(w, passed(w->l, i), w->stack[w->depth - 1 - i]);
    walk_finish(w, STEP_TUNNEL_RETURN)->number = w->l->has_deck;
}

static void thread(Walker *w) {
    if (w->at->index + 1 == w->at->parent->count || w->at[1].kind != INK_DIVERT) {
        walk_damage(w, "a thread must be followed by a divert");
        return;
    }
    walk_step(w, STEP_LAP);
    InkStep *step = walk_step(w, STEP_THREAD);
    Walker after = walk_branch(w, step);
    after.depth = 0;
    after.at++;
    resume(&after, step);
    walk_join(&after);
}

/* Only a replay joins the two parts of a label. So a part that damage may have made anything else
 * than a string is left out, or the replay could stop at a fault that the batch did not. */
static StepInput pop_label(Walker *w, StepInput none) {
    StepInput part = walk_pop(w);
    return part.is_built_string || (!part.var && value_is_text(part.constant)) ? part : none;
}

static void choice(Walker *w) {
    const InkObject *object = w->at;
    const InkContainer *body = ink_target_container(object->target);
    StepInput condition = ink_constant(VALUE_TRUE), visits = ink_constant(value_number(0));
    if (object->flags & INK_HAS_CONDITION) condition = walk_pop(w);
    StepInput none = ink_constant(builder_text(w->l->compiler->builder, ""));
    StepInput bracketed = object->flags & INK_HAS_BRACKET_TEXT ? pop_label(w, none) : none;
    StepInput label = object->flags & INK_HAS_START_TEXT ? pop_label(w, none) : none;
    if (object->flags & INK_IS_ONCE_ONLY)
        visits = ink_reading(walk_visits(w, body ? body : object->target.container));
    if (!w->l->compiler->builder->narrating || object->flags & INK_IS_FALLBACK)
        label = none;
    else if (!(object->flags & INK_HAS_START_TEXT))
        label = bracketed;
    else if (object->flags & INK_HAS_BRACKET_TEXT)
        label = walk_operate(w, OPERATOR_ADD, label, bracketed);
    if (!ink_scene_of(w->l, object)) walk_fault(w, "a function cannot offer choices");
    walk_label_variants(w, condition, visits);
    InkStep *step = walk_step(w, STEP_CHOICE);
    step->in[0] = condition;
    step->in[1] = visits;
    step->in[2] = label;
    ink_facts(w->l, object)->copies++;
    Walker taken = walk_branch(w, step);
    start_afresh(&taken);
    resume(&taken, step);
    if (!(object->flags & INK_IS_FALLBACK)) walk_line(&taken, LINE_AFRESH, (StepInput){0});
    if (w->l->reads_turns && !(object->flags & INK_IS_FALLBACK))
        walk_step(&taken, STEP_ADD_ONE)->to = w->l->turn;
    if (w->recounted) count_again(&taken, w->recounted, object->target.container);
    divert(&taken, object->target);
    w->recounted = NULL;
}

void walk_run_out(Walker *w) {
    if (w->frame->function)
        return_from_function(w, ink_constant(VALUE_VOID));
    else
        walk_finish(w, STEP_STOP);
}

static bool take_arm(Walker *w, bool held) {
    if (ink_facts(w->l, w->at)->condition >= 0) walk_step(w, STEP_ARM)->number = held;
    return held;
}

/* Branches on the condition on top of the stack, and leaves the walker on the branch where it
 * holds. Returns false if the condition is a constant that never holds. Neither engine reads a
 * branch that a constant shuts, but the plain one still makes the test in play. */
static bool test_condition(Walker *w) {
    InkStep *maker = w->last;
    StepInput condition = walk_pop(w);
    Value truth;
    bool is_settled =
        ink_is_known(condition) &&
        ink_fold(w->l->operations, OPERATOR_TRUTH, condition.constant, condition.constant, &truth);
    if (is_settled && w->l->is_fast) return take_arm(w, value_is_true(truth));
    InkStep *test = maker;
    if (w->l->is_fast && maker && maker->kind == STEP_OPERATE && maker->to == condition.var) {
        test->kind = STEP_UNLESS;
        test->to = NULL;
    } else {
        test = walk_step(w, STEP_UNLESS);
        test->op = OPERATOR_TRUTH;
        test->in[0] = test->in[1] = condition;
    }
    Walker otherwise = walk_branch(w, test);
    if (is_settled) {
        bool holds = value_is_true(truth);
        walk_fault(holds ? &otherwise : w, "a constant condition came out otherwise in play");
        if (!holds) *w = otherwise;
        return take_arm(w, holds);
    }
    take_arm(&otherwise, false);
    walk_join(&otherwise);
    return take_arm(w, true);
}

static void lead(Walker *w, void (*fixed)(Walker *, InkTarget),
                 bool (*fits)(const Walker *, const DivertValue *),
                 void (*by_variable)(Walker *, InkTarget)) {
    if (w->at->target.container)
        fixed(w, w->at->target);
    else
        walk_dispatch(w, walk_variable(w, w->at), fits, by_variable);
}

void walk_flow(Walker *w) {
    const InkObject *object = w->at;
    bool in_function = w->frame->function;
    if (object->is_conditional && !test_condition(w)) return;
    if (object->kind == INK_DIVERT && object->text && g_str_equal(object->text, "$r") &&
        w->return_target)
        go_back(w);
    else if (object->kind == INK_DIVERT)
        lead(w, divert, takes_divert, divert_by_variable);
    else if (object->kind == INK_CALL)
        lead(w, call, takes_call, call_by_variable);
    else if (object->kind == INK_EXTERNAL)
        call_external(w);
    else if (object->kind == INK_END)
        walk_finish(w, STEP_END);
    else if (object->kind == INK_FUNCTION_RETURN && in_function)
        return_from_function(w, w->depth ? walk_pop(w) : ink_constant(VALUE_VOID));
    else if (object->kind == INK_FUNCTION_RETURN)
        walk_fault(w, "a return outside any function");
    else if (in_function)
        walk_fault(w, "a function cannot offer choices, use tunnels or threads, or be done");
    else if (object->kind == INK_TUNNEL)
        lead(w, tunnel, takes_divert, tunnel);
    else if (object->kind == INK_TUNNEL_RETURN)
        leave_tunnel(w);
    else if (object->kind == INK_THREAD)
        thread(w);
    else if (object->kind == INK_CHOICE)
        choice(w);
    else
        walk_finish(w, STEP_STOP)->number = 1;
}
