/* libFuzzer's way in. It leaves alone any flag that starts with two dashes, so ours do. */
#include "tests/fuzz/targets.h"

#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const FuzzTarget *target;
static Totals totals;

static const char *flag(char **arguments, const char *name) {
    for (; *arguments; arguments++)
        if (g_str_has_prefix(*arguments, name)) return *arguments + strlen(name);
    return NULL;
}

static void write_seeds(const char *folder) {
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    g_mkdir_with_parents(folder, 0777);
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", folder, i);
        if (!g_file_set_contents_full(path, seeds->pdata[i], -1, G_FILE_SET_CONTENTS_NONE, 0666,
                                      NULL))
            g_error("cannot write %s", path);
    }
}

static void print_totals(void) {
    fprintf(stderr, "%s: %" G_GINT64_FORMAT " accepted\n", target->name, (gint64)totals.accepted);
}

int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***arguments) {
    target = fuzz_target(flag(*arguments, "--target="));
    if (!target) {
        fputs("give --target=NAME, which is one of:", stderr);
        for (target = FUZZ_TARGETS; target->name; target++) fprintf(stderr, " %s", target->name);
        fputc('\n', stderr);
        exit(2);
    }
    /* GLib complains of a bad argument and carries on. */
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const char *folder = flag(*arguments, "--seeds=");
    if (!folder) return atexit(print_totals);
    write_seeds(folder);
    exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *fault = fuzz_fault(target, (const char *)bytes, size, &totals);
    if (!fault) return 0;
    fprintf(stderr, "FAULT: %s\n", fault);
    abort();
}
