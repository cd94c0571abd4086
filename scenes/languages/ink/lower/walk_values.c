/* Symbolic execution of the objects that do not change the flow: literals, variables, operators,
 * random draws and text. */
#include "scenes/languages/ink/lower/walk.h"
#include "scenes/languages/ink/lower/list_sharing.h"
#include "scenes/languages/ink/lower/picking.h"

static Var *temporary(Walker *w, const char *name) {
    Frame *frame = w->frame;
    Var *var = g_hash_table_lookup(frame->temporaries, name);
    if (var) return var;
    var = ink_var(w->l, VAR_TEMPORARY, g_hash_table_lookup(frame->body->homes, name),
                  value_number(0));
    var->frame = frame;
    var->name = name;
    g_hash_table_insert(frame->body->homes, (gpointer)name, var->home);
    g_hash_table_insert(frame->temporaries, (gpointer)name, var);
    return var;
}

static Var *variable_named(Walker *w, const InkObject *object) {
    return object->global ? w->l->globals[object->global->id] : temporary(w, object->text);
}

StepInput walk_variable(Walker *w, const InkObject *object) {
    return ink_reading(variable_named(w, object));
}

static int declarations_of(const InkContainer *container, const char *name) {
    int count = 0;
    for (const InkObject *at = container->content; at < container->content + container->count; at++)
        if (at->kind == INK_CONTAINER)
            count += declarations_of(at->container, name);
        else
            count += at->kind == INK_ASSIGN && at->is_declaration && g_str_equal(at->text, name);
    for (int32_t i = 0; i < container->named_count; i++)
        count += declarations_of(container->named[i], name);
    return count;
}

/* In an inlined function, a ref parameter is the caller's variable itself. */
static bool bind_by_name(Walker *w) {
    const Frame *frame = w->frame;
    const char *name = w->at->text;
    if (!frame->caller || !w->depth || !w->stack[w->depth - 1].is_reference ||
        g_hash_table_contains(frame->temporaries, name) ||
        declarations_of(frame->function, name) != 1)
        return false;
    g_hash_table_insert(frame->temporaries, (gpointer)name, w->stack[--w->depth].var);
    return true;
}

/* The host is to play what the story puts in its variable, even if that was there already. */
static void note_next(Walker *w) {
    if (w->l->next && w->at->global == w->l->next && !w->at->is_temporary)
        walk_move(w, w->l->next_is_set, ink_constant(value_number(1)));
}

/* The host may write a global just before each read of it. */
static void read_variable(Walker *w) {
    StepInput variable = walk_variable(w, w->at);
    if (ink_read_instead(w->l, w->at->global)) {
        walk_before_change(w, variable.var);
        walk_step(w, STEP_ASSUME)->to = variable.var;
    }
    walk_push(w, walk_share(w, SHARING_READ, variable));
}

static void assign(Walker *w) {
    const InkObject *object = w->at;
    bool declares = object->is_temporary && object->is_declaration;
    if (declares && bind_by_name(w)) return;
    StepInput value = walk_pop(w);
    Var *var = declares ? temporary(w, object->text) : variable_named(w, object);
    walk_before_change(w, declares && w->frame->caller ? var : NULL);
    InkStep *step = walk_step(w, declares ? STEP_DECLARE : STEP_ASSIGN);
    step->to = var;
    step->in[0] = value;
    step->shares = ink_facts(w->l, object)->is_shared;
    if (!declares || step->shares) step->in[1] = ink_reading(var);
    note_next(w);
}

/* ink prints a choice's start text by a divert, after storing the return address in the variable
 * $r. The walker keeps that address in its own state, so it costs no code. Returns true if the
 * object begins such an assignment. */
static bool note_return_target(Walker *w) {
    const InkObject *target = w->at, *end = target->parent->content + target->parent->count;
    const InkObject *next = target + 1;
    bool closes = next < end && next->kind == INK_EVAL_END;
    next += closes;
    if (next == end || next->kind != INK_ASSIGN || !g_str_equal(next->text, "$r")) return false;
    if (ink_facts(w->l, ink_landing(target->target))->order <= ink_facts(w->l, next)->order ||
        walk_start_text(target->parent))
        walk_step(w, STEP_LAP);
    w->return_target = target;
    w->is_evaluating = !closes;
    w->at = next;
    return true;
}

StepInput walk_operate(Walker *w, Operator op, StepInput left, StepInput right) {
    Value folded;
    bool folds = ink_is_known(left) && ink_is_known(right) &&
                 ink_fold(w->l->operations, op, left.constant, right.constant, &folded);
    if (folds && w->l->is_fast) return ink_constant(folded);
    InkStep *step = walk_step(w, STEP_OPERATE);
    step->op = op;
    step->to = walk_stacked(w, w->depth);
    step->in[0] = left;
    step->in[1] = right;
    return folds ? (StepInput){step->to, folded, .is_foreseen = true} : ink_reading(step->to);
}

static void operate_on_stack(Walker *w, Operator op) {
    StepInput right = walk_pop(w), left = operator_is_unary(op) ? right : walk_pop(w);
    walk_push(w, walk_operate(w, op, walk_share(w, SHARING_COPY, left), right));
}

static InkStep *apply(Walker *w, InkStepKind kind, int inputs) {
    StepInput in[STEP_INPUTS];
    for (int i = inputs; i-- > 0;) in[i] = walk_pop(w);
    InkStep *step = walk_giving(w, kind);
    for (int i = 0; i < inputs; i++) step->in[i] = in[i];
    return step;
}

static void shuffle(Walker *w) {
    StepInput count = walk_pop(w);
    if (!ink_is_known(count) || !(count.constant.number >= 1 && count.constant.number <= LARGEST_D))
        walk_damage(w, "a shuffle needs a fixed number of alternatives");
    else
        apply(w, STEP_SHUFFLE, 1)->number = (int32_t)count.constant.number;
}

static void open_string(Walker *w) {
    Value fixed;
    const InkObject *end = ink_fixed_string(w->l, w->at, &fixed);
    if (end) {
        walk_push(w, ink_constant(fixed));
        w->at = end;
        return;
    }
    if (w->strings >> 2 * (LIMIT_INK_STRINGS - 1))
        walk_damage(w, "too many strings are within one another");
    w->strings = w->strings * 4 + (ink_facts(w->l, w->at)->is_label ? TEXT_LABEL : TEXT_VALUE);
    w->is_evaluating = false;
    walk_build_text(w, TEXT_STRING, (StepInput){0});
}

static void close_string(Walker *w) {
    if (!w->strings) walk_damage(w, "a string ends that never began");
    InkStep *step = walk_build_text(
        w, walk_text_use(w) == TEXT_LABEL ? TEXT_LABEL_END : TEXT_STRING_END, (StepInput){0});
    if (step) step->to = walk_stacked(w, w->depth);
    StepInput built =
        step ? ink_reading(step->to) : ink_constant(builder_text(w->l->compiler->builder, ""));
    built.is_built_string = true;
    walk_push(w, built);
    w->strings /= 4;
    w->is_evaluating = true;
}

/* Whether the author wrote the divert, which inside a string leaves it for good: inkle's engine
 * never closes the string, and shows what it held and all that follows. A divert that ink's
 * compiler made leads to an unnamed part of the same string. */
static bool is_authors_divert(const InkObject *object) {
    const InkContainer *target = object->target.container;
    if (object->kind != INK_DIVERT) return false;
    if (!target) return !g_str_equal(object->text, "$r");
    return object->target.is_whole && (target->role != INK_ROLE_PLAIN ||
                                       (target->name && g_str_has_prefix(target->name, "c-")));
}

static void leave_strings(Walker *w) {
    ObjectFacts *facts = ink_facts(w->l, w->at);
    if (!facts->leaves_string) {
        diagnose_warning(w->l->ast->diagnostics, w->at->place,
                         "this divert is inside a string, so play leaves at once and the string is "
                         "never finished");
        diagnose_hint(
            w->l->ast->diagnostics,
            "to keep a divert in a variable, write it without quotes: `~ next = -> knot`");
    }
    facts->leaves_string = true;
    while (w->strings) {
        close_string(w);
        walk_build_text(w, TEXT_PIECE, walk_pop(w));
    }
    w->is_evaluating = false;
}

static void build_literal_text(Walker *w, TextStep text_step) {
    StepInput piece = {0};
    if (walk_needs_text(w) || w->l->shares_lists)
        piece = ink_constant(builder_text(w->l->compiler->builder, w->at->text));
    walk_build_text(w, text_step, piece);
}

static bool names_container(const Walker *w G_GNUC_UNUSED, const DivertValue *destination) {
    return ink_target_container(destination->target);
}

static void push_visits(Walker *w, InkTarget target) {
    walk_push(w, ink_reading(walk_visits(w, ink_target_container(target))));
}

static void push_turns_since(Walker *w, InkTarget target) {
    Var *last = walk_last_turn(w, ink_target_container(target));
    InkStep *step = walk_giving(w, STEP_SINCE);
    step->in[0] = ink_reading(w->l->turn);
    step->in[1] = ink_reading(last);
}

static bool do_text(Walker *w) {
    switch (w->at->kind) {
    case INK_GLUE: walk_build_text(w, TEXT_GLUE, (StepInput){0}); break;
    case INK_TAG_START: walk_build_text(w, TEXT_TAG, (StepInput){0}); break;
    case INK_TAG_END: walk_build_text(w, TEXT_TAG_END, (StepInput){0}); break;
    case INK_TAG: build_literal_text(w, TEXT_WHOLE_TAG); break;
    case INK_STRING_START: open_string(w); break;
    case INK_STRING_END: close_string(w); break;
    case INK_OUTPUT:
        if (w->depth) walk_build_text(w, TEXT_PIECE, walk_pop(w));
        break;
    default: return false;
    }
    return true;
}

/* Inside an evaluation a literal is pushed. Outside one, text is printed and other literals do
 * nothing. */
static bool do_literal(Walker *w) {
    const InkObject *object = w->at;
    Value value;
    if (object->kind == INK_TEXT && !w->is_evaluating) {
        build_literal_text(w, TEXT_PIECE);
        return true;
    }
    if (object->kind == INK_TARGET && note_return_target(w)) return true;
    if (!ink_literal(w->l, object, &value)) return false;
    if (w->is_evaluating || object->kind == INK_VARIABLE)
        walk_push(w, walk_share_literal(w, value));
    return true;
}

bool walk_value(Walker *w) {
    const InkObject *object = w->at;
    StepInput top;
    Operator op = OPERATOR_ADD;
    if (do_literal(w) || do_text(w)) return true;
    if (w->strings && !object->is_conditional && is_authors_divert(object)) leave_strings(w);
    switch (object->kind) {
    case INK_NOTHING: break;
    case INK_EVAL_START: w->is_evaluating = true; break;
    case INK_EVAL_END: w->is_evaluating = false; break;
    case INK_POP: walk_pop(w); break;
    case INK_DUPLICATE:
        top = walk_pop(w);
        walk_push(w, top);
        walk_push(w, top);
        w->last = NULL;
        break;
    case INK_VARIABLE: read_variable(w); break;
    case INK_POINTER:
        note_next(w);
        if (w->is_evaluating)
            walk_push(w, (StepInput){.var = variable_named(w, object), .is_reference = true});
        break;
    case INK_ASSIGN: assign(w); break;
    case INK_OPERATOR:
        ink_operator_named(INK_OPERATOR_TOKENS[object->op], &op);
        operate_on_stack(w, op);
        break;
    case INK_LIST_FROM_INT: operate_on_stack(w, OPERATOR_ITEM_NUMBERED); break;
    case INK_LIST_RANGE: apply(w, STEP_RANGE, 3); break;
    case INK_RANDOM: apply(w, STEP_RANDOM, 2); break;
    case INK_LIST_RANDOM: apply(w, STEP_LIST_RANDOM, 1); break;
    case INK_SHUFFLE_INDEX: shuffle(w); break;
    case INK_SEED_RANDOM:
        top = walk_pop(w);
        walk_step(w, STEP_SEED)->in[0] = top;
        walk_push(w, ink_constant(VALUE_VOID));
        break;
    case INK_CHOICE_COUNT: walk_giving(w, STEP_GATHERED); break;
    case INK_TURN: walk_push(w, ink_reading(w->l->turn)); break;
    case INK_COUNT: walk_push(w, ink_reading(walk_visits(w, object->target.container))); break;
    case INK_VISIT_INDEX:
        top = ink_reading(walk_visits(w, object->parent));
        walk_push(w, walk_operate(w, OPERATOR_SUBTRACT, top, ink_constant(value_number(1))));
        break;
    case INK_READ_COUNT: walk_dispatch(w, walk_pop(w), names_container, push_visits); break;
    case INK_TURNS_SINCE: walk_dispatch(w, walk_pop(w), names_container, push_turns_since); break;
    default: return false;
    }
    return true;
}
