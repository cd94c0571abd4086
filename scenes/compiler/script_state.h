/* The state of the script being lowered, like Lua's FuncState: which local names are in scope,
 * where in the source the compiler is, and what the code there may do. A function that changes one
 * of these for a nested construct puts the old value back afterwards. */
#pragma once

#include "scenes/compiler/symbols.h"

/* A name that holds within a function or a list's expression. */
typedef struct Binding {
    const char *key;
    Slot slot;
    int32_t kind;       /* of the entity that it holds, or ANY_KIND */
    const Expr *prompt; /* if so, worked out where it is used, in this scope: */
    const struct Scope *prompt_scope;
    const struct Binding *next;
} Binding;

/* The local names that are visible, innermost first. */
typedef struct Scope {
    const Binding *bindings;
    bool own_letters;
    bool advising;     /* bare skills and traits are the adviser's */
    const Name *trait; /* what "Trait" stands for in a pattern */
    Slot again;        /* what SceneContinues sets; 0 outside a response */
} Scope;

typedef struct {
    Scope scope;
    const ScriptInfo *script; /* or NULL in the manifest */
    int32_t response;         /* that holds the code, or -1 */
    const char *path;         /* the id of that response, or else of the script */
    const char *pure_in;      /* what kind of place this is, if the game must not change here */
    bool uncounted;           /* players' games do not run this code */
    bool unspoken;            /* this text is only checked, so its words are not kept */
    Slot last_gender;         /* what <his/her> looks at here */
    bool game_is_over;        /* when this code runs */
    bool tested;              /* a test has come earlier in the script */
    int32_t last_test;        /* for explaining: the condition of the one that it must be, or -1 */
    Place place;              /* the latest outside a built-in function */
    Place call;               /* of the outermost formula being expanded */
    int expansions;           /* formulas being expanded */
} ScriptState;
