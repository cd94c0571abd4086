#include "experiments/checkpoint.h"

#include "analysis/wording.h"
#include "experiments/failure.h"

#include <sys/stat.h>

static bool holds_something(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

char *checkpoint_path(const char *output, bool resume) {
    g_autofree char *beside = g_strconcat(output, ".checkpoint", NULL);
    bool aside = holds_something(beside) || (!resume && holds_something(output));
    return g_strdup(aside ? beside : output);
}

static char *shard_in_words(Shard shard) {
    return shard_is_part(shard) ? g_strdup_printf("%d/%d", shard.number, shard.count)
                                : g_strdup("not given");
}

static char *obstacle(Results *earlier, const char *path, const Results *wanted) {
    /* Measures that are no longer asked for can be dropped, but none can be taken afterwards. */
    if (!wanted->extent.gauges) {
        g_clear_pointer(&earlier->extent.gauges, g_free);
        earlier->catalog->gauge_count = 0;
    }
    char *difference = saved_difference(earlier, path, wanted, "this run");
    if (difference) return difference;
    g_autofree char *was = shard_in_words(earlier->extent.shard);
    g_autofree char *is = shard_in_words(wanted->extent.shard);
    if (!g_str_equal(was, is))
        return g_strdup_printf("--shard is %s in %s and %s in this run", was, path, is);
    if (earlier->options->games <= wanted->extent.planned) return NULL;
    return g_strdup_printf("%s has already reached %s games, and -n is only %s", path,
                           say_count((double)earlier->options->games).text,
                           say_count((double)wanted->extent.planned).text);
}

bool checkpoint_read(const char *path, const Results *wanted, Saved **saved, GError **error) {
    if (!holds_something(path)) return true;
    g_autoptr(Saved) earlier = saved_read(path, error);
    if (!earlier) return false;
    g_autofree char *why = obstacle(earlier->results, path, wanted);
    if (why) return fail_input(error, "cannot resume: %s. Leave out --resume to start afresh", why);
    *saved = g_steal_pointer(&earlier);
    return true;
}
