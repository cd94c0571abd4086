/* Runs a job in a second sagasim.exe, under a job object's limits. The request goes to its standard
 * input, and the answer comes from its standard output. */
#include "model/util/windows/win32.h"

#include <stdlib.h>

/* It is set only for the copy, so no command line can be taken for a job. */
#define JOB_VARIABLE "SAGASIM_IS_JOB"

enum {
    OWN_BYTES = 64 << 20, /* what a new copy of the program needs before it does any work */
    TICKS_IN_A_SECOND = 10000000,
    POLL_MILLISECONDS = 100,
    PIPE_BYTES = 1 << 16, /* enough that neither side waits for the other to read */
};

typedef struct {
    size_t request_size, answer_size;
    uint64_t most_ticks; /* of processor time */
} Heading;

struct OsChild {
    HANDLE process, job, answers;
    int failure; /* the errno, if there is no process */
};

static bool send_all(HANDLE pipe, const void *bytes, size_t size) {
    DWORD count = 0;
    return WriteFile(pipe, bytes, (DWORD)size, &count, NULL) && count == size;
}

static bool receive_all(HANDLE pipe, void *bytes, size_t size) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count)
        if (!ReadFile(pipe, (char *)bytes + done, (DWORD)(size - done), &count, NULL) || !count)
            return false;
    return true;
}

static char *own_path(void) {
    enum { LONGEST_PATH = 32768 };
    g_autofree wchar_t *wide = g_new0(wchar_t, LONGEST_PATH);
    GetModuleFileNameW(NULL, wide, LONGEST_PATH);
    return win32_utf8(wide, -1);
}

OsChild *os_start_job(const OsJob *job) {
    OsChild *child = g_new0(OsChild, 1);
    Heading heading = {job->request_size, job->answer_size, job->cpu_seconds * TICKS_IN_A_SECOND};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_TIME |
                                                JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                  .PerProcessUserTimeLimit.QuadPart = (LONGLONG)heading.most_ticks},
        .ProcessMemoryLimit = OWN_BYTES + job->extra_bytes};
    g_autofree char *program = own_path();
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), JOB_VARIABLE, "1", TRUE);
    OsCommand command = {.arguments = (char *[]){program, NULL}, .environment = environment};
    HANDLE streams[3] = {NULL}, requests = NULL;
    /* Having no console, the copy is not ended by Ctrl-C, which would pass for a crash. */
    if (CreatePipe(&streams[0], &requests, NULL, PIPE_BYTES) &&
        CreatePipe(&child->answers, &streams[1], NULL, PIPE_BYTES) &&
        (streams[2] = win32_open("NUL", GENERIC_WRITE, OPEN_EXISTING)))
        child->process = win32_spawn(&command, streams, limits, DETACHED_PROCESS, &child->job);
    if (!child->process) win32_failed();
    child->failure = errno;
    for (int i = 0; i < 3; i++) win32_close(streams[i]);
    if (child->process && send_all(requests, &heading, sizeof heading))
        send_all(requests, job->request, job->request_size);
    win32_close(requests);
    return child;
}

OsJobEnd os_await_job(OsChild *child, void *answer, size_t answer_size) {
    OsJobEnd end = OS_JOB_NOT_STARTED;
    if (child->process) {
        end = receive_all(child->answers, answer, answer_size) ? OS_JOB_ANSWERED : OS_JOB_DIED;
        /* It has the file open until it has gone. */
        WaitForSingleObject(child->process, INFINITE);
    }
    win32_close(child->process);
    win32_close(child->job);
    win32_close(child->answers);
    int failure = child->failure;
    g_free(child);
    errno = failure;
    return end;
}

static uint64_t ticks_in(FILETIME time) {
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

/* The job object counts only user time, and looks at it seldom, so the copy also times itself. */
static DWORD WINAPI keep_to_time(void *most_ticks) {
    FILETIME created, exited, kernel, user;
    while (GetProcessTimes(GetCurrentProcess(), &created, &exited, &kernel, &user)) {
        if (ticks_in(kernel) + ticks_in(user) > *(const uint64_t *)most_ticks)
            os_exit_now(EXIT_FAILURE);
        Sleep(POLL_MILLISECONDS);
    }
    return 0;
}

/* Each way of failing would otherwise show a dialog, or wait for a debugger. */

static LONG WINAPI end_at_crash(EXCEPTION_POINTERS *crash G_GNUC_UNUSED) {
    os_exit_now(EXIT_FAILURE);
}

static void end_at_fatal_message(const char *domain G_GNUC_UNUSED, GLogLevelFlags level,
                                 const char *message G_GNUC_UNUSED, void *unused G_GNUC_UNUSED) {
    if (level & G_LOG_FLAG_FATAL) os_exit_now(EXIT_FAILURE);
}

void os_serve_job(OsWork *work) {
    if (!g_getenv(JOB_VARIABLE)) return;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_at_crash);
    signal(SIGABRT, os_exit_now);
    g_log_set_default_handler(end_at_fatal_message, NULL);
    HANDLE requests = GetStdHandle(STD_INPUT_HANDLE), answers = GetStdHandle(STD_OUTPUT_HANDLE);
    Heading heading;
    if (!receive_all(requests, &heading, sizeof heading)) os_exit_now(EXIT_FAILURE);
    void *request = g_malloc(heading.request_size), *answer = g_malloc0(heading.answer_size);
    if (!receive_all(requests, request, heading.request_size)) os_exit_now(EXIT_FAILURE);
    CreateThread(NULL, 0, keep_to_time, &heading.most_ticks, 0, NULL);
    work(request, answer);
    os_exit_now(!send_all(answers, answer, heading.answer_size));
}
