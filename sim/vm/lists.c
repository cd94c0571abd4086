/* The instructions that make and search lists. A list never changes once it is finished, but one
 * that only adds to the end of another, or only drops its end, shares that one's members. */
#include "sim/vm/ops.h"

#include "sim/vm/heap.h"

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

Fault op_LIST(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value like = game->slots[at->b];
    if (!is_list_or_empty(like)) return FAULT_NOT_A_LIST;
    if (!charge(game, list_length(like))) return PAST_STEPS;
    game->slots[at->a] = heap_new_list(game, list_length(like));
    return NO_FAULT;
}

Fault op_SEAL(Game *game, const Instruction *at) {
    Value *list = &game->slots[at->a], *header = game->heap + list_offset(*list);
    uint32_t length = (uint32_t)header->bits, room = (uint32_t)(header->bits >> 32);
    /* The newest list gives back the room that it did not need. */
    if (list_offset(*list) + 1 + room == game->state.heap_used) {
        game->state.heap_used -= room - length;
        *header = heap_header(length, length);
    }
    *list = list_finished(game, *list);
    return NO_FAULT;
}

Fault op_ITEM(Game *game, const Instruction *at) {
    List list;
    if (!list_view(game, game->slots[at->b], &list)) return FAULT_NOT_A_LIST;
    double n = game->slots[at->c].number;
    if (isnan(n)) return FAULT_NOT_A_NUMBER;
    bool inside = n >= 1 && n < list.length + 1.0;
    game->slots[at->a] = inside ? list.members[(uint32_t)n - 1] : value_number(0);
    return NO_FAULT;
}

/* Lists are read and copied a group of members at a time, so that the few lengths that most lists
 * have take the same branches. The heap has room for that past any list. */
enum { GROUP = 8 };

/* Writes up to a group past the end, so it is only for the newest list. */
static inline void copy_members(Value *to, List from) {
    uint32_t done = 0;
    do {
        Value group[GROUP];
        memcpy(group, from.members + done, sizeof group);
        memcpy(to + done, group, sizeof group);
    } while ((done += GROUP) < from.length);
}

/* `back` may be a single value that is not in the heap. */
static inline Value joined(Game *game, List front, List back, uint32_t spare) {
    uint32_t length = front.length + back.length;
    if (!length) return value_number(0);
    Value list = heap_new_list(game, length + spare);
    Value *header = game->heap + list_offset(list);
    header->bits += length;
    copy_members(header + 1, front);
    if (back.length == 1)
        header[length] = *back.members;
    else
        copy_members(header + 1 + front.length, back);
    list.bits += length;
    return list;
}

Fault op_TAKE(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value whole = game->slots[at->b], *result = &game->slots[at->a];
    List list;
    if (!list_view(game, whole, &list)) return FAULT_NOT_A_LIST;
    double n = game->slots[at->c].number;
    if (isnan(n)) return FAULT_NOT_A_NUMBER;
    uint32_t kept = MIN((uint32_t)CLAMP(n, 0, LIMIT_LIST_LENGTH), list.length);
    if (kept && (uint32_t)list.members[-1].bits - kept <= MOST_HIDDEN_MEMBERS)
        result->bits = whole.bits - (list.length - kept);
    else
        *result = joined(game, (List){list.members, kept}, (List){list.members, 0}, 0);
    return NO_FAULT;
}

/* Room to grow into, so that adding members one at a time takes constant time on average. */
static uint32_t spare_room(uint32_t length) { return length / 4 + 4; }

static inline Fault extend(Game *game, Value *result, Value front, List back) {
    List list;
    if (!list_view(game, front, &list)) return FAULT_NOT_A_LIST;
    if (!charge(game, list.length)) return PAST_STEPS;
    uint32_t length = list.length + back.length;
    if (length > LIMIT_LIST_LENGTH) return PAST_LIST_LENGTH;
    Value *header = game->heap + list_offset(front);
    if (value_is(front, TAG_LIST) && (uint32_t)header->bits == list.length &&
        header->bits >> 32 >= length) {
        for (uint32_t i = 0; i < back.length; i++) header[1 + list.length + i] = back.members[i];
        header->bits += back.length;
        result->bits = front.bits + back.length;
    } else {
        *result = joined(game, list, back, spare_room(length));
    }
    return NO_FAULT;
}

Fault lists_with(Game *game, int32_t result, int32_t list, int32_t more) {
    /* Nearly always, one entity is added to a list that has room for it. */
    Value front = game->slots[list], member = game->slots[more];
    if (value_is(front, TAG_LIST) && value_is(member, TAG_ENTITY)) {
        Value *header = game->heap + list_offset(front);
        uint32_t length = list_length(front);
        if ((uint32_t)header->bits == length && header->bits >> 32 > length &&
            length < LIMIT_LIST_LENGTH && charge(game, length)) {
            header[(uint32_t)++header->bits] = member;
            game->slots[result].bits = front.bits + 1;
            return NO_FAULT;
        }
    }
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots;
    return extend(game, &slots[result], slots[list], members_of(game, &slots[more]));
}

Fault op_WITH(Game *game, const Instruction *at) { return lists_with(game, at->a, at->b, at->c); }

Fault op_INCLUDE(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots, *more = &slots[at->c];
    return extend(game, &slots[at->a], slots[at->b],
                  value_is_list(*more) ? members_of(game, more) : (List){more, 1});
}

static inline bool has(const Game *game, List list, Value wanted) {
    for (uint32_t i = 0; i < list.length; i++)
        if (values_equal(game, list.members[i], wanted)) return true;
    return false;
}

/* The first position from `first` on that has these bits, or the list's length. */
static ALWAYS_INLINE uint64_t find_bits(List list, uint64_t first, uint64_t bits) {
    uint64_t found = list.length, end = (list.length - first + GROUP - 1) / GROUP * GROUP;
#pragma omp simd reduction(min : found)
    for (uint64_t i = 0; i < end; i++)
        found = MIN(found, list.members[first + i].bits == bits ? first + i : UINT64_MAX);
    return found;
}

WITH_VECTORS Fault op_HAS(Game *game, const Instruction *at) {
    List list;
    if (!list_view(game, game->slots[at->b], &list)) return FAULT_NOT_A_LIST;
    if (!charge(game, list.length)) return PAST_STEPS;
    Value wanted = game->slots[at->c];
    game->slots[at->a] =
        value_number(equals_only_itself(wanted) ? find_bits(list, 0, wanted.bits) < list.length
                                                : has(game, list, wanted));
    return NO_FAULT;
}

/* For a long list, as when an entity is removed. Returns the end of what it has written. */
WITH_VECTORS static Value *copy_but_one(Value *to, List list, Value unwanted) {
    for (uint64_t first = 0; first < list.length;) {
        uint64_t found = find_bits(list, first, unwanted.bits);
        copy_members(to, (List){list.members + first, (uint32_t)(found - first)});
        to += found - first;
        first = found + 1;
    }
    return to;
}

/* Entities and symbols differ in their low bits, so a bit for each value of those (a Bloom filter)
 * rules out nearly every member that is wanted. */
static Value *copy_but_some(const Game *game, Value *to, List list, List unwanted) {
    uint64_t filter = 0;
    for (const Value *one = unwanted.members; one < unwanted.members + unwanted.length; one++)
        filter |= equals_only_itself(*one) ? UINT64_C(1) << one->bits % 64 : UINT64_MAX;
    for (const Value *member = list.members; member < list.members + list.length; member++)
        if (!(filter >> member->bits % 64 & 1) || !has(game, unwanted, *member)) *to++ = *member;
    return to;
}

static Value without(Game *game, List list, List unwanted) {
    Value rest = heap_new_list(game, list.length + spare_room(list.length));
    Value *header = game->heap + list_offset(rest), *first = header + 1, *end = first;
    if (unwanted.length != 1 || !equals_only_itself(*unwanted.members)) {
        end = copy_but_some(game, first, list, unwanted);
    } else if (list.length > 2 * GROUP) {
        end = copy_but_one(first, list, *unwanted.members);
    } else {
        for (uint64_t i = 0, bits = unwanted.members->bits; i < list.length; i++) {
            *end = list.members[i];
            end += list.members[i].bits != bits;
        }
    }
    header->bits += (uint64_t)(end - first);
    return list_finished(game, rest);
}

Fault lists_without(Game *game, int32_t result, int32_t list, int32_t unwanted) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value *slots = game->slots;
    List members, others = members_of(game, &slots[unwanted]);
    if (!list_view(game, slots[list], &members)) return FAULT_NOT_A_LIST;
    if (!charge(game, (uint64_t)members.length * others.length)) return PAST_STEPS;
    slots[result] = without(game, members, others);
    return NO_FAULT;
}

Fault op_WITHOUT(Game *game, const Instruction *at) {
    return lists_without(game, at->a, at->b, at->c);
}

static bool ranks_before(const Value *keys, uint64_t left, uint64_t right) {
    double ours = keys[left].number, theirs = keys[right].number;
    return ours > theirs || (ours == theirs && left < right);
}

/* Each member's place is the number that rank before it. That takes no branch, so for a short list
 * it is quicker than any sort that compares fewer pairs. */
WITH_VECTORS static void sort_short(Value *sorted, List list, const Value *keys) {
    for (uint64_t i = 0; i < list.length; i++) {
        uint64_t place = 0;
        double key = keys[i].number;
        for (uint64_t first = 0; first < list.length; first += GROUP)
#pragma omp simd reduction(+ : place)
            for (uint64_t j = first; j < first + GROUP; j++)
                place += (uint64_t)(((keys[j].number > key) | ((keys[j].number == key) & (j < i))) &
                                    (j < list.length));
        sorted[place] = list.members[i];
    }
}

/* A Shell sort of positions, which needs no memory besides the result. */
static void sort_long(Value *order, List list, const Value *keys) {
    for (uint32_t i = 0; i < list.length; i++) order[i].bits = i;
    for (uint32_t gap = list.length; gap > 1;) {
        gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
        for (uint32_t i = gap; i < list.length; i++) {
            Value moving = order[i];
            uint32_t to = i;
            for (; to >= gap && ranks_before(keys, moving.bits, order[to - gap].bits); to -= gap)
                order[to] = order[to - gap];
            order[to] = moving;
        }
    }
    for (uint32_t i = 0; i < list.length; i++) order[i] = list.members[order[i].bits];
}

Fault op_SORT(Game *game, const Instruction *at) {
    enum { SHORT_LIST = 48 };
    if (heap_make_room(game)) return PAST_HEAP;
    List list, keys;
    list_view(game, game->slots[at->b], &list);
    list_view(game, game->slots[at->c], &keys);
    g_assert(list.length == keys.length); /* The compiler builds the two side by side. */
    if (!charge(game, list.length)) return PAST_STEPS;
    Value sorted = heap_new_list(game, list.length), *header = game->heap + list_offset(sorted);
    (list.length <= SHORT_LIST ? sort_short : sort_long)(header + 1, list, keys.members);
    header->bits += list.length;
    game->slots[at->a] = list_finished(game, sorted);
    return NO_FAULT;
}
