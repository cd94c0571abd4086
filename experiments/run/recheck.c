/* A digest covers the stored scripts, so they are compiled again for the labels, and a sample of
 * the games is played again: the first few, which test the options, and the first to meet each
 * fault or limit, which gives its place. A game that comes out otherwise is no reason to refuse the
 * file, since the digest still vouches for its counts. */
#include "experiments/run/recheck.h"

#include "experiments/run/relabel.h"
#include "model/program/scheme.h"
#include "scenes/compile.h"
#include "sim/batch/batch.h"

#include <math.h>

enum { FIRST_GAMES = 32 };

/* Compiling adds to the sources, so it is given a copy. */
static Program *compile_stored(const Results *results, const Options *options) {
    g_autoptr(Sources) sources = sources_new();
    sources->closed = true;
    sources->title = g_strdup(results->sources->title);
    for (int32_t file = 0; file < sources_count(results->sources); file++) {
        const Source *source = sources_at(results->sources, file);
        sources_add(sources, source->kind, source->name, source->path, source->text);
    }
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    return compile_game(sources, options, FOR_COUNTING, ignored);
}

/* The outcomes that have a place, of the whole batch and of each persona. */
static GPtrArray *stops_in(const Tally *all) {
    GPtrArray *stops = g_ptr_array_new();
    for (guint who = 0; who <= all->personas->len; who++) {
        const Tally *tally = who ? all->personas->pdata[who - 1] : all;
        for (guint i = 0; i < tally->outcomes->len; i++) {
            Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
            if (outcome->kind == OUTCOME_FAULT || outcome->kind == OUTCOME_LIMIT)
                g_ptr_array_add(stops, outcome);
        }
    }
    return stops;
}

static int by_number(const void *one, const void *other) {
    int64_t a = *(const int64_t *)one, b = *(const int64_t *)other;
    return (a > b) - (a < b);
}

/* Their numbers, ascending and each once. */
static GArray *players_to_replay(const Rows *rows, const GPtrArray *stops, int32_t career) {
    GArray *players = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int32_t row = 0; row < MIN(rows->count, FIRST_GAMES); row++)
        g_array_append_vals(players, &(int64_t){rows->game[row] / career}, 1);
    for (guint i = 0; i < stops->len; i++)
        g_array_append_vals(players, &(int64_t){((Outcome *)stops->pdata[i])->first_game / career},
                            1);
    g_array_sort(players, by_number);
    int64_t *numbers = (int64_t *)players->data;
    guint kept = 0;
    for (guint i = 0; i < players->len; i++)
        if (!kept || numbers[i] != numbers[kept - 1]) numbers[kept++] = numbers[i];
    return g_array_set_size(players, kept);
}

/* Or -1. */
static int32_t row_of(const Rows *rows, int64_t game) {
    const int64_t *found = bsearch(&game, rows->game, (size_t)rows->count, sizeof game, by_number);
    return found ? (int32_t)(found - rows->game) : -1;
}

static bool is_same_game(const Rows *stored, int32_t row, const Rows *played) {
    int32_t again = row_of(played, stored->game[row]);
    if (again < 0 || played->turns[again] != stored->turns[row] ||
        played->choices[again] != stored->choices[row] ||
        played->persona[again] != stored->persona[row] ||
        played->tracked_count < stored->tracked_count)
        return false;
    for (int32_t i = 0; i < stored->tracked_count; i++) {
        double was = stored->finals[(int64_t)row * stored->tracked_count + i];
        double is = played->finals[(int64_t)again * played->tracked_count + i];
        /* Format 1 had no number for some values that have one since. */
        if (was != is && !isnan(was)) return false;
    }
    return true;
}

static bool restore_place(Outcome *stop, const Tally *tally, const Rows *played) {
    int32_t row = row_of(played, stop->first_game);
    if (row < 0) return false;
    const Outcome *met = &g_array_index(tally->outcomes, Outcome, played->outcome[row]);
    if (met->kind != stop->kind) return false;
    g_free(stop->scene);
    g_free(stop->file);
    stop->scene = g_strdup(met->scene);
    stop->file = g_strdup(met->file);
    stop->line = met->line;
    return true;
}

/* Whether the sample came out as it is stored. */
static bool replay_sample(Results *results, const Rows *rows, const Program *program,
                          Options options) {
    g_autoptr(GPtrArray) stops = stops_in(results->tally);
    g_autoptr(GArray) players = players_to_replay(rows, stops, options.career);
    if (!players->len) return true;
    options.games = (int64_t)players->len * options.career;
    g_autoptr(Chooser) chooser = chooser_new(program);
    g_autoptr(SavedRows) played = saved_rows_new(program->catalog, options.career);
    g_autoptr(Tally) tally = batch_play(&(Batch){.program = program,
                                                 .options = &options,
                                                 .chooser = chooser,
                                                 .threads = 1,
                                                 .players = (const int64_t *)players->data,
                                                 .bookmark = &(Bookmark){.kept = played}});
    bool agrees = true;
    for (int32_t row = 0; row < MIN(rows->count, FIRST_GAMES); row++)
        agrees &= is_same_game(rows, row, played->rows);
    for (guint i = 0; agrees && i < stops->len; i++)
        agrees = restore_place(stops->pdata[i], tally, played->rows);
    return agrees;
}

const char *recheck_results(Results *results, const Rows *rows) {
    if (!results->sources)
        return CANNOT_CHECK
            "its labels, its places, or options other than the seed, chooser, games "
            "and career";
    Options options = *results->options;
    options.engine = ENGINE_PLAIN;
    bool has_scheme = scheme_adopt(&options, results->random_scheme);
    g_autoptr(Program) program = compile_stored(results, &options);
    if (!program)
        return CANNOT_CHECK "its labels, places or options, and its scripts do not compile with "
                            "those options";
    relabel(results, program->catalog);
    if (!has_scheme || !replay_sample(results, rows, program, options))
        return CANNOT_CHECK "its options or the places of its faults, and its games do not play "
                            "again as they are stored: the options may have been changed";
    return CANNOT_CHECK
        "all its options and rows of games, though a sample of games played again as stored";
}
