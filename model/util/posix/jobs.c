/* Runs a job in a forked copy of the process, under resource limits. A pipe brings the answer. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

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
