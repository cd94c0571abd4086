/* Each contrast has a fixed sequence of samples: the players who met it, in order, and then the
 * same players again with other luck, pass after pass. A round takes every open contrast to the
 * same point in its sequence, so a rare scene gets as many forks as a common one. Since sequences
 * start with the same players, one replay serves many contrasts, and one fork all those of its
 * menu. */
#include "experiments/balance/balancing.h"

#include "experiments/balance/find_decisions.h"
#include "experiments/run/progress.h"
#include "sim/jit/jit.h"

#include <math.h>
#include <omp.h>

enum {
    FIRST_SAMPLES = 64, /* each later round doubles them, up to the number of games */
    MOST_SAMPLES_AT_LEAST = 2048,
    PLAYERS_AT_ONCE = 256,
    NONE = -1,
};

/* A last round that adds less than this share of samples would settle little. */
#define LEAST_GROWTH 0.1

/* What one contrast wants of one player in a round. */
typedef struct {
    int64_t player;
    Contrast *contrast;
    int32_t group, first_pass, end_pass;
    int32_t next; /* the player's next visit with the same first response, or NONE */
    double share; /* of the decisions that are forked: about one for each player */
    bool differed;
} Visit;

/* One thread's notes on the player whom it is replaying. */
typedef struct {
    int32_t goal_count;
    Visit *visits;
    GoalSum *sums;         /* by visit, then goal */
    int32_t *first_visits; /* by response, or NONE */
    int32_t *places;       /* by response: where it is in the present decision, or NONE */
    GArray *due;           /* of int32_t: the visits that the present decision serves */
    double *results;       /* by place, then goal */
    bool tried[LIMIT_OFFERS];
} Desk;

typedef struct {
    Balance *balance;
    Crew crew;
    Desk *desks; /* along the crew */
    Decisions decisions;
    double spent; /* in games' worth */
    Progress progress;
} Study;

static double result_of(Desk *desk, Rollouts *rollouts, int32_t response, int32_t pass,
                        int32_t goal) {
    int32_t place = desk->places[response];
    double *results = desk->results + (ptrdiff_t)place * desk->goal_count;
    if (!desk->tried[place]) rollouts_try(rollouts, response, pass, results);
    desk->tried[place] = true;
    return results[goal];
}

static void sample(Desk *desk, Rollouts *rollouts, Decision decision, int32_t index, int32_t pass) {
    Visit *visit = &desk->visits[index];
    const int32_t *responses = visit->contrast->responses;
    Decision against = responses[0] == responses[1] ? decision : (Decision){responses + 1, 1};
    for (int32_t goal = 0; goal < desk->goal_count; goal++) {
        double own = result_of(desk, rollouts, responses[0], pass, goal), gap = 0;
        for (int32_t i = 0; i < against.count; i++)
            gap += own - result_of(desk, rollouts, against.responses[i], pass, goal);
        if (isnan(gap)) continue;
        GoalSum *sum = &desk->sums[(ptrdiff_t)index * desk->goal_count + goal];
        sum->sum += gap / against.count;
        sum->count++;
        visit->differed |= gap != 0;
    }
}

static void sample_pass(Desk *desk, Rollouts *rollouts, Decision decision, int32_t pass) {
    double lot = rollouts_lot(rollouts, pass);
    for (int32_t i = 0; i < decision.count; i++) desk->tried[i] = false;
    for (guint i = 0; i < desk->due->len; i++) {
        int32_t index = g_array_index(desk->due, int32_t, i);
        const Visit *visit = &desk->visits[index];
        if (pass >= visit->first_pass && pass < visit->end_pass && lot < visit->share)
            sample(desk, rollouts, decision, index, pass);
    }
}

static void at_decision(void *context, Rollouts *rollouts, Decision decision) {
    Desk *desk = context;
    if (decision.count < 2) return;
    for (int32_t i = 0; i < decision.count; i++) desk->places[decision.responses[i]] = i;
    int32_t first_pass = INT32_MAX, end_pass = 0;
    g_array_set_size(desk->due, 0);
    for (int32_t i = 0; i < decision.count; i++) {
        for (int32_t index = desk->first_visits[decision.responses[i]]; index != NONE;
             index = desk->visits[index].next) {
            const Visit *visit = &desk->visits[index];
            if (desk->places[visit->contrast->responses[1]] == NONE) continue;
            g_array_append_val(desk->due, index);
            first_pass = MIN(first_pass, visit->first_pass);
            end_pass = MAX(end_pass, visit->end_pass);
        }
    }
    for (int32_t pass = first_pass; pass < end_pass; pass++)
        sample_pass(desk, rollouts, decision, pass);
    for (int32_t i = 0; i < decision.count; i++) desk->places[decision.responses[i]] = NONE;
}

static void replay(Desk *desk, Rollouts *rollouts, Visit *visits, int32_t count, GoalSum *sums) {
    desk->visits = visits;
    desk->sums = sums;
    for (int32_t i = 0; i < count; i++) {
        int32_t *first = &desk->first_visits[visits[i].contrast->responses[0]];
        visits[i].next = *first;
        *first = i;
    }
    rollouts_play(rollouts, visits->player, (Watcher){at_decision, NULL, desk});
    for (int32_t i = 0; i < count; i++) desk->first_visits[visits[i].contrast->responses[0]] = NONE;
}

static void enter_visit(const Visit *visit, const GoalSum *sums, int32_t goal_count) {
    GoalSum *group = visit->contrast->sums + (ptrdiff_t)visit->group * goal_count;
    visit->contrast->differed |= visit->differed;
    for (int32_t goal = 0; goal < goal_count; goal++) {
        group[goal].sum += sums[goal].sum;
        group[goal].count += sums[goal].count;
    }
}

/* Does the visits of the next few players, and returns how many those were. Sums are added in the
 * order of the visits, whichever thread made them. */
static size_t replay_some(Study *study, Visit *visits, size_t left) {
    size_t starts[PLAYERS_AT_ONCE + 1] = {0}, end = 0, goals = (size_t)study->balance->goal_count;
    int players = 0;
    while (players < PLAYERS_AT_ONCE && end < left) {
        while (end < left && visits[end].player == visits[starts[players]].player) end++;
        starts[++players] = end;
    }
    g_autofree GoalSum *sums = g_new0(GoalSum, end * goals);
#pragma omp parallel for schedule(dynamic) num_threads(study->crew.threads)
    for (int i = 0; i < players; i++) {
        int thread = omp_get_thread_num();
        replay(&study->desks[thread], study->crew.scouts[thread], visits + starts[i],
               (int32_t)(starts[i + 1] - starts[i]), sums + starts[i] * goals);
    }
    for (size_t i = 0; i < end; i++) enter_visit(&visits[i], sums + i * goals, (int32_t)goals);

    Effort effort = crew_take_effort(study->crew);
    study->balance->forks += effort.forks;
    study->balance->forks_cut_short += effort.forks_cut_short;
    study->spent += (double)effort.steps / study->decisions.steps_per_game;
    progress_show(&study->progress, MIN((int64_t)study->spent, study->progress.total));
    return end;
}

/* For the samples from `from` up to `to` in its sequence. */
static void plan_visits(const DecisionPoint *decision_point, int64_t from, int64_t to,
                        GArray *visits) {
    int64_t players = decision_point->players->len;
    for (int64_t at = from; at < MIN(to, from + players); at++) {
        int64_t place = at % players;
        Visit visit = {.player = g_array_index(decision_point->players, int64_t, place),
                       .contrast = decision_point->contrast,
                       .group = (int32_t)(place % WORTH_GROUPS),
                       .first_pass = (int32_t)(at / players),
                       .end_pass = (int32_t)((to - 1 - place) / players + 1),
                       .share = (double)players / (double)decision_point->decisions};
        g_array_append_val(visits, visit);
    }
}

static int by_player(const void *one, const void *other) {
    int64_t a = ((const Visit *)one)->player, b = ((const Visit *)other)->player;
    return (a > b) - (a < b);
}

static void play_round(Study *study, const GPtrArray *open, int64_t from, int64_t to) {
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    for (guint i = 0; i < open->len; i++) plan_visits(open->pdata[i], from, to, visits);
    g_array_sort(visits, by_player);
    for (size_t done = 0; done < visits->len;)
        done += replay_some(study, &g_array_index(visits, Visit, done), visits->len - done);
#pragma omp parallel for schedule(dynamic) num_threads(study->crew.threads)
    for (guint i = 0; i < open->len; i++) {
        Contrast *contrast = ((const DecisionPoint *)open->pdata[i])->contrast;
        if (contrast->responses[0] != contrast->responses[1])
            contrast_judge(study->balance, contrast);
    }
    balance_judge(study->balance);
    study->balance->rounds++;
}

/* Returns how many responses take part: the cost of a round goes by that. */
static int32_t keep_open(const Balance *balance, GPtrArray *open) {
    g_autofree bool *forked = g_new0(bool, (gsize)catalog_count(balance->catalog, ITEM_RESPONSE));
    int32_t count = 0;
    guint kept = 0;
    for (guint i = 0; i < open->len; i++) {
        const Contrast *contrast = ((const DecisionPoint *)open->pdata[i])->contrast;
        if (balance->rounds && !contrast_is_open(balance, contrast)) continue;
        open->pdata[kept++] = open->pdata[i];
        for (int side = 0; side < 2; side++) {
            count += !forked[contrast->responses[side]];
            forked[contrast->responses[side]] = true;
        }
    }
    g_ptr_array_set_size(open, (gint)kept);
    return count;
}

static void play_rounds(Study *study, double budget) {
    Balance *balance = study->balance;
    int64_t most = CLAMP(balance->games, MOST_SAMPLES_AT_LEAST, INT32_MAX);
    balance->looks = 1;
    for (int64_t samples = FIRST_SAMPLES; samples < most; samples *= 2) balance->looks++;

    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < study->decisions.each->len; i++)
        g_ptr_array_add(open, &g_array_index(study->decisions.each, DecisionPoint, i));
    study->progress = progress_begin((int64_t)budget, "games' worth of forks at most");
    double price = 0; /* of one sample of one response, in the last round */
    for (int64_t from = 0; from < most && balance->rounds < balance->looks;) {
        int32_t responses = keep_open(balance, open);
        if (!responses) break;
        double more = from ? (double)MIN(from, most - from) : FIRST_SAMPLES, before = study->spent;
        if (from) more = MIN(more, floor((budget - before) / (price * responses)));
        if (more < LEAST_GROWTH * (double)from) break;
        play_round(study, open, from, from + (int64_t)more);
        price = (study->spent - before) / (more * responses);
        from += (int64_t)more;
    }
    progress_end(&study->progress);
}

static Desk desk_new(const Balance *balance) {
    gsize responses = (gsize)catalog_count(balance->catalog, ITEM_RESPONSE);
    Desk desk = {.goal_count = balance->goal_count,
                 .first_visits = g_new(int32_t, responses),
                 .places = g_new(int32_t, responses),
                 .due = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                 .results = g_new(double, (gsize)balance->goal_count *LIMIT_OFFERS)};
    for (gsize i = 0; i < responses; i++) desk.first_visits[i] = desk.places[i] = NONE;
    return desk;
}

static void desk_clear(Desk *desk) {
    g_free(desk->first_visits);
    g_free(desk->places);
    g_array_unref(desk->due);
    g_free(desk->results);
}

bool balancing_run(Balance *balance, const Content *content, double budget, int threads,
                   GError **error) {
    g_autoptr(Jit) jit = jit_new(content->program);
    if (!threads) threads = omp_get_max_threads();
    Study study = {.balance = balance,
                   .crew = {g_new(Rollouts *, (gsize)threads), threads},
                   .desks = g_new(Desk, (gsize)threads)};
    for (int i = 0; i < threads; i++) {
        study.crew.scouts[i] = rollouts_new(content->program, content->options, content->chooser,
                                            jit, balance->horizon < 0 ? NEVER : balance->horizon);
        study.desks[i] = desk_new(balance);
    }
    bool sound = decisions_find(&study.decisions, balance, content->options, study.crew, error);
    if (sound) play_rounds(&study, budget);
    for (int i = 0; i < threads; i++) {
        rollouts_free(study.crew.scouts[i]);
        desk_clear(&study.desks[i]);
    }
    g_free((void *)study.crew.scouts);
    g_free(study.desks);
    decisions_clear(&study.decisions);
    return sound;
}
