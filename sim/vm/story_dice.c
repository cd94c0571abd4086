/* The dice of stories such as ink's: random numbers, random items and shuffles. They are keyed by
 * the place in the story that draws them, unless the story has a seed, when they come from .NET's
 * generator (docs/internals/randomness.md). */
#include "sim/vm/ops.h"

#include "model/value/set_algebra.h"
#include "model/value/set_order.h"
#include "model/value/typed_ops.h"
#include "sim/vm/dotnet_random.h"
#include "sim/vm/heap.h"

enum { STORY_SEEDS = 100 };

static bool uses_story_seed(const Game *game) {
    return game->program->story_seeds == SEEDS_ALWAYS || game->state.seeded;
}

/* A fork has another, so that looking ahead does not tell a player how the dice will fall. */
static uint32_t story_seed(const GameState *state) {
    return state->seeded ? state->story_seed
                         : key_below(key_for(state->future_key, KEY_STORY_SEED, 0), STORY_SEEDS);
}

void story_dice_settle_seed(Game *game) {
    if (game->program->story_seeds != SEEDS_ALWAYS) return;
    game->state.story_seed = story_seed(&game->state);
    game->state.seeded = true;
}

static uint32_t keyed_below(const Game *game, double place, uint32_t count) {
    return key_below(key_for(game->state.future_key, KEY_PLACE, (uint64_t)(int64_t)place), count);
}

/* The slot holds the hash of the place's name, plus the draws that it has made. */
static uint32_t draw_below(Game *game, int32_t place, uint32_t count) {
    if (!uses_story_seed(game)) return keyed_below(game, game->slots[place].number++, count);
    DotnetRandom generator;
    dotnet_random_seed(&generator, (int32_t)(story_seed(&game->state) + game->state.last_draw));
    game->state.last_draw = (uint32_t)dotnet_random_next(&generator);
    return game->state.last_draw % count;
}

Fault op_BETWEEN(Game *game, const Instruction *at) {
    Value low = game->slots[at->b], high = game->slots[at->c];
    if (!value_is_whole(low) || !value_is_whole(high)) return FAULT_RANDOM_RANGE;
    double count = high.number - low.number + 1;
    if (count < 1 || count > INT32_MAX) return FAULT_RANDOM_RANGE;
    game->slots[at->a] = value_number(low.number + draw_below(game, at->d, (uint32_t)count));
    return NO_FAULT;
}

Fault op_ANY_ITEM(Game *game, const Instruction *at) {
    Value set = game->slots[at->b], picked = SET_NOTHING;
    if (!value_is_set(set)) return FAULT_NOT_A_LIST;
    uint32_t count = (uint32_t)set_count(&game->store, set);
    if (count) {
        int32_t n = (int32_t)draw_below(game, at->d, count);
        /* Keyed dice pick the same member whether or not the story's lists keep their order. */
        picked = set_of_item((uses_story_seed(game) ? ordered_nth : set_nth)(&game->store, set, n));
    }
    game->slots[at->a] = picked;
    return NO_FAULT;
}

/* A shuffle's slots, all of them numbers. The last is the first of as many as it takes to give each
 * thing a bit, which is set once it has come in this pass. */
enum { SHUFFLE_NAME, SHUFFLE_PATH, SHUFFLE_LEFT, SHUFFLE_TAKEN };
G_STATIC_ASSERT((int)SHUFFLE_TAKEN == (int)SHUFFLE_HEAD_SLOTS);

static void begin_pass(Value *shuffle, uint32_t count) {
    shuffle[SHUFFLE_LEFT] = value_number(count);
    for (uint32_t i = 0; i * SHUFFLE_SLOT_BITS < count; i++)
        shuffle[SHUFFLE_TAKEN + i] = value_number(0);
}

/* Takes the nth of those that are left. */
static uint32_t take(Value *shuffle, uint32_t n) {
    shuffle[SHUFFLE_LEFT].number--;
    for (uint32_t i = 0;; i++) {
        Value *taken = &shuffle[SHUFFLE_TAKEN + i];
        for (uint32_t left = ~(uint32_t)taken->number; left; left &= left - 1) {
            if (n-- > 0) continue;
            taken->number += left & (0 - left);
            return i * SHUFFLE_SLOT_BITS + (uint32_t)__builtin_ctz(left);
        }
    }
}

/* Each step is drawn when it comes, so that a fork keeps the pass so far and no more. */
static uint32_t keyed_shuffle(const Game *game, Value *shuffle, uint32_t step, uint32_t count) {
    if (step % count == 0 || shuffle[SHUFFLE_LEFT].number == 0) begin_pass(shuffle, count);
    return take(shuffle, keyed_below(game, shuffle[SHUFFLE_NAME].number + step,
                                     (uint32_t)shuffle[SHUFFLE_LEFT].number));
}

static uint32_t seeded_shuffle(const Game *game, Value *shuffle, uint32_t step, uint32_t count) {
    DotnetRandom generator;
    dotnet_random_seed(&generator, (int32_t)((uint32_t)shuffle[SHUFFLE_PATH].number + step / count +
                                             story_seed(&game->state)));
    begin_pass(shuffle, count);
    uint32_t taken = 0;
    for (uint32_t i = 0; i <= step % count; i++)
        taken = take(shuffle, (uint32_t)dotnet_random_next(&generator) % (count - i));
    return taken;
}

Fault op_SEED(Game *game, const Instruction *at) {
    Value given = game->slots[at->b];
    if (!value_is_whole(given)) return FAULT_TYPES;
    game->state.seeded = true;
    game->state.story_seed = (uint32_t)whole_of(given);
    game->state.last_draw = 0;
    return NO_FAULT;
}

Fault op_SHUFFLE(Game *game, const Instruction *at) {
    Value given = game->slots[at->b];
    if (!value_is_whole(given)) return FAULT_TYPES;
    uint32_t step = (uint32_t)MAX(whole_of(given), 0);
    game->slots[at->a] = value_number((uses_story_seed(game) ? seeded_shuffle : keyed_shuffle)(
        game, &game->slots[at->c], step, (uint32_t)at->d));
    return NO_FAULT;
}
