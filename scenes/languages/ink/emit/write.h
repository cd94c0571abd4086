/* Code generation: writes the graph of steps (lower/steps.h) as the machine's instructions. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* What play keeps track of if Lowering.has_safe_exits is set. */
typedef enum {
    IS_EXCUSED,   /* by a DONE, from running out of content */
    HAS_NEWLINE,  /* since that DONE and the latest text, and glue could still remove it */
    HAS_BEGUN,    /* the line holds something, if only blanks, so a newline would end it */
    IS_GLUED,     /* newlines are dropped until there is text */
    GLUE_STICKS,  /* a tag has followed glue, which text then cannot remove */
    SILENT_CALLS, /* how many open functions have printed no text yet, and so drop newlines */
    LINE_FACTS,
} LineFact;

typedef struct {
    Lowering *l;
    Builder *builder;
    GPtrArray *waiting;          /* steps that a jump leads to */
    Slot fetched[STEP_INPUTS];   /* for what references refer to */
    Slot open[LIMIT_OFFERS + 1]; /* by position in a fixed menu */
    GArray *targets;             /* of MenuEntry */
    int32_t counted;             /* a counter that has moved whenever play is here, or -1 */
    bool has_warned;
    Slot answer; /* of a menu of gathered choices; 0 until one is written */
    Slot gained; /* for the items that an assignment adds */
    int32_t *starting_items, starting_item_count; /* NULL until they are needed */
    Slot has_begun;
    Slot line[LINE_FACTS], trimmed; /* for write_safe_exit.c; 0 until they are needed */
} Writer;

/* An offer of a fixed menu, and the OPTION that goes with it or 0. */
typedef struct {
    int32_t offer;
    const InkStep *step;
} MenuEntry;

/* write.c */
Slot write_scratch(Writer *w, Slot *slot);
Slot write_slot(Writer *w, const Var *var);
/* The step's input at that position. If it may be a reference, code is written to follow it. */
InkOperand write_input(Writer *w, const InkStep *step, int position);
Label *write_label(Writer *w, InkStep *step);
/* Saves the variables that are live at the resume step, and returns their number. */
int32_t write_keeps(Writer *w, const InkStep *resume);
void write_fault(Writer *w, const char *message);
/* Ends the scene, but not the game. */
void write_finish(Writer *w);
void write_ending(Writer *w, const InkStep *step);
void write_turns_since(Writer *w, Slot to, Slot now, Slot last);

/* write_story_graph.c */
void write_story_place(Writer *w, const InkStep *step);
void write_watch(Writer *w, const InkStep *step);
void write_arm(Writer *w, const InkStep *step);
/* Once every step is written. */
void write_clauses(Writer *w);

/* write_signals.c */
void write_signal(Writer *w, const InkStep *step);
/* Counts the list items that an assignment is about to give to a global variable. */
void write_gains(Writer *w, const InkStep *step, InkOperand variable, InkOperand value);
/* Counts those that the globals start with. */
void write_starting_items(Writer *w);

/* write_safe_exit.c */
/* For a STEP_LINE or a STEP_BEGIN. */
void write_line_facts(Writer *w, const InkStep *step);
/* For a DONE with no thread open. */
void write_excuse(Writer *w);
/* Writes the fault. Play goes on past it only if the stop may be excused, and is. */
void write_run_out(Writer *w, const InkStep *stop);

/* write_choices.c */
void write_choice(Writer *w, InkStep *step);
void write_chosen(Writer *w, const InkStep *choice);
void write_stop(Writer *w, const InkStep *step);
