/* What the parts of the JavaScript compiler share. It is a partial evaluator, and the same code is
 * its abstract interpreter: it first runs over the whole game, emitting nothing, until what each
 * cell can hold stops growing. Emitting a piece is then one more such run, so it can rely on all
 * that the analysis found. */
#pragma once

#include "scenes/ast/float_tree.h"
#include "scenes/languages/dendry/js/compile/kinds.h"
#include "scenes/languages/dendry/lower/engine.h"

typedef enum { CELL_QUALITY, CELL_GLOBAL, CELL_LOCAL, CELL_MEMBER, CELL_LENGTH } CellRole;

/* One place where a value is kept. It gets a variable only if play has to look at it. */
typedef struct Cell {
    CellRole role;
    const char *name;
    Place place;
    const Kinds *all; /* that it ever holds */
    const Kinds *now; /* that it holds here, if `run` is the present one */
    int run;
    int grew_in, growths; /* the last round in which `all` grew, and the number of such rounds */
    bool is_loaded;       /* somewhere it is read while it is no known constant */
    bool needs_reset;     /* a local that may be loaded before it is set */
    bool is_named;        /* a quality whose whole name the author wrote */
    bool is_validating;
    /* Of a quality: play asks whether it is there, it can be there while unset, and play asks when
     * it was added. */
    bool is_asked_for, is_given_undefined, is_ordered;
    const DryQuality *file;
    struct Cell *was_deleted; /* NULL unless play can delete it, and with it that file's limits */
    const Atom *initial;      /* from that file */
    struct Cell *rank; /* of an object's field: 0 if absent, else its place in order of insertion */
    Variable *variable;
    int64_t filled; /* stamps the fields that a literal has set */
    /* For joining paths. */
    int64_t stamp;
    int paths;
    const Kinds *joined;
} Cell;

/* Cells by name, and in the order in which they were first met. */
typedef struct {
    GHashTable *by_name;
    GPtrArray *list;
} Cells;

/* One array or object, as a row of cells. A literal has as many as can be alive at once. */
typedef struct Instance {
    const Atom *atom;
    Cells cells;  /* an object's fields; an array's rows are in the list alone */
    Cell *length; /* of an object: the last rank that was given */
    int capacity;
    bool is_walked; /* something asks which keys it has, so ranks are kept */
    int made_in;    /* a run */
    int64_t stamp;
} Instance;

/* A value that is a function of another: it is values[i] when the selector is keys->atoms[i]. */
typedef struct {
    const struct Term *selector;
    const Atom **values;
} Table;

/* The result of an expression. It is a constant, or else has an `expr` or a `table`. */
typedef struct Term {
    const Kinds *kinds;
    const Atom *constant;
    Expr *expr;
    bool is_test; /* `expr` gives a plain 1 or 0 for a boolean */
    const Table *table;
    Expr *as_number;      /* of a string from toFixed, which then need not be made */
    Cell *cell;           /* that it was just read from */
    const JsNode *origin; /* of a constant */
} Term;

/* A point that several paths lead forward to, where what they know is joined. */
typedef struct {
    guint mark;     /* in the trail */
    int64_t serial; /* counts the joins as they are opened */
    int paths;
    GArray *changes;
    const char *label;
    bool is_last; /* nothing follows it, so there is nothing to join */
} Join;

/* A statement that `break` or `continue` can name. */
typedef struct Enclosing {
    const char *label;
    Join *after, *next_round; /* the second is NULL unless it is a loop */
    struct Enclosing *outer;
} Enclosing;

typedef struct {
    JsNode *body; /* or NULL */
    Cells locals;
    GPtrArray *temporaries; /* of Variable */
} PieceState;

/* Where the evaluator stands in one run of a piece. */
typedef struct {
    int run;
    PieceState *piece;
    StmtList *block;
    Place place;
    bool is_dead;     /* no path leads here */
    bool is_logic;    /* so an expression is to add no statements */
    bool is_built_in; /* the code is the compiler's own, and has no places */
    bool is_optional; /* only text needs it, so it throws rather than be refused or fault */
    bool was_refused;
    bool keeps_keys;         /* the key of the next write is known to exist */
    bool stays_within;       /* the index of this access is known to be within its array */
    const JsNode *discarded; /* an expression whose value is not wanted */
    int temporaries, loop_depth;
    int open_loops; /* those that run in play, and are not unrolled */
    Join start, *handler, *end;
    uint64_t context; /* a hash of the loops and the unrolled rounds that lead here */
    Enclosing *enclosing;
    const char *label; /* of the loop that comes next */
    bool gives_test, gives_value;
    int result;              /* the temporary that `return` sets */
    const Cell *overwritten; /* by the literal that is being built */
    const Cell *deleted;     /* the quality that this write removes */
    bool is_filling;         /* a new array or object */
} Position;

/* What is known of the rounds of one loop over the qualities. */
typedef struct {
    GHashTable *own_names; /* of the variables that each round sets, and nothing else reads */
    GHashTable *busy;      /* of Cell: the qualities whose round can do something */
    GHashTable *idle;      /* and those whose name alone shows that it cannot */
    bool needs_order;
} Rounds;

/* One pass of the analysis over those rounds. */
typedef struct Watch {
    Rounds *rounds;
    GHashTable *uses; /* owns its values. NULL if the order is already known to matter */
    bool has_conflict;
    /* Of the present round. */
    const Cell *key;
    bool has_looked, has_effect; /* at, or on, anything outside it */
    int64_t last_outer_join;
    struct Watch *outer;
} Watch;

/* The keys of Q as they were when a loop began, or at a call of Object.keys. */
typedef struct KeyList KeyList;

struct JsCompiler {
    Ast *ast;
    DryGame *game;
    DryEngine *engine;
    Universe *u;
    Cells qualities, globals;
    GPtrArray *roots; /* the qualities and globals that can hold a reference */
    GHashTable *pieces, *sites, *routines;
    GHashTable *heavy_loops; /* whose bodies proved too large to copy */
    GHashTable *loop_heads;  /* for each context, the Changes that its rounds are known to make */
    GHashTable *rounds;      /* by loop */
    GHashTable *shared_choices;
    GPtrArray *key_lists;
    Watch *watch; /* the innermost, or NULL */
    GPtrArray *owned_tables, *owned_lists;
    GArray *trail; /* of Change: an undo log for `now` */
    Position at;
    bool is_silent;  /* nothing is emitted */
    bool is_settled; /* the analysis is over */
    bool has_grown;
    Place last_growth;
    int round, runs, names;
    int longest_array, key_numbers; /* the limits that this game is compiled with */
    int64_t stamps, joins, work;
    int64_t most_work; /* of one run, after which no path goes on */
    int64_t all_work;  /* of the analysis so far */
    int cells, arms;   /* that have been made, and that have been emitted */
    Expr *blank;       /* stands for every expression while it is silent */
};

typedef struct {
    Cell *cell;
    const Kinds *kinds;
    int run;
} Change;

/* compile.c: starts a run, which knows of each cell only what it can ever hold. Runs can nest. */
Position js_begin_run(JsCompiler *js, const DryCode *code, StmtList *block, Place place);
void js_end_run(JsCompiler *js, Position outer);
/* Whether the analysis holds so much that it will be given up. */
bool js_is_full(const JsCompiler *js);

/* emit.c: the shared tree's constructors, which do nothing while the compiler is silent. */
Expr *js_emit_number(JsCompiler *js, double number);
Expr *js_emit_atom(JsCompiler *js, const Atom *atom);
Expr *js_emit_float(JsCompiler *js, FloatOp op, Expr *left, Expr *right);
Expr *js_emit_op(JsCompiler *js, JsOp op, Expr *left, Expr *right);
Expr *js_emit_logic(JsCompiler *js, ExprKind kind, Expr *left, Expr *right);
Expr *js_emit_either(JsCompiler *js, Expr *test, Expr *yes, Expr *no);
/* Whether any of the tests holds. It frees the array. */
Expr *js_emit_any(JsCompiler *js, GPtrArray *tests);
Expr *js_emit_read(JsCompiler *js, const Variable *variable);
void js_emit_set(JsCompiler *js, const Variable *variable, Expr *value);
void js_emit_block(JsCompiler *js, StmtList block);
const char *js_new_label(JsCompiler *js);
Variable *js_hidden_variable(JsCompiler *js, const char *name, const Kinds *kinds);
/* A temporary is reserved as `at.temporaries++`, and lasts to the end of its statement. */
Variable *js_temporary(JsCompiler *js, int number);
/* These three end the path: with an exception, a fault in play, and a compile error. */
Term js_throw(JsCompiler *js);
Term js_fault(JsCompiler *js, const char *format, ...) G_GNUC_PRINTF(2, 3);
Term js_reject(JsCompiler *js, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* In play a reference is a float that no game's arithmetic comes near, so that it is true, and
 * equal only to itself. */
#define REFERENCE_BASE 0x1p1000
#define REFERENCE_STEP 0x1p960
enum { FLOAT_KINDS = MAY_BE_UNDEFINED | MAY_BE_NUMBER | MAY_BE_REFERENCE };

/* terms.c */
Term js_term_of(const Atom *atom);
Term js_term_undefined(JsCompiler *js);
Term js_term_number(JsCompiler *js, double number);
Term js_term_string(JsCompiler *js, const char *text);
Term js_term_boolean(JsCompiler *js, bool truth);
Term js_term_float(JsCompiler *js, Expr *expr);
Term js_term_test(JsCompiler *js, Expr *expr);
Term js_term_value(const Kinds *kinds, Expr *expr);
/* As a JS value. A table adds statements. */
Expr *js_term_expr(JsCompiler *js, Term term);
/* A boolean, as 1 or 0. */
Expr *js_term_bit(JsCompiler *js, Term term);
/* The same value, safe from later writes and cheap to repeat. */
Term js_term_kept(JsCompiler *js, Term term);
Term js_term_truth(JsCompiler *js, Term term);
Term js_term_not(JsCompiler *js, Term truth);
/* JavaScript's Number(term), except that it may stay unset, which arithmetic takes for NaN. */
Term js_term_numeric(JsCompiler *js, Term term);
Term js_term_or_zero(JsCompiler *js, Term term);
/* Whether it is exactly this atom, and whether it is of one of these kinds. */
Term js_term_is(JsCompiler *js, Term term, const Atom *atom);
Term js_term_is_among(JsCompiler *js, Term term, int mask);
/* For a term that is known to be of one of these kinds. */
Term js_term_narrowed(JsCompiler *js, Term term, int mask);
/* Throws unless it is of one of these kinds. */
Term js_term_required(JsCompiler *js, Term term, int mask);
/* Does not let an array or object pass for a number or a string. */
Term js_term_primitive(JsCompiler *js, Term term);

/* choose.c: calls `arm` with each constant that the term can be, and once for all that is vague,
 * and emits the choice among them. */
typedef Term (*Arm)(JsCompiler *js, Term one, void *context);
Term js_choose(JsCompiler *js, Term term, Arm arm, void *context);
Term js_select(JsCompiler *js, Term truth, Term yes, Term no);
/* Emits a jump to the join, or an exception if that is NULL, for when the boolean is true. */
void js_leave_if(JsCompiler *js, Term truth, Join *join);
/* Stores the table's value in a temporary. */
Expr *js_look_up(JsCompiler *js, Term term);

/* sharing.c: js_choose, for a live path that is being emitted, and arms that touch only qualities
 * and never throw. */
typedef struct {
    Term term;
    Arm arm;
    void *context;
    int purpose; /* tells apart the choices that are made at one place */
    Term *value; /* within `context`: what the arms write. NULL if they only read */
} WideChoice;
Term js_choose_or_share(JsCompiler *js, const WideChoice *choice);

/* cells.c */
void cells_init(JsCompiler *js, Cells *cells);
Cell *cell_new(JsCompiler *js, CellRole role, const char *name, const Kinds *all);
Cell *cells_find(const Cells *cells, const char *name);
/* It is added if it is new, as one that starts unset. */
Cell *cells_get(JsCompiler *js, Cells *cells, CellRole role, const char *name);
Cell *cell_of_quality(JsCompiler *js, const char *name);
Cell *cell_of_name(JsCompiler *js, const char *name);
Variable *cell_variable(JsCompiler *js, Cell *cell);
const Kinds *cell_kinds(const JsCompiler *js, const Cell *cell);
void cell_assume(JsCompiler *js, Cell *cell, const Kinds *kinds);
void cell_admit(JsCompiler *js, Cell *cell, const Kinds *kinds);
Term cell_read(JsCompiler *js, Cell *cell);
void cell_write(JsCompiler *js, Cell *cell, Term value);
/* More than `grown`, which has grown from `before`, so that growth soon ends. */
const Kinds *cell_widened(JsCompiler *js, const Cell *cell, const Kinds *before, const Kinds *grown,
                          bool strings_too);

/* nan_watch.c: follows the statement that stores the value, as `stored`, in the quality. */
void js_watch_for_nan(JsCompiler *js, const Cell *cell, Term value, const Expr *stored);

/* paths.c */
Join join_open(JsCompiler *js);
/* Ends the present path at the join, by falling into it or by a jump. */
void join_arrive(JsCompiler *js, Join *join);
void join_jump(JsCompiler *js, Join *join);
/* Starts another path from where the join was opened. */
void join_rewind(JsCompiler *js, const Join *join);
void join_close(JsCompiler *js, Join *join);
/* Emits a loop whose rounds go on until one jumps out. */
void js_repeat(JsCompiler *js, void (*round)(JsCompiler *js, void *context), void *context);

/* narrowing.c */
typedef struct {
    Cell *cell;            /* NULL if the test tells nothing */
    const Kinds *sides[2]; /* what the cell can hold when the test fails, and when it holds */
} Narrowing;
Narrowing js_narrowing(JsCompiler *js, const JsNode *test);
void js_narrow(JsCompiler *js, const Narrowing *narrowing, bool holds);
/* The test's answer if it is known, and else NULL. It leaves no trace. `cell` may be NULL. */
const Atom *js_try_test(JsCompiler *js, const JsNode *test, Cell *cell, const Atom *held);

/* operators.c */
Term js_arithmetic(JsCompiler *js, FloatOp op, Term left, const Term *right);
Term js_binary(JsCompiler *js, const char *sign, Term left, Term right);
Term js_type_of(JsCompiler *js, Term term);

/* expressions.c */
Term js_evaluate(JsCompiler *js, const JsNode *node);
Term js_evaluate_truth(JsCompiler *js, const JsNode *node);
void js_assign(JsCompiler *js, const JsNode *target, Term value);
void js_assign_node(JsCompiler *js, const JsNode *target, const JsNode *value);
bool js_is_name(const JsNode *node, const char *name);

/* heap.c. An array has no `keys`. */
Term js_allocate(JsCompiler *js, const JsNode *node, AtomKind kind, int count, const Term *keys,
                 const Term *values);
Cell *instance_row(JsCompiler *js, Instance *array, int index);
Cell *instance_field(JsCompiler *js, Instance *object, const char *key);
void instance_walked(JsCompiler *js, Instance *object);
void instance_put(JsCompiler *js, Instance *object, const char *key, Term value);

/* members.c */
Term js_get(JsCompiler *js, Term owner, Term key);
void js_put(JsCompiler *js, Term owner, Term key, Term value);
void js_delete(JsCompiler *js, Term owner, Term key);
Term js_has(JsCompiler *js, Term owner, Term key);
Term js_length(JsCompiler *js, Term owner);
void js_push(JsCompiler *js, Term array, Term value);
/* The whole number that is written so, or else -1. */
int js_index_of_key(const char *key);

/* rows.c: the first two do nothing, and give false, where a choice of row would serve better. */
bool js_search_row(JsCompiler *js, Instance *array, Term index, Term *member);
/* Appends the value, which must be a kept one. */
bool js_search_end(JsCompiler *js, Instance *array, Term value);
Term js_too_long(JsCompiler *js, const Instance *array);

/* engine_parts.c: `key` is a string. */
Term js_part(JsCompiler *js, Part part);
Term js_engine_get(JsCompiler *js, const Atom *owner, const char *key);
void js_engine_put(JsCompiler *js, const Atom *owner, const char *key, Term value);
Term js_engine_call(JsCompiler *js, const JsNode *call, const Atom *owner, const Term *arguments,
                    int count);
Term js_visits(JsCompiler *js, const char *id);
Term js_title_is(JsCompiler *js, Term title, Term other);
void js_achieve(JsCompiler *js, const char *name);

/* math_functions.c */
Term js_math(JsCompiler *js, const char *name, const Term *arguments, int count);
Term js_random_fraction(JsCompiler *js);

/* calls.c, array_methods.c and string_methods.c */
Term js_call(JsCompiler *js, const JsNode *node);
Term js_array_method(JsCompiler *js, const JsNode *call, Term array, const Term *arguments,
                     int count);
Term js_string_method(JsCompiler *js, const JsNode *call, Term string, const Term *arguments,
                      int count);
bool js_is_array_method(const char *name);
bool js_is_string_method(const char *name);

/* statements.c */
void js_execute(JsCompiler *js, const JsNode *statement);
/* Runs a piece from the present position. With neither flag it is an action. */
Term js_run(JsCompiler *js, const DryCode *code, bool gives_test, bool gives_value, Term if_thrown);

/* quality_order.c */
/* Refuses the game and gives true if a loop over Q needs this of a quality, and it is among `lost`.
 */
bool js_reject_if_lost(JsCompiler *js, const DryLost *lost, const char *name);
Term js_has_quality(JsCompiler *js, Cell *quality);
/* Comes before each write of a quality. */
void js_add_quality(JsCompiler *js, Cell *quality, const Kinds *value);
void js_delete_quality(JsCompiler *js, Cell *quality);
/* Object.keys(Q), and the list that a term is, or else NULL. */
Term js_list_qualities(JsCompiler *js, const JsNode *call);
KeyList *key_list_of(JsCompiler *js, const JsNode *node, Term term);
KeyList *key_list_at(JsCompiler *js, const JsNode *node);
/* A list has only the keys that some loop needs. */
void key_list_needs(JsCompiler *js, KeyList *list, Cell *quality, bool in_order);
void key_list_fill(JsCompiler *js, const KeyList *list);
Term key_list_has(JsCompiler *js, const KeyList *list, const Cell *quality);
/* A loop goes in order by passing over its keys again and again, taking each one that is next. A
 * pass first skips to the least rank that is left, which gives true if there is none. */
void key_list_start(JsCompiler *js, const KeyList *list);
Term key_list_skip_gap(JsCompiler *js, const KeyList *list, const GPtrArray *keys);
Term key_list_is_next(JsCompiler *js, const KeyList *list, const Cell *quality);
void key_list_pass(JsCompiler *js, const KeyList *list, const Cell *quality);

/* rounds.c */
Rounds *rounds_of(JsCompiler *js, const JsNode *loop);
void watch_round(JsCompiler *js, Watch *watch, const Cell *key);
void watch_round_end(JsCompiler *js, Watch *watch);
/* These tell the watches what a round does. `what` is any address that stands for some state. */
void js_note_use(JsCompiler *js, const void *what, bool writes);
void js_note_cell(JsCompiler *js, const Cell *cell, bool writes);
void js_note_new_key(JsCompiler *js, const Cell *quality);
void js_note_jump(JsCompiler *js, const Join *join);
/* Something that must happen, but in no special order. */
void js_note_effect(JsCompiler *js);

/* loops.c */
void js_loop(JsCompiler *js, const JsNode *node);
/* Object.keys(owner) */
Term js_keys(JsCompiler *js, const JsNode *call, Term owner);
