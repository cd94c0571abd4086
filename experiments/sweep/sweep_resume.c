/* Finds the checkpoint or finished file that belongs to a sweep, and takes over the points that it
 * holds, so that --resume plays only the rest. */
#include "experiments/sweep/sweep_resume.h"

#include "analysis/file/atomic_file.h"
#include "analysis/show/wording.h"
#include "experiments/run/checkpoint.h"
#include "experiments/run/failure.h"
#include "model/util/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CONTENT, SCHEME, POINTS, MEASURES, CHOOSERS, OPTIONS, ASPECTS };

static const char *const CHANGES[ASPECTS] = {
    [CONTENT] = "the game's files have changed",
    [SCHEME] = "this sagasim draws other random numbers",
    [POINTS] = "the settings or their values have changed",
    [MEASURES] = "the measures have changed",
    [CHOOSERS] = "a chooser's files have changed",
    [OPTIONS] = "the options have changed",
};

static void add(GString *text, const char *word) {
    g_string_append_printf(text, "%zu:%s", strlen(word), word);
}

static char *aspect_of(const Sweep *sweep, int aspect) {
    GString *text = g_string_new(NULL);
    if (aspect == CONTENT) add(text, sweep->content_digest);
    if (aspect == SCHEME) add(text, sweep->random_scheme);
    if (aspect == POINTS) add(text, DESIGN_NAMES[sweep->design]);
    for (int32_t point = 0; aspect == POINTS && point < sweep->point_count; point++) {
        g_string_append_c(text, '\n');
        for (int32_t i = 0; i < sweep->setting_count; i++) {
            add(text, sweep->settings[i].name);
            add(text, sweep->settings[i].texts[sweep_point(sweep, point)[i]]);
        }
    }
    for (int32_t i = 0; aspect == MEASURES && i < sweep->measure_count; i++)
        add(text, sweep->measures[i]);
    for (int32_t point = 0; aspect == CHOOSERS && point < sweep->point_count; point++)
        g_string_append_printf(text, "%" G_GUINT64_FORMAT " ", sweep->chooser_marks[point]);
    if (aspect == OPTIONS) {
        json_t *json = options_to_json(sweep->options);
        g_autofree char *options = json_dumps(json, JSON_SORT_KEYS);
        add(text, options);
        json_decref(json);
    }
    return g_string_free(text, FALSE);
}

char *sweep_identity(const Sweep *sweep) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        g_autofree char *text = aspect_of(sweep, aspect);
        g_checksum_update(sum, (const guchar *)text, -1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

/* " (seed was 1)" */
static char *changed_option(const Options *now, const Options *earlier) {
    json_t *is = options_to_json(now), *was = options_to_json(earlier), *value;
    const char *key;
    char *words = NULL;
    json_object_foreach(was, key, value) {
        if (words || json_equal(value, json_object_get(is, key))) continue;
        g_autofree char *shown = json_dumps(value, JSON_ENCODE_ANY);
        words = g_strdup_printf(" (%s was %s)", key, shown);
    }
    json_decref(is);
    json_decref(was);
    return words;
}

static bool is_same_sweep(const Sweep *sweep, const Sweep *earlier, const char *path,
                          GError **error) {
    if (earlier->lacks_checksums)
        return fail_input(error,
                          "cannot resume from %s: another program has saved it, and nothing "
                          "vouches for its figures; leave out --resume to start again",
                          path);
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        g_autofree char *now = aspect_of(sweep, aspect), *then = aspect_of(earlier, aspect);
        if (g_str_equal(now, then)) continue;
        g_autofree char *which =
            aspect == OPTIONS ? changed_option(sweep->options, earlier->options) : NULL;
        return fail_input(error, "cannot resume from %s: %s%s; leave out --resume to start again",
                          path, CHANGES[aspect], which ? which : "");
    }
    return !sweep_lacks_payouts(earlier) ||
           fail_input(error,
                      "cannot resume from %s: its means make no allowance for a payout that never "
                      "ran; leave out --resume to start again",
                      path);
}

static void take_points(Sweep *sweep, const Sweep *earlier) {
    size_t points = (size_t)sweep->point_count, cells = sweep_cell(sweep, sweep->point_count, 0);
    memcpy(sweep->played, earlier->played, points * sizeof *sweep->played);
    memcpy(sweep->broken, earlier->broken, points * sizeof *sweep->broken);
    memcpy(sweep->estimates, earlier->estimates, cells * sizeof *sweep->estimates);
    memcpy(sweep->games, earlier->games, cells * sizeof *sweep->games);
    memcpy(sweep->groups, earlier->groups, cells * sizeof *sweep->groups);
    memcpy(sweep->payouts, earlier->payouts, cells * sizeof *sweep->payouts);
}

/* An empty file, such as mktemp leaves, has nothing to lose. */
static bool claim_and_read(const char *path, Sweep **earlier, GError **error) {
    if (!output_claim(path, error)) return false;
    OsFileInfo info;
    if (!os_path_info(path, &info) || info.size == 0) return true;
    g_autoptr(GError) cause = NULL;
    *earlier = sweep_read(path, &cause);
    return *earlier || fail_input(error, "will not overwrite %s (%s); give -o another name", path,
                                  cause->message);
}

/* Takes the points of the checkpoint of this very sweep that has most, and gives its path. With
 * none, `cause` says what is wrong with the first, if there is any. */
static const char *take_furthest(Sweep *sweep, const GPtrArray *paths, GError **cause) {
    const char *furthest = NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        GError **own_cause = *cause ? NULL : cause;
        g_autoptr(Sweep) saved = sweep_read_checkpoint(path, own_cause);
        if (!saved || !is_same_sweep(sweep, saved, path, own_cause) ||
            (furthest && sweep_points_played(saved) <= sweep_points_played(sweep)))
            continue;
        take_points(sweep, saved);
        furthest = path;
    }
    return furthest;
}

static bool same_aspect(const Sweep *one, const Sweep *other, int aspect) {
    g_autofree char *ours = aspect_of(one, aspect), *theirs = aspect_of(other, aspect);
    return g_str_equal(ours, theirs);
}

static bool is_whole(const SweepSetting *setting) {
    for (int32_t level = 0; level < setting->levels; level++)
        if (setting->numbers[level] != floor(setting->numbers[level])) return false;
    return true;
}

/* Whether both vary the same settings, and the earlier gave fractions to one that is kept whole. */
static bool had_fractions(const Sweep *sweep, const Sweep *earlier) {
    if (sweep->design != earlier->design || sweep->setting_count != earlier->setting_count)
        return false;
    bool any = false;
    for (int32_t i = 0; i < sweep->setting_count; i++) {
        if (!g_str_equal(sweep->settings[i].name, earlier->settings[i].name)) return false;
        any |= is_whole(&sweep->settings[i]) && sweep_is_numeric(&earlier->settings[i]) &&
               !is_whole(&earlier->settings[i]);
    }
    return any;
}

/* Whether sagasim 0.1.0 may have made the file for the same command and the same scripts. */
static bool is_outdated(const Sweep *sweep, const char *first_digest, const char *path) {
    g_autoptr(Sweep) saved = sweep_read_either(path, NULL);
    return saved && saved->is_from_first_release &&
           (!first_digest || g_str_equal(saved->content_digest, first_digest)) &&
           ((same_aspect(sweep, saved, POINTS) && same_aspect(sweep, saved, CHOOSERS)) ||
            had_fractions(sweep, saved)) &&
           same_aspect(sweep, saved, MEASURES) && same_aspect(sweep, saved, OPTIONS);
}

/* For when no file can be resumed, because of `cause`. If one is outdated it is kept, and the sweep
 * may start again. */
static bool keep_outdated(const Sweep *sweep, const char *first_digest, const GPtrArray *paths,
                          const char *results_path, const GError *cause, GError **error) {
    g_autofree char *kept = NULL;
    if (is_outdated(sweep, first_digest, results_path)) {
        kept = checkpoint_move_aside(results_path, error);
        if (!kept) return false;
    }
    for (guint i = 0; !kept && i < paths->len; i++)
        if (is_outdated(sweep, first_digest, paths->pdata[i])) kept = g_strdup(paths->pdata[i]);
    if (!kept) {
        g_propagate_error(error, g_error_copy(cause));
        return false;
    }
    print_safely(stderr,
                 "sagasim: the saved points are from an older sagasim and cannot be added to, so "
                 "all are played afresh; the earlier ones are kept in %s",
                 kept);
    return true;
}

char *sweep_take_up(Sweep *sweep, const char *results_path, bool resume, const char *first_digest,
                    GError **error) {
    g_autoptr(GPtrArray) paths = checkpoints_beside(results_path, error);
    g_autoptr(Sweep) finished = NULL;
    if (!paths || !claim_and_read(results_path, &finished, error)) return NULL;
    for (guint i = 0; !resume && i < paths->len; i++)
        print_safely(stderr, "sagasim: starting again; %s is kept for --resume, or to delete",
                     (char *)paths->pdata[i]);
    const char *taken = NULL;
    if (resume && (paths->len || finished)) {
        g_autoptr(GError) cause = NULL;
        taken = take_furthest(sweep, paths, &cause);
        if (!taken && finished &&
            is_same_sweep(sweep, finished, results_path, cause ? NULL : &cause)) {
            take_points(sweep, finished);
        } else if (!taken &&
                   !keep_outdated(sweep, first_digest, paths, results_path, cause, error)) {
            return NULL;
        }
        fprintf(stderr, "sagasim: resuming with %s of %s points played\n",
                say_count(sweep_points_played(sweep)).text, say_count(sweep->point_count).text);
    }
    g_autofree char *path = taken ? g_strdup(taken) : checkpoint_unused_path(results_path);
    return output_claim(path, error) ? g_steal_pointer(&path) : NULL;
}
