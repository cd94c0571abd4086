/* Takes paired samples with common random numbers. Each contrast has a fixed sequence of them: the
 * players who met it, in order, and then the same players again with other luck, pass after pass.
 * So a rare scene can have as many forks as a common one. Since sequences start with the same
 * players, one replay serves many contrasts, and one fork all those of its menu. */
#include "experiments/balance/sampling.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { PLAYERS_AT_ONCE = 256, NONE = -1 };

/* What one contrast wants of one player in a round. */
typedef struct {
    int64_t player;
    Contrast *contrast;
    int32_t group, first_pass, end_pass;
    int32_t next;      /* the player's next visit with the same first response, or NONE */
    int32_t last_game; /* for a habit: the latest game of the career in which it was begun */
    double share;      /* of the decisions that are forked: about one for each player */
    int64_t samples, samples_cut_short;
    bool differed;
} Visit;

/* A sample in which one side ended in a way that the other did not. */
typedef struct {
    Contrast *contrast;
    int side;
    ForkOutcome outcome;
} Discord;

/* One thread's notes on the player whom it is replaying. */
typedef struct {
    const Balance *balance;
    Visit *visits;
    GoalSum *sums;         /* by visit, then series */
    int32_t game;          /* of the career, from 1 */
    int32_t *first_visits; /* by response, or NONE */
    int32_t *places;       /* by response: where it is in the present decision, or NONE */
    GArray *due;           /* of int32_t: the visits that the present decision serves */
    ForkResult *results;   /* by place; the chooser's own play comes last */
    bool tried[LIMIT_OFFERS + 1];
    GArray *discords, *faults;
    int64_t forks;
} Replay;

struct Sampler {
    Balance *balance;
    Threads threads;
    Replay *replays; /* along the threads */
    double steps_per_game;
};

static ForkOutcome outcome_of(const ForkResult *result) {
    return (ForkOutcome){result->kind, result->ending, result->place.file,
                         .line = result->place.line};
}

static const ForkResult *result_of(Replay *replay, Rollouts *rollouts, Reading reading,
                                   int32_t response, int32_t pass) {
    int32_t place = response == OWN_PLAY ? LIMIT_OFFERS : replay->places[response];
    ForkResult *result = &replay->results[place];
    if (replay->tried[place]) return result;
    replay->tried[place] = true;
    int32_t horizon = reading == AT_HORIZON ? replay->balance->horizon : NEVER;
    rollouts_try(rollouts, (ForkPlan){response, pass, horizon, reading == AS_HABIT}, result);
    replay->forks++;
    ForkOutcome outcome = outcome_of(result);
    if (result->cut_short) fork_outcome_entry(replay->faults, &outcome)->forks++;
    return result;
}

static void add(GoalSum *sum, double value) {
    sum->sum += value;
    sum->count++;
}

/* Whether a side's gain over the other may be due only to when their games stopped. With a calendar
 * that is so whenever one stopped sooner. The branches of a story differ in length as a matter of
 * course, so there it is so only for the side that came sooner to another ending. */
static bool is_due_to_length(const Balance *balance, const ForkResult *own, const ForkResult *other,
                             double gain) {
    if (!balance->counts_choices) return own->length != other->length;
    return gain > 0 && own->length < other->length && strcmp(own->ending, other->ending) != 0;
}

static void sample_pair(Replay *replay, Visit *visit, GoalSum *sums, const ForkResult *sides[2]) {
    const Balance *balance = replay->balance;
    bool cut_short = sides[0]->cut_short || sides[1]->cut_short;
    for (int32_t goal = 0; goal < balance->goal_count; goal++) {
        double gap = sides[0]->goals[goal] - sides[1]->goals[goal];
        if (isnan(gap)) continue;
        visit->differed |= gap != 0;
        add(&sums[goal_series(goal, SERIES_PLAIN)], gap);
        for (int side = 0; side < 2; side++) {
            const ForkResult *other = sides[1 - side];
            double gain = side ? -gap : gap;
            bool discounted = cut_short || (!balance->goals[goal].is_about_endings &&
                                            is_due_to_length(balance, sides[side], other, gain));
            add(&sums[goal_series(goal, SERIES_LEAD + side)], discounted ? 0 : gain);
            add(&sums[goal_series(goal, SERIES_FLOOR + side)], gain - other->forgone[goal]);
        }
    }
    add(&sums[end_series(balance, SERIES_LENGTH)], sides[0]->length - sides[1]->length);
    add(&sums[end_series(balance, SERIES_CUT_SHORT)], sides[0]->cut_short - sides[1]->cut_short);
    visit->samples++;
    visit->samples_cut_short += cut_short;
    Discord discords[2] = {{visit->contrast, 0, outcome_of(sides[0])},
                           {visit->contrast, 1, outcome_of(sides[1])}};
    if (fork_outcome_compare(&discords[0].outcome, &discords[1].outcome))
        g_array_append_vals(replay->discords, discords, 2);
}

static void sample(Replay *replay, Rollouts *rollouts, Decision decision, int32_t index,
                   int32_t pass) {
    Visit *visit = &replay->visits[index];
    const Contrast *contrast = visit->contrast;
    GoalSum *sums = replay->sums + (ptrdiff_t)index * series_count(replay->balance);
    const ForkResult *sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] =
            result_of(replay, rollouts, contrast->reading, contrast->responses[side], pass);
    if (!contrast_is_effect(contrast)) {
        sample_pair(replay, visit, sums, sides);
        return;
    }
    for (int32_t goal = 0; goal < replay->balance->goal_count; goal++) {
        double gap = 0;
        for (int32_t i = 0; i < decision.count; i++)
            gap += sides[0]->goals[goal] -
                   result_of(replay, rollouts, contrast->reading, decision.responses[i], pass)
                       ->goals[goal];
        if (!isnan(gap)) add(&sums[goal_series(goal, SERIES_PLAIN)], gap / decision.count);
    }
}

static void sample_pass(Replay *replay, Rollouts *rollouts, Decision decision, int32_t pass) {
    double lot = rollouts_lot(rollouts, pass);
    for (int32_t i = 0; i < decision.count; i++) replay->tried[i] = false;
    replay->tried[LIMIT_OFFERS] = false;
    for (guint i = 0; i < replay->due->len; i++) {
        int32_t index = g_array_index(replay->due, int32_t, i);
        const Visit *visit = &replay->visits[index];
        if (pass >= visit->first_pass && pass < visit->end_pass && lot < visit->share)
            sample(replay, rollouts, decision, index, pass);
    }
}

/* A habit begins where a game first offers its response. */
static bool is_due(const Replay *replay, Visit *visit) {
    if (visit->contrast->reading != AS_HABIT)
        return replay->places[visit->contrast->responses[1]] != NONE;
    bool first = visit->last_game != replay->game;
    visit->last_game = replay->game;
    return first;
}

static void at_decision(void *context, Rollouts *rollouts, Decision decision) {
    Replay *replay = context;
    if (decision.count < 2) return;
    for (int32_t i = 0; i < decision.count; i++) replay->places[decision.responses[i]] = i;
    int32_t first_pass = INT32_MAX, end_pass = 0;
    g_array_set_size(replay->due, 0);
    for (int32_t i = 0; i < decision.count; i++) {
        for (int32_t index = replay->first_visits[decision.responses[i]]; index != NONE;
             index = replay->visits[index].next) {
            Visit *visit = &replay->visits[index];
            if (!is_due(replay, visit)) continue;
            g_array_append_val(replay->due, index);
            first_pass = MIN(first_pass, visit->first_pass);
            end_pass = MAX(end_pass, visit->end_pass);
        }
    }
    for (int32_t pass = first_pass; pass < end_pass; pass++)
        sample_pass(replay, rollouts, decision, pass);
    for (int32_t i = 0; i < decision.count; i++) replay->places[decision.responses[i]] = NONE;
}

static void at_end(void *context, const double *goals G_GNUC_UNUSED) {
    ((Replay *)context)->game++;
}

static void replay_player(Replay *replay, Rollouts *rollouts, Visit *visits, int32_t count,
                          GoalSum *sums) {
    replay->visits = visits;
    replay->sums = sums;
    replay->game = 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t *first = &replay->first_visits[visits[i].contrast->responses[0]];
        visits[i].next = *first;
        *first = i;
    }
    rollouts_play(rollouts, visits->player, (Watcher){at_decision, at_end, replay});
    for (int32_t i = 0; i < count; i++)
        replay->first_visits[visits[i].contrast->responses[0]] = NONE;
}

static void enter_visit(const Visit *visit, const GoalSum *sums, int32_t series) {
    Contrast *contrast = visit->contrast;
    GoalSum *group = contrast->sums + (ptrdiff_t)visit->group * series;
    contrast->differed |= visit->differed;
    contrast->samples += visit->samples;
    contrast->samples_cut_short += visit->samples_cut_short;
    for (int32_t i = 0; i < series; i++) {
        group[i].sum += sums[i].sum;
        group[i].count += sums[i].count;
    }
}

/* These are whole numbers in sorted lists, so the order of the threads does not matter. */
static void enter_counts(Balance *balance, Replay *replay) {
    for (guint i = 0; i < replay->discords->len; i++) {
        const Discord *discord = &g_array_index(replay->discords, Discord, i);
        fork_outcome_entry(discord->contrast->outcomes, &discord->outcome)->alone[discord->side]++;
    }
    for (guint i = 0; i < replay->faults->len; i++) {
        const ForkOutcome *fault = &g_array_index(replay->faults, ForkOutcome, i);
        fork_outcome_entry(balance->faults, fault)->forks += fault->forks;
        balance->forks_cut_short += fault->forks;
    }
    balance->forks += replay->forks;
    replay->forks = 0;
    g_array_set_size(replay->discords, 0);
    g_array_set_size(replay->faults, 0);
}

/* Does the visits of the next few players, and returns how many those were. Sums are added in the
 * order of the visits, whichever thread made them. */
static size_t replay_some(Sampler *sampler, Visit *visits, size_t left) {
    size_t starts[PLAYERS_AT_ONCE + 1] = {0}, end = 0;
    size_t series = (size_t)series_count(sampler->balance);
    int players = 0;
    while (players < PLAYERS_AT_ONCE && end < left) {
        while (end < left && visits[end].player == visits[starts[players]].player) end++;
        starts[++players] = end;
    }
    g_autofree GoalSum *sums = g_new0(GoalSum, end * series);
#pragma omp parallel for schedule(dynamic) num_threads(sampler->threads.count)
    for (int i = 0; i < players; i++) {
        int thread = omp_get_thread_num();
        replay_player(&sampler->replays[thread], sampler->threads.each[thread], visits + starts[i],
                      (int32_t)(starts[i + 1] - starts[i]), sums + starts[i] * series);
    }
    for (size_t i = 0; i < end; i++) enter_visit(&visits[i], sums + i * series, (int32_t)series);
    for (int i = 0; i < sampler->threads.count; i++)
        enter_counts(sampler->balance, &sampler->replays[i]);
    return end;
}

static void plan_visits(const DecisionPoint *point, int64_t from, int64_t to, GArray *visits) {
    int64_t players = point->players->len;
    for (int64_t at = from; at < MIN(to, from + players); at++) {
        int64_t place = at % players;
        Visit visit = {.player = g_array_index(point->players, int64_t, place),
                       .contrast = point->contrast,
                       .group = (int32_t)(place % WORTH_GROUPS),
                       .first_pass = (int32_t)(at / players),
                       .end_pass = (int32_t)((to - 1 - place) / players + 1),
                       .share = (double)players / (double)point->decisions};
        g_array_append_val(visits, visit);
    }
}

static int by_player(const void *one, const void *other) {
    int64_t a = ((const Visit *)one)->player, b = ((const Visit *)other)->player;
    return (a > b) - (a < b);
}

void sampler_take(Sampler *sampler, const GPtrArray *points, int64_t from, int64_t to,
                  double *spent, Progress *progress) {
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    for (guint i = 0; i < points->len; i++) plan_visits(points->pdata[i], from, to, visits);
    g_array_sort(visits, by_player);
    for (size_t done = 0; done < visits->len;) {
        done += replay_some(sampler, &g_array_index(visits, Visit, done), visits->len - done);
        *spent += (double)threads_take_steps(sampler->threads) / sampler->steps_per_game;
        progress_show(progress, MIN((int64_t)*spent, progress->total));
    }
}

Sampler *sampler_new(Balance *balance, Threads threads, double steps_per_game) {
    gsize responses = (gsize)catalog_count(balance->catalog, ITEM_RESPONSE);
    Sampler *sampler = g_new(Sampler, 1);
    *sampler = (Sampler){balance, threads, g_new(Replay, (gsize)threads.count), steps_per_game};
    for (int i = 0; i < threads.count; i++) {
        Replay *replay = &sampler->replays[i];
        *replay = (Replay){.balance = balance,
                           .first_visits = g_new(int32_t, responses),
                           .places = g_new(int32_t, responses),
                           .due = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                           .results = g_new(ForkResult, LIMIT_OFFERS + 1),
                           .discords = g_array_new(FALSE, FALSE, sizeof(Discord)),
                           .faults = g_array_new(FALSE, FALSE, sizeof(ForkOutcome))};
        for (gsize j = 0; j < responses; j++) replay->first_visits[j] = replay->places[j] = NONE;
    }
    return sampler;
}

void sampler_free(Sampler *sampler) {
    for (int i = 0; i < sampler->threads.count; i++) {
        Replay *replay = &sampler->replays[i];
        g_free(replay->first_visits);
        g_free(replay->places);
        g_free(replay->results);
        g_array_unref(replay->due);
        g_array_unref(replay->discords);
        g_array_unref(replay->faults);
    }
    g_free(sampler->replays);
    g_free(sampler);
}
