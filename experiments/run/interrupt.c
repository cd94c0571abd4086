/* Defers stop signals: the handler only records the first, and long work polls for it. */
#include "experiments/run/interrupt.h"

#include "analysis/file/atomic_file.h"
#include "experiments/mpi/ranks.h"
#include "model/util/os.h"

#include <stdatomic.h>

/* Any thread may take the signal. */
static atomic_int held;

static atomic_llong held_since; /* in milliseconds; 0 until then */

/* `timeout` signals a process and then its group, so one signal can arrive twice. No hand is as
 * quick as this. */
enum { ECHO_MILLISECONDS = 20 };

void interrupt_end_now(int number) {
    output_release();
    os_die_by_signal(number);
}

static void hold(int number) {
    long long now = os_milliseconds(), since = 0;
    if (atomic_compare_exchange_strong(&held_since, &since, now))
        held = number;
    else if (os_is_ctrl_c(number) && now - since >= ECHO_MILLISECONDS)
        interrupt_end_now(number);
}

void interrupt_hold(void) { os_on_stop_signal(hold); }

bool interrupt_arrived(void) { return held != 0 || ranks_troubled(); }

void interrupt_pass_on(void) {
    if (held) os_die_by_signal(held);
}
