/* The story graph: a game's structure in the author's terms, which `why` and `reach` work on. Its
 * nodes are links, such as drawing a scene or choosing a response. Links have conditions, which are
 * trees of parts, and the parts read variables.
 *
 * Only a program that is compiled for explaining has one, and the program owns it. An index is -1
 * where there is nothing to refer to, and no string is NULL. */
#pragma once

#include "model/program/instructions.h"

typedef struct {
    int32_t *at, count;
} Indices;

/* Where the author wrote something. */
typedef struct {
    const char *file;
    int32_t line;
    int32_t scene, response; /* that hold it, in the catalog */
    bool built_in;           /* in a built-in world */
} StoryPlace;

typedef enum {
    PART_ALL, /* and */
    PART_ANY, /* or */
    PART_NOT,
    /* The rest are clauses. */
    PART_TRUTH, /* of its left side alone: a flag, a call, a list that has an item... */
    PART_EQUAL,
    PART_UNEQUAL,
    PART_LESS,
    PART_AT_MOST,
    PART_GREATER,
    PART_AT_LEAST,
} PartKind;

/* Whether a clause of that kind holds with these sides. PART_TRUTH ignores the right side. */
static inline bool part_holds(PartKind kind, double left, double right) {
    switch (kind) {
    case PART_EQUAL: return left == right;
    case PART_UNEQUAL: return left != right;
    case PART_LESS: return left < right;
    case PART_AT_MOST: return left <= right;
    case PART_GREATER: return left > right;
    case PART_AT_LEAST: return left >= right;
    default: return left != 0;
    }
}

/* A node in a condition's tree. The parts of a condition are stored in preorder. */
typedef struct {
    PartKind kind;
    int32_t condition, parent;
    /* The index past this part's subtree. The first child is at this part's index + 1, and each
     * further child is at the `end` of the one before. */
    int32_t end;
    const char *text;         /* in the author's terms */
    const char *left, *right; /* a clause's sides, likewise */
    const char *loss; /* of a clause that fails when a rival is picked: to whom and why; or NULL */
    StoryPlace origin;
    Indices variables; /* that a clause reads */
    bool rolls;        /* a clause has dice in it */
    int32_t address;   /* of its WATCH; an inlined ink function has one in each copy */
    /* A routine that evaluates the clause at any time, and reports it with a WATCH of its own.
     * There is none if that would change the game, or needs values that exist only at the clause's
     * place in its script. */
    int32_t peek;
    bool peek_is_local; /* the routine reads local variables, so it is valid only in their scope */
} ConditionPart;

static inline bool part_is_clause(const ConditionPart *part) { return part->kind >= PART_TRUTH; }

typedef enum {
    CONDITION_SCENE,  /* on a draw, a trigger or a hook */
    CONDITION_WEIGHT, /* one clause: the scene's weight is above 0 */
    CONDITION_GUARD,  /* on a response */
    CONDITION_IF,
    CONDITION_TEST,   /* one clause: the margin is at least 0 */
    CONDITION_METRIC, /* a metric that is a condition: play never tests it, only peeks at it */
} ConditionKind;

typedef struct {
    ConditionKind kind;
    int32_t part; /* the root of its tree */
    int32_t item; /* its scene, response, test or metric; none for an `if` */
    /* A scene's condition or weight as a routine with its WATCHes. The deck runs another copy. */
    int32_t routine;
    bool skips; /* it is evaluated with short-circuiting */
} LinkCondition;

typedef enum {
    LINK_START,    /* of the game; it is link 0 */
    LINK_DRAW,     /* item is the scene that is drawn */
    LINK_HOOK,     /* item is the scene that the calendar runs */
    LINK_TRIGGER,  /* item is the scene that is queued */
    LINK_DUE,      /* item is the queued scene, now let in */
    LINK_JUMP,     /* or divert; item is its scene, or -1 for a fallback choice */
    LINK_CALL,     /* a run, tunnel or thread; item is its scene */
    LINK_RESPONSE, /* item is the response that is chosen */
    LINK_TEST,     /* item is the test; a win if `sense`, else a lose */
    LINK_BRANCH,   /* an arm of an `if`, a switch or a sequence */
    /* The rest are places that a route leads to or through, and add nothing to its length. */
    LINK_SCENE,   /* item begins, however play came to it */
    LINK_PASSAGE, /* item is read */
    LINK_SIGNAL,  /* item is told to the host */
    LINK_ENDING,  /* item is among the catalog's endings */
} LinkKind;

typedef struct {
    LinkKind kind;
    int32_t item;
    int32_t condition; /* whose truth must be `sense` */
    bool sense;
    int32_t weight; /* a draw's CONDITION_WEIGHT, unless that is a constant above 0 */
    StoryPlace origin;
    int32_t address; /* of its PASS. A scene's draw, hook and due links share an ARRIVE. */
    /* The links that play can pass just before and just after it. A trigger is before its due link,
     * and a draw or hook has only the start before it. A call is before what follows its return. */
    Indices before, after;
} StoryLink;

static inline bool link_is_step(const StoryLink *link) {
    return link->kind != LINK_START && link->kind < LINK_SCENE;
}

typedef enum { WRITE_SETS, WRITE_RAISES, WRITE_LOWERS, WRITE_CHANGES } WriteKind;

/* An instruction that changes a variable. */
typedef struct {
    WriteKind kind;
    double amount; /* that it is set to, raised by or lowered by; NaN unless a fixed number */
    int32_t address;
    StoryPlace origin;
    int32_t link; /* the last link that play passes before it */
} VariableWrite;

typedef struct {
    const char *name;      /* "trust", ".cattle", "visits to cellar" */
    int32_t slot, slots;   /* a field has a column of them; whether a scene was seen has none */
    VariableWrite *writes; /* with those that give it its starting value, whose scene is -1 */
    int32_t write_count;
} StoryVariable;

typedef struct {
    int32_t condition, weight; /* among the conditions */
    int32_t draw, hook, due;   /* among the links */
} SceneWays;

typedef struct {
    ConditionPart *parts;
    LinkCondition *conditions;
    StoryLink *links;
    StoryVariable *variables;
    int32_t part_count, condition_count, link_count, variable_count;
    SceneWays *scenes; /* one per scene */
    /* By address: where the instruction was written, or the line that calls its inlined function.
     */
    StoryPlace *places;
    /* The predecessors of each address, and then of each Hub, in the control-flow graph. A gathered
     * choice counts as following its GATHER, and a triggered script its TRIGGER. */
    Indices *comes_from;
} StoryGraph;

/* Extra nodes of the control-flow graph, numbered on from the last address. Each joins all the
 * instructions of one kind to all the places where they can go on, which saves an edge for every
 * pair. */
typedef enum {
    HUB_FINISH,
    HUB_REJOIN,
    HUB_RETURN, /* one for each FrameKind */
    HUBS = HUB_RETURN + FRAME_KINDS,
} Hub;
