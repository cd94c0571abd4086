#include "experiments/reach/reach_repeats.h"

#include <omp.h>

enum { MOST_HUNTERS = 16 }; /* each may hold two crowds */

Hunters *hunters_new(const OddsSearch *hunt, int threads) {
    Hunters *hunters = g_new0(Hunters, 1);
    hunters->hunt = *hunt;
    hunters->threads = MIN(threads ? threads : omp_get_max_threads(), MOST_HUNTERS);
    hunters->splitters = g_new0(Splitter *, (gsize)hunters->threads);
    catch_clear(&hunters->best);
    return hunters;
}

void hunters_free(Hunters *hunters) {
    for (int i = 0; i < hunters->threads; i++) splitter_free(hunters->splitters[i]);
    g_free(hunters->splitters);
    catch_clear(&hunters->best);
    g_free(hunters);
}

/* A thread plays every so-manyth repeat, until one is cut short. Returns how many it finished. */
static int32_t play_share(Hunters *hunters, int thread, Repeats repeats, int64_t deadline,
                          Catch *catches) {
    int32_t finished = 0;
    for (int32_t i = thread; i < repeats.count; i += hunters->threads, finished++) {
        if (!hunters->splitters[thread]) hunters->splitters[thread] = splitter_new(&hunters->hunt);
        catches[i] = (repeats.forks ? splitter_split : splitter_count)(
            hunters->splitters[thread], hunters->played + (uint64_t)i, repeats.size, deadline);
        if (catches[i].unfinished) break;
    }
    return finished;
}

static void keep_the_best(Catch *best, Catch *catch) {
    if (catch->way_length && (!best->way_length || catch->way_length < best->way_length)) {
        best->way_length = catch->way_length;
        fork_history_copy(&best->way, &catch->way);
    }
    if (catch->miss.distance < best->miss.distance) {
        Miss further = best->miss;
        best->miss = catch->miss;
        catch->miss = further;
    }
}

/* Student's interval, taken on the logarithm, since a repeat errs by a factor and mostly low. */
static void measure_spread(RepeatSummary *haul, const Catch *catches, const double *weights,
                           int32_t count) {
    double mean = haul->odds.value, squares = 0, weight_squares = 0;
    for (int32_t i = 0; i < count; i++) {
        if (weights[i] == 0) continue;
        squares += pow(catches[i].odds / mean - 1, 2);
        weight_squares += weights[i] * weights[i];
    }
    haul->spread = squares / (haul->finished - 1);
    double factor =
        exp(student_quantile(0.975, haul->finished - 1) * sqrt(haul->spread * weight_squares));
    haul->odds = (Estimate){mean, mean / factor, MIN(mean * factor, MAX(mean, 1))};
}

/* When time runs out, a thread with quick repeats has finished more, so a plain mean would lean
 * towards them. Each thread's own mean does not, and so the threads then count alike. */
static double *weights_of(const int32_t *finished, int threads, int32_t count) {
    double *weights = g_new0(double, (gsize)count);
    int32_t all = 0, busy = 0;
    for (int t = 0; t < threads; t++) {
        all += finished[t];
        busy += finished[t] > 0;
    }
    for (int32_t i = 0; i < count; i++)
        if (i / threads < finished[i % threads])
            weights[i] = 1.0 / (all == count ? count : busy * finished[i % threads]);
    return weights;
}

static RepeatSummary sum_up(Repeats repeats, const Catch *catches, const double *weights) {
    RepeatSummary haul = {.spread = (double)INFINITY, .room = INT64_MAX};
    for (int32_t i = 0; i < repeats.count; i++) {
        if (weights[i] == 0) continue;
        haul.odds.value += weights[i] * catches[i].odds;
        haul.faulted += weights[i] * catches[i].faulted;
        haul.cut_off += weights[i] * catches[i].cut_off;
        haul.finished++;
        haul.surprised |= catches[i].surprised;
        haul.lucky += catches[i].hits > 0;
        haul.games += repeats.size;
        haul.hits += catches[i].hits;
        haul.effort += catches[i].effort;
        haul.room = MIN(haul.room, catches[i].room);
    }
    if (!repeats.forks)
        haul.odds = estimate_share((double)haul.hits, (double)haul.games);
    else if (haul.finished > 1 && haul.odds.value > 0)
        measure_spread(&haul, catches, weights, repeats.count);
    else
        haul.odds = (Estimate){NAN, NAN, NAN};
    return haul;
}

RepeatSummary hunters_play(Hunters *hunters, Repeats repeats, int64_t deadline) {
    g_autofree Catch *catches = g_new0(Catch, (gsize)repeats.count);
    for (int32_t i = 0; i < repeats.count; i++) catch_clear(&catches[i]);
    for (int t = 0; t < hunters->threads; t++) {
        if (!hunters->splitters[t]) continue;
        Approaches *approaches = splitter_approaches(hunters->splitters[t]);
        memset(approaches->taken, 0, (size_t)approaches->count * sizeof *approaches->taken);
    }
    int32_t finished[MOST_HUNTERS] = {0};
#pragma omp parallel for schedule(static, 1) num_threads(hunters->threads)
    for (int t = 0; t < hunters->threads; t++)
        finished[t] = play_share(hunters, t, repeats, deadline, catches);
    hunters->played += (uint64_t)repeats.count;

    g_autofree double *weights = weights_of(finished, hunters->threads, repeats.count);
    RepeatSummary haul = sum_up(repeats, catches, weights);
    for (int32_t i = 0; i < repeats.count; i++) {
        keep_the_best(&hunters->best, &catches[i]);
        catch_clear(&catches[i]);
    }
    return haul;
}

GArray *hunters_seldom_took(const Hunters *hunters, int64_t times) {
    GArray *seldom = g_array_new(FALSE, FALSE, sizeof(int32_t));
    const Approaches *first = splitter_approaches(hunters->splitters[0]);
    for (int32_t i = 0; i < first->count; i++) {
        int64_t taken = 0;
        for (int t = 0; t < hunters->threads; t++)
            if (hunters->splitters[t])
                taken += splitter_approaches(hunters->splitters[t])->taken[i];
        if (first->counts[i] && taken < times) g_array_append_val(seldom, i);
    }
    return seldom;
}
