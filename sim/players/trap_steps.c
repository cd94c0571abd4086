/* An abstract interpreter for the search for traps. Exact values are worked on by the machine's own
 * functions, and ranges by interval arithmetic. Every offer, every fall of the dice and both sides
 * of an open test are followed. An instruction that is not known here ends the search with no
 * verdict, as does one that might fault. */
#include "sim/players/trap_steps.h"

#include "model/value/set_algebra.h"
#include "model/value/js_ops.h"
#include "sim/players/value_range.h"
#include "sim/vm/calls.h"
#include "sim/vm/heap.h"
#include "sim/vm/ops.h"

enum {
    MOST_FACES = 12, /* a die with more gives a range, and not a state for each face */
    /* A whole number that moves by no more than this is taken never to wrap around. */
    SMALL_STEP = 1000,
};

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_EITHER } Answer;

static Answer negated(Answer answer) {
    return answer == ANSWER_EITHER ? answer : answer == ANSWER_NO ? ANSWER_YES : ANSWER_NO;
}

static Answer answer_of(bool always, bool never) {
    return always ? ANSWER_YES : never ? ANSWER_NO : ANSWER_EITHER;
}

static int32_t after(const TrapStates *states) { return states->game->state.at + 1; }

static TrapStep give(TrapStates *states, const Instruction *at, Value value) {
    states->game->slots[at->a] = value;
    return TRAP_STEP_ON;
}

static TrapStep queue_with(TrapStates *states, const Instruction *at, Value value) {
    give(states, at, value);
    trap_states_add(states, after(states), false, -1);
    return TRAP_STEP_QUEUED;
}

/* Any whole number from `low` to `high`. */
static TrapStep give_each(TrapStates *states, const Instruction *at, double low, double high) {
    if (high - low >= MOST_FACES) return give(states, at, value_between(low, high));
    for (int face = 0; face <= (int)(high - low); face++)
        queue_with(states, at, value_number(low + face));
    return TRAP_STEP_QUEUED;
}

static TrapStep give_answer(TrapStates *states, const Instruction *at, Answer answer) {
    bool typed = at->op == OP_OPERATE;
    Value no = typed ? VALUE_FALSE : value_number(0), yes = typed ? VALUE_TRUE : value_number(1);
    if (answer != ANSWER_EITHER) return give(states, at, answer == ANSWER_YES ? yes : no);
    states->sure = false;
    queue_with(states, at, no);
    return queue_with(states, at, yes);
}

/* Tests */

static Answer truth_of(Value value) {
    if (value_is_exact(value)) return value_is_true(value) ? ANSWER_YES : ANSWER_NO;
    ValueRange range = value_range(value);
    return answer_of(value_has_range(value) && (range.low > 0 || range.high < 0), false);
}

static Answer relate(const Game *game, Relation relation, Value left, Value right) {
    if (relation == RELATION_TRUTH) return truth_of(left);
    if (value_is_exact(left) && value_is_exact(right)) {
        bool holds = relation == RELATION_SAME ? left.bits == right.bits
                     : relation == RELATION_EQUAL
                         ? values_equal(game, left, right)
                         : numbers_relate(relation, left.number, right.number);
        return holds ? ANSWER_YES : ANSWER_NO;
    }
    if (!value_has_range(left) || !value_has_range(right)) return ANSWER_EITHER;
    ValueRange a = value_range(left), b = value_range(right);
    if (relation == RELATION_LESS) return answer_of(a.high < b.low, a.low >= b.high);
    if (relation == RELATION_AT_MOST) return answer_of(a.high <= b.low, a.low > b.high);
    bool are_apart = a.high < b.low || b.high < a.low;
    return relation == RELATION_APART ? answer_of(are_apart, false) : answer_of(false, are_apart);
}

static Value as_number(Value value) {
    return value.bits == VALUE_TRUE.bits ? value_number(1) : value;
}

/* For operands that are not both exact. False if the operator is no test of numbers. */
static bool relate_typed(const Game *game, Operator op, Value left, Value right, Answer *answer) {
    left = as_number(left);
    right = as_number(right);
    bool numbers = value_has_range(left) && value_has_range(right);
    Answer a = truth_of(left), b = truth_of(right);
    switch (op) {
    case OPERATOR_EQUAL: *answer = relate(game, RELATION_EQUAL, left, right); return true;
    case OPERATOR_UNEQUAL:
        *answer = negated(relate(game, RELATION_EQUAL, left, right));
        return true;
    case OPERATOR_LESS: *answer = relate(game, RELATION_LESS, left, right); break;
    case OPERATOR_GREATER: *answer = relate(game, RELATION_LESS, right, left); break;
    case OPERATOR_AT_MOST: *answer = relate(game, RELATION_AT_MOST, left, right); break;
    case OPERATOR_AT_LEAST: *answer = relate(game, RELATION_AT_MOST, right, left); break;
    case OPERATOR_TRUTH: *answer = a; break;
    case OPERATOR_NOT: *answer = negated(a); break;
    case OPERATOR_AND:
        *answer = answer_of(a == ANSWER_YES && b == ANSWER_YES, a == ANSWER_NO || b == ANSWER_NO);
        break;
    case OPERATOR_OR:
        *answer = answer_of(a == ANSWER_YES || b == ANSWER_YES, a == ANSWER_NO && b == ANSWER_NO);
        break;
    default: return false;
    }
    return numbers;
}

static TrapStep branch(TrapStates *states, const Instruction *at, int32_t *next) {
    Game *game = states->game;
    Relation relation = op_relation(at->op);
    Value left = game->slots[at->a], right = relation == RELATION_TRUTH ? left : game->slots[at->b];
    Answer answer = ANSWER_EITHER;
    if (relation != RELATION_TYPED) {
        answer = relate(game, relation, left, right);
    } else if (value_is_exact(left) && value_is_exact(right)) {
        int32_t holds = typed_holds(game, at);
        if (holds < 0) return TRAP_STEP_UNKNOWN;
        answer = holds ? ANSWER_YES : ANSWER_NO;
    } else if (!relate_typed(game, (Operator)at->d, left, right, &answer)) {
        return TRAP_STEP_UNKNOWN;
    }
    if (op_has(at->op, JUMPS_IF_FALSE)) answer = negated(answer);
    if (answer == ANSWER_YES) *next = at->c;
    if (answer != ANSWER_EITHER) return TRAP_STEP_ON;
    states->sure = false;
    trap_states_add(states, at->c, false, -1);
    trap_states_add(states, *next, false, -1);
    return TRAP_STEP_QUEUED;
}

/* Arithmetic */

static double size_of(ValueRange range) { return fmax(fabs(range.low), fabs(range.high)); }

static TrapStep work_on_ranges(TrapStates *states, const Instruction *at, Op op, ValueRange b,
                               ValueRange c) {
    bool typed = at->op == OP_OPERATE;
    Value any = value_between(-HUGE_VAL, HUGE_VAL);
    bool may_wrap = typed && fmin(size_of(b), size_of(c)) > SMALL_STEP;
    switch (op) {
    case OP_ADD:
        return give(states, at, may_wrap ? any : value_between(b.low + c.low, b.high + c.high));
    case OP_SUBTRACT:
        return give(states, at, may_wrap ? any : value_between(b.low - c.high, b.high - c.low));
    case OP_MIN: return give(states, at, value_between(fmin(b.low, c.low), fmin(b.high, c.high)));
    case OP_MAX: return give(states, at, value_between(fmax(b.low, c.low), fmax(b.high, c.high)));
    case OP_MULTIPLY:
        return typed || isfinite(size_of(b) + size_of(c)) ? give(states, at, any)
                                                          : TRAP_STEP_UNKNOWN;
    case OP_DIVIDE: return c.low >= 1 ? give(states, at, any) : TRAP_STEP_UNKNOWN;
    case OP_MOD:
        if (c.low < 1 || isinf(c.high)) return TRAP_STEP_UNKNOWN;
        if (!typed) return give(states, at, value_between(0, c.high));
        states->sure = false;
        return give_each(states, at, b.low < 0 ? 1 - c.high : 0, c.high - 1);
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND: return give(states, at, value_between(b.low, b.high));
    default: return TRAP_STEP_UNKNOWN;
    }
}

static TrapStep do_arithmetic(TrapStates *states, const Instruction *at) {
    const Value *slots = states->game->slots;
    Value b = slots[at->b], c = op_has(at->op, IS_UNARY) ? b : slots[at->c];
    if (!value_has_range(b) || !value_has_range(c)) return TRAP_STEP_UNKNOWN;
    if (!value_is_exact(b) || !value_is_exact(c))
        return work_on_ranges(states, at, at->op, value_range(b), value_range(c));
    Value worked = value_number(arithmetic(at->op, b.number, c.number));
    return value_is_number(worked) ? give(states, at, worked) : TRAP_STEP_UNKNOWN;
}

static TrapStep call_function(TrapStates *states, const Instruction *at) {
    return OP_FUNCTIONS[at->op](states->game, at) ? TRAP_STEP_UNKNOWN : TRAP_STEP_ON;
}

/* These cannot fault, so where nothing better is known the result is any value. */
static TrapStep do_float(TrapStates *states, const Instruction *at) {
    Value b = states->game->slots[at->b], c = states->game->slots[at->c];
    if (value_is_exact(b) && value_is_exact(c))
        return at->op == OP_JS ? call_function(states, at)
                               : give(states, at, float_operate((FloatOp)at->d, b, c));
    if (at->op == OP_JS || !value_has_range(b) || !value_has_range(c))
        return give(states, at, VALUE_UNKNOWN);
    if (at->d != FLOAT_ADD && at->d != FLOAT_SUBTRACT)
        return give(states, at,
                    at->d == FLOAT_OR_ZERO || at->d == FLOAT_SINGLE ? b : VALUE_UNKNOWN);
    return work_on_ranges(states, at, at->d == FLOAT_ADD ? OP_ADD : OP_SUBTRACT, value_range(b),
                          value_range(c));
}

static TrapStep do_operator(TrapStates *states, const Instruction *at) {
    static const Op UNTYPED[OPERATORS] = {[OPERATOR_ADD] = OP_ADD,
                                          [OPERATOR_SUBTRACT] = OP_SUBTRACT,
                                          [OPERATOR_MULTIPLY] = OP_MULTIPLY,
                                          [OPERATOR_DIVIDE] = OP_DIVIDE,
                                          [OPERATOR_REMAINDER] = OP_MOD,
                                          [OPERATOR_MIN] = OP_MIN,
                                          [OPERATOR_MAX] = OP_MAX};
    Value b = states->game->slots[at->b], c = states->game->slots[at->c];
    Operator op = (Operator)at->d;
    Answer answer = ANSWER_EITHER;
    if (value_is_exact(b) && value_is_exact(c)) return call_function(states, at);
    if (op == OPERATOR_REPLACE && (value_has_range(b) || value_has_range(c)))
        return give(states, at, c);
    if (relate_typed(states->game, op, b, c, &answer)) return give_answer(states, at, answer);
    b = as_number(b);
    c = as_number(c);
    if (!value_has_range(b) || !value_has_range(c)) return TRAP_STEP_UNKNOWN;
    return work_on_ranges(states, at, UNTYPED[op], value_range(b), value_range(c));
}

/* Dice */

static TrapStep roll(TrapStates *states, const Instruction *at) {
    const Game *game = states->game;
    if (at->op == OP_DIE) return give_each(states, at, 1.0 + at->c, (double)at->b + at->c);
    if (at->op == OP_UNIFORM) return give(states, at, value_between(0, 1));
    if (at->op == OP_NORMAL)
        return give(states, at, value_between(-FARTHEST_NORMAL, FARTHEST_NORMAL));
    if (at->op == OP_SHUFFLE) return give_each(states, at, 0, at->d - 1);
    Value b = game->slots[at->b];
    if (at->op == OP_ANY_ITEM) {
        if (!value_is_set(b)) return TRAP_STEP_UNKNOWN;
        int32_t count = set_count(&game->store, b);
        for (int32_t i = 0; i < count; i++)
            queue_with(states, at, set_of_item(set_nth(&game->store, b, i)));
        return count ? TRAP_STEP_QUEUED : give(states, at, SET_NOTHING);
    }
    if (!value_is_whole(b)) return TRAP_STEP_UNKNOWN;
    if (at->op != OP_BETWEEN)
        return b.number >= 1 && b.number <= LIMIT_DIE_SIDES
                   ? give_each(states, at, 1, floor(b.number))
                   : TRAP_STEP_UNKNOWN;
    Value c = game->slots[at->c];
    return value_is_whole(c) && b.number <= c.number && c.number - b.number < INT32_MAX
               ? give_each(states, at, b.number, c.number)
               : TRAP_STEP_UNKNOWN;
}

/* Menus */

static Answer guard_holds(const Clause *guard, const Value *slots) {
    Value value = slots[guard->slot];
    if (value_is_exact(value) || clause_is_always(*guard))
        return clause_holds(guard, slots) ? ANSWER_YES : ANSWER_NO;
    if (!value_has_range(value)) return ANSWER_EITHER;
    ValueRange range = value_range(value);
    uint64_t low = value_rank(value_number(fmax(range.low, -DBL_MAX))) - guard->low;
    uint64_t high = value_rank(value_number(fmin(range.high, DBL_MAX))) - guard->low;
    return answer_of(low <= high && high <= guard->span, low <= high && low > guard->span);
}

static TrapStep open_menu(TrapStates *states, const Instruction *at) {
    const Program *program = states->game->program;
    const Menu *menu = &program->menus[at->a];
    bool sure = states->sure, has_offer = false;
    states->game->state.offer_count = 0;
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        Answer open = guard_holds(&program->offers[i].guard, states->game->slots);
        has_offer |= open == ANSWER_YES;
        states->sure = sure && open == ANSWER_YES;
        if (open != ANSWER_NO) trap_states_add(states, program->offers[i].target, true, -1);
    }
    states->sure = false;
    if (!has_offer) trap_states_add(states, at->c, false, -1);
    return TRAP_STEP_QUEUED;
}

static void answer_with(TrapStates *states, int32_t ask, int32_t position) {
    Game *game = states->game;
    int32_t count = game->state.offer_count, slot = game->program->code[ask].a;
    trap_states_touch(states, slot);
    game->slots[slot] = value_number(game->answers[position]);
    game->state.offer_count = 0;
    trap_states_add(states, ask + 1, true, slot);
    game->state.offer_count = count;
}

void trap_steps_choose(TrapStates *states, int32_t position) {
    Game *game = states->game;
    if (game->state.menu == MENU_BUILT_IN_PLAY) {
        answer_with(states, game->state.at - 1, position);
        return;
    }
    int32_t count = game->state.offer_count;
    game->state.offer_count = 0;
    trap_states_add(states, game->program->offers[game->offers[position]].target, true, -1);
    game->state.offer_count = count;
}

static TrapStep ask(TrapStates *states, const Instruction *at, int32_t *next) {
    const GameState *state = &states->game->state;
    for (int32_t i = 0; i < state->offer_count; i++) answer_with(states, state->at, i);
    if (state->offer_count) return TRAP_STEP_QUEUED;
    *next = at->c;
    return give(states, at, value_number(0));
}

/* The rest */

static bool reads_only_exact(const Game *game, const Instruction *at) {
    for (int which = 0; which < OPERANDS; which++)
        if (role_reads(operand_role(at, which)) &&
            !value_is_exact(game->slots[operand_of(at, which)]))
            return false;
    return true;
}

static TrapStep do_other(TrapStates *states, const Instruction *at, int32_t *next) {
    Game *game = states->game;
    if (op_is_branch(at->op)) return branch(states, at, next);
    if (op_is_comparison(at->op))
        return give_answer(
            states, at, relate(game, op_relation(at->op), game->slots[at->b], game->slots[at->c]));
    if (op_has(at->op, IS_ARITHMETIC)) return do_arithmetic(states, at);
    if (op_has(at->op, IS_FLOAT) || at->op == OP_JS) return do_float(states, at);
    if (!reads_only_exact(game, at)) return TRAP_STEP_UNKNOWN;
    if (at->op == OP_RESUME) {
        *next = calls_resume(game, at);
        return TRAP_STEP_ON;
    }
    if (at->op == OP_SEEN) {
        call_function(states, at);
        bool may_have = states->saw_new_scene && !value_is_true(game->slots[at->a]);
        return may_have ? give_answer(states, at, ANSWER_EITHER) : TRAP_STEP_ON;
    }
    bool is_plain = at->op == OP_OFFER || at->op == OP_HAS || at->op == OP_ITEM;
    return is_plain ? call_function(states, at) : TRAP_STEP_UNKNOWN;
}

static TrapStep step(TrapStates *states, const Instruction *at, int32_t *next) {
    Game *game = states->game;
    GameState *state = &game->state;
    switch (at->op) {
    case OP_MOVE: return give(states, at, game->slots[at->b]);
    case OP_OPERATE: return do_operator(states, at);
    case OP_JUMP:
    case OP_LOOP: *next = at->c; return TRAP_STEP_ON;
    case OP_MENU: return open_menu(states, at);
    case OP_ASK: return ask(states, at, next);
    case OP_DIE:
    case OP_ROLL:
    case OP_VARIANT:
    case OP_UNIFORM:
    case OP_NORMAL:
    case OP_BETWEEN:
    case OP_ANY_ITEM:
    case OP_SHUFFLE: return roll(states, at);
    case OP_BUILD_TEXT:
        return at->d == TEXT_STRING_END || at->d == TEXT_LABEL_END ? give(states, at, VALUE_UNKNOWN)
                                                                   : TRAP_STEP_ON;
    case OP_ENTER:
        state->script = at->a;
        states->saw_new_scene |= !game_saw(game, at->a);
        return TRAP_STEP_ON;
    case OP_CALL: *next = at->c; return calls_enter(game, at) ? TRAP_STEP_UNKNOWN : TRAP_STEP_ON;
    case OP_LEAVE:
        if (state->stack_heights[STACK_CALLS]) *next = calls_leave(game);
        return TRAP_STEP_ON;
    case OP_REJOIN:
        if (state->stack_heights[STACK_THREADS]) *next = calls_rejoin(game);
        return TRAP_STEP_ON;
    case OP_KEEP: trap_states_widen(states, at->a); return call_function(states, at);
    /* These move values about without looking into them. */
    case OP_RESTORE:
    case OP_UNWIND:
    case OP_REFER:
    case OP_BIND:
    case OP_FETCH:
    case OP_STORE:
    case OP_SPLIT:
    case OP_GATHER:
    case OP_GATHERED: return call_function(states, at);
    /* These change only what is counted, told or remembered, or how the dice fall. */
    case OP_COUNT:
    case OP_COUNT_ONE_OF:
    case OP_COUNT_VARIANTS:
    case OP_CHOSEN:
    case OP_LAP:
    case OP_LINE: /* What it does to shared lists shows only at a SHARE, which is not followed. */
    case OP_TELL:
    case OP_KEY:
    case OP_SEED:
    case OP_RECALL:
    case OP_REMEMBER:
    case OP_FORGET:
    case OP_WATCH:
    case OP_JUDGE:
    case OP_PASS:
    case OP_ARRIVE:
    case OP_SURVEY: return TRAP_STEP_ON;
    case OP_END:
    case OP_FINISH: return TRAP_STEP_LEAVES;
    default: return do_other(states, at, next);
    }
}

TrapStep trap_steps_play(TrapStates *states, int32_t *steps_left) {
    GameState *state = &states->game->state;
    while (--*steps_left > 0 && state->heap_used < HEAP_LIMIT) {
        const Instruction *at = &states->game->program->code[state->at];
        int32_t next = state->at + 1;
        if (role_writes(operand_role(at, OPERAND_A))) trap_states_touch(states, at->a);
        TrapStep result = step(states, at, &next);
        if (result != TRAP_STEP_ON) return result;
        state->at = next;
    }
    return TRAP_STEP_UNKNOWN;
}
