/* Estimates the odds of a rare event by importance splitting with resampling (sequential Monte
 * Carlo). Each particle is a game with a weight: the share of all games that it stands for. Every
 * particle plays up to its next roll or draw, and then the population is resampled, with more forks
 * for the games that are closer to the goal. The expected total weight of a game's forks equals its
 * own weight, which is all that an unbiased estimate needs. */
#include "sim/search/splitting.h"

#include "model/util/sort.h"
#include "sim/players/career.h"
#include "sim/search/snapshot.h"

enum {
    MEETINGS =
        64, /* turns at which games wait for the rest, so that they have the same time left */
    POPULATION_BYTES = 32 << 20,
    BYTES_PER_EFFORT = 2048, /* of a snapshot */
    GAMES_PER_LOOK = 16,     /* at the clock */
};

/* This fraction of the population is shared evenly among distinct states, in case the distance
 * misleads. */
#define FOR_VARIETY 0.3
/* Games that seem hopeless get this much of their share. */
#define FOR_THE_HOPELESS 0.02
/* No fork weighs less than this share of what has arrived, which ends a population that could go
 * on. */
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
} Particle;

typedef struct {
    GArray *particles;
    GByteArray *snapshots;
} Population;

typedef enum { LEG_ARRIVED, LEG_LOST, LEG_MOVED, LEG_WAITS } LegEnd;

struct Splitter {
    const OddsSearch *search;
    Heuristic *heuristic;
    GoalTest *goal_test;
    Approaches approaches;
    LinkWatcher for_goal_test; /* the callback and context that the goal test gave its watcher */
    bool *stops_at;            /* by link */
    Career career;
    Game *game;
    Population population, next;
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

static Population population_new(void) {
    return (Population){g_array_new(FALSE, FALSE, sizeof(Particle)), g_byte_array_new()};
}

static Particle *particle_at(const Population *population, guint index) {
    return &g_array_index(population->particles, Particle, index);
}

static void population_empty(Population *population) {
    for (guint i = 0; i < population->particles->len; i++)
        fork_history_clear(&particle_at(population, i)->fork_history);
    g_array_set_size(population->particles, 0);
    g_byte_array_set_size(population->snapshots, 0);
}

/* Takes the particle's fork history, and returns room for its snapshot. */
static void *population_add(Population *population, Particle particle) {
    particle.snapshot = population->snapshots->len;
    particle.order = (int32_t)population->particles->len;
    g_array_append_val(population->particles, particle);
    g_byte_array_set_size(population->snapshots, (guint)(particle.snapshot + particle.size));
    return population->snapshots->data + particle.snapshot;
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

Splitter *splitter_new(const OddsSearch *search) {
    const Program *program = search->program;
    Splitter *splitter = g_new(Splitter, 1);
    *splitter = (Splitter){
        .search = search,
        .heuristic = heuristic_new(program, search->sought),
        .goal_test = goal_test_new(program, search->sought),
        .game = game_new(program, search->options),
        .population = population_new(),
        .next = population_new(),
        .stride = (program->calendar.longest * program->calendar.turns_each - 1) / MEETINGS + 1,
    };
    career_init(&splitter->career, search->chooser, program, search->options, search->jit);
    Game *game = splitter->game;
    game->jit = search->jit;
    game->counters.mark = 1;
    game->watcher = splitter->goal_test->watcher;
    splitter->approaches = approaches_new(program, search->sought, splitter->heuristic);
    splitter->stops_at = g_new0(bool, (gsize)program->story_graph->link_count);
    splitter->for_goal_test = *game->watcher;
    game->watcher->passed = note_link;
    game->watcher->context = splitter;
    return splitter;
}

void splitter_free(Splitter *splitter) {
    if (!splitter) return;
    g_array_unref(splitter->population.particles);
    g_array_unref(splitter->next.particles);
    g_byte_array_unref(splitter->population.snapshots);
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
    const StoryGraph *story_graph = splitter->search->program->story_graph;
    LinkWatcher *watcher = splitter->game->watcher;
    for (int32_t i = 0; i < story_graph->link_count; i++) {
        splitter->stops_at[i] = goal_test_needs(splitter->goal_test, i) ||
                                (forks && i && heuristic_heeds(splitter->heuristic, i) != HEED_NOT);
        watcher->wants_link[i] = splitter->stops_at[i] || (forks && splitter->approaches.counts[i]);
    }
    watcher->read = NULL;
    for (int32_t i = 0; i < story_graph->condition_count; i++) {
        watcher->wants_condition[i] = forks && splitter->approaches.has_or[i];
        if (watcher->wants_condition[i]) watcher->read = note_reading;
    }
    splitter->catch = (Catch){.room = INT64_MAX, .miss.distance = (double)INFINITY};
    splitter->meeting = splitter->stride;
    splitter->luck = mix(mix(mix(splitter->search->options->seed)) ^ repeat);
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
    const Options *options = splitter->search->options;
    Game *game = splitter->game;
    uint64_t numbers = (uint64_t)(LIMIT_GAMES - LIMIT_GAMES % options->career);
    int64_t number = (int64_t)(draw_bits(splitter) % numbers);
    int32_t persona = career_persona(splitter->search->chooser, options, number);
    LinkWatcher *watcher = g_steal_pointer(&game->watcher);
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
    bool forks = splitter->meeting != NEVER, tests = splitter->search->sought.until != NO_ROUTINE;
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
    if (fork_history->number % splitter->search->options->career) return;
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

static void note_miss(Splitter *splitter, const Particle *particle, int32_t link) {
    Miss *miss = &splitter->catch.miss;
    Game *game = splitter->game;
    if (splitter->catch.hits || particle->standing.distance >= miss->distance) return;
    miss->distance = particle->standing.distance;
    miss->turns = game->state.turns_begun;
    miss->choices = game->state.choices;
    fork_history_copy(&miss->fork_history, &particle->fork_history);
    if (!miss->lacks) miss->lacks = g_array_new(FALSE, FALSE, sizeof(Lack));
    g_array_set_size(miss->lacks, 0);
    heuristic_list_lacks(splitter->heuristic, game, link, miss->lacks);
}

/* A snapshot lacks the career's previous game, which is read before the first turn. */
static bool can_be_forked(const Game *game) { return !game->previous || game->state.turns_begun; }

static LegEnd play_leg(Splitter *splitter, Particle *particle) {
    Game *game = splitter->game;
    for (;;) {
        Stop stop = play_on(splitter, &particle->fork_history);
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
        Standing before = particle->standing;
        particle->standing = heuristic_read(splitter->heuristic, game, link);
        note_miss(splitter, particle, link);
        if (waits) return LEG_WAITS;
        /* A game must wait for resampling here, or unlucky games would run ahead and be compared
         * with games that have more chances left. */
        if (before_luck || particle->standing.distance != before.distance ||
            particle->standing.values != before.values)
            return LEG_MOVED;
    }
}

/* Plays the game in hand, which is the particle's, into the next population. Takes the particle's
 * fork history. */
static void run(Splitter *splitter, Particle particle) {
    int32_t turns = splitter->game->state.turns_begun;
    LegEnd end = play_leg(splitter, &particle);
    splitter->catch.effort += splitter->game->state.turns_begun - turns;
    splitter->catch.surprised |= end == LEG_ARRIVED && particle.written_off;
    if (end == LEG_ARRIVED) note_arrival(splitter, &particle.fork_history, particle.weight);
    if (end == LEG_LOST) note_loss(splitter, particle.weight);
    if (end == LEG_ARRIVED || end == LEG_LOST) {
        fork_history_clear(&particle.fork_history);
        return;
    }
    particle.waits = end == LEG_WAITS;
    particle.size = snapshot_size(splitter->game, splitter->career.player);
    splitter->catch.effort += (int64_t)(particle.size / BYTES_PER_EFFORT);
    int64_t room = (int64_t)(POPULATION_BYTES / (particle.size + sizeof particle));
    splitter->catch.room = MIN(splitter->catch.room, room);
    snapshot_save(splitter->game, splitter->career.player,
                  population_add(&splitter->next, particle));
}

static uint64_t kind_of(const Particle *particle) {
    return particle->standing.values ^ particle->standing.place;
}

static int by_standing(const void *one, const void *other) {
    const Particle *a = one, *b = other;
    if (a->standing.distance != b->standing.distance)
        return a->standing.distance < b->standing.distance ? -1 : 1;
    if (kind_of(a) != kind_of(b)) return kind_of(a) < kind_of(b) ? -1 : 1;
    return a->order - b->order;
}

/* Past the last of those from `first` on that are as close, and if asked of its kind too. */
static guint end_of_group(const Population *population, guint first, bool by_kind, double *weight) {
    const Particle *leader = particle_at(population, first);
    guint end = first;
    for (*weight = 0; end < population->particles->len; end++) {
        const Particle *particle = particle_at(population, end);
        if (particle->standing.distance != leader->standing.distance) break;
        if (by_kind && kind_of(particle) != kind_of(leader)) break;
        *weight += particle->weight;
    }
    return end;
}

/* A game's share is its weight over that of all games that are as close or closer. So each tenfold
 * step in rarity gets about as many forks, whatever the distances are measured in. */
static void allot(Population *population, double size, double least_weight) {
    guint count = population->particles->len;
    double closer = 0, shares = 0, kinds = 0, weight;
    sort_stably(population->particles->data, count, sizeof(Particle), by_standing);
    for (guint i = 0; i < count;) {
        guint end = end_of_group(population, i, false, &weight);
        closer += weight;
        shares += weight / closer;
        for (; i < end; i++)
            particle_at(population, i)->forks = particle_at(population, i)->weight / closer;
    }
    for (guint i = 0; i < count; i = end_of_group(population, i, true, &weight)) kinds++;
    for (guint i = 0; i < count;)
        for (guint end = end_of_group(population, i, true, &weight); i < end; i++) {
            Particle *particle = particle_at(population, i);
            particle->forks = size * ((1 - FOR_VARIETY) * particle->forks / shares +
                                      FOR_VARIETY * particle->weight / weight / kinds);
            particle->forks = MIN(particle->forks, particle->weight / least_weight);
        }
}

/* The population is in order. A guide's distances have no scale by which to judge. */
static void write_off(Splitter *splitter) {
    const Population *population = &splitter->population;
    if (splitter->search->doubts || splitter->search->sought.guide != NO_ROUTINE) return;
    splitter->closest = MIN(splitter->closest, particle_at(population, 0)->standing.distance);
    for (guint i = 0; i < population->particles->len; i++) {
        Particle *particle = particle_at(population, i);
        if (particle->standing.distance < splitter->closest + HOPELESS / 2) continue;
        particle->written_off = true;
        particle->forks *= FOR_THE_HOPELESS;
    }
}

static void fork_particle(Splitter *splitter, Particle *parent, int64_t forks) {
    const void *snapshot = splitter->population.snapshots->data + parent->snapshot;
    Particle child = *parent;
    /* One that might have been dropped stands for those that were. */
    child.weight /= parent->forks < 1 ? parent->forks : parent->waits ? 1 : (double)forks;
    if (parent->waits) {
        parent->fork_history = (ForkHistory){0};
        memcpy(population_add(&splitter->next, child), snapshot, child.size);
        return;
    }
    for (int64_t i = 0; i < forks && !is_late(splitter); i++) {
        child.fork_history = (ForkHistory){0};
        fork_history_copy(&child.fork_history, &parent->fork_history);
        snapshot_load(splitter->game, splitter->career.player, snapshot);
        splitter->game->previous = NULL;
        /* A single fork keeps its parent's keys, which makes its route shorter to write down. */
        if (forks > 1) fork_history_salt(&child.fork_history, splitter->game, draw_bits(splitter));
        run(splitter, child);
    }
}

static void play_round(Splitter *splitter, int64_t size) {
    Population *population = &splitter->population;
    bool all_wait = true;
    for (guint i = 0; i < population->particles->len; i++)
        all_wait &= particle_at(population, i)->waits;
    for (guint i = 0; all_wait && i < population->particles->len; i++)
        particle_at(population, i)->waits = false;
    if (all_wait) splitter->meeting += splitter->stride;

    allot(population, (double)size, MAX(splitter->catch.odds * NEGLIGIBLE, DBL_MIN));
    write_off(splitter);
    double owed = bits_to_fraction(draw_bits(splitter));
    for (guint i = 0; i < population->particles->len; i++) {
        Particle *parent = particle_at(population, i);
        owed += parent->forks;
        int64_t forks = (int64_t)owed;
        owed -= (double)forks;
        if (forks) fork_particle(splitter, parent, forks);
    }
}

Catch splitter_split(Splitter *splitter, uint64_t repeat, int64_t population, int64_t deadline) {
    begin_repeat(splitter, repeat, deadline, true);
    for (int64_t i = 0; i < population && !is_late(splitter); i++) {
        Particle particle = {.standing.distance = NAN, .weight = 1 / (double)population};
        begin_game(splitter, &particle.fork_history);
        run(splitter, particle);
    }
    while (splitter->next.particles->len && !splitter->catch.unfinished) {
        Population played = splitter->next;
        splitter->next = splitter->population;
        splitter->population = played;
        play_round(splitter, population);
        population_empty(&splitter->population);
    }
    population_empty(&splitter->next);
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
