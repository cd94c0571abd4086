/* A Value is what a variable holds, in 64 bits, by NaN-boxing. A number is a finite double, stored
 * as itself. Everything else is a NaN with a tag in its top 16 bits. So arithmetic needs no
 * unpacking, and a NaN result means that an operand had the wrong type. A language that has
 * infinities and NaNs of its own works on them with the operators of js_ops.h. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef union {
    double number;
    uint64_t bits;
} Value;

typedef enum {
    /* Only typed operators work on these (model/value/typed_ops.h). */
    TAG_TRUE = 0x7FF1,
    TAG_SET,    /* a block's number, then 32 bits of members (model/value/sets.h) */
    TAG_SINGLE, /* the bits of a 32-bit float */
    TAG_VOID,
    TAG_PLACE,     /* 24 bits for the compiler's own number, then 24 for a name among the words */
    TAG_REFERENCE, /* to a variable, in a way that is up to the compiler */

    TAG_SYMBOL = 0x7FF9, /* index into the program's words */
    TAG_TEXT,            /* a constant string: index into the program's words */
    TAG_STRING,          /* offset into the game's heap */
    TAG_LIST,            /* an offset into the game's heap, then a length. The empty list is 0. */
    TAG_FIXED_LIST,      /* the same, for one of the program's fixed lists */
    TAG_ENTITY,          /* a serial number, then 16 bits of row */
    TAG_SCRIPT,          /* index into the program's scripts */
} ValueTag;

_Static_assert((TAG_LIST | 1) == TAG_FIXED_LIST, "one comparison finds either kind of list");

enum { VALUE_TAG_SHIFT = 48, ENTITY_ROW_BITS = 16, LIST_LENGTH_BITS = 17 };

static inline Value value_number(double number) { return (Value){.number = number}; }

static inline Value value_tagged(ValueTag tag, uint64_t payload) {
    return (Value){.bits = (uint64_t)tag << VALUE_TAG_SHIFT | payload};
}

static inline Value value_entity(int32_t row, uint32_t serial) {
    return value_tagged(TAG_ENTITY, (uint64_t)serial << ENTITY_ROW_BITS | (uint64_t)row);
}

/* A list's length is part of its value, so a list and a longer one can share their members. */
static inline Value value_list(ValueTag tag, uint32_t offset, uint32_t length) {
    return value_tagged(tag, (uint64_t)offset << LIST_LENGTH_BITS | length);
}

/* These two also serve for 0, the empty list. */
static inline uint32_t list_length(Value list) {
    return (uint32_t)list.bits % (1U << LIST_LENGTH_BITS);
}

static inline uint32_t list_offset(Value list) {
    return (uint32_t)(list.bits << (64 - VALUE_TAG_SHIFT) >>
                      (64 - VALUE_TAG_SHIFT + LIST_LENGTH_BITS));
}

static inline bool value_is(Value value, ValueTag tag) {
    return value.bits >> VALUE_TAG_SHIFT == (uint64_t)tag;
}

static inline bool value_is_number(Value value) {
    return (uint32_t)(value.bits >> 31) < 0xFFE00000U;
}

/* Any double that carries no tag. Only the operators of js_ops.h make one that is not finite. */
static inline bool value_is_float(Value value) {
    uint64_t tag = value.bits >> VALUE_TAG_SHIFT;
    return tag >> 4 != 0x7FF || tag % 8 == 0;
}

/* A float that equals nothing, itself included. */
static inline bool value_is_nan(Value value) {
    return isnan(value.number) && value_is_float(value);
}

static inline bool value_is_text(Value value) {
    return value_is(value, TAG_TEXT) || value_is(value, TAG_STRING);
}

static inline bool value_is_list(Value value) {
    return (value.bits >> VALUE_TAG_SHIFT | 1) == TAG_FIXED_LIST;
}

/* The shift drops the sign of -0. */
static inline bool value_is_true(Value value) { return value.bits << 1 != 0; }

/* Strings and lists are compared by their contents, and 0 has two signs. */
static inline bool equals_only_its_bits(Value value) {
    return value_is_true(value) && !value_is_text(value) && !value_is_list(value) &&
           !value_is_nan(value);
}

static inline uint32_t value_index(Value value) { return (uint32_t)value.bits; }
static inline int32_t value_row(Value value) { return (uint16_t)value.bits; }

/* Maps a value to an integer that sorts as the numbers do. Everything that has a tag sorts above
 * all numbers, and a NaN sorts outside the infinities, on the side of its sign. */
static inline uint64_t value_rank(Value value) {
    return value.bits ^ ((0 - (value.bits >> 63)) | UINT64_C(1) << 63);
}

/* A test of one slot against a constant, with no branch: it holds if the slot's value_rank is from
 * `low` to `low + span`. The range may wrap around, so this one form serves for every comparison,
 * for truth, and for their opposites. */
typedef struct {
    uint64_t low, span;
    int32_t slot;
} Clause;

#define CLAUSE_ALWAYS ((Clause){0, UINT64_MAX, 0})
#define CLAUSE_NEVER ((Clause){0, 0, 0}) /* no value has rank 0 */

static inline bool clause_is_always(Clause clause) { return clause.span == UINT64_MAX; }

static inline bool clause_holds(const Clause *clause, const Value *slots) {
    return value_rank(slots[clause->slot]) - clause->low <= clause->span;
}

/* One step of SplitMix64. Keys and names are scrambled with it. */
#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t mix(uint64_t bits) {
    bits += GOLDEN;
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static inline uint64_t mix_name(const char *folded) {
    uint64_t hash = 0;
    for (; *folded; folded++) hash = mix(hash ^ (unsigned char)*folded);
    return hash;
}
