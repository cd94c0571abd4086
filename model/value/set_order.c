/* Set operations that keep order as inkle's engine does, whose lists are dictionaries that are gone
 * through in the order of insertion. A set is a series of runs, and membership is a linear search
 * of them. */
#include "model/value/set_order.h"

#include "model/value/set_algebra.h"

#define EACH_PART(parts, part) for (const Value *part = (parts).at; (part) < (parts).end; (part)++)
/* `rest` is the members of the part from the present one on. */
#define EACH_MEMBER(part, rest) for (uint32_t rest = set_members(part); rest; (rest) &= (rest)-1)

/* A run joins the one before it if it goes on rising in the same block. */
static uint32_t append_run(Value *parts, uint32_t count, uint32_t block, uint32_t members) {
    if (!members) return count;
    uint32_t lowest = members & (0 - members);
    if (count && set_block(parts[count - 1]) == block && set_members(parts[count - 1]) < lowest) {
        parts[count - 1].bits |= members;
        return count;
    }
    parts[count] = set_of(block, members);
    return count + 1;
}

uint32_t ordered_append(Value *parts, uint32_t count, int32_t item) {
    Value part = set_of_item(item);
    return append_run(parts, count, set_block(part), set_members(part));
}

uint32_t ordered_members_in(Parts parts, uint32_t block) {
    uint32_t members = 0;
    EACH_PART(parts, part) members |= set_block(*part) == block ? set_members(*part) : 0;
    return members;
}

static bool has_item(Parts parts, int32_t item) {
    Value part = set_of_item(item);
    return ordered_members_in(parts, set_block(part)) & set_members(part);
}

bool ordered_includes(const HeapView *view, Value set, Value subset) {
    Parts ours = heap_view_parts(view, &set), wanted = heap_view_parts(view, &subset);
    EACH_PART(wanted, part) {
        if (set_members(*part) & ~ordered_members_in(ours, set_block(*part))) return false;
    }
    return true;
}

int32_t ordered_highest(const HeapView *view, Value set) {
    const SetItem *items = view->sets->items;
    Parts parts = heap_view_parts(view, &set);
    int32_t best = -1;
    EACH_PART(parts, part) EACH_MEMBER(*part, rest) {
        int32_t item = set_first_item(*part, rest);
        if (best < 0 || items[item].number > items[best].number) best = item;
    }
    return best;
}

int32_t ordered_nth(const HeapView *view, Value set, int32_t n) {
    Parts parts = heap_view_parts(view, &set);
    EACH_PART(parts, part) EACH_MEMBER(*part, rest) {
        if (n-- == 0) return set_first_item(*part, rest);
    }
    return -1;
}

/* Appends the members of `ours` that pass the filter to the set that is being written. */
static uint32_t append_filtered(const HeapView *view, uint32_t count, Parts ours, Parts theirs,
                                uint32_t flip) {
    EACH_PART(ours, part) {
        uint32_t block = set_block(*part);
        count = append_run(heap_view_next(view), count, block,
                           set_members(*part) & (ordered_members_in(theirs, block) ^ flip));
    }
    return count;
}

Value ordered_union(const HeapView *view, Value left, Value right) {
    Parts first = heap_view_parts(view, &left), second = heap_view_parts(view, &right);
    uint32_t count = 0;
    EACH_PART(first, part) heap_view_next(view)[count++] = *part;
    return set_written(view, append_filtered(view, count, second, first, UINT32_MAX));
}

Value ordered_filter(const HeapView *view, Value left, Value right, uint32_t flip) {
    return set_written(view, append_filtered(view, 0, heap_view_parts(view, &left),
                                             heap_view_parts(view, &right), flip));
}

/* The part's family, or NULL if an earlier part has the same. */
static const SetFamily *new_family(const Sets *sets, Parts parts, const Value *part) {
    int32_t family = sets->block_families[set_block(*part)];
    for (const Value *earlier = parts.at; earlier < part; earlier++)
        if (sets->block_families[set_block(*earlier)] == family) return NULL;
    return &sets->families[family];
}

Value ordered_origins_without(const HeapView *view, Value set, Value unwanted) {
    Parts parts = heap_view_parts(view, &set), theirs = heap_view_parts(view, &unwanted);
    uint32_t count = 0;
    EACH_PART(parts, part) {
        const SetFamily *family = new_family(view->sets, parts, part);
        for (int32_t i = 0; family && i < family->item_count; i++)
            if (!has_item(theirs, family->as_declared[i]))
                count = ordered_append(heap_view_next(view), count, family->as_declared[i]);
    }
    return set_written(view, count);
}

Value ordered_shifted(const HeapView *view, Value set, int32_t by) {
    const Sets *sets = view->sets;
    Parts parts = heap_view_parts(view, &set);
    Value *made = heap_view_next(view);
    uint32_t count = 0;
    EACH_PART(parts, part) EACH_MEMBER(*part, rest) {
        uint32_t number = (uint32_t)sets->items[set_first_item(*part, rest)].number + (uint32_t)by;
        int32_t item = family_item(sets, sets->block_families[set_block(*part)], (int32_t)number);
        if (item >= 0 && !has_item((Parts){made, made + count}, item))
            count = ordered_append(made, count, item);
    }
    return set_written(view, count);
}

Value ordered_between(const HeapView *view, Value set, int32_t low, int32_t high) {
    uint32_t count = 0;
    Parts parts = heap_view_parts(view, &set);
    EACH_PART(parts, part) EACH_MEMBER(*part, rest) {
        int32_t item = set_first_item(*part, rest), number = view->sets->items[item].number;
        if (number >= low && number <= high)
            count = ordered_append(heap_view_next(view), count, item);
    }
    return set_written(view, count);
}

Value ordered_emptied(const HeapView *view, Value set) {
    Parts parts = heap_view_parts(view, &set);
    uint32_t count = 0;
    EACH_PART(parts, part) {
        const SetFamily *family = new_family(view->sets, parts, part);
        if (family) heap_view_next(view)[count++] = set_of((uint32_t)family->first_block, 0);
    }
    return set_written(view, count);
}
