/* Games are played in rounds. Within a round each thread takes a share at a time: games of one
 * group, whose counts it adds to the tally together. What depends on the order of games, which is
 * the outcomes and the rows, is done between rounds. */
#include "sim/batch.h"

#include "sim/machine.h"
#include "sim/native.h"

#include <omp.h>
#include <string.h>

enum {
    ROUND_MICROSECONDS = 400000,
    ROUND_BYTES = 16 << 20, /* of rows */
    SAMPLE_BYTES = 1 << 20, /* that a thread holds before it adds them up */
    SHARES_PER_THREAD = 32, /* enough that threads finish a round together */
};

typedef struct {
    Game *game;
    int64_t *games;  /* by mark */
    double *samples; /* for each cell, a value from each game held */
    int32_t held, room;
    Moments *moments; /* by cell, for the present share */
    Histogram *histograms;
    uint64_t choices;
} Worker;

typedef struct {
    const Batch *batch;
    const Native *native;
    Tally *tally;
    Worker *workers;
    int threads;
    int64_t first; /* the round's first game */
    int32_t count, room;
    Rows *rows; /* for every game of the round */
    GameEnd *ends;
} Round;

static void worker_init(Worker *worker, const Round *round) {
    const Batch *batch = round->batch;
    gsize cells = (gsize)round->tally->cell_count;
    worker->game = game_new(batch->program, batch->options);
    worker->game->native = round->native;
    worker->game->habit = chooser_habit(batch->chooser);
    worker->games = g_new(int64_t, (gsize)round->room / TALLY_GROUPS + 2);
    worker->room = (int32_t)CLAMP(SAMPLE_BYTES / sizeof(double) / (cells + 1), 1, MOMENTS_BATCH);
    /* Odd, or every cell would compete for the same few places in the cache. */
    worker->game->sample_stride = (size_t)worker->room + 9;
    worker->samples = g_new(double, worker->game->sample_stride *(cells + 1));
    worker->moments = g_new0(Moments, cells + 1);
    worker->histograms = g_new0(Histogram, cells + 1);
}

static void worker_finish(Worker *worker, Tally *tally) {
    if (!worker->game) return;
    for (int32_t cell = 0; cell < tally->cell_count; cell++) {
        histogram_merge(&tally->histograms[cell], &worker->histograms[cell]);
        histogram_clear(&worker->histograms[cell]);
    }
    game_free(worker->game);
    g_free(worker->games);
    g_free(worker->samples);
    g_free(worker->moments);
    g_free(worker->histograms);
}

/* Cell by cell, so that each histogram is fetched into the cache once for many games. */
static void add_up_samples(Worker *worker, int32_t cells) {
    for (int32_t cell = 0; cell < cells; cell++) {
        const double *values = worker->samples + (size_t)cell * worker->game->sample_stride;
        moments_add(&worker->moments[cell], values, worker->held, 1);
        histogram_add(&worker->histograms[cell], values, worker->held, 1);
    }
    worker->held = 0;
}

static void record_game(Round *round, Worker *worker, int32_t row) {
    Game *game = worker->game;
    const Catalog *catalog = game->program->catalog;
    Rows *rows = round->rows;
    size_t tracked = (size_t)rows->tracked_count, stride = game->sample_stride;
    size_t cell = (size_t)catalog_cell(catalog, game->state.points, 0);
    while (cell < (size_t)catalog_cell(catalog, catalog->point_count, 0))
        game->samples[cell++ * stride] = NAN;
    double *finals = rows->finals + (size_t)row * tracked;
    machine_sample(game, finals, 1);
    for (size_t i = 0; i < tracked; i++) game->samples[(cell + i) * stride] = finals[i];
    worker->choices += (uint64_t)game->state.choices;
    round->ends[row] = game->state.end;
    rows->game[row] = round->first + row;
    rows->turns[row] = game->state.turns_begun;
    rows->choices[row] = game->state.choices;
    game_list_seen(game, rows->seen + (size_t)row * (size_t)rows->seen_bytes);
}

static void play_game(Round *round, Worker *worker, int32_t row) {
    Game *game = worker->game;
    int32_t cells = round->tally->cell_count;
    worker->games[++game->counters.mark] = round->first + row;
    game->samples = worker->samples + worker->held;
    game_begin(game, key_of_game(round->batch->options->seed, round->first + row));
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;)
        if (stop == STOP_MENU) machine_choose(game, chooser_pick(round->batch->chooser, game));
    record_game(round, worker, row);
    if (++worker->held == worker->room) add_up_samples(worker, cells);
}

/* A round starts at a multiple of the number of groups, so a row tells its game's group. */
static void play_share(Round *round, Worker *worker, int32_t share, int32_t shares) {
    Tally *tally = round->tally;
    for (int32_t row = share; row < round->count; row += shares) play_game(round, worker, row);
    add_up_samples(worker, tally->cell_count);
    Group *group = &tally->groups[share % TALLY_GROUPS];
#pragma omp critical(tally)
    {
        group->games += worker->game->counters.mark;
        group->choices += worker->choices;
        counters_flush(&worker->game->counters, round->batch->program, worker->games, round->first,
                       tally, share % TALLY_GROUPS);
        for (int32_t cell = 0; cell < tally->cell_count; cell++)
            moments_merge(&group->moments[cell], &worker->moments[cell]);
    }
    memset(worker->moments, 0, (size_t)tally->cell_count * sizeof(Moments));
    worker->choices = 0;
}

static void play_round(Round *round) {
    int32_t wanted = MIN(round->threads * SHARES_PER_THREAD, round->count / 32);
    int32_t shares =
        MAX(wanted / TALLY_GROUPS, (round->threads - 1) / TALLY_GROUPS + 1) * TALLY_GROUPS;
#pragma omp parallel for schedule(dynamic) num_threads(round->threads)
    for (int32_t share = 0; share < MIN(shares, round->count); share++) {
        Worker *worker = &round->workers[omp_get_thread_num()];
        if (!worker->game) worker_init(worker, round);
        play_share(round, worker, share, shares);
    }
}

static void count_outcomes(Round *round) {
    for (int32_t row = 0; row < round->count; row++) {
        const GameEnd *end = &round->ends[row], *before = &round->ends[MAX(row - 1, 0)];
        int32_t *index = &round->rows->outcome[row];
        if (row && end->name == before->name && !end->site && !before->site) {
            *index = index[-1];
        } else {
            Whereabouts where = game_end_whereabouts(round->batch->program, end);
            *index = tally_outcome(round->tally, end->kind, end->name, where.scene, where.file,
                                   where.line);
        }
        Outcome *outcome = &g_array_index(round->tally->outcomes, Outcome, *index);
        outcome->games[row % TALLY_GROUPS]++;
        outcome->first_game = MIN(outcome->first_game, round->first + row);
    }
}

static int32_t whole_groups(int64_t games) {
    return (int32_t)((MAX(games, 1) + TALLY_GROUPS - 1) / TALLY_GROUPS * TALLY_GROUPS);
}

static int32_t largest_round(const Batch *batch) {
    size_t row = 64 + game_seen_bytes(batch->program) +
                 batch->program->catalog->tracked->len * sizeof(double);
    return whole_groups(MIN((int64_t)(ROUND_BYTES / row), batch->options->games));
}

Tally *batch_play(const Batch *batch) {
    g_autoptr(Native) native = native_new(batch->program);
    Round round = {.batch = batch,
                   .native = native,
                   .tally = tally_new(batch->program->catalog),
                   .threads = batch->threads ? batch->threads : omp_get_max_threads(),
                   .room = largest_round(batch)};
    round.workers = g_new0(Worker, (gsize)round.threads);
    round.rows = rows_new(batch->program->catalog, round.room);
    round.ends = g_new(GameEnd, (gsize)round.room);
    int64_t size = round.threads;
    for (bool wanted = true; wanted && round.first < batch->options->games;) {
        size = whole_groups(MIN(size, round.room));
        round.count = (int32_t)MIN(size, batch->options->games - round.first);
        gint64 began = g_get_monotonic_time();
        play_round(&round);
        size = MIN(size * 64, size * ROUND_MICROSECONDS / (g_get_monotonic_time() - began + 1));
        count_outcomes(&round);
        round.rows->count = (int32_t)CLAMP(LIMIT_ROWS - round.first, 0, round.count);
        round.first += round.count;
        if (batch->on_progress)
            wanted = batch->on_progress(batch->context, round.first, round.rows);
    }
    for (int i = 0; i < round.threads; i++) worker_finish(&round.workers[i], round.tally);
    g_free(round.workers);
    g_free(round.ends);
    rows_free(round.rows);
    return round.tally;
}
