/* Reads the processor quota from the files of Linux's control groups (cgroups). */
#include "sim/batch/processors.h"

#include "model/util/path.h"

#include <glib.h>
#include <limits.h>
#include <math.h>
#include <omp.h>

static char *text_of(const char *folder, const char *name) {
    g_autofree char *path = path_join(folder, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* A group may run for a quota of time in each period. "max" and -1 mean that it has no quota. */
static int quota_of_group(const char *folder, int version) {
    g_autofree char *first = text_of(folder, version == 2 ? "cpu.max" : "cpu.cfs_quota_us");
    g_autofree char *second = version == 2 ? NULL : text_of(folder, "cpu.cfs_period_us");
    char *rest;
    double quota = g_ascii_strtod(first, &rest);
    double period = g_ascii_strtod(second ? second : rest, NULL);
    return quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), INT_MAX) : INT_MAX;
}

/* Every group above it binds too. Inside a container the topmost may be the only one mounted. */
static int least_quota(const char *top, const char *group, int version) {
    int least = quota_of_group(top, version);
    g_auto(GStrv) names = g_strsplit(group, "/", -1);
    g_autoptr(GString) folder = g_string_new(top);
    for (char **name = names; *name; name++) {
        if (!**name) continue;
        g_string_append_printf(folder, "/%s", *name);
        int own = quota_of_group(folder->str, version);
        least = MIN(least, own);
    }
    return least;
}

int processors_quota(const char *membership, const char *mount) {
    g_autofree char *text = text_of(membership, NULL);
    g_autofree char *cpu_mount = path_join(mount, "cpu");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int least = INT_MAX;
    for (char **line = lines; *line; line++) {
        /* A number, the controllers (none in version 2), and the group's path. */
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3) continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        int own = INT_MAX;
        if (!*controllers) own = least_quota(mount, fields[2], 2);
        if (g_strv_contains((const char *const *)controllers, "cpu"))
            own = least_quota(cpu_mount, fields[2], 1);
        least = MIN(least, own);
    }
    return least;
}

void processors_keep_to_quota(void) {
    if (g_getenv("OMP_NUM_THREADS")) return;
    int quota = processors_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    if (quota < omp_get_max_threads()) omp_set_num_threads(quota);
}
