/* Plays one thread's share of a round and records it. Counts and samples build up in the worker's
 * own memory, and are added to the shared tally under a lock once for each share. */
#include "sim/batch/worker.h"

#include "sim/batch/condition_counts.h"
#include "sim/batch/dense_samples.h"
#include "sim/batch/sparse_samples.h"
#include "sim/players/career.h"
#include "sim/vm/generations.h"
#include "sim/vm/deck_survey.h"
#include "sim/vm/machine.h"
#include "sim/vm/turns.h"

struct Worker {
    const Batch *batch;
    Tally *tally;
    int32_t persona;
    Career career;
    Game *game;
    Game *trial;      /* NULL until there is a game whose counts are thrown away */
    int64_t *games;   /* by mark */
    Moments *moments; /* by cell, for the present share */
    Histogram *histograms;
    /* One of these two adds up the samples, and the other is NULL. */
    SparseSamples *sparse_samples;
    DenseSamples *dense_samples;
    int32_t furthest;                  /* the most points of any game in the present share */
    ConditionCounts *condition_counts; /* may be NULL */
    DeckSurvey *deck_survey;
    uint64_t choices;
};

static Game *game_for(const Batch *batch, const Jit *jit) {
    Game *game = game_new(batch->program, batch->options);
    game->jit = jit;
    return game;
}

Worker *worker_new(const Batch *batch, const Jit *jit, Tally *tally, int32_t persona,
                   int32_t room) {
    gsize cells = (gsize)tally->all_cells;
    Worker *worker = g_new0(Worker, 1);
    *worker = (Worker){.batch = batch,
                       .tally = tally,
                       .persona = persona,
                       .game = game_for(batch, jit),
                       .games = g_new(int64_t, (gsize)room / TALLY_GROUPS + 2),
                       .moments = g_new0(Moments, cells + 1),
                       .histograms = g_new0(Histogram, cells + 1)};
    worker->game->generations = generation_log_new(batch->program->catalog);
    worker->deck_survey = deck_survey_new(batch->program);
    career_init(&worker->career, batch->chooser, batch->program, batch->options, jit);
    if (batch->evidence)
        worker->condition_counts = condition_counts_new(batch->evidence, worker->game);
    const Catalog *catalog = batch->program->catalog;
    if (batch->program->steady_samples)
        worker->sparse_samples =
            sparse_samples_new(catalog, tally->all_cells, worker->moments, worker->histograms);
    else
        worker->dense_samples =
            dense_samples_new(catalog, tally->all_cells, worker->moments, worker->histograms);
    worker->game->samples = g_new(double, cells + 1);
    return worker;
}

/* Leaves `from` to be forgotten. The first worker's counts are handed over, and not copied. */
static void move_histogram(Histogram *into, Histogram *from) {
    if (into->pages) {
        histogram_merge(into, from);
        histogram_clear(from);
    } else {
        *into = *from;
    }
}

void worker_finish(Worker *worker) {
    if (!worker) return;
    condition_counts_finish(worker->condition_counts);
    if (worker->sparse_samples) sparse_samples_finish(worker->sparse_samples);
    if (worker->dense_samples) dense_samples_finish(worker->dense_samples);
    for (int32_t cell = 0; cell < worker->tally->all_cells; cell++)
        if (worker->histograms[cell].used)
            move_histogram(&worker->tally->histograms[cell], &worker->histograms[cell]);
    deck_survey_finish(worker->deck_survey, &worker->tally->deck);
    career_clear(&worker->career);
    generation_log_free(worker->game->generations);
    g_free(worker->game->samples);
    game_free(worker->game);
    game_free(worker->trial);
    g_free(worker->games);
    g_free(worker->moments);
    g_free(worker->histograms);
    g_free(worker);
}

static int64_t game_at(const Worker *worker, const Round *round, int64_t row) {
    const Batch *batch = worker->batch;
    int32_t career = batch->options->career;
    int64_t index = round->first + row;
    if (batch->players) return batch->players[index / career] * career + index % career;
    return shard_game(batch->shard, career, index);
}

static void record_game(Worker *worker, Round *round, int32_t row) {
    Game *game = worker->game;
    const Catalog *catalog = game->program->catalog;
    Rows *rows = round->rows;
    size_t tracked = (size_t)rows->tracked_count;
    double *finals = game->samples + catalog_cell(catalog, catalog->point_count, 0);
    machine_sample(game, finals);
    for (size_t i = 0; i < tracked; i++) rows->finals[(size_t)row * tracked + i] = finals[i];
    if (worker->sparse_samples)
        sparse_samples_add(worker->sparse_samples, game->samples, game->state.points);
    else
        dense_samples_add(worker->dense_samples, game->samples, game->state.points);
    worker->furthest = MAX(worker->furthest, game->state.points);
    worker->choices += (uint64_t)game->state.choices;
    round->ends[row] = game->state.end;
    if (catalog->clock) round->points[row] = game->state.points;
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

/* A share's rows lie far apart, so each is fetched into the cache while its game is played. */
static ALWAYS_INLINE void prefetch_row(const Round *round, int32_t row) {
    const Rows *rows = round->rows;
    const char *end = (const char *)&round->ends[row];
    for (size_t at = 0; at < sizeof(GameEnd); at += CACHE_LINE) __builtin_prefetch(end + at, 1);
    __builtin_prefetch(end + sizeof(GameEnd) - 1, 1);
    __builtin_prefetch(rows->finals + (size_t)row * (size_t)rows->tracked_count, 1);
    __builtin_prefetch(rows->seen + (size_t)row * (size_t)rows->seen_bytes, 1);
    __builtin_prefetch(&rows->game[row], 1);
    __builtin_prefetch(&rows->turns[row], 1);
    __builtin_prefetch(&rows->choices[row], 1);
}

static void play_and_record(Worker *worker, Round *round, int32_t row) {
    Game *game = worker->game;
    prefetch_row(round, row);
    metrics_begin(game);
    /* Games that were picked for the way that they went are no sample of the deck's health. */
    if (!worker->batch->players)
        deck_survey_begin_game(worker->deck_survey, game,
                               game_at(worker, round, row) / worker->batch->options->career);
    if (game->generations) generations_begin_game(game);
    if (worker->condition_counts)
        condition_counts_begin_game(worker->condition_counts, game_at(worker, round, row),
                                    row / worker->batch->options->career % TALLY_GROUPS);
    play_game(worker, game, game_at(worker, round, row));
    turns_after_game(game);
    if (game->generations) generations_finish_game(game);
    metrics_finish(game);
    worker->games[game->counters.mark] = game_at(worker, round, row);
    record_game(worker, round, row);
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
    move_cells(worker, group, tally->first_metric_cell, tally->all_cells);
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
    if (worker->sparse_samples) sparse_samples_settle(worker->sparse_samples);
    Tally *tally = worker->tally;
    Group *group = &tally->groups[first % TALLY_GROUPS];
#pragma omp critical(tally)
    {
        group->games += counters->mark;
        group->choices += worker->choices;
        counters_flush(counters, worker->batch->program, worker->games, game_at(worker, round, 0),
                       tally, first % TALLY_GROUPS);
        if (worker->dense_samples) dense_samples_settle(worker->dense_samples, group->moments);
        move_moments(worker, group);
        if (tally->generations)
            generation_tally_move(tally->generations, first % TALLY_GROUPS,
                                  worker->game->generations->tally);
    }
    worker->choices = 0;
}
