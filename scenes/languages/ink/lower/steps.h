/* The intermediate representation of ink's back end, and the passes over it.
 *
 * The story's stack code is executed symbolically (walk.h), with variables in place of values.
 * That removes the evaluation stack and leaves a control-flow graph of three-address steps.
 * Dataflow passes over the graph then find which temporaries must be saved across a call, which
 * types each variable can hold, where the story can end, and which choices form a fixed menu.
 * Last, emit/write.c turns the steps into instructions. run_passes in lower.c has the order.
 *
 * Some steps and facts exist only "for explaining": they are made when the program is compiled
 * with a story graph, for commands such as `why`. */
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
    VAR_INTERNAL, /* a count, or a value on its way from one frame to another */
} VarKind;

/* A virtual register. It is given a slot of the machine when code that uses it is first written. */
typedef struct {
    VarKind kind;
    Slot *home; /* its slot, which other Vars may share; 0 until it is needed */
    Value start;
    const char *name;            /* a temporary's */
    const InkContainer *counted; /* whose visits it holds */
    const Frame *frame;          /* a temporary's */
    /* The InkTypes that it can hold, as a bit set; types.c fills this in. */
    unsigned types;
    bool is_read, is_referred_to;
    bool starts_shared; /* an empty list that it starts with is a shared object (list_sharing.h) */
    GSList *uses;       /* the steps that read a temporary */
} Var;

/* An operand of a step, or an entry on the walker's stack. */
typedef struct {
    Var *var; /* NULL for a constant */
    Value constant;
    bool is_reference; /* to the variable; only on the walker's stack */
    /* `constant` is what the variable will hold. The plain engine does not fold, but must leave
     * the same branches unread as the fast one does. */
    bool is_foreseen;
    bool is_built_string; /* it is known to be the result of `str ... /str` */
} StepInput;

/* Where printed text goes: to the player, into a choice's label, or into a string value. */
typedef enum { TEXT_PROSE, TEXT_LABEL, TEXT_VALUE, TEXT_USES } TextUse;

/* What all copies of one function have in common, including their slots. The code outside all
 * functions is one more Body. */
typedef struct {
    bool is_recursive, calls;
    int32_t size; /* in objects */
    GPtrArray *callees;
    GHashTable *homes; /* of its temporaries, by name */
    Slot stack[LIMIT_INK_OPERANDS + 1];
    Frame *shared[TEXT_USES];
} Body;

/* One copy of a body's code. It is either inlined at one call, or shared by all the callers that
 * put its text to the same use. */
struct Frame {
    Body *body;
    const InkContainer *function; /* NULL outside them all */
    TextUse text;
    GHashTable *temporaries;
    const Frame *outer;    /* the frame that it is inlined in */
    int nesting;           /* how many inlined calls deep it is */
    struct Walker *caller; /* if inlined: the walker as it stood at the call */
    InkStep *entry;        /* if shared: its first step, parameters and result */
    Var **parameters, *result;
    /* For damage.c: whether play can return from it, and until then where its calls would go on. */
    bool can_return;
    GSList *continuations;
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
    STEP_SHARE, /* to = in[0], and number is a Sharing */
    STEP_LINE,  /* number is a LineStep */
    STEP_RANGE,
    STEP_RANDOM,
    STEP_LIST_RANDOM,
    STEP_SHUFFLE,
    STEP_SEED,
    STEP_ASSUME,
    STEP_HAND_OVER, /* the slot that is number = in[0], as an effect is to see it */
    STEP_EFFECT,    /* the host acts on `message`; to = its answer, if it gives one */
    STEP_GATHERED,
    STEP_TEXT, /* number is a TextStep */
    STEP_PASSAGE,
    STEP_SIGNAL, /* `site` tells the host something, and `in` has its varying arguments */
    /* Counts the variant that is number. In a label it has a choice's first two inputs, and in[2]
     * is whether the label took that branch. */
    STEP_VARIANT,
    STEP_ENTER, /* number is a script */
    STEP_BEGIN, /* the same, for one that the deck or a hook has begun */
    /* Counts a pass round a loop or a call, so that an endless loop is caught. */
    STEP_LAP,
    STEP_CLEAR,  /* the frame's temporaries are unassigned */
    STEP_RESUME, /* play comes back from `origin`, or takes it if it is a choice */
    /* These are only for explaining. */
    STEP_WATCH,     /* number is the clause in[0] op in[1] */
    STEP_ARM,       /* the object's condition came out as number */
    STEP_JUMP_LINK, /* a divert leads to the script that is number */
    STEP_CALL_LINK, /* a tunnel or a thread does */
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

/* A node of the control-flow graph. `next` and `other` are its outgoing edges, `in` its operands
 * and `to` its result. `object` is the part of the story that it was made from. */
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
    const struct InkMessage *message;
    Frame *callee;
    Var **arguments;
    const struct SignalSite *site;
    int32_t *gains, gain_count; /* the list items that an assignment might give to a global */
    bool shares; /* an assignment or declaration changes its empty list; in[1] is the old value */
    InkStep *origin, *resume;
    GSList *live; /* the variables that a CLEAR clears or a RESUME restores */

    /* What the passes find out. */
    GSList *predecessors;
    /* The latest graph search that visited the step, so that no search has to clear marks. */
    const void *mark;
    const InkStep *pending; /* the last choice gathered before it (fixed_menus.c) */
    bool is_reached, is_unsettled;
    bool leads_to_sharing;  /* play can go from it to a step that `shares`, with no text between */
    bool is_damage;         /* a fault for which the story is refused, if play can reach it */
    bool may_be_bare;       /* play can come to it with no thread open and no choice on offer */
    bool closes_bare;       /* play can go from it to a stop without a choice on offer */
    bool may_be_excused;    /* a stop that is no DONE, but at which an earlier one may end play */
    uint16_t exit_findings; /* a bit set, for safe_exit.c */
    bool is_fresh;          /* a once-only choice that cannot have been taken before */
    bool is_dynamic;     /* a choice that is gathered in play, rather than part of a fixed menu */
    const InkStep *stop; /* a fixed choice's */

    /* What emit/write.c needs to lay the step out and patch the jumps to it. */
    int32_t edges_in, address;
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
    int32_t variant;            /* that begins at it, if the names have one */
    Var *is_in_label;           /* that variant is in the label that is being worked out */
    struct SignalSite *signals; /* what running it tells the host */
    bool is_shared;   /* an empty list that it reads, copies or assigns is a shared object */
    Var *literal;     /* that holds the object, if it is a literal */
    const char *dice; /* the name of a place that draws */
    /* The messages that the host acts on after it, and where it puts a value of one (effects.h). */
    struct InkMessage *messages;
    Slot handed_to;
    /* For explaining: the condition that it tests, or -1; and a clause whose sides it finds on the
     * stack, or NULL. */
    int32_t condition;
    const struct InkClause *clause;
} ObjectFacts;

/* What is known of a container, and the variables that count its visits and its last turn. */
typedef struct {
    Body *body;  /* if it can be called */
    bool speaks; /* a function that may say more than blanks (walk_sharing.c) */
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

/* The state of one story's translation. The first group of fields is set when the story is
 * declared, and the rest when the compiler calls back for its code. */
typedef struct {
    Ast *ast;
    const InkStory *story;
    InkNames names;
    bool has_deck;
    Script **scripts;           /* by container, or NULL */
    Variable **variables;       /* by global */
    const Expr **assumed;       /* by external, or NULL */
    const InkObject **settings; /* by global: a literal to start with, or NULL */
    const Entry **visits;       /* by container: those made before the game, or NULL */
    const InkContainer *start;  /* the scene that is begun with arguments, or NULL */
    const InkObject **start_arguments;

    const InkGlobal *next; /* that `host.next` names, or NULL */
    Var *next_is_set;
    Compiler *compiler;
    Arena *arena;
    InkOperations *operations;
    StorySeeds story_seeds;
    /* `is_fast` turns the optimisations on. The plain engine, which tests compare with, has
     * none. */
    bool is_fast, has_failed;
    ObjectFacts *objects;
    ContainerFacts *containers;
    GArray *destinations;
    GHashTable *places; /* positions among those, plus one */
    bool has_onward, reads_turns, shares_lists;
    bool has_safe_exits;     /* some stop may be excused (safe_exit.h) */
    bool looks_ahead;        /* some newline `leads_to_sharing`, so lines are followed in play */
    unsigned referred_types; /* of all the variables that are referred to */

    GPtrArray *steps, *vars, *entries, *bodies, *frames;
    int32_t size; /* in steps, but for those that only explain */
    Frame *flow;
    Var **globals, *turn, *onward, *passed[LIMIT_INK_OPERANDS];
    Slot arguments[LIMIT_INK_OPERANDS]; /* of the effect of an external call */
    GArray *effect_scratch;
    int32_t *signal_copies; /* by signal: the steps that can tell it */
    int32_t *item_signals;  /* by list item */
    GHashTable *join_points;
    GPtrArray *waiting; /* walkers */
} Lowering;

#define EACH_STEP(l, step)                                                                         \
    for (InkStep **each_step = (InkStep **)(l)->steps->pdata, *step;                               \
         each_step != (InkStep **)(l)->steps->pdata + (l)->steps->len && ((step) = *each_step);    \
         each_step++)

static inline StepInput ink_constant(Value value) { return (StepInput){.constant = value}; }
static inline StepInput ink_reading(Var *var) { return (StepInput){.var = var}; }
static inline bool ink_is_known(StepInput input) { return !input.var || input.is_foreseen; }

static inline ObjectFacts *ink_facts(const Lowering *l, const InkObject *object) {
    return &l->objects[object->id];
}

/* lower.c */
/* Reports a story that cannot be translated, and stops the passes. Only the first error is
 * shown. */
void ink_lowering_error(Lowering *l, const InkObject *object, const char *message);
/* The container whose script holds the object; NULL in a function. */
const InkContainer *ink_scene_of(const Lowering *l, const InkObject *object);
/* The scene or function that holds it, by name. */
const char *ink_where(const Lowering *l, const InkObject *object);

/* starting_values.c */
/* Takes from the manifest the starting values that are lists or divert targets in ink's own terms.
 */
void ink_take_settings(Lowering *l);

/* facts.c */
void ink_gather_facts(Lowering *l);
Body *ink_body(Lowering *l, const InkContainer *function);
/* The first object that runs after a divert to the target. */
const InkObject *ink_landing(InkTarget target);
/* The first of the assignments that take the arguments of the code at `landing`, last first. */
const InkObject *ink_parameters(const InkObject *landing);
/* How many arguments the code at `landing` takes from the stack as it starts. */
int32_t ink_parameter_count(const InkObject *landing);
/* Sets `value` and returns true if the object is a literal. */
bool ink_literal(Lowering *l, const InkObject *object, Value *value);
/* The end of a string that holds only fixed text, or NULL. */
const InkObject *ink_fixed_string(Lowering *l, const InkObject *start, Value *value);

/* walk.c */
Var *ink_var(Lowering *l, VarKind kind, Slot *home, Value start);
Frame *ink_frame(Lowering *l, const InkContainer *function, TextUse text);
void ink_walk_from(Lowering *l, const InkContainer *scene);
void ink_walk_all(Lowering *l);

/* damage.c */
void ink_refuse_damage(Lowering *l);

/* liveness.c */
void ink_find_predecessors(Lowering *l);
/* Drops every STEP_LINE, unless play has a use for them. */
void ink_drop_line_steps(Lowering *l);
void ink_find_live_temporaries(Lowering *l);
void ink_find_fresh_choices(Lowering *l);
void ink_drop_unread(Lowering *l);

/* types.c */
void ink_infer_types(Lowering *l);
/* The InkTypes that the operand can have, after following any reference. */
unsigned ink_types_of(const Lowering *l, StepInput operand);
bool ink_may_refer(const Var *var);
bool ink_step_may_fault(const Lowering *l, const InkStep *step);

/* fixed_menus.c */
void ink_fix_menus(Lowering *l);

/* endings.c */
void ink_find_endings(Lowering *l);
/* Whether the step is a choice that is open whenever play comes to it. */
bool ink_is_sure_choice(const InkStep *step);

/* emit/write.c */
void ink_write(Lowering *l);
