/* Converts typed values to untyped ones and back, looking up the items of sets by name. */
#include "model/value/convert.h"

#include "model/value/set_algebra.h"
#include "model/value/set_order.h"

#include <glib.h>

/* So that a float written as 0.1 equals an expression's 0.1. */
double plain_single(float single) {
    if (!isfinite(single)) return NAN;
    double scale = 1;
    for (int places = 0; places <= DBL_DIG; places++) {
        double rounded = rint((double)single * scale) / scale;
        if ((float)rounded == single) return rounded + 0.0;
        scale *= 10;
    }
    return (double)single;
}

static Misuse plain_set(const HeapView *view, Value set, Value *result) {
    if (set_count(view, set) > LIMIT_LIST_LENGTH) return MISUSE_LONG_LIST;
    Value *members = heap_view_next(view);
    uint32_t count = 0;
    for (int32_t item = -1; (item = set_next(view, set, item)) >= 0;)
        members[count++] = view->sets->items[item].symbol;
    *result = count ? heap_view_keep(view, TAG_LIST, count) : value_number(0);
    return MISUSE_NONE;
}

Misuse convert_to_untyped(const HeapView *view, Value typed, Value *result) {
    if (value_is_set(typed)) return plain_set(view, typed, result);
    if (value_is(typed, TAG_SINGLE))
        *result = isfinite(single_of(typed)) ? value_number(plain_single(single_of(typed))) : typed;
    else if (value_is(typed, TAG_PLACE))
        *result = value_tagged(TAG_TEXT, place_word(typed));
    else if (value_is_text(typed))
        *result = typed;
    else
        *result =
            value_number(value_is_number(typed) ? typed.number + 0.0 : value_is(typed, TAG_TRUE));
    return MISUSE_NONE;
}

static bool is_named(const char *name, const char *start, const char *end) {
    size_t length = (size_t)(end - start);
    return strlen(name) == length && g_ascii_strncasecmp(name, start, length) == 0;
}

static bool has_origin(const HeapView *view, Value set, int32_t family) {
    for (Parts parts = heap_view_parts(view, &set); parts.at < parts.end; parts.at++)
        if (view->sets->block_families[set_block(*parts.at)] == family) return true;
    return false;
}

/* "item" or "family.item". Where several fit, one of the old set's origins is meant. */
static int32_t item_named(const HeapView *view, Value old, const char *start, const char *end) {
    const char *dot = memchr(start, '.', (size_t)(end - start));
    int32_t found = -1;
    for (int32_t i = 1; i < view->sets->family_count; i++) {
        const SetFamily *family = &view->sets->families[i];
        if (dot && !is_named(family->name, start, dot)) continue;
        int32_t first = family->first_block * SET_BLOCK_ITEMS;
        for (int32_t item = first; item < first + family->item_count; item++) {
            if (!is_named(view->sets->items[item].name, dot ? dot + 1 : start, end)) continue;
            if (has_origin(view, old, i)) return item;
            found = item;
        }
    }
    return found;
}

/* Adds the named items, in that order, to the `count` parts at heap_view_next. Unless sets keep
 * their order there is a part for every block. */
static bool add_items(const HeapView *view, Value old, const char *names, uint32_t *count) {
    Value *parts = heap_view_next(view);
    while (*(names += strspn(names, ", "))) {
        const char *end = names + strcspn(names, ", ");
        int32_t item = item_named(view, old, names, end);
        if (item < 0) return false;
        Value part = set_of_item(item);
        if (!view->sets->keep_order)
            parts[set_block(part)].bits |= part.bits;
        else if (!(ordered_members_in((Parts){parts, parts + *count}, set_block(part)) &
                   set_members(part)))
            *count = ordered_append(parts, *count, item);
        names = end;
    }
    return true;
}

static Misuse adopt_set(const HeapView *view, Value old, Value plain, Value *result) {
    Value *blocks = heap_view_next(view);
    uint32_t written = view->sets->keep_order ? 0 : (uint32_t)view->sets->block_count;
    memset(blocks, 0, written * sizeof *blocks);
    for (Parts parts = heap_view_parts(view, &plain); parts.at < parts.end; parts.at++) {
        if (!value_is_true(*parts.at)) continue;
        if (!value_is_text(*parts.at) && !value_is(*parts.at, TAG_SYMBOL)) return MISUSE_TYPES;
        if (!add_items(view, old, heap_view_text(view, *parts.at), &written)) return MISUSE_NO_ITEM;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < written; i++)
        if (blocks[i].bits) blocks[count++] = blocks[i];
    *result = count ? set_written(view, count) : set_emptied(view, old);
    return MISUSE_NONE;
}

static Value adopt_number(Value old, double number) {
    bool was_truth = old.bits == VALUE_FALSE.bits || old.bits == VALUE_TRUE.bits;
    if (was_truth && (number == 0 || number == 1)) return value_truth(number == 1);
    bool whole = number == floor(number) && number >= INT32_MIN && number <= INT32_MAX;
    return whole && !value_is(old, TAG_SINGLE) ? value_number(number + 0.0)
                                               : value_single((float)number);
}

Misuse convert_to_typed(const HeapView *view, Value old, Value plain, Value *result) {
    if (value_is_set(old)) return adopt_set(view, old, plain, result);
    if (value_is_list(plain)) return adopt_set(view, SET_NOTHING, plain, result);
    if (value_is_number(plain))
        *result = adopt_number(old, plain.number);
    else if (value_is(plain, TAG_SYMBOL))
        *result = value_tagged(TAG_TEXT, value_index(plain));
    else if (value_is_text(plain))
        *result = plain;
    else
        return MISUSE_TYPES;
    return MISUSE_NONE;
}
