/* Conditions reduced to questions about unknowns: "is trust above 2?". An unknown is a variable or
 * any other term, and has a few values that between them give every pattern of answers. */
#pragma once

#include "scenes/ast/syntax.h"

typedef struct {
    const char *name;      /* as written; NULL for a term that is no plain name */
    GArray *constants;     /* that it is compared with or set to */
    GArray *values;        /* in rising order, once settled */
    GPtrArray *dependents; /* the terms that mention it */
    bool is_amount;        /* more matters than whether it is true */
    bool has_symbols;
    GPtrArray *changes; /* the chart's steps that change it */
    bool has_start;     /* its value as a game begins is known */
    double start;
    int seat; /* its position in the states of the present search, or -1 */
} Unknown;

typedef struct Question {
    ExprKind kind; /* EXPR_NUMBER, EXPR_NOT, EXPR_AND, EXPR_OR or a comparison */
    Unknown *unknown;
    double constant;
    const struct Question *left, *right;
} Question;

typedef struct Unknowns Unknowns;

Unknowns *unknowns_new(Arena *arena);
void unknowns_free(Unknowns *unknowns);
Unknown *unknown_of(Unknowns *unknowns, const Expr *term);
/* Reads a number, or gives a symbol a number of its own. If it is one, `unknown` takes note. */
bool unknown_meets(Unknowns *unknowns, Unknown *unknown, const Expr *expr, double *constant);
/* Chooses their values, once every question has been asked and every constant met. */
void unknowns_settle(Unknowns *unknowns);

/* The position of the value that answers every question as `number` does. */
int unknown_position(const Unknown *unknown, double number);
double unknown_value(const Unknown *unknown, int position);
/* False where the value stands for a whole stretch of numbers. */
bool unknown_is_exact(const Unknown *unknown, int position);

/* Whether the condition is true. */
const Question *question_of(Unknowns *unknowns, const Expr *condition);
bool expr_is_logical(const Expr *expr);
bool expr_is_number(const Expr *expr, double *number);
/* `first` may be NULL. */
const Question *question_either(Unknowns *unknowns, const Question *first, const Question *second);
/* Adds the unknowns that it asks about. */
void question_list(const Question *question, GPtrArray *unknowns);

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_OPEN } Answer;
enum { UNDECIDED = 255 };

/* `positions` gives the value of each seated unknown, or UNDECIDED; NULL if nothing is known. With
 * an open answer, `decider` gets a seated and undecided unknown that bears on it, if one does. */
Answer question_answer(const Question *question, const uint8_t *positions, const Unknown **decider);
