/* Puts off stop signals, by counting the programs with a time limit that are running. */
#include "model/util/os_stop.h"

#include "model/util/os.h"

#include <stdatomic.h>

static void (*_Atomic stop_handler)(int);
static atomic_int timed_programs, postponed_signal;

void stop_set_handler(void (*handler)(int signal)) { stop_handler = handler; }

void stop_take_signal(int signal) {
    if (timed_programs)
        postponed_signal = signal;
    else
        stop_handler(signal);
}

void stop_postpone(void) { timed_programs++; }

int stop_end_postponing(void) {
    return --timed_programs == 0 ? atomic_exchange(&postponed_signal, 0) : 0;
}

bool stop_is_postponed(void) { return postponed_signal != 0; }

void os_resume_signal(int stop_signal) {
    if (stop_signal) stop_handler(stop_signal);
}
