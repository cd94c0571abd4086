/* Conditions reduced to predicates over unknowns, such as `trust > 2` (predicate abstraction). An
 * unknown is a variable, or any other term that is treated as one. Its numbers are cut down to a
 * few representative values, which between them give every combination of answers that its
 * predicates can have. A "position" is an index into those values. */
#pragma once

#include "scenes/ast/syntax.h"

typedef struct {
    const char *name;      /* as written; NULL for a term that is no plain name */
    GArray *constants;     /* the doubles that it is compared with or set to */
    GArray *values;        /* in rising order, once settled */
    GPtrArray *dependents; /* the terms that mention it */
    bool is_amount;        /* its size matters, and not only whether it is true */
    bool has_symbols;
    bool is_computed;   /* it is a formula, or starts as one, so it may not take every value */
    double sides;       /* if it is one roll of a die; else 0 */
    GPtrArray *changes; /* the FlowSteps that change it */
    bool has_start;     /* its value as a game begins is known */
    double start;
    int state_index; /* its index in the states of the present search, or -1 */
} Unknown;

typedef struct Predicate {
    ExprKind kind; /* EXPR_NUMBER, EXPR_NOT, EXPR_AND, EXPR_OR or a comparison */
    Unknown *unknown;
    double constant;
    const struct Predicate *left, *right;
} Predicate;

typedef struct Unknowns Unknowns;

Unknowns *unknowns_new(Arena *arena);
void unknowns_free(Unknowns *unknowns);
Unknown *unknown_of(Unknowns *unknowns, const Expr *term);
/* If `expr` is a number or a symbol, records it among the unknown's constants, puts it in
 * `constant` and returns true. Each symbol is given a number of its own. */
bool unknown_meets(Unknowns *unknowns, Unknown *unknown, const Expr *expr, double *constant);
/* Chooses each unknown's representative values. Call it after all predicates have been made and all
 * constants recorded. */
void unknowns_settle(Unknowns *unknowns);

/* The position of the value for which every predicate has the same answer as for `number`. */
int unknown_position(const Unknown *unknown, double number);
double unknown_value(const Unknown *unknown, int position);
/* False if the value stands for a whole interval of numbers. */
bool unknown_is_exact(const Unknown *unknown, int position);

/* The predicate that holds when the condition is true. */
const Predicate *predicate_of(Unknowns *unknowns, const Expr *condition);
bool expr_is_logical(const Expr *expr);
bool expr_is_number(const Expr *expr, double *number);
/* The predicate "first or second". `first` may be NULL. */
const Predicate *predicate_either(Unknowns *unknowns, const Predicate *first,
                                  const Predicate *second);
/* Appends the unknowns that the predicate tests. */
void predicate_unknowns(const Predicate *predicate, GPtrArray *unknowns);

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_OPEN } Answer;
enum { UNDECIDED = 255 };

/* Evaluates in three-valued logic. `positions` gives the value of each followed unknown, or
 * UNDECIDED; it is NULL if nothing is known. If the answer is open, `decider` gets a followed but
 * undecided unknown that bears on it, if there is one. */
Answer predicate_evaluate(const Predicate *predicate, const uint8_t *positions,
                          const Unknown **decider);
