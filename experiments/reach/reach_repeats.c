/* Plays independent repeats of an estimate on OpenMP threads, and combines them into one estimate
 * with an interval. */
#include "experiments/reach/reach_repeats.h"

#include <omp.h>

enum { MOST_THREADS = 16 }; /* each may hold two crowds */

RepeatPool *repeat_pool_new(const OddsSearch *search, int threads) {
    RepeatPool *pool = g_new0(RepeatPool, 1);
    pool->search = *search;
    pool->threads = MIN(threads ? threads : omp_get_max_threads(), MOST_THREADS);
    pool->splitters = g_new0(Splitter *, (gsize)pool->threads);
    catch_clear(&pool->best);
    return pool;
}

void repeat_pool_free(RepeatPool *pool) {
    for (int i = 0; i < pool->threads; i++) splitter_free(pool->splitters[i]);
    g_free(pool->splitters);
    catch_clear(&pool->best);
    g_free(pool);
}

/* Plays one thread's repeats: of T threads, thread t has repeats t, t + T and so on. Stops at the
 * first that is cut short, and returns how many it finished. */
static int32_t play_share(RepeatPool *pool, int thread, Repeats repeats, int64_t deadline,
                          Catch *catches) {
    int32_t finished = 0;
    for (int32_t i = thread; i < repeats.count; i += pool->threads, finished++) {
        if (!pool->splitters[thread]) pool->splitters[thread] = splitter_new(&pool->search);
        catches[i] = (repeats.forks ? splitter_split : splitter_count)(
            pool->splitters[thread], pool->played + (uint64_t)i, repeats.size, deadline);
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
static void measure_spread(RepeatSummary *summary, const Catch *catches, const double *weights,
                           int32_t count) {
    double mean = summary->odds.value, squares = 0, weight_squares = 0;
    for (int32_t i = 0; i < count; i++) {
        if (weights[i] == 0) continue;
        squares += pow(catches[i].odds / mean - 1, 2);
        weight_squares += weights[i] * weights[i];
    }
    summary->spread = squares / (summary->finished - 1);
    double factor = exp(student_quantile(0.975, summary->finished - 1) *
                        sqrt(summary->spread * weight_squares));
    summary->odds = (Estimate){mean, mean / factor, MIN(mean * factor, MAX(mean, 1))};
}

/* Gives each repeat's weight in the mean. When time runs out, a thread with quick repeats has
 * finished more, so a plain mean would be biased towards quick repeats. The threads' own means are
 * then weighted equally instead. */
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
    RepeatSummary summary = {.spread = (double)INFINITY, .room = INT64_MAX};
    for (int32_t i = 0; i < repeats.count; i++) {
        if (weights[i] == 0) continue;
        summary.odds.value += weights[i] * catches[i].odds;
        summary.faulted += weights[i] * catches[i].faulted;
        summary.cut_off += weights[i] * catches[i].cut_off;
        summary.finished++;
        summary.surprised |= catches[i].surprised;
        summary.lucky += catches[i].hits > 0;
        summary.games += repeats.size;
        summary.hits += catches[i].hits;
        summary.effort += catches[i].effort;
        summary.room = MIN(summary.room, catches[i].room);
    }
    if (!repeats.forks)
        summary.odds = estimate_share((double)summary.hits, (double)summary.games);
    else if (summary.finished > 1 && summary.odds.value > 0)
        measure_spread(&summary, catches, weights, repeats.count);
    else
        summary.odds = (Estimate){NAN, NAN, NAN};
    return summary;
}

RepeatSummary repeat_pool_play(RepeatPool *pool, Repeats repeats, int64_t deadline) {
    g_autofree Catch *catches = g_new0(Catch, (gsize)repeats.count);
    for (int32_t i = 0; i < repeats.count; i++) catch_clear(&catches[i]);
    for (int t = 0; t < pool->threads; t++) {
        if (!pool->splitters[t]) continue;
        Approaches *approaches = splitter_approaches(pool->splitters[t]);
        memset(approaches->taken, 0, (size_t)approaches->count * sizeof *approaches->taken);
    }
    int32_t finished[MOST_THREADS] = {0};
#pragma omp parallel for schedule(static, 1) num_threads(pool->threads)
    for (int t = 0; t < pool->threads; t++)
        finished[t] = play_share(pool, t, repeats, deadline, catches);
    pool->played += (uint64_t)repeats.count;

    g_autofree double *weights = weights_of(finished, pool->threads, repeats.count);
    RepeatSummary summary = sum_up(repeats, catches, weights);
    for (int32_t i = 0; i < repeats.count; i++) {
        keep_the_best(&pool->best, &catches[i]);
        catch_clear(&catches[i]);
    }
    return summary;
}

GArray *repeat_pool_seldom_took(const RepeatPool *pool, int64_t times) {
    GArray *seldom = g_array_new(FALSE, FALSE, sizeof(int32_t));
    const Approaches *first = splitter_approaches(pool->splitters[0]);
    for (int32_t i = 0; i < first->count; i++) {
        int64_t taken = 0;
        for (int t = 0; t < pool->threads; t++)
            if (pool->splitters[t]) taken += splitter_approaches(pool->splitters[t])->taken[i];
        if (first->counts[i] && taken < times) g_array_append_val(seldom, i);
    }
    return seldom;
}
