/* A compiled ink story as a tree, with every path resolved. A container is a list of objects
 * that run in order, and may also hold named containers that only a divert can reach. An object
 * is one instruction of ink's stack machine, or a nested container. Everything lives in the
 * caller's arena. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

typedef struct InkContainer InkContainer;
typedef struct InkObject InkObject;

/*    name         token */
#define INK_COMMANDS(X)                                                                            \
    X(EVAL_START, "ev")                                                                            \
    X(EVAL_END, "/ev")                                                                             \
    X(OUTPUT, "out")                                                                               \
    X(POP, "pop")                                                                                  \
    X(TUNNEL_RETURN, "->->")                                                                       \
    X(FUNCTION_RETURN, "~ret")                                                                     \
    X(DUPLICATE, "du")                                                                             \
    X(STRING_START, "str")                                                                         \
    X(STRING_END, "/str")                                                                          \
    X(NOTHING, "nop")                                                                              \
    X(CHOICE_COUNT, "choiceCnt")                                                                   \
    X(TURN, "turn")                                                                                \
    X(TURNS_SINCE, "turns")                                                                        \
    X(READ_COUNT, "readc")                                                                         \
    X(RANDOM, "rnd")                                                                               \
    X(SEED_RANDOM, "srnd")                                                                         \
    X(VISIT_INDEX, "visit")                                                                        \
    X(SHUFFLE_INDEX, "seq")                                                                        \
    X(THREAD, "thread")                                                                            \
    X(DONE, "done")                                                                                \
    X(END, "end")                                                                                  \
    X(LIST_FROM_INT, "listInt")                                                                    \
    X(LIST_RANGE, "range")                                                                         \
    X(LIST_RANDOM, "lrnd")                                                                         \
    X(TAG_START, "#")                                                                              \
    X(TAG_END, "/#")                                                                               \
    X(GLUE, "<>")                                                                                  \
    X(VOID, "void")

/*    name         token  operands */
#define INK_OPERATORS(X)                                                                           \
    X(ADD, "+", 2)                                                                                 \
    X(SUBTRACT, "-", 2)                                                                            \
    X(MULTIPLY, "*", 2)                                                                            \
    X(DIVIDE, "/", 2)                                                                              \
    X(REMAINDER, "%", 2)                                                                           \
    X(NEGATE, "_", 1)                                                                              \
    X(EQUAL, "==", 2)                                                                              \
    X(UNEQUAL, "!=", 2)                                                                            \
    X(GREATER, ">", 2)                                                                             \
    X(LESS, "<", 2)                                                                                \
    X(AT_LEAST, ">=", 2)                                                                           \
    X(AT_MOST, "<=", 2)                                                                            \
    X(NOT, "!", 1)                                                                                 \
    X(AND, "&&", 2)                                                                                \
    X(OR, "||", 2)                                                                                 \
    X(MIN, "MIN", 2)                                                                               \
    X(MAX, "MAX", 2)                                                                               \
    X(POW, "POW", 2)                                                                               \
    X(FLOOR, "FLOOR", 1)                                                                           \
    X(CEILING, "CEILING", 1)                                                                       \
    X(INT, "INT", 1)                                                                               \
    X(FLOAT, "FLOAT", 1)                                                                           \
    X(HAS, "?", 2)                                                                                 \
    X(HAS_NOT, "!?", 2)                                                                            \
    X(INTERSECT, "L^", 2)                                                                          \
    X(LIST_MIN, "LIST_MIN", 1)                                                                     \
    X(LIST_MAX, "LIST_MAX", 1)                                                                     \
    X(LIST_ALL, "LIST_ALL", 1)                                                                     \
    X(LIST_COUNT, "LIST_COUNT", 1)                                                                 \
    X(LIST_VALUE, "LIST_VALUE", 1)                                                                 \
    X(LIST_INVERT, "LIST_INVERT", 1)

typedef enum {
#define X(name, token, operands) INK_OP_##name,
    INK_OPERATORS(X)
#undef X
        INK_OPERATOR_COUNT
} InkOperator;

/* Each comment names the fields of InkObject that the kind uses. */
typedef enum {
    INK_CONTAINER, /* container */
    INK_TEXT,      /* text, without the caret. A line's end is the text "\n". */
    INK_INT,       /* integer */
    INK_BOOL,      /* integer, 0 or 1 */
    INK_FLOAT,     /* real */
    INK_LIST,      /* list */
    INK_TARGET,    /* a divert target as a value: target */
    INK_POINTER,   /* to a variable: text, and integer for its frame (-1 unknown, 0 global) */
    INK_OPERATOR,  /* op */
    /* These three have `target`, or else in `text` the name of the variable that holds it; and
     * is_conditional. */
    INK_DIVERT,
    INK_CALL,
    INK_TUNNEL,
    INK_EXTERNAL, /* text, external, integer for how many arguments, is_conditional */
    INK_CHOICE,   /* target, flags */
    INK_VARIABLE, /* reads text. `global`, else `item`, is set if it names one. */
    INK_COUNT,    /* reads the visit count of target.container */
    INK_ASSIGN,   /* text, is_temporary, is_declaration. `global` is set if one has that name. */
    INK_TAG,      /* text; up to version 20 */
#define X(name, token) INK_##name,
    INK_COMMANDS(X)
#undef X
} InkKind;

enum { /* a container's flags */
       INK_COUNTS_VISITS = 1,
       INK_COUNTS_TURNS = 2,
       INK_COUNTS_START_ONLY = 4,
};

enum { /* a choice's flags */
       INK_HAS_CONDITION = 1,
       INK_HAS_START_TEXT = 2,
       INK_HAS_BRACKET_TEXT = 4,
       INK_IS_FALLBACK = 8,
       INK_IS_ONCE_ONLY = 16,
};

/* Where a path leads: to container->content[index]. */
typedef struct {
    InkContainer *container; /* NULL where there is no path */
    int32_t index;           /* below container->count, or 0 */
    bool is_whole;           /* the path names the container itself, and index is 0 */
} InkTarget;

typedef struct InkListDefinition InkListDefinition;

typedef struct {
    const char *name; /* without its list's */
    int32_t value;
    int32_t id; /* its position in InkStory.items */
    const InkListDefinition *list;
} InkItem;

struct InkListDefinition {
    const char *name;
    int32_t id;     /* its position in InkStory.lists */
    InkItem *items; /* a stretch of InkStory.items, in the file's order */
    int32_t count;
};

typedef struct {
    const InkItem **items; /* in the file's order */
    int32_t count;
    const InkListDefinition **origins; /* as the file gives them, which it does for an empty list */
    int32_t origin_count;
} InkList;

typedef struct {
    const char *name;
    int32_t id;                   /* its position in InkStory.globals */
    const InkObject *declaration; /* its INK_ASSIGN */
} InkGlobal;

typedef struct {
    const char *name;
    int32_t id; /* its position in InkStory.externals */
    int32_t argument_count;
    InkContainer *fallback; /* the ink function of that name, or NULL */
} InkExternal;

struct InkObject {
    InkKind kind;
    int32_t id;           /* unique in the story, below InkStory.object_count */
    InkContainer *parent; /* NULL for the root */
    int32_t index;        /* in parent->content, or -1 for a container that is only named */
    Place place;          /* in the source if that is at hand; else line 0 of the compiled file */

    const char *text;
    int32_t integer;
    float real;
    InkOperator op;
    uint8_t flags;
    bool is_conditional, is_temporary, is_declaration;
    InkTarget target;
    InkContainer *container;
    const InkList *list;
    const InkItem *item;
    const InkGlobal *global;
    const InkExternal *external;
};

typedef enum {
    INK_ROLE_PLAIN, /* nameless, or with a name that the compiler made up */
    INK_ROLE_ROOT,
    INK_ROLE_DECLARATIONS, /* "global decl" */
    INK_ROLE_KNOT,
    INK_ROLE_STITCH,
    INK_ROLE_FUNCTION, /* called somewhere, or an external's fallback, or holding a return */
    INK_ROLE_LABEL,    /* a gather that the author named */
} InkRole;

struct InkContainer {
    InkObject *object; /* itself, as its parent holds it */
    InkContainer *parent;
    int32_t id; /* its position in InkStory.containers */
    int32_t depth;
    const char *name; /* or NULL */
    const char
        *label; /* the author's name for a choice's body, which only the source has; or NULL */
    InkRole role;
    uint8_t flags;
    int32_t path_sum; /* of the UTF-16 code units in its path, which seeds its shuffle */
    /* The nearest knot, stitch or function, which may be itself; NULL outside them all. */
    InkContainer *scene;

    InkObject *content; /* the ordered part */
    int32_t count;
    InkContainer **named; /* those that are not in the ordered part, in the file's order */
    int32_t named_count;
};

typedef struct {
    Arena *arena;
    int32_t file; /* the compiled story, among the sources */
    int version;
    InkContainer *root;
    InkContainer *declarations; /* run once before play; or NULL */

    InkContainer **containers; /* each before those inside it, and ordered parts before named */
    int32_t container_count, object_count;
    InkListDefinition *lists;
    int32_t list_count;
    InkItem *items;
    int32_t item_count;
    InkGlobal **globals; /* in the order of their declarations */
    int32_t global_count;
    InkExternal **externals;
    int32_t external_count;
} InkStory;

/* Visits every object that is in some container's ordered part. `break` leaves one container. */
#define INK_EACH_OBJECT(story, object)                                                             \
    for (int32_t each = 0; each < (story)->container_count; each++)                                \
        for (InkObject *object = (story)->containers[each]->content;                               \
             (object) < (story)->containers[each]->content + (story)->containers[each]->count;     \
             (object)++)

/* ---- load.c ---- */

/* NULL after an error. */
InkStory *ink_load(const Sources *sources, int32_t file, Arena *arena, Diagnostics *diagnostics);

/* ---- story.c ---- */

extern const char *const INK_OPERATOR_TOKENS[INK_OPERATOR_COUNT];
extern const int INK_OPERATOR_OPERANDS[INK_OPERATOR_COUNT];

/* The container that a path names, be its last part a name or a number; or NULL. */
InkContainer *ink_target_container(InkTarget target);
/* As the engine spells it, such as "start.0.g-0.2". The root's is empty. */
const char *ink_path(const InkStory *story, const InkObject *object);
const char *ink_target_path(const InkStory *story, InkTarget target);
/* "knot" or "knot.stitch" for the container's scene, or NULL if it has none. */
const char *ink_scene_name(const InkStory *story, const InkContainer *container);

/* Shapes that the compiler makes: what one arm of a conditional holds; the text that a choice shows
 * both in the menu and once chosen; and a sequence, whose named containers are its alternatives. */
bool ink_is_branch(const InkContainer *container);
bool ink_is_start_text(const InkContainer *container);
bool ink_is_sequence(const InkContainer *container);

/* ---- labels.c: what results call things ---- */

typedef struct InkVariant InkVariant;

typedef struct InkResponse {
    const InkObject *choice;
    const struct InkResponse *parent; /* the choice that it is written under, or NULL */
    const char *label;                /* as the player reads it, with computed parts in braces */
    const char *id;                   /* unique in its scene, and the same after edits elsewhere */
    double words;
    const char *line_id;        /* from a tag, or NULL */
    const InkVariant *variants; /* in its label */
} InkResponse;

/* A line of the story's text as its author wrote it, though several objects may spell it. */
typedef struct {
    const InkObject *first; /* whenever this runs the line is shown; it need not be a text */
    const InkResponse *parent;
    Place place;
    const char *text; /* with computed parts in braces */
    const char *id;   /* unique in its scene, and the same after edits elsewhere */
    double words;
    const char *line_id; /* from a tag, or NULL */
} InkPassage;

/* A branch of a condition or sequence within a passage or a label. Its id extends theirs. */
struct InkVariant {
    InkPassage line;
    const InkVariant *next; /* of the same passage or label */
};

typedef struct {
    const InkResponse **responses; /* by object id: set for every INK_CHOICE */
    const InkPassage **passages;   /* by object id: set for each passage's `first` */
    const InkVariant **variants;   /* the same, for each variant */
} InkNames;

InkNames ink_names(const InkStory *story);
