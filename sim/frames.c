/* The piles hold pairs of values: a slot and what it held; NO_SLOT and a place to go back to; or,
 * at the end of a copy of the stack, its length and such a place. The heap takes all but what slots
 * held for small numbers. */
#include "sim/frames.h"

enum { PAIR = 2, MOST_HOPS = 64 };
#define NO_SLOT UINT32_MAX

static Value way_back(const GameState *state, int32_t address) {
    return (Value){.bits = (uint64_t)state->depth << 32 | (uint32_t)address};
}

static int32_t go_back(GameState *state, Value way) {
    state->depth = (uint32_t)(way.bits >> 32);
    return (int32_t)value_index(way);
}

static Trouble push(Game *game, uint32_t slot, Value value) {
    uint32_t height = game->state.piled[PILE_STACK];
    if (height == LIMIT_STACK) return PAST_CALL_DEPTH;
    game->piles[PILE_STACK][height].bits = slot;
    game->piles[PILE_STACK][height + 1] = value;
    game->state.piled[PILE_STACK] = height + PAIR;
    return NO_TROUBLE;
}

static Value pop(Game *game) {
    return game->piles[PILE_STACK][(game->state.piled[PILE_STACK] -= PAIR) + 1];
}

Trouble frames_keep(Game *game, int32_t slot) {
    return push(game, (uint32_t)slot, game->slots[slot]);
}

void frames_restore(Game *game, int32_t slot) { game->slots[slot] = pop(game); }

Trouble frames_call(Game *game, int32_t back, uint32_t deeper) {
    GameState *state = &game->state;
    if (state->depth + deeper > LIMIT_CALL_DEPTH || push(game, NO_SLOT, way_back(state, back)))
        return PAST_CALL_DEPTH;
    state->depth += deeper;
    return NO_TROUBLE;
}

int32_t frames_leave(Game *game) { return go_back(&game->state, pop(game)); }

void frames_unwind(Game *game) {
    GameState *state = &game->state;
    for (int pile = 0; pile < PILES; pile++) state->piled[pile] = 0;
    state->depth = 0;
    state->offer_count = state->fallback_count = 0;
}

int32_t frames_list_returns(const Game *game, int32_t *addresses, int32_t most) {
    const Value *stack = game->piles[PILE_STACK];
    int32_t count = 0;
    for (uint32_t at = game->state.piled[PILE_STACK]; at && count < most; at -= PAIR)
        if (stack[at - PAIR].bits == NO_SLOT)
            addresses[count++] = (int32_t)value_index(stack[at - 1]);
    return count;
}

static Value *referent(Game *game, Value reference) {
    const uint32_t mask = (1U << REFERENCE_BITS) - 1;
    uint32_t slot = value_index(reference) & mask;
    Value *stack = game->piles[PILE_STACK];
    for (uint32_t at = (uint32_t)(reference.bits >> REFERENCE_BITS) & mask;
         at < game->state.piled[PILE_STACK]; at += PAIR)
        if (stack[at].bits == slot) return &stack[at + 1];
    return &game->slots[slot];
}

/* Parameters that are bound anew in one frame can come to refer to one another in a circle. */
static Value *variable_at(Game *game, int32_t slot) {
    Value *variable = &game->slots[slot];
    for (int hops = 0; value_is(*variable, TAG_REFERENCE) && hops < MOST_HOPS; hops++)
        variable = referent(game, *variable);
    return variable;
}

void frames_refer(Game *game, int32_t to, int32_t slot) {
    Value held = game->slots[slot];
    game->slots[to] =
        value_is(held, TAG_REFERENCE) ? held : value_reference(slot, game->state.piled[PILE_STACK]);
}

void frames_bind(Game *game, int32_t to, int32_t from) {
    Value value = game->slots[from];
    if (!value_is(value, TAG_REFERENCE) || referent(game, value) != &game->slots[to])
        game->slots[to] = value;
}

void frames_fetch(Game *game, int32_t to, int32_t from) {
    Value value = *variable_at(game, from);
    game->slots[to] = value_is(value, TAG_REFERENCE) ? value_number(0) : value;
}

void frames_store(Game *game, int32_t to, int32_t from) {
    *variable_at(game, to) = game->slots[from];
}

/* Most stacks are a few pairs, for which this is quicker than a call to memcpy. */
static void copy_pairs(Value *to, const Value *from, uint32_t length) {
    for (uint32_t i = 0; i < length; i += PAIR) {
        to[i] = from[i];
        to[i + 1] = from[i + 1];
        __asm__("");
    }
}

static Trouble set_aside(Game *game, Pile pile, const Instruction *at) {
    GameState *state = &game->state;
    uint32_t height = state->piled[PILE_STACK];
    if (state->piled[pile] + height + PAIR > LIMIT_STACK) return PAST_CALL_DEPTH;
    Value *copy = game->piles[pile] + state->piled[pile];
    copy_pairs(copy, game->piles[PILE_STACK], height);
    copy[height].bits = height;
    copy[height + 1] = way_back(state, at->c);
    state->piled[pile] += height + PAIR;
    state->piled[PILE_STACK] -= (uint32_t)at->b * PAIR;
    return NO_TROUBLE;
}

static int32_t take_up(Game *game, Pile pile, uint32_t end) {
    const Value *last = game->piles[pile] + end - PAIR;
    uint32_t height = game->state.piled[PILE_STACK] = value_index(last[0]);
    copy_pairs(game->piles[PILE_STACK], last - height, height);
    return go_back(&game->state, last[1]);
}

Trouble frames_split(Game *game, const Instruction *split) {
    return set_aside(game, PILE_THREADS, split);
}

int32_t frames_rejoin(Game *game) {
    uint32_t *piled = game->state.piled;
    int32_t address = take_up(game, PILE_THREADS, piled[PILE_THREADS]);
    piled[PILE_THREADS] -= piled[PILE_STACK] + PAIR;
    return address;
}

Trouble frames_gather(Game *game, const Instruction *gather) {
    GameState *state = &game->state;
    if (gather->a >= 0 && state->offer_count == LIMIT_OFFERS) return PAST_OFFERS;
    if (set_aside(game, PILE_GATHERED, gather)) return PAST_CALL_DEPTH;
    if (gather->a >= 0) {
        game->offers[state->offer_count] = gather->a;
        game->answers[state->offer_count++] = state->piled[PILE_GATHERED];
    } else if (!state->fallback_count++) {
        state->fallback = state->piled[PILE_GATHERED];
    }
    return NO_TROUBLE;
}

/* An option that several threads gathered counts once for the menu. */
void frames_offer(Game *game) {
    game->state.menu = MENU_GATHERED;
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        int32_t offer = game->offers[i], first = 0;
        while (game->offers[first] != offer) first++;
        counter_add(&game->counters, game->program->offers[offer].counter + RESPONSE_OFFERED,
                    first == i);
    }
}

static int32_t close_menu(Game *game, uint32_t taken) {
    GameState *state = &game->state;
    state->offer_count = state->fallback_count = 0;
    state->piled[PILE_GATHERED] = 0;
    return take_up(game, PILE_GATHERED, taken);
}

int32_t frames_choose(Game *game, int32_t position) {
    const Offer *offer = &game->program->offers[game->offers[position]];
    counter_add(&game->counters, offer->counter + RESPONSE_CHOSEN, 1);
    game->state.choices++;
    game->state.choices_in_script++;
    return close_menu(game, (uint32_t)game->answers[position]);
}

int32_t frames_fall_back(Game *game) { return close_menu(game, game->state.fallback); }
