/* Divides a batch among threads, with OpenMP. Games are played in rounds. Within a round, each
 * thread takes one share at a time: a set of players who all belong to one group of the tally, so
 * that their counts can be added to it together. Whatever depends on the order of games, such as
 * the numbering of outcomes and the rows, is done on one thread between rounds. */
#include "sim/batch/batch.h"

#include "model/tally/discovery.h"
#include "model/tally/survival.h"
#include "sim/batch/worker.h"
#include "sim/jit/jit.h"
#include "sim/vm/fault.h"

#include <omp.h>

enum {
    ROUND_MICROSECONDS = 400000,
    ROUND_BYTES = 16 << 20, /* of rows */
    ROUND_GAMES = 1 << 16,  /* so that a long batch takes no more memory than a modest one */
    SHARES_PER_THREAD = 16,
    SMALLEST_SHARE = 32, /* in players: adding a share to the tally costs as much as a few games */
    TAIL_PARTS = 4,      /* the last shares are cut up, so that threads finish a round together */
};

typedef struct {
    const Batch *batch;
    Jit *jit;
    Tally *all;
    Tally **tallies; /* by persona; with none, just `all` */
    int32_t personas;
    Worker **workers; /* by thread, then persona */
    int threads;
    int32_t step;      /* rounds are multiples of this: a career for each group */
    int32_t room;      /* the most games that one round can hold */
    int64_t rows_left; /* how many more rows may go to `on_progress` */
    Round round;
    Bookmark *bookmark;
} Session;

static Worker *worker_of(Session *session, int thread, int32_t persona) {
    Worker **worker = &session->workers[(ptrdiff_t)thread * session->personas + persona];
    if (!*worker)
        *worker = worker_new(session->batch, session->jit, session->tallies[persona], persona,
                             session->room);
    return *worker;
}

static void play_share(Session *session, int32_t first_player, int32_t every) {
    for (int32_t persona = 0; persona < session->personas; persona++)
        worker_play(worker_of(session, omp_get_thread_num(), persona), &session->round,
                    first_player, every);
}

static void play_round(Session *session) {
    int32_t threads = session->threads, career = session->batch->options->career;
    int32_t players = (session->round.count + career - 1) / career;
    int32_t wanted = MIN(threads * SHARES_PER_THREAD, players / SMALLEST_SHARE);
    int32_t shares = MAX(wanted / TALLY_GROUPS, (threads - 1) / TALLY_GROUPS + 1) * TALLY_GROUPS;
    int32_t whole = threads > 1 && players / shares >= SMALLEST_SHARE ? shares - threads : shares;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int32_t task = 0; task < whole + (shares - whole) * TAIL_PARTS; task++) {
        int32_t tail = task - whole;
        if (tail < 0 && task < players) play_share(session, task, shares);
        if (tail >= 0)
            play_share(session, whole + tail / TAIL_PARTS + tail % TAIL_PARTS * shares,
                       shares * TAIL_PARTS);
    }
}

static int32_t count_outcome(const Session *session, Tally *tally, int32_t row) {
    const Program *program = session->batch->program;
    const Rows *rows = session->round.rows;
    const GameEnd *end = &session->round.ends[row];
    int64_t game = rows->game[row], group = game / session->batch->options->career % TALLY_GROUPS;
    OutcomePlace where = game_end_place(program, end);
    char room[FAULT_NAME_BYTES];
    int32_t index =
        tally_outcome(tally, end->kind, fault_name(end, room), where.scene, where.file, where.line);
    Outcome *outcome = &g_array_index(tally->outcomes, Outcome, index);
    outcome->games[group]++;
    if (end->kind == OUTCOME_ENDING && !program->catalog->named_endings)
        trails_counts(outcome, &end->trail)[group]++;
    bool ran_out =
        program->runs_by_choices ? end->fault == PAST_CHOICES : end->kind == OUTCOME_TIME;
    GameSpan span = {program->runs_by_choices, ran_out, rows->turns[row], rows->choices[row],
                     session->round.points[row]};
    survival_counts(outcome, survival_end_point(program->catalog, span))[group]++;
    outcome->first_game = MIN(outcome->first_game, game);
    return index;
}

/* Leaves the rows of the games that count, with their outcomes. */
static void settle_round(Session *session) {
    Round *round = &session->round;
    Rows *rows = round->rows;
    rows->count = 0;
    for (int32_t row = round->done; row < round->count; row++) {
        Tally *own = session->tallies[rows->persona[row]];
        if (!round->counted[row]) {
            own->passed_over++;
            continue;
        }
        if (own != session->all) count_outcome(session, own, row);
        rows->outcome[row] = count_outcome(session, session->all, row);
        if (rows->count < row) rows_copy(rows, rows->count, rows, row);
        rows->count++;
    }
    for (int32_t persona = 0; persona < session->personas; persona++)
        discovery_add(session->tallies[persona], session->batch->program->catalog, rows, persona,
                      session->batch->options->career);
    if (session->bookmark->kept) saved_rows_offer_all(session->bookmark->kept, rows);
    rows->count = (int32_t)MIN(rows->count, session->rows_left);
    session->rows_left -= rows->count;
}

static int64_t whole_steps(const Session *session, int64_t games) {
    return (MAX(games, 1) + session->step - 1) / session->step * session->step;
}

static void session_begin(Session *session) {
    const Batch *batch = session->batch;
    const Catalog *catalog = batch->program->catalog;
    session->threads = batch->threads ? batch->threads : omp_get_max_threads();
    session->step = TALLY_GROUPS * batch->options->career;
    session->rows_left = LIMIT_ROWS;
    session->jit = jit_new(batch->program);
    size_t row = 80 + game_seen_bytes(batch->program) + catalog->tracked->len * sizeof(double);
    session->room = (int32_t)whole_steps(
        session, MIN((int64_t)MIN(ROUND_BYTES / row, ROUND_GAMES), batch->options->games));
    session->all = tally_new(catalog);
    for (guint i = 0; i < catalog->personas->len; i++)
        g_ptr_array_add(session->all->personas, tally_new(catalog));
    session->personas = (int32_t)MAX(catalog->personas->len, 1);
    session->tallies =
        catalog->personas->len ? (Tally **)session->all->personas->pdata : &session->all;
    session->workers = g_new0(Worker *, (gsize)session->threads * (gsize)session->personas);
    session->round = (Round){.rows = rows_new(catalog, session->room),
                             .ends = g_new(GameEnd, (gsize)session->room),
                             .points = g_new0(int32_t, (gsize)session->room),
                             .counted = g_new(bool, (gsize)session->room)};
}

/* With personas, all but the outcomes is added up from theirs at the end. */
static void session_take_up(Session *session, const Tally *earlier) {
    Tally *all = session->all;
    for (int32_t i = 0; i < session->personas; i++)
        tally_merge(session->tallies[i],
                    all->personas->len ? earlier->personas->pdata[i] : earlier);
    if (all->personas->len) tally_merge_outcomes(all, earlier);
    discovery_merge(all, earlier);
    discovery_restore(all, session->batch->program->catalog, session->bookmark->kept->rows,
                      session->batch->options->career);
    session->rows_left -= (int64_t)MIN(tally_games(earlier), LIMIT_ROWS);
}

static Tally *session_finish(Session *session) {
    Tally *all = session->all;
    for (int i = 0; i < session->threads * session->personas; i++)
        worker_finish(session->workers[i]);
    /* Outcomes were counted for all as they came, since the rows point at them. */
    GArray *outcomes = all->outcomes;
    all->outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    g_array_set_clear_func(all->outcomes, outcome_clear);
    for (guint i = 0; i < all->personas->len; i++) tally_merge(all, all->personas->pdata[i]);
    g_array_unref(all->outcomes);
    all->outcomes = outcomes;
    jit_free(session->jit);
    g_free((void *)session->workers);
    g_free(session->round.ends);
    g_free(session->round.points);
    g_free(session->round.counted);
    rows_free(session->round.rows);
    return all;
}

/* How many of its own games the shard is to have played, before it stops or asks again. The looks
 * ignore the most that may be played, so that raising that later leads to the same ones. */
static int64_t next_target(const Session *session, int64_t played) {
    const Batch *batch = session->batch;
    int64_t most = shard_games(batch->shard, batch->options->career, batch->options->games);
    if (!batch->games_wanted) return most;
    int64_t *look = &session->bookmark->next_look;
    if (played >= *look) {
        int64_t wanted = batch->games_wanted(batch->context, (const Tally *const *)session->tallies,
                                             session->personas, played);
        *look = wanted > played ? whole_steps(session, MIN(wanted, LIMIT_GAMES)) : played;
    }
    return MIN(*look, most);
}

Tally *batch_play(const Batch *batch) {
    Bookmark start = {0}, *bookmark = batch->bookmark ? batch->bookmark : &start;
    Session session = {.batch = batch, .bookmark = bookmark};
    session_begin(&session);
    if (batch->earlier && batch->bookmark) session_take_up(&session, batch->earlier);
    Round *round = &session.round;
    int32_t career = batch->options->career;
    /* A first round is small, to learn how long a game takes. */
    int64_t size = MAX(bookmark->pace, session.threads),
            played = shard_games(batch->shard, career, bookmark->reached);
    int64_t target = next_target(&session, played);
    for (bool go_on = true; go_on && played < target; target = next_target(&session, played)) {
        size = whole_steps(&session, MIN(size, session.room));
        round->done = (int32_t)(played % session.step);
        round->first = played - round->done;
        round->count = (int32_t)MIN(size, target - round->first);
        gint64 began = g_get_monotonic_time();
        play_round(&session);
        int64_t in_time =
            round->count * (int64_t)ROUND_MICROSECONDS / (g_get_monotonic_time() - began + 1);
        size = MIN(size * 64, in_time);
        settle_round(&session);
        played = round->first + round->count;
        go_on = !batch->on_progress || batch->on_progress(batch->context, played, round->rows);
    }
    bookmark->pace = size;
    bookmark->reached = MIN(shard_game(batch->shard, career, played), batch->options->games);
    return session_finish(&session);
}
