/* The call stack, and the copies of it that threads and gathered choices keep (continuations).
 *
 * A stack holds pairs of values, of three kinds. A saved temporary is its slot and its old value. A
 * frame is NO_SLOT and a return address; a script's frame also has the calling script in the bits
 * above NO_SLOT. The last pair of a copy is the copy's length and the address at which it goes on.
 * All but the saved values look like small numbers, so the garbage collector passes over them. */
#include "sim/vm/calls.h"

#include "sim/vm/ops.h"

enum { PAIR = 2, MOST_HOPS = 64 };
#define NO_SLOT UINT32_MAX

static Value return_point(const GameState *state, int32_t address) {
    return (Value){.bits = (uint64_t)state->depth << 32 | (uint32_t)address};
}

static int32_t go_back(GameState *state, Value point) {
    state->depth = (uint32_t)(point.bits >> 32);
    return (int32_t)value_index(point);
}

static Fault push(Game *game, uint64_t slot, Value value) {
    uint32_t height = game->state.stack_heights[STACK_CALLS];
    if (height == LIMIT_STACK) return PAST_CALL_DEPTH;
    game->stacks[STACK_CALLS][height].bits = slot;
    game->stacks[STACK_CALLS][height + 1] = value;
    game->state.stack_heights[STACK_CALLS] = height + PAIR;
    return NO_FAULT;
}

static Value pop(Game *game) {
    return game->stacks[STACK_CALLS][(game->state.stack_heights[STACK_CALLS] -= PAIR) + 1];
}

Fault op_KEEP(Game *game, const Instruction *at) {
    return push(game, (uint32_t)at->a, game->slots[at->a]);
}

Fault op_RESTORE(Game *game, const Instruction *at) {
    game->slots[at->a] = pop(game);
    return NO_FAULT;
}

Fault calls_enter(Game *game, const Instruction *call) {
    GameState *state = &game->state;
    uint32_t depth = state->depth + (uint32_t)call->b;
    uint64_t script = call->a == FRAME_SCRIPT ? (uint64_t)state->script + 1 : 0;
    if (script && depth > LIMIT_RUN_DEPTH) return PAST_RUN_DEPTH;
    Value back = return_point(state, (int32_t)(call + 1 - game->program->code));
    if (depth > LIMIT_CALL_DEPTH || push(game, script << 32 | NO_SLOT, back))
        return PAST_CALL_DEPTH;
    state->depth = depth;
    return NO_FAULT;
}

int32_t calls_leave(Game *game) {
    GameState *state = &game->state;
    Value back = pop(game), frame = game->stacks[STACK_CALLS][state->stack_heights[STACK_CALLS]];
    g_assert(value_index(frame) == NO_SLOT); /* Every KEEP has had its RESTORE. */
    if (frame.bits >> 32) state->script = (int32_t)(frame.bits >> 32) - 1;
    return go_back(state, back);
}

Fault op_UNWIND(Game *game, const Instruction *at G_GNUC_UNUSED) {
    GameState *state = &game->state;
    for (int stack_kind = 0; stack_kind < STACK_KINDS; stack_kind++)
        state->stack_heights[stack_kind] = 0;
    state->depth = 0;
    state->offer_count = state->fallback_count = 0;
    return NO_FAULT;
}

int32_t calls_list_returns(const Game *game, int32_t *addresses, int32_t most) {
    const Value *stack = game->stacks[STACK_CALLS];
    int32_t count = 0;
    for (uint32_t at = game->state.stack_heights[STACK_CALLS]; at && count < most; at -= PAIR)
        if (value_index(stack[at - PAIR]) == NO_SLOT)
            addresses[count++] = (int32_t)value_index(stack[at - 1]);
    return count;
}

int32_t calls_outermost_function(const Game *game) {
    const Value *stack = game->stacks[STACK_CALLS];
    int32_t outermost = -1;
    for (uint32_t at = game->state.stack_heights[STACK_CALLS]; at; at -= PAIR) {
        if (value_index(stack[at - PAIR]) != NO_SLOT) continue;
        int32_t call = (int32_t)value_index(stack[at - 1]) - 1;
        if (game->program->code[call].a != FRAME_FUNCTION) break;
        outermost = call;
    }
    return outermost;
}

static Value *referent(Game *game, Value reference) {
    const uint32_t mask = (1U << REFERENCE_BITS) - 1;
    uint32_t slot = value_index(reference) & mask;
    Value *stack = game->stacks[STACK_CALLS];
    for (uint32_t at = (uint32_t)(reference.bits >> REFERENCE_BITS) & mask;
         at < game->state.stack_heights[STACK_CALLS]; at += PAIR)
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

Fault op_REFER(Game *game, const Instruction *at) {
    Value held = game->slots[at->b];
    game->slots[at->a] = value_is(held, TAG_REFERENCE)
                             ? held
                             : value_reference(at->b, game->state.stack_heights[STACK_CALLS]);
    return NO_FAULT;
}

Fault op_BIND(Game *game, const Instruction *at) {
    Value value = game->slots[at->b];
    if (!value_is(value, TAG_REFERENCE) || referent(game, value) != &game->slots[at->a])
        game->slots[at->a] = value;
    return NO_FAULT;
}

Fault op_FETCH(Game *game, const Instruction *at) {
    Value value = *variable_at(game, at->b);
    game->slots[at->a] = value_is(value, TAG_REFERENCE) ? value_number(0) : value;
    return NO_FAULT;
}

Fault op_STORE(Game *game, const Instruction *at) {
    *variable_at(game, at->a) = game->slots[at->b];
    return NO_FAULT;
}

/* Most stacks are a few pairs, for which this is quicker than a call to memcpy. */
static void copy_pairs(Value *to, const Value *from, uint32_t length) {
    for (uint32_t i = 0; i < length; i += PAIR) {
        to[i] = from[i];
        to[i + 1] = from[i + 1];
        __asm__("");
    }
}

static Fault set_aside(Game *game, Stack stack_kind, const Instruction *at) {
    GameState *state = &game->state;
    uint32_t height = state->stack_heights[STACK_CALLS];
    if (state->stack_heights[stack_kind] + height + PAIR > LIMIT_STACK) return PAST_CALL_DEPTH;
    Value *copy = game->stacks[stack_kind] + state->stack_heights[stack_kind];
    copy_pairs(copy, game->stacks[STACK_CALLS], height);
    copy[height].bits = height;
    copy[height + 1] = return_point(state, at->c);
    state->stack_heights[stack_kind] += height + PAIR;
    state->stack_heights[STACK_CALLS] -= (uint32_t)at->b * PAIR;
    return NO_FAULT;
}

static int32_t take_up(Game *game, Stack stack_kind, uint32_t end) {
    const Value *last = game->stacks[stack_kind] + end - PAIR;
    uint32_t height = game->state.stack_heights[STACK_CALLS] = value_index(last[0]);
    copy_pairs(game->stacks[STACK_CALLS], last - height, height);
    return go_back(&game->state, last[1]);
}

Fault op_SPLIT(Game *game, const Instruction *split) {
    return set_aside(game, STACK_THREADS, split);
}

int32_t calls_rejoin(Game *game) {
    uint32_t *stack_heights = game->state.stack_heights;
    int32_t address = take_up(game, STACK_THREADS, stack_heights[STACK_THREADS]);
    stack_heights[STACK_THREADS] -= stack_heights[STACK_CALLS] + PAIR;
    return address;
}

Fault op_GATHER(Game *game, const Instruction *gather) {
    GameState *state = &game->state;
    if (gather->a >= 0 && state->offer_count == LIMIT_OFFERS) return PAST_OFFERS;
    if (set_aside(game, STACK_GATHERED, gather)) return PAST_CALL_DEPTH;
    if (gather->a >= 0) {
        game->offers[state->offer_count] = gather->a;
        game->answers[state->offer_count++] = state->stack_heights[STACK_GATHERED];
    } else if (!state->fallback_count++) {
        state->fallback = state->stack_heights[STACK_GATHERED];
    }
    return NO_FAULT;
}

Fault op_GATHERED(Game *game, const Instruction *at) {
    game->slots[at->a] = value_number(game->state.offer_count + game->state.fallback_count);
    return NO_FAULT;
}

int32_t calls_resume(Game *game, const Instruction *resume) {
    GameState *state = &game->state;
    uint32_t end = (uint32_t)game->slots[resume->a].number;
    if (!end && !state->fallback_count) return (int32_t)(resume + 1 - game->program->code);
    state->fallback_count = 0;
    state->stack_heights[STACK_GATHERED] = 0;
    return take_up(game, STACK_GATHERED, end ? end : state->fallback);
}
