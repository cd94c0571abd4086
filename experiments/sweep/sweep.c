/* Checks and plays a sweep's points. They are dealt among MPI ranks, and each rank plays several at
 * once or gives all its threads to one at a time. The first rank collects the figures and writes
 * the checkpoints. */
#include "experiments/sweep/sweep.h"

#include "analysis/show/wording.h"
#include "experiments/run/failure.h"
#include "experiments/run/interrupt.h"
#include "experiments/run/progress.h"
#include "experiments/mpi/ranks.h"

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
    GArray *points;               /* of int32_t: those that this rank visits, in order */
    atomic_int first_failed;      /* the sweep's count of points, if none has */
    SweepCheckpoints checkpoints; /* with no path while the points are only checked */
    int64_t saved_at;
    int32_t unsaved;
    GError *save_error;
} Job;

/* What came of a point, as one rank sends it to another. */
typedef struct {
    int32_t point;
    Reading readings[];
} PointMessage;

typedef struct {
    Job *job;
    int64_t played;
    uint64_t chooser_mark;
    SettingValue values[MOST_SETTINGS];
} Visit;

static void take_report(Job *job, const PointMessage *report) {
    Sweep *sweep = job->sweep;
    for (int32_t i = 0; i < sweep->measure_count; i++) {
        size_t cell = sweep_cell(sweep, report->point, i);
        sweep->estimates[cell] = report->readings[i].estimate;
        sweep->groups[cell] = report->readings[i].groups;
        sweep->payouts[cell] = report->readings[i].payout;
        sweep->games[cell] = report->readings[i].games;
        sweep->broken[report->point] = report->readings[i].broken;
    }
    sweep->played[report->point] = 1;
    job->unsaved++;
}

static void save(Job *job) {
    if (!job->unsaved || job->save_error) return;
    sweep_write_checkpoint(job->sweep, job->checkpoints.path, &job->save_error);
    job->unsaved = 0;
    job->saved_at = g_get_monotonic_time();
}

/* On the first rank, takes in the other ranks' points and writes a checkpoint if one is due. Only
 * one thread at a time may call it. */
static void keep_up(Job *job) {
    if (!job->checkpoints.path || !ranks_is_first()) return;
    for (GBytes *bytes; (bytes = ranks_receive()); g_bytes_unref(bytes)) {
        take_report(job, g_bytes_get_data(bytes, NULL));
        job->done += job->sweep->options->games;
    }
    double seconds = (double)(g_get_monotonic_time() - job->saved_at) / G_USEC_PER_SEC;
    if (job->checkpoints.seconds > 0 && seconds >= job->checkpoints.seconds) save(job);
}

static bool on_progress(void *context, int64_t played) {
    Visit *visit = context;
    Job *job = visit->job;
    bool saving = true;
#pragma omp critical(sweep_progress)
    {
        keep_up(job);
        saving = !job->save_error;
        job->done += played - visit->played;
        if (g_get_monotonic_time() - job->shown_at >= SHOW_MICROSECONDS) {
            progress_show(&job->progress, job->done);
            job->shown_at = g_get_monotonic_time();
        }
    }
    visit->played = played;
    return saving && !interrupt_arrived();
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
                      .context = visit,
                      .chooser_mark = &visit->chooser_mark};
}

static bool check_point(Job *job, int32_t point, int threads G_GNUC_UNUSED) {
    Visit visit;
    if (!trial_check(job->trial, run_at(job, point, &visit), NULL)) return false;
    job->sweep->chooser_marks[point] = visit.chooser_mark;
    return on_progress(&visit, 1);
}

static bool play_point(Job *job, int32_t point, int threads) {
    Sweep *sweep = job->sweep;
    Visit visit;
    TrialRun run = run_at(job, point, &visit);
    run.threads = threads;
    size_t size = sizeof(PointMessage) + (size_t)sweep->measure_count * sizeof(Reading);
    g_autofree PointMessage *report = g_malloc0(size);
    report->point = point;
    if (!trial_play(job->trial, run, report->readings, NULL) ||
        visit.chooser_mark != sweep->chooser_marks[point])
        return false;
#pragma omp critical(sweep_progress)
    {
        if (ranks_is_first())
            take_report(job, report);
        else
            ranks_send(report, size);
    }
    return on_progress(&visit, run.games);
}

static void visit_all(Job *job, bool (*visit)(Job *, int32_t, int), int threads,
                      bool side_by_side) {
    const int32_t *points = (const int32_t *)job->points->data;
    int32_t count = (int32_t)job->points->len;
    job->first_failed = job->sweep->point_count;
    job->shown_at = job->saved_at = g_get_monotonic_time();
    if (side_by_side) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int32_t i = 0; i < count; i++) {
            if (points[i] > job->first_failed || visit(job, points[i], 1)) continue;
#pragma omp critical(sweep_failure)
            job->first_failed = MIN(job->first_failed, points[i]);
        }
    } else {
        for (int32_t i = 0; i < count && points[i] < job->first_failed; i++)
            if (!visit(job, points[i], threads)) job->first_failed = points[i];
    }
}

/* Tells of the earliest point that failed, whichever thread came to it first. */
static bool explain_any_failure(Job *job, GError **error) {
    progress_end(&job->progress);
    if (job->save_error) {
        g_propagate_error(error, g_error_copy(job->save_error));
        return false;
    }
    if (job->first_failed == job->sweep->point_count) return true;
    if (interrupt_arrived()) return fail_system(error, "interrupted");
    Visit visit;
    TrialRun run = run_at(job, job->first_failed, &visit);
    run.quiet = false;
    return trial_check(job->trial, run, error) &&
           fail_system(error, "a chooser's file changed during the sweep");
}

/* Of those still to be played, every `stride`th from `first` on. */
static GArray *deal_points(const Sweep *sweep, int first, int stride) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t point = 0, dealt = 0; point < sweep->point_count; point++)
        if (!sweep->played[point] && dealt++ % stride == first) g_array_append_val(points, point);
    return points;
}

bool sweep_check(Sweep *sweep, const Trial *trial, const Setting *settings, int threads,
                 GError **error) {
    sweep->random_scheme = trial_scheme(trial);
    g_autoptr(GArray) points = deal_points(sweep, 0, 1);
    Job job = {sweep, trial, settings, .points = points,
               .progress = progress_begin(sweep->point_count, "points checked")};
    visit_all(&job, check_point, threads ? threads : omp_get_max_threads(), true);
    return explain_any_failure(&job, error);
}

/* A rank that has failed says so first, so that the others stop and are not waited for. */
static void collect_the_rest(Job *job) {
    if (job->first_failed < job->sweep->point_count && !ranks_troubled()) ranks_alarm();
    if (!ranks_is_first()) {
        ranks_sent_all();
        return;
    }
    while (ranks_await()) {
        keep_up(job);
        if (job->save_error) ranks_alarm();
    }
}

static void keep_what_was_played(Job *job, GError **error) {
    int32_t played = sweep_points_played(job->sweep);
    if (job->save_error) return;
    save(job);
    g_autoptr(GError) cause = g_steal_pointer(error);
    if (job->save_error)
        fail_system(error, "%s, and %s", cause->message, job->save_error->message);
    else if (!played)
        g_set_error(error, cause->domain, cause->code, "%s before any point was finished",
                    cause->message);
    else
        g_set_error(error, cause->domain, cause->code,
                    "%s; %s holds %s of %s points. To carry on, add --resume", cause->message,
                    job->checkpoints.path, say_count(played).text,
                    say_count(job->sweep->point_count).text);
}

bool sweep_play(Sweep *sweep, const Trial *trial, const Setting *settings, int threads,
                SweepCheckpoints checkpoints, GError **error) {
    if (!threads) threads = omp_get_max_threads();
    ranks_share(sweep->played, (size_t)sweep->point_count);
    g_autoptr(GArray) mine = deal_points(sweep, ranks_index(), ranks_count());
    int64_t games = sweep->options->games, points = mine->len;
    int64_t left = sweep->point_count - sweep_points_played(sweep);
    Job job = {sweep,
               trial,
               settings,
               .points = mine,
               .checkpoints = checkpoints,
               .progress = progress_begin(games * left, "games")};
    bool side_by_side = points >= (int64_t)threads * POINTS_FOR_A_THREAD ||
                        (points >= threads && games < (int64_t)threads * GAMES_FOR_A_THREAD);
    visit_all(&job, play_point, threads, side_by_side);
    collect_the_rest(&job);
    explain_any_failure(&job, error);
    bool done = ranks_agree(error);
    if (!done && ranks_is_first()) keep_what_was_played(&job, error);
    g_clear_error(&job.save_error);
    return done;
}
