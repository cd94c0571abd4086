/* Keeps the states of a search for traps in a queue, each as its stacks and the slots that differ
 * from the start, and tells them apart by a 64-bit hash. Widening only ever adds to what a state
 * stands for, so the guesses made here cost precision and never truth. */
#include "sim/players/trap_states.h"

#include "model/util/sort.h"
#include "model/value/js_ops.h"
#include "model/value/typed_ops.h"
#include "sim/players/value_range.h"

#include <string.h>

enum {
    MOST_STATES = 1 << 14,
    TABLE_SIZE = 2 * MOST_STATES,
    QUEUE_VALUES = 1 << 19,
    LARGE_COUNT = 32, /* from here up, a count is known only by the constants on either side */
};

/* What a queued state begins with. Its stacks, its offers and its changed slots follow. */
typedef struct {
    int32_t at, script, offer_count, fallback_count;
    uint32_t stack_heights[STACK_KINDS], depth, fallback;
    int32_t changed;
    uint16_t after_choice, saw_new_scene;
    uint32_t sure;
} Header;

enum { HEADER_VALUES = sizeof(Header) / sizeof(Value) };
G_STATIC_ASSERT(sizeof(Header) % sizeof(Value) == 0);

static bool counts_up(const Program *program, const Instruction *at) {
    int32_t sum = at->a;
    if (at > program->code && at->op == OP_FLOAT && at->d == FLOAT_SINGLE && at[-1].a == at->b)
        at--;
    bool adds = at->op == OP_ADD || at->op == OP_FLOAT_ADD ||
                (at->op == OP_OPERATE && at->d == OPERATOR_ADD);
    bool is_or_zero = at > program->code && at[-1].op == OP_FLOAT_OR_ZERO && at[-1].a == at->b;
    return adds && sum == (is_or_zero ? at[-1].b : at->b) && at->c < 0 &&
           program_value(program, at->c).number > 0;
}

static void classify_slots(TrapStates *states, const Program *program) {
    const Instruction *code = program->code, *end = code + program->code_size;
    g_autofree bool *rises = g_new0(bool, (gsize)program->slot_count);
    for (const Instruction *at = code; at < end; at++) {
        if (counts_up(program, at)) rises[at->a] = states->counts[at->a] = true;
        if (at->op == OP_REFER && at->b >= 0) states->is_referred[at->b] = true;
        if (at->op == OP_BETWEEN || at->op == OP_ANY_ITEM) states->is_dice[at->d] = true;
        if (at->op != OP_SHUFFLE) continue;
        for (int32_t i = 0; (i - SHUFFLE_HEAD_SLOTS) * SHUFFLE_SLOT_BITS < at->d; i++)
            states->is_dice[at->c + i] = true;
    }
    /* The calendar, which gives variables their starting values, lies from the entry on. */
    for (const Instruction *at = code; at < code + program->entry; at++)
        if (role_writes(operand_role(at, OPERAND_A)) && at->a >= 0 && !counts_up(program, at))
            rises[at->a] = states->counts[at->a] = false;
    for (const Instruction *at = code; at < end; at++)
        if (at->op == OP_MOVE && at->b >= 0 && rises[at->b]) states->counts[at->a] = true;
}

static int by_size(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static void list_constants(TrapStates *states, const Program *program) {
    states->constants = g_new(double, (gsize)program->constant_count + 1);
    for (int32_t i = 0; i < program->constant_count; i++)
        if (value_is_number(program->start[i]))
            states->constants[states->constant_count++] = program->start[i].number;
    sort_stably(states->constants, (size_t)states->constant_count, sizeof(double), by_size);
}

void trap_states_init(TrapStates *states, const Program *program, const Options *options) {
    gsize slots = (gsize)program->slot_count;
    *states = (TrapStates){.game = game_new(program, options),
                           .counts = g_new0(bool, slots),
                           .is_dice = g_new0(bool, slots),
                           .is_referred = g_new0(bool, slots),
                           .start = g_new(Value, slots),
                           .hulls = g_new(Value, slots),
                           .is_touched = g_new(bool, slots),
                           .is_wide = g_new(bool, slots),
                           .touched = g_new(int32_t, slots),
                           .met = g_new0(uint64_t, TABLE_SIZE),
                           .places = g_new(uint32_t, MOST_STATES),
                           .queue = g_new(Value, QUEUE_VALUES)};
    classify_slots(states, program);
    list_constants(states, program);
}

void trap_states_clear(TrapStates *states) {
    game_free(states->game);
    void *arrays[] = {states->counts,  states->is_dice, states->is_referred, states->constants,
                      states->start,   states->hulls,   states->is_touched,  states->is_wide,
                      states->touched, states->met,     states->places,      states->queue};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

/* All the counts that lie between the same two constants, so that games start alike. */
static Value counts_like(const TrapStates *states, Value count) {
    if (!value_is_number(count) || count.number < LARGE_COUNT) return count;
    double low = LARGE_COUNT, high = HUGE_VAL;
    for (int32_t i = states->constant_count; i-- > 0;) {
        double constant = states->constants[i];
        if (constant == count.number) return count;
        if (constant < count.number) {
            low = fmax(low, floor(constant) + 1);
            break;
        }
        high = ceil(constant) - 1;
    }
    return value_between(fmin(low, count.number), fmax(high, count.number));
}

void trap_states_touch(TrapStates *states, int32_t slot) {
    if (slot < 0 || states->is_touched[slot]) return;
    states->is_touched[slot] = true;
    states->touched[states->touched_count++] = slot;
}

void trap_states_begin(TrapStates *states, const Game *game, double spread) {
    const Program *program = game->program;
    game_copy(states->game, game);
    /* Queued states point into the heap, so nothing in it may move. */
    states->game->state.heap_tidy_at = UINT32_MAX;
    while (states->met_count) states->met[states->places[--states->met_count]] = 0;
    states->queue_read = states->queue_length = 0;
    states->touched_count = states->queued_after_choice = 0;
    states->sure = true;
    states->full = states->saw_new_scene = false;
    states->spread = spread;
    uint64_t digest = 0;
    for (int32_t slot = 0; slot < program->slot_count; slot++) {
        Value value = value_canonical(game->slots[slot]);
        bool is_scratch = program->is_scratch[slot];
        if (states->counts[slot]) value = counts_like(states, value);
        if (is_scratch || states->is_dice[slot]) value = VALUE_UNKNOWN;
        states->start[slot] = states->hulls[slot] = value;
        if (!is_scratch) states->game->slots[slot] = value;
        states->is_touched[slot] = states->is_wide[slot] = false;
        if (is_scratch || states->is_referred[slot]) trap_states_touch(states, slot);
        digest = mix(digest ^ value.bits);
    }
    for (uint32_t i = program->fixed_list_size; i < game->state.heap_used; i++)
        digest = mix(digest ^ game->heap[i].bits);
    for (int32_t i = 0; i < program->script_count; i++) digest = mix(digest ^ game_saw(game, i));
    states->digest = digest;
}

static bool is_widened_with(Value value) {
    return value_has_range(value) && value.bits != VALUE_FALSE.bits;
}

static Value widened(TrapStates *states, int32_t slot, Value value) {
    Value *hull = &states->hulls[slot];
    if (value.bits == hull->bits || !is_widened_with(value)) return value;
    if (!is_widened_with(*hull)) return *hull = value;
    ValueRange was = value_range(*hull), is = value_range(value);
    ValueRange both = {fmin(was.low, is.low), fmax(was.high, is.high)};
    states->is_wide[slot] |= states->counts[slot] || both.high - both.low > states->spread;
    if (is.low < was.low || is.high > was.high) {
        if (states->is_wide[slot] && is.low < was.low) both.low = -HUGE_VAL;
        if (states->is_wide[slot] && is.high > was.high) both.high = HUGE_VAL;
        *hull = value_between(both.low, both.high);
    }
    return states->is_wide[slot] ? *hull : value;
}

void trap_states_widen(TrapStates *states, int32_t slot) {
    if (slot < 0) return;
    trap_states_touch(states, slot);
    states->game->slots[slot] = widened(states, slot, states->game->slots[slot]);
}

/* False if it has been met before. */
static bool meet(TrapStates *states, uint64_t hash) {
    hash += !hash;
    uint32_t place = (uint32_t)(hash % TABLE_SIZE);
    for (; states->met[place]; place = (place + 1) % TABLE_SIZE)
        if (states->met[place] == hash) return false;
    states->met[place] = hash;
    states->places[states->met_count++] = place;
    states->digest = mix(states->digest ^ hash);
    return true;
}

static Value *put_stacks_and_offers(const Game *game, Value *to) {
    for (int kind = 0; kind < STACK_KINDS; kind++)
        for (uint32_t i = 0; i < game->state.stack_heights[kind]; i++)
            *to++ = game->stacks[kind][i];
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        (to++)->bits = (uint64_t)game->offers[i];
        (to++)->number = game->answers[i];
    }
    return to;
}

void trap_states_add(TrapStates *states, int32_t address, bool after_choice, int32_t kept) {
    const Game *game = states->game;
    const GameState *state = &game->state;
    Header header = {address,
                     state->script,
                     state->offer_count,
                     state->fallback_count,
                     .depth = state->depth,
                     .fallback = state->fallback_count ? state->fallback : 0,
                     .after_choice = after_choice,
                     .saw_new_scene = states->saw_new_scene};
    memcpy(header.stack_heights, state->stack_heights, sizeof header.stack_heights);
    size_t most = HEADER_VALUES + 2 * (size_t)(state->offer_count + states->touched_count);
    for (int kind = 0; kind < STACK_KINDS; kind++) most += state->stack_heights[kind];
    states->full |= states->met_count == MOST_STATES || states->queue_length + most > QUEUE_VALUES;
    if (states->full) return;

    Value *first = states->queue + states->queue_length;
    memcpy(first, &header, sizeof header);
    Value *to = put_stacks_and_offers(game, first + HEADER_VALUES);
    uint64_t hash = 0;
    /* A sum, so that no term waits for the one before. */
    for (const Value *at = first; at < to; at++)
        hash += mix(at->bits + (uint64_t)(at - first + 1) * STIRRER);
    for (int32_t i = 0; i < states->touched_count; i++) {
        int32_t slot = states->touched[i];
        Value value = game->slots[slot];
        if (slot != kept && !game->program->is_scratch[slot])
            value = widened(states, slot, value);
        else if (slot != kept && after_choice)
            continue;
        if (value.bits == states->start[slot].bits) continue;
        (to++)->bits = (uint64_t)slot;
        *to++ = value;
        hash += mix(mix((uint64_t)slot) ^ value.bits);
        header.changed++;
    }
    if (!meet(states, hash)) return;
    states->queued_after_choice += after_choice;
    header.sure = states->sure;
    memcpy(first, &header, sizeof header);
    states->queue_length = (size_t)(to - states->queue);
}

bool trap_states_next(TrapStates *states, bool *after_choice) {
    if (states->queue_read == states->queue_length) return false;
    Game *game = states->game;
    GameState *state = &game->state;
    Header header;
    memcpy(&header, states->queue + states->queue_read, sizeof header);
    const Value *from = states->queue + states->queue_read + HEADER_VALUES;
    state->at = header.at;
    state->script = header.script;
    state->offer_count = header.offer_count;
    state->fallback_count = header.fallback_count;
    state->depth = header.depth;
    state->fallback = header.fallback;
    states->sure = header.sure;
    states->saw_new_scene = header.saw_new_scene;
    *after_choice = header.after_choice;
    for (int kind = 0; kind < STACK_KINDS; kind++) {
        state->stack_heights[kind] = header.stack_heights[kind];
        for (uint32_t i = 0; i < header.stack_heights[kind]; i++) game->stacks[kind][i] = *from++;
    }
    for (int32_t i = 0; i < header.offer_count; i++, from += 2) {
        game->offers[i] = (int32_t)from[0].bits;
        game->answers[i] = from[1].number;
    }
    for (int32_t i = 0; i < states->touched_count; i++)
        game->slots[states->touched[i]] = states->start[states->touched[i]];
    for (int32_t i = 0; i < header.changed; i++, from += 2) game->slots[from[0].bits] = from[1];
    states->queue_read = (size_t)(from - states->queue);
    return true;
}
