/* The child leads a process group, so that one signal ends all that it has started. A terminal's
 * Ctrl-C does not reach that group, so the signals that would end this process are caught while it
 * polls for the child's end. */
#include "model/util/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 2000, CAUGHT = 3 };
static const int SIGNALS[CAUGHT] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t arrived;

static void note_signal(int number) { arrived = number; }

static void lead_a_group(gpointer unused G_GNUC_UNUSED) { setpgid(0, 0); }

/* It is not reaped yet, so that its group's number cannot pass to another. */
static bool has_ended(GPid child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void see_out(GPid child, double seconds, ChildEnd *end) {
    g_autoptr(GTimer) timer = g_timer_new();
    while (!has_ended(child) && !arrived && !end->timed_out) {
        g_usleep(POLL_MICROSECONDS);
        end->timed_out = g_timer_elapsed(timer, NULL) > seconds;
    }
    kill(-child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    end->succeeded = g_spawn_check_wait_status(status, NULL);
    end->timed_out &= !end->succeeded;
}

bool child_run(char **arguments, const char *folder, const char *log, double seconds, ChildEnd *end,
               GError **error) {
    *end = (ChildEnd){0};
    int output = open(log, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (output < 0) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "%s: %s", log,
                    g_strerror(errno));
        return false;
    }
    struct sigaction before[CAUGHT];
    arrived = 0;
    for (int i = 0; i < CAUGHT; i++) {
        sigaction(SIGNALS[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
    GPid child = 0;
    bool started = g_spawn_async_with_fds(folder, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                          lead_a_group, NULL, &child, -1, output, output, error);
    close(output);
    if (started) see_out(child, seconds, end);
    for (int i = 0; i < CAUGHT; i++) sigaction(SIGNALS[i], &before[i], NULL);
    end->signal = arrived;
    return started;
}
