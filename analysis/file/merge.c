/* Merges the shards of a batch: checks that they belong together, adds their tallies, and
 * interleaves their rows by game number. */
#include "analysis/file/merge.h"

#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/tally/discovery.h"
#include "model/tally/saved_rows.h"

enum { MOST_NAMED = 20 };

typedef struct {
    Resumable *whole;   /* the first part, with those since added to it */
    const char *first;  /* its path */
    const char **paths; /* by shard number; NULL for those not yet met */
} Joining;

static G_GNUC_PRINTF(2, 3) bool refuse(GError **error, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_propagate_error(error, g_error_new_valist(SAGASIM_ERROR, FAILURE_INPUT, format, list));
    va_end(list);
    g_prefix_error(error, "cannot merge: ");
    return false;
}

static bool check_part(const Joining *joining, const Results *part, const char *path,
                       GError **error) {
    const Results *whole = joining->whole->results;
    Shard ours = whole->extent.shard, theirs = part->extent.shard;
    g_autofree char *difference = resumable_difference(whole, joining->first, part, path);
    if (difference) return refuse(error, "%s", difference);
    if (whole->extent.planned != part->extent.planned)
        return refuse(error, "-n is %s in %s and %s in %s",
                      say_count((double)whole->extent.planned).text, joining->first,
                      say_count((double)part->extent.planned).text, path);
    if (ours.count != theirs.count)
        return refuse(error,
                      "%s is part %d/%d and %s is part %d/%d; parts of different splits overlap",
                      joining->first, ours.number, ours.count, path, theirs.number, theirs.count);
    if (joining->paths[theirs.number])
        return refuse(error, "%s and %s overlap: both are part %d/%d",
                      joining->paths[theirs.number], path, theirs.number, theirs.count);
    return !results_unfinished(part) ||
           refuse(error, "%s, part %d/%d, is unfinished; run its command again with --resume", path,
                  theirs.number, theirs.count);
}

/* Makes the rows point at the outcomes of `joined`, and not at `outcomes`. */
static void point_at(Rows *rows, const GArray *outcomes, const Tally *joined) {
    g_autofree int32_t *index = g_new(int32_t, outcomes->len + 1);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *was = &g_array_index(outcomes, Outcome, i);
        index[i] =
            tally_find_outcome(joined, was->kind, was->name, was->scene, was->file, was->line);
    }
    for (int32_t row = 0; row < rows->count; row++) rows->outcome[row] = index[rows->outcome[row]];
}

static Rows *interleaved(const Results *results, const Rows *a, const Rows *b) {
    g_autoptr(SavedRows) kept = saved_rows_new(results->catalog, results->options->career);
    for (int32_t i = 0, j = 0; i < a->count || j < b->count;) {
        if (j == b->count || (i < a->count && a->game[i] < b->game[j]))
            saved_rows_offer(kept, a, i++);
        else
            saved_rows_offer(kept, b, j++);
    }
    return g_steal_pointer(&kept->rows);
}

void parts_add(Resumable *whole, Resumable *part) {
    Tally *tally = whole->results->tally;
    Tally *more = part->results->tally;
    tally_renumber(more, part->results->catalog, whole->results->catalog);
    /* A shallow copy, since merging only adds outcomes and changes their order. */
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(Outcome));
    g_array_append_vals(before, tally->outcomes->data, tally->outcomes->len);
    tally_merge(tally, more);
    for (guint i = 0; i < tally->personas->len; i++)
        tally_merge(tally->personas->pdata[i], more->personas->pdata[i]);
    discovery_merge(tally, more);
    point_at(whole->rows, before, tally);
    point_at(part->rows, more->outcomes, tally);
    g_autoptr(Trajectories) ours = whole->results->trajectories;
    whole->results->trajectories = trajectories_joined(ours, part->results->trajectories);
    Rows *rows = interleaved(whole->results, whole->rows, part->rows);
    rows_free(whole->rows);
    whole->rows = rows;
}

static bool check_none_missing(const Joining *joining, GError **error) {
    int32_t count = joining->whole->results->extent.shard.count, missing = 0;
    g_autoptr(GString) names = g_string_new("");
    for (int32_t number = 1; number <= count; number++)
        if (!joining->paths[number] && ++missing <= MOST_NAMED)
            g_string_append_printf(names, "%s%d/%d", missing > 1 ? ", " : "", number, count);
    if (missing > MOST_NAMED) g_string_append_printf(names, " and %d more", missing - MOST_NAMED);
    return !missing || refuse(error, "part%s %s %s missing", plural(missing), names->str,
                              missing == 1 ? "is" : "are");
}

static double share_of(const Tally *part, const Tally *others) {
    double games = (double)tally_games(part);
    return games / MAX(games + (double)tally_games(others), 1);
}

/* What the whole never met, neither part met, so one part's payouts can stand for another that has
 * none. */
static void add_payouts(Results *whole, Results *part) {
    if (!whole->payouts) whole->payouts = g_steal_pointer(&part->payouts);
    const GPtrArray *ours = whole->tally->personas, *theirs = part->tally->personas;
    size_t count = whole->catalog->tracked->len;
    for (guint who = 0; part->payouts && who <= ours->len; who++) {
        double share = who ? share_of(theirs->pdata[who - 1], ours->pdata[who - 1])
                           : share_of(part->tally, whole->tally);
        for (size_t i = who * count; i < (who + 1) * count; i++)
            payout_merge(&whole->payouts[i], &part->payouts[i], share);
    }
}

Resumable *parts_join(const char *const *paths, GError **error) {
    g_autoptr(Resumable) whole = resumable_read(paths[0], error);
    if (!whole || !results_read_trajectories(paths[0], whole->results, error)) return NULL;
    Results *results = whole->results;
    g_autofree const char **met = g_new0(const char *, (gsize)results->extent.shard.count + 1);
    Joining joining = {whole, paths[0], met};
    if (!check_part(&joining, results, paths[0], error)) return NULL;
    met[results->extent.shard.number] = paths[0];
    for (paths++; *paths; paths++) {
        g_autoptr(Resumable) part = resumable_read(*paths, error);
        if (!part || !check_part(&joining, part->results, *paths, error) ||
            !results_read_trajectories(*paths, part->results, error))
            return NULL;
        met[part->results->extent.shard.number] = *paths;
        add_payouts(results, part->results);
        parts_add(whole, part);
        results->lacks_checksums |= part->results->lacks_checksums;
        /* Whoever left the scripts out of a part did not mean them to be passed on. */
        if (!part->results->sources) g_clear_pointer(&whole->results->sources, sources_free);
    }
    if (!check_none_missing(&joining, error)) return NULL;
    /* With the scripts, the whole's own can be worked out, as one run would have had them. */
    if (results->sources) g_clear_pointer(&results->payouts, g_free);
    discovery_restore(results->tally, results->catalog, whole->rows, results->options->career);
    results->extent.shard = (Shard){1, 1};
    return g_steal_pointer(&whole);
}
