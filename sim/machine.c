/* The dispatch loop. It is one long function, since each instruction jumps straight to the next:
 * that gives the processor a separate branch to predict for each. */
#include "sim/machine.h"

#include "model/plain.h"
#include "sim/chance.h"
#include "sim/deck.h"
#include "sim/entities.h"
#include "sim/frames.h"
#include "sim/heap.h"
#include "sim/menus.h"
#include "sim/native.h"
#include "sim/turns.h"
#include "sim/typed.h"
#include "sim/watch.h"
#include "sim/weave.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static Trouble arithmetic_trouble(Op op, Value left, Value right) {
    if (!value_is_number(left) || !value_is_number(right)) return FAULT_NOT_A_NUMBER;
    if ((op == OP_DIVIDE || op == OP_MOD) && right.number == 0) return FAULT_DIVISION;
    return op == OP_SQRT ? FAULT_ROOT : FAULT_TOO_LARGE;
}

/* Goes through a sum again, a step at a time, to find what went wrong first. */
static Trouble sum_trouble(const Instruction *term, const Value *slots) {
    while (term->op != OP_SUM) term--;
    for (Value sum = slots[term->a];; term++) {
        Value gap = value_number(slots[term->b].number - slots[term->c].number);
        if (!value_is_number(gap))
            return arithmetic_trouble(OP_SUBTRACT, slots[term->b], slots[term->c]);
        Value product = value_number(gap.number * slots[term->d].number);
        if (!value_is_number(product)) return arithmetic_trouble(OP_MULTIPLY, gap, slots[term->d]);
        Value next = value_number(sum.number + product.number);
        if (!value_is_number(next)) return arithmetic_trouble(OP_ADD, sum, product);
        sum = next;
    }
}

static Trouble roll(Stream *stream, Value sides, Value *result) {
    if (!value_is_number(sides)) return FAULT_NOT_A_NUMBER;
    if (sides.number >= LIMIT_DIE_SIDES + 1.0) return PAST_DIE_SIDES;
    *result = value_number(sides.number < 1 ? 0 : pcg_below(stream, (uint32_t)sides.number) + 1);
    return NO_TROUBLE;
}

static inline void count(Game *game, int32_t counter, unsigned happened) {
    counter_add(&game->counters, counter, happened);
}

/* Returns how many of a menu's options are on offer. */
static inline int32_t open_menu(Game *game, const Menu *menu, unsigned counted) {
    int32_t offered = 0;
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        const Offer *offer = &game->program->offers[i];
        unsigned holds = clause_holds(&offer->guard, game->slots);
        game->offers[offered] = i;
        offered += (int32_t)holds;
        count(game, offer->counter + RESPONSE_OFFERED, holds & counted);
    }
    return offered;
}

/* Options that are recorded as one, such as "8th or later", count once for the menu. */
static void count_input(Game *game) {
    for (int32_t i = 0; i < game->state.offer_count; i++)
        count(game, game->program->offers[game->offers[i]].counter + RESPONSE_OFFERED,
              i == 0 || game->offers[i] != game->offers[i - 1]);
}

/* Returns where play goes on. */
static inline int32_t take_offer(Game *game, int32_t position) {
    const Offer *offer = &game->program->offers[game->offers[position]];
    count(game, offer->counter + RESPONSE_CHOSEN, 1);
    game->state.choices++;
    game->state.choices_in_script++;
    game->state.offer_count = 0;
    return offer->target;
}

void machine_choose(Game *game, int32_t position) {
    GameState *state = &game->state;
    if (state->menu == MENU_GATHERED) {
        state->at = frames_choose(game, position);
        return;
    }
    int32_t target = take_offer(game, position);
    if (state->menu >= 0)
        state->at = target;
    else
        game->slots[game->program->code[state->at - 1].a] = value_number(game->answers[position]);
}

#pragma GCC diagnostic ignored "-Wpedantic" /* labels as values */
#define OP_LABEL(name) &&DO_##name,
#define NATIVE_LABEL(name) &&go_native,
#define TRACED_LABEL(name) &&trace,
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
        trouble = (attempt);                                                                       \
        if (UNLIKELY(trouble)) goto failed;                                                        \
    } while (0)
#define ARITHMETIC(op)                                                                             \
    do {                                                                                           \
        Value worked = value_number(arithmetic(op, B.number, C.number));                           \
        if (UNLIKELY(!value_is_number(worked))) goto bad_arithmetic;                               \
        A = worked;                                                                                \
        GO_ON();                                                                                   \
    } while (0)

/* A routine's RETURN stops with STOP_PAUSE, and leaves its value in `result`. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size) */
static Stop execute(Game *game, int32_t start, Value *result, const Tracer *tracer) {
    static const void *const table[] = {OPS(OP_LABEL)};
    static const void *const all_native[] = {OPS(NATIVE_LABEL)};
    static const void *const all_traced[] = {OPS(TRACED_LABEL)};
    const void *const *labels = tracer ? all_traced : game->native ? all_native : table;
    OPAQUE(labels);
    const Program *program = game->program;
    const Instruction *code = program->code, *at;
    GameState *state = &game->state;
    Value *slots = game->slots;
    Trouble trouble;
    int32_t script;
    List list;
    GO_TO(code + start);

trace:
    g_assert(tracer);
    if (tracer->stops && tracer->stops[at - code] && at != code + start) {
        state->at = (int32_t)(at - code);
        return STOP_WATCH;
    }
    if (tracer->before) tracer->before(tracer->context, game, at);
    goto *table[at->op];
go_native : {
    const void *entry = game->native->entries[at - code];
    if (!entry) goto *table[at->op];
    bool was_over = state->over;
    at = code + game->native->run(game, entry);
    if (UNLIKELY(state->over && !was_over)) return STOP_OVER;
    goto *table[at->op];
}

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
DO_LESS:
    A = value_number(B.number < C.number);
    GO_ON();
DO_AT_MOST:
    A = value_number(B.number <= C.number);
    GO_ON();
DO_EQUAL:
    A = value_number(values_equal(game, B, C));
    GO_ON();
DO_EFFECT:
    TRY(isnan(A.number) ? FAULT_NOT_A_NUMBER : NO_TROUBLE);
    A.number += at->d * (int32_t)pcg_below_any(&state->dice, (uint32_t)at->b) + at->c;
    GO_ON();
DO_SUM:
DO_TERM:
DO_TOTAL : {
    Value sum = A;
    do sum.number += (B.number - C.number) * slots[at->d].number;
    while ((++at)->op == OP_TERM);
    TRY(value_is_number(sum) ? NO_TROUBLE : sum_trouble(at, slots));
    A = sum;
    GO_ON();
}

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
DO_RETURN:
    *result = A;
    return STOP_PAUSE;

DO_DIE:
    A = value_number((int32_t)pcg_below(&state->dice, (uint32_t)at->b) + 1 + at->c);
    GO_ON();
DO_ROLL:
    TRY(roll(&state->dice, B, &A));
    GO_ON();
DO_UNIFORM:
    A = value_number(pcg_fraction(&state->dice));
    GO_ON();
DO_VARIANT : {
    Stream words = key_for(state->script_key, KEY_WORDS, state->words_drawn++);
    TRY(roll(&words, B, &A));
    GO_ON();
}
DO_KEY:
    turns_key_dice(state, (uint64_t)(uint32_t)at->b << 32 | (uint32_t)at->c);
    GO_ON();

DO_JOIN:
DO_LIST:
DO_SEAL:
DO_SORT:
DO_ITEM:
DO_TAKE:
DO_HAS:
DO_WITH:
DO_WITHOUT:
DO_INCLUDE:
    TRY(heap_operate(game, at->op, at->a, at->b, at->c));
    GO_ON();
DO_APPEND:
    list_append(game, A, B);
    GO_ON();
DO_LENGTH:
    TRY(list_view(game, B, &list) ? NO_TROUBLE : FAULT_NOT_A_LIST);
    A = value_number(list.length);
    GO_ON();
DO_NEXT : {
    TRY(list_view(game, B, &list) ? NO_TROUBLE : FAULT_NOT_A_LIST);
    uint64_t cursor = slots[at->d].bits;
    if (cursor >= list.length) GO_ON();
    TRY(state->steps_left-- > 0 ? NO_TROUBLE : PAST_STEPS);
    slots[at->d].bits = cursor + 1;
    A = list.members[cursor];
    GO_TO(code + at->c);
}

DO_OPERATE:
    TRY(typed_operate(game, at));
    GO_ON();
DO_IF_HOLDS:
DO_UNLESS_HOLDS : {
    int32_t holds = typed_holds(game, at);
    TRY(holds < 0 ? (Trouble)-holds : NO_TROUBLE);
    JUMP_IF(holds == (at->op == OP_IF_HOLDS));
}
DO_BETWEEN:
DO_ANY_ITEM:
DO_SHUFFLE:
DO_SEED:
    TRY(chance_draw(game, at));
    GO_ON();
DO_WEAVE:
    if (!weave_is_for_reader(game, (Weaving)at->d))
        TRY(weave_string(game, at));
    else if (at->c)
        goto DO_TELL;
    GO_ON();

DO_GET : {
    int32_t row = entity_row(game, B);
    if (UNLIKELY(!row))
        TRY(value_is_true(B) && !value_is(B, TAG_ENTITY) ? FAULT_NO_FIELDS : NO_TROUBLE);
    A = slots[at->c + row];
    GO_ON();
}
DO_SET : {
    int32_t row = entity_row(game, B);
    if (row) slots[at->c + row] = A;
    TRY(value_is(B, TAG_ENTITY) ? NO_TROUBLE : FAULT_NO_FIELDS);
    GO_ON();
}
DO_UNLESS_KIND:
    JUMP_IF(program->entities.row_kinds[entity_row(game, A)] != at->b);
DO_CREATE:
    TRY(entity_create(game, &program->entities.kinds[at->b], at->a));
    GO_ON();
DO_REMOVE:
    TRY(entity_remove(game, at->a));
    GO_ON();
DO_INHERIT:
    if (game->previous) TRY(heap_inherit(game, at->a));
    GO_ON();
DO_EXISTS:
    A = slots[program->entities.present + entity_row(game, B)];
    GO_ON();
DO_LOT:
    A = value_number(entity_row(game, B)
                         ? bits_to_fraction(mix(key_for(state->key, KEY_LOT, B.bits) ^ C.bits))
                         : 1);
    GO_ON();

DO_COUNT:
    count(game, at->a, 1);
    GO_ON();
DO_TEST : {
    TRY(value_is_number(A) ? NO_TROUBLE : FAULT_NOT_A_NUMBER);
    double margin = A.number;
    count(game, at->b + TEST_TRIED, 1);
    count(game, at->b + TEST_WON, margin >= 0);
    C = value_number(fabs(margin));
    slots[at->d] = value_number(TEST_RESULT_LOST - (margin >= 0));
    GO_ON();
}
DO_MENU:
    state->menu = at->a;
    state->offer_count =
        open_menu(game, &program->menus[at->a], state->choices < game->max_choices);
    if (UNLIKELY(!state->offer_count)) GO_TO(code + at->c);
    if (UNLIKELY(state->choices >= game->max_choices)) goto out_of_choices;
    if (game->habit) GO_TO(code + take_offer(game, menu_habit(game, state->offer_count)));
    state->at = (int32_t)(at + 1 - code);
    return STOP_MENU;
DO_PICK:
DO_GUARD:
DO_OPTION : {
    const Instruction *next = at + 1;
    uint32_t open = (uint32_t)at->b;
    for (; next->op == OP_GUARD; next++) {
        Clause guard = {slots[next->b].bits, slots[next->c].bits, next->a};
        open |= (uint32_t)clause_holds(&guard, slots) << next->d;
    }
    if (UNLIKELY(!open)) GO_TO(code + at->c);
    if (UNLIKELY(state->choices >= game->max_choices)) goto out_of_choices;
    if (game->habit) GO_TO(code + next[menu_pick(game, at->a, open)].c);
    menu_list(game, at->a, open);
    return STOP_MENU;
}
DO_OFFER:
    TRY(state->offer_count < LIMIT_OFFERS ? NO_TROUBLE : PAST_OFFERS);
    game->offers[state->offer_count] = at->a;
    game->answers[state->offer_count++] = B.number;
    GO_ON();
DO_ASK:
    if (!state->offer_count) GO_TO(code + at->c);
    if (state->choices >= game->max_choices) goto out_of_choices;
    count_input(game);
    state->menu = MENU_OF_INPUT;
    state->at = (int32_t)(at + 1 - code);
    if (!game->habit) return STOP_MENU;
    machine_choose(game, menu_habit(game, state->offer_count));
    GO_ON();
DO_SEEN:
    A = value_number(value_is(B, TAG_SCRIPT) && game_saw(game, (int32_t)value_index(B)));
    GO_ON();
DO_ENDED:
    A = value_number(state->over &&
                     (at->b < 0 ? state->end.kind == OUTCOME_TIME
                                : state->end.name == program->catalog->endings->pdata[at->b]));
    GO_ON();
DO_TRIGGER:
    TRY(turns_queue(game, at->a, B));
    GO_ON();
DO_LOOP:
    TRY(turns_allow_jump(state) ? NO_TROUBLE : PAST_JUMPS);
    GO_TO(code + at->c);
DO_ENTER:
    TRY(at->c || turns_allow_jump(state) ? NO_TROUBLE : PAST_JUMPS);
    turns_enter_script(game, at->a, at->b);
    GO_ON();
DO_RUN:
    TRY(state->caller_count < LIMIT_RUN_DEPTH ? NO_TROUBLE : PAST_RUN_DEPTH);
    game->callers[state->caller_count++] = (Caller){state->script, at->c};
    GO_ON();
DO_BACK:
    if (!state->caller_count) GO_ON();
    state->script = game->callers[--state->caller_count].script;
    GO_TO(code + game->callers[state->caller_count].address);
DO_FAULT:
    game_fail(game, FAULT_DEAD_END, &program->sites[at - code]);
    state->end.name = program->words[value_index(A)];
    return STOP_OVER;
DO_FINISH:
    if (!UNLIKELY(turns_has_due(game, -1))) GO_TO(code + state->resume);
    goto next_waiting;
DO_END:
    game_end(game, OUTCOME_ENDING, program->catalog->endings->pdata[at->a]);
    return STOP_OVER;
DO_DEAD_END:
    trouble = FAULT_DEAD_END;
    goto failed;
DO_TELL:
    state->at = (int32_t)(at + 1 - code);
    return STOP_TELL;

DO_KEEP:
    TRY(frames_keep(game, at->a));
    GO_ON();
DO_RESTORE:
    frames_restore(game, at->a);
    GO_ON();
DO_CALL:
    TRY(frames_call(game, (int32_t)(at + 1 - code), (uint32_t)at->b));
    GO_TO(code + at->c);
DO_LEAVE:
    if (!state->piled[PILE_STACK]) GO_ON();
    GO_TO(code + frames_leave(game));
DO_UNWIND:
    frames_unwind(game);
    GO_ON();
DO_REFER:
    frames_refer(game, at->a, at->b);
    GO_ON();
DO_BIND:
    frames_bind(game, at->a, at->b);
    GO_ON();
DO_FETCH:
    frames_fetch(game, at->a, at->b);
    GO_ON();
DO_STORE:
    frames_store(game, at->a, at->b);
    GO_ON();
DO_SPLIT:
    TRY(frames_split(game, at));
    GO_ON();
DO_REJOIN:
    if (!state->piled[PILE_THREADS]) GO_ON();
    GO_TO(code + frames_rejoin(game));
DO_GATHER:
    TRY(frames_gather(game, at));
    GO_ON();
DO_GATHERED:
    A = value_number(state->offer_count + state->fallback_count);
    GO_ON();
DO_CHOOSE:
    if (!state->offer_count && !state->fallback_count) GO_ON();
    if (!state->offer_count) GO_TO(code + frames_fall_back(game));
    if (UNLIKELY(state->choices >= game->max_choices)) goto out_of_choices;
    frames_offer(game);
    if (!game->habit) return STOP_MENU;
    GO_TO(code + frames_choose(game, menu_habit(game, state->offer_count)));
DO_CHOSEN:
    turns_after_choice(game, at->a);
    GO_ON();
DO_LAP:
    TRY(state->steps_left >= STEPS_IN_A_LAP ? NO_TROUBLE : PAST_JUMPS);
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
    if (program->scripts[script].condition == NO_ROUTINE || turns_admit(game, script)) goto begin;
    if (state->over) return STOP_OVER;
    GO_ON();
DO_DUE:
    if (!turns_has_due(game, state->turn)) GO_ON();
    state->resume = (int32_t)(at - code);
next_waiting:
    script = game->waiting[state->waiting_count--].script;
    if (program->scripts[script].condition == NO_ROUTINE || turns_admit(game, script)) goto begin;
    if (state->over) return STOP_OVER;
    count(game, program->scripts[script].counter + SCENE_DROPPED, 1);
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
DO_SAMPLE:
    turns_sample(game);
    GO_ON();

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
    trouble = PAST_CHOICES;
    goto failed;
bad_arithmetic:
    OPAQUE(at);
    trouble = arithmetic_trouble(at->op, B, C);
failed:
    game_fail(game, trouble, &program->sites[at - code]);
    return STOP_OVER;
}

Stop machine_trace(Game *game, const Tracer *tracer) {
    Value unused;
    return game->state.over ? STOP_OVER : execute(game, game->state.at, &unused, tracer);
}

Stop machine_run(Game *game) { return machine_trace(game, NULL); }

bool machine_evaluate(Game *game, int32_t routine, uint64_t key, Value *result, GameEnd *failure) {
    GameState *state = &game->state;
    uint64_t script_key = state->script_key, words_drawn = state->words_drawn;
    Stream dice = state->dice;
    int32_t steps_left = state->steps_left;
    bool over = state->over;
    GameEnd end = state->end;

    state->script_key = state->dice = key;
    state->words_drawn = 0;
    state->steps_left = LIMIT_STEPS;
    bool worked = execute(game, routine, result, NULL) != STOP_OVER;
    if (!worked && failure) *failure = state->end;

    state->script_key = script_key;
    state->words_drawn = words_drawn;
    state->dice = dice;
    state->steps_left = steps_left;
    state->over = over;
    state->end = end;
    return worked;
}

static inline double probe_of(Game *game, Probe probe, uint64_t salt) {
    Value value = game->slots[probe.slot];
    if (probe.routine != NO_ROUTINE &&
        !machine_evaluate(game, probe.routine, key_for(game->state.turn_key, KEY_PROBE, salt),
                          &value, NULL))
        return NAN;
    return value_is_number(value) ? value.number + 0.0 : plain_number(value);
}

double machine_probe(Game *game, Probe probe, uint64_t salt) { return probe_of(game, probe, salt); }

void machine_sample(Game *game, double *values, size_t stride) {
    const Program *program = game->program;
    for (guint i = 0, count = program->catalog->tracked->len; i < count; i++, values += stride)
        *values = probe_of(game, program->tracked[i], i);
}
