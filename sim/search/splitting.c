/* Each game carries a weight: the share of all games that it stands for. It plays up to its
 * next luck, and then the crowd is made anew. However that is done, a game's forks are
 * expected to weigh together what it did, which is all that an unbiased estimate needs. */
#include "sim/search/splitting.h"

#include "sim/players/career.h"
#include "sim/search/snapshot.h"

enum {
    MEETINGS =
        64, /* turns at which games wait for the rest, so that they have the same time left */
    CROWD_BYTES = 32 << 20,
    BYTES_PER_EFFORT = 2048, /* of a snapshot */
    GAMES_PER_LOOK = 16,     /* at the clock */
};

/* Of the crowd, this is shared evenly among kinds of game, in case the distance misleads. */
#define FOR_VARIETY 0.3
/* Games that seem hopeless get this much of their share. */
#define FOR_THE_HOPELESS 0.02
/* No fork weighs less than this share of what has arrived, which ends a crowd that could go on. */
#define NEGLIGIBLE 0.003

typedef struct {
    Standing standing;
    double weight;
    double forks; /* that it is expected to have */
    size_t snapshot, size;
    ForkHistory fork_history;
    int32_t order;
    bool waits;
    bool written_off; /* it has seemed hopeless */
} Runner;

typedef struct {
    GArray *runners;
    GByteArray *snapshots;
} Crowd;

typedef enum { LEG_ARRIVED, LEG_LOST, LEG_MOVED, LEG_WAITS } LegEnd;

struct Splitter {
    const OddsSearch *hunt;
    Heuristic *heuristic;
    GoalTest *goal_test;
    Approaches approaches;
    WayWatcher for_goal_test; /* the callback and context that the lookout gave its watcher */
    bool *stops_at;           /* by link */
    Career career;
    Game *game;
    Crowd crowd, next;
    int32_t stride; /* turns between meetings */

    /* Of the repeat. */
    Catch catch;
    Stream luck;
    int64_t deadline, games;
    double closest;  /* distance that any game has had */
    int32_t meeting; /* the turn before which games now wait */
};

void catch_clear(Catch *catch) {
    fork_history_clear(&catch->way);
    fork_history_clear(&catch->miss.fork_history);
    if (catch->miss.lacks) g_array_unref(catch->miss.lacks);
    *catch = (Catch){.miss.distance = (double)INFINITY};
}

static Crowd crowd_new(void) {
    return (Crowd){g_array_new(FALSE, FALSE, sizeof(Runner)), g_byte_array_new()};
}

static Runner *runner_at(const Crowd *crowd, guint index) {
    return &g_array_index(crowd->runners, Runner, index);
}

static void crowd_empty(Crowd *crowd) {
    for (guint i = 0; i < crowd->runners->len; i++)
        fork_history_clear(&runner_at(crowd, i)->fork_history);
    g_array_set_size(crowd->runners, 0);
    g_byte_array_set_size(crowd->snapshots, 0);
}

/* Takes the runner's trail, and returns room for its snapshot. */
static void *crowd_add(Crowd *crowd, Runner runner) {
    runner.snapshot = crowd->snapshots->len;
    runner.order = (int32_t)crowd->runners->len;
    g_array_append_val(crowd->runners, runner);
    g_byte_array_set_size(crowd->snapshots, (guint)(runner.snapshot + runner.size));
    return crowd->snapshots->data + runner.snapshot;
}

static bool note_link(void *context, Game *game, int32_t link) {
    Splitter *splitter = context;
    splitter->approaches.taken[link]++;
    return splitter->stops_at[link] &&
           splitter->for_goal_test.passed(splitter->for_goal_test.context, game, link);
}

static bool note_reading(void *context, Game *game G_GNUC_UNUSED, int32_t condition,
                         const PartReading *readings) {
    approaches_note_reading(&((Splitter *)context)->approaches, condition, readings);
    return false;
}

Approaches *splitter_approaches(Splitter *splitter) { return &splitter->approaches; }

Splitter *splitter_new(const OddsSearch *hunt) {
    const Program *program = hunt->program;
    Splitter *splitter = g_new(Splitter, 1);
    *splitter = (Splitter){
        .hunt = hunt,
        .heuristic = heuristic_new(program, hunt->sought),
        .goal_test = goal_test_new(program, hunt->sought),
        .game = game_new(program, hunt->options),
        .crowd = crowd_new(),
        .next = crowd_new(),
        .stride = (program->calendar.longest * program->calendar.turns_each - 1) / MEETINGS + 1,
    };
    career_init(&splitter->career, hunt->chooser, program, hunt->options, hunt->jit);
    Game *game = splitter->game;
    game->jit = hunt->jit;
    game->counters.mark = 1;
    game->watcher = splitter->goal_test->watcher;
    splitter->approaches = approaches_new(program, hunt->sought, splitter->heuristic);
    splitter->stops_at = g_new0(bool, (gsize)program->ways->link_count);
    splitter->for_goal_test = *game->watcher;
    game->watcher->passed = note_link;
    game->watcher->context = splitter;
    return splitter;
}

void splitter_free(Splitter *splitter) {
    if (!splitter) return;
    g_array_unref(splitter->crowd.runners);
    g_array_unref(splitter->next.runners);
    g_byte_array_unref(splitter->crowd.snapshots);
    g_byte_array_unref(splitter->next.snapshots);
    approaches_clear(&splitter->approaches);
    g_free(splitter->stops_at);
    goal_test_free(splitter->goal_test);
    game_free(splitter->game);
    career_clear(&splitter->career);
    heuristic_free(splitter->heuristic);
    g_free(splitter);
}

static uint64_t draw_bits(Splitter *splitter) { return mix(splitter->luck += GOLDEN); }

static void begin_repeat(Splitter *splitter, uint64_t repeat, int64_t deadline, bool forks) {
    const StoryGraph *ways = splitter->hunt->program->ways;
    WayWatcher *watcher = splitter->game->watcher;
    for (int32_t i = 0; i < ways->link_count; i++) {
        splitter->stops_at[i] = goal_test_needs(splitter->goal_test, i) ||
                                (forks && i && heuristic_heeds(splitter->heuristic, i) != HEED_NOT);
        watcher->wants_link[i] = splitter->stops_at[i] || (forks && splitter->approaches.counts[i]);
    }
    watcher->read = NULL;
    for (int32_t i = 0; i < ways->condition_count; i++) {
        watcher->wants_condition[i] = forks && splitter->approaches.has_or[i];
        if (watcher->wants_condition[i]) watcher->read = note_reading;
    }
    splitter->catch = (Catch){.room = INT64_MAX, .miss.distance = (double)INFINITY};
    splitter->meeting = splitter->stride;
    splitter->luck = mix(mix(mix(splitter->hunt->options->seed)) ^ repeat);
    splitter->deadline = deadline;
    splitter->games = 0;
    splitter->closest = (double)INFINITY;
    heuristic_forget(splitter->heuristic);
    heuristic_take_effort(splitter->heuristic);
}

static bool is_late(Splitter *splitter) {
    if (splitter->games++ % GAMES_PER_LOOK == 0 && g_get_monotonic_time() > splitter->deadline)
        splitter->catch.unfinished = true;
    return splitter->catch.unfinished;
}

/* Any game of any player, after the earlier games of that career. */
static void begin_game(Splitter *splitter, ForkHistory *fork_history) {
    const Options *options = splitter->hunt->options;
    Game *game = splitter->game;
    uint64_t numbers = (uint64_t)(LIMIT_GAMES - LIMIT_GAMES % options->career);
    int64_t number = (int64_t)(draw_bits(splitter) % numbers);
    int32_t persona = career_persona(splitter->hunt->chooser, options, number);
    WayWatcher *watcher = g_steal_pointer(&game->watcher);
    game->pause_turn = NEVER;
    for (int64_t earlier = number - number % options->career; earlier < number; earlier++) {
        career_begin_game(&splitter->career, game, earlier, persona);
        career_finish_game(&splitter->career, game);
        splitter->catch.effort += 1 + game->state.turns_begun + game->state.choices;
    }
    game->watcher = watcher;
    career_begin_game(&splitter->career, game, number, persona);
    fork_history_begin(fork_history, number);
}

static void choose(Splitter *splitter) {
    int32_t position = player_pick(splitter->career.player, splitter->game);
    player_note(splitter->career.player, splitter->game, position);
    machine_choose(splitter->game, position);
}

static Stop play_on(Splitter *splitter, ForkHistory *fork_history) {
    Game *game = splitter->game;
    if (fork_history->stop == STOP_MENU) choose(splitter);
    bool forks = splitter->meeting != NEVER, tests = splitter->hunt->sought.until != NO_ROUTINE;
    if (forks || tests) game->habit = HABIT_NONE;
    /* A condition may hold only between turns, so then there is a pause before each. */
    game->pause_turn =
        tests ? game->state.turns_begun + (fork_history->stop == STOP_PAUSE) : splitter->meeting;
    splitter->catch.effort++;
    splitter->goal_test->link = -1;
    const bool *halts = forks ? heuristic_halts(splitter->heuristic, game) : NULL;
    return fork_history->stop = machine_trace(game, halts ? &(Tracer){.stops = halts} : NULL);
}

static void note_arrival(Splitter *splitter, const ForkHistory *fork_history, double weight) {
    Catch *catch = &splitter->catch;
    catch->odds += weight;
    catch->hits++;
    int32_t until = heuristic_until(splitter->heuristic);
    if (until >= 0 && splitter->approaches.has_or[until])
        approaches_note_reading(&splitter->approaches, until,
                                watch_peek(splitter->game->watcher, splitter->game, until, 0));
    int64_t length = 1 + splitter->game->state.turns_begun + (int64_t)splitter->game->state.choices;
    if (fork_history->number % splitter->hunt->options->career) return;
    if (catch->way_length && catch->way_length <= length) return;
    catch->way_length = length;
    fork_history_copy(&catch->way, fork_history);
}

/* For a game that is over, and did not arrive. */
static void note_loss(Splitter *splitter, double weight) {
    OutcomeKind kind = splitter->game->state.end.kind;
    if (kind == OUTCOME_FAULT) splitter->catch.faulted += weight;
    if (kind == OUTCOME_LIMIT) splitter->catch.cut_off += weight;
}

static void note_miss(Splitter *splitter, const Runner *runner, int32_t link) {
    Miss *miss = &splitter->catch.miss;
    Game *game = splitter->game;
    if (splitter->catch.hits || runner->standing.distance >= miss->distance) return;
    miss->distance = runner->standing.distance;
    miss->turns = game->state.turns_begun;
    miss->choices = game->state.choices;
    fork_history_copy(&miss->fork_history, &runner->fork_history);
    if (!miss->lacks) miss->lacks = g_array_new(FALSE, FALSE, sizeof(Lack));
    g_array_set_size(miss->lacks, 0);
    heuristic_list_lacks(splitter->heuristic, game, link, miss->lacks);
}

/* A snapshot lacks the career's previous game, which is read before the first turn. */
static bool can_be_forked(const Game *game) { return !game->previous || game->state.turns_begun; }

static LegEnd play_leg(Splitter *splitter, Runner *runner) {
    Game *game = splitter->game;
    for (;;) {
        Stop stop = play_on(splitter, &runner->fork_history);
        int32_t link = splitter->goal_test->link;
        bool halted = stop == STOP_WATCH && link < 0;
        /* Plain games do not stop at a halt, so nothing arrives there. */
        if (!halted && goal_test_has_arrived(splitter->goal_test, game)) return LEG_ARRIVED;
        if (stop == STOP_OVER) return LEG_LOST;
        if (halted) link = heuristic_link_before(splitter->heuristic, game->state.at);
        bool waits = stop == STOP_PAUSE && game->state.turns_begun >= splitter->meeting;
        Heed heed = link < 0 ? HEED_NOT : heuristic_heeds(splitter->heuristic, link);
        bool before_luck = halted || heed == HEED_BEFORE_ROLL ||
                           (stop == STOP_MENU && game->state.offer_count > 1);
        if (!waits && !before_luck && heed != HEED_BEFORE_SCENE) continue;
        if (!can_be_forked(game)) continue;
        Standing before = runner->standing;
        runner->standing = heuristic_read(splitter->heuristic, game, link);
        note_miss(splitter, runner, link);
        if (waits) return LEG_WAITS;
        /* Or else the unlucky would run ahead, and be judged beside games with more chances left.
         */
        if (before_luck || runner->standing.distance != before.distance ||
            runner->standing.values != before.values)
            return LEG_MOVED;
    }
}

/* Plays the game in hand, which is the runner's, into the next crowd. Takes the runner's trail. */
static void run(Splitter *splitter, Runner runner) {
    int32_t turns = splitter->game->state.turns_begun;
    LegEnd end = play_leg(splitter, &runner);
    splitter->catch.effort += splitter->game->state.turns_begun - turns;
    splitter->catch.surprised |= end == LEG_ARRIVED && runner.written_off;
    if (end == LEG_ARRIVED) note_arrival(splitter, &runner.fork_history, runner.weight);
    if (end == LEG_LOST) note_loss(splitter, runner.weight);
    if (end == LEG_ARRIVED || end == LEG_LOST) {
        fork_history_clear(&runner.fork_history);
        return;
    }
    runner.waits = end == LEG_WAITS;
    runner.size = snapshot_size(splitter->game, splitter->career.player);
    splitter->catch.effort += (int64_t)(runner.size / BYTES_PER_EFFORT);
    int64_t room = (int64_t)(CROWD_BYTES / (runner.size + sizeof runner));
    splitter->catch.room = MIN(splitter->catch.room, room);
    snapshot_save(splitter->game, splitter->career.player, crowd_add(&splitter->next, runner));
}

static uint64_t kind_of(const Runner *runner) {
    return runner->standing.values ^ runner->standing.place;
}

static int by_standing(const void *one, const void *other) {
    const Runner *a = one, *b = other;
    if (a->standing.distance != b->standing.distance)
        return a->standing.distance < b->standing.distance ? -1 : 1;
    if (kind_of(a) != kind_of(b)) return kind_of(a) < kind_of(b) ? -1 : 1;
    return a->order - b->order;
}

/* Past the last of those from `first` on that are as close, and if asked of its kind too. */
static guint end_of_group(const Crowd *crowd, guint first, bool by_kind, double *weight) {
    const Runner *leader = runner_at(crowd, first);
    guint end = first;
    for (*weight = 0; end < crowd->runners->len; end++) {
        const Runner *runner = runner_at(crowd, end);
        if (runner->standing.distance != leader->standing.distance) break;
        if (by_kind && kind_of(runner) != kind_of(leader)) break;
        *weight += runner->weight;
    }
    return end;
}

/* A game's share is its weight over that of all games that are as close or closer. So each tenfold
 * step in rarity gets about as many forks, whatever the distances are measured in. */
static void allot(Crowd *crowd, double size, double least_weight) {
    guint count = crowd->runners->len;
    double closer = 0, shares = 0, kinds = 0, weight;
    qsort(crowd->runners->data, count, sizeof(Runner), by_standing);
    for (guint i = 0; i < count;) {
        guint end = end_of_group(crowd, i, false, &weight);
        closer += weight;
        shares += weight / closer;
        for (; i < end; i++) runner_at(crowd, i)->forks = runner_at(crowd, i)->weight / closer;
    }
    for (guint i = 0; i < count; i = end_of_group(crowd, i, true, &weight)) kinds++;
    for (guint i = 0; i < count;)
        for (guint end = end_of_group(crowd, i, true, &weight); i < end; i++) {
            Runner *runner = runner_at(crowd, i);
            runner->forks = size * ((1 - FOR_VARIETY) * runner->forks / shares +
                                    FOR_VARIETY * runner->weight / weight / kinds);
            runner->forks = MIN(runner->forks, runner->weight / least_weight);
        }
}

/* The crowd is in order. A guide's distances have no scale by which to judge. */
static void write_off(Splitter *splitter) {
    const Crowd *crowd = &splitter->crowd;
    if (splitter->hunt->doubts || splitter->hunt->sought.guide != NO_ROUTINE) return;
    splitter->closest = MIN(splitter->closest, runner_at(crowd, 0)->standing.distance);
    for (guint i = 0; i < crowd->runners->len; i++) {
        Runner *runner = runner_at(crowd, i);
        if (runner->standing.distance < splitter->closest + HOPELESS / 2) continue;
        runner->written_off = true;
        runner->forks *= FOR_THE_HOPELESS;
    }
}

static void fork_runner(Splitter *splitter, Runner *parent, int64_t forks) {
    const void *snapshot = splitter->crowd.snapshots->data + parent->snapshot;
    Runner child = *parent;
    /* One that might have been dropped stands for those that were. */
    child.weight /= parent->forks < 1 ? parent->forks : parent->waits ? 1 : (double)forks;
    if (parent->waits) {
        parent->fork_history = (ForkHistory){0};
        memcpy(crowd_add(&splitter->next, child), snapshot, child.size);
        return;
    }
    for (int64_t i = 0; i < forks && !is_late(splitter); i++) {
        child.fork_history = (ForkHistory){0};
        fork_history_copy(&child.fork_history, &parent->fork_history);
        snapshot_load(splitter->game, splitter->career.player, snapshot);
        splitter->game->previous = NULL;
        /* An only child needs no other luck, and its way is the shorter for it. */
        if (forks > 1) fork_history_salt(&child.fork_history, splitter->game, draw_bits(splitter));
        run(splitter, child);
    }
}

static void play_round(Splitter *splitter, int64_t size) {
    Crowd *crowd = &splitter->crowd;
    bool all_wait = true;
    for (guint i = 0; i < crowd->runners->len; i++) all_wait &= runner_at(crowd, i)->waits;
    for (guint i = 0; all_wait && i < crowd->runners->len; i++) runner_at(crowd, i)->waits = false;
    if (all_wait) splitter->meeting += splitter->stride;

    allot(crowd, (double)size, MAX(splitter->catch.odds * NEGLIGIBLE, DBL_MIN));
    write_off(splitter);
    double owed = bits_to_fraction(draw_bits(splitter));
    for (guint i = 0; i < crowd->runners->len; i++) {
        Runner *parent = runner_at(crowd, i);
        owed += parent->forks;
        int64_t forks = (int64_t)owed;
        owed -= (double)forks;
        if (forks) fork_runner(splitter, parent, forks);
    }
}

Catch splitter_split(Splitter *splitter, uint64_t repeat, int64_t crowd, int64_t deadline) {
    begin_repeat(splitter, repeat, deadline, true);
    for (int64_t i = 0; i < crowd && !is_late(splitter); i++) {
        Runner runner = {.standing.distance = NAN, .weight = 1 / (double)crowd};
        begin_game(splitter, &runner.fork_history);
        run(splitter, runner);
    }
    while (splitter->next.runners->len && !splitter->catch.unfinished) {
        Crowd played = splitter->next;
        splitter->next = splitter->crowd;
        splitter->crowd = played;
        play_round(splitter, crowd);
        crowd_empty(&splitter->crowd);
    }
    crowd_empty(&splitter->next);
    splitter->catch.effort += heuristic_take_effort(splitter->heuristic);
    return splitter->catch;
}

Catch splitter_count(Splitter *splitter, uint64_t repeat, int64_t games, int64_t deadline) {
    Game *game = splitter->game;
    ForkHistory fork_history = {0};
    begin_repeat(splitter, repeat, deadline, false);
    splitter->meeting = NEVER;
    for (int64_t i = 0; i < games && !is_late(splitter); i++) {
        begin_game(splitter, &fork_history);
        for (Stop stop = STOP_WATCH; stop != STOP_OVER;) {
            stop = play_on(splitter, &fork_history);
            if (goal_test_has_arrived(splitter->goal_test, game)) {
                note_arrival(splitter, &fork_history, 1 / (double)games);
                break;
            }
            if (stop == STOP_OVER) note_loss(splitter, 1 / (double)games);
        }
        splitter->catch.effort += game->state.turns_begun + game->state.choices;
    }
    return splitter->catch;
}
