/* Symbolic execution of ink's stack machine. A walker follows one path through the story as
 * ink's engine would, but its stack holds variables and constants, and it appends a step to the
 * graph for each thing that must happen in play.
 *
 * Where paths can meet, the walker stops at a join point. There is one join point for each
 * object and walker state (frame, stack depth, open strings), and the code after it is walked
 * only once, which is why the walk ends. */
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
    const InkObject
        *return_target; /* the INK_TARGET that "$r" holds, while a choice's text is made */
    /* If a divert has led straight to a choice, the outermost container that it entered and that
     * taking the choice counts again; or NULL. */
    const InkContainer *recounted;
    /* `tail` is where the next step is linked in, and is NULL once the path has ended. `last` is
     * the latest step, and is NULL just after a branch. */
    InkStep **tail, *last;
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
/* Ends the path at something that cannot be translated. If play can reach it, that is an error. */
void walk_damage(Walker *w, const char *message);
/* Returns a copy of the walker that continues along the step's `other` edge. */
Walker walk_branch(const Walker *w, InkStep *step);
/* Ends the path at the join point for the walker's state. A new join point is queued to be
 * walked. */
void walk_join(Walker *w);

void walk_push(Walker *w, StepInput operand);
/* An empty stack ends the path, and gives 0. */
StepInput walk_pop(Walker *w);
Var *walk_stacked(Walker *w, int32_t position);
/* Copies the value at that position into the position's own slot. */
Var *walk_spill(Walker *w, int32_t position);
/* Before a variable changes, copies its value wherever it waits on the stack. NULL is for any. */
void walk_before_change(Walker *w, const Var *var);

TextUse walk_text_use(const Walker *w);
/* Whether anybody will read text that is made here. */
bool walk_needs_text(const Walker *w);
/* These add a STEP_LINE for prose. */
void walk_line(Walker *w, LineStep line_step, StepInput piece);
void walk_line_of_text(Walker *w, TextStep text_step, StepInput piece);
/* Adds a step that builds text. Returns NULL and adds nothing if nobody will read the text. */
InkStep *walk_build_text(Walker *w, TextStep text_step, StepInput piece);
Var *walk_visits(Walker *w, const InkContainer *container);
Var *walk_last_turn(Walker *w, const InkContainer *container);
void walk_count_visit(Walker *w, const InkContainer *container, bool at_start);

/* walk_values.c. walk_value returns false for an object that changes the flow. */
bool walk_value(Walker *w);
StepInput walk_variable(Walker *w, const InkObject *object);
StepInput walk_operate(Walker *w, Operator op, StepInput left, StepInput right);

/* walk_flow.c */
void walk_flow(Walker *w);
/* The choice's start text that holds it, or NULL. */
const InkContainer *walk_start_text(const InkContainer *container);
/* Sets `recounted` for a divert to the landing from inside `from`, which is NULL for the host. */
void walk_note_arrival(Walker *w, const InkObject *landing, const InkContainer *from);
void walk_run_out(Walker *w);
/* Handles a divert through a variable. For each divert target in the story that `fits`, it adds
 * a test for that target and calls `then` on the branch where the test holds. */
void walk_dispatch(Walker *w, StepInput value, bool (*fits)(const Walker *, const DivertValue *),
                   void (*then)(Walker *, InkTarget));
