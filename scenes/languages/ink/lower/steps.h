/* How an ink story becomes code. Its stack machine is run once over every path, with variables in
 * place of values (walk.h), which leaves a graph of steps. The graph tells which temporaries
 * outlive a call, what types each variable can hold and which choices make up a fixed menu. Then it
 * is written out. lower.c has the order of the passes. */
#pragma once

#include "model/limits.h"
#include "scenes/compiler/compiler.h"
#include "scenes/languages/ink/emit/operations.h"
#include "scenes/languages/ink/load/story.h"

typedef struct Frame Frame;
typedef struct InkStep InkStep;

typedef enum {
    VAR_STACKED,   /* a value on ink's evaluation stack */
    VAR_TEMPORARY, /* one of the story's, which may hold a reference */
    VAR_GLOBAL,
    VAR_OURS, /* a count, or a value on its way from one frame to another */
} VarKind;

typedef struct {
    VarKind kind;
    Slot *home; /* which it may share with others; 0 until it is needed */
    Value start;
    const char *name;            /* a temporary's */
    const InkContainer *counted; /* whose visits it holds */
    const Frame *frame;          /* a temporary's */
    unsigned types;
    bool is_read, is_referred_to;
    GSList *uses; /* a temporary's steps */
} Var;

typedef struct {
    Var *var; /* NULL for a constant */
    Value constant;
    bool is_reference; /* to the variable; only on the walker's stack */
} StepInput;

/* What becomes of text. */
typedef enum { TEXT_PROSE, TEXT_LABEL, TEXT_VALUE, TEXT_USES } TextUse;

/* A function, or all the code that is in none. Its frames share their slots. */
typedef struct {
    bool recurs, calls;
    int32_t size; /* in objects */
    GPtrArray *callees;
    GHashTable *homes; /* of its temporaries, by name */
    Slot stack[LIMIT_INK_OPERANDS + 1];
    Frame *shared[TEXT_USES];
} Body;

/* One copy of a body's code: written out where it is called, or shared by its callers. */
struct Frame {
    Body *body;
    const InkContainer *function; /* NULL outside them all */
    TextUse text;
    GHashTable *temporaries;
    const Frame *outer;    /* that it is written out in */
    int nesting;           /* of copies within copies */
    struct Walker *caller; /* of one that is written out, as it stood at the call */
    InkStep *entry;        /* of one that is shared, as are these: */
    Var **parameters, *result;
};

typedef enum {
    STEP_NOTHING,
    STEP_MOVE,    /* to = in[0] */
    STEP_DECLARE, /* the same, for a temporary */
    STEP_ASSIGN,  /* the same, through a reference and keeping a list's origins */
    STEP_REFER,   /* to = a reference to in[0] */
    STEP_OPERATE, /* to = in[0] op in[1] */
    STEP_ADD_ONE,
    STEP_SINCE, /* to = in[0] - in[1], or -1 if that is negative */
    STEP_RANGE,
    STEP_RANDOM,
    STEP_LIST_RANDOM,
    STEP_SHUFFLE,
    STEP_SEED,
    STEP_ASSUME,
    STEP_GATHERED,
    STEP_WEAVE, /* number is a Weaving */
    STEP_PASSAGE,
    STEP_ENTER, /* number is a script */
    STEP_BEGIN, /* the same, for one that the deck or a hook has begun */
    STEP_LAP,
    STEP_CLEAR,  /* the frame's temporaries are unassigned */
    STEP_RESUME, /* play comes back from `origin`, or takes it if it is a choice */
    /* These are only for explaining. */
    STEP_WATCH,  /* number is the clause in[0] op in[1] */
    STEP_ARM,    /* the object's condition came out as number */
    STEP_LEAP,   /* a divert leads to the script that is number */
    STEP_DETOUR, /* a tunnel or a thread does */
    /* These lead to `other` as well as to `next`. */
    STEP_UNLESS,  /* to other, unless in[0] op in[1] */
    STEP_IF_SAME, /* to other, if in[0] is the constant in[1] */
    STEP_CALL,    /* other is the entry of `callee`, and next resumes */
    STEP_TUNNEL,
    STEP_THREAD, /* other resumes */
    STEP_CHOICE, /* other resumes. It is open if in[0] is true and in[1] is 0; in[2] is its label.
                  */
    /* These lead nowhere. */
    STEP_RETURN,
    STEP_TUNNEL_RETURN, /* number is 1 if it can end a scene */
    STEP_STOP,          /* offers what was gathered; number is 1 if it is no fault to have none */
    STEP_END,
    STEP_FAULT, /* text */
} InkStepKind;

enum { STEP_INPUTS = 3 };

struct InkStep {
    InkStepKind kind;
    const InkObject *object;
    Frame *frame;
    InkStep *next, *other;
    Var *to;
    StepInput in[STEP_INPUTS];
    Operator op;
    int32_t number;
    const char *text;
    Frame *callee;
    Var **arguments;
    InkStep *origin, *resume;
    GSList *live; /* the variables that a CLEAR clears or a RESUME restores */

    /* What the passes find out. */
    GSList *before;
    const void *mark;
    const InkStep *pending; /* the last choice gathered on the way here (gathering.c) */
    bool is_reached, is_unsettled;
    bool may_be_bare;    /* play can come to it with no thread open and no choice on offer */
    bool closes_bare;    /* play can go from it to a stop without a choice on offer */
    bool is_fresh;       /* a once-only choice that cannot have been taken before */
    bool is_loose;       /* a choice that is gathered in play, rather than part of a fixed menu */
    const InkStep *stop; /* a fixed choice's */

    /* Writing. */
    int32_t ways_in, address;
    Label jumps;
    bool is_placed;
};

/* What is known of an object before any code is made. */
typedef struct {
    int32_t order;      /* in the story, with named containers after their parent's content */
    bool is_target;     /* of a divert */
    bool leaves_string; /* a divert that has been warned of */
    bool is_label;      /* a STRING_START for a choice's text */
    int32_t copies;     /* steps that stand for this choice or passage */
    int32_t response, passage, offer;
    const char *dice; /* the name of a place that draws */
    /* For explaining: the condition that it tests, or -1; and a clause whose sides it finds on the
     * stack, or NULL. */
    int32_t condition;
    const struct InkClause *clause;
} ObjectFacts;

typedef struct {
    Body *body; /* if it can be called */
    Var *visits, *last_turn;
    int32_t script;          /* or -1 */
    const InkObject *choice; /* for explaining: whose body it is, or NULL */
} ContainerFacts;

/* A divert target that the story uses as a value. */
typedef struct {
    InkTarget target;
    Value value;
    bool is_onward; /* a tunnel may return to it */
} DivertValue;

typedef struct {
    Ast *ast;
    const InkStory *story;
    InkNames names;
    bool has_deck;
    Script **scripts;           /* by container, or NULL */
    Variable **variables;       /* by global */
    const Expr **assumed;       /* by external, or NULL */
    const InkObject **settings; /* by global: a literal to start with, or NULL */

    Compiler *compiler;
    Arena *arena;
    InkOperations *operations;
    StorySeeds story_seeds;
    bool is_fast, has_failed;
    ObjectFacts *objects;
    ContainerFacts *containers;
    GArray *destinations;
    GHashTable *places; /* positions among those, plus one */
    bool has_onward, reads_turns;
    unsigned referred_types; /* of all the variables that are referred to */

    GPtrArray *steps, *vars, *entries, *bodies, *frames;
    int32_t size; /* in steps, but for those that only explain */
    Frame *flow;
    Var **globals, *turn, *onward, *passed[LIMIT_INK_OPERANDS];
    GHashTable *heads;
    GPtrArray *waiting; /* walkers */
} Lowering;

#define EACH_STEP(l, step)                                                                         \
    for (InkStep **each_step = (InkStep **)(l)->steps->pdata, *step;                               \
         each_step != (InkStep **)(l)->steps->pdata + (l)->steps->len && ((step) = *each_step);    \
         each_step++)

static inline StepInput ink_constant(Value value) { return (StepInput){.constant = value}; }
static inline StepInput ink_reading(Var *var) { return (StepInput){.var = var}; }

static inline ObjectFacts *ink_facts(const Lowering *l, const InkObject *object) {
    return &l->objects[object->id];
}

/* lower.c */
void ink_cannot(Lowering *l, const InkObject *object, const char *message);
/* The container whose script holds the object; NULL in a function. */
const InkContainer *ink_scene_of(const Lowering *l, const InkObject *object);
/* The scene or function that holds it, by name. */
const char *ink_where(const Lowering *l, const InkObject *object);

/* starting_values.c */
/* Takes from the manifest the starting values that are lists or divert targets in ink's own terms.
 */
void ink_take_settings(Lowering *l);

/* survey.c */
void ink_gather_facts(Lowering *l);
Body *ink_body(Lowering *l, const InkContainer *function);
/* The object that play comes to. */
const InkObject *ink_landing(InkTarget target);
/* How many values it takes from the stack at once. */
int32_t ink_parameter_count(const InkObject *landing);
/* False unless it is a literal. */
bool ink_literal(Lowering *l, const InkObject *object, Value *value);
/* The end of a string that holds only fixed text, or NULL. */
const InkObject *ink_fixed_string(Lowering *l, const InkObject *start, Value *value);

/* walk.c */
Var *ink_var(Lowering *l, VarKind kind, Slot *home, Value start);
Frame *ink_frame(Lowering *l, const InkContainer *function, TextUse text);
void ink_walk_from(Lowering *l, const InkContainer *scene);
void ink_walk_all(Lowering *l);

/* lives.c */
void ink_find_lives(Lowering *l);
void ink_find_fresh_choices(Lowering *l);
void ink_drop_unread(Lowering *l);

/* types.c */
void ink_infer_types(Lowering *l);
/* As a step sees it, which is through any reference. */
unsigned ink_types_of(const Lowering *l, StepInput operand);
bool ink_may_refer(const Var *var);
bool ink_step_may_fault(const Lowering *l, const InkStep *step);

/* gathering.c */
void ink_fix_menus(Lowering *l);

/* endings.c */
void ink_find_endings(Lowering *l);

/* write.c */
void ink_write(Lowering *l);
