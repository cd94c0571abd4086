/* Templates for what decides where play goes: menus, calls and the calendar; and for counters. Most
 * call one of the small C functions at the top, which return a negative number to bail out. */
#include "sim/jit/emit.h"
#include "sim/vm/calls.h"
#include "sim/vm/deck.h"
#include "sim/vm/menus.h"
#include "sim/vm/ops.h"
#include "sim/vm/turns.h"

enum { DECLINED = -1, ENDED_THE_GAME = -2 };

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

static int32_t call_pick_any(Game *game, int32_t menu, int32_t count) {
    return chooses_by_habit(game) ? menu_pick_any(game, menu, count) : DECLINED;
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
    bool all_open = !menu->guarded && menu->offer_count;
    x86_set(e->code, RDX, all_open ? (uint32_t)menu->offer_count : (1U << menu->offer_count) - 1);
    for (int i = 0; i < menu->offer_count; i++)
        if (menu->guarded >> i & 1) test_guard(e, offers[i].guard, i);
    call_on(e, all_open ? (uintptr_t)call_pick_any : (uintptr_t)call_pick, (uint32_t)at->a);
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

static void set_word(Emitter *e, Operand word, int32_t number) {
    op(e, X_SET32, 0, word);
    x86_bytes(e->code, (uint32_t)number, 4);
}

static void set_resume(Emitter *e, int32_t address) { set_word(e, IN_GAME(state.resume), address); }

/* Moves on to the season of the turn in ECX, and to the next year if that is the first season. */
static void next_season(Emitter *e) {
    const Calendar *calendar = &e->program->calendar;
    op(e, X_LOAD32, RSI, IN_GAME(state.season));
    x86_set(e->code, RAX, UINT32_MAX);
    x86_sum(e->code, SUM_CMP, x86_register(RCX), 1);
    between(e, X_SBB32, RSI, RAX); /* adds 1, except in turn 0 */
    x86_sum(e->code, SUM_CMP, x86_register(RSI), calendar->seasons);
    between(e, X_SBB32, RDX, RDX); /* -1 in the same year, and 0 in a new one */
    between(e, X_AND, RSI, RDX);
    op(e, X_STORE32, RSI, IN_GAME(state.season));
    x86_sum(e->code, SUM_ADD, x86_register(RDX), 1);
    op(e, X_ADD32_TO, RDX, IN_GAME(state.year));
    x86_set(e->code, RAX, (uintptr_t)calendar->season_names);
    op(e, X_LOAD, RAX, x86_indexed(x86_memory(RAX, 0), RSI));
    emit_store_bits(e, SLOT_SEASON);
    op(e, X_LOAD32, RAX, IN_GAME(state.year));
    emit_store_whole(e, SLOT_YEAR);
}

/* As turns_begin. The end of the game, and a pause, are left to the interpreter. */
static void turn(Emitter *e) {
    op(e, X_LOAD32, RCX, IN_GAME(state.turns_begun));
    op(e, X_CMP32, RCX, IN_GAME(state.length));
    emit_bail(e, NOT_LESS);
    op(e, X_CMP32, RCX, IN_GAME(pause_turn));
    emit_bail(e, NOT_LESS);
    x86_set(e->code, RAX, KEY_STRIDE);
    between(e, X_IMUL, RAX, RCX);
    x86_set(e->code, RDX, key_offset(KEY_TURN, 1));
    op(e, X_ADD, RDX, IN_GAME(state.future_key));
    between(e, X_ADD, RAX, RDX);
    emit_stir(e);
    op(e, X_STORE, RAX, IN_GAME(state.turn_key));
    op(e, X_STORE32, RCX, IN_GAME(state.turn));
    x86_sum(e->code, SUM_ADD, IN_GAME(state.turns_begun), 1);
    between(e, X_LOAD32, RAX, RCX);
    emit_store_whole(e, SLOT_TURN);
    next_season(e);
    set_word(e, IN_GAME(state.scripts_run), 0);
    set_word(e, IN_GAME(state.admissions), 0);
    set_word(e, IN_GAME(state.steps_left), LIMIT_STEPS);
    set_word(e, IN_GAME(state.script), -1);
    emit_forget_all(e);
}

/* To the script in EAX, which has just begun. */
static void jump_to_script(Emitter *e) {
    op(e, X_LOAD, DICE, IN_GAME(state.dice));
    jump_through(e, e->jit->scripts);
}

enum { REGULAR_TESTS = 3 };

/* Counts the run of a script that has run twice or more in this game, and is not setting a record
 * for its shortest gap. For any other, it changes nothing and takes one of the `others` jumps. */
static void count_regular_run(Emitter *e, int32_t script, guint others[REGULAR_TESTS]) {
    G_STATIC_ASSERT(LAST_RUN_TURN == 1 << 2);
    int64_t clock = script * (int64_t)sizeof(SceneClock);
    Operand last_run = x86_memory(RDI, script * (int64_t)sizeof(uint32_t));
    op(e, X_LOAD, RDI, IN_GAME(last_runs));
    op(e, X_LOAD, RSI, IN_GAME(counters.clocks));
    op(e, X_LOAD32, RDX, IN_GAME(state.turn));
    x86_shift(e->code, SHIFT_SHL, RDX, 2);
    x86_sum(e->code, SUM_ADD, x86_register(RDX), 2);
    op(e, X_LOAD32, RAX, last_run);
    between(e, X_LOAD, RCX, RDX);
    between(e, X_SUB, RCX, RAX);
    /* This leaves the gap, and puts in the top bits how many runs it is short of two. */
    x86_shift(e->code, SHIFT_ROR, RCX, 2);
    op(e, X_LEA, RAX, x86_memory(RCX, -1));
    x86_shift(e->code, SHIFT_SHR, RAX, 31);
    others[0] = x86_jump(e->code, DIFFERENT, 0); /* too few runs, or a gap of 0 */
    op(e, X_CMP32, RCX, x86_memory(RSI, clock + (int64_t)offsetof(SceneClock, shortest_gap)));
    others[1] = x86_jump(e->code, LESS, 0);
    x86_sum(e->code, SUM_CMP, IN_GAME(state.scripts_run), LIMIT_SCRIPTS);
    others[2] = x86_jump(e->code, NOT_LESS, 0);
    x86_sum(e->code, SUM_ADD, IN_GAME(state.scripts_run), 1);
    op(e, X_STORE32, RDX, last_run);
    op(e, WIDE | X_WITH_BYTE, SUM_ADD,
       x86_memory(RSI, clock + (int64_t)offsetof(SceneClock, runs)));
    x86_bytes(e->code, 1, 1);
    op(e, WIDE | X_ADD32_TO, RCX,
       x86_memory(RSI, clock + (int64_t)offsetof(SceneClock, gap_turns)));
}

/* As turns_key_dice. */
static void key_dice(Emitter *e, uint64_t name_hash) {
    x86_set(e->code, RAX, name_hash);
    op(e, X_XOR, RAX, IN_GAME(state.turn_key));
    emit_stir(e);
    between(e, X_LOAD, DICE, RAX);
    op(e, X_STORE, RAX, IN_GAME(state.script_key));
    op(e, X_STORE, RAX, IN_GAME(state.dice));
    between(e, X_XOR32, RAX, RAX);
    op(e, X_STORE, RAX, IN_GAME(state.words_drawn));
    op(e, X_STORE32, RAX, IN_GAME(state.choices_in_script));
}

/* The usual path through turns_begin_script is in line, unless there are letters to clear. */
static void hook(Emitter *e, const Instruction *at) {
    const ScriptCode *script = &e->program->scripts[at->a];
    set_resume(e, e->address + 1);
    if (!script->clears_letters || !e->program->letter_count) {
        guint others[REGULAR_TESTS];
        count_regular_run(e, at->a, others);
        set_word(e, IN_GAME(state.script), at->a);
        key_dice(e, script->name_hash);
        emit_jump(e, ALWAYS, script->entry);
        for (int i = 0; i < REGULAR_TESTS; i++) emit_land(e, others[i]);
    }
    call_on(e, (uintptr_t)call_hook, (uint32_t)at->a);
    emit_exit_on_fault(e);
    op(e, X_LOAD, DICE, IN_GAME(state.dice));
    emit_jump(e, ALWAYS, script->entry);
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
        x86_jump(e->code, ALWAYS, e->returned);
        emit_forget_all(e);
        break;
    case OP_COUNT: count(e, at->a); break;
    case OP_COUNT_ONE_OF:
        /* The operands go in registers, since the instruction itself is seldom in the cache. */
        x86_set(e->code, RCX, (uint32_t)at->c);
        x86_set(e->code, RDX, (uint32_t)at->b);
        call_on(e, (uintptr_t)count_one_of, (uint32_t)at->a);
        break;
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
    case OP_TURN: turn(e); break;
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
