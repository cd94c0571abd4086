/* Trains a player who draws among the responses by odds, with sim/search/odds_learner.c. */
#include "experiments/train/search.h"
#include "sim/search/odds_learner.h"

enum { MOST_ROUNDS = 2000, PATIENCE = 150 /* rounds in which the mean sets no record */ };

#define LAST_PACE 0.4 /* steps shrink to this as the budget goes, so that the odds settle */

/* Gives the mean of the goal, and in `advance` that of how far the games got. */
static double play_round(Practice *practice, OddsLearner *learner, double *advance) {
    int64_t first = practice_deal(practice, ODDS_ROUND);
    double values[ODDS_ROUND], advances[ODDS_ROUND], mean = 0;
#pragma omp parallel for schedule(dynamic, 4) num_threads(practice->threads)
    for (int32_t i = 0; i < ODDS_ROUND; i++) {
        Seat *seat = practice_begin(practice, first + i);
        while (seat_next_menu(seat)) seat_choose(seat, odds_learner_pick(learner, i, seat->game));
        values[i] = practice_goal(practice, seat);
        advances[i] = game_advance(seat->game);
        odds_learner_score(learner, i, seat->game, values[i]);
    }
    *advance = 0;
    for (int32_t i = 0; i < ODDS_ROUND; i++) {
        mean += values[i] / ODDS_ROUND;
        *advance += advances[i] / ODDS_ROUND;
    }
    return mean;
}

/* The odds are kept to two digits, as the file will have them. */
static Policy *policy_of_odds(const Practice *practice, const double *odds, bool squared) {
    Policy *policy = policy_new(practice->program);
    policy->odds = g_new(double, (gsize)policy->response_count + 1);
    for (int32_t i = 0; i < policy->response_count; i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, "%.2g", squared ? odds[i] * odds[i] : odds[i]);
        policy->odds[i] = g_ascii_strtod(text, NULL);
    }
    return policy;
}

Policy *weigh_responses(Practice *practice, int64_t until) {
    g_autoptr(OddsLearner) learner = odds_learner_new(practice->program, practice->lowest);
    double best = -(double)INFINITY, furthest = 0;
    int64_t began = practice_spent(practice), spent = began;
    bool has_gained = false;
    for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < PATIENCE && spent < until;
         round++) {
        double advance, mean = play_round(practice, learner, &advance);
        double gone = (double)(spent - began) / (double)(until - began);
        has_gained |= odds_learner_update(learner, 1 - (1 - LAST_PACE) * gone) > 0;
        idle = mean > best || (!has_gained && advance > furthest) ? 0 : idle + 1;
        best = fmax(best, mean);
        furthest = fmax(furthest, advance);
        spent = practice_spent(practice);
    }
    if (!has_gained) return NULL;
    /* Odds that were still trying things out may do better when they are made sharper. */
    Policy *policy = policy_of_odds(practice, odds_learner_odds(learner), false);
    practice_keep_better(practice, &policy,
                         policy_of_odds(practice, odds_learner_odds(learner), true));
    return policy;
}
