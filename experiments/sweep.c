#include "experiments/sweep.h"

#include "experiments/failure.h"
#include "experiments/interrupt.h"
#include "experiments/progress.h"

#include <omp.h>
#include <stdatomic.h>

enum {
    POINTS_FOR_A_THREAD = 8,  /* with so many, little is lost while the last ones finish */
    GAMES_FOR_A_THREAD = 250, /* with fewer, compiling a point would leave the others idle */
    SHOW_MICROSECONDS = 200000,
};

typedef struct {
    Sweep *sweep;
    const Trial *trial;
    const Setting *settings;
    Progress progress;
    int64_t done, shown_at;
    atomic_int first_failed; /* the count of points, if none has */
} Job;

typedef struct {
    Job *job;
    int64_t played;
    SettingValue values[MOST_SETTINGS];
} Visit;

static bool on_progress(void *context, int64_t played) {
    Visit *visit = context;
    Job *job = visit->job;
#pragma omp critical(sweep_progress)
    {
        job->done += played - visit->played;
        if (g_get_monotonic_time() - job->shown_at >= SHOW_MICROSECONDS) {
            progress_show(&job->progress, job->done);
            job->shown_at = g_get_monotonic_time();
        }
    }
    visit->played = played;
    return !interrupt_arrived();
}

static TrialRun run_at(Job *job, int32_t point, Visit *visit) {
    const Sweep *sweep = job->sweep;
    *visit = (Visit){.job = job};
    for (int32_t i = 0; i < sweep->setting_count; i++)
        visit->values[i] = job->settings[i].values[sweep_point(sweep, point)[i]];
    return (TrialRun){.point = visit->values,
                      .games = sweep->options->games,
                      .seed = sweep->options->seed,
                      .quiet = true,
                      .on_progress = on_progress,
                      .context = visit};
}

static bool check_point(Job *job, int32_t point, int threads G_GNUC_UNUSED) {
    Visit visit;
    return trial_check(job->trial, run_at(job, point, &visit), NULL) && on_progress(&visit, 1);
}

static bool play_point(Job *job, int32_t point, int threads) {
    Sweep *sweep = job->sweep;
    Visit visit;
    TrialRun run = run_at(job, point, &visit);
    run.threads = threads;
    g_autofree Reading *readings = g_new(Reading, (gsize)sweep->measure_count);
    if (!trial_play(job->trial, run, readings, NULL)) return false;
    for (int32_t i = 0; i < sweep->measure_count; i++) {
        size_t cell = sweep_cell(sweep, point, i);
        sweep->estimates[cell] = readings[i].estimate;
        sweep->groups[cell] = readings[i].groups;
        sweep->games[cell] = readings[i].games;
        sweep->broken[point] = readings[i].broken;
    }
    return !interrupt_arrived();
}

/* Tells of the earliest point that failed, whichever thread came to it first. */
static bool explain_failure(Job *job, GError **error) {
    if (interrupt_arrived()) return fail_system(error, "interrupted; no results were written");
    Visit visit;
    TrialRun run = run_at(job, job->first_failed, &visit);
    run.quiet = false;
    return trial_check(job->trial, run, error) &&
           fail_system(error, "a chooser's file changed during the sweep");
}

static bool visit_all(Job *job, bool (*visit)(Job *, int32_t, int), int threads, bool side_by_side,
                      GError **error) {
    int32_t count = job->sweep->point_count;
    job->first_failed = count;
    job->shown_at = g_get_monotonic_time();
    if (side_by_side) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int32_t point = 0; point < count; point++) {
            if (point > job->first_failed || visit(job, point, 1)) continue;
#pragma omp critical(sweep_failure)
            job->first_failed = MIN(job->first_failed, point);
        }
    } else {
        for (int32_t point = 0; point < job->first_failed; point++)
            if (!visit(job, point, threads)) job->first_failed = point;
    }
    progress_end(&job->progress);
    return job->first_failed == count || explain_failure(job, error);
}

bool sweep_check(Sweep *sweep, const Trial *trial, const Setting *settings, int threads,
                 GError **error) {
    Job job = {sweep, trial, settings,
               .progress = progress_begin(sweep->point_count, "points checked")};
    return visit_all(&job, check_point, threads ? threads : omp_get_max_threads(), true, error);
}

bool sweep_play(Sweep *sweep, const Trial *trial, const Setting *settings, int threads,
                GError **error) {
    if (!threads) threads = omp_get_max_threads();
    int64_t games = sweep->options->games, points = sweep->point_count;
    Job job = {sweep, trial, settings, .progress = progress_begin(games * points, "games")};
    bool side_by_side = points >= (int64_t)threads * POINTS_FOR_A_THREAD ||
                        (points >= threads && games < (int64_t)threads * GAMES_FOR_A_THREAD);
    return visit_all(&job, play_point, threads, side_by_side, error);
}
