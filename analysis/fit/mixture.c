/* Fits the mixture by expectation maximisation (EM). Which persona a player is, and which reading a
 * row has, are the hidden values. Odds have a gamma prior, and are updated by the minorisation step
 * of Caron and Doucet (2012). The number of personas is chosen by cross-validation over players,
 * and resampling is the Bayesian bootstrap over players. */
#include "analysis/fit/mixture.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { FOLDS = 5, STARTS = 3, MOST_STEPS = 150, FEWEST_PLAYERS_EACH = 5 };

/* Shrinkage: each response counts as chosen this many times more than it was. */
#define PRIOR_CHOICES 1.0
#define SLIGHT_PRIOR_CHOICES 1e-4
/* EM stops when a step adds less than this to the log likelihood of all players together. */
#define SETTLED 0.01
/* Standard errors by which more personas must beat fewer. */
#define CLEAR_GAIN 2.0

/* One fitting problem, with room to work. */
typedef struct {
    const Evidence *evidence;
    double *player_weights; /* 0 for a player who is held out */
    double *prior_choices;  /* by persona and then response */
    double prior_rate;
    bool adapts_prior; /* each persona has the prior that best explains it, in place of those two */

    double *totals;      /* by list of offers and then persona: the sum of the odds */
    double *chances;     /* by case and then persona */
    double *log_chances; /* the same */
    double *case_counts; /* the same: rows that are expected to be that persona's */
    double persona_counts[LIMIT_PERSONAS];
    double *log_likelihoods; /* by player */
} Problem;

static Problem *problem_new(const Evidence *evidence, int32_t count, double prior_choices) {
    gsize personas = (gsize)count, cases = evidence->cases->len * personas;
    gsize odds = personas * (gsize)evidence->response_count;
    Problem *problem = g_new(Problem, 1);
    *problem = (Problem){.evidence = evidence,
                         .player_weights = g_new(double, evidence->players->len),
                         .prior_choices = g_new(double, odds),
                         .prior_rate = prior_choices,
                         .totals = g_new0(double, evidence->lists->lists->len *personas),
                         .chances = g_new0(double, cases),
                         .log_chances = g_new0(double, cases),
                         .case_counts = g_new0(double, cases),
                         .log_likelihoods = g_new0(double, evidence->players->len)};
    for (guint i = 0; i < evidence->players->len; i++) problem->player_weights[i] = 1;
    for (gsize i = 0; i < odds; i++) problem->prior_choices[i] = prior_choices;
    return problem;
}

static void problem_free(Problem *problem) {
    g_free(problem->player_weights);
    g_free(problem->prior_choices);
    g_free(problem->totals);
    g_free(problem->chances);
    g_free(problem->log_chances);
    g_free(problem->case_counts);
    g_free(problem->log_likelihoods);
    g_free(problem);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

static Mixture *mixture_new(int32_t count, int32_t response_count) {
    gsize size = (gsize)count * (gsize)response_count;
    Mixture *mixture = g_new(Mixture, 1);
    *mixture = (Mixture){count, response_count, .odds = g_new(double, size + 1)};
    for (int32_t k = 0; k < count; k++) mixture->shares[k] = 1.0 / count;
    for (gsize i = 0; i < size; i++) mixture->odds[i] = 1;
    return mixture;
}

Mixture *mixture_even(int32_t response_count) { return mixture_new(1, response_count); }

static Mixture *mixture_copy(const Mixture *mixture) {
    Mixture *copy = g_memdup2(mixture, sizeof *mixture);
    copy->odds = g_memdup2(mixture->odds,
                           (gsize)mixture->count * (gsize)mixture->response_count * sizeof(double));
    return copy;
}

void mixture_free(Mixture *mixture) {
    if (mixture) g_free(mixture->odds);
    g_free(mixture);
}

static size_t cell(const Mixture *mixture, size_t row, int32_t persona) {
    return row * (size_t)mixture->count + (size_t)persona;
}

static double chance_of(const Problem *problem, const Mixture *mixture, int32_t persona,
                        Reading reading) {
    return reading.prior * mixture_odds(mixture, persona)[reading.chosen] /
           problem->totals[cell(mixture, (size_t)reading.offers, persona)];
}

static void find_chances(Problem *problem, const Mixture *mixture, int32_t persona) {
    const Evidence *evidence = problem->evidence;
    const double *odds = mixture_odds(mixture, persona);
    for (guint i = 0; i < evidence->lists->lists->len; i++) {
        OfferList list = offer_lists_at(evidence->lists, (int32_t)i);
        double total = 0;
        for (int32_t j = 0; j < list.count; j++) total += odds[list.responses[j]];
        problem->totals[cell(mixture, i, persona)] = total;
    }
    for (guint i = 0; i < evidence->cases->len; i++) {
        const GArray *readings = evidence->cases->pdata[i];
        double chance = 0;
        for (guint j = 0; j < readings->len; j++)
            chance += chance_of(problem, mixture, persona, g_array_index(readings, Reading, j));
        problem->chances[cell(mixture, i, persona)] = chance;
        problem->log_chances[cell(mixture, i, persona)] = log(chance);
        problem->case_counts[cell(mixture, i, persona)] = 0;
    }
    problem->persona_counts[persona] = 0;
}

/* Shares one player's rows among the personas, and returns the player's log likelihood. No player
 * counts for more than `most_rows` rows in deciding who they are. */
static double share_out(Problem *problem, const Mixture *mixture, guint player, double most_rows) {
    const GArray *rows = problem->evidence->players->pdata[player];
    double scores[LIMIT_PERSONAS] = {0}, best = -(double)INFINITY, sum = 0;
    for (guint i = 0; i < rows->len; i++) {
        size_t row = (size_t)g_array_index(rows, int32_t, i);
        for (int32_t k = 0; k < mixture->count; k++)
            scores[k] += problem->log_chances[cell(mixture, row, k)];
    }
    for (int32_t k = 0; k < mixture->count; k++) {
        scores[k] = scores[k] * fmin(1, most_rows / rows->len) + log(mixture->shares[k]);
        best = fmax(best, scores[k]);
    }
    for (int32_t k = 0; k < mixture->count; k++) sum += scores[k] = exp(scores[k] - best);
    for (int32_t k = 0; k < mixture->count; k++) {
        scores[k] *= problem->player_weights[player] / sum;
        problem->persona_counts[k] += scores[k];
    }
    for (guint i = 0; i < rows->len; i++) {
        size_t row = (size_t)g_array_index(rows, int32_t, i);
        for (int32_t k = 0; k < mixture->count; k++)
            problem->case_counts[cell(mixture, row, k)] += scores[k];
    }
    return best + log(sum);
}

/* The E step. Returns the weighted log likelihood. */
static double expect(Problem *problem, const Mixture *mixture, double most_rows) {
    for (int32_t k = 0; k < mixture->count; k++) find_chances(problem, mixture, k);
    double total = 0;
    for (guint i = 0; i < problem->evidence->players->len; i++) {
        problem->log_likelihoods[i] = share_out(problem, mixture, i, most_rows);
        total += problem->player_weights[i] * problem->log_likelihoods[i];
    }
    return total;
}

/* Empirical Bayes: the prior choices, from 1/3 to 81, under which the counts are likeliest when
 * they are taken as negative binomial. */
static double likeliest_prior(const double *chosen, const double *exposure, gsize responses) {
    double best = 0, best_score = -(double)INFINITY;
    for (int power = -1; power <= 4; power++) {
        double prior = pow(3, power), each = prior * log(prior) - lgamma(prior), score = 0;
        for (gsize r = 0; r < responses; r++)
            if (exposure[r] > 0)
                score += each + lgamma(prior + chosen[r]) -
                         (prior + chosen[r]) * log(prior + exposure[r]);
        if (score <= best_score) continue;
        best_score = score;
        best = prior;
    }
    return best;
}

/* A response's odds become the times that it was chosen over its exposure, to which each menu that
 * offered it adds 1 over the sum of the odds on that menu. */
static void update_odds(const Problem *problem, Mixture *mixture, int32_t persona) {
    const Evidence *evidence = problem->evidence;
    gsize responses = (gsize)mixture->response_count;
    g_autofree double *chosen = g_new0(double, responses), *exposure = g_new0(double, responses);
    g_autofree double *shown = g_new0(double, evidence->lists->lists->len);
    for (guint i = 0; i < evidence->cases->len; i++) {
        const GArray *readings = evidence->cases->pdata[i];
        size_t at = cell(mixture, i, persona);
        for (guint j = 0; j < readings->len; j++) {
            Reading reading = g_array_index(readings, Reading, j);
            double rows = problem->case_counts[at] * chance_of(problem, mixture, persona, reading) /
                          problem->chances[at];
            chosen[reading.chosen] += rows;
            shown[reading.offers] += rows;
        }
    }
    for (guint i = 0; i < evidence->lists->lists->len; i++) {
        OfferList list = offer_lists_at(evidence->lists, (int32_t)i);
        for (int32_t j = 0; j < list.count; j++)
            exposure[list.responses[j]] += shown[i] / problem->totals[cell(mixture, i, persona)];
    }
    const double *prior = problem->prior_choices + (gsize)persona * responses;
    double own = problem->adapts_prior ? likeliest_prior(chosen, exposure, responses) : 0;
    for (gsize r = 0; r < responses; r++)
        mixture_odds(mixture, persona)[r] =
            own > 0 ? (own + chosen[r]) / (own + exposure[r])
                    : (prior[r] + chosen[r]) / (problem->prior_rate + exposure[r]);
}

/* The M step. Each persona has half a player to begin with, so that no share is 0. */
static void maximise(const Problem *problem, Mixture *mixture) {
    double total = 0;
    for (int32_t k = 0; k < mixture->count; k++) total += problem->persona_counts[k] + 0.5;
    for (int32_t k = 0; k < mixture->count; k++) {
        mixture->shares[k] = (problem->persona_counts[k] + 0.5) / total;
        update_odds(problem, mixture, k);
    }
}

/* Returns the log likelihood, and leaves each player's in the problem. */
static double settle(Problem *problem, Mixture *mixture) {
    double before = expect(problem, mixture, INFINITY);
    for (int step = 0; step < MOST_STEPS; step++) {
        maximise(problem, mixture);
        double after = expect(problem, mixture, INFINITY);
        bool settled = fabs(after - before) < SETTLED;
        before = after;
        if (settled) break;
    }
    return before;
}

static GRand *rand_new(uint64_t seed) {
    return g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32)}, 2);
}

/* With long logs, the first guess at who is who would confirm itself. So players at first count for
 * a few rows each, and then for ever more (deterministic annealing). */
static Mixture *start_at_random(Problem *problem, int32_t count, GRand *rand) {
    Mixture *mixture = mixture_new(count, problem->evidence->response_count);
    if (count == 1) return mixture;
    for (gsize i = 0; i < (gsize)count * (gsize)mixture->response_count; i++)
        mixture->odds[i] = exp(g_rand_double_range(rand, -1, 1));
    for (int step = 0; step < 10; step++) {
        expect(problem, mixture, 10 * pow(1.4, step));
        maximise(problem, mixture);
    }
    return mixture;
}

static Mixture *best_of_starts(Problem *problem, int32_t count, int starts, uint64_t seed) {
    g_autoptr(GRand) rand = rand_new(seed);
    Mixture *best = start_at_random(problem, count, rand);
    double best_score = settle(problem, best);
    for (int start = 1; start < starts && count > 1; start++) {
        g_autoptr(Mixture) next = start_at_random(problem, count, rand);
        double score = settle(problem, next);
        if (score <= best_score) continue;
        best_score = score;
        mixture_free(best);
        best = g_steal_pointer(&next);
    }
    return best;
}

Mixture *mixture_fit(const Evidence *evidence, int32_t count, uint64_t seed) {
    g_autoptr(Problem) problem = problem_new(evidence, count, PRIOR_CHOICES);
    g_autoptr(Mixture) best = best_of_starts(problem, count, 3 * STARTS, seed);
    Mixture *sorted = mixture_copy(best);
    for (int32_t k = 0; k < count; k++) {
        int32_t rank = 0;
        for (int32_t j = 0; j < count; j++)
            rank +=
                best->shares[j] > best->shares[k] || (best->shares[j] == best->shares[k] && j < k);
        sorted->shares[rank] = best->shares[k];
        memcpy(mixture_odds(sorted, rank), mixture_odds(best, k),
               (size_t)best->response_count * sizeof(double));
    }
    return sorted;
}

/* Each player's log likelihood under a fit that was made without them. The caller frees it.
 * Splitting players up shrinks their odds more, and extra personas could win for that alone. So
 * here each persona ends with as much shrinkage as suits it. */
static double *held_out_scores(const Evidence *evidence, int32_t count, uint64_t seed) {
    guint players = evidence->players->len;
    double *scores = g_new0(double, players);
    g_autoptr(Problem) problem = problem_new(evidence, count, PRIOR_CHOICES);
    for (guint fold = 0; fold < FOLDS; fold++) {
        for (guint i = 0; i < players; i++) problem->player_weights[i] = i % FOLDS != fold;
        g_autoptr(Mixture) mixture = best_of_starts(problem, count, STARTS, seed + fold);
        expect(problem, mixture, INFINITY);
        problem->adapts_prior = true;
        settle(problem, mixture);
        problem->adapts_prior = false;
        for (guint i = fold; i < players; i += FOLDS) scores[i] = problem->log_likelihoods[i];
    }
    return scores;
}

static bool clearly_beats(const double *scores, const double *others, guint players) {
    double mean = 0, squares = 0;
    for (guint i = 0; i < players; i++) mean += (scores[i] - others[i]) / players;
    for (guint i = 0; i < players; i++) squares += pow(scores[i] - others[i] - mean, 2);
    return mean > SETTLED && mean > CLEAR_GAIN * sqrt(squares / (players - 1) / players);
}

/* It looks two counts past the best so far, since one more persona may not be enough to gain. */
int32_t mixture_supported_count(const Evidence *evidence, uint64_t seed) {
    guint players = evidence->players->len;
    int32_t best = 1, most = (int32_t)MIN(players / FEWEST_PLAYERS_EACH, LIMIT_PERSONAS);
    g_autofree double *best_scores = held_out_scores(evidence, 1, seed);
    for (int32_t count = 2; count <= MIN(most, best + 2); count++) {
        g_autofree double *scores = held_out_scores(evidence, count, seed);
        if (!clearly_beats(scores, best_scores, players)) continue;
        best = count;
        memcpy(best_scores, scores, players * sizeof(double));
    }
    return best;
}

static double draw_exponential(GRand *rand) { return 1e-9 - log(1 - g_rand_double(rand)); }

/* The prior's choices are resampled too, so that a menu which no log covers can go any way. */
Mixture *mixture_resample(const Evidence *evidence, const Mixture *fitted, uint64_t seed) {
    g_autoptr(Problem) problem = problem_new(evidence, fitted->count, PRIOR_CHOICES);
    g_autoptr(GRand) rand = rand_new(seed);
    for (guint i = 0; i < evidence->players->len; i++)
        problem->player_weights[i] = draw_exponential(rand);
    gsize responses = (gsize)fitted->response_count;
    for (gsize r = 0; r < responses; r++) {
        /* Personas share the draw, or else their errors would cancel out. */
        double draw = draw_exponential(rand);
        for (gsize k = 0; k < (gsize)fitted->count; k++)
            problem->prior_choices[k * responses + r] *= draw;
    }
    Mixture *mixture = mixture_copy(fitted);
    settle(problem, mixture);
    return mixture;
}

Mixture *mixture_unshrunk(const Evidence *evidence, const Mixture *fitted) {
    g_autoptr(Problem) problem = problem_new(evidence, fitted->count, SLIGHT_PRIOR_CHOICES);
    Mixture *mixture = mixture_copy(fitted);
    settle(problem, mixture);
    return mixture;
}
