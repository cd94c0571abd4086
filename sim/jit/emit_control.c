/* Templates for what decides where play goes: menus, calls and the calendar; and for counters. Most
 * call one of the small C functions at the top, which return a negative number to bail out. */
#include "sim/jit/emit.h"
#include "sim/vm/calls.h"
#include "sim/vm/deck.h"
#include "sim/vm/menus.h"
#include "sim/vm/ops.h"
#include "sim/vm/turns.h"

enum { DECLINED = -1, ENDED_THE_GAME = -2 };

static int32_t call_turn(Game *game) {
    if (game->state.turns_begun >= MIN(game->state.length, game->pause_turn)) return DECLINED;
    turns_begin(game);
    return 0;
}

static int32_t call_hook(Game *game, int32_t script) {
    return turns_begin_script(game, script, true) ? NO_FAULT : JIT_GAME_OVER;
}

static int32_t call_draw(Game *game, int32_t number) {
    int32_t script = deck_draw(game, number);
    if (script < 0) return game->state.over ? ENDED_THE_GAME : DECLINED;
    __builtin_prefetch(game->counters.menus + game->program->scripts[script].first_menu, 1);
    return turns_begin_script(game, script, false) ? script : ENDED_THE_GAME;
}

/* Leaves a script with a condition or an inbox, and the last that a turn has room for, to the
 * interpreter. */
static int32_t call_due(Game *game) {
    int32_t script = game->waiting[game->state.waiting_count].script;
    if (game->program->scripts[script].condition != NO_ROUTINE ||
        game->program->scripts[script].inbox_size || game->state.scripts_run >= LIMIT_SCRIPTS)
        return DECLINED;
    game->state.waiting_count--;
    turns_begin_script(game, script, false);
    return script;
}

static bool chooses_by_habit(const Game *game) {
    return game->habit && game->state.choices < game->max_choices;
}

static int32_t call_pick(Game *game, int32_t menu, uint32_t open) {
    return open && chooses_by_habit(game) ? menu_pick(game, menu, open) : DECLINED;
}

static int32_t call_ask(Game *game, int32_t next) {
    if (!game->state.offer_count || !chooses_by_habit(game)) return DECLINED;
    menu_open_built(game, next);
    return menu_choose(game, menu_habit(game, game->state.offer_count));
}

static void call_on(Emitter *e, uintptr_t function, uint64_t argument) {
    x86_set(e->code, RSI, argument);
    emit_call(e, function);
}

static void bail_if_declined(Emitter *e) {
    between(e, X_TEST32, RAX, RAX);
    emit_bail(e, NEGATIVE);
}

/* To the entry of a table that EAX indexes. */
static void jump_through(Emitter *e, const void **table) {
    between(e, X_LOAD32, RCX, RAX);
    x86_set(e->code, RAX, (uintptr_t)table);
    op(e, X_INDIRECT, INDIRECT_JUMP, x86_indexed(x86_memory(RAX, 0), RCX));
}

/* Clears the offer's bit in EDX unless its guard holds, as clause_holds would say. */
static void test_guard(Emitter *e, Clause guard, int offer) {
    op(e, X_LOAD, RCX, slot(guard.slot));
    between(e, X_LOAD, RAX, RCX);
    x86_shift(e->code, SHIFT_SAR, RAX, 63);
    op(e, X_SET_BIT, 5, x86_register(RAX));
    x86_bytes(e->code, 63, 1);
    between(e, X_XOR, RCX, RAX);
    x86_set(e->code, RAX, guard.low);
    between(e, X_SUB, RCX, RAX);
    x86_set(e->code, RAX, guard.span);
    between(e, X_CMP, RAX, RCX);
    between(e, X_SBB32, RAX, RAX);
    x86_sum(e->code, SUM_AND, x86_register(RAX), 1 << offer);
    between(e, X_XOR32, RDX, RAX);
}

static void short_menu(Emitter *e, const Instruction *at) {
    const Menu *menu = &e->program->menus[at->a];
    const Offer *offers = e->program->offers + menu->first_offer;
    x86_set(e->code, RDX, (1U << menu->offer_count) - 1);
    for (int i = 0; i < menu->offer_count; i++)
        if (menu->guarded >> i & 1) test_guard(e, offers[i].guard, i);
    call_on(e, (uintptr_t)call_pick, (uint32_t)at->a);
    for (int i = 0; i < menu->offer_count; i++) {
        x86_sum(e->code, SUM_CMP, x86_register(RAX), i);
        emit_jump(e, SAME, offers[i].target);
    }
    emit_bail(e, ALWAYS);
}

/* The turn on which the next trigger is due. Uses RAX and RCX. */
static Operand next_due(Emitter *e) {
    G_STATIC_ASSERT(sizeof(Waiting) == sizeof(Value));
    op(e, X_LOAD32, RCX, IN_GAME(state.waiting_count));
    op(e, X_LOAD, RAX, IN_GAME(waiting));
    return x86_indexed(x86_memory(RAX, offsetof(Waiting, due)), RCX);
}

static void set_resume(Emitter *e, int32_t address) {
    op(e, X_SET32, 0, IN_GAME(state.resume));
    x86_bytes(e->code, (uint32_t)address, 4);
}

/* To the script in EAX, which has just begun. */
static void jump_to_script(Emitter *e) {
    op(e, X_LOAD, DICE, IN_GAME(state.dice));
    jump_through(e, e->jit->scripts);
}

static void hook(Emitter *e, const Instruction *at) {
    set_resume(e, e->address + 1);
    call_on(e, (uintptr_t)call_hook, (uint32_t)at->a);
    emit_exit_on_fault(e);
    op(e, X_LOAD, DICE, IN_GAME(state.dice));
    emit_jump(e, ALWAYS, e->program->scripts[at->a].entry);
}

static void draw(Emitter *e, const Instruction *at) {
    set_resume(e, e->address + 1);
    call_on(e, (uintptr_t)call_draw, (uint32_t)at->a);
    x86_sum(e->code, SUM_CMP, x86_register(RAX), DECLINED);
    emit_jump(e, SAME, e->address + 1);
    guint over = x86_jump(e->code, LESS, 0);
    jump_to_script(e);
    emit_land(e, over);
    x86_set(e->code, RAX, JIT_GAME_OVER);
    emit_exit(e, e->address, true);
}

static void due(Emitter *e) {
    op(e, X_LOAD32, RAX, next_due(e));
    op(e, X_CMP32, RAX, IN_GAME(state.turn));
    guint none = x86_jump(e->code, GREATER, 0);
    emit_call(e, (uintptr_t)call_due);
    bail_if_declined(e);
    set_resume(e, e->address);
    jump_to_script(e);
    emit_land(e, none);
}

/* A script nearly always goes back to the same place, and a direct jump there is predicted best. */
static void finish(Emitter *e) {
    x86_sum(e->code, SUM_CMP, next_due(e), 0);
    emit_bail(e, LESS);
    x86_sum(e->code, SUM_CMP, IN_GAME(state.resume), e->usual_resume);
    emit_jump(e, SAME, e->usual_resume);
    x86_jump(e->code, ALWAYS, e->resume);
}

/* Goes where the function says, unless the stack is empty. */
static void go_back(Emitter *e, Operand stack_kind, uintptr_t function) {
    x86_sum(e->code, SUM_CMP, stack_kind, 0);
    guint empty = x86_jump(e->code, SAME, 0);
    emit_call(e, function);
    jump_through(e, e->jit->entries);
    emit_land(e, empty);
}

/* As counter_add. A counter's first time in a run of games is left to the interpreter. */
static void count(Emitter *e, int32_t index) {
    int64_t counter = (int64_t)index * (int64_t)sizeof(Counter);
    Operand last = x86_memory(RAX, counter + (int64_t)offsetof(Counter, last));
    op(e, X_LOAD, RAX, IN_GAME(counters.counts));
    op(e, X_LOAD32, RDX, last);
    x86_sum(e->code, SUM_CMP, x86_register(RDX), COUNTER_UNHEARD_OF);
    emit_bail(e, SAME);
    op(e, X_LOAD32, RCX, IN_GAME(counters.mark));
    op(e, X_STORE32, RCX, last);
    between(e, X_CMP32, RCX, RDX);
    op(e, X_SET_IF + DIFFERENT, RAX, x86_register(RDX));
    between(e, X_LOAD8, RDX, RDX);
    op(e, X_ADD32_TO, RDX, x86_memory(RAX, counter + (int64_t)offsetof(Counter, games)));
    op(e, WIDE | X_WITH_BYTE, SUM_ADD,
       x86_memory(RAX, counter + (int64_t)offsetof(Counter, times)));
    x86_bytes(e->code, 1, 1);
}

/* Most values that might be a reference are not. */
static void fetch(Emitter *e, const Instruction *at) {
    op(e, X_LOAD, RAX, slot(at->b));
    between(e, X_LOAD, RCX, RAX);
    x86_shift(e->code, SHIFT_SHR, RCX, VALUE_TAG_SHIFT);
    x86_sum(e->code, SUM_CMP, x86_register(RCX), TAG_REFERENCE);
    guint refers = x86_jump(e->code, SAME, 0);
    emit_store_bits(e, at->a);
    guint done = x86_jump(e->code, ALWAYS, 0);
    emit_land(e, refers);
    emit_try(e, (uintptr_t)OP_FUNCTIONS[at->op], at);
    emit_land(e, done);
}

bool emit_control(Emitter *e, const Instruction *at) {
    switch (at->op) {
    case OP_JUMP: emit_jump(e, ALWAYS, at->c); break;
    case OP_RETURN:
        op(e, X_LOAD, RAX, slot(at->a));
        op(e, X_STORE, RAX, IN_GAME(verdict));
        x86_set(e->code, RAX, JIT_RETURNED);
        emit_exit(e, e->address, true);
        break;
    case OP_COUNT: count(e, at->a); break;
    case OP_MENU:
        if (!e->program->menus[at->a].is_short) return false;
        short_menu(e, at);
        break;
    case OP_ASK:
        call_on(e, (uintptr_t)call_ask, (uint32_t)e->address + 1);
        bail_if_declined(e);
        break;
    case OP_RESUME:
        call_on(e, (uintptr_t)calls_resume, (uintptr_t)at);
        jump_through(e, e->jit->entries);
        break;
    case OP_CALL:
        emit_try(e, (uintptr_t)calls_enter, at);
        emit_jump(e, ALWAYS, at->c);
        break;
    case OP_LEAVE:
        go_back(e, IN_GAME(state.stack_heights[STACK_CALLS]), (uintptr_t)calls_leave);
        break;
    case OP_REJOIN:
        go_back(e, IN_GAME(state.stack_heights[STACK_THREADS]), (uintptr_t)calls_rejoin);
        break;
    case OP_BIND:
    case OP_FETCH: fetch(e, at); break;
    case OP_LAP:
        x86_sum(e->code, SUM_CMP, IN_GAME(state.steps_left), STEPS_IN_A_LAP);
        emit_bail(e, LESS);
        x86_sum(e->code, SUM_SUB, IN_GAME(state.steps_left), STEPS_IN_A_LAP);
        break;
    case OP_FINISH: finish(e); break;
    case OP_TURN:
        emit_call(e, (uintptr_t)call_turn);
        bail_if_declined(e);
        break;
    case OP_HOOK:
        if (e->program->scripts[at->a].condition != NO_ROUTINE) return false;
        hook(e, at);
        break;
    case OP_DUE: due(e); break;
    case OP_DRAW: draw(e, at); break;
    case OP_MID_YEAR:
        x86_sum(e->code, SUM_CMP, IN_GAME(state.season), e->program->calendar.seasons - 1);
        emit_jump(e, LESS, at->c);
        break;
    default: return false;
    }
    return true;
}
