/* Runs the check of a results file in other processes, each limited in processor time and memory
 * by the size of the file. A process that dies without answering means that the file is damaged. */
#include "experiments/cli/hdf_guard.h"

#include "model/util/os.h"

#include <errno.h>
#include <string.h>

enum {
    SPARE_BYTES = 256 << 20,
    UNPACKED_BYTES = 128 << 20, /* the size that a file which may be compressed is allowed for */
    MEMORY_FOR_A_BYTE = 8,
    SPARE_SECONDS = 3,
    BYTES_FOR_A_SECOND = 4 << 20,
    READERS = 2, /* processes, which share the reading of a whole file */
};

typedef struct {
    size_t bytes;
    CheckDepth depth;
    unsigned part, parts;
    char path[];
} Reading;

static void read_in_child(const void *request, void *report) {
    const Reading *reading = request;
    *(CheckReport *)report = hdf_check_part(reading->path, reading->bytes, reading->depth,
                                            reading->part, reading->parts);
}

void hdf_guard_serve(void) { os_serve_job(read_in_child); }

static OsChild *start_reader(const char *path, size_t bytes, CheckDepth depth, unsigned part,
                             unsigned parts) {
    size_t path_size = strlen(path) + 1;
    g_autofree Reading *reading = g_malloc0(sizeof *reading + path_size);
    *reading = (Reading){bytes, depth, part, parts};
    memcpy(reading->path, path, path_size);
    size_t unpacked = depth == CHECK_INVENTORY ? MAX(bytes, UNPACKED_BYTES) : bytes;
    return os_start_job(&(OsJob){.work = read_in_child,
                                 .request = reading,
                                 .request_size = sizeof *reading + path_size,
                                 .answer_size = sizeof(CheckReport),
                                 .cpu_seconds = SPARE_SECONDS + bytes / BYTES_FOR_A_SECOND,
                                 .extra_bytes = SPARE_BYTES + unpacked * MEMORY_FOR_A_BYTE});
}

static CheckReport await_reader(OsChild *reader) {
    CheckReport report;
    OsJobEnd end = os_await_job(reader, &report, sizeof report);
    if (end == OS_JOB_ANSWERED) return report;
    return (CheckReport){.verdict = end == OS_JOB_DIED ? CHECK_DAMAGED : CHECK_FAILED};
}

CheckReport hdf_check_in_children(const char *path, size_t bytes, CheckDepth depth) {
    OsChild *readers[READERS];
    unsigned count = depth == CHECK_EVERYTHING ? READERS : 1;
    for (unsigned i = 0; i < count; i++) readers[i] = start_reader(path, bytes, depth, i, count);
    CheckReport report = {.verdict = CHECK_SOUND};
    int failure = 0;
    for (unsigned i = 0; i < count; i++) {
        CheckReport own = await_reader(readers[i]);
        if (report.verdict != CHECK_SOUND) continue;
        report = own;
        failure = errno;
    }
    errno = failure;
    return report;
}
