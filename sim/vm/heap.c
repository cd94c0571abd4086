/* The garbage collector, which copies what is in use to a spare heap (a semispace collector), and
 * what else has to know how objects are laid out: strings, equality, and careers. */
#include "sim/vm/heap.h"

#include "sim/vm/ops.h"
#include "sim/vm/text.h"

#include <string.h>

void heap_init(Game *game) {
    size_t size = game->program->fixed_list_size * sizeof(Value);
    memcpy(game->heap, game->program->fixed_lists, size);
    memcpy(game->spare_heap, game->program->fixed_lists, size);
}

/* Once an object has been moved, its old header says where to. No true header has this tag. */
static Value forwarding(uint32_t offset) { return value_tagged(TAG_STRING, offset); }

static void move_value(Game *game, Value *value) {
    bool is_list = value_is(*value, TAG_LIST);
    if (!is_list && !value_is(*value, TAG_STRING)) return;
    Value *old = game->spare_heap + (is_list ? list_offset(*value) : value_index(*value));
    if (value_is_number(*old)) {
        uint32_t at = game->state.heap_used, length = (uint32_t)old->bits;
        /* A finished list gives up its spare room, so only what is in use counts to the limit. */
        uint32_t room = is_list && list_length(*value) ? length : (uint32_t)(old->bits >> 32);
        game->heap[at] = heap_header(length, room);
        memcpy(game->heap + at + 1, old + 1, room * sizeof(Value));
        game->state.heap_used += room + 1;
        *old = forwarding(at);
        for (uint32_t i = 1; is_list && i <= length; i++) move_value(game, &game->heap[at + i]);
    }
    *value = is_list ? value_list(TAG_LIST, value_index(*old), list_length(*value)) : *old;
}

enum { SLOTS_AT_ONCE = 64 };

/* Nearly all slots hold numbers, so they are looked at many at a time. */
WITH_VECTORS static bool any_on_heap(const Value *slots) {
    G_STATIC_ASSERT(TAG_LIST == TAG_STRING + 1);
    uint64_t found = 0;
#pragma omp simd reduction(| : found)
    for (int i = 0; i < SLOTS_AT_ONCE; i++)
        found |= ((slots[i].bits - value_tagged(TAG_STRING, 0).bits) >> (VALUE_TAG_SHIFT + 1)) - 1;
    return found >> 63;
}

Fault heap_tidy(Game *game) {
    GameState *state = &game->state;
    Value *full = game->heap;
    game->heap = game->store.heap = game->spare_heap;
    game->spare_heap = full;
    uint32_t fixed = state->heap_used = game->program->fixed_list_size;
    uint32_t slots = (uint32_t)game->program->slot_count;
    for (uint32_t first = 0; first < slots; first += SLOTS_AT_ONCE) {
        if (slots - first >= SLOTS_AT_ONCE && !any_on_heap(game->slots + first)) continue;
        for (uint32_t i = first; i < MIN(first + SLOTS_AT_ONCE, slots); i++)
            move_value(game, &game->slots[i]);
    }
    for (int stack_kind = 0; stack_kind < STACK_KINDS; stack_kind++)
        for (uint32_t i = 0; i < state->stack_heights[stack_kind]; i++)
            move_value(game, &game->stacks[stack_kind][i]);
    for (Value *value = game_carried(game, 1); value < game_carried(game, state->waiting_count + 1);
         value++)
        move_value(game, value);
    /* Waiting in proportion to the work keeps its share of the time small. */
    uint32_t live = state->heap_used - fixed;
    state->heap_tidy_at = fixed + MIN(2 * live + slots + HEAP_FIRST_TIDY, HEAP_LIMIT);
    return live < HEAP_LIMIT ? NO_FAULT : PAST_HEAP;
}

const char *heap_text(const Game *game, Value value) {
    if (value_is(value, TAG_STRING)) return (const char *)(game->heap + value_index(value) + 1);
    return game->program->words[value_index(value)];
}

bool heap_same_contents(const Game *game, Value left, Value right) {
    if (value_is_text(left) && value_is_text(right))
        return strcmp(heap_text(game, left), heap_text(game, right)) == 0;
    List ours, theirs;
    if (!list_view(game, left, &ours) || !list_view(game, right, &theirs)) return false;
    if (ours.length != theirs.length) return false;
    for (uint32_t i = 0; i < ours.length; i++)
        if (!values_equal(game, ours.members[i], theirs.members[i])) return false;
    return true;
}

Fault op_JOIN(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots;
    Formatter formatter = {(char *)heap_view_next(&game->store), 0, LIMIT_STRING_BYTES};
    if (!print_value(&formatter, game, slots[at->b]) ||
        !print_value(&formatter, game, slots[at->c]))
        return PAST_STRING_BYTES;
    slots[at->a] = heap_view_keep(&game->store, TAG_STRING, (uint32_t)formatter.length);
    return NO_FAULT;
}

static bool stays_behind(Value value) {
    return value_is(value, TAG_ENTITY) && value.bits != value_entity(value_row(value), 0).bits;
}

static Fault inherit_member(Game *game, Value *value) {
    if (stays_behind(*value)) *value = value_number(0);
    if (!value_is(*value, TAG_STRING)) return NO_FAULT;
    const Value *old = game->previous->heap + value_index(*value);
    uint32_t size = (uint32_t)(old->bits >> 32) + 1;
    if (game->state.heap_used + size > game->program->fixed_list_size + HEAP_LIMIT)
        return PAST_HEAP;
    memcpy(game->heap + game->state.heap_used, old, size * sizeof(Value));
    *value = value_tagged(TAG_STRING, game->state.heap_used);
    game->state.heap_used += size;
    return NO_FAULT;
}

/* Entities that were created in play stay behind. */
Fault op_INHERIT(Game *game, const Instruction *at) {
    if (!game->previous) return NO_FAULT;
    if (heap_make_room(game)) return PAST_HEAP;
    Value value = game->previous->slots[at->a];
    List old;
    if (value_is(value, TAG_LIST) && list_view(game->previous, value, &old)) {
        value = heap_new_list(game, old.length);
        for (uint32_t i = 0; i < old.length; i++) {
            Value member = old.members[i];
            if (stays_behind(member)) continue;
            if (inherit_member(game, &member)) return PAST_HEAP;
            list_append(game, value, member);
        }
        value = list_finished(game, value);
    } else if (inherit_member(game, &value)) {
        return PAST_HEAP;
    }
    game->slots[at->a] = value;
    return NO_FAULT;
}
