#include "experiments/interrupt.h"

#include "experiments/ranks.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* Any thread may take the signal. */
static atomic_int held;

static void hold(int number) { held = number; }

void interrupt_hold(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        struct sigaction before, action = {.sa_handler = hold, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &action, NULL);
    }
}

bool interrupt_arrived(void) { return held != 0 || ranks_troubled(); }

void interrupt_pass_on(void) {
    if (!held) return;
    signal(held, SIG_DFL);
    raise(held);
}
