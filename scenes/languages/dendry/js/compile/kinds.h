/* What a JavaScript expression or variable can hold, as a set of atoms. Atoms and sets are interned
 * (hash-consed), so two are equal only if they are the same pointer. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

typedef enum {
    ATOM_UNDEFINED,
    ATOM_NULL,
    ATOM_BOOLEAN,
    ATOM_NUMBER, /* finite, and not -0 */
    ATOM_STRING,
    /* These three are vague: each stands for many values. */
    ATOM_ANY_NUMBER,
    ATOM_PATTERN, /* a string with some number in place of each WILDCARD */
    ATOM_ANY_STRING,
    /* The rest are references. */
    ATOM_ARRAY,
    ATOM_OBJECT,
    ATOM_SCENE,
    ATOM_PART, /* of the engine */
} AtomKind;

#define WILDCARD "\001"

enum {
    MAY_BE_UNDEFINED = 1 << ATOM_UNDEFINED,
    MAY_BE_NULLISH = MAY_BE_UNDEFINED | 1 << ATOM_NULL,
    MAY_BE_BOOLEAN = 1 << ATOM_BOOLEAN,
    MAY_BE_NUMBER = 1 << ATOM_NUMBER | 1 << ATOM_ANY_NUMBER,
    MAY_BE_VAGUE_STRING = 1 << ATOM_PATTERN | 1 << ATOM_ANY_STRING,
    MAY_BE_STRING = 1 << ATOM_STRING | MAY_BE_VAGUE_STRING,
    MAY_BE_VAGUE = 1 << ATOM_ANY_NUMBER | MAY_BE_VAGUE_STRING,
    MAY_BE_ARRAY = 1 << ATOM_ARRAY,
    MAY_BE_INSTANCE = MAY_BE_ARRAY | 1 << ATOM_OBJECT,
    MAY_BE_REFERENCE = MAY_BE_INSTANCE | 1 << ATOM_SCENE | 1 << ATOM_PART,
    MAY_BE_ANYTHING = (2 << ATOM_PART) - 1,
};

typedef enum {
    PART_QUALITIES,
    PART_QUALITY_NAMES, /* Object.keys(Q), which is too long for an array; `number` is its KeyList
                         */
    PART_ENGINE,
    PART_STATE,
    PART_GAME,
    PART_SCENES,
    PART_VISITS,
    PART_HANDS,
    PART_HAND,        /* of `scene` */
    PART_MENU,        /* from _compileChoices; `instance` holds the answer */
    PART_FIRST_ENTRY, /* of that menu */
    PART_FIRST_TITLE,
} Part;

typedef struct Kinds Kinds;

typedef struct {
    AtomKind kind;
    int id;        /* orders a set, and tells references apart in play */
    double number; /* 1 or 0 for a boolean */
    const char *text;
    Part part;
    const DryScene *scene;
    struct Instance *instance;
    const Kinds *alone; /* the set of just this */
} Atom;

struct Kinds {
    int mask; /* a bit for each AtomKind in it */
    int count;
    const Atom **atoms;     /* in order of id */
    double least, greatest; /* of its constant numbers. With none, they are an infinity each. */
};

typedef struct {
    Arena *arena;
    GHashTable *atoms, *sets, *unions;
    GHashTable *parts, *joins,
        *spellings; /* what kinds_only, kinds_joined and atom_as_string gave */
    int next_id;
    int64_t members; /* of all the sets */
    const Atom *undefined, *null, *no, *yes, *any_number, *any_string;
    const Kinds *nothing, *booleans;
} Universe;

void universe_init(Universe *u);
void universe_clear(Universe *u);

/* The one atom that is like this in all but `id` and `alone`. An `id` of 0 asks for the next. */
const Atom *atom_like(Universe *u, Atom like);
const Atom *atom_number(Universe *u, double number);
const Atom *atom_string(Universe *u, const char *text);
bool atom_is(const Atom *atom, int mask);
/* JavaScript's String(atom), as a string or a vague one. References give any string. */
const Atom *atom_as_string(Universe *u, const Atom *atom);
/* Whether the vague string could be this text. */
bool atom_matches(const Atom *vague, const char *text);

/* The set of exactly these atoms. It frees the array. */
const Kinds *kinds_of(Universe *u, GPtrArray *atoms);
/* The whole numbers from `low` to `high`. */
const Kinds *kinds_range(Universe *u, int low, int high);
const Kinds *kinds_union(Universe *u, const Kinds *a, const Kinds *b);
const Kinds *kinds_only(Universe *u, const Kinds *kinds, int mask);
/* The strings that joining one of each can make. */
const Kinds *kinds_joined(Universe *u, const Kinds *left, const Kinds *right);
bool kinds_have(const Kinds *kinds, const Atom *atom);
/* Whether it holds nothing outside the mask. */
bool kinds_within(const Kinds *kinds, int mask);
