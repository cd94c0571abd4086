/* What the files of the type checker share. Types are inferred by unification: every expression has
 * a term, and terms that must be of one type are merged in a union-find forest. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

typedef struct Term {
    struct Term *same;       /* NULL in a root, which speaks for its whole tree */
    YarnType type;           /* an enum's raw type */
    const YarnEnum *of_enum; /* or NULL */
} Term;

typedef struct {
    YarnVariable *variable;
    Term *term;
    bool is_declared;
    /* Of a smart variable's formula, with those that it reads written out. */
    enum { UNMEASURED, MEASURING, MEASURED } progress;
    int size, height;
} TypedVariable;

typedef struct {
    YarnFunction *function; /* NULL until a script calls it */
    Term *gives;
    Term **takes; /* NULL until their number is known */
    int count;
    bool takes_are_stated; /* by the manifest */
} TypedFunction;

typedef struct {
    Ast *ast;
    YarnProject *project;
    GHashTable *enums, *variables, *functions; /* by name: YarnEnum, TypedVariable, TypedFunction */
    GHashTable *cases;                         /* by Enum.Case: YarnDeclaration */
    YarnVariable **variables_end;
    YarnFunction **functions_end;
    GArray *met, *arguments; /* the lists of types.c */
} Checker;

/* terms.c */

Term *term_new(Checker *k, YarnType type);
Term *term_of_enum(Checker *k, const YarnEnum *of_enum);
Term *term_root(Term *term);
bool term_is_known(Term *term);
/* False, with nothing changed, if their types differ. */
bool term_unify(Term *one, Term *other);
/* As in "a number" or "a case of Food". */
const char *term_words(Checker *k, Term *term);
/* YARN_UNKNOWN unless it is number, string or bool. */
YarnType type_named(const char *name);
/* Whether it is one bare number, string, boolean or case. It makes a literal of -7. */
bool fold_literal(YarnExpr *expr);

/* enums.c */

/* Checks the enums, and gives every case a literal value. */
void enums_declare(Checker *k);
/* Makes a literal of the case, if its owner or its term says which enum it belongs to. With
 * `is_last_try` its name can say so too, and failure is reported. */
void enums_resolve(Checker *k, YarnExpr *expr, Term *term, bool is_last_try);

/* variables.c */

/* The variable of that name, which is listed if it is new. */
TypedVariable *variables_find(Checker *k, const char *name, Place place);
void variables_declare(Checker *k);
/* Refuses smart variables that read themselves, or that are too large once written out. */
void variables_check_formulas(Checker *k);
/* Marks the variables that the expression reads, through any smart ones. */
void variables_mark_tested(const YarnExpr *expr);
/* Takes a string for each variable whose type nothing has settled, or refuses it. */
void variables_settle(Checker *k);

/* manifest_types.c */

/* Reads `yarn: functions:`. */
void manifest_state_functions(Checker *k);
/* Types what is still unknown by the values that the manifest gives it. */
void manifest_suggest_types(Checker *k);
/* Refuses values of the wrong type, and puts an enum's name before a case that lacks it. */
void manifest_check_values(Checker *k);
