/* Plays empty lists as the shared objects that they are in inkle's engine (sim/vm/shared_lists.c),
 * in those parts of a story that could tell. */
#pragma once

#include "scenes/languages/ink/lower/walk.h"

/* list_sharing.c. Sets `shares_lists`, and each object's `is_shared`. Call it once facts have been
 * gathered. */
void ink_find_shared_lists(Lowering *l);

/* walk_sharing.c */
/* The value as the present object hands it on: through a STEP_SHARE, if the object `is_shared`. */
StepInput walk_share(Walker *w, Sharing sharing, StepInput value);
/* The same for a literal, which is one object however often it is run. */
StepInput walk_share_literal(Walker *w, Value literal);
/* Whether a shared list might be assigned between a newline of the step and the next text. */
bool ink_lookahead_matters(const InkStep *line);
/* Works that out by backward dataflow analysis, and sets `looks_ahead`. It needs the types. */
void ink_find_lookaheads(Lowering *l);
/* Whether play must carry out the STEP_LINE, once that has been called. */
bool ink_line_matters(const Lowering *l, const InkStep *line);
