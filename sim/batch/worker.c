/* Plays one thread's share of a round and records it. Counts and samples build up in the worker's
 * own memory, and are added to the shared tally under a lock once for each share. */
#include "sim/batch/worker.h"

#include "sim/batch/condition_counts.h"
#include "sim/batch/sparse_samples.h"
#include "sim/players/career.h"
#include "sim/vm/generations.h"
#include "sim/vm/deck_survey.h"
#include "sim/vm/machine.h"
#include "sim/vm/turns.h"

/* How many bytes of samples a worker holds before it adds them up. More would push the game out of
 * the processor's cache. */
enum { SAMPLE_BYTES = 384 << 10, MOST_SAMPLE_BYTES = 4 << 20, FEWEST_HELD = 256 };

struct Worker {
    const Batch *batch;
    Tally *tally;
    int32_t persona;
    Career career;
    Game *game;
    Game *trial;     /* NULL until there is a game whose counts are thrown away */
    int64_t *games;  /* by mark */
    double *samples; /* for each cell, a value from each game held */
    int32_t held, summed, room;
    Moments *moments; /* by cell, for the present share */
    Histogram *histograms;
    SparseSamples *sparse_samples;
    bool steady;      /* `sparse_samples` takes each game as it ends, and no samples are held */
    int32_t furthest; /* the most points of any game in the present share */
    ConditionCounts *condition_counts; /* may be NULL */
    DeckSurvey *deck_survey;
    uint64_t choices;
};

static Game *game_for(const Batch *batch, const Jit *jit) {
    Game *game = game_new(batch->program, batch->options);
    game->jit = jit;
    return game;
}

static int32_t games_to_hold(gsize cells) {
    gsize bytes = (cells + 1) * sizeof(double);
    gsize games = MAX(SAMPLE_BYTES / bytes, FEWEST_HELD);
    return (int32_t)CLAMP(MIN(games, MOST_SAMPLE_BYTES / bytes), 1, MOMENTS_BATCH);
}

Worker *worker_new(const Batch *batch, const Jit *jit, Tally *tally, int32_t persona,
                   int32_t room) {
    gsize cells = (gsize)tally->all_cells;
    Worker *worker = g_new0(Worker, 1);
    *worker = (Worker){
        .batch = batch,
        .tally = tally,
        .persona = persona,
        .game = game_for(batch, jit),
        .games = g_new(int64_t, (gsize)room / TALLY_GROUPS + 2),
        .room = games_to_hold(cells - (gsize)(tally->first_gauge_cell - tally->cell_count)),
        .steady = batch->program->steady_samples,
        .moments = g_new0(Moments, cells + 1),
        .histograms = g_new0(Histogram, cells + 1)};
    worker->game->generations = generation_log_new(batch->program->catalog);
    worker->deck_survey = deck_survey_new(batch->program);
    career_init(&worker->career, batch->chooser, batch->program, batch->options, jit);
    if (batch->evidence)
        worker->condition_counts = condition_counts_new(batch->evidence, worker->game);
    /* Not a power of two, or every cell would compete for the same few places in the cache. */
    worker->game->sample_stride = (size_t)worker->room + 9;
    if (worker->steady) worker->game->sample_stride = 1;
    worker->sparse_samples =
        sparse_samples_new(batch->program->catalog, tally->all_cells, worker->steady,
                           worker->moments, worker->histograms);
    worker->samples = g_new(double, worker->game->sample_stride *(cells + 1));
    return worker;
}

static const double *samples_of(const Worker *worker, int32_t cell) {
    return worker->samples + (size_t)cell * worker->game->sample_stride;
}

/* Starting from -1, it goes through the cells that games have samples for. */
static int32_t next_sampled(const Tally *tally, int32_t cell) {
    return cell + 1 == tally->cell_count ? tally->first_gauge_cell : cell + 1;
}

/* Sums belong to a group, so they are taken at the end of each share as well. */
static void add_to_moments(Worker *worker) {
    for (int32_t cell = -1; (cell = next_sampled(worker->tally, cell)) < worker->tally->all_cells;)
        moments_add(&worker->moments[cell], samples_of(worker, cell) + worker->summed,
                    worker->held - worker->summed);
    worker->summed = worker->held;
}

/* Cell by cell, so that each histogram is fetched into the cache once for many games. */
static void add_to_histograms(Worker *worker) {
    for (int32_t cell = -1; (cell = next_sampled(worker->tally, cell)) < worker->tally->all_cells;)
        histogram_add(&worker->histograms[cell], samples_of(worker, cell), worker->held);
    worker->held = worker->summed = 0;
}

void worker_finish(Worker *worker) {
    if (!worker) return;
    add_to_histograms(worker);
    condition_counts_finish(worker->condition_counts);
    sparse_samples_finish(worker->sparse_samples);
    for (int32_t cell = 0; cell < worker->tally->all_cells; cell++) {
        if (!worker->histograms[cell].used) continue;
        histogram_merge(&worker->tally->histograms[cell], &worker->histograms[cell]);
        histogram_clear(&worker->histograms[cell]);
    }
    deck_survey_finish(worker->deck_survey, &worker->tally->deck);
    career_clear(&worker->career);
    generation_log_free(worker->game->generations);
    game_free(worker->game);
    game_free(worker->trial);
    g_free(worker->games);
    g_free(worker->samples);
    g_free(worker->moments);
    g_free(worker->histograms);
    g_free(worker);
}

static int64_t game_at(const Worker *worker, const Round *round, int64_t row) {
    return shard_game(worker->batch->shard, worker->batch->options->career, round->first + row);
}

static void record_game(Worker *worker, Round *round, int32_t row) {
    Game *game = worker->game;
    const Catalog *catalog = game->program->catalog;
    Rows *rows = round->rows;
    size_t tracked = (size_t)rows->tracked_count, stride = game->sample_stride;
    size_t cell = (size_t)catalog_cell(catalog, catalog->point_count, 0);
    if (!worker->steady)
        for (size_t unread = (size_t)catalog_cell(catalog, game->state.points, 0); unread < cell;
             unread++)
            game->samples[unread * stride] = NAN;
    double *finals = rows->finals + (size_t)row * tracked;
    machine_sample(game, finals, 1);
    for (size_t i = 0; i < tracked; i++) game->samples[(cell + i) * stride] = finals[i];
    if (!worker->steady)
        sparse_samples_add_ending(worker->sparse_samples, finals, game->state.points);
    worker->furthest = MAX(worker->furthest, game->state.points);
    worker->choices += (uint64_t)game->state.choices;
    round->ends[row] = game->state.end;
    rows->game[row] = game_at(worker, round, row);
    rows->turns[row] = game->state.turns_begun;
    rows->choices[row] = game->state.choices;
    game_list_seen(game, rows->seen + (size_t)row * (size_t)rows->seen_bytes);
}

static void play_game(Worker *worker, Game *game, int64_t number) {
    game->counters.mark++;
    career_begin_game(&worker->career, game, number, worker->persona);
    career_finish_game(&worker->career, game);
}

static void add_up_samples(Worker *worker) {
    add_to_moments(worker);
    add_to_histograms(worker);
}

static void play_and_record(Worker *worker, Round *round, int32_t row) {
    Game *game = worker->game;
    game->samples = worker->samples + worker->held;
    gauges_begin(game);
    deck_survey_begin_game(worker->deck_survey, game,
                           game_at(worker, round, row) / worker->batch->options->career);
    if (game->generations) generations_begin_game(game);
    if (worker->condition_counts)
        condition_counts_begin_game(worker->condition_counts, game_at(worker, round, row),
                                    row / worker->batch->options->career % TALLY_GROUPS);
    play_game(worker, game, game_at(worker, round, row));
    turns_after_game(game);
    if (game->generations) generations_finish_game(game);
    gauges_finish(game);
    worker->games[game->counters.mark] = game_at(worker, round, row);
    record_game(worker, round, row);
    if (worker->steady) {
        sparse_samples_add(worker->sparse_samples, worker->samples, game->state.points);
        return;
    }
    if (++worker->held == worker->room) add_up_samples(worker);
}

static Game *play_for_nothing(Worker *worker, const Round *round, int32_t row) {
    if (!worker->trial) worker->trial = game_for(worker->batch, worker->game->jit);
    play_game(worker, worker->trial, game_at(worker, round, row));
    return worker->trial;
}

/* Whether a game counts is known only at its end, so with --given each career is first played for
 * nothing, and then again as far as its last game that counts. A career that an earlier run left
 * half played is taken up in the same way. */
static void play_career(Worker *worker, Round *round, int32_t first, int32_t end) {
    if (end <= round->done) return;
    bool all_wanted = worker->batch->program->given == NO_ROUTINE;
    int32_t counted_to = first;
    for (int32_t row = first; row < end; row++) {
        bool wanted = all_wanted || game_is_wanted(play_for_nothing(worker, round, row));
        round->counted[row] = wanted && row >= round->done;
        round->rows->persona[row] = worker->persona;
        if (round->counted[row]) counted_to = row + 1;
    }
    for (int32_t row = first; row < counted_to; row++) {
        if (round->counted[row])
            play_and_record(worker, round, row);
        else
            play_for_nothing(worker, round, row);
    }
}

static void move_cells(Worker *worker, Group *group, int32_t first, int32_t end) {
    for (int32_t cell = first; cell < end; cell++) {
        if (!worker->moments[cell].count) continue;
        moments_merge(&group->moments[cell], &worker->moments[cell]);
        moments_clear(&worker->moments[cell]);
    }
}

/* It passes over the cells of points that no game of the share came near. */
static void move_moments(Worker *worker, Group *group) {
    const Catalog *catalog = worker->batch->program->catalog;
    const Tally *tally = worker->tally;
    int32_t finals = catalog_cell(catalog, catalog->point_count, 0);
    int32_t reached = MIN(catalog_cell(catalog, worker->furthest + 1, 0), finals);
    move_cells(worker, group, 0, reached);
    move_cells(worker, group, finals, tally->cell_count + reached);
    move_cells(worker, group, tally->first_gauge_cell, tally->all_cells);
    worker->furthest = 0;
}

void worker_play(Worker *worker, Round *round, int32_t first, int32_t every) {
    const Options *options = worker->batch->options;
    int64_t career = options->career;
    for (int64_t row = first * career; row < round->count; row += every * career)
        if (career_persona(worker->batch->chooser, options, game_at(worker, round, row)) ==
            worker->persona)
            play_career(worker, round, (int32_t)row, (int32_t)MIN(row + career, round->count));
    Counters *counters = &worker->game->counters;
    if (!counters->mark) return;
    sparse_samples_settle(worker->sparse_samples);
    if (!worker->steady) add_to_moments(worker);
    Tally *tally = worker->tally;
    Group *group = &tally->groups[first % TALLY_GROUPS];
#pragma omp critical(tally)
    {
        group->games += counters->mark;
        group->choices += worker->choices;
        counters_flush(counters, worker->batch->program, worker->games, game_at(worker, round, 0),
                       tally, first % TALLY_GROUPS);
        move_moments(worker, group);
        if (tally->generations)
            generation_tally_move(tally->generations, first % TALLY_GROUPS,
                                  worker->game->generations->tally);
    }
    worker->choices = 0;
}
