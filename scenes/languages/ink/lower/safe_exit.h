/* The rule by which inkle's engine can overlook running out of content, which it calls a safe exit.
 *
 * The engine tells a story one line at a time, and a DONE excuses running out until the line after
 * it is over. That shows only if a fallback choice leads on from the DONE. A line is over once more
 * text follows its newline, since until then glue could join the two. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* What a STEP_LINE prints. */
typedef enum {
    PRINTS_NOTHING,
    PRINTS_TEXT,  /* that is not all blanks */
    PRINTS_BLANK, /* spaces or tabs */
    PRINTS_NEWLINE,
    PRINTS_VALUE, /* in[0], which may be text, blank or nothing */
} Printed;

Printed ink_printed_by(const InkStep *line);

/* Sets InkStep.may_be_excused and Lowering.has_safe_exits. It comes after ink_find_endings. */
void ink_find_safe_exits(Lowering *l);
