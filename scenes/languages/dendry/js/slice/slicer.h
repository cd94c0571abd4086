/* What the files of the slicer share. It slices on a dependence graph, after Ottenstein and
 * Ottenstein. The code is first run on abstract values until they stop growing, which finds the
 * keys and objects that each expression can stand for, as Andersen's pointer analysis does. One
 * more run then records what each statement depends on. */
#pragma once

#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/js/passes.h"
#include "scenes/languages/dendry/js/slice/sets.h"

/* What a value may be, besides a string or one of the game's objects. */
enum {
    MAY_BE_NUMBER = 1 << 0,
    MAY_BE_BOOLEAN = 1 << 1,
    MAY_BE_NOTHING = 1 << 2, /* null or undefined */
    MAY_BE_FOREIGN = 1 << 3, /* the browser's, or made by something that is not modelled */
    MAY_BE_ENGINE = 1 << 4,
    MAY_BE_ENGINE_PART = 1 << 5, /* anything else that is reached through the engine */
    MAY_BE_BUILT = 1 << 6,       /* of its strings: made by joining or formatting */
    MAY_BE_LOOKED_UP = 1 << 7,   /* of its strings: taken from an array or an object */
    MAY_BE_LISTED = 1 << 8,      /* of its strings: met in a walk over all the qualities */
};

typedef struct {
    int flags;
    Set strings, objects;
} Possible;

typedef struct Link {
    void *item;
    struct Link *next;
} Link;

enum {
    MARK_KEPT = 1 << 0,
    MARK_FOREIGN = 1 << 1,    /* it depends on something foreign */
    MARK_COSTLY = 1 << 2,     /* keeping it would bring back an array or an object */
    MARK_UNSHOWABLE = 1 << 3, /* it cannot be added to a transcript without risk to the game */
    MARK_SHOWN = 1 << 4,      /* only a transcript keeps it */
    MARK_NARRATED = 1 << 5,   /* it needs something that a batch leaves out */
};

/* A statement, a property of an object literal, a cell, or a meeting of others. */
typedef struct Vertex {
    Link *needs, *needed_by; /* of Vertex */
    int marks;
    const JsNode *foreign; /* the first foreign thing that it uses itself, or NULL */
    bool is_root;          /* it is a condition, or changes the engine */
    /* It is done without if it is foreign: an exception is taken not to happen, with a warning. A
     * walk over all the qualities also passes over one that is costly. */
    bool is_optional;
    const JsNode *throws_at;       /* where, if it stands for an exception */
    const char *quality;           /* its name or pattern, if it is the cell of one */
    const struct Vertex *kept_for; /* the one through which it was first kept */
} Vertex;

/* Somewhere that a value is stored: a definition of a variable, or the fields of one object whose
 * keys match one pattern. Its vertex needs the statements that write it. */
typedef struct {
    Vertex *vertex;
    const char *key;
    Possible value;
    Link *overlapping;          /* of Cell: the object's others that can be the same field */
    int changes, last_change;   /* how many runs have changed its strings, and the last that did */
    Link *readers;              /* of DryCode */
    bool is_given_built_string; /* some statement surely gives it one */
    Vertex *presence;           /* needs what decides whether it is set; NULL until it is wanted */
    bool may_be_unset;          /* of a variable: it is given what may be null or undefined */
    bool is_made_set;           /* of a field: its object is made with a literal in it */
    bool is_rewritten;          /* of a field: it is written after its object is made */
} Cell;

/* All the objects that one expression makes. An array has one cell, for its elements and length. */
typedef struct {
    bool is_array;
    GHashTable *cells_by_key;
    Link *cells, *patterns; /* of Cell: all, and those whose key has a wildcard */
    Vertex *keys;           /* needs the statements that may add or delete a key */
    Link *readers;          /* of DryCode: those that list its keys */
} Object;

enum { QUALITIES, GLOBALS }; /* the first two objects */

/* The left side of an && || or ??, or the test of a ?:, which decides whether a part is reached. */
typedef struct Gate {
    const JsNode *test;
    char sign; /* the part is reached if the test is true (&), false (|) or unset (?) */
    const struct Gate *outer;
    int depth;
} Gate;

/* The ways in which a statement can throw that outlast its removal. */
typedef struct {
    enum ThrowKind {
        THROWS_SURELY,
        THROWS_UNLESS_NUMBER,
        THROWS_IF_UNSET,   /* which its presence tells */
        THROWS_IF_MISSING, /* which only its value tells */
    } kind;
    const JsNode *subject; /* where it throws, and what is tested */
    const Gate *gate;      /* the innermost on the way to it, or NULL */
    Vertex *vertex;
} Throw;

typedef struct {
    Vertex *vertex;
    Link *throws;
    const JsNode *key;  /* the member of Q that it writes or deletes, or NULL */
    Vertex *key_vertex; /* needs what decides that it does so */
    Set key_names;
    /* The quality or variable that it sets, or NULL; and what it copies there, or NULL for a value
     * that is taken to be neither null nor undefined. */
    const JsNode *target, *copied;
    Vertex *presence; /* needs what decides that it sets the target */
} Statement;

/* A loop over the qualities' names. */
typedef struct {
    const JsNode *node;
    const Vertex *vertex;
    Set names; /* those for which a round may do anything */
} Walk;

/* A write by the on-arrival of a scene that one of the page's hooks runs. */
typedef struct {
    const DryHookWrite *hook;
    const Cell *cell;
    Place place;
} SidebarWrite;

typedef struct {
    Ast *ast;
    DryGame *game;
    Arena *arena; /* freed with the slicer, unlike the Ast's */
    Sets *sets;
    GHashTable *assigned;  /* the globals that the game sets, and the locals that pieces share */
    GHashTable *from_page; /* the globals that are used as if the page had set them */
    GHashTable *reaching;  /* JS_NODE_NAME -> Definition */
    GHashTable *variables; /* the target of a Definition -> Cell */
    GPtrArray *objects;
    GHashTable *objects_by_node; /* -> a position in `objects` */
    Set qualities;               /* the set of that one object */
    int run;
    GHashTable *stale; /* the pieces to run again, since something that they read has grown */
    bool has_settled;  /* once already, so what has no value by now is never set */

    /* The graph, which only the last run builds. */
    bool is_recording;
    bool sees_bare_keys;  /* a loop can tell that a quality is there, whatever it holds */
    Link *keyed;          /* of Statement: those with a `key` */
    Link *walks;          /* of Walk */
    Link *sidebar_writes; /* of SidebarWrite */
    Link *writers; /* of JsNode: the functions that are used as values, and change the game */
    GPtrArray *vertices;
    GHashTable *statements; /* a statement or a JS_NODE_PROPERTY -> Statement */
    GHashTable *results;    /* a condition or an insert -> a Vertex that needs its value */

    /* Where the run is. */
    DryCode *code;
    const DryHookWrite *hook; /* that runs the piece for a sidebar, or NULL */
    Place place;              /* of the statement */
    Vertex *user;             /* what the expression is worked out for */
    Vertex *control;          /* what decides whether the statement runs */
    Vertex *result;           /* of the piece, or NULL for an action */
    Vertex *attempt;          /* needs all that is in the innermost try block, or NULL */
    Statement *statement;
    Vertex *setter;         /* stands for the user in the presence of what is written, or NULL */
    bool sets_unset;        /* and what it writes may be null or undefined */
    bool is_setting;        /* the write is to the target of an assignment */
    bool reads_presence;    /* the user needs only to know whether what it reads is set */
    const JsNode *fallback; /* the assignment in the last `if (!Q.x) Q.x = ...` */
    Vertex *fallback_setter;
    int doubt;        /* how many && || ?? and ?: may skip the expression */
    const Gate *gate; /* the innermost of those, or NULL */
    GArray *jumps;    /* of Jump: those that have not yet reached their targets */
    Link *premises;   /* of JsNode: conditions on a string's start that are known to hold */
} Slicer;

/* ---- browser.c ---- */

typedef enum { GLOBAL_OWN, GLOBAL_STANDARD, GLOBAL_FOREIGN, GLOBAL_UNDECLARED } GlobalKind;

bool js_name_is_local(const char *name);
/* Settles tests for a browser, reads window.x as x, and finds who sets each global. */
void slicer_read_globals(Slicer *s);
GlobalKind slicer_global_kind(const Slicer *s, const char *name);

/* ---- store.c ---- */

Link *slicer_link(Slicer *s, void *item, Link *next);
Vertex *slicer_vertex(Slicer *s);
/* Does nothing unless the run is recording. */
void slicer_need(Slicer *s, Vertex *vertex, Vertex *needed);

Possible slicer_either(Slicer *s, Possible one, Possible other);
Possible slicer_string(Slicer *s, const char *pattern, int flags);
/* What a value turns into as a key, or when it is joined to a string. */
Set slicer_as_strings(Slicer *s, Possible value);
/* Notes that the user depends on this node, which cannot be compiled, and gives its value. */
Possible slicer_foreign(Slicer *s, const JsNode *node);

Possible slicer_object(Slicer *s, const JsNode *maker, bool is_array);
Cell *slicer_cell(Slicer *s, int32_t object, const char *key);
/* Each of these also records the dependence, for the user. */
Possible slicer_read(Slicer *s, Set objects, Set keys);
void slicer_write(Slicer *s, Set objects, Set keys, Possible value);
/* The same for keys that were met in a walk over all the qualities. */
Possible slicer_read_listed(Slicer *s, Set keys);
/* Writes a field that the object is made with, so that its keys need nothing more. */
void slicer_fill(Slicer *s, Set objects, Set keys, Possible value);
Possible slicer_read_elements(Slicer *s, Possible container);
void slicer_write_elements(Slicer *s, Possible container, Possible value);
void slicer_read_deeply(Slicer *s, Possible value);
Possible slicer_read_keys(Slicer *s, Possible container);
Possible slicer_read_variable(Slicer *s, const JsNode *name);
void slicer_write_variable(Slicer *s, const JsNode *name, Possible value);

/* ---- expressions.c and calls.c ---- */

Possible slicer_evaluate(Slicer *s, const JsNode *node);
void slicer_assign(Slicer *s, const JsNode *target, Possible value);
/* Evaluates something that a member is taken of, which throws if it is unset. */
Possible slicer_evaluate_owner(Slicer *s, const JsNode *node);
Possible slicer_call(Slicer *s, const JsNode *node);
/* Whether it is a function that is used as a value, and changes a quality or the engine. */
bool slicer_is_writer(const JsNode *node);
Possible slicer_engine_part(Slicer *s);
/* Adds a condition that is known to hold. The caller restores `premises`. */
void slicer_assume(Slicer *s, const JsNode *condition);
/* The patterns that a variable must fit for the condition to hold, or 0 if it asks for none. */
Set slicer_patterns_required(Slicer *s, const JsNode *condition, const char *variable);

/* ---- statements.c ---- */

typedef struct {
    const JsNode *node; /* NULL for an exception */
    Vertex *vertex;
} Jump;

/* Notes that the statement can throw on reaching `subject`. */
void slicer_throws(Slicer *s, enum ThrowKind kind, const JsNode *subject);
/* Finds the values, and then builds the graph. */
void slicer_run(Slicer *s);

/* ---- presence.c ---- */

bool slicer_sees_bare_keys(const DryGame *game);
/* Notes that the statement writes or deletes this member. */
void slicer_note_key(Slicer *s, const JsNode *target);
/* Notes that the statement is a loop over these names of qualities. */
void slicer_note_walk(Slicer *s, const JsNode *loop, Set names);

/* Tells the game what its loops over the qualities would miss, once the marking is done. It refuses
 * a loop that may miss a quality whose name is known only in play. */
void slicer_note_losses(Slicer *s);

/* ---- unset.c ---- */

/* Whether it is a quality, or a variable that may be unset, whose presence can be kept. */
bool slicer_may_be_unset(Slicer *s, const JsNode *node);
/* Whether it is anything else of the game's that may be null or undefined, such as an element. */
bool slicer_may_be_missing(Slicer *s, const JsNode *node);
/* Notes an assignment to a global, in any run, since another piece may be the one to read it. */
void slicer_note_global(Slicer *s, const JsNode *assignment);
/* Makes a vertex need to know whether such a quality or variable is set. */
void slicer_need_presence(Slicer *s, Vertex *vertex, const JsNode *node);
/* Each is called before the statement's expressions are evaluated, and notes what it sets. */
void slicer_note_setting(Slicer *s, const JsNode *statement);
void slicer_note_fallback(Slicer *s, const JsNode *branch);
/* `node == null` */
JsNode *slicer_unset_test(Arena *arena, const JsNode *node);
/* What is left of a removed statement whose presence vertex is kept. */
JsNode *slicer_bare_setting(Arena *arena, const Statement *statement, bool keeps_value);

/* ---- sweep.c ---- */

/* Removes what is not kept, and tells the user. */
void slicer_sweep(Slicer *s);
