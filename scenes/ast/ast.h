/* A game as its readers hand it to the compiler: scripts, variables and assumptions. Every function
 * here and in tree.h copies the strings that it is given. */
#pragma once

#include "scenes/manifest/manifest.h"

/* What a variable holds, where its reader asks for more than usual (float_tree.h). */
typedef enum { HOLDS_PLAIN, HOLDS_FLOATS, HOLDS_SINGLES, HOLDS_JS_VALUES } Holding;

/* It lasts the whole game, and holds a number, a symbol or a string. Only 0 is false. */
typedef struct Variable {
    Name name;    /* any text; case counts. Its key is one that no OSL name has. */
    Expr *start;  /* NULL for 0. The manifest's `variables` and --set take its place. */
    bool tracked; /* unless the manifest has a `track` of its own */
    /* Where a reader gives it a starting number in code of its own: that number, or else NULL. */
    const char *own_start;
    bool is_fractional; /* that number is of a type that holds fractions */
    bool is_scratch;    /* it holds a step of the reader's own working, which `why` leaves out */
    bool host_sets;     /* the engine that runs the real game can write it */
    Holding holds;
    struct Variable *next;
} Variable;

struct Compiler;

typedef struct {
    Arena *arena;
    Sources *sources; /* a reader may add what it makes, to be stored with results */
    Diagnostics *diagnostics;
    const Options *options;
    Manifest *manifest; /* `start` is --start or `start:`; the compiler applies it and `scenes` */
    /* A reader may add code that only text needs. The games must be the same either way. It is not
     * set where the code's links and parts must be numbered as in a program that counts. */
    bool is_narrating;
    /* Likewise for tests that only serve to tell `why` the reason for what play does anyway. */
    bool is_explaining;
    bool is_proving;  /* likewise for variables that only the host would set */
    bool takes_first; /* some chooser takes the first response, so needs their `position` */

    /* For the reader that is at work. */
    const int32_t *files; /* its own among the sources, in the order of their names */
    int file_count;
    const YamlNode *section; /* its part of the manifest with --set laid over it, or NULL */

    /* A reader whose content schedules itself can say how long a game is, where the user does not.
     * Left at 0, one entry point plays for one turn and several for twice their number. */
    int32_t turns;
    /* The game is one story with no deck, so choices mark its time as turns otherwise do. */
    bool runs_by_choices;
    bool has_host;             /* the real game's engine can start its scenes, and keeps its time */
    bool steady_samples;       /* its variables seldom change, as in Program; a hint for speed */
    const char *evident_clock; /* what the manifest could give as such a story's `clock` */
    int32_t untracked;         /* numbers that the reader left out of those tracked by default */

    /* A reader can emit its scripts' code itself. It is called once every name has its slot. */
    void (*emit)(struct Compiler *compiler, void *context);
    void *emit_context;

    /* For a host that picks the scenes (picking.h). Either script may be NULL. */
    bool scenes_are_expanded;
    Script *before_draw; /* a reader's own code, which works out what the deck asks of the story */
    Script *hand;        /* deals a hand, in place of a draw */

    struct HostEffect *effects; /* host_effects.h */
    /* Some effect may queue a scene; some effect may queue one or go to one. */
    bool effects_queue, effects_lead;

    struct Mistake *mistakes; /* mistakes.h */

    Script *scripts, **scripts_end;
    Variable *variables, **variables_end;
    Variable *constants; /* numbers that the reader lets --set change, and that take no slot */
    Variable *formulas;  /* names that users can write in place of the expressions in `start` */
    GHashTable *variable_names, *assumption_names;
} Ast;

Ast *ast_new(Sources *sources, const Options *options, Manifest *manifest, Arena *arena,
             Diagnostics *diagnostics);
void ast_free(Ast *ast);

/* A file's name without its folders and its language's ending. */
const char *ast_stem(Ast *ast, int32_t file);
/* NULL text gives an absent name. */
Name ast_name(Ast *ast, const char *text, Place place);

/* Adds a script, whose `setup` the reader then fills, and perhaps `condition`, `weight` and `noun`.
 * Its name is any text, unique without case. It starts with `may_repeat`. */
Script *ast_script(Ast *ast, const char *name, ScriptRole role, Place place);
/* Adds a list of scripts. */
void ast_add(Ast *ast, Script *scripts);

/* The variable of exactly that name, which is declared if it is new. Users reach it by that name:
 * aunt.visited, or Var("item:ore") where it would not pass for a name in an expression. */
Variable *ast_variable(Ast *ast, const char *name, Place place);
/* NULL if it has not been declared. */
Variable *ast_find_variable(const Ast *ast, const char *name);

/* A reading of the assumption of that name (any text, compared by assumption_key). Unless the user
 * or an earlier call gave it, it is declared with `usual`: "Chance(0.5)" for a test, a range such
 * as "0..100", or any OSL expression.
 */
Expr *ast_assumption(Ast *ast, const char *name, const char *usual, AssumePer per, Place place);
/* The same for a chance that the designer gave in the language's own terms, so is no default. */
Expr *ast_given_assumption(Ast *ast, const char *name, Snippet chance, AssumePer per, Place place);
