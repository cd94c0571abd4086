/* Policy gradient (REINFORCE) on the logarithms of the odds. Each response's step is in standard
 * errors of its own gradient, so that one met once a game learns as fast as one met at every turn.
 * While the goal is rare, a game's reward comes from its rank in the round, and goes mostly to the
 * best few, as in the cross-entropy method. */
#include "sim/search/odds_learner.h"

#include "sim/players/chooser.h"

#include <string.h>

#define STEP 0.15
#define DOUBT 2.0 /* added to a gradient's variance, so that one lucky game moves little */
#define MOST_ODDS 1e3
#define COMMON_SHARE 0.25 /* of games above the lowest, from which the goal is its own guide */
#define LENGTH_COST 0.1   /* in standard deviations of the reward, for one of the length */

typedef struct {
    double value, advance, choices;
} Result;

struct OddsLearner {
    int32_t responses;
    double lowest;
    double *odds;
    float *surplus; /* by place, then response: the times taken, less the times expected */
    Result results[ODDS_ROUND];
};

OddsLearner *odds_learner_new(const Program *program, double lowest) {
    OddsLearner *learner = g_new0(OddsLearner, 1);
    learner->responses = catalog_count(program->catalog, ITEM_RESPONSE);
    learner->lowest = lowest;
    learner->odds = g_new(double, (gsize)learner->responses + 1);
    learner->surplus = g_new0(float, (gsize)learner->responses *ODDS_ROUND + 1);
    for (int32_t i = 0; i < learner->responses; i++) learner->odds[i] = 1;
    return learner;
}

void odds_learner_free(OddsLearner *learner) {
    g_free(learner->odds);
    g_free(learner->surplus);
    g_free(learner);
}

const double *odds_learner_odds(const OddsLearner *learner) { return learner->odds; }

int32_t odds_learner_pick(OddsLearner *learner, int32_t place, const Game *game) {
    int32_t count = game->state.offer_count, drawn = -1;
    if (count == 1) return 0;
    float *surplus = learner->surplus + (ptrdiff_t)place * learner->responses;
    double total = 0, lot = bits_to_fraction(game_whim(game));
    for (int32_t i = 0; i < count; i++) total += learner->odds[response_at(game, i)];
    for (int32_t i = 0; i < count; i++) {
        double share = learner->odds[response_at(game, i)] / total;
        lot -= share;
        if (drawn < 0 && (lot < 0 || i == count - 1)) drawn = i;
        surplus[response_at(game, i)] += (float)((drawn == i) - share);
    }
    return drawn;
}

double game_advance(const Game *game) {
    const Program *program = game->program;
    if (program->catalog->clock) return game->state.times_reached;
    if (!program->runs_by_choices) return game->state.turns_begun;
    int32_t seen = 0;
    for (int32_t script = 0; script < program->script_count; script++)
        seen += game_saw(game, script);
    return seen;
}

void odds_learner_score(OddsLearner *learner, int32_t place, const Game *game, double value) {
    /* Games that met the goal alike are equals, however long they took. */
    double advance = value > learner->lowest ? 0 : game_advance(game);
    learner->results[place] = (Result){value, advance, game->state.choices};
}

/* The share of the round that did worse, with ties counted as half. */
static double rank_of(const Result *results, const Result *one) {
    double below = 0;
    for (const Result *other = results; other < results + ODDS_ROUND; other++) {
        double lead =
            one->value != other->value ? one->value - other->value : one->advance - other->advance;
        below += lead > 0 ? 1 : lead < 0 ? 0 : 0.5;
    }
    return below / ODDS_ROUND;
}

/* To a mean of 0 and a variance of 1, or to 0 if all are alike. */
static void standardize(double *values) {
    double first = values[0], mean = 0, variance = 0;
    for (int i = 0; i < ODDS_ROUND; i++) mean += (values[i] - first) / ODDS_ROUND;
    for (int i = 0; i < ODDS_ROUND; i++) {
        values[i] = values[i] - first - mean;
        variance += values[i] * values[i] / ODDS_ROUND;
    }
    for (int i = 0; i < ODDS_ROUND; i++) values[i] = variance > 0 ? values[i] / sqrt(variance) : 0;
}

/* Choices cost a little, so that the player gives up those that lead nowhere. */
static void find_rewards(const Result *results, bool is_common, double *rewards) {
    double lengths[ODDS_ROUND];
    for (int i = 0; i < ODDS_ROUND; i++) {
        double rank = rank_of(results, &results[i]);
        rewards[i] = is_common ? results[i].value : rank * rank * rank * rank;
        lengths[i] = results[i].choices;
    }
    standardize(rewards);
    standardize(lengths);
    for (int i = 0; i < ODDS_ROUND; i++) rewards[i] -= LENGTH_COST * lengths[i];
}

int32_t odds_learner_update(OddsLearner *learner, double pace) {
    int32_t above = 0, count = learner->responses;
    for (int i = 0; i < ODDS_ROUND; i++) above += learner->results[i].value > learner->lowest;
    double rewards[ODDS_ROUND];
    find_rewards(learner->results, above >= COMMON_SHARE * ODDS_ROUND, rewards);
    for (int32_t response = 0; response < count; response++) {
        double gradient = 0, variance = DOUBT;
        for (int i = 0; i < ODDS_ROUND; i++) {
            double surplus = (double)learner->surplus[(ptrdiff_t)i * count + response];
            gradient += surplus * rewards[i];
            variance += surplus * surplus;
        }
        /* This stands for an exponential, which would differ from one C library to the next. */
        double factor = 1 + pace * STEP * fabs(gradient) / sqrt(variance);
        double odds = learner->odds[response];
        odds = gradient > 0 ? odds * factor : odds / factor;
        learner->odds[response] = CLAMP(odds, 1 / MOST_ODDS, MOST_ODDS);
    }
    memset(learner->surplus, 0, sizeof(float) * (size_t)count * ODDS_ROUND);
    return above;
}

Options options_with_evident_clock(const Options *options, const Catalog *catalog) {
    Options copy = *options;
    copy.set = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < options->set->len; i++)
        g_ptr_array_add(copy.set, g_strdup(options->set->pdata[i]));
    if (catalog->evident_clock)
        g_ptr_array_add(copy.set, g_strconcat("clock=", catalog->evident_clock, NULL));
    return copy;
}
