#include "sim/patterns.h"

#include "sim/deck.h"
#include "sim/frames.h"
#include "sim/heap.h"
#include "sim/menus.h"
#include "sim/phrases.h"
#include "sim/turns.h"

/* What the code calls. */

static int32_t call_turn(Game *game) {
    if (game->state.turns_begun >= MIN(game->state.length, game->pause_turn)) return -1;
    turns_begin(game);
    return 0;
}

static int32_t call_begin(Game *game, int32_t script) {
    return turns_begin_script(game, script, true) ? script : -1;
}

static int32_t call_draw(Game *game, int32_t number) {
    int32_t script = deck_draw(game, number);
    if (script < 0) return -1;
    __builtin_prefetch(game->counters.menus + game->program->scripts[script].first_menu, 1);
    return turns_begin_script(game, script, false) ? script : -1;
}

/* Leaves a script with a condition, and the last that a turn has room for, to the machine. */
static int32_t call_due(Game *game) {
    int32_t script = game->waiting[game->state.waiting_count].script;
    if (game->program->scripts[script].condition != NO_ROUTINE ||
        game->state.scripts_run >= LIMIT_SCRIPTS)
        return -1;
    game->state.waiting_count--;
    turns_begin_script(game, script, false);
    return script;
}

static int32_t call_pick(Game *game, int32_t menu, uint32_t open) {
    if (!open || !game->habit || game->state.choices >= game->max_choices) return -1;
    return menu_pick(game, menu, open);
}

static int32_t call_equal(const Game *game, Value left, Value right) {
    return values_equal(game, left, right);
}

static double call_arithmetic(const Game *game G_GNUC_UNUSED, Op op, double left, double right) {
    return arithmetic(op, left, right);
}

/* Jumps. */

static void bail_if_negative(Translator *t) {
    x86_op(t->code, X_TEST32, RAX, x86_register(RAX));
    bail(t, NEGATIVE);
}

/* To the entry at index RCX of a table. */
static void jump_through(Translator *t, const void **table) {
    x86_set(t->code, RAX, (uintptr_t)table);
    x86_op(t->code, X_INDIRECT, 4, (Operand){RAX, true, true, 0});
}

/* Numbers. */

static Operand column(int32_t first) {
    Operand cell = slot(first);
    cell.indexed = true;
    return cell;
}

static void load(Translator *t, int32_t index) {
    if (t->held == index)
        t->used_held = true;
    else
        x86_op(t->code, X_LOADSD, XMM0, slot(index));
    t->held = NO_SLOT;
}

static void store(Translator *t, int32_t index) {
    x86_op(t->code, X_STORESD, XMM0, slot(index));
    t->held = index;
}

static void store_checked(Translator *t, int32_t index) {
    x86_op(t->code, X_TO_BITS, XMM0, x86_register(RAX));
    x86_op(t->code, X_ADD, RAX, x86_register(RAX));
    x86_op(t->code, X_CMP, RAX, x86_register(NOT_FINITE));
    bail(t, AT_OR_ABOVE);
    store(t, index);
}

static void translate_arithmetic(Translator *t, const Instruction *at) {
    static const Opcode opcodes[OP_KINDS] = {
        [OP_ADD] = X_ADDSD,    [OP_SUBTRACT] = X_SUBSD, [OP_MULTIPLY] = X_MULSD,
        [OP_DIVIDE] = X_DIVSD, [OP_MIN] = X_MINSD,      [OP_MAX] = X_MAXSD};
    load(t, at->b);
    if (at->op == OP_MIN || at->op == OP_MAX) {
        x86_op(t->code, X_COMPARESD, XMM0, slot(at->c));
        bail(t, UNORDERED);
    }
    if (opcodes[at->op]) {
        x86_op(t->code, opcodes[at->op], XMM0, slot(at->c));
    } else {
        x86_op(t->code, X_LOADSD, XMM1, slot(at->c));
        x86_set(t->code, RSI, at->op);
        call(t, (uintptr_t)call_arithmetic);
    }
    store_checked(t, at->a);
}

static int32_t translate_sum(Translator *t, const Instruction *at) {
    int32_t length = 0;
    load(t, at->a);
    do {
        const Instruction *term = &at[length];
        x86_op(t->code, X_LOADSD, XMM1, slot(term->b));
        if (term->c >= 0 || value_is_true(constant(t, term->c)))
            x86_op(t->code, X_SUBSD, XMM1, slot(term->c));
        x86_op(t->code, X_MULSD, XMM1, slot(term->d));
        x86_op(t->code, X_ADDSD, XMM0, x86_register(XMM1));
    } while (at[++length].op == OP_TERM);
    store_checked(t, at[length].a);
    return length + 1;
}

/* Leaves EAX = sign * pcg_below(sides) + shift. */
static void roll(Translator *t, int32_t sides, int32_t sign, int32_t shift) {
    x86_op(t->code, X_LOAD, RAX, x86_register(DICE));
    x86_op(t->code, X_LOAD, RCX, x86_register(DICE));
    x86_shift(t->code, SHIFT_SHR, RAX, 18);
    x86_op(t->code, X_XOR, RAX, x86_register(DICE));
    x86_shift(t->code, SHIFT_SHR, RAX, 27);
    x86_shift(t->code, SHIFT_SHR, RCX, 59);
    x86_op(t->code, X_SHIFT32_BY_CL, SHIFT_ROR, x86_register(RAX));
    x86_op(t->code, X_IMUL_BY, RAX, x86_register(RAX));
    x86_bytes(t->code, (uint32_t)sides, 4);
    x86_sum(t->code, SUM_CMP, x86_register(RAX), sides);
    bail(t, BELOW);
    x86_op(t->code, X_IMUL, DICE, x86_register(MULTIPLIER));
    x86_op(t->code, X_LEA, DICE, x86_memory(DICE, PCG_INCREMENT));
    x86_shift(t->code, SHIFT_SHR, RAX, 32);
    if (sign < 0) x86_op(t->code, X_UNARY32, UNARY_NEGATE, x86_register(RAX));
    if (shift) x86_sum(t->code, SUM_ADD, x86_register(RAX), shift);
}

/* ROLL, UNIFORM or VARIANT. False, with nothing changed, for a die of no usual size. */
static int32_t call_chance(Game *game, const Instruction *at) {
    GameState *state = &game->state;
    Value *slots = game->slots;
    if (at->op == OP_UNIFORM) {
        slots[at->a] = value_number(pcg_fraction(&state->dice));
        return true;
    }
    double sides = slots[at->b].number;
    if (!(sides >= 1 && sides <= LIMIT_DIE_SIDES)) return false;
    Stream words, *stream = at->op == OP_VARIANT ? &words : &state->dice;
    if (at->op == OP_VARIANT) words = key_for(state->script_key, KEY_WORDS, state->words_drawn++);
    slots[at->a] = value_number(pcg_below(stream, (uint32_t)sides) + 1);
    return true;
}

static void translate_chance(Translator *t, const Instruction *at) {
    x86_op(t->code, X_STORE, DICE, IN_GAME(state.dice));
    call_with(t, (uintptr_t)call_chance, at);
    bail(t, SAME);
    x86_op(t->code, X_LOAD, DICE, IN_GAME(state.dice));
}

static void translate_effect(Translator *t, const Instruction *at) {
    if (!t->numeric[at->a]) {
        load(t, at->a);
        x86_op(t->code, X_COMPARESD, XMM0, x86_register(XMM0));
        bail(t, UNORDERED);
    }
    if (at->b) {
        roll(t, at->b, at->d, at->c);
        from_eax(t, XMM0);
    } else {
        x86_op(t->code, X_LOADSD, XMM0, slot(at->d));
    }
    x86_op(t->code, X_ADDSD, XMM0, slot(at->a));
    store(t, at->a);
}

/* Returns the condition under which the comparison holds. */
static Condition compare(Translator *t, Op op, int32_t left, int32_t right) {
    if (op != OP_EQUAL) {
        x86_op(t->code, X_LOADSD, XMM1, slot(right));
        x86_op(t->code, X_COMPARESD, XMM1, slot(left));
        return op == OP_LESS ? ABOVE : AT_OR_ABOVE;
    }
    x86_op(t->code, X_LOAD, RSI, slot(left));
    if (right < 0 && !value_is_true(constant(t, right))) {
        x86_op(t->code, X_ADD, RSI, x86_register(RSI));
    } else if (right < 0 && !value_is_text(constant(t, right)) &&
               !value_is_list(constant(t, right))) {
        x86_op(t->code, X_CMP, RSI, slot(right));
    } else {
        x86_op(t->code, X_LOAD, RDX, slot(right));
        call(t, (uintptr_t)call_equal);
        x86_sum(t->code, SUM_CMP, x86_register(RAX), 1);
    }
    return SAME;
}

static void translate_comparison(Translator *t, const Instruction *at) {
    x86_op(t->code, X_SET_IF + compare(t, at->op, at->b, at->c), 0, x86_register(RAX));
    x86_op(t->code, X_LOAD8, RAX, x86_register(RAX));
    from_eax(t, XMM0);
    store(t, at->a);
}

static void translate_branch(Translator *t, const Instruction *at) {
    unsigned test = (at->op - OP_IF) / 2U, opposite = (at->op - OP_IF) % 2U;
    Condition holds = DIFFERENT;
    if (test == 0) {
        x86_op(t->code, X_LOAD, RAX, slot(at->a));
        x86_op(t->code, X_ADD, RAX, x86_register(RAX));
    } else {
        holds = compare(t, OP_LESS + test - 1, at->a, at->b);
    }
    jump(t, holds ^ opposite, at->c);
}

/* Entities and lists. */

/* Leaves the entity's row in RCX. */
static void find_row(Translator *t, int32_t entity) {
    x86_op(t->code, X_LOAD, RAX, slot(entity));
    x86_op(t->code, X_LOAD16, RCX, x86_register(RAX));
    x86_sum(t->code, SUM_CMP, x86_register(RCX), t->program->entities.row_count);
    bail(t, AT_OR_ABOVE);
    x86_op(t->code, X_CMP, RAX, column(t->program->entities.identities));
    bail(t, DIFFERENT);
}

static void translate_field(Translator *t, const Instruction *at) {
    find_row(t, at->b);
    if (at->op != OP_SET) {
        x86_op(t->code, X_LOADSD, XMM0,
               column(at->op == OP_GET ? at->c : t->program->entities.present));
        store(t, at->a);
        return;
    }
    x86_op(t->code, X_TEST32, RCX, x86_register(RCX));
    bail(t, SAME);
    load(t, at->a);
    x86_op(t->code, X_STORESD, XMM0, column(at->c));
}

static void translate_kind(Translator *t, const Instruction *at) {
    find_row(t, at->a);
    x86_op(t->code, X_ADD, RCX, x86_register(RCX));
    x86_op(t->code, X_ADD, RCX, x86_register(RCX));
    x86_set(t->code, RAX, (uintptr_t)t->program->entities.row_kinds);
    x86_op(t->code, X_ADD, RAX, x86_register(RCX));
    x86_sum(t->code, SUM_CMP, x86_memory(RAX, 0), at->b);
    jump(t, DIFFERENT, at->c);
}

static void translate_next(Translator *t, const Instruction *at) {
    x86_op(t->code, X_LOAD, RAX, slot(at->b));
    x86_op(t->code, X_LOAD32, RCX, x86_register(RAX));
    x86_shift(t->code, SHIFT_SHR, RAX, VALUE_TAG_SHIFT);
    x86_sum(t->code, SUM_CMP, x86_register(RAX), TAG_LIST);
    bail(t, DIFFERENT);
    x86_op(t->code, X_LOAD, RDX, IN_GAME(heap));
    x86_op(t->code, X_LEA, RDX, (Operand){RDX, true, true, 0});
    x86_op(t->code, X_LOAD, RCX, slot(at->d));
    x86_op(t->code, X_CMP32, RCX, x86_memory(RDX, 0));
    guint done = x86_jump(t->code, AT_OR_ABOVE, 0);
    x86_sum(t->code, SUM_CMP, IN_GAME(state.steps_left), 0);
    bail(t, NOT_GREATER);
    x86_sum(t->code, SUM_SUB, IN_GAME(state.steps_left), 1);
    x86_sum(t->code, SUM_ADD, x86_register(RCX), 1);
    x86_op(t->code, X_STORE, RCX, slot(at->d));
    x86_op(t->code, X_LOAD, RAX, (Operand){RDX, true, true, 0});
    store_bits(t, at->a);
    jump(t, ALWAYS, at->c);
    x86_aim(t->code, done, t->code->len);
}

/* Menus and the calendar. */

static int32_t translate_pick(Translator *t, const Instruction *at) {
    int32_t options = t->program->menus[at->a].offer_count;
    const Instruction *next = at + 1;
    x86_set(t->code, RDX, (1U << options) - 1);
    for (; next->op == OP_GUARD; next++) {
        x86_op(t->code, X_LOAD, RCX, slot(next->a));
        x86_op(t->code, X_LOAD, RAX, x86_register(RCX));
        x86_shift(t->code, SHIFT_SAR, RAX, 63);
        x86_op(t->code, X_SET_BIT, 5, x86_register(RAX));
        x86_bytes(t->code, 63, 1);
        x86_op(t->code, X_XOR, RCX, x86_register(RAX));
        x86_op(t->code, X_SUB, RCX, slot(next->b));
        x86_op(t->code, X_LOAD, RAX, slot(next->c));
        x86_op(t->code, X_CMP, RAX, x86_register(RCX));
        x86_op(t->code, X_SBB32, RAX, x86_register(RAX));
        x86_sum(t->code, SUM_AND, x86_register(RAX), 1 << next->d);
        x86_op(t->code, X_XOR32, RDX, x86_register(RAX));
    }
    x86_set(t->code, RSI, (uint32_t)at->a);
    x86_jump(t->code, CALL, t->pick);
    for (int32_t i = 0; i < options; i++) {
        x86_sum(t->code, SUM_CMP, x86_register(RAX), i);
        jump(t, SAME, next[i].c);
    }
    bail(t, ALWAYS);
    return (int32_t)(next - at) + options;
}

/* Leaves in EAX the turn on which the next trigger is due. */
static void load_next_due(Translator *t) {
    G_STATIC_ASSERT(sizeof(Waiting) == 8);
    x86_op(t->code, X_LOAD32, RCX, IN_GAME(state.waiting_count));
    x86_op(t->code, X_LOAD, RAX, IN_GAME(waiting));
    x86_op(t->code, X_LOAD32, RAX, (Operand){RAX, true, true, offsetof(Waiting, due)});
}

static void set_resume(Translator *t, int32_t address) {
    x86_op(t->code, X_SET32, 0, IN_GAME(state.resume));
    x86_bytes(t->code, (uint32_t)address, 4);
}

/* To the script in EAX, which has just begun. */
static void jump_to_script(Translator *t) {
    x86_op(t->code, X_LOAD, DICE, IN_GAME(state.dice));
    x86_op(t->code, X_LOAD32, RCX, x86_register(RAX));
    jump_through(t, t->native->scripts);
}

/* A hook or a draw. Either may end the game, which the machine sees when it is handed back. */
static void translate_script(Translator *t, const Instruction *at) {
    set_resume(t, t->address + 1);
    x86_set(t->code, RSI, (uint32_t)at->a);
    call(t, at->op == OP_HOOK ? (uintptr_t)call_begin : (uintptr_t)call_draw);
    x86_op(t->code, X_TEST32, RAX, x86_register(RAX));
    link_to(t, t->bails, NEGATIVE, t->address + 1);
    if (at->op == OP_DRAW) {
        jump_to_script(t);
        return;
    }
    x86_op(t->code, X_LOAD, DICE, IN_GAME(state.dice));
    jump(t, ALWAYS, t->program->scripts[at->a].entry);
}

static void translate_due(Translator *t) {
    load_next_due(t);
    x86_op(t->code, X_CMP32, RAX, IN_GAME(state.turn));
    guint none = x86_jump(t->code, GREATER, 0);
    call(t, (uintptr_t)call_due);
    bail_if_negative(t);
    set_resume(t, t->address);
    jump_to_script(t);
    x86_aim(t->code, none, t->code->len);
}

/* A script nearly always goes back to the same place, and a direct jump there is predicted best. */
static void translate_finish(Translator *t) {
    x86_op(t->code, X_LOAD32, RCX, IN_GAME(state.waiting_count));
    x86_op(t->code, X_LOAD, RAX, IN_GAME(waiting));
    x86_sum(t->code, SUM_CMP, (Operand){RAX, true, true, offsetof(Waiting, due)}, 0);
    bail(t, LESS);
    x86_sum(t->code, SUM_CMP, IN_GAME(state.resume), t->usual_resume);
    jump(t, SAME, t->usual_resume);
    x86_jump(t->code, ALWAYS, t->resume);
}

static bool translate_calendar(Translator *t, const Instruction *at) {
    switch (at->op) {
    case OP_FINISH: translate_finish(t); return true;
    case OP_TURN:
        call(t, (uintptr_t)call_turn);
        bail_if_negative(t);
        return true;
    case OP_DUE: translate_due(t); return true;
    case OP_SAMPLE: call(t, (uintptr_t)turns_sample); return true;
    case OP_TRIGGER:
        x86_set(t->code, RSI, (uint32_t)at->a);
        x86_op(t->code, X_LOAD, RDX, slot(at->b));
        call(t, (uintptr_t)turns_queue);
        x86_op(t->code, X_TEST32, RAX, x86_register(RAX));
        bail(t, DIFFERENT);
        return true;
    case OP_MID_YEAR:
        x86_sum(t->code, SUM_CMP, IN_GAME(state.season), t->program->calendar.seasons - 1);
        jump(t, LESS, at->c);
        return true;
    case OP_HOOK:
        if (t->program->scripts[at->a].condition != NO_ROUTINE) return false;
        translate_script(t, at);
        return true;
    case OP_DRAW: translate_script(t, at); return true;
    default: return false;
    }
}

/* Calls, threads, gathered choices and counts. */

/* Leaves a menu with no offers, and one for a chooser, to the machine. */
static int32_t call_choose(Game *game) {
    const GameState *state = &game->state;
    if (!state->offer_count || !game->habit || state->choices >= game->max_choices) return -1;
    frames_offer(game);
    return frames_choose(game, menu_habit(game, state->offer_count));
}

static void call_on(Translator *t, uintptr_t function, int32_t first, int32_t second) {
    x86_set(t->code, RSI, (uint32_t)first);
    x86_set(t->code, RDX, (uint32_t)second);
    call(t, function);
}

static void try_on(Translator *t, uintptr_t function, int32_t first, int32_t second) {
    call_on(t, function, first, second);
    x86_op(t->code, X_TEST32, RAX, x86_register(RAX));
    bail(t, DIFFERENT);
}

static void jump_to_result(Translator *t) {
    x86_op(t->code, X_LOAD32, RCX, x86_register(RAX));
    jump_through(t, t->native->entries);
}

/* Goes where the function says, unless the pile is empty. */
static void translate_return(Translator *t, Operand pile, uintptr_t function) {
    x86_sum(t->code, SUM_CMP, pile, 0);
    guint empty = x86_jump(t->code, SAME, 0);
    call(t, function);
    jump_to_result(t);
    land(t, empty);
}

static void translate_count(Translator *t, int32_t index) {
    int64_t counter = (int64_t)index * (int64_t)sizeof(Counter);
    Operand last = x86_memory(RAX, counter + (int64_t)offsetof(Counter, last));
    x86_op(t->code, X_LOAD, RAX, IN_GAME(counters.counts));
    x86_op(t->code, X_LOAD32, RDX, last);
    x86_sum(t->code, SUM_CMP, x86_register(RDX), COUNTER_UNHEARD_OF);
    bail(t, SAME);
    x86_op(t->code, X_LOAD32, RCX, IN_GAME(counters.mark));
    x86_op(t->code, X_STORE32, RCX, last);
    x86_op(t->code, X_CMP32, RCX, x86_register(RDX));
    x86_op(t->code, X_SET_IF + DIFFERENT, 0, x86_register(RDX));
    x86_op(t->code, X_LOAD8, RDX, x86_register(RDX));
    x86_op(t->code, X_ADD32_TO, RDX, x86_memory(RAX, counter + (int64_t)offsetof(Counter, games)));
    x86_op(t->code, WIDE | X_WITH_BYTE, SUM_ADD,
           x86_memory(RAX, counter + (int64_t)offsetof(Counter, times)));
    x86_bytes(t->code, 1, 1);
}

/* Most values that might be a reference are not. */
static void translate_fetch(Translator *t, const Instruction *at, uintptr_t function) {
    x86_op(t->code, X_LOAD, RAX, slot(at->b));
    x86_op(t->code, X_LOAD, RCX, x86_register(RAX));
    x86_shift(t->code, SHIFT_SHR, RCX, VALUE_TAG_SHIFT);
    x86_sum(t->code, SUM_CMP, x86_register(RCX), TAG_REFERENCE);
    guint refers = x86_jump(t->code, SAME, 0);
    store_bits(t, at->a);
    guint done = x86_jump(t->code, ALWAYS, 0);
    land(t, refers);
    call_on(t, function, at->a, at->b);
    land(t, done);
}

static bool translate_frames(Translator *t, const Instruction *at) {
    switch (at->op) {
    case OP_KEEP: try_on(t, (uintptr_t)frames_keep, at->a, 0); break;
    case OP_RESTORE: call_on(t, (uintptr_t)frames_restore, at->a, 0); break;
    case OP_CALL:
        try_on(t, (uintptr_t)frames_call, t->address + 1, at->b);
        jump(t, ALWAYS, at->c);
        break;
    case OP_LEAVE:
        translate_return(t, IN_GAME(state.piled[PILE_STACK]), (uintptr_t)frames_leave);
        break;
    case OP_REFER: call_on(t, (uintptr_t)frames_refer, at->a, at->b); break;
    case OP_BIND: translate_fetch(t, at, (uintptr_t)frames_bind); break;
    case OP_FETCH: translate_fetch(t, at, (uintptr_t)frames_fetch); break;
    case OP_STORE: call_on(t, (uintptr_t)frames_store, at->a, at->b); break;
    case OP_SPLIT: try_with(t, (uintptr_t)frames_split, at); break;
    case OP_REJOIN:
        translate_return(t, IN_GAME(state.piled[PILE_THREADS]), (uintptr_t)frames_rejoin);
        break;
    case OP_GATHER: try_with(t, (uintptr_t)frames_gather, at); break;
    case OP_CHOOSE:
        call(t, (uintptr_t)call_choose);
        bail_if_negative(t);
        jump_to_result(t);
        break;
    case OP_CHOSEN:
        call_on(t, (uintptr_t)turns_after_choice, at->a, 0);
        if (at->a) x86_op(t->code, X_LOAD, DICE, IN_GAME(state.dice));
        break;
    case OP_LAP:
        x86_sum(t->code, SUM_CMP, IN_GAME(state.steps_left), STEPS_IN_A_LAP);
        bail(t, LESS);
        x86_sum(t->code, SUM_SUB, IN_GAME(state.steps_left), STEPS_IN_A_LAP);
        break;
    case OP_COUNT: translate_count(t, at->a); break;
    case OP_ENTER:
        if (at->b || !at->c) return false;
        call_on(t, (uintptr_t)turns_enter_script, at->a, 0);
        break;
    default: return translate_calendar(t, at);
    }
    return true;
}

int32_t patterns_translate(Translator *t, const Instruction *at) {
    if (at->op == OP_SUM) return translate_sum(t, at);
    if (at->op >= OP_OPERATE && at->op <= OP_WEAVE) return patterns_translate_typed(t, at);
    if (at->op == OP_PICK) return translate_pick(t, at);
    if (at->op >= OP_ADD && at->op <= OP_SQRT) {
        translate_arithmetic(t, at);
    } else if (at->op >= OP_LESS && at->op <= OP_EQUAL) {
        translate_comparison(t, at);
    } else if (at->op >= OP_IF && at->op <= OP_UNLESS_EQUAL) {
        translate_branch(t, at);
    } else if (at->op == OP_MOVE) {
        load(t, at->b);
        store(t, at->a);
    } else if (at->op == OP_DIE) {
        roll(t, at->b, 1, at->c + 1);
        from_eax(t, XMM0);
        store(t, at->a);
    } else if (at->op == OP_EFFECT) {
        translate_effect(t, at);
    } else if (at->op == OP_JUMP) {
        jump(t, ALWAYS, at->c);
    } else if (at->op == OP_GET || at->op == OP_SET || at->op == OP_EXISTS) {
        translate_field(t, at);
    } else if (at->op == OP_UNLESS_KIND) {
        translate_kind(t, at);
    } else if (at->op >= OP_JOIN && at->op <= OP_INCLUDE) {
        patterns_translate_list(t, at);
    } else if (at->op >= OP_ROLL && at->op <= OP_VARIANT) {
        translate_chance(t, at);
    } else if (at->op == OP_NEXT) {
        translate_next(t, at);
    } else {
        return translate_frames(t, at);
    }
    return 1;
}

/* Shared pieces. */

static void write_way_in_and_out(Translator *t) {
    /* Five pushes and the return address leave the stack aligned for calls. */
    static const Register saved[] = {SLOTS, GAME, DICE, MULTIPLIER, NOT_FINITE};
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++) x86_push(t->code, saved[i]);
    x86_op(t->code, X_LOAD, GAME, x86_register(RDI));
    x86_op(t->code, X_LOAD, SLOTS, IN_GAME(slots));
    x86_op(t->code, X_LOAD, DICE, IN_GAME(state.dice));
    x86_set(t->code, MULTIPLIER, PCG_MULTIPLIER);
    x86_set(t->code, NOT_FINITE, value_number(HUGE_VAL).bits << 1);
    x86_op(t->code, X_INDIRECT, 4, x86_register(RSI));

    t->leave = t->code->len; /* with the address in EDX */
    x86_op(t->code, X_STORE, DICE, IN_GAME(state.dice));
    x86_op(t->code, X_LOAD32, RAX, x86_register(RDX));
    for (size_t i = G_N_ELEMENTS(saved); i-- > 0;) x86_pop(t->code, saved[i]);
    x86_return(t->code);
}

void patterns_begin(Translator *t) {
    write_way_in_and_out(t);

    t->resume = t->code->len;
    x86_op(t->code, X_LOAD32, RCX, IN_GAME(state.resume));
    jump_through(t, t->native->entries);

    t->pick = t->code->len;
    x86_op(t->code, X_LOAD, RDI, x86_register(GAME));
    x86_set(t->code, RAX, (uintptr_t)call_pick);
    x86_op(t->code, X_INDIRECT, 4, x86_register(RAX));
}

void patterns_leave(Translator *t, int32_t address) {
    x86_set(t->code, RDX, (uint32_t)address);
    x86_jump(t->code, ALWAYS, t->leave);
    t->held = NO_SLOT;
}
