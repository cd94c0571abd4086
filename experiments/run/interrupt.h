/* Holds back Ctrl-C and its kin until work in hand has been cleared up. A second Ctrl-C is
 * not held. */
#pragma once

#include <stdbool.h>

/* A signal handler that removes drafts and locks, and ends the process by that signal. */
void interrupt_end_now(int number);

void interrupt_hold(void);
/* Also true once another rank has failed. */
bool interrupt_arrived(void);
/* Ends the process by the signal that was held, if any, so that a shell's loop stops too. */
void interrupt_pass_on(void);
