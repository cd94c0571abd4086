/* What the parts of the compiler share. The manifest's expressions are OSL, so this is also
 * where a game's names, kinds and functions live.
 *
 * To "lower" something is to emit its code; a Slot that results holds its value. A "mark" is a
 * height of the builder's stack of scratch slots. A "letter" is a one-letter variable.
 * scenes/compile.c has the order of the passes. */
#pragma once

#include "scenes/emit/builder.h"
#include "scenes/ast/ast.h"

typedef enum {
    NAME_VARIABLE,   /* slot */
    NAME_READ_ONLY,  /* slot: a param, a fixed list, a kind's list, or one that the machine fills */
    NAME_THING,      /* slot, a constant entity */
    NAME_FORMULA,    /* a named list or function */
    NAME_ASSUMPTION, /* slot, unless it is worked out at each read */
} NameKind;

typedef struct Parameter {
    Name name;
    Expr *fallback;
    bool assigned;    /* by the function's own statements */
    bool only_prompt; /* so it need not be worked out unless the game is narrated */
    struct Parameter *next;
} Parameter;

typedef enum { EFFECTS_UNKNOWN, EFFECTS_NONE, EFFECTS_POSSIBLE } Effects;

/* Something that is compiled afresh wherever it is used. */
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

typedef struct {
    const KindEntry *entry;
    Name name;
    Slot list;
    Formula *making; /* stands for its starting fields, which must not make another */
} KindInfo;

typedef struct {
    char *prefix, *suffix; /* folded */
    Formula *formula;
} Pattern;

enum { NO_KIND = -1, ANY_KIND = -2 };

/* A name that holds within a function or a list's expression. */
typedef struct Binding {
    const char *key;
    Slot slot;
    int32_t kind;       /* of the entity that it holds, or ANY_KIND */
    const Expr *prompt; /* if so, worked out where it is used, in this scope: */
    const struct Scope *prompt_scope;
    const struct Binding *next;
} Binding;

typedef struct Scope {
    const Binding *bindings;
    bool own_letters;
    bool advising;     /* bare skills and traits are the adviser's */
    const Name *trait; /* what "Trait" stands for in a pattern */
    Slot again;        /* what SceneContinues sets; 0 outside a response */
} Scope;

typedef struct {
    const Script *tree;
    int32_t index;
    const SceneEntry *entry; /* from the manifest, or NULL */
    GPtrArray *tags;         /* of TagState */
} ScriptInfo;

/* A tag that a script has or may be given. */
typedef struct {
    const char *key;
    bool written; /* under its header */
    bool changes; /* in play */
    Slot flipped; /* true while play has it otherwise than written; 0 if play never looks */
} TagState;

typedef struct Compiler {
    Builder *builder;
    Arena *arena;
    const Sources *sources;
    Diagnostics *diagnostics;
    const Options *options;
    const Manifest *manifest;
    const Ast *ast;

    GHashTable *declared; /* the draft's variables by folded name, and each "family." among them */
    GHashTable *labels;   /* addresses, by script and label */
    struct Jump *jumps;
    bool has_runs; /* some script runs another and waits for it */
    GHashTable *names, *fields, *script_names, *parsed;
    GHashTable *shadows; /* a game's variables whose names its world uses for something else */
    GPtrArray *definitions, *field_list, *scripts, *kinds, *patterns, *formulas;
    GPtrArray *assumptions; /* of Definition, along the catalog's */
    GArray *tag_clearings;
    GPtrArray *slot_names;
    GArray *param_uses; /* NULL unless a legend is being made */
    const char **files; /* as sites and items name them */
    int32_t player_kind;
    double turns_per_delay;
    Slot test_result;          /* a TestResult, for win and lose */
    Slot told_sex, joined_sex; /* of the person last printed in prose, and in a script's strings */
    bool verdicts_in_formulas; /* some function has a win or a lose */
    struct GivenStart *next_start; /* the latest to have been lowered (overwritten.h) */
    int suggestions_left;
    struct World *world; /* the clan world's names, once a game without it has needed them */
    struct Notes *notes; /* NULL unless it is compiling for explaining */

    /* Where the compiler is. */
    Scope scope;
    const ScriptInfo *script; /* or NULL in the manifest */
    int32_t response;         /* that holds the code, or -1 */
    const char *path;         /* the id of that response, or else of the script */
    const char *pure_in;      /* what kind of place this is, if the game must not change here */
    bool uncounted;           /* players' games do not run this code */
    bool unspoken;            /* this text is only checked, so its words are not kept */
    Slot last_sex;            /* what <his/her> looks at here */
    bool game_is_over;        /* when this code runs */
    bool tested;              /* a test has come earlier in the script */
    int32_t last_test;        /* for explaining: the condition of the one that it must be, or -1 */
    Place place;              /* the latest outside a built-in function */
    Place call;               /* of the outermost formula being expanded */
    int expansions;           /* formulas being expanded */
    int depth;                /* of calls to descend that have yet to ascend */
    int64_t work;             /* calls to descend so far */
    int64_t work_before_call;
    bool exhausted; /* a limit was passed and reported, so nothing more is compiled */
} Compiler;

/* compiler.c */
Compiler *compiler_new(const Ast *ast, bool narrating);
/* Frees the compiler. */
Program *compiler_finish(Compiler *c);
Name name_from(Compiler *c, Snippet snippet);
/* NULL if it is absent or wrong. */
Expr *parsed(Compiler *c, const Snippet *snippet);
bool is_letter(const char *key);
bool in_world(const Compiler *c, Place place);
/* It is on the command line, or in an experiment file. */
bool in_option(const Compiler *c, Place place);
/* Gives the code that follows its place. */
void place_code(Compiler *c, Place place);
Item item_here(const Compiler *c, Place place);
/* False, with an error, if the game cannot be changed here. */
bool may_change(Compiler *c, Place place, const char *doing);
/* The same for what only a script can do. */
bool may_perform(Compiler *c, Place place, const char *doing);
/* Bracket each step of recursion. False once the game has proved too large. */
bool descend(Compiler *c, Place place);
void ascend(Compiler *c);
/* Constants. */
Slot zero(Compiler *c);
Slot symbol_of(Compiler *c, Name name);
/* Takes a scratch slot and puts the value in it. */
Slot scratch_copy(Compiler *c, Slot value);

/* legend.c */
void debug_info_begin(Compiler *c);
void debug_info_note_read(Compiler *c, const Definition *read);
/* For a slot that has no definition or field. */
void debug_info_name(Compiler *c, Slot slot, const char *format, ...) G_GNUC_PRINTF(3, 4);
void debug_info_finish(Compiler *c);

/* effects.c */
bool could_change_game(const Compiler *c, const Expr *expr);

/* declare.c */
void declare_manifest(Compiler *c);
void declare_params(Compiler *c);
Definition *define(Compiler *c, NameKind kind, Name name, const char *what);
Formula *formula_new(Compiler *c, Name name, const Snippet *gives);
/* For names that may have dots: `variables` has keys such as ".cattle". */
Expr *variable_target(Compiler *c, const Entry *entry);

/* declared.c */
void declare_variables(Compiler *c);
bool is_declared(Name name);
/* NULL unless the snippet is just the name of a declared variable, such as item:ore. */
Expr *whole_variable(Compiler *c, Snippet snippet);
/* What OSL sees of a variable, typed or not. */
Slot lower_plain_reading(Compiler *c, const Definition *variable);
/* `op` is MOVE for a plain assignment. */
void lower_typed_assignment(Compiler *c, const Definition *variable, Op op, const Expr *value);
/* These rewrite a tree that was parsed as OSL. */
void resolve_expression(Compiler *c, Expr *expr);
void resolve_statements(Compiler *c, const Stmt *stmts);
void resolve_script(Compiler *c, const Script *script);
/* Adds to the manifest's those that are tracked by default. */
void track_variables(Compiler *c);
void lower_declared_starts(Compiler *c);

/* lower_jump.c */
void lower_label(Compiler *c, const Stmt *stmt);
void lower_jump(Compiler *c, const Stmt *stmt);
void lower_stop(Compiler *c);
/* Once every script is compiled. */
void aim_jumps(Compiler *c);

/* scripts.c */
void declare_scripts(Compiler *c, const Script *tree);
void group_follow_ups(Compiler *c);

/* survey.c: finds every variable, thing and field before any code is made. */
void collect_names(Compiler *c, const Word *chooser_expressions);

/* names.c */
const Binding *find_binding(const Compiler *c, const char *key);
Definition *find_name(const Compiler *c, Name name);
/* The same for a name with brackets after it. */
Definition *find_called(const Compiler *c, Name name);
/* If there is none and `meant` is given, it gets the nearest name or NULL. */
ScriptInfo *find_script(Compiler *c, Name name, const char **meant);
/* NULL, with an error, if there is none. */
ScriptInfo *named_script(Compiler *c, Name name);
/* The pattern that the name fits, and the trait in it. */
const Pattern *find_pattern(Compiler *c, Name name, Name *trait);
/* The field that a bare name stands for in advice, or NULL. */
Field *adviser_field(const Compiler *c, Name name);
Slot lower_name(Compiler *c, Name name);
/* Where an assignment to the name goes; 0 after an error. */
Slot lower_variable(Compiler *c, Name name);

/* misspellings.c */
const char *nearest_name(Compiler *c, const char *word, bool callable);
const char *nearest_field(Compiler *c, const char *word);
/* True, with a message, if it is a name of the clan world and the game does not extend that. */
bool report_world_name(Compiler *c, Name name);
void report_unassigned(Compiler *c, Name name);
void report_unread(Compiler *c);
/* Warns if a symbol in an option is one that the game never mentions. */
void check_symbol(Compiler *c, Name symbol);
/* Makes errors of the warnings so far about options and choosers, unless results stored them. */
void harden_options(Compiler *c);
void forget_world(Compiler *c);

/* kinds.c */
Field *field_named(Compiler *c, Name name);
Field *find_field(const Compiler *c, const char *key);
bool field_is_known(const Field *field);
/* NO_KIND, with an error, if there is none of that name. */
int32_t find_kind(Compiler *c, Name name);
void declare_kinds(Compiler *c);
void lay_out_entities(Compiler *c);

/* lower_field.c */
Slot lower_field(Compiler *c, Slot owner, int32_t kind, Name name);
Slot lower_property(Compiler *c, const Expr *expr);
/* The same, with its owner already worked out by lower_owner. */
Slot lower_property_of(Compiler *c, const Expr *expr, Slot owner);
/* The slot of a field whose owner is known now. 0 if it is not, and a SET is needed. */
Slot fixed_field(Compiler *c, Slot owner, Field *field);
/* NULL, with an error, if the field cannot be assigned. */
Field *assignable_field(Compiler *c, Slot owner, Name name);
Slot lower_owner(Compiler *c, const Expr *property);
Slot lower_create(Compiler *c, const Expr *call);
Slot lower_chosen_field(Compiler *c, const Expr *call);

/* lower_expression.c. A result is a variable, a constant, or scratch that is still taken. */
Slot lower_value(Compiler *c, const Expr *expr);
/* The same, where a number or a truth is wanted. */
Slot lower_quantity(Compiler *c, const Expr *expr);
/* The same, in a slot that working out `later` and those that follow it cannot change. */
Slot lower_before(Compiler *c, const Expr *expr, const Expr *later);
/* The instruction for an expression that has two sides. Some need their sides swapped. */
Op operation_of(ExprKind kind);
/* Applies the operator of an expression that has two sides. */
Slot lower_operator(Compiler *c, const Expr *expr, Slot left, Slot right, guint mark);
void lower_into(Compiler *c, Slot to, const Expr *expr);
void lower_branch(Compiler *c, const Expr *expr, bool sense, Label *label);
/* For its mistakes and its place in the catalog: it is never run. */
void lower_unreached(Compiler *c, const Expr *expr);
/* Gives back the scratch taken since the mark, but for what holds the value. */
Slot keep_only(Compiler *c, Slot value, guint mark);
/* False, with an error, if it is not known before play. */
bool lower_constant(Compiler *c, const Expr *expr, const char *what, Value *value);
/* A whole number in that range from the manifest; the fallback if it is absent or wrong. */
int32_t lower_setting(Compiler *c, const Snippet *snippet, const char *what, int32_t least,
                      int32_t most, int32_t fallback);

/* A routine in which the game cannot change. `what` names the place for messages. */
typedef struct {
    Routine routine;
    const char *pure_in;
    bool uncounted;
    Place place;
} Aside;

Aside aside_begin(Compiler *c, const char *what, bool counted);
int32_t aside_end(Compiler *c, Aside *aside, Slot result);
void aside_drop(Compiler *c, Aside *aside);
/* The same for one that only narration needs. Otherwise it is dropped, and NO_ROUTINE results. */
int32_t aside_end_told(Compiler *c, Aside *aside, Slot result);
TrackedCode lower_probe(Compiler *c, const Expr *expr, const char *what);

/* lower_call.c */
Slot lower_call(Compiler *c, const Expr *call);
/* Between these the formula's own expressions are compiled. False, with an error, if it is already
 * being expanded. */
bool formula_enter(Compiler *c, Formula *formula, Place use, Scope scope, Scope *outer);
void formula_leave(Compiler *c, Formula *formula, const Scope *outer);
Slot lower_formula(Compiler *c, Formula *formula, Name use, const Expr *arguments);
/* For a formula with no arguments that cannot change the game. */
Slot lower_pure_formula(Compiler *c, Formula *formula, Place use, Scope scope, const char *what);

/* assumptions.c */
void declare_assumptions(Compiler *c);
Definition *assume_function(Compiler *c, Name name);
void assume_trait(Compiler *c, Name trait);
Slot lower_assumption(Compiler *c, Definition *assumption, Place use);
Slot lower_assumed_trait(Compiler *c, Definition *assumption, Slot owner, Place use);
void lower_assumptions_due(Compiler *c, AssumePer per);
/* At the start of a game, where one that reads another not yet drawn is an error. */
void lower_first_assumptions(Compiler *c);
/* Once all is compiled: those that readers declared and the user left out, and those never read. */
void report_assumptions(Compiler *c);
/* For trace_assumption_use, or NULL if there is nothing to trace. The caller frees it. */
int32_t *slot_uses(const Compiler *c);

/* builtins.c */
typedef struct Builtin {
    const char *name;
    const char *usage; /* its arguments */
    int fewest, most;
    Slot (*lower)(Compiler *c, const Expr *call, const struct Builtin *builtin);
    int variety; /* for one `lower` that serves several: often an Op */
    int flags;
} Builtin;

enum {
    BUILTIN_CHANGES = 1, /* the game */
    BUILTIN_ASKS = 2,    /* the player */
    BUILTIN_YES_OR_NO = 4,
    BUILTIN_WALKS = 8, /* a list, so that its value may be worth remembering */
};

/* Each ends with a NULL name. */
extern const Builtin CORE_BUILTINS[], LIST_BUILTINS[], INPUT_BUILTINS[], TAG_BUILTINS[];
extern const Builtin *const BUILTIN_TABLES[];
/* NULL if it is no call of one, as when the game has a function of that name. */
const Builtin *builtin_of(const Compiler *c, const Expr *call);
bool is_builtin(const Compiler *c, const Expr *expr, const char *name);
/* For a built-in that is one instruction, applied to its arguments from left to right. */
Slot lower_operation(Compiler *c, const Expr *call, const Builtin *builtin);
/* NULL unless it is a string with no placeholders. */
const char *literal_string(Compiler *c, const Expr *expr);
/* 1 with the chance in that slot. Scratch goes back to the mark. */
Slot lower_chance(Compiler *c, Slot share, guint mark);
/* Starts the dice afresh, for a starting value or an assumption. */
void lower_key(Compiler *c, const char *key);

/* lower_list.c */
typedef struct {
    Slot list, cursor, member;
    Slot collected[2]; /* unfinished lists with room for every member, where not 0 */
    int32_t top;
    Place place;
    Label next;
} ListWalk;

/* Between these, code is run for each member. If `fused`, members that a Filter leaves out are
 * passed over as they come, with no list made: right only if nothing in the loop changes the game.
 */
void walk_begin(Compiler *c, ListWalk *walk, const Expr *list, bool fused);
void walk_end(Compiler *c, ListWalk *walk);
/* These bracket an expression whose value the optimizer may make a memo of. memo_begin gives what
 * memo_end needs, and memo_end gives back the value. */
int32_t memo_begin(Compiler *c);
Slot memo_end(Compiler *c, int32_t recall, Slot value);
/* The member whose field is highest. */
Slot lower_best_at(Compiler *c, const Expr *list, Name field);

/* lower_career.c */
void lower_carried(Compiler *c);
/* Once every ending is known. */
void lower_given_condition(Compiler *c);
void lower_gauges(Compiler *c);
void lower_goals(Compiler *c);
Slot lower_ending(Compiler *c, const Expr *call, const Builtin *builtin);

/* lower_tags.c */
TagState *tag_state(Compiler *c, ScriptInfo *script, const char *key);
Slot lower_has_tag(Compiler *c, const TagState *tag);
/* Once every script is compiled, and so every tag that play can add is known. */
void lower_tag_clearings(Compiler *c);

/* lower_text.c */
Slot lower_prose(Compiler *c, const Prose *prose);
double prose_words(const Prose *prose);
/* A routine for narration, or NO_ROUTINE. */
int32_t lower_told_prose(Compiler *c, const Prose *prose);
void lower_passage(Compiler *c, const Stmt *stmt);
void lower_mark(Compiler *c, const Stmt *stmt);
void lower_told_value(Compiler *c, EventKind kind, const Expr *expr);
void lower_tell(Compiler *c, EventKind kind, int32_t item, int32_t routine, Slot slot);

/* lower_statement.c */
void lower_statements(Compiler *c, const Stmt *stmts);
void lower_assignment(Compiler *c, const Expr *target, Op op, const Expr *value);
void lower_end_of_game(Compiler *c, const char *name);
bool statements_have(const Stmt *stmts, StmtKind kind, bool in_menus);
/* What follows belongs to this script, or with NULL to the manifest. */
void enter_script(Compiler *c, const ScriptInfo *script);
void lower_script(Compiler *c, const ScriptInfo *script);

/* lower_menu.c */
void lower_menu(Compiler *c, Place place, const Response *responses, const Advice *advice);
void lower_passing_menu(Compiler *c, const Stmt *stmt);
/* The first of that many blank offers. */
int32_t add_offers(Compiler *c, int32_t count);
/* Makes the offer a response in the catalog. */
int32_t record_offer(Compiler *c, int32_t offer, Item item, int32_t number, int32_t label);

/* lower_advice.c */
void lower_advice(Compiler *c, const Advice *advice, int32_t menu);
void lower_advisers(Compiler *c);

/* lower_test.c */
void lower_test(Compiler *c, const Stmt *stmt);
void lower_verdict(Compiler *c, const Stmt *stmt);
const char *test_formula(const Compiler *c);

/* bounds.c: the most that an expression can come to, or infinity. */
double highest_value(Compiler *c, const Expr *expr);
