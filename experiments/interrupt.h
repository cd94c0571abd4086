/* Holds back Ctrl-C and its kin until work in hand has been cleared up. */
#pragma once

#include <stdbool.h>

void interrupt_hold(void);
/* Also true once another rank has failed. */
bool interrupt_arrived(void);
/* Ends the process by the signal that was held, if any, so that a shell's loop stops too. */
void interrupt_pass_on(void);
