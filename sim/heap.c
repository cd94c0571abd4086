#include "sim/heap.h"

#include "sim/print.h"

#include <string.h>

/* An object starts with a header: its length below, and above that the values it has room for.
 * Once it has been moved, the header is the value that now names it. */
static Value header_of(uint32_t length, uint32_t room) {
    return (Value){.bits = (uint64_t)room << 32 | length};
}

static void move_value(Game *game, Value *value) {
    bool is_list = value_is(*value, TAG_LIST);
    if (!is_list && !value_is(*value, TAG_STRING)) return;
    Value *old = game->spare_heap + value_index(*value);
    if (value_is_number(*old)) {
        uint32_t at = game->state.heap_used, size = (uint32_t)(old->bits >> 32) + 1;
        uint32_t members = is_list ? (uint32_t)old->bits : 0;
        memcpy(game->heap + at, old, size * sizeof(Value));
        game->state.heap_used += size;
        *old = value_tagged(is_list ? TAG_LIST : TAG_STRING, at);
        for (uint32_t i = 1; i <= members; i++) move_value(game, &game->heap[at + i]);
    }
    *value = *old;
}

enum { SLOTS_AT_ONCE = 16 };

/* Nearly all slots hold numbers, so they are looked at many at a time. */
static bool any_on_heap(const Value *slots) {
    G_STATIC_ASSERT(TAG_LIST == TAG_STRING + 1);
    uint64_t __attribute__((vector_size(2 * sizeof(Value)))) pair, found = {0};
#pragma GCC unroll 8
    for (int i = 0; i < SLOTS_AT_ONCE; i += 2) {
        memcpy(&pair, slots + i, sizeof pair);
        found |= ((pair - value_tagged(TAG_STRING, 0).bits) >> (VALUE_TAG_SHIFT + 1)) - 1;
    }
    return (found[0] | found[1]) >> 63;
}

static Trouble tidy(Game *game) {
    GameState *state = &game->state;
    Value *full = game->heap;
    game->heap = game->store.heap = game->spare_heap;
    game->spare_heap = full;
    state->heap_used = 0;
    uint32_t slots = (uint32_t)game->program->slot_count;
    for (uint32_t first = 0; first < slots; first += SLOTS_AT_ONCE) {
        if (slots - first >= SLOTS_AT_ONCE && !any_on_heap(game->slots + first)) continue;
        for (uint32_t i = first; i < MIN(first + SLOTS_AT_ONCE, slots); i++)
            move_value(game, &game->slots[i]);
    }
    for (int pile = 0; pile < PILES; pile++)
        for (uint32_t i = 0; i < state->piled[pile]; i++) move_value(game, &game->piles[pile][i]);
    /* Waiting in proportion to the work keeps its share of the time small. */
    state->heap_tidy_at = MIN(2 * state->heap_used + slots + HEAP_FIRST_TIDY, HEAP_LIMIT);
    return state->heap_used < HEAP_LIMIT ? NO_TROUBLE : PAST_HEAP;
}

Trouble heap_make_room(Game *game) { return heap_is_due(game) ? tidy(game) : NO_TROUBLE; }

static Value new_list(Game *game, uint32_t room) {
    uint32_t at = game->state.heap_used;
    game->heap[at] = header_of(0, room);
    game->state.heap_used += room + 1;
    return value_tagged(TAG_LIST, at);
}

static Value sealed(const Game *game, Value list) {
    return (uint32_t)game->heap[value_index(list)].bits ? list : value_number(0);
}

static void append_all(Game *game, Value list, List more) {
    Value *header = game->heap + value_index(list);
    memcpy(header + 1 + (uint32_t)header->bits, more.members, more.length * sizeof(Value));
    header->bits += more.length;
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

static Trouble join(Game *game, Value *result, Value left, Value right) {
    uint32_t at = game->state.heap_used;
    Printer printer = {(char *)(game->heap + at + 1), 0, LIMIT_STRING_BYTES};
    if (!print_value(&printer, game, left) || !print_value(&printer, game, right))
        return PAST_STRING_BYTES;
    uint32_t room = (uint32_t)(printer.length / sizeof(Value) + 1);
    game->heap[at] = header_of((uint32_t)printer.length, room);
    game->state.heap_used += room + 1;
    *result = value_tagged(TAG_STRING, at);
    return NO_TROUBLE;
}

static bool equals_only_itself(Value value) {
    return value_is(value, TAG_ENTITY) || value_is(value, TAG_SYMBOL);
}

static inline bool has(const Game *game, List list, Value wanted) {
    if (equals_only_itself(wanted)) {
        for (uint32_t i = 0; i < list.length; i++)
            if (list.members[i].bits == wanted.bits) return true;
        return false;
    }
    for (uint32_t i = 0; i < list.length; i++)
        if (values_equal(game, list.members[i], wanted)) return true;
    return false;
}

static bool ranks_before(const Value *keys, uint64_t left, uint64_t right) {
    double ours = keys[left].number, theirs = keys[right].number;
    return ours > theirs || (ours == theirs && left < right);
}

/* A Shell sort of positions, which needs no memory besides the result. */
static Trouble sort(Game *game, Value *result, List list, List keys) {
    for (uint32_t i = 0; i < keys.length; i++)
        if (!value_is_number(keys.members[i])) return FAULT_NOT_A_NUMBER;
    Value sorted = new_list(game, list.length);
    for (uint32_t i = 0; i < list.length; i++) list_append(game, sorted, (Value){.bits = i});
    Value *order = game->heap + value_index(sorted) + 1;
    for (uint32_t gap = list.length; gap > 1;) {
        gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
        for (uint32_t i = gap; i < list.length; i++) {
            Value moving = order[i];
            uint32_t at = i;
            for (; at >= gap && ranks_before(keys.members, moving.bits, order[at - gap].bits);
                 at -= gap)
                order[at] = order[at - gap];
            order[at] = moving;
        }
    }
    for (uint32_t i = 0; i < list.length; i++) order[i] = list.members[order[i].bits];
    *result = sealed(game, sorted);
    return NO_TROUBLE;
}

static Trouble joined_lists(Game *game, Value *result, List front, List back) {
    if (front.length + back.length > LIMIT_LIST_LENGTH) return PAST_LIST_LENGTH;
    Value list = new_list(game, front.length + back.length);
    append_all(game, list, front);
    append_all(game, list, back);
    *result = sealed(game, list);
    return NO_TROUBLE;
}

static Value without(Game *game, List list, List unwanted) {
    Value rest = new_list(game, list.length);
    Value *header = game->heap + value_index(rest), *next = header + 1;
    if (unwanted.length == 1 && equals_only_itself(*unwanted.members)) {
        for (uint64_t i = 0, bits = unwanted.members->bits; i < list.length; i++) {
            *next = list.members[i];
            next += list.members[i].bits != bits;
        }
    } else {
        for (uint32_t i = 0; i < list.length; i++)
            if (!has(game, unwanted, list.members[i])) *next++ = list.members[i];
    }
    *header = header_of((uint32_t)(next - header - 1), list.length);
    return sealed(game, rest);
}

static Trouble by_position(Game *game, Op op, Value *result, List list, Value position) {
    if (!value_is_number(position)) return FAULT_NOT_A_NUMBER;
    double n = position.number;
    if (op == OP_ITEM) {
        bool inside = n >= 1 && n < list.length + 1.0;
        *result = inside ? list.members[(uint32_t)n - 1] : value_number(0);
        return NO_TROUBLE;
    }
    list.length = (uint32_t)CLAMP(n, 0, list.length);
    return joined_lists(game, result, list, (List){list.members, 0});
}

Trouble heap_operate(Game *game, Op op, int32_t a, int32_t b, int32_t c) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots, *result = &slots[a];
    if (op == OP_JOIN) return join(game, result, slots[b], slots[c]);
    if (op == OP_SEAL) {
        /* The newest list gives back the room that it did not need. */
        Value *header = game->heap + value_index(*result);
        uint32_t length = (uint32_t)header->bits, room = (uint32_t)(header->bits >> 32);
        if (value_index(*result) + 1 + room == game->state.heap_used)
            game->state.heap_used -= room - length;
        *header = header_of(length, length);
        *result = sealed(game, *result);
        return NO_TROUBLE;
    }
    List list, other;
    if (!list_view(game, slots[b], &list)) return FAULT_NOT_A_LIST;
    if (op == OP_ITEM || op == OP_TAKE) return by_position(game, op, result, list, slots[c]);
    if (!list_view(game, slots[c], &other) || (op == OP_INCLUDE && other.length == 0))
        other = (List){&slots[c], 1};
    /* Long lists count as many steps, so that no turn can go on for hours. */
    uint64_t work = (uint64_t)list.length * (op == OP_WITHOUT ? other.length : 1) / 64;
    if (work > (uint64_t)game->state.steps_left) return PAST_STEPS;
    game->state.steps_left -= (int32_t)work;
    switch (op) {
    case OP_LIST: *result = new_list(game, list.length); break;
    case OP_HAS: *result = value_number(has(game, list, slots[c])); break;
    case OP_WITHOUT: *result = without(game, list, other); break;
    case OP_SORT: return sort(game, result, list, other);
    default: return joined_lists(game, result, list, other);
    }
    return NO_TROUBLE;
}

static bool stays_behind(Value value) {
    return value_is(value, TAG_ENTITY) && value.bits != value_entity(value_row(value), 0).bits;
}

static Trouble inherit_member(Game *game, Value *value) {
    if (stays_behind(*value)) *value = value_number(0);
    if (!value_is(*value, TAG_STRING)) return NO_TROUBLE;
    const Value *old = game->previous->heap + value_index(*value);
    uint32_t size = (uint32_t)(old->bits >> 32) + 1;
    if (game->state.heap_used + size > HEAP_LIMIT) return PAST_HEAP;
    memcpy(game->heap + game->state.heap_used, old, size * sizeof(Value));
    *value = value_tagged(TAG_STRING, game->state.heap_used);
    game->state.heap_used += size;
    return NO_TROUBLE;
}

Trouble heap_inherit(Game *game, int32_t slot) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value value = game->previous->slots[slot];
    List old;
    if (value_is(value, TAG_LIST) && list_view(game->previous, value, &old)) {
        value = new_list(game, old.length);
        for (uint32_t i = 0; i < old.length; i++) {
            Value member = old.members[i];
            if (stays_behind(member)) continue;
            if (inherit_member(game, &member)) return PAST_HEAP;
            list_append(game, value, member);
        }
        value = sealed(game, value);
    } else if (inherit_member(game, &value)) {
        return PAST_HEAP;
    }
    game->slots[slot] = value;
    return NO_TROUBLE;
}
