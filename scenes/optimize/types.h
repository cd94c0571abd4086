/* Infers what kinds of value each slot can hold, by abstract interpretation.
 *
 * Each variable and column has one type for the whole game, the union of all that is ever put in
 * it. Along the code, a short list of narrower types is kept for slots that were written or tested
 * just before. */
#pragma once

#include "model/program/program.h"

enum {
    TYPE_ZERO = 1 << 0,   /* exactly +0, which is also nobody and the empty list */
    TYPE_MODEST = 1 << 1, /* as GIVES_MODEST means it */
    TYPE_NUMBER = 1 << 2,
    TYPE_SYMBOL = 1 << 3, /* or a script */
    TYPE_TEXT = 1 << 4,   /* a string that was made in play */
    TYPE_LIST = 1 << 5,
    TYPE_OTHER = 1 << 6,
    TYPE_STALE = 1 << 7,      /* an entity among these may have lost its row to a newer one */
    TYPE_FIXED_TEXT = 1 << 8, /* a constant string, which equals no other constant */
    TYPE_THING = 1 << 9,
    TYPE_PLAYER = 1 << 10,
    TYPE_FIRST_KIND = 1 << 11, /* and a bit for each further kind, as far as there is room */

    TYPE_NUMERIC = TYPE_ZERO | TYPE_MODEST | TYPE_NUMBER,
};

#define TYPE_ENTITY (~(uint32_t)(TYPE_THING - 1))

typedef struct {
    uint32_t self;
    uint32_t members; /* if it is a list */
} Type;

static inline bool type_within(Type type, uint32_t allowed) { return !(type.self & ~allowed); }

typedef struct Types Types;

/* NULL if the types do not settle soon, as may happen in a contrived game. */
Types *types_infer(const Program *program);
void types_free(Types *types);

/* Shows each instruction that play can reach to `visit`, which may ask types_of about its operands.
 */
void types_walk(Types *types, void (*visit)(void *context, const Types *types, int32_t address),
                void *context);
Type types_of(const Types *types, int32_t slot);
/* Whether a value of the type can pass, and can fail, an UNLESS_KIND of that kind. */
bool types_may_be_kind(const Types *types, Type type, int32_t kind);
bool types_may_miss_kind(const Types *types, Type type, int32_t kind);
