/* Set operations on sparse bit sets. Each walks the 32-bit blocks of its operands in rising
 * order, or leaves a set that keeps its own order to set_order.c. */
#include "model/value/set_algebra.h"

#include "model/value/set_order.h"

static int32_t last_item(Value part) {
    return (int32_t)(set_block(part) + 1) * SET_BLOCK_ITEMS - 1 - __builtin_clz(set_members(part));
}

static const SetFamily *family_of(const Sets *sets, Value part) {
    return &sets->families[sets->block_families[set_block(part)]];
}

/* A population count. Where the C compiler may not assume an instruction for it, this is quicker
 * than the library call. */
static int32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24);
}

int32_t set_count(const HeapView *view, Value set) {
    int32_t count = 0;
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++)
        count += count_bits(set_members(*parts.at));
    return count;
}

bool set_equal(const HeapView *view, Value left, Value right) {
    Parts ours = heap_view_parts(view, &left), theirs = heap_view_parts(view, &right);
    if (!set_members(*ours.at)) return !set_members(*theirs.at);
    if (view->sets->keep_order)
        return set_count(view, left) == set_count(view, right) &&
               ordered_includes(view, left, right);
    if (ours.end - ours.at != theirs.end - theirs.at) return false;
    for (; ours.at < ours.end; ours.at++, theirs.at++)
        if (ours.at->bits != theirs.at->bits) return false;
    return true;
}

/* The members in that block. Calls must ask for rising blocks. */
static uint32_t members_in(Parts *parts, uint32_t block) {
    while (parts->at < parts->end && set_block(*parts->at) < block) parts->at++;
    return parts->at < parts->end && set_block(*parts->at) == block ? set_members(*parts->at) : 0;
}

bool set_contains(const HeapView *view, Value left, Value right) {
    Parts ours = heap_view_parts(view, &left), wanted = heap_view_parts(view, &right);
    if (!set_members(*wanted.at)) return false;
    if (view->sets->keep_order) return ordered_includes(view, left, right);
    for (; wanted.at < wanted.end; wanted.at++)
        if (set_members(*wanted.at) & ~members_in(&ours, set_block(*wanted.at))) return false;
    return true;
}

int32_t set_lowest(const HeapView *view, Value set) {
    const SetItem *items = view->sets->items;
    int32_t best = -1;
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        if (!set_members(*parts.at)) break;
        int32_t item = set_first_item(*parts.at, set_members(*parts.at));
        if (best < 0 || items[item].number < items[best].number) best = item;
    }
    return best;
}

int32_t set_highest(const HeapView *view, Value set) {
    if (view->sets->keep_order) return ordered_highest(view, set);
    const SetItem *items = view->sets->items;
    int32_t best = -1;
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        if (!set_members(*parts.at)) break;
        int32_t item = last_item(*parts.at);
        if (best < 0 || items[item].number > items[best].number) best = item;
    }
    return best;
}

static int32_t nth_of_ordered(const HeapView *view, Value set, int32_t n) {
    Parts parts = heap_view_parts(view, &set);
    for (uint32_t block = 1; block < (uint32_t)view->sets->block_count; block++) {
        uint32_t members = ordered_members_in(parts, block);
        if (n < count_bits(members)) return ordered_nth(view, set_of(block, members), n);
        n -= count_bits(members);
    }
    return -1;
}

int32_t set_nth(const HeapView *view, Value set, int32_t n) {
    if (view->sets->keep_order) return nth_of_ordered(view, set, n);
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        uint32_t members = set_members(*parts.at);
        if (n < count_bits(members)) {
            for (; n > 0; n--) members &= members - 1;
            return set_first_item(*parts.at, members);
        }
        n -= count_bits(members);
    }
    return -1;
}

static bool comes_before(const SetItem *items, int32_t one, int32_t other) {
    return items[one].number < items[other].number ||
           (items[one].number == items[other].number && one < other);
}

int32_t set_next(const HeapView *view, Value set, int32_t item) {
    const SetItem *items = view->sets->items;
    int32_t best = -1;
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        uint32_t members = set_members(*parts.at);
        if (!members || (item >= 0 && !comes_before(items, item, last_item(*parts.at)))) continue;
        while (item >= 0 && !comes_before(items, item, set_first_item(*parts.at, members)))
            members &= members - 1;
        int32_t next = set_first_item(*parts.at, members);
        if (best < 0 || comes_before(items, next, best)) best = next;
    }
    return best;
}

int32_t family_item(const Sets *sets, int32_t family, int32_t number) {
    const SetFamily *of = &sets->families[family];
    int32_t low = of->first_block * SET_BLOCK_ITEMS, end = low + of->item_count;
    if (of->consecutive) {
        int64_t item = (int64_t)low + number - sets->items[low].number;
        return item >= low && item < end ? (int32_t)item : -1;
    }
    for (int32_t high = end; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (sets->items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && sets->items[low].number == number ? low : -1;
}

/* A set that is being written, block after block, where the heap's next list would lie. */
typedef struct {
    Value *parts;
    uint32_t count;
} Making;

static Making begin_set(const HeapView *view) { return (Making){heap_view_next(view), 0}; }

static void add_members(Making *making, uint32_t block, uint32_t members) {
    if (members) making->parts[making->count++] = set_of(block, members);
}

static Value made(const HeapView *view, Making making) { return set_written(view, making.count); }

Value set_emptied(const HeapView *view, Value set) {
    if (view->sets->keep_order) return ordered_emptied(view, set);
    Making making = begin_set(view);
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        Value origin = set_of((uint32_t)family_of(view->sets, *parts.at)->first_block, 0);
        if (!making.count || making.parts[making.count - 1].bits != origin.bits)
            making.parts[making.count++] = origin;
    }
    return made(view, making);
}

Value set_union(const HeapView *view, Value left, Value right) {
    Parts ours = heap_view_parts(view, &left), theirs = heap_view_parts(view, &right);
    if (!set_members(*theirs.at)) return left;
    if (!set_members(*ours.at)) return right;
    if (view->sets->keep_order) return ordered_union(view, left, right);
    Making making = begin_set(view);
    while (ours.at < ours.end || theirs.at < theirs.end) {
        uint32_t mine = ours.at < ours.end ? set_block(*ours.at) : UINT32_MAX;
        uint32_t yours = theirs.at < theirs.end ? set_block(*theirs.at) : UINT32_MAX;
        uint64_t bits = mine <= yours ? ours.at++->bits : 0;
        making.parts[making.count++].bits = bits | (yours <= mine ? theirs.at++->bits : 0);
    }
    return made(view, making);
}

/* The members of `left` that are in `right`, or with every bit of `flip` set those that are not. */
static Value filtered(const HeapView *view, Value left, Value right, uint32_t flip) {
    if (view->sets->keep_order) return ordered_filter(view, left, right, flip);
    Parts theirs = heap_view_parts(view, &right);
    Making making = begin_set(view);
    for (Parts ours = heap_view_parts(view, &left); ours.at < ours.end; ours.at++) {
        uint32_t block = set_block(*ours.at);
        add_members(&making, block, set_members(*ours.at) & (members_in(&theirs, block) ^ flip));
    }
    return made(view, making);
}

Value set_without(const HeapView *view, Value left, Value right) {
    if (set_is_empty(view, left)) return left;
    Value rest = filtered(view, left, right, UINT32_MAX);
    return rest.bits != SET_NOTHING.bits ? rest : set_emptied(view, left);
}

Value set_intersection(const HeapView *view, Value left, Value right) {
    return filtered(view, left, right, 0);
}

static Value origins_without(const HeapView *view, Value set, Value unwanted) {
    if (view->sets->keep_order) return ordered_origins_without(view, set, unwanted);
    Parts theirs = heap_view_parts(view, &unwanted);
    Making making = begin_set(view);
    const SetFamily *done = NULL;
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        const SetFamily *family = family_of(view->sets, *parts.at);
        if (family == done) continue;
        done = family;
        uint32_t block = (uint32_t)family->first_block;
        for (int32_t left = family->item_count; left > 0; left -= SET_BLOCK_ITEMS, block++) {
            uint32_t all = left < SET_BLOCK_ITEMS ? (1U << left) - 1 : UINT32_MAX;
            add_members(&making, block, all & ~members_in(&theirs, block));
        }
    }
    return made(view, making);
}

Value set_all(const HeapView *view, Value set) { return origins_without(view, set, SET_NOTHING); }

Value set_inverse(const HeapView *view, Value set) { return origins_without(view, set, set); }

/* Items nearly always come in rising order, so the search from the end is short. */
static void add_item(Making *making, int32_t item) {
    Value part = set_of_item(item);
    uint32_t at = making->count;
    while (at > 0 && set_block(making->parts[at - 1]) > set_block(part)) at--;
    if (at > 0 && set_block(making->parts[at - 1]) == set_block(part)) {
        making->parts[at - 1].bits |= part.bits;
        return;
    }
    for (uint32_t i = making->count++; i > at; i--) making->parts[i] = making->parts[i - 1];
    making->parts[at] = part;
}

Value set_shifted(const HeapView *view, Value set, int32_t by) {
    if (view->sets->keep_order) return ordered_shifted(view, set, by);
    const Sets *sets = view->sets;
    Making making = begin_set(view);
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        int32_t family = sets->block_families[set_block(*parts.at)];
        for (uint32_t members = set_members(*parts.at); members; members &= members - 1) {
            uint32_t number = (uint32_t)sets->items[set_first_item(*parts.at, members)].number;
            int32_t item = family_item(sets, family, (int32_t)(number + (uint32_t)by));
            if (item >= 0) add_item(&making, item);
        }
    }
    return made(view, making);
}

Value set_between(const HeapView *view, Value set, int32_t low, int32_t high) {
    if (view->sets->keep_order) return ordered_between(view, set, low, high);
    Making making = begin_set(view);
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++) {
        uint32_t kept = 0;
        for (uint32_t members = set_members(*parts.at); members; members &= members - 1) {
            int32_t number = view->sets->items[set_first_item(*parts.at, members)].number;
            if (number >= low && number <= high) kept |= members & (0 - members);
        }
        add_members(&making, set_block(*parts.at), kept);
    }
    return made(view, making);
}
