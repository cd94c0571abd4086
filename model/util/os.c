/* The POSIX implementation of os.h, for Linux and macOS. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"

#include "model/util/os_stop.h"
#include "model/util/tools.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Paths */

static OsFileInfo info_of(const struct stat *status) {
    OsFileKind kind = S_ISREG(status->st_mode)   ? OS_REGULAR_FILE
                      : S_ISDIR(status->st_mode) ? OS_FOLDER
                                                 : OS_SPECIAL_FILE;
    return (OsFileInfo){kind, status->st_size, (uint64_t)status->st_dev, status->st_ino};
}

bool os_path_info(const char *path, OsFileInfo *info) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *info = info_of(&status);
    return true;
}

char *os_real_path(const char *path) { return realpath(path, NULL); }

bool os_may_read_and_write(const char *path) { return access(path, R_OK | W_OK) == 0; }

static int is_own_entry(const struct dirent *entry) {
    return !g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, "..");
}

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

GStrv os_list_folder(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_own_entry, by_name);
    if (count < 0) return NULL;
    GStrv names = g_new0(char *, (gsize)count + 1);
    for (int i = 0; i < count; i++) {
        names[i] = g_strdup(entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

bool os_is_link(const char *path) { return g_file_test(path, G_FILE_TEST_IS_SYMLINK); }

bool os_make_link(const char *target, const char *path) { return symlink(target, path) == 0; }

void os_remove_file(const char *path) { unlink(path); }

bool os_replace_file(const char *from, const char *to) { return rename(from, to) == 0; }

char *os_make_temp_folder(GError **error) { return g_dir_make_tmp("sagasim-XXXXXX", error); }

void os_remove_folder(const char *folder) {
    g_auto(GStrv) names = os_list_folder(folder);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !os_is_link(path))
            os_remove_folder(path);
        else
            g_unlink(path);
    }
    g_rmdir(folder);
}

/* Open files */

int os_open_to_read(const char *path) { return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); }

int os_create_unique(char *pattern, const char *model) {
    int file = g_mkstemp_full(pattern, O_RDWR | O_CLOEXEC, 0666);
    struct stat status;
    if (file >= 0 && stat(model, &status) == 0) fchmod(file, (status.st_mode & 0777) | 0600);
    return file;
}

int os_open_locked(const char *path, bool *locked) {
    for (;;) {
        int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file < 0) return -1;
        *locked = flock(file, LOCK_EX | LOCK_NB) == 0;
        if (!*locked && errno == EWOULDBLOCK) {
            close(file);
            errno = EWOULDBLOCK;
            return -1;
        }
        /* The last holder may have removed the file after we opened it. Then we try again. */
        struct stat opened, named;
        if (fstat(file, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino)
            return file;
        close(file);
    }
}

bool os_file_info(int file, OsFileInfo *info) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    *info = info_of(&status);
    return true;
}

bool os_read_at(int file, void *bytes, size_t size, int64_t offset) {
    errno = EIO;
    return pread(file, bytes, size, offset) == (ssize_t)size;
}

bool os_append(int file, const void *bytes, size_t size) {
    if (lseek(file, 0, SEEK_END) < 0) return false;
    ssize_t written = 0;
    for (size_t done = 0; done < size; done += (size_t)written)
        if ((written = write(file, (const char *)bytes + done, size - done)) < 0) return false;
    return true;
}

bool os_sync(int file) { return fsync(file) == 0; }

bool os_close(int file) { return close(file) == 0; }

/* The standard streams */

bool os_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

int os_terminal_width(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool os_is_empty_file(FILE *stream) {
    OsFileInfo info;
    return fflush(stream) == 0 && os_file_info(fileno(stream), &info) &&
           info.kind == OS_REGULAR_FILE && info.size == 0;
}

bool os_reader_has_left(FILE *stream) {
    struct pollfd output = {.fd = fileno(stream), .events = POLLOUT};
    return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
}

void os_discard_output(void) {
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0) return;
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

char *os_read_line(void) {
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) >= 0) return line;
    free(line);
    return NULL;
}

bool os_has_own_console(void) { return false; }

void os_wait_for_key(void) { g_free(os_read_line()); }

/* Processors and memory */

int os_processor_count(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }

void *os_code_reserve(void *near, size_t size) {
    void *memory = mmap(near, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

bool os_code_install(void *memory, const void *code, size_t size) {
    if (mprotect(memory, size, PROT_READ | PROT_WRITE) != 0) return false;
    memcpy(memory, code, size);
    return mprotect(memory, size, PROT_READ | PROT_EXEC) == 0;
}

void os_code_free(void *memory, size_t size) { munmap(memory, size); }

void os_prefer_large_pages(void) {
#ifdef __GLIBC__
    enum { LARGE_PAGE = 2 << 20, RESERVE = 24 << 20 };
    /* With these thresholds the reserve is taken from the heap, and stays there when freed. */
    mallopt(M_MMAP_THRESHOLD, RESERVE + LARGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    char *reserve = malloc(RESERVE);
    if (reserve)
        madvise(reserve + -(uintptr_t)reserve % LARGE_PAGE, RESERVE - LARGE_PAGE, MADV_HUGEPAGE);
    free(reserve);
    mallopt(M_MMAP_THRESHOLD, LARGE_PAGE);
    /* Without padding, another thread's heap grows by one system call for every page. */
    mallopt(M_TOP_PAD, RESERVE);
#endif
}

/* Running programs */

/* A program with a time limit leads a process group, so that one signal kills all that it has
 * started. This does not reap the child, so its group's number cannot pass to another process yet.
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

/* The whole process */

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

/* Jobs */

/* A macro, since the type of a resource differs between C libraries. */
#define SET_LIMIT(resource, most) setrlimit(resource, &(struct rlimit){most, most})

/* Makes a crash of this process silent, and limits its time and memory. */
static void confine(const OsJob *job) {
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(CRASHES); i++) (void)signal(CRASHES[i], _exit);
    close(STDERR_FILENO);
    SET_LIMIT(RLIMIT_CORE, 0);
    SET_LIMIT(RLIMIT_CPU, job->cpu_seconds);
    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        SET_LIMIT(RLIMIT_AS, g_ascii_strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) +
                                 job->extra_bytes);
}

struct OsChild {
    pid_t process; /* -1 if the job could not be started, with the errno in `failure` */
    int pipe, failure;
};

OsChild *os_start_job(const OsJob *job) {
    g_assert(job->answer_size <= 512);
    int ends[2];
    if (pipe(ends) != 0) return g_memdup2(&(OsChild){-1, -1, errno}, sizeof(OsChild));
    pid_t process = fork();
    if (process == 0) {
        void *answer = g_malloc0(job->answer_size);
        confine(job);
        job->work(job->request, answer);
        _exit(write(ends[1], answer, job->answer_size) < 0);
    }
    OsChild child = {process, ends[0], errno};
    close(ends[1]);
    return g_memdup2(&child, sizeof child);
}

OsJobEnd os_await_job(OsChild *child, void *answer, size_t answer_size) {
    OsJobEnd end = OS_JOB_NOT_STARTED;
    if (child->process > 0) {
        bool answered = read(child->pipe, answer, answer_size) == (ssize_t)answer_size;
        end = answered ? OS_JOB_ANSWERED : OS_JOB_DIED;
        waitpid(child->process, NULL, 0);
    }
    if (child->pipe >= 0) close(child->pipe);
    int failure = child->failure;
    g_free(child);
    errno = failure;
    return end;
}

/* A forked copy never passes through main. */
void os_serve_job(OsWork *work G_GNUC_UNUSED) {}
