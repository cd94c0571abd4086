/* What the parts of js_simplify share. It gives every local a name of its own, finds the names that
 * only ever hold one function or one part of the engine, and then rewrites each piece of code from
 * the top down. Rewriting an expression adds its effects to a list of statements, in JavaScript's
 * order, and gives back what is left, which changes nothing. It uses up the tree that it is given.
 */
#pragma once

#include "scenes/languages/dendry/js/nodes.h"

/* A call that is being inlined. */
typedef struct InlinedCall {
    const char *function;       /* its source, which its copies share */
    const char *label, *result; /* where `return` goes, and the local that it sets, if any */
    struct InlinedCall *caller;
} InlinedCall;

/* A name that holds a function, with its copy of the variables around that function. */
typedef struct Holder Holder;

/* The innermost loop each of whose rounds makes a local anew. */
typedef struct {
    Place place;
    bool is_in_head; /* as in for (let i = 0; ...) */
} LoopAround;

typedef struct {
    Arena *arena;
    GHashTable *holdings;     /* from a path to what it holds (paths.c) */
    GHashTable *loops_around; /* from a local to its LoopAround, if it has one (scopes.c) */
    GHashTable *holders;      /* from a path to its Holder (closures.c) */
    GPtrArray *name_lists;    /* owns the lists of closures.c */
    const Holder *caller;     /* while a stored function's parameters are bound; else NULL */
    GStringChunk *paths;
    InlinedCall *call;
    int names;         /* how many have been made */
    int depth;         /* of the recursion */
    int inlined_nodes; /* in the whole game */
} Simplifier;

/* Until the rewriting ends, the `number` of a local's JS_NODE_NAME holds these. */
enum {
    LOCAL_IS_DECLARED_HERE = 1,
    LOCAL_IS_FIXED = 2, /* nothing but its declaration writes it */
};

static inline bool local_has(const JsNode *node, int mark) {
    return node->kind == JS_NODE_NAME && ((int)node->number & mark);
}

/* scopes.c */

/* A name that nothing else has, made from `stem`. */
const char *simplify_new_name(Simplifier *s, const char *stem);
/* Renames and marks the locals of a function's body, and hoists what JavaScript hoists. An inner
 * function's own `this` becomes a local, which is declared by the function's `b`. */
void simplify_scopes(Simplifier *s, JsNode *body);
/* Gives new names to the locals that a copied function declares. */
void simplify_rename(Simplifier *s, JsNode *function);
/* For js_walk: renames by a table from old names to new. */
bool simplify_change_name(JsNode *node, void *names);

/* paths.c. A path is a name and the members after it, such as "Q.gold", with aliases followed. */

/* Finds what the paths that these bodies write hold. */
void simplify_find_holdings(Simplifier *s, const GPtrArray *bodies);
/* NULL if the expression is no path. */
const char *simplify_path(Simplifier *s, const JsNode *node);
/* The usual spelling of a name or member that is an alias; NULL if it is none. */
JsNode *simplify_alias(Simplifier *s, const JsNode *node);
/* The one function that an expression can be, or NULL. */
const JsNode *simplify_function_of(Simplifier *s, const JsNode *node);
/* Whether an expression may be one of several functions that the game wrote. */
bool simplify_may_be_function(Simplifier *s, const JsNode *node);
/* Makes a fixed local stand for a function or a part of the engine. False if the value is neither.
 */
bool simplify_stand_for(Simplifier *s, const JsNode *name, const JsNode *value);
void simplify_set_alias(Simplifier *s, const JsNode *name, const char *path);

/* closures.c */

/* The `flags` of an assignment that fills a copy, and of the first statement of a loop's step. */
extern const char SIMPLIFY_STORES[], SIMPLIFY_STEP[];

/* The holder of an expression that is a function. NULL if it is read where it was written. */
const Holder *simplify_holder(Simplifier *s, const JsNode *node);
/* Each adds what gives the target the variables of the function `value`. The second is for a fixed
 * local. */
void simplify_store(Simplifier *s, JsList *out, const JsNode *target, const JsNode *value);
void simplify_pass_on(Simplifier *s, JsList *out, const JsNode *name, const JsNode *value);
/* A holder for a stored function's callbacks, which read the variables of its caller. */
const Holder *simplify_new_caller(Simplifier *s);
/* Makes a list of nodes read the holder's copies, but for the callbacks of `caller`. Any may be
 * NULL. */
void simplify_read_from(const Holder *holder, const Holder *caller, JsNode *nodes);
/* Notes that a loop's step starts here, among the statements of its body. */
void simplify_mark_step(JsNode *statement);

/* captured.c */

/* Makes globals of the captured variables, once every body has been rewritten. */
void simplify_make_globals(Simplifier *s, const GPtrArray *bodies);

/* effects.c */

/* Whether a call changes the array or the engine that it is made on. */
bool simplify_call_changes(const JsNode *call);
/* Whether running some rewritten statements can change what a rewritten expression gives. */
bool simplify_disturbs(JsNode *statements, JsNode *value);
/* Whether a tree, as written, changes a quality or the engine, or calls a function that might. */
bool simplify_has_effects(Simplifier *s, const JsNode *node);
/* Adds the qualities that it changes, one on a line. False if it may change more than those. */
bool simplify_list_effects(Simplifier *s, const JsNode *node, GString *qualities);

/* statements.c */

void simplify_statement(Simplifier *s, JsList *out, JsNode *node);
/* These add a statement whose parts are already rewritten. `value` may be NULL in the first. */
JsNode *simplify_add_local(Simplifier *s, JsList *out, JsNode *value, const JsNode *like);
void simplify_add_effect(Simplifier *s, JsList *out, JsNode *expression);
void simplify_add_assignment(Simplifier *s, JsList *out, JsNode *target, JsNode *value);
void simplify_add_if(Simplifier *s, JsList *out, JsNode *test, JsList yes, JsList no);
void simplify_add_labelled(Simplifier *s, JsList *out, const char *label, JsList body,
                           const JsNode *like);
void simplify_add_all(JsList *out, JsList statements);

/* expressions.c */

JsNode *simplify_value(Simplifier *s, JsList *out, JsNode *node);
/* The same where the value is not used. */
void simplify_effect(Simplifier *s, JsList *out, JsNode *node);
/* Rewrites operands that are evaluated in turn, each in place. A function stays as written if
 * `keeps_functions`. */
void simplify_operands(Simplifier *s, JsList *out, GPtrArray *operands, bool keeps_functions);
/* A rewritten value as a constant or a fixed local, so that it can be copied and read later. */
JsNode *simplify_hold(Simplifier *s, JsList *out, JsNode *value);
JsNode *simplify_undefined(Simplifier *s, const JsNode *like);
JsNode *simplify_unsupported(Simplifier *s, const char *what, const JsNode *like);
/* The same for code that is run. If it `has_effects` it is a statement too, so is never left out.
 */
JsNode *simplify_refuse(Simplifier *s, JsList *out, const char *what, const JsNode *like,
                        bool has_effects);

/* assignments.c */

/* Rewrites an assignment or an update. It gives NULL unless the value `is_used`. */
JsNode *simplify_assignment(Simplifier *s, JsList *out, JsNode *node, bool is_used);
/* Gives a rewritten value, or a function, to a name, member or pattern that may have a default. */
void simplify_bind(Simplifier *s, JsList *out, JsNode *target, JsNode *value);
/* The same for a value that is yet to be rewritten. */
void simplify_declaration(Simplifier *s, JsList *out, JsNode *target, JsNode *value);

/* calls.c */

/* It may give NULL unless the value `is_used`. */
JsNode *simplify_call(Simplifier *s, JsList *out, JsNode *call, bool is_used);

/* library.c. Each gives an expression that is yet to be rewritten. */

/* A call of a built-in function that is not in the core, as a call of one written in JavaScript;
 * NULL for any other call. */
JsNode *simplify_library_call(Simplifier *s, JsNode *call);
/* An array or object literal that has a spread. */
JsNode *simplify_spread(Simplifier *s, JsNode *literal);
