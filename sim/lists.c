/* The instructions that make and search lists. A list never changes once it is finished, but one
 * that only adds to the end of another, or only drops its end, shares that one's members. */
#include "sim/lists.h"

#include "sim/heap.h"
#include "sim/ops.h"

#include <string.h>

enum {
    MEMBERS_IN_A_STEP = 64,
    /* A list that shares a longer one's members keeps them all alive, so it may drop only a few. */
    MOST_HIDDEN_MEMBERS = 32,
};

/* Long lists count as many steps, so that no turn can go on for hours. */
static inline bool charge(Game *game, uint64_t members) {
    uint64_t steps = members / MEMBERS_IN_A_STEP;
    if (steps > (uint64_t)game->state.steps_left) return false;
    game->state.steps_left -= (int32_t)steps;
    return true;
}

/* A value that is no list stands for a list of itself. */
static inline List members_of(const Game *game, const Value *value) {
    List list;
    return list_view(game, *value, &list) ? list : (List){value, 1};
}

Trouble op_LIST(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value like = game->slots[at->b];
    if (!is_list_or_empty(like)) return FAULT_NOT_A_LIST;
    if (!charge(game, list_length(like))) return PAST_STEPS;
    game->slots[at->a] = heap_new_list(game, list_length(like));
    return NO_TROUBLE;
}

Trouble op_SEAL(Game *game, const Instruction *at) {
    Value *list = &game->slots[at->a], *header = game->heap + list_offset(*list);
    uint32_t length = (uint32_t)header->bits, room = (uint32_t)(header->bits >> 32);
    /* The newest list gives back the room that it did not need. */
    if (list_offset(*list) + 1 + room == game->state.heap_used) {
        game->state.heap_used -= room - length;
        *header = heap_header(length, length);
    }
    *list = list_finished(game, *list);
    return NO_TROUBLE;
}

Trouble op_ITEM(Game *game, const Instruction *at) {
    List list;
    if (!list_view(game, game->slots[at->b], &list)) return FAULT_NOT_A_LIST;
    double n = game->slots[at->c].number;
    if (isnan(n)) return FAULT_NOT_A_NUMBER;
    bool inside = n >= 1 && n < list.length + 1.0;
    game->slots[at->a] = inside ? list.members[(uint32_t)n - 1] : value_number(0);
    return NO_TROUBLE;
}

/* Most lists are a few members, for which this is quicker than a call to memcpy. */
static inline void copy_members(Value *to, List from) {
    enum { FEW = 4 };
    if (from.length > FEW) {
        memcpy(to, from.members, from.length * sizeof(Value));
        return;
    }
    for (uint32_t i = 0; i < from.length; i++) {
        to[i] = from.members[i];
        __asm__(""); /* This keeps the compiler from turning the loop back into a call. */
    }
}

static inline Value joined(Game *game, List front, List back, uint32_t spare) {
    uint32_t length = front.length + back.length;
    if (!length) return value_number(0);
    Value list = heap_new_list(game, length + spare);
    Value *header = game->heap + list_offset(list);
    header->bits += length;
    copy_members(header + 1, front);
    copy_members(header + 1 + front.length, back);
    list.bits += length;
    return list;
}

Trouble op_TAKE(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value whole = game->slots[at->b], *result = &game->slots[at->a];
    List list;
    if (!list_view(game, whole, &list)) return FAULT_NOT_A_LIST;
    double n = game->slots[at->c].number;
    if (isnan(n)) return FAULT_NOT_A_NUMBER;
    uint32_t kept = (uint32_t)CLAMP(n, 0, list.length);
    if (kept && (uint32_t)list.members[-1].bits - kept <= MOST_HIDDEN_MEMBERS)
        result->bits = whole.bits - (list.length - kept);
    else
        *result = joined(game, (List){list.members, kept}, (List){list.members, 0}, 0);
    return NO_TROUBLE;
}

/* Room to grow into, so that adding members one at a time takes constant time on average. */
static uint32_t spare_room(uint32_t length) { return length / 4 + 4; }

static inline Trouble extend(Game *game, Value *result, Value front, List back) {
    List list;
    if (!list_view(game, front, &list)) return FAULT_NOT_A_LIST;
    if (!charge(game, list.length)) return PAST_STEPS;
    uint32_t length = list.length + back.length;
    if (length > LIMIT_LIST_LENGTH) return PAST_LIST_LENGTH;
    Value *header = game->heap + list_offset(front);
    if (value_is(front, TAG_LIST) && (uint32_t)header->bits == list.length &&
        header->bits >> 32 >= length) {
        copy_members(header + 1 + list.length, back);
        header->bits += back.length;
        result->bits = front.bits + back.length;
    } else {
        *result = joined(game, list, back, spare_room(length));
    }
    return NO_TROUBLE;
}

Trouble lists_with(Game *game, int32_t result, int32_t list, int32_t more) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots;
    return extend(game, &slots[result], slots[list], members_of(game, &slots[more]));
}

Trouble op_WITH(Game *game, const Instruction *at) { return lists_with(game, at->a, at->b, at->c); }

Trouble op_INCLUDE(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots, *more = &slots[at->c];
    return extend(game, &slots[at->a], slots[at->b],
                  value_is_list(*more) ? members_of(game, more) : (List){more, 1});
}

/* The position of the first such member, or the list's length. */
static inline uint32_t position_of(const Game *game, List list, Value wanted) {
    uint32_t at = 0;
    if (equals_only_itself(wanted))
        while (at < list.length && list.members[at].bits != wanted.bits) at++;
    else
        while (at < list.length && !values_equal(game, list.members[at], wanted)) at++;
    return at;
}

Trouble op_HAS(Game *game, const Instruction *at) {
    List list;
    if (!list_view(game, game->slots[at->b], &list)) return FAULT_NOT_A_LIST;
    if (!charge(game, list.length)) return PAST_STEPS;
    game->slots[at->a] = value_number(position_of(game, list, game->slots[at->c]) < list.length);
    return NO_TROUBLE;
}

WITH_VECTORS static uint32_t occurrences(const Value *members, size_t length, uint64_t bits,
                                         size_t *position) {
    uint64_t count = 0, sum = 0;
#pragma omp simd reduction(+ : count, sum)
    for (size_t i = 0; i < length; i++) {
        count += members[i].bits == bits;
        sum += members[i].bits == bits ? i : 0;
    }
    *position = sum;
    return (uint32_t)count;
}

/* A one-word Bloom filter: a value whose bit is clear equals none of the list's members. */
static uint64_t filter_of(List list) {
    uint64_t filter = 0;
    for (uint32_t i = 0; i < list.length; i++)
        filter |= equals_only_itself(list.members[i]) ? UINT64_C(1) << list.members[i].bits % 64
                                                      : UINT64_MAX;
    return filter;
}

static Value without(Game *game, Value whole, List list, List unwanted) {
    enum { LONG_LIST = 16 };
    size_t at;
    if (list.length >= LONG_LIST && unwanted.length == 1 && equals_only_itself(*unwanted.members)) {
        uint32_t count = occurrences(list.members, list.length, unwanted.members->bits, &at);
        if (count == 0) return whole;
        if (count == 1)
            return joined(game, (List){list.members, (uint32_t)at},
                          (List){list.members + at + 1, list.length - (uint32_t)at - 1},
                          spare_room(list.length));
    }
    Value rest = heap_new_list(game, list.length);
    Value *header = game->heap + list_offset(rest), *next = header + 1;
    uint64_t filter = filter_of(unwanted);
    for (const Value *member = list.members; member < list.members + list.length; member++)
        if (!(filter >> member->bits % 64 & 1) ||
            position_of(game, unwanted, *member) == unwanted.length)
            *next++ = *member;
    header->bits += (uint64_t)(next - header - 1);
    return list_finished(game, rest);
}

Trouble lists_without(Game *game, int32_t result, int32_t list, int32_t unwanted) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots;
    List members, others = members_of(game, &slots[unwanted]);
    if (!list_view(game, slots[list], &members)) return FAULT_NOT_A_LIST;
    if (!charge(game, (uint64_t)members.length * others.length)) return PAST_STEPS;
    slots[result] = without(game, slots[list], members, others);
    return NO_TROUBLE;
}

Trouble op_WITHOUT(Game *game, const Instruction *at) {
    return lists_without(game, at->a, at->b, at->c);
}

static bool ranks_before(const Value *keys, uint64_t left, uint64_t right) {
    double ours = keys[left].number, theirs = keys[right].number;
    return ours > theirs || (ours == theirs && left < right);
}

/* A Shell sort of positions, which needs no memory besides the result. */
Trouble op_SORT(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    List list, keys;
    list_view(game, game->slots[at->b], &list);
    list_view(game, game->slots[at->c], &keys);
    g_assert(list.length == keys.length); /* The compiler builds the two side by side. */
    if (!charge(game, list.length)) return PAST_STEPS;
    Value sorted = heap_new_list(game, list.length);
    for (uint32_t i = 0; i < list.length; i++) list_append(game, sorted, (Value){.bits = i});
    Value *order = game->heap + list_offset(sorted) + 1;
    for (uint32_t gap = list.length; gap > 1;) {
        gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
        for (uint32_t i = gap; i < list.length; i++) {
            Value moving = order[i];
            uint32_t to = i;
            for (; to >= gap && ranks_before(keys.members, moving.bits, order[to - gap].bits);
                 to -= gap)
                order[to] = order[to - gap];
            order[to] = moving;
        }
    }
    for (uint32_t i = 0; i < list.length; i++) order[i] = list.members[order[i].bits];
    game->slots[at->a] = list_finished(game, sorted);
    return NO_TROUBLE;
}
