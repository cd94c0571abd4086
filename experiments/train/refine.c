/* Improves a policy by rollout policy iteration. One decision of each game is forked, and its other
 * responses are played out with the same dice. Rules are fitted to what those gained, by sequential
 * covering, and are kept if they also gain on new games. */
#include "experiments/train/search.h"
#include "model/util/sort.h"
#include "sim/players/chooser.h"

enum {
    MOST_TRIED = 8, /* offers at one decision */
    BINS = 256,
    GAMES_AT_ONCE = 64,
    MOST_SAMPLES = 1 << 16,
    RULES_IN_A_ROUND = 12,
    MOST_ROUNDS = 40,
    PATIENCE = 3, /* rounds that gain nothing */
};

#define TIE_SHARE 0.001 /* of the mean difference between responses */
#define EVIDENCE 2.5    /* standard errors that a rule, or one of its tests, must show */

typedef struct {
    int32_t count; /* 0 for a game with no decision */
    int32_t responses[MOST_TRIED];
    double values[MOST_TRIED];
    double present; /* the value under the rules so far */
    double weight;  /* the decisions that it stands for */
} Sample;

typedef struct {
    Practice *practice;
    int32_t count, width; /* samples, and features of each */
    Sample *samples;
    double *readings; /* by sample, then feature */
    uint8_t *bins;    /* likewise: the last of the feature's edges that the reading reaches */
    double *edges;    /* by feature, then bin */
    const Policy *behaviour; /* NULL, or it leads half of the games to their decisions */
    /* What a change that gains nothing is charged. It is 0 unless the last rules failed. Then it
     * keeps a rule to where it gains, since a choice that is harmless once may be ruinous always.
     */
    double tie_cost;
} Samples;

static void sample_game(Samples *all, const Policy *policy, int32_t index, int64_t number) {
    Practice *practice = all->practice;
    Seat *seat = practice_begin(practice, number);
    Game *game = seat->game;
    uint64_t key = mix(key_of_game(practice->seed, number));
    uint32_t decisions = 0;
    int32_t rule;
    const Policy *leader = all->behaviour && number % 2 ? all->behaviour : policy;
    while (seat_next_menu(seat)) {
        int32_t position = policy_pick(leader, game, &rule);
        /* Reservoir sampling leaves each of the game's decisions equally likely to be saved. */
        decisions += game->state.offer_count > 1;
        if (game->state.offer_count > 1 && key_below(mix(key + decisions), decisions) == 0)
            game_copy(seat->saved, game);
        seat_choose(seat, position);
    }
    Sample *sample = &all->samples[index];
    *sample = (Sample){.present = practice_goal(practice, seat), .weight = decisions};
    if (!decisions) return;
    game_copy(game, seat->saved);
    int32_t taken = policy_pick(policy, game, &rule);
    if (leader != policy) {
        seat_choose(seat, taken);
        sample->present = practice_finish(practice, seat, policy, NULL);
    }
    int32_t offers = seat->saved->state.offer_count;
    int32_t start = (int32_t)key_below(key, (uint32_t)offers);
    for (; sample->count < MIN(offers, MOST_TRIED); sample->count++) {
        int32_t position = (start + sample->count) % offers;
        sample->responses[sample->count] = response_at(seat->saved, position);
        sample->values[sample->count] = sample->present;
        if (position == taken) continue;
        game_copy(game, seat->saved);
        seat_choose(seat, position);
        sample->values[sample->count] = practice_finish(practice, seat, policy, NULL);
    }
    game_copy(game, seat->saved);
    for (int32_t i = 0; i < all->width; i++)
        all->readings[(ptrdiff_t)index * all->width + i] =
            read_feature(game, g_array_index(practice->features, int32_t, i));
}

static int by_size(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

/* To three digits, or a whole number, since a designer will read it. */
static double rounded(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(value) >= 100) return round(value);
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.3g", value), NULL);
}

/* The edges are the feature's values or, if it has too many, quantiles of them. */
static void bin_feature(Samples *all, int32_t feature) {
    g_autofree double *sorted = g_new0(double, (gsize)all->count + 1);
    double *edges = all->edges + (ptrdiff_t)feature * BINS;
    int64_t count = 0, distinct = 0;
    for (int32_t i = 0; i < all->count; i++) {
        double reading = all->readings[(ptrdiff_t)i * all->width + feature];
        if (all->samples[i].count && !isnan(reading)) sorted[count++] = reading;
    }
    sort_stably(sorted, (size_t)count, sizeof(double), by_size);
    for (int64_t i = 0; i < count; i++) distinct += !i || sorted[i] > sorted[i - 1];
    int32_t used = 1;
    edges[0] = -(double)INFINITY;
    for (int64_t i = 1; i < count && used < BINS; i++) {
        if (sorted[i] == sorted[i - 1] || (distinct > BINS && i * BINS < used * count)) continue;
        double edge = rounded(sorted[i]);
        if (edge > sorted[i] || edge <= sorted[i - 1]) edge = distinct > BINS ? edge : sorted[i];
        if (edge > edges[used - 1]) edges[used++] = edge;
    }
    while (used < BINS) edges[used++] = INFINITY;
    for (int32_t i = 0; i < all->count; i++) {
        ptrdiff_t at = (ptrdiff_t)i * all->width + feature;
        int32_t bin = 0;
        for (int32_t step = BINS / 2; step; step /= 2)
            if (all->readings[at] >= edges[bin + step]) bin += step;
        all->bins[at] = (uint8_t)bin;
    }
}

/* What taking a response would gain, over some samples. */
typedef struct {
    double sum, squares;
} Total;

static void total_add(Total *total, double sum, double squares) {
    total->sum += sum;
    total->squares += squares;
}

/* A rule being fitted. Its tests name features by their place among the samples' features. */
typedef struct {
    GArray *tries; /* of int32_t: a sample times MOST_TRIED, plus the response's place in it */
    PolicyRule rule;
    double gain; /* 0 unless there is evidence of it */
    bool is_stale;
} Candidate;

static bool covers(const Samples *all, const PolicyRule *rule, int32_t sample) {
    for (const PolicyTest *test = rule->tests; test < rule->tests + rule->test_count; test++)
        if ((all->readings[(ptrdiff_t)sample * all->width + test->feature] < test->threshold) !=
            test->below)
            return false;
    return true;
}

/* Sums the gains that the rule covers, in all and by feature and bin. */
static Total sum_gains(const Samples *all, const Candidate *candidate, Total *binned) {
    Total total = {0};
    for (guint i = 0; i < candidate->tries->len; i++) {
        int32_t try = g_array_index(candidate->tries, int32_t, i), index = try / MOST_TRIED;
        const Sample *sample = &all->samples[index];
        double gain = sample->weight * (sample->values[try % MOST_TRIED] - sample->present);
        if (gain == 0) gain = -all->tie_cost;
        if (gain == 0 || !covers(all, &candidate->rule, index)) continue;
        total_add(&total, gain, gain * gain);
        for (int32_t f = 0; f < all->width; f++)
            total_add(&binned[f * BINS + all->bins[(ptrdiff_t)index * all->width + f]], gain,
                      gain * gain);
    }
    return total;
}

/* Adds the test that shuts out the most loss, if any surely does. Ties go to the first feature. */
static bool add_test(const Samples *all, PolicyRule *rule, Total total, const Total *binned) {
    double worst = 0;
    for (int32_t f = 0; f < all->width; f++) {
        Total under = {0};
        for (int32_t bin = 1; bin < BINS; bin++) {
            Total last = binned[f * BINS + bin - 1];
            if (last.squares == 0) continue;
            total_add(&under, last.sum, last.squares);
            Total over = {total.sum - under.sum, fmax(total.squares - under.squares, 0)};
            for (int below = 0; below < 2 && isfinite(all->edges[f * BINS + bin]); below++) {
                Total out = below ? over : under;
                if (out.sum >= worst - 1e-9 * sqrt(total.squares) ||
                    out.sum > -EVIDENCE * sqrt(out.squares))
                    continue;
                worst = out.sum;
                rule->tests[rule->test_count] = (PolicyTest){f, below, all->edges[f * BINS + bin]};
            }
        }
    }
    rule->test_count += worst < 0;
    return worst < 0;
}

static void fit(const Samples *all, Candidate *candidate) {
    PolicyRule *rule = &candidate->rule;
    rule->test_count = 0;
    candidate->is_stale = false;
    for (;;) {
        g_autofree Total *binned = g_new0(Total, (gsize)all->width * BINS + 1);
        Total total = sum_gains(all, candidate, binned);
        candidate->gain = total.sum > EVIDENCE * sqrt(total.squares) ? total.sum : 0;
        if (rule->test_count == MOST_TESTS || !add_test(all, rule, total, binned)) return;
    }
}

/* Has the samples take the rule, and gives it with the program's numbers for its features. */
static PolicyRule adopt(Samples *all, Candidate *candidates, const Candidate *chosen) {
    for (guint i = 0; i < chosen->tries->len; i++) {
        int32_t try = g_array_index(chosen->tries, int32_t, i);
        Sample *sample = &all->samples[try / MOST_TRIED];
        if (!covers(all, &chosen->rule, try / MOST_TRIED)) continue;
        sample->present = sample->values[try % MOST_TRIED];
        for (int32_t k = 0; k < sample->count; k++)
            candidates[sample->responses[k]].is_stale = true;
    }
    PolicyRule rule = chosen->rule;
    for (PolicyTest *test = rule.tests; test < rule.tests + rule.test_count; test++)
        test->feature = g_array_index(all->practice->features, int32_t, test->feature);
    return rule;
}

/* Gives the number of rules, each of which is meant to stand above those before it. */
static int32_t propose(Samples *all, int32_t responses, PolicyRule *rules) {
    g_autofree Candidate *candidates = g_new0(Candidate, (gsize)responses + 1);
    for (int32_t i = 0; i < responses; i++)
        candidates[i] =
            (Candidate){g_array_new(FALSE, FALSE, sizeof(int32_t)), {.response = i}, 0, false};
    for (int32_t try = 0; try < all->count * MOST_TRIED; try++) {
        const Sample *sample = &all->samples[try / MOST_TRIED];
        if (try % MOST_TRIED >= sample->count) continue;
        Candidate *candidate = &candidates[sample->responses[try % MOST_TRIED]];
        g_array_append_val(candidate->tries, try);
        candidate->is_stale = true;
    }
    int32_t count = 0;
    while (count < RULES_IN_A_ROUND) {
#pragma omp parallel for schedule(dynamic) num_threads(all->practice->threads)
        for (int32_t i = 0; i < responses; i++)
            if (candidates[i].is_stale) fit(all, &candidates[i]);
        const Candidate *best = candidates;
        for (int32_t i = 1; i < responses; i++)
            if (candidates[i].gain > best->gain) best = &candidates[i];
        if (!(best->gain > 0)) break;
        rules[count++] = adopt(all, candidates, best);
    }
    for (int32_t i = 0; i < responses; i++) g_array_unref(candidates[i].tries);
    return count;
}

static int32_t find_rules(Practice *practice, const Policy *policy, const Policy *behaviour,
                          int32_t games, int64_t until, double *edges, PolicyRule *rules) {
    gsize width = practice->features->len, room = (gsize)games + GAMES_AT_ONCE;
    g_autofree Sample *samples = g_new0(Sample, room);
    g_autofree double *readings = g_new0(double, room *width + 1);
    g_autofree uint8_t *bins = g_new0(uint8_t, room * width + 1);
    Samples all = {practice, 0, (int32_t)width, samples, readings, bins, edges, behaviour, 0};
    while (all.count < games && practice_spent(practice) < until) {
        int32_t block = MIN(GAMES_AT_ONCE + all.count / 8, (int32_t)room - all.count);
        int64_t first = practice_deal(practice, block);
#pragma omp parallel for schedule(dynamic, 4) num_threads(practice->threads)
        for (int32_t i = 0; i < block; i++) sample_game(&all, policy, all.count + i, first + i);
        all.count += block;
    }
#pragma omp parallel for schedule(dynamic) num_threads(practice->threads)
    for (int32_t i = 0; i < all.width; i++) bin_feature(&all, i);
    for (int32_t i = 0; behaviour && i < all.count; i++)
        for (int32_t k = 0; k < samples[i].count; k++)
            all.tie_cost += TIE_SHARE * fabs(samples[i].values[k] - samples[i].present) / all.count;
    return propose(&all, policy->response_count, rules);
}

/* Changes to a policy, tried on the same new games. `*policy` is the best so far. */
typedef struct {
    Practice *practice;
    Policy **policy;
    const Benchmark *before;
    double gain; /* of the best */
    int64_t until;
} Contest;

static bool enter(Contest *contest, const Policy *other) {
    Gain gain = benchmark_try(contest->practice, contest->before, other, -contest->gain);
    if (gain.mean <= contest->gain || gain.mean < gain.error) return false;
    contest->gain = gain.mean;
    policy_replace(contest->policy, policy_copy(other));
    return true;
}

/* A rule may pay only with those that follow it: "always roll" needs "bank at 20". So each is
 * tried with all before it, and also with only those that were kept. */
static void try_rules(Contest *contest, const PolicyRule *rules, int32_t count) {
    g_autoptr(Policy) all = policy_copy(*contest->policy);
    for (int32_t i = 0; i < count && policy_length(all) < MOST_RULES; i++) {
        if (i > 1 && practice_spent(contest->practice) >= contest->until) return;
        g_autoptr(Policy) kept = policy_copy(*contest->policy);
        policy_insert(kept, 0, rules[i]);
        policy_insert(all, 0, rules[i]);
        enter(contest, kept);
        if (policy_length(kept) < policy_length(all)) enter(contest, all);
    }
}

/* Moves a threshold by so many of its feature's edges. Returns whether that gained. */
static bool try_moving(Contest *contest, const double *edges, int32_t rule, int32_t which,
                       int32_t step) {
    g_autoptr(Policy) moved = policy_copy(*contest->policy);
    PolicyTest *test = &g_array_index(moved->rules, PolicyRule, rule).tests[which];
    for (guint i = 0; g_array_index(contest->practice->features, int32_t, i) != test->feature; i++)
        edges += BINS;
    int32_t bin = 0;
    while (bin < BINS - 1 && edges[bin] < test->threshold) bin++;
    bin += step > 0 && edges[bin] > test->threshold ? step - 1 : step;
    if (bin < 0 || bin >= BINS || !isfinite(edges[bin]) ||
        practice_spent(contest->practice) >= contest->until)
        return false;
    test->threshold = edges[bin];
    return enter(contest, moved);
}

/* A fork changes one decision and a rule changes many, so a fitted threshold can overshoot. A line
 * search mends that, with steps that double while they gain. */
static void try_thresholds(Contest *contest, const double *edges) {
    for (int32_t rule = 0; rule < policy_length(*contest->policy); rule++)
        for (int32_t i = 0; i < policy_rule(*contest->policy, rule)->test_count; i++)
            for (int32_t way = -1; way <= 1; way += 2)
                for (int32_t step = way; try_moving(contest, edges, rule, i, step);) step *= 2;
}

void refine(Practice *practice, Policy **policy, int64_t until) {
    int32_t games = MIN(4 * practice->trial_games, MOST_SAMPLES / 8);
    int64_t most_in_a_round = (until - practice_spent(practice)) / 4;
    g_autofree double *edges = g_new0(double, (gsize)practice->features->len *BINS + 1);
    g_autoptr(Policy) behaviour = NULL;
    for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < PATIENCE; round++) {
        int64_t spent = practice_spent(practice);
        if (spent >= until) return;
        PolicyRule rules[RULES_IN_A_ROUND];
        int32_t count = find_rules(practice, *policy, behaviour, games,
                                   MIN(until, spent + most_in_a_round), edges, rules);
        g_autoptr(Benchmark) before = benchmark_new(practice, *policy);
        for (int32_t i = policy_length(*policy) - 1; i >= 0; i--)
            if (!before->used[i] && policy_rule(*policy, i)->test_count) policy_remove(*policy, i);
        Contest contest = {practice, policy, before, 0, until};
        try_rules(&contest, rules, count);
        contest.until = MIN(until, practice_spent(practice) + most_in_a_round / 2);
        try_thresholds(&contest, edges);
        idle = contest.gain > practice_tolerance(practice, before->mean) ? 0 : idle + 1;
        /* Rules that failed may have led to states that no sample covered, so the next round looks
         * where they lead. */
        policy_replace(&behaviour, idle && count ? policy_copy(*policy) : NULL);
        for (int32_t i = 0; behaviour && i < count; i++) policy_insert(behaviour, 0, rules[i]);
        if (idle) games = MIN(2 * games, MOST_SAMPLES);
    }
}
