/* Names a run's checkpoints, and chooses the one to resume from: of those that have the same game
 * and options, the one with most games. */
#include "experiments/run/checkpoint.h"

#include "analysis/show/wording.h"
#include "experiments/run/failure.h"
#include "model/util/os.h"
#include "model/util/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool holds_something(const char *path) {
    OsFileInfo info;
    return os_path_info(path, &info) && info.size > 0;
}

#define ENDING ".checkpoint"

static int compare_paths(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

GPtrArray *checkpoints_beside(const char *output, GError **error) {
    g_autofree char *first = g_strconcat(output, ENDING, NULL);
    g_autofree char *folder = path_folder(first), *start = path_name(first);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, start)) continue;
        const char *number = name + strlen(start);
        if (!g_regex_match_simple("^(-[0-9]+)?$", number, G_REGEX_RAW, 0)) continue;
        g_autofree char *path = g_strconcat(first, number, NULL);
        /* Nobody named it, so a link there could lead anywhere. */
        if (os_is_link(path)) {
            fail_input(error, "will not save checkpoints to %s, which is a link", path);
            return NULL;
        }
        if (holds_something(path)) g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    return g_steal_pointer(&paths);
}

char *checkpoint_unused_path(const char *output) {
    char *path = g_strconcat(output, ENDING, NULL);
    for (int number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("%s" ENDING "-%d", output, number);
    }
    return path;
}

static char *shard_in_words(Shard shard) {
    return shard_is_part(shard) ? g_strdup_printf("%d/%d", shard.number, shard.count)
                                : g_strdup("not given");
}

/* Why the earlier results cannot be carried on as the wanted batch, or NULL if they can. */
static char *obstacle(Results *earlier, const char *path, const Results *wanted) {
    /* Measures that are no longer asked for can be dropped, but none can be taken afterwards. */
    if (!wanted->extent.metrics) {
        g_clear_pointer(&earlier->extent.metrics, g_free);
        earlier->catalog->metric_count = 0;
    }
    char *difference = resumable_difference(earlier, path, wanted, "this run");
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

static Resumable *read_if_fitting(const char *path, const Results *wanted, GError **error) {
    g_autoptr(Resumable) earlier = resumable_read(path, error);
    if (!earlier) return NULL;
    g_autofree char *why = obstacle(earlier->results, path, wanted);
    if (!why) return g_steal_pointer(&earlier);
    fail_input(error, "cannot resume: %s. Leave out --resume to start afresh", why);
    return NULL;
}

static char *take_furthest(const GPtrArray *paths, const Results *wanted, Resumable **saved,
                           GError **error) {
    g_autoptr(GError) first_cause = NULL;
    const char *furthest = NULL;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(Resumable) one =
            read_if_fitting(paths->pdata[i], wanted, first_cause ? NULL : &first_cause);
        if (!one || (*saved && one->results->options->games <= (*saved)->results->options->games))
            continue;
        resumable_free(*saved);
        *saved = g_steal_pointer(&one);
        furthest = paths->pdata[i];
    }
    if (!furthest) g_propagate_error(error, g_steal_pointer(&first_cause));
    return g_strdup(furthest);
}

/* The file, if any, with the wanted batch's games as sagasim 0.1.0 played them. */
static const char *find_outdated(const GPtrArray *paths, const Results *wanted) {
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(Results) earlier = results_read(paths->pdata[i], NULL);
        if (earlier && resumable_is_outdated(earlier, wanted) &&
            MAX(earlier->extent.shard.number, 1) == MAX(wanted->extent.shard.number, 1) &&
            MAX(earlier->extent.shard.count, 1) == MAX(wanted->extent.shard.count, 1))
            return paths->pdata[i];
    }
    return NULL;
}

char *checkpoint_move_aside(const char *output, GError **error) {
    g_autofree char *aside = checkpoint_unused_path(output), *real = os_real_path(output);
    if (real && os_replace_file(real, aside)) return g_steal_pointer(&aside);
    fail_system(error, "cannot move the earlier results in %s to %s: %s", output, aside,
                g_strerror(errno));
    return NULL;
}

static char *resume_from(const GPtrArray *paths, const char *output, const Results *wanted,
                         Resumable **saved, const RunHost *host, GError **error) {
    g_autoptr(GError) cause = NULL;
    char *furthest = take_furthest(paths, wanted, saved, &cause);
    if (furthest) return furthest;
    const char *outdated = find_outdated(paths, wanted);
    if (!outdated) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    g_autofree char *kept =
        g_str_equal(outdated, output) ? checkpoint_move_aside(output, error) : g_strdup(outdated);
    if (!kept) return NULL;
    host_note(host,
              "the games in %s are from an older sagasim and cannot be added to, so all are played "
              "afresh; the earlier ones are kept in %s",
              outdated, kept);
    return holds_something(output) ? checkpoint_unused_path(output) : g_strdup(output);
}

char *checkpoint_take(const char *output, bool resume, const Results *wanted, Resumable **saved,
                      const RunHost *host, GError **error) {
    g_autoptr(GPtrArray) paths = checkpoints_beside(output, error);
    if (!paths) return NULL;
    bool taken = holds_something(output);
    if (resume && taken) g_ptr_array_add(paths, g_strdup(output));
    if (resume && paths->len) return resume_from(paths, output, wanted, saved, host, error);
    if (resume) host_note(host, "nothing was saved to resume, so the run starts at its first game");
    for (guint i = 0; i < paths->len; i++)
        host_note(host, "starting afresh; %s is kept for --resume, or to delete",
                  (char *)paths->pdata[i]);
    return taken ? checkpoint_unused_path(output) : g_strdup(output);
}

bool checkpoint_set_aside(const char *output, const Results *finished, const RunHost *host,
                          GError **error) {
    if (!resumable_is_unfinished(output)) return true;
    g_autoptr(Resumable) played_again = read_if_fitting(output, finished, NULL);
    if (played_again) return true;
    g_autofree char *aside = checkpoint_move_aside(output, error);
    if (!aside) return false;
    host_note(host, "%s held a stopped run, which is kept for --resume as %s", output, aside);
    return true;
}
