/* The interpreter. Its loop is one long function, in which each instruction jumps straight to the
 * next (threaded code), so that the processor has a separate branch to predict for each. */
#include "sim/vm/machine.h"

#include "model/program/superinstructions.h"
#include "model/value/convert.h"
#include "sim/jit/jit.h"
#include "sim/vm/calls.h"
#include "sim/vm/deck.h"
#include "sim/vm/entities.h"
#include "sim/vm/heap.h"
#include "sim/vm/menus.h"
#include "sim/vm/ops.h"
#include "sim/vm/text.h"
#include "sim/vm/trace.h"
#include "sim/vm/trail.h"
#include "sim/vm/turns.h"

static Fault arithmetic_fault(Op op, Value left, Value right) {
    if (!value_is_number(left) || !value_is_number(right)) return FAULT_NOT_A_NUMBER;
    if ((op == OP_DIVIDE || op == OP_MOD) && right.number == 0) return FAULT_DIVISION;
    if (op == OP_LOG || op == OP_LOG_TO_BASE) return FAULT_LOGARITHM;
    if (op == OP_POW && left.number == 0) return FAULT_DIVISION;
    if (op == OP_POW && left.number < 0 && right.number != floor(right.number)) return FAULT_POWER;
    return op == OP_SQRT ? FAULT_ROOT : FAULT_TOO_LARGE;
}

void machine_choose(Game *game, int32_t position) { game->state.at = menu_choose(game, position); }

#pragma GCC diagnostic ignored "-Wpedantic" /* labels as values */
#define OP_LABEL(name, ...) &&DO_##name,
#define PAIR_LABEL(first, second, link) &&DO_##first##_##second##_##link,
#define TRIPLE_LABEL(first, second, link, third, next_link)                                        \
    &&DO_##first##_##second##_##link##_##third##_##next_link,
#define JIT_LABEL(...) &&enter_jit,
#define TRACED_LABEL(...) &&trace,
/* Makes the compiler keep a value in a register, and forget what it worked out from it. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))
#define A slots[at->a]
#define B slots[at->b]
#define C slots[at->c]
/* The present instruction in the program's own code, which has no superinstructions. */
#define PLAIN (program->code + (at - code))
#define GO_TO(address)                                                                             \
    do {                                                                                           \
        at = (address);                                                                            \
        goto *labels[at->op];                                                                      \
    } while (0)
#define GO_ON() GO_TO(at + 1)
#define JUMP_IF(condition)                                                                         \
    do {                                                                                           \
        if (condition) GO_TO(code + at->c);                                                        \
    } while (0)
#define TRY(attempt)                                                                               \
    do {                                                                                           \
        fault = (attempt);                                                                         \
        if (UNLIKELY(fault)) goto failed;                                                          \
    } while (0)
#define ARITHMETIC(op, left, right)                                                                \
    do {                                                                                           \
        last = value_number(arithmetic(op, (left).number, (right).number));                        \
        if (UNLIKELY(!value_is_number(last))) goto bad_arithmetic;                                 \
        A = last;                                                                                  \
    } while (0)

/* Which member is the best cannot be predicted, so it is kept without a branch. */
#define KEEP_BEST(value, beats)                                                                    \
    do {                                                                                           \
        Value best = C;                                                                            \
        TRY(isunordered((value).number, best.number) ? FAULT_NOT_A_NUMBER : NO_FAULT);             \
        uint64_t better = 0 - (uint64_t)((value).number beats best.number);                        \
        A.bits ^= (A.bits ^ slots[at->d].bits) & better;                                           \
        C.number = (value).number beats best.number ? (value).number : best.number;                \
    } while (0)

/* The work of each instruction that can be part of a superinstruction. It takes the values of its
 * operands a, b and c as x, y and z, and leaves any result in `last` as well as in its slot. */
#define STEP_MOVE(x, y, z) A = last = (y)
#define STEP_ADD(x, y, z) ARITHMETIC(OP_ADD, y, z)
#define STEP_SUBTRACT(x, y, z) ARITHMETIC(OP_SUBTRACT, y, z)
#define STEP_MULTIPLY(x, y, z) ARITHMETIC(OP_MULTIPLY, y, z)
#define STEP_DIVIDE(x, y, z) ARITHMETIC(OP_DIVIDE, y, z)
#define STEP_MIN(x, y, z) ARITHMETIC(OP_MIN, y, z)
#define STEP_MAX(x, y, z) ARITHMETIC(OP_MAX, y, z)
#define STEP_ROUND(x, y, z) ARITHMETIC(OP_ROUND, y, y)
#define STEP_FLOAT(x, y, z) A = last = float_operate((FloatOp)at->d, y, z)
#define STEP_FLOAT_ADD(x, y, z) A = last = value_number((y).number + (z).number)
#define STEP_FLOAT_SUBTRACT(x, y, z) A = last = value_number((y).number - (z).number)
#define STEP_FLOAT_MULTIPLY(x, y, z) A = last = value_number((y).number * (z).number)
#define STEP_FLOAT_DIVIDE(x, y, z) A = last = value_number((y).number / (z).number)
#define STEP_FLOAT_OR_ZERO(x, y, z) A = last = value_number(float_or_zero((y).number))
#define STEP_JUMP(x, y, z) GO_TO(code + at->c)
#define STEP_UNLESS(x, y, z) JUMP_IF(!value_is_true(x))
#define STEP_UNLESS_LESS(x, y, z) JUMP_IF(!((x).number < (y).number))
#define STEP_UNLESS_AT_MOST(x, y, z) JUMP_IF(!((x).number <= (y).number))
#define STEP_IF_SAME(x, y, z) JUMP_IF((x).bits == (y).bits)
#define STEP_UNLESS_SAME(x, y, z) JUMP_IF((x).bits != (y).bits)
#define STEP_DIE(x, y, z)                                                                          \
    A = last = value_number((int32_t)pcg_below(&state->dice, (uint32_t)at->b) + 1 + at->c)
#define STEP_ROLL(x, y, z)                                                                         \
    do {                                                                                           \
        Value rolled;                                                                              \
        TRY(game_roll(&state->dice, y, &rolled));                                                  \
        A = last = rolled;                                                                         \
    } while (0)
#define STEP_UNIFORM(x, y, z) A = last = value_number(pcg_fraction(&state->dice))
#define STEP_APPEND(x, y, z) list_append(game, x, y)
#define STEP_ITEM(x, y, z) TRY(op_ITEM(game, PLAIN))
#define STEP_LENGTH(x, y, z)                                                                       \
    do {                                                                                           \
        TRY(is_list_or_empty(y) ? NO_FAULT : FAULT_NOT_A_LIST);                                    \
        A = last = value_number((int32_t)list_length(y));                                          \
    } while (0)
#define STEP_NEXT(x, y, z)                                                                         \
    do {                                                                                           \
        Value list = (y);                                                                          \
        uint64_t cursor = slots[at->d].bits;                                                       \
        if (cursor >= list_length(list)) break;                                                    \
        TRY(state->steps_left-- > 0 ? NO_FAULT : PAST_STEPS);                                      \
        slots[at->d].bits = cursor + 1;                                                            \
        A = game->heap[list_offset(list) + 1 + cursor];                                            \
        GO_TO(code + at->c);                                                                       \
    } while (0)
#define STEP_KEEP_HIGHEST(x, y, z) KEEP_BEST(y, >)
#define STEP_FORGET(x, y, z) forget(state, &program->forgotten[at->a])
#define STEP_GET(x, y, z)                                                                          \
    do {                                                                                           \
        int32_t row = entity_row(game, y);                                                         \
        if (UNLIKELY(!row))                                                                        \
            TRY(value_is_true(y) && !value_is(y, TAG_ENTITY) ? FAULT_NO_FIELDS : NO_FAULT);        \
        A = last = slots[at->c + row];                                                             \
    } while (0)
#define STEP_GET_FIELD(x, y, z) A = last = slots[at->c + (ptrdiff_t)value_row(y)]
#define STEP_SET_FIELD(x, y, z) slots[at->c + (ptrdiff_t)value_row(y)] = (x)
#define STEP_ADD_FIELD(x, y, z)                                                                    \
    do {                                                                                           \
        Value *field = &slots[at->c + (ptrdiff_t)value_row(y)];                                    \
        Value sum = value_number(field->number + (x).number);                                      \
        TRY(value_is_number(sum) ? NO_FAULT : arithmetic_fault(OP_ADD, *field, x));                \
        *field = sum;                                                                              \
    } while (0)
#define STEP_UNLESS_KIND(x, y, z) JUMP_IF(program->entities.row_kinds[entity_row(game, x)] != at->b)
#define STEP_EXISTS(x, y, z) A = last = slots[program->entities.present + entity_row(game, y)]
#define STEP_COUNT(x, y, z) counter_add(&game->counters, at->a, 1)
/* These are too long to repeat, and can only come last. */
#define STEP_WALK(x, y, z) goto DO_WALK
#define STEP_MENU(x, y, z) goto DO_MENU
#define STEP_FINISH(x, y, z) goto DO_FINISH

#define LINKED_NONE(step) step(A, B, C)
#define LINKED_A(step) step(last, B, C)
#define LINKED_B(step) step(A, last, C)
#define LINKED_C(step) step(A, B, last)

/* clang-format off */
#define DO_STEP(name) DO_##name: STEP_##name(A, B, C); GO_ON()
#define DO_ARITHMETIC(name) DO_##name: ARITHMETIC(OP_##name, B, C); GO_ON()
#define DO_BRANCH(name, condition) DO_##name: JUMP_IF(condition); GO_ON()
#define DO_OWN(name)
#define DO_FN(name) DO_##name: TRY(op_##name(game, PLAIN)); GO_ON();
#define DO_IF_FUNCTION(name, how, ...) DO_##how(name)
#define DO_PAIR(first, second, link)                                                               \
    DO_##first##_##second##_##link:                                                                \
    STEP_##first(A, B, C); at++; LINKED_##link(STEP_##second); GO_ON();
#define DO_TRIPLE(first, second, link, third, next_link)                                           \
    DO_##first##_##second##_##link##_##third##_##next_link:                                        \
    STEP_##first(A, B, C); at++; LINKED_##link(STEP_##second); at++;                               \
    LINKED_##next_link(STEP_##third); GO_ON();
/* clang-format on */

/* 1 or 0, without the branch that a conversion may compile to. */
static ALWAYS_INLINE Value truth(bool holds) {
    return (Value){.bits = (0 - (uint64_t)holds) & value_number(1).bits};
}

static ALWAYS_INLINE void forget(GameState *state, const MemoSet *memos) {
#pragma omp simd
    for (int word = 0; word < MEMO_WORDS; word++) state->remembered[word] &= ~memos->words[word];
}

/* Where the interpreter starts, and what it is to do with a fault. */
typedef struct {
    JitExit from;         /* the address, and why the JIT's code stopped there if it did */
    bool after_jit;       /* so the first instruction is not handed back to the JIT */
    GameEnd *failure;     /* of a routine. With none, a fault ends the game. */
    const Tracer *tracer; /* may be NULL */
} Start;

/* A routine's RETURN stops with STOP_PAUSE, and leaves its value in the game's `verdict`. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size) */
static Stop execute(Game *game, const Start *start) {
    static const void *const table[] = {OPS(OP_LABEL) SUPERINSTRUCTIONS(PAIR_LABEL, TRIPLE_LABEL)};
    static const void *const all_jit[] = {OPS(JIT_LABEL)};
    static const void *const all_traced[] = {OPS(TRACED_LABEL)};
    const void *const *labels = start->tracer ? all_traced : game->jit ? all_jit : table;
    OPAQUE(labels);
    const Program *program = game->program;
    /* A tracer and the JIT must each be able to take over at any instruction. */
    bool runs_alone = !start->tracer && !game->jit && program->super_code;
    const Instruction *code = runs_alone ? program->super_code : program->code, *at;
    GameState *state = &game->state;
    Value *slots = game->slots, last;
    JitExit left = start->from;
    Fault fault;
    int32_t script;
    if (start->after_jit) goto left_jit;
    GO_TO(code + left.address);

trace:
    g_assert(start->tracer);
    if (start->tracer->stops && start->tracer->stops[at - code] &&
        at != code + start->from.address) {
        state->at = (int32_t)(at - code);
        return STOP_WATCH;
    }
    if (start->tracer->before) start->tracer->before(start->tracer->context, game, at);
    goto *table[at->op];
enter_jit:
    if (!game->jit->entries[at - code]) goto *table[at->op];
    left = game->jit->run(game, game->jit->entries[at - code]);
left_jit:
    at = code + left.address;
    if (left.reason == JIT_RETURNED) return STOP_PAUSE;
    if (left.reason == JIT_GAME_OVER) return STOP_OVER;
    TRY((Fault)left.reason);
    goto *table[at->op];

    /* clang-format off */
    OPS(DO_IF_FUNCTION)
    SUPERINSTRUCTIONS(DO_PAIR, DO_TRIPLE)
    /* clang-format on */

    DO_STEP(MOVE);
    DO_STEP(ADD);
    DO_STEP(SUBTRACT);
    DO_STEP(MULTIPLY);
    DO_STEP(DIVIDE);
    DO_STEP(MIN);
    DO_STEP(MAX);
    DO_STEP(ROUND);
    DO_ARITHMETIC(MOD);
    DO_ARITHMETIC(ABS);
    DO_ARITHMETIC(FLOOR);
    DO_ARITHMETIC(CEIL);
    DO_ARITHMETIC(SQRT);
    DO_ARITHMETIC(EXP);
    DO_ARITHMETIC(LOG);
    DO_ARITHMETIC(LOG_TO_BASE);
    DO_ARITHMETIC(POW);
DO_LESS:
    A = truth(B.number < C.number);
    GO_ON();
DO_AT_MOST:
    A = truth(B.number <= C.number);
    GO_ON();
DO_EQUAL:
    A = value_number(values_equal(game, B, C));
    GO_ON();
DO_SAME:
    A = truth(B.bits == C.bits);
    GO_ON();

    DO_STEP(JUMP);
    DO_BRANCH(IF, value_is_true(A));
    DO_STEP(UNLESS);
    DO_BRANCH(IF_LESS, A.number < B.number);
    DO_STEP(UNLESS_LESS);
    DO_BRANCH(IF_AT_MOST, A.number <= B.number);
    DO_STEP(UNLESS_AT_MOST);
    DO_BRANCH(IF_EQUAL, values_equal(game, A, B));
    DO_BRANCH(UNLESS_EQUAL, !values_equal(game, A, B));
    DO_STEP(IF_SAME);
    DO_STEP(UNLESS_SAME);
DO_LOOP:
    TRY(turns_allow_jump(state) ? NO_FAULT : PAST_JUMPS);
    GO_TO(code + at->c);
DO_RETURN:
    game->verdict = A;
    return STOP_PAUSE;

    DO_STEP(DIE);
    DO_STEP(ROLL);
    DO_STEP(UNIFORM);

    DO_STEP(APPEND);
    DO_STEP(LENGTH);
DO_WALK:
    TRY(is_list_or_empty(B) ? NO_FAULT : FAULT_NOT_A_LIST);
    A.bits = 0;
    if (at->d && list_length(B) >= SHORTEST_INTERPRETED_SCAN) scan_run(game, at);
    GO_TO(code + at->c);
    DO_STEP(NEXT);
    DO_STEP(KEEP_HIGHEST);
DO_KEEP_LOWEST:
    KEEP_BEST(B, <);
    GO_ON();
DO_RECALL : {
    Value *memo = slots + memo_slot(program, at->b);
    uint32_t *word = &state->remembered[memo_word(at->b)];
    uint32_t bit = memo_bit(at->b);
    if (*word & bit && memo[MEMO_STEPS].bits <= (uint64_t)state->steps_left) {
        state->steps_left -= (int32_t)memo[MEMO_STEPS].bits;
        A = memo[MEMO_VALUE];
        GO_TO(code + at->c);
    }
    *word &= ~bit;
    memo[MEMO_STEPS].bits = (uint32_t)state->steps_left;
    GO_ON();
}
DO_REMEMBER : {
    Value *memo = slots + memo_slot(program, at->b);
    memo[MEMO_VALUE] = A;
    memo[MEMO_STEPS].bits -= (uint32_t)state->steps_left;
    state->remembered[memo_word(at->b)] |= memo_bit(at->b);
    GO_ON();
}
    DO_STEP(FORGET);

DO_IF_HOLDS:
DO_UNLESS_HOLDS : {
    int32_t holds = typed_holds(game, at);
    TRY(holds < 0 ? (Fault)-holds : NO_FAULT);
    JUMP_IF(holds == (at->op == OP_IF_HOLDS));
    GO_ON();
}
DO_BUILD_TEXT:
    if (!text_is_for_reader(game, (TextStep)at->d))
        TRY(text_build_string(game, PLAIN));
    else if (at->c)
        goto DO_TELL;
    GO_ON();

    DO_STEP(FLOAT);
    DO_STEP(FLOAT_ADD);
    DO_STEP(FLOAT_SUBTRACT);
    DO_STEP(FLOAT_MULTIPLY);
    DO_STEP(FLOAT_DIVIDE);
    DO_STEP(FLOAT_OR_ZERO);
DO_APART:
    A = truth(islessgreater(B.number, C.number));
    GO_ON();
    DO_BRANCH(IF_APART, islessgreater(A.number, B.number));
    DO_BRANCH(UNLESS_APART, !islessgreater(A.number, B.number));

    DO_STEP(GET);
DO_SET : {
    int32_t row = entity_row(game, B);
    if (row) slots[at->c + row] = A;
    TRY(value_is(B, TAG_ENTITY) ? NO_FAULT : FAULT_NO_FIELDS);
    GO_ON();
}
    DO_STEP(GET_FIELD);
    DO_STEP(SET_FIELD);
    DO_STEP(ADD_FIELD);
    DO_STEP(UNLESS_KIND);
    DO_STEP(EXISTS);

    DO_STEP(COUNT);
DO_MENU : {
    const Menu *menu = &program->menus[at->a];
    uint32_t open = menu->is_short ? menu_open_offers(game, menu) : 0;
    if (!menu->is_short) menu_open_long(game, at->a);
    if (UNLIKELY(menu->is_short ? !open : !state->offer_count)) GO_TO(code + at->c);
    if (UNLIKELY(state->choices >= game->max_choices)) goto out_of_choices;
    if (menu->is_short && game->habit)
        GO_TO(code + program->offers[menu->first_offer + menu_pick(game, at->a, open)].target);
    if (menu->is_short) menu_list(game, at->a, open);
    goto choose;
}
DO_ASK:
    if (!state->offer_count) {
        A = value_number(0);
        GO_TO(code + at->c);
    }
    if (UNLIKELY(state->choices >= game->max_choices)) goto out_of_choices;
    menu_open_built(game, (int32_t)(at + 1 - code));
choose:
    if (!game->habit) return STOP_MENU;
    GO_TO(code + menu_choose(game, menu_habit(game, state->offer_count)));
DO_RESUME:
    GO_TO(code + calls_resume(game, PLAIN));

DO_FAULT:
    game_fail(game, FAULT_DEAD_END, &program->sites[at - code]);
    state->end.name = program->words[value_index(A)];
    return STOP_OVER;
DO_FINISH:
    if (!UNLIKELY(turns_has_due(game, -1))) GO_TO(code + state->resume);
    trail_leave(state, state->script);
    goto next_waiting;
DO_END:
    game_end(game, OUTCOME_ENDING, program->catalog->endings->pdata[at->a]);
    trail_leave_at(game, PLAIN);
    state->end.trail = state->trail;
    return STOP_OVER;
DO_DEAD_END:
    fault = FAULT_DEAD_END;
    goto failed;
DO_TELL:
    state->at = (int32_t)(at + 1 - code);
    return STOP_TELL;

DO_CALL:
    TRY(calls_enter(game, PLAIN));
    GO_TO(code + at->c);
DO_LEAVE:
    if (!state->stack_heights[STACK_CALLS]) GO_ON();
    GO_TO(code + calls_leave(game));
DO_REJOIN:
    if (!state->stack_heights[STACK_THREADS]) GO_ON();
    GO_TO(code + calls_rejoin(game));
DO_LAP:
    TRY(state->steps_left >= STEPS_IN_A_LAP ? NO_FAULT : PAST_JUMPS);
    state->steps_left -= STEPS_IN_A_LAP;
    GO_ON();

DO_TURN:
    if (UNLIKELY(state->turns_begun >= state->length)) {
        game_end(game, OUTCOME_TIME, "time");
        return STOP_OVER;
    }
    if (UNLIKELY(state->turns_begun >= game->pause_turn)) {
        state->at = (int32_t)(at - code);
        return STOP_PAUSE;
    }
    turns_begin(game);
    GO_ON();
DO_HOOK:
    state->resume = (int32_t)(at + 1 - code);
    script = at->a;
    if (program->scripts[script].condition != NO_ROUTINE && !turns_admit(game, script)) {
        if (state->over) return STOP_OVER;
        GO_ON();
    }
    if (UNLIKELY(!turns_begin_script(game, script, true))) return STOP_OVER;
    GO_TO(code + program->scripts[script].entry);
DO_DUE:
    if (!turns_has_due(game, state->turn)) GO_ON();
    state->resume = (int32_t)(at - code);
next_waiting:
    script = game->waiting[state->waiting_count--].script;
    if (program->scripts[script].inbox_size
            ? turns_admit_with_inbox(game, script)
            : program->scripts[script].condition == NO_ROUTINE || turns_admit(game, script))
        goto begin;
    if (state->over) return STOP_OVER;
    counter_add(&game->counters, program->scripts[script].counter + SCENE_DROPPED, 1);
    goto DO_FINISH;
DO_DRAW:
    state->resume = (int32_t)(at + 1 - code);
    script = deck_draw(game, at->a);
    if (UNLIKELY(script < 0)) {
        if (state->over) return STOP_OVER;
        GO_ON();
    }
begin:
    if (UNLIKELY(!turns_begin_script(game, script, false))) return STOP_OVER;
    GO_TO(code + program->scripts[script].entry);
    DO_BRANCH(MID_YEAR, state->season + 1 < program->calendar.seasons);

DO_WATCH:
DO_JUDGE:
DO_PASS:
DO_ARRIVE:
DO_SURVEY:
    if (!game->watcher || !watch_step(game, PLAIN)) GO_ON();
    state->at = (int32_t)(at + 1 - code);
    return STOP_WATCH;

out_of_choices:
    if (state->choices < game->choice_limit) return STOP_PAUSE;
    fault = PAST_CHOICES;
    goto failed;
bad_arithmetic:
    OPAQUE(at);
    fault = arithmetic_fault(PLAIN->op, slots[PLAIN->b], slots[PLAIN->c]);
failed:
    if (fault == PAST_HORIZON) return STOP_PAUSE;
    if (start->failure)
        *start->failure = game_failure(game, fault, &program->sites[at - code]);
    else
        game_fail(game, fault, &program->sites[at - code]);
    return STOP_OVER;
}

Stop machine_trace(Game *game, const Tracer *tracer) {
    if (game->state.over) return STOP_OVER;
    return execute(game, &(Start){.from.address = game->state.at, .tracer = tracer});
}

Stop machine_run(Game *game) { return machine_trace(game, NULL); }

bool machine_finish_routine(Game *game, JitExit from, bool after_jit, GameEnd *failure) {
    GameEnd unwanted;
    return execute(game, &(Start){from, after_jit, failure ? failure : &unwanted, NULL}) !=
           STOP_OVER;
}

static inline double number_in(Value value) {
    return value_is_number(value) ? value.number + 0.0 : convert_to_number(value);
}

__attribute__((noinline)) double machine_read_tracked(Game *game, TrackedCode probe,
                                                      uint64_t salt) {
    Value value = game->slots[probe.slot];
    if (probe.routine != NO_ROUTINE &&
        !machine_evaluate(game, probe.routine, key_for(game->state.turn_key, KEY_TRACKED, salt),
                          &value, NULL))
        return NAN;
    return number_in(value);
}

static inline bool is_small_whole_number(Value value) {
    return fabs(value.number) < INT32_MAX && value.number == (int32_t)value.number;
}

void machine_sample(Game *game, double *values) {
    const TrackedCode *probes = game->program->tracked;
    const Value *slots = game->slots;
    for (guint i = 0, count = game->program->catalog->tracked->len; i < count; i++) {
        Value held = slots[probes[i].slot];
        bool needs_routine = UNLIKELY(probes[i].routine != NO_ROUTINE) &&
                             !(probes[i].slot && is_small_whole_number(held));
        values[i] = needs_routine ? machine_read_tracked(game, probes[i], i) : number_in(held);
    }
}
