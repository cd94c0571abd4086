/* Runs other programs on Linux and macOS, by posix_spawn. One with a time limit leads a process
 * group, so that one signal kills all that it has started. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"
#include "model/util/os_stop.h"
#include "model/util/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* This does not reap the child, so its group's number cannot pass to another process yet.
 */
static bool has_ended(GPid child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void await_program(GPid child, double seconds, OsOutcome *outcome) {
    enum { POLL_MICROSECONDS = 2000 };
    if (seconds > 0) {
        g_autoptr(GTimer) timer = g_timer_new();
        while (!has_ended(child) && !stop_is_postponed() && !outcome->timed_out) {
            g_usleep(POLL_MICROSECONDS);
            outcome->timed_out = g_timer_elapsed(timer, NULL) > seconds;
        }
        kill(-child, SIGKILL);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    outcome->succeeded = g_spawn_check_wait_status(status, NULL);
    outcome->killed = !WIFEXITED(status);
    outcome->timed_out &= !outcome->succeeded;
}

/* Leaves `*file` as it is if there is no path. */
static bool open_stream(const char *path, int flags, int *file, GError **error) {
    if (!path || (*file = open(path, flags | O_CLOEXEC, 0600)) >= 0) return true;
    int number = errno;
    g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(number), "%s: %s", path,
                g_strerror(number));
    return false;
}

#ifdef __APPLE__
extern char **environ;
#endif

/* This uses posix_spawn because GLib would fork to set the folder and the process group, and the
 * library promises never to fork. `streams` become the program's input, output and errors. */
static bool spawn(const OsCommand *command, const int streams[3], GPid *child, GError **error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (command->folder) posix_spawn_file_actions_addchdir_np(&actions, command->folder);
    int flags = POSIX_SPAWN_SETSIGDEF | (command->seconds > 0 ? POSIX_SPAWN_SETPGROUP : 0);
    /* The program inherits no other open file. */
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif

    /* We may be ignoring SIGPIPE, but the program should not. */
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, (short)flags);

    int failure =
        posix_spawn(child, command->arguments[0], &actions, &attributes, command->arguments,
                    command->environment ? command->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(failure),
                    "cannot start %s: %s", command->arguments[0], g_strerror(failure));
    return !failure;
}

static bool start_program(const OsCommand *command, GPid *child, GError **error) {
    enum { WRITING = O_WRONLY | O_CREAT | O_TRUNC };
    int input = -1, output = -1, errors = -1;
    bool started =
        open_stream(command->input ? command->input : "/dev/null", O_RDONLY, &input, error) &&
        open_stream(command->output, WRITING, &output, error) &&
        open_stream(command->errors, WRITING, &errors, error) &&
        spawn(command, (int[]){input, output, command->errors ? errors : output}, child, error);
    if (input >= 0) close(input);
    if (output >= 0) close(output);
    if (errors >= 0) close(errors);
    return started;
}

bool os_run(const OsCommand *command, OsOutcome *outcome, GError **error) {
    *outcome = (OsOutcome){0};
    bool is_timed = command->seconds > 0;
    if (is_timed) stop_postpone();
    GPid child = 0;
    bool started = start_program(command, &child, error);
    if (started) await_program(child, command->seconds, outcome);
    if (is_timed) outcome->stop_signal = stop_end_postponing();
    return started;
}

bool os_open_document(const char *path, GError **error) {
#ifdef __APPLE__
    const char *opener = "open";
#else
    const char *opener = "xdg-open";
#endif
    /* An absolute path cannot be taken for a flag or a web address. */
    g_autofree char *program = tool_on_path(opener),
                    *document = g_canonicalize_filename(path, NULL);
    if (!program) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "%s is not installed", opener);
        return false;
    }
    /* The time limit is never enforced. It gives the browser a process group of its own, which a
     * later Ctrl-C at this terminal does not reach. */
    OsCommand command = {
        .arguments = (char *[]){program, document, NULL}, .output = "/dev/null", .seconds = 1};
    GPid child = 0;
    return start_program(&command, &child, error);
}
