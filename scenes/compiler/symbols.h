/* The game's symbol table: what each name in a game stands for. It holds variables, params,
 * functions, fields, kinds of entity and scripts. The passes in declare.h fill it before any script
 * is lowered. Names are looked up by their keys, which have no letter case. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/emit/builder.h"

typedef enum {
    NAME_VARIABLE,   /* slot */
    NAME_READ_ONLY,  /* slot: a param, a fixed list, a kind's list, or one that the machine fills */
    NAME_THING,      /* slot, a constant entity */
    NAME_FORMULA,    /* a named list or function */
    NAME_ASSUMPTION, /* slot, unless it is worked out at each read */
} NameKind;

/* A parameter of one of the manifest's functions. `fallback` is its default value, or NULL. */
typedef struct Parameter {
    Name name;
    Expr *fallback;
    bool assigned;    /* by the function's own statements */
    bool only_prompt; /* so it need not be worked out unless the game is narrated */
    struct Parameter *next;
} Parameter;

/* Whether a formula can change the game. effects.c works this out when first asked. */
typedef enum { EFFECTS_UNKNOWN, EFFECTS_NONE, EFFECTS_POSSIBLE } Effects;

/* A function, named list, pattern or derived field. It is inlined: compiled afresh wherever it is
 * used. */
typedef struct {
    Name name;
    Parameter *parameters;
    Stmt *statements;
    Expr *gives;
    bool has_statements;
    GPtrArray *letters; /* of keys: the one-letter variables that its statements assign */
    bool expanding;     /* it is being compiled now, so a use of it is recursion */
    Effects effects;
} Formula;

/* What one global name stands for, and how the game has been seen to use it. */
typedef struct {
    NameKind kind;
    Name name;
    const char *what; /* for messages: "a param" */
    Slot slot;
    bool ready; /* a param's or an assumption's value is known */
    bool read;
    bool is_param;
    bool declared; /* by the manifest */
    bool assigned; /* by OSL, or given a starting value */
    bool typed; /* it holds typed values (model/value/typed_ops.h), which OSL converts both ways */
    bool whole; /* those are all whole numbers, so reading needs no conversion */
    Holding holds;
    Formula *formula;
    int32_t assumption; /* in the catalog */
    const AssumptionEntry *assumed;
} Definition;

typedef struct Field Field;

/* How one kind works out a field: by a formula, or as "its trait is this word". */
typedef struct Derivation {
    int32_t kind;
    Formula *formula;
    Field *trait;
    struct Derivation *next;
} Derivation;

/* A field of entities. It is stored either as a column, with a slot for every row, or as separate
 * slots for the few rows that the source names. */
struct Field {
    Name name;
    bool declared; /* stored by some kind */
    bool started;  /* given a value under `variables` */
    bool assigned, read;
    bool column;         /* entities that are only known in play use it */
    Slot first;          /* of its column */
    GHashTable *scalars; /* otherwise a slot for each row that uses it */
    Derivation *derivations;
    Definition *assumption; /* of the share of entities that have it */
};

/* A kind of entity. `list` is the slot of the list of all of that kind. */
typedef struct {
    const KindEntry *entry;
    Name name;
    Slot list;
    Formula *making; /* stands for its starting fields, which must not make another */
} KindInfo;

/* A table from a CSV file. A row is in `names` only once the game is seen to use its name. */
typedef struct TableInfo {
    const TableEntry *entry;
    Definition *list, *rows;
    const struct TableInfo *next;
} TableInfo;

/* A family of names that share a formula, and differ in the trait between prefix and suffix. */
typedef struct {
    char *prefix, *suffix; /* folded */
    Formula *formula;
} Pattern;

enum { NO_KIND = -1, ANY_KIND = -2 };

/* A script, whose `index` is its number among the catalog's scenes. */
typedef struct {
    const Script *tree;
    int32_t index;
    const SceneEntry *entry; /* from the manifest, or NULL */
    GPtrArray *tags;         /* of TagState */
    Slot *carried;           /* the variables that triggers carry to it (carried.h) */
    int32_t carried_count;
    Slot place; /* the constant by which its own language holds it in a variable, or 0 */
} ScriptInfo;

/* A tag that a script has or may be given. */
typedef struct {
    const char *key;
    bool written; /* under its header */
    bool changes; /* in play */
    Slot flipped; /* true while play has it otherwise than written; 0 if play never looks */
} TagState;

/* The records live in the compiler's arena. The arrays keep the order of declaration, which decides
 * the order of slots and of messages; the hash tables are only for finding a record. */
typedef struct {
    const Sources *sources;
    GHashTable *names;        /* of Definition */
    GHashTable *shadows;      /* a game's variables whose names its world uses for something else */
    GHashTable *fields;       /* of Field */
    GHashTable *script_names; /* of ScriptInfo */
    GHashTable *declared; /* the AST's variables by folded name, and each "family." among them */
    GPtrArray *definitions, *field_list, *scripts, *kinds, *patterns, *formulas;
    GPtrArray *assumptions; /* of Definition, in the catalog's order */
    const TableInfo *tables;
    int32_t player_kind; /* the kind of the player's own entity, or NO_KIND */
} SymbolTable;

SymbolTable symbols_new(const Sources *sources);
void symbols_clear(SymbolTable *symbols);

/* What the name stands for, or NULL. The name's place matters: where a game's variable hides one of
 * its world's names, the world's own code still sees the world's. */
Definition *symbols_find(const SymbolTable *symbols, Name name);
/* The same for a name with brackets after it. */
Definition *symbols_find_called(const SymbolTable *symbols, Name name);
/* NULL if nothing in the game mentions the field. */
Field *symbols_find_field(const SymbolTable *symbols, const char *key);
/* Whether anything in the game gives the field a value. */
bool field_is_known(const Field *field);
/* Whether the key is a single letter. OSL clears such variables when a scene starts. */
bool key_is_letter(const char *key);
