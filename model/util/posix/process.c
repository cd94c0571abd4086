/* The start and end of the process, and its signals, on Linux and macOS. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"
#include "model/util/os_stop.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

char **os_start(char **arguments) { return arguments; }

void os_on_stop_signal(void (*handler)(int signal)) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    stop_set_handler(handler);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction before, action = {.sa_handler = stop_take_signal, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &action, NULL);
    }
}

bool os_is_ctrl_c(int signal) { return signal == SIGINT; }

int64_t os_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void os_die_by_signal(int signal) {
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)raise(signal);
}

void os_exit_now(int status) { _exit(status); }

void os_survive_failed_writes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}
