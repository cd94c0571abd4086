/* A walker follows one path through the story, as ink's engine would, and leaves steps behind it.
 * Where paths can meet it stops at a head, one for each way that its state can be there. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

typedef struct Walker {
    Lowering *l;
    Frame *frame;
    const InkObject *at;
    bool is_past;       /* `at` has been done */
    bool is_evaluating; /* between "ev" and "/ev" */
    bool is_guessing;   /* it has called one of the functions that a variable might hold */
    uint32_t strings;   /* two bits for the TextUse of each that is open, the innermost lowest */
    const InkObject *way_back; /* the INK_TARGET that "$r" holds, while a choice's text is made */
    InkStep **tail, *last;     /* NULL once its path is over; `last` is NULL just after a head */
    int32_t depth;
    StepInput stack[LIMIT_INK_OPERANDS];
} Walker;

/* walk.c */
InkStep *walk_step(Walker *w, InkStepKind kind);
/* A step that gives a value, which is pushed. */
InkStep *walk_giving(Walker *w, InkStepKind kind);
void walk_move(Walker *w, Var *to, StepInput from);
/* Ends the path. */
InkStep *walk_finish(Walker *w, InkStepKind kind);
void walk_fault(Walker *w, const char *message);
/* A walker that goes on by the step's other way. */
Walker walk_aside(const Walker *w, InkStep *step);
/* Ends the path at the head for the walker's state. */
void walk_join(Walker *w);

void walk_push(Walker *w, StepInput operand);
/* An empty stack ends the path, and gives 0. */
StepInput walk_pop(Walker *w);
Var *walk_stacked(Walker *w, int32_t position);
/* Copies the value at that position into the position's own slot. */
Var *walk_settle(Walker *w, int32_t position);
/* Before a variable changes, copies its value wherever it waits on the stack. NULL is for any. */
void walk_before_change(Walker *w, const Var *var);

TextUse walk_text_use(const Walker *w);
/* NULL, and no step, where nobody reads the text. */
InkStep *walk_weave(Walker *w, Weaving weaving, StepInput piece);
Var *walk_visits(Walker *w, const InkContainer *container);
Var *walk_last_turn(Walker *w, const InkContainer *container);
void walk_count_visit(Walker *w, const InkContainer *container, bool at_start);

/* walk_values.c: false if the object is not its to do. */
bool walk_value(Walker *w);
StepInput walk_variable(Walker *w, const InkObject *object);
StepInput walk_operate(Walker *w, Operator op, StepInput left, StepInput right);

/* walk_flow.c */
void walk_flow(Walker *w);
/* The choice's start text that holds it, or NULL. */
const InkContainer *walk_start_text(const InkContainer *container);
void walk_run_out(Walker *w);
/* Goes on apart for each destination that the value may be, and that `fits`. */
void walk_dispatch(Walker *w, StepInput value, bool (*fits)(const Walker *, const DivertValue *),
                   void (*then)(Walker *, InkTarget));
