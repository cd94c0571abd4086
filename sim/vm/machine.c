/* The interpreter. Its loop is one long function, in which each instruction jumps straight to the
 * next (threaded code), so that the processor has a separate branch to predict for each. */
#include "sim/vm/machine.h"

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
#define LABEL_OWN(name) &&DO_##name,
#define LABEL_FN(name) &&call_function,
#define OP_LABEL(name, how, ...) LABEL_##how(name)
#define JIT_LABEL(...) &&enter_jit,
#define TRACED_LABEL(...) &&trace,
/* Makes the compiler keep a value in a register, and forget what it worked out from it. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))
#define A slots[at->a]
#define B slots[at->b]
#define C slots[at->c]
#define GO_TO(address)                                                                             \
    do {                                                                                           \
        at = (address);                                                                            \
        goto *labels[at->op];                                                                      \
    } while (0)
#define GO_ON() GO_TO(at + 1)
#define JUMP_IF(condition)                                                                         \
    do {                                                                                           \
        if (condition) GO_TO(code + at->c);                                                        \
        GO_ON();                                                                                   \
    } while (0)
#define TRY(attempt)                                                                               \
    do {                                                                                           \
        fault = (attempt);                                                                         \
        if (UNLIKELY(fault)) goto failed;                                                          \
    } while (0)
#define ARITHMETIC(op)                                                                             \
    do {                                                                                           \
        Value worked = value_number(arithmetic(op, B.number, C.number));                           \
        if (UNLIKELY(!value_is_number(worked))) goto bad_arithmetic;                               \
        A = worked;                                                                                \
        GO_ON();                                                                                   \
    } while (0)

/* Which member is the best cannot be predicted, so it is kept without a branch. */
#define KEEP_BEST(is_better)                                                                       \
    do {                                                                                           \
        TRY(isunordered(B.number, C.number) ? FAULT_NOT_A_NUMBER : NO_FAULT);                      \
        uint64_t better = 0 - (uint64_t)(is_better);                                               \
        A.bits ^= (A.bits ^ slots[at->d].bits) & better;                                           \
        C.bits ^= (C.bits ^ B.bits) & better;                                                      \
        GO_ON();                                                                                   \
    } while (0)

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
    static const void *const table[] = {OPS(OP_LABEL)};
    static const void *const all_jit[] = {OPS(JIT_LABEL)};
    static const void *const all_traced[] = {OPS(TRACED_LABEL)};
    const void *const *labels = start->tracer ? all_traced : game->jit ? all_jit : table;
    OPAQUE(labels);
    const Program *program = game->program;
    const Instruction *code = program->code, *at;
    GameState *state = &game->state;
    Value *slots = game->slots;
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
call_function:
    TRY(OP_FUNCTIONS[at->op](game, at));
    GO_ON();

DO_MOVE:
    A = B;
    GO_ON();
DO_ADD:
    ARITHMETIC(OP_ADD);
DO_SUBTRACT:
    ARITHMETIC(OP_SUBTRACT);
DO_MULTIPLY:
    ARITHMETIC(OP_MULTIPLY);
DO_DIVIDE:
    ARITHMETIC(OP_DIVIDE);
DO_MOD:
    ARITHMETIC(OP_MOD);
DO_MIN:
    ARITHMETIC(OP_MIN);
DO_MAX:
    ARITHMETIC(OP_MAX);
DO_ABS:
    ARITHMETIC(OP_ABS);
DO_FLOOR:
    ARITHMETIC(OP_FLOOR);
DO_CEIL:
    ARITHMETIC(OP_CEIL);
DO_ROUND:
    ARITHMETIC(OP_ROUND);
DO_SQRT:
    ARITHMETIC(OP_SQRT);
DO_EXP:
    ARITHMETIC(OP_EXP);
DO_LOG:
    ARITHMETIC(OP_LOG);
DO_LOG_TO_BASE:
    ARITHMETIC(OP_LOG_TO_BASE);
DO_POW:
    ARITHMETIC(OP_POW);
DO_LESS:
    A = value_number(B.number < C.number);
    GO_ON();
DO_AT_MOST:
    A = value_number(B.number <= C.number);
    GO_ON();
DO_EQUAL:
    A = value_number(values_equal(game, B, C));
    GO_ON();
DO_SAME:
    A = value_number(B.bits == C.bits);
    GO_ON();

DO_JUMP:
    GO_TO(code + at->c);
DO_IF:
    JUMP_IF(value_is_true(A));
DO_UNLESS:
    JUMP_IF(!value_is_true(A));
DO_IF_LESS:
    JUMP_IF(A.number < B.number);
DO_UNLESS_LESS:
    JUMP_IF(!(A.number < B.number));
DO_IF_AT_MOST:
    JUMP_IF(A.number <= B.number);
DO_UNLESS_AT_MOST:
    JUMP_IF(!(A.number <= B.number));
DO_IF_EQUAL:
    JUMP_IF(values_equal(game, A, B));
DO_UNLESS_EQUAL:
    JUMP_IF(!values_equal(game, A, B));
DO_IF_SAME:
    JUMP_IF(A.bits == B.bits);
DO_UNLESS_SAME:
    JUMP_IF(A.bits != B.bits);
DO_LOOP:
    TRY(turns_allow_jump(state) ? NO_FAULT : PAST_JUMPS);
    GO_TO(code + at->c);
DO_RETURN:
    game->verdict = A;
    return STOP_PAUSE;

DO_DIE:
    A = value_number((int32_t)pcg_below(&state->dice, (uint32_t)at->b) + 1 + at->c);
    GO_ON();
DO_ROLL:
    TRY(game_roll(&state->dice, B, &A));
    GO_ON();
DO_UNIFORM:
    A = value_number(pcg_fraction(&state->dice));
    GO_ON();

DO_APPEND:
    list_append(game, A, B);
    GO_ON();
DO_LENGTH:
    TRY(is_list_or_empty(B) ? NO_FAULT : FAULT_NOT_A_LIST);
    A = value_number((int32_t)list_length(B));
    GO_ON();
DO_WALK:
    TRY(is_list_or_empty(B) ? NO_FAULT : FAULT_NOT_A_LIST);
    A.bits = 0;
    if (at->d && list_length(B) >= SHORTEST_INTERPRETED_SCAN) scan_run(game, at);
    GO_TO(code + at->c);
DO_NEXT : {
    Value list = B;
    uint64_t cursor = slots[at->d].bits;
    if (cursor >= list_length(list)) GO_ON();
    TRY(state->steps_left-- > 0 ? NO_FAULT : PAST_STEPS);
    slots[at->d].bits = cursor + 1;
    A = game->heap[list_offset(list) + 1 + cursor];
    GO_TO(code + at->c);
}
DO_KEEP_HIGHEST:
    KEEP_BEST(B.number > C.number);
DO_KEEP_LOWEST:
    KEEP_BEST(B.number < C.number);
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
DO_FORGET:
#pragma omp simd
    for (int word = 0; word < MEMO_WORDS; word++)
        state->remembered[word] &= ~program->forgotten[at->a].words[word];
    GO_ON();

DO_IF_HOLDS:
DO_UNLESS_HOLDS : {
    int32_t holds = typed_holds(game, at);
    TRY(holds < 0 ? (Fault)-holds : NO_FAULT);
    JUMP_IF(holds == (at->op == OP_IF_HOLDS));
}
DO_BUILD_TEXT:
    if (!text_is_for_reader(game, (TextStep)at->d))
        TRY(text_build_string(game, at));
    else if (at->c)
        goto DO_TELL;
    GO_ON();

DO_GET : {
    int32_t row = entity_row(game, B);
    if (UNLIKELY(!row))
        TRY(value_is_true(B) && !value_is(B, TAG_ENTITY) ? FAULT_NO_FIELDS : NO_FAULT);
    A = slots[at->c + row];
    GO_ON();
}
DO_SET : {
    int32_t row = entity_row(game, B);
    if (row) slots[at->c + row] = A;
    TRY(value_is(B, TAG_ENTITY) ? NO_FAULT : FAULT_NO_FIELDS);
    GO_ON();
}
DO_GET_FIELD:
    A = slots[at->c + (ptrdiff_t)value_row(B)];
    GO_ON();
DO_SET_FIELD:
    slots[at->c + (ptrdiff_t)value_row(B)] = A;
    GO_ON();
DO_ADD_FIELD : {
    Value *field = &slots[at->c + (ptrdiff_t)value_row(B)];
    Value sum = value_number(field->number + A.number);
    TRY(value_is_number(sum) ? NO_FAULT : arithmetic_fault(OP_ADD, *field, A));
    *field = sum;
    GO_ON();
}
DO_UNLESS_KIND:
    JUMP_IF(program->entities.row_kinds[entity_row(game, A)] != at->b);
DO_EXISTS:
    A = slots[program->entities.present + entity_row(game, B)];
    GO_ON();

DO_COUNT:
    counter_add(&game->counters, at->a, 1);
    GO_ON();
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
    GO_TO(code + calls_resume(game, at));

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
    trail_leave_at(game, at);
    state->end.trail = state->trail;
    return STOP_OVER;
DO_DEAD_END:
    fault = FAULT_DEAD_END;
    goto failed;
DO_TELL:
    state->at = (int32_t)(at + 1 - code);
    return STOP_TELL;

DO_CALL:
    TRY(calls_enter(game, at));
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
DO_MID_YEAR:
    JUMP_IF(state->season + 1 < program->calendar.seasons);

DO_WATCH:
DO_JUDGE:
DO_PASS:
DO_ARRIVE:
DO_SURVEY:
    if (!game->watcher || !watch_step(game, at)) GO_ON();
    state->at = (int32_t)(at + 1 - code);
    return STOP_WATCH;

out_of_choices:
    if (state->choices < game->choice_limit) return STOP_PAUSE;
    fault = PAST_CHOICES;
    goto failed;
bad_arithmetic:
    OPAQUE(at);
    fault = arithmetic_fault(at->op, B, C);
failed:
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

void machine_sample(Game *game, double *values) {
    const TrackedCode *probes = game->program->tracked;
    const Value *slots = game->slots;
    for (guint i = 0, count = game->program->catalog->tracked->len; i < count; i++)
        values[i] = UNLIKELY(probes[i].routine != NO_ROUTINE)
                        ? machine_read_tracked(game, probes[i], i)
                        : number_in(slots[probes[i].slot]);
}
