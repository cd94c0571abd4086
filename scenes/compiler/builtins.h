/* The tables of built-in functions. Each row names the function that lowers a call of it. */
#pragma once

#include "scenes/compiler/compiler.h"

typedef struct Builtin {
    const char *name;
    const char *usage; /* its arguments */
    int fewest, most;
    Slot (*lower)(Compiler *c, const Expr *call, const struct Builtin *builtin);
    int variety; /* for one `lower` that serves several: often an Op */
    int flags;
} Builtin;

enum {
    BUILTIN_CHANGES = 1, /* the game */
    BUILTIN_ASKS = 2,    /* the player */
    BUILTIN_YES_OR_NO = 4,
    BUILTIN_WALKS = 8, /* a list, so that its value may be worth remembering */
    BUILTIN_LATER = 16,
};

/* Each ends with a NULL name. */
extern const Builtin CORE_BUILTINS[], LIST_BUILTINS[], INPUT_BUILTINS[], TAG_BUILTINS[];
extern const Builtin *const BUILTIN_TABLES[];
/* These came after the first release, when a call of one was an assumption. They are not among the
 * tables, so that a name which is near one of them is not taken for a slip. */
extern const Builtin LATER_BUILTINS[];
/* NULL if it is no call of one, as when the game has a function of that name. */
const Builtin *builtin_of(const Compiler *c, const Expr *call);
bool builtin_is(const Compiler *c, const Expr *expr, const char *name);
/* Notes that the game has a call of it. */
void builtin_note_use(Compiler *c, const Expr *call, const Builtin *builtin);
/* For a built-in that is one instruction, applied to its arguments from left to right. */
Slot lower_operation(Compiler *c, const Expr *call, const Builtin *builtin);
/* NULL unless it is a string with no placeholders. */
const char *expr_literal_string(Compiler *c, const Expr *expr);
/* 1 with the chance in that slot. Scratch goes back to the mark. */
Slot lower_chance(Compiler *c, Slot share, guint mark);
/* Starts the dice afresh, for a starting value or an assumption. */
void lower_key(Compiler *c, const char *key);
