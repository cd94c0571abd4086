/* Lays the steps out in a line, following each `next` edge so that it falls through, and
 * backpatches the jumps at the end. It writes the instructions for every step but choices and
 * stops, which are in write_choices.c. */
#include "scenes/languages/ink/emit/write.h"

#include "scenes/languages/ink/lower/picking.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/endings.h"
#include "scenes/compiler/generations.h"
#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/languages/ink/lower/effects.h"
#include "scenes/languages/ink/lower/list_sharing.h"

/* Gives `slot` a scratch slot on first use. The analysis of assumptions follows such slots from
 * each write to its reads. */
Slot write_scratch(Writer *w, Slot *slot) {
    return *slot ? *slot : (*slot = builder_scratch(w->builder));
}

Slot write_slot(Writer *w, const Var *var) {
    if (var->kind == VAR_STACKED) return write_scratch(w, var->home);
    if (*var->home) return *var->home;
    *var->home = builder_slot(w->builder, var->start);
    if (var->name) debug_info_name(w->l->compiler, *var->home, "%s", var->name);
    if (var->counted && var->counted->name)
        debug_info_name(w->l->compiler, *var->home, "the count of visits to %s",
                        var->counted->name);
    return *var->home;
}

static InkOperand as_held(Writer *w, StepInput operand) {
    unsigned types = ink_types_of(w->l, operand);
    return (InkOperand){operand.var ? write_slot(w, operand.var)
                                    : builder_constant(w->builder, operand.constant),
                        types ? types : INK_TYPE_ANY};
}

InkOperand write_input(Writer *w, const InkStep *step, int position) {
    InkOperand input = as_held(w, step->in[position]);
    if (!ink_may_refer(step->in[position].var)) return input;
    Slot fetched = write_scratch(w, &w->fetched[position]);
    builder_emit(w->builder, OP_FETCH, fetched, input.slot, 0);
    return (InkOperand){fetched, input.types};
}

Label *write_label(Writer *w, InkStep *step) {
    g_ptr_array_add(w->waiting, step);
    return &step->jumps;
}

static bool is_kept(const InkStep *resume) {
    return resume->origin->kind != STEP_CHOICE || resume->origin->is_dynamic;
}

int32_t write_keeps(Writer *w, const InkStep *resume) {
    int32_t count = 0;
    for (const GSList *at = resume->live; at; at = at->next, count++)
        builder_emit(w->builder, OP_KEEP, write_slot(w, at->data), 0, 0);
    return count;
}

static void write_resume(Writer *w, const InkStep *step) {
    g_autoptr(GSList) kept = is_kept(step) ? g_slist_reverse(g_slist_copy(step->live)) : NULL;
    builder_landing(w->builder);
    for (const GSList *at = kept; at; at = at->next)
        builder_emit(w->builder, OP_RESTORE, write_slot(w, at->data), 0, 0);
    if (step->origin->kind == STEP_CHOICE) write_chosen(w, step->origin);
    if (step->origin->kind != STEP_CALL && w->builder->site.script)
        lower_event(w->l->compiler, EVENT_RETURN, w->builder->site.script - 1, NO_ROUTINE, 0);
}

void write_fault(Writer *w, const char *message) {
    builder_emit(w->builder, OP_FAULT,
                 builder_constant(w->builder, builder_text(w->builder, message)), 0, 0);
}

static void write_line(Writer *w, LineStep line_step, Slot piece, bool looks_ahead) {
    builder_emit(w->builder, OP_LINE, piece, (int32_t)line_step, looks_ahead);
}

void write_finish(Writer *w) {
    if (w->l->looks_ahead) write_line(w, LINE_AFRESH, compiler_zero(w->l->compiler), false);
    generations_check(w->l->compiler);
    builder_emit(w->builder, OP_UNWIND, 0, 0, 0);
    builder_emit(w->builder, OP_FINISH, 0, 0, 0);
}

void write_ending(Writer *w, const InkStep *step) {
    if (write_host_at_end(w, step)) return;
    const char *name = ink_where(w->l, step->object);
    if (step->may_be_excused)
        endings_end_incidentally(w->l->compiler, name);
    else
        endings_end_game(w->l->compiler, name);
}

static void write_move(Writer *w, Slot to, Slot from) {
    if (to != from) builder_emit(w->builder, OP_MOVE, to, from, 0);
}

static void write_share(Writer *w, Sharing sharing, Slot to, Slot list, Slot old) {
    set_d(builder_emit(w->builder, OP_SHARE, to, list, old), (int32_t)sharing);
}

/* Looking ahead can change only the objects that there are already, so they are made at once. */
static void write_first_shares(Writer *w) {
    for (guint i = 0; w->l->shares_lists && i < w->l->vars->len; i++) {
        const Var *var = w->l->vars->pdata[i];
        if (var->starts_shared)
            write_share(w, SHARING_ASSIGN, write_slot(w, var), write_slot(w, var),
                        compiler_zero(w->l->compiler));
    }
}

static void write_declaration(Writer *w, const InkStep *step, Slot to) {
    Slot value = write_input(w, step, 0).slot;
    if (step->shares) {
        Slot shared = write_scratch(w, &w->fetched[0]);
        write_share(w, SHARING_ASSIGN, shared, value, to);
        value = shared;
    }
    if (ink_types_of(w->l, step->in[0]) & INK_TYPE_REFERENCE)
        builder_emit(w->builder, OP_BIND, to, value, 0);
    else
        write_move(w, to, value);
}

static void write_assignment(Writer *w, const InkStep *step) {
    InkOperand value = write_input(w, step, 0), variable = write_input(w, step, 1);
    write_gains(w, step, variable, value);
    if (step->shares)
        write_share(w, SHARING_ASSIGN, variable.slot, value.slot, variable.slot);
    else
        ink_emit_assign(w->l->operations, variable, value);
    if (ink_may_refer(step->to))
        builder_emit(w->builder, OP_STORE, write_slot(w, step->to), variable.slot, 0);
}

void write_turns_since(Writer *w, Slot to, Slot now, Slot last) {
    Label never = {0};
    write_move(w, to, last);
    builder_jump(w->builder, OP_IF_LESS, last, compiler_zero(w->l->compiler), &never);
    builder_emit(w->builder, OP_SUBTRACT, to, now, last);
    builder_bind(w->builder, &never);
}

static void write_since(Writer *w, const InkStep *step, Slot to) {
    Slot last = write_slot(w, step->in[1].var);
    write_turns_since(w, to, write_slot(w, step->in[0].var), last);
}

static void write_assumption(Writer *w, const InkStep *step, Slot to) {
    const InkGlobal *global = step->object->global;
    guint mark = builder_mark(w->builder);
    CodePlace site = w->builder->site;
    Slot value = lower_value(w->l->compiler, global ? ink_read_instead(w->l, global)
                                                    : w->l->assumed[step->object->external->id]);
    w->builder->site = site;
    ink_emit_operator(w->l->operations, OPERATOR_ADOPT, to,
                      global ? (InkOperand){to, INK_TYPE_ANY}
                             : (InkOperand){compiler_zero(w->l->compiler), INK_TYPE_INT},
                      (InkOperand){value, INK_TYPE_ANY});
    builder_release(w->builder, mark);
}

/* A constant seed makes every game alike, which earns a warning unless the user has set
 * `ink.random`. */
static void write_seed(Writer *w, const InkStep *step) {
    ink_emit_seed(w->l->operations, write_input(w, step, 0).slot);
    if (w->l->story_seeds != SEEDS_ONCE_SET || step->in[0].var || w->has_warned) return;
    w->has_warned = true;
    diagnose_warning(w->l->ast->diagnostics, step->object->place,
                     "from here on every game has the same dice, as in the shipped game");
    diagnose_hint(w->l->ast->diagnostics,
                  "if this SEED_RANDOM is only for testing, --set ink.random=ideal ignores it");
}

static void write_passage(Writer *w, const InkStep *step) {
    const ObjectFacts *facts = ink_facts(w->l, step->object);
    int32_t counter = builder_counter(w->builder, ITEM_PASSAGE, facts->passage);
    if (facts->copies == 1 && w->counted >= 0 && w->l->is_fast) {
        builder_counted(w->builder, w->counted);
        builder_count(w->builder, counter);
        return;
    }
    builder_emit(w->builder, OP_COUNT, counter, 0, 0);
    if (facts->copies == 1) w->counted = counter;
}

static void write_variant(Writer *w, const InkStep *step) {
    Label unread = {0};
    if (step->in[2].var) {
        builder_jump(w->builder, OP_UNLESS, write_slot(w, step->in[2].var), 0, &unread);
        InkOperand condition = write_input(w, step, 0);
        ink_emit_branch(w->l->operations, OPERATOR_TRUTH, condition, condition, false, &unread);
    }
    if (step->in[1].var)
        builder_jump(w->builder, OP_IF, write_slot(w, step->in[1].var), 0, &unread);
    builder_emit(w->builder, OP_COUNT, builder_counter(w->builder, ITEM_VARIANT, step->number), 0,
                 0);
    if (step->in[2].var) builder_bind(w->builder, &unread);
}

static void write_call(Writer *w, const InkStep *step) {
    write_keeps(w, step->resume);
    for (int32_t i = 0; i < step->number; i++)
        write_move(w, write_slot(w, step->callee->parameters[i]),
                   write_slot(w, step->arguments[i]));
    bool is_tunnel = step->kind == STEP_TUNNEL;
    builder_jump(w->builder, OP_CALL, is_tunnel ? FRAME_TUNNEL : FRAME_FUNCTION,
                 is_tunnel || step->callee->body->is_recursive, write_label(w, step->other));
}

static void write_begin(Writer *w, const InkStep *step) {
    ScriptCode *code = &g_array_index(w->builder->scripts, ScriptCode, step->number);
    code->entry = builder_landing(w->builder);
    code->first_menu = (int32_t)w->builder->menus->len;
    note_link(w->l->compiler, LINK_SCENE, step->number);
    endings_note_entry(w->l->compiler, step->number);
    lower_event(w->l->compiler, EVENT_SCENE, step->number, NO_ROUTINE, 0);
}

/* The steps that have two or three inputs, or draw. */
static void write_operation(Writer *w, const InkStep *step, Slot to) {
    InkOperations *operations = w->l->operations;
    InkOperand left = write_input(w, step, 0);
    InkOperand right =
        step->in[1].var && step->in[1].var == step->in[0].var ? left : write_input(w, step, 1);
    const char *dice = ink_facts(w->l, step->object)->dice;
    if (step->kind == STEP_OPERATE)
        ink_emit_operator(operations, step->op, to, left, right);
    else if (step->kind == STEP_UNLESS)
        ink_emit_branch(operations, step->op, left, right, false, write_label(w, step->other));
    else if (step->kind == STEP_IF_SAME)
        builder_jump(w->builder, OP_IF_EQUAL, left.slot, right.slot, write_label(w, step->other));
    else if (step->kind == STEP_RANGE)
        ink_emit_range(operations, to, left.slot, right.slot, write_input(w, step, 2).slot);
    else if (step->kind == STEP_RANDOM)
        ink_emit_random(operations, to, left.slot, right.slot, dice);
    else if (step->kind == STEP_LIST_RANDOM)
        ink_emit_list_random(operations, to, left.slot, dice);
    else
        ink_emit_shuffle(operations, to, left.slot, step->number, dice,
                         ink_path(w->l->story, step->object->parent->object));
}

static void write_step(Writer *w, InkStep *step) {
    Builder *builder = w->builder;
    Slot to = step->to ? write_slot(w, step->to) : 0;
    int32_t kept;
    switch (step->kind) {
    case STEP_NOTHING: break;
    case STEP_MOVE: write_move(w, to, write_input(w, step, 0).slot); break;
    case STEP_DECLARE: write_declaration(w, step, to); break;
    case STEP_SHARE:
        write_share(w, (Sharing)step->number, to, write_input(w, step, 0).slot,
                    compiler_zero(w->l->compiler));
        break;
    case STEP_LINE:
        if (ink_line_matters(w->l, step))
            write_line(w, (LineStep)step->number, write_input(w, step, 0).slot,
                       ink_lookahead_matters(step));
        write_line_facts(w, step);
        break;
    case STEP_ASSIGN: write_assignment(w, step); break;
    case STEP_REFER: builder_emit(builder, OP_REFER, to, write_slot(w, step->in[0].var), 0); break;
    case STEP_ADD_ONE: builder_emit(builder, OP_ADD, to, to, builder_number(builder, 1)); break;
    case STEP_SINCE: write_since(w, step, to); break;
    case STEP_SEED: write_seed(w, step); break;
    case STEP_ASSUME: write_assumption(w, step, to); break;
    case STEP_HAND_OVER: write_hand_over(w, step); break;
    case STEP_EFFECT: write_effect(w, step, to); break;
    case STEP_GATHERED: builder_emit(builder, OP_GATHERED, to, 0, 0); break;
    case STEP_TEXT:
        ink_emit_text_step(w->l->operations, (TextStep)step->number,
                           to ? to : write_input(w, step, 0).slot);
        break;
    case STEP_PASSAGE:
        write_passage(w, step);
        note_link(w->l->compiler, LINK_PASSAGE, ink_facts(w->l, step->object)->passage);
        break;
    case STEP_VARIANT: write_variant(w, step); break;
    case STEP_SIGNAL: write_signal(w, step); break;
    case STEP_WATCH: write_watch(w, step); break;
    case STEP_ARM: write_arm(w, step); break;
    case STEP_JUMP_LINK: note_link(w->l->compiler, LINK_JUMP, step->number); break;
    case STEP_CALL_LINK: note_link(w->l->compiler, LINK_CALL, step->number); break;
    case STEP_ENTER:
        generations_check(w->l->compiler);
        builder_emit(builder, OP_ENTER, step->number, 0, 1);
        note_link(w->l->compiler, LINK_SCENE, step->number);
        endings_note_entry(w->l->compiler, step->number);
        lower_event(w->l->compiler, EVENT_SCENE, step->number, NO_ROUTINE, 0);
        break;
    case STEP_BEGIN:
        write_begin(w, step);
        write_starting_items(w);
        write_line_facts(w, step);
        write_first_shares(w);
        break;
    case STEP_LAP: builder_emit(builder, OP_LAP, 0, 0, 0); break;
    case STEP_CLEAR:
        for (const GSList *at = step->live; at; at = at->next)
            write_move(w, write_slot(w, at->data), compiler_zero(w->l->compiler));
        break;
    case STEP_RESUME: write_resume(w, step); break;
    case STEP_CALL:
    case STEP_TUNNEL: write_call(w, step); break;
    case STEP_THREAD:
        kept = write_keeps(w, step->resume);
        builder_jump(builder, OP_SPLIT, 0, kept, write_label(w, step->other));
        break;
    case STEP_CHOICE: write_choice(w, step); break;
    case STEP_RETURN:
    case STEP_TUNNEL_RETURN:
        builder_emit(builder, OP_LEAVE,
                     step->kind == STEP_TUNNEL_RETURN ? FRAME_TUNNEL : FRAME_FUNCTION, 0, 0);
        if (step->number)
            write_finish(w);
        else
            write_fault(w, "a tunnel returns, but none was entered");
        break;
    case STEP_STOP: write_stop(w, step); break;
    case STEP_END: write_ending(w, step); break;
    case STEP_FAULT: write_fault(w, step->text); break;
    default: write_operation(w, step, to); break;
    }
}

/* Whether play that comes to the step always goes on to the next. */
static bool is_sure(const Lowering *l, const InkStep *step) {
    if (step->shares) return false;
    if (step->kind == STEP_OPERATE) return !ink_step_may_fault(l, step);
    if (step->kind == STEP_ASSIGN)
        return !(step->to->types & INK_TYPE_LIST) && !ink_may_refer(step->to);
    return step->kind <= STEP_SINCE || step->kind == STEP_PASSAGE || step->kind == STEP_ENTER ||
           step->kind == STEP_SIGNAL || step->kind == STEP_CLEAR || step->kind == STEP_CHOICE;
}

/* The outermost call within which the step is inlined, or NULL. */
static const InkObject *call_around(const InkStep *step) {
    const InkObject *call = NULL;
    for (const Frame *frame = step->frame; frame->caller; frame = frame->outer)
        call = frame->caller->at;
    return call;
}

static void place_step(Writer *w, InkStep *step) {
    const InkContainer *scene = ink_scene_of(w->l, step->object);
    const InkObject *call = call_around(step);
    compiler_set_place(w->l->compiler, step->object->place);
    if (call && call->place.file >= 0)
        w->builder->site.caller =
            (SourceLine){w->l->compiler->files[call->place.file], call->place.line};
    w->builder->site.script = scene ? w->l->containers[scene->id].script + 1 : 0;
    if (w->l->compiler->notes) write_story_place(w, step);
    if (step->edges_in > 1) builder_landing(w->builder);
    if (step->edges_in > 1 || !is_sure(w->l, step)) w->counted = -1;
    step->is_placed = true;
    step->address = builder_here(w->builder);
    write_step(w, step);
}

static void place_from(Writer *w, InkStep *step) {
    if (step->is_placed) return;
    builder_landing(w->builder);
    w->counted = -1;
    for (; step && !step->is_placed; step = step->next) place_step(w, step);
    if (step) builder_jump(w->builder, OP_JUMP, 0, 0, &step->jumps);
}

static bool is_idle(const InkStep *step) {
    if (step->kind == STEP_MOVE) return step->in[0].var && step->in[0].var->home == step->to->home;
    return step->kind == STEP_NOTHING || (step->kind == STEP_CLEAR && !step->live);
}

/* Moves an edge past steps that do nothing. This ends, since every loop has a STEP_LAP. */
static void skip_idle(InkStep **edge) {
    while (*edge && is_idle(*edge)) *edge = (*edge)->next;
    if (*edge) (*edge)->edges_in++;
}

static void patch_jumps(Writer *w) {
    EACH_STEP(w->l, step) {
        for (int32_t link = step->jumps.last_jump; link;) {
            Instruction *jump = builder_at(w->builder, link - 1);
            link = jump->c;
            jump->c = step->address;
        }
    }
    for (guint i = 0; i < w->targets->len; i++) {
        const MenuEntry *target = &g_array_index(w->targets, MenuEntry, i);
        g_array_index(w->builder->offers, Offer, target->offer).target = target->step->address;
    }
}

/* Scenes that only the story leads to still need somewhere to begin. */
static void write_unused_entries(Writer *w) {
    compiler_set_place(w->l->compiler, NOWHERE);
    for (int32_t i = 0; i < w->l->story->container_count; i++) {
        int32_t script = w->l->containers[i].script;
        if (script < 0) continue;
        g_array_index(w->builder->scripts, ScriptCode, script).entry = builder_landing(w->builder);
        builder_emit(w->builder, OP_DEAD_END, 0, 0, 0);
    }
}

void ink_write(Lowering *l) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(MenuEntry));
    Writer w = {l, l->compiler->builder, waiting, .targets = targets};
    guint mark = builder_mark(w.builder);
    EACH_STEP(l, step) {
        if (is_idle(step)) continue;
        skip_idle(&step->next);
        skip_idle(&step->other);
    }
    write_unused_entries(&w);
    for (guint i = 0; i < l->entries->len; i++) {
        g_ptr_array_add(waiting, l->entries->pdata[i]);
        while (waiting->len) place_from(&w, g_ptr_array_steal_index(waiting, waiting->len - 1));
    }
    patch_jumps(&w);
    if (l->compiler->notes) write_clauses(&w);
    builder_release(w.builder, mark);
    lower_enter_script(l->compiler, NULL);
}
