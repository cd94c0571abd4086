/* Lowers expressions, by recursive descent over the AST. To lower something is to emit its code;
 * the Slot that is returned holds its value. A mark is a height of the builder's stack of scratch
 * slots. These files call each other because expressions nest. */
#pragma once

#include "scenes/compiler/compiler.h"

/* lower_expression.c. A result is a variable, a constant, or scratch that is still taken. */
Slot lower_value(Compiler *c, const Expr *expr);
/* The same, where a number or a truth is wanted. */
Slot lower_quantity(Compiler *c, const Expr *expr);
/* The same, where there may be no number to record: as for a variable that is unset, NaN or
 * infinite, or a sum with an infinity in it. */
Slot lower_measured(Compiler *c, const Expr *expr);
/* As lower_value, in a slot that working out `later` and those that follow it cannot change. */
Slot lower_before(Compiler *c, const Expr *expr, const Expr *later);
/* The instruction for an expression that has two sides. Some need their sides swapped. */
Op expr_operation(ExprKind kind);
/* Whether its operator is one that gives only 1 or 0. */
bool expr_gives_truth(const Expr *expr);
/* Applies the operator of an expression that has two sides. */
Slot lower_operator(Compiler *c, const Expr *expr, Slot left, Slot right, guint mark);
void lower_into(Compiler *c, Slot to, const Expr *expr);
void lower_branch(Compiler *c, const Expr *expr, bool sense, Label *label);
/* For its mistakes and its place in the catalog: it is never run. */
void lower_unreached(Compiler *c, const Expr *expr);
/* Gives back the scratch taken since the mark, but for what holds the value. */
Slot lower_keep_only(Compiler *c, Slot value, guint mark);
/* False, with an error, if it is not known before play. */
bool lower_constant(Compiler *c, const Expr *expr, const char *what, Value *value);
/* The snippet's expression if it is given and is not known before play, or else NULL. */
const Expr *lower_if_varying(Compiler *c, const Snippet *snippet, const char *what);
/* A whole number in that range from the manifest; the fallback if it is absent or wrong. */
int32_t lower_setting(Compiler *c, const Snippet *snippet, const char *what, int32_t least,
                      int32_t most, int32_t fallback);

/* A routine in which the game cannot change, with the state to go back to when it ends. */
typedef struct {
    Routine routine;
    const char *pure_in;
    bool uncounted;
    Place place;
} PureRoutine;

/* `what` names the place for messages. `counted` says that players' games run the routine. */
PureRoutine pure_routine_begin(Compiler *c, const char *what, bool counted);
int32_t pure_routine_end(Compiler *c, PureRoutine *pure, Slot result);
void pure_routine_drop(Compiler *c, PureRoutine *pure);
/* The same for one that only narration needs. Otherwise it is dropped, and NO_ROUTINE results. */
int32_t pure_routine_end_narrated(Compiler *c, PureRoutine *pure, Slot result);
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

/* lower_field.c */
Slot lower_field(Compiler *c, Slot owner, int32_t kind, Name name);
Slot lower_property(Compiler *c, const Expr *expr);
/* The same, with its owner already worked out by lower_owner. */
Slot lower_property_of(Compiler *c, const Expr *expr, Slot owner);
/* The slot of a field whose owner is known now. 0 if it is not, and a SET is needed. */
Slot field_fixed_slot(Compiler *c, Slot owner, Field *field);
/* NULL, with an error, if the field cannot be assigned. */
Field *field_to_assign(Compiler *c, Slot owner, Name name);
Slot lower_owner(Compiler *c, const Expr *property);
Slot lower_create(Compiler *c, const Expr *call);
Slot lower_chosen_field(Compiler *c, const Expr *call);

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
void list_walk_begin(Compiler *c, ListWalk *walk, const Expr *list, bool fused);
void list_walk_end(Compiler *c, ListWalk *walk);
/* These bracket an expression whose value the optimizer may make a memo of. memo_begin gives what
 * memo_end needs, and memo_end gives back the value. */
int32_t memo_begin(Compiler *c);
Slot memo_end(Compiler *c, int32_t recall, Slot value);
/* The member whose field is highest. */
Slot lower_best_at(Compiler *c, const Expr *list, Name field);

/* effects.c */
bool expr_may_change_game(const Compiler *c, const Expr *expr);

/* bounds.c: the most that an expression can come to, or infinity. */
double expr_upper_bound(Compiler *c, const Expr *expr);
