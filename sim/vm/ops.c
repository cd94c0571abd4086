/* The table of instructions' functions, and the functions that belong to no larger subject. */
#include "sim/vm/ops.h"

#include "model/value/js_ops.h"
#include "sim/vm/heap.h"
#include "sim/vm/machine.h"
#include "sim/vm/turns.h"

#define FUNCTION_OWN(name) NULL,
#define FUNCTION_FN(name) op_##name,
#define LIST_FUNCTION(name, how, ...) FUNCTION_##how(name)

OpFunction *const OP_FUNCTIONS[OP_KINDS] = {OPS(LIST_FUNCTION)};

Fault op_VARIANT(Game *game, const Instruction *at) {
    Stream words = key_for(game->state.script_key, KEY_WORDS, game->state.words_drawn++);
    return game_roll(&words, game->slots[at->b], &game->slots[at->a]);
}

static inline uint64_t next_counting_key(GameState *state) {
    return key_for(state->script_key, KEY_FLAVOUR, state->varied_passages++);
}

Fault op_COUNT_VARIANTS(Game *game, const Instruction *at) {
    Value unwanted;
    machine_evaluate(game, at->c, next_counting_key(&game->state), &unwanted, NULL);
    return NO_FAULT;
}

/* A roll cannot be predicted, so one that has no counter adds 0 to the last. */
void count_one_of(Game *game, int32_t first, int32_t counted, int32_t sides) {
    int32_t roll = (int32_t)key_below(next_counting_key(&game->state), (uint32_t)sides);
    counter_add(&game->counters, first + MIN(roll, counted - 1), roll < counted);
}

Fault op_COUNT_ONE_OF(Game *game, const Instruction *at) {
    count_one_of(game, at->a, at->b, at->c);
    return NO_FAULT;
}

/* Marsaglia's polar method. */
Fault op_NORMAL(Game *game, const Instruction *at) {
    double x, square;
    do {
        x = 2 * pcg_fraction(&game->state.dice) - 1;
        double y = 2 * pcg_fraction(&game->state.dice) - 1;
        square = x * x + y * y;
    } while (square >= 1 || square == 0);
    game->slots[at->a] = value_number(x * sqrt(-2 * portable_log(square) / square));
    return NO_FAULT;
}

Fault op_KEY(Game *game, const Instruction *at) {
    turns_key_dice(&game->state, (uint64_t)(uint32_t)at->b << 32 | (uint32_t)at->c);
    return NO_FAULT;
}

Fault op_TEST(Game *game, const Instruction *at) {
    Value *slots = game->slots;
    if (!value_is_number(slots[at->a])) return FAULT_NOT_A_NUMBER;
    double margin = slots[at->a].number;
    counter_add(&game->counters, at->b + TEST_TRIED, 1);
    counter_add(&game->counters, at->b + TEST_WON, margin >= 0);
    slots[at->c] = value_number(fabs(margin));
    slots[at->d] = value_number(TEST_RESULT_LOST - (margin >= 0));
    return NO_FAULT;
}

Fault op_SEEN(Game *game, const Instruction *at) {
    Value script = game->slots[at->b];
    game->slots[at->a] =
        value_number(value_is(script, TAG_SCRIPT) && game_saw(game, (int32_t)value_index(script)));
    return NO_FAULT;
}

Fault op_ENDED(Game *game, const Instruction *at) {
    const GameEnd *end = &game->state.end;
    bool matches = at->b < 0 ? end->kind == OUTCOME_TIME
                             : end->name == game->program->catalog->endings->pdata[at->b];
    game->slots[at->a] = value_number(game->state.over && matches);
    return NO_FAULT;
}

static const Fault FAULT_OF[] = {
    [MISUSE_NONE] = NO_FAULT,
    [MISUSE_DIVISION] = FAULT_DIVISION,
    [MISUSE_OVERFLOW] = FAULT_TOO_LARGE,
    [MISUSE_VOID] = FAULT_VOID,
    [MISUSE_TYPES] = FAULT_TYPES,
    [MISUSE_PLACE] = FAULT_PLACE_AS_CONDITION,
    [MISUSE_NO_FAMILY] = FAULT_NO_SUCH_LIST,
    [MISUSE_NO_ITEM] = FAULT_NO_SUCH_ITEM,
    [MISUSE_LONG_STRING] = PAST_STRING_BYTES,
    [MISUSE_LONG_LIST] = PAST_LIST_LENGTH,
};

static inline Fault work_out(Game *game, Operator op, int32_t left, int32_t right, Value *result) {
    if (heap_make_room(game)) return PAST_HEAP;
    return FAULT_OF[operate(&game->store, op, game->slots[left], game->slots[right], result)];
}

Fault op_OPERATE(Game *game, const Instruction *at) {
    return work_out(game, (Operator)at->d, at->b, at->c, &game->slots[at->a]);
}

int32_t typed_holds(Game *game, const Instruction *at) {
    Value result;
    Fault fault = work_out(game, (Operator)at->d, at->a, at->b, &result);
    return fault ? -(int32_t)fault : value_is_true(result);
}

Fault op_JS(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots;
    return js_operate(&game->store, (JsOp)at->d, slots[at->b], slots[at->c], &slots[at->a])
               ? NO_FAULT
               : PAST_STRING_BYTES;
}
