#include "experiments/run/interrupt.h"

#include "analysis/file/atomic_file.h"
#include "experiments/mpi/ranks.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <time.h>

/* Any thread may take the signal. */
static atomic_int held;

static atomic_llong held_since; /* in milliseconds; 0 until then */

/* `timeout` signals a process and then its group, so one signal can arrive twice. No hand is as
 * quick as this. */
enum { ECHO_MILLISECONDS = 20 };

void interrupt_end_now(int number) {
    output_release(); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only unlinks
    signal(number, SIG_DFL);
    raise(number);
}

static void hold(int number) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000, since = 0;
    if (atomic_compare_exchange_strong(&held_since, &since, now))
        held = number;
    else if (number == SIGINT && now - since >= ECHO_MILLISECONDS)
        interrupt_end_now(number);
}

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
