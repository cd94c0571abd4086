/* Puts off stop signals while a program with a time limit runs. A terminal's Ctrl-C does not reach
 * such a program, so the signal is only noted, and the loop that waits for the program acts on it.
 * This is for the implementations of os.h alone. */
#pragma once

#include <stdbool.h>

void stop_set_handler(void (*handler)(int signal));
/* Notes the signal or passes it to the handler. This is safe in a signal handler. */
void stop_take_signal(int signal);

/* These nest. The outermost end gives the signal that was put off, and any other gives 0. */
void stop_postpone(void);
int stop_end_postponing(void);
bool stop_is_postponed(void);
