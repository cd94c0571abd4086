/* Ranks the responses by policy gradient (REINFORCE). Each response has odds, which rise if games
 * that took it more than was expected did better. Every game informs every response that it met, so
 * this suits games of many menus. The ranking then becomes a list of rules with no tests. */
#include "experiments/train/search.h"
#include "model/util/sort.h"
#include "sim/players/chooser.h"

#include <string.h>

enum {
    LANES = 64, /* each sums its own games in order, whichever thread plays it */
    MOST_ROUNDS = 120,
    MOST_GAMES_IN_A_LANE = 16,
};

#define STEP 0.2 /* the odds move by about this share for each standard error of evidence */
#define MOST_EVIDENCE 4.0
#define MOST_ODDS 1e6
#define LEAD_ODDS 8.0

/* A response's surplus in a game is the times that it was taken, less the times expected. */
typedef struct {
    double surplus, squares, times_value;
} Sums;

typedef struct {
    Sums *sums;      /* by response */
    double *surplus; /* by response, in the present game */
    GArray *offered; /* of int32_t: the responses with a surplus, perhaps repeated */
    double value, squares;
} Lane;

typedef struct {
    int32_t response;
    double odds, importance;
    bool met;
} Standing;

static int32_t draw_offer(const Standing *standings, const Game *game, Lane *lane) {
    int32_t count = game->state.offer_count, drawn = -1;
    if (count == 1) return 0;
    double total = 0;
    for (int32_t i = 0; i < count; i++) total += standings[response_at(game, i)].odds;
    double lot = bits_to_fraction(game_whim(game));
    for (int32_t i = 0; i < count; i++) {
        int32_t response = response_at(game, i);
        double share = standings[response].odds / total;
        lot -= share;
        if (drawn < 0 && (lot < 0 || i == count - 1)) drawn = i;
        if (lane->surplus[response] == 0) g_array_append_val(lane->offered, response);
        lane->surplus[response] += (drawn == i) - share;
    }
    return drawn;
}

static void play_game(Practice *practice, const Standing *standings, Lane *lane, int64_t number) {
    Seat *seat = practice_begin(practice, number);
    while (seat_next_menu(seat)) seat_choose(seat, draw_offer(standings, seat->game, lane));
    double value = practice_goal(practice, seat) - practice->lowest;
    lane->value += value;
    lane->squares += value * value;
    for (guint i = 0; i < lane->offered->len; i++) {
        int32_t response = g_array_index(lane->offered, int32_t, i);
        double surplus = lane->surplus[response];
        lane->sums[response].surplus += surplus;
        lane->sums[response].squares += surplus * surplus;
        lane->sums[response].times_value += surplus * value;
        lane->surplus[response] = 0;
    }
    g_array_set_size(lane->offered, 0);
}

/* Moves the odds, and empties the lanes. */
static void learn(Standing *standings, int32_t count, Lane *lanes, double games) {
    double mean = 0, squares = 0;
    for (Lane *lane = lanes; lane < lanes + LANES; lane++) {
        mean += lane->value / games;
        squares += lane->squares / games;
        lane->value = lane->squares = 0;
    }
    double variance = squares - mean * mean;
    for (int32_t i = 0; i < count; i++) {
        double gradient = 0, spread = 0;
        for (Lane *lane = lanes; lane < lanes + LANES; lane++) {
            gradient += lane->sums[i].times_value - mean * lane->sums[i].surplus;
            spread += lane->sums[i].squares;
            lane->sums[i] = (Sums){0};
        }
        standings[i].met |= spread > 0;
        if (variance <= 1e-12 * squares) continue;
        double evidence = gradient / sqrt(variance * (spread + 1));
        double factor = 1 + STEP * fmin(fabs(evidence), MOST_EVIDENCE);
        double odds = evidence > 0 ? standings[i].odds * factor : standings[i].odds / factor;
        standings[i].odds = CLAMP(odds, 1 / MOST_ODDS, MOST_ODDS);
        standings[i].importance += gradient;
    }
}

static void climb(Practice *practice, Standing *standings, int32_t count, int64_t until) {
    Lane lanes[LANES];
    for (int i = 0; i < LANES; i++)
        lanes[i] = (Lane){g_new0(Sums, (gsize)count + 1), g_new0(double, (gsize)count + 1),
                          g_array_new(FALSE, FALSE, sizeof(int32_t)), 0, 0};
    int64_t each = CLAMP(practice->trial_games / 2 / LANES, 1, MOST_GAMES_IN_A_LANE);
    for (int round = 0; round < MOST_ROUNDS && practice_spent(practice) < until; round++) {
        int64_t first = practice_deal(practice, LANES * each);
#pragma omp parallel for schedule(dynamic) num_threads(practice->threads)
        for (int i = 0; i < LANES; i++)
            for (int64_t game = 0; game < each; game++)
                play_game(practice, standings, &lanes[i], first + i * each + game);
        learn(standings, count, lanes, (double)(LANES * each));
    }
    for (int i = 0; i < LANES; i++) {
        g_free(lanes[i].sums);
        g_free(lanes[i].surplus);
        g_array_unref(lanes[i].offered);
    }
}

static int by_odds(const void *one, const void *other) {
    const Standing *a = one, *b = other;
    return a->odds != b->odds ? (a->odds < b->odds) - (a->odds > b->odds)
                              : a->response - b->response;
}

static int by_importance(const void *one, const void *other) {
    const Standing *a = one, *b = other;
    return a->importance != b->importance
               ? (a->importance < b->importance) - (a->importance > b->importance)
               : a->response - b->response;
}

/* Of the first `count` standings, which it leaves in the order of the rules. */
static Policy *policy_from(const Practice *practice, Standing *standings, int32_t count) {
    Policy *policy = policy_new(practice->program);
    sort_stably(standings, (size_t)count, sizeof(Standing), by_odds);
    for (int32_t i = 0; i < count; i++)
        policy_insert(policy, i, (PolicyRule){.response = standings[i].response});
    return policy;
}

/* The shortest list of the most important responses that does about as well as any. */
static Policy *shortlist(Practice *practice, Standing *standings, int32_t count) {
    Policy *best = policy_from(practice, standings, count);
    g_autoptr(Benchmark) whole = benchmark_new(practice, best);
    int32_t used = 0;
    for (int32_t i = 0; i < count; i++)
        if (whole->used[i]) standings[used++] = standings[i];
    /* A long list is harder to read, so more may be given up to shorten it. */
    double tolerance = practice_tolerance(practice, whole->mean) * fmin(1 + used / 50.0, 4);
    double most = 0;
    for (int32_t length = MIN(used, MOST_RULES / 2);; length = length * 2 / 3) {
        sort_stably(standings, (size_t)used, sizeof(Standing), by_importance);
        g_autoptr(Policy) shorter = policy_from(practice, standings, length);
        Gain gain = benchmark_try(practice, whole, shorter, tolerance);
        if (gain.mean >= most - tolerance || policy_length(best) > MOST_RULES / 2)
            policy_replace(&best, g_steal_pointer(&shorter));
        most = fmax(most, gain.mean);
        if (!length) return best;
    }
}

Policy *policy_of_lead(const Practice *practice, const GArray *lead, bool backwards) {
    Policy *policy = policy_new(practice->program);
    for (guint i = 0; i < lead->len && policy_length(policy) < MOST_RULES / 2; i++) {
        int32_t response = g_array_index(lead, int32_t, backwards ? lead->len - 1 - i : i);
        if (policy->first_rules[response] == NO_RULE)
            policy_insert(policy, policy_length(policy), (PolicyRule){.response = response});
    }
    return policy;
}

Policy *rank_responses(Practice *practice, const GArray *lead, int64_t until) {
    int32_t count = catalog_count(practice->program->catalog, ITEM_RESPONSE), met = 0;
    g_autofree Standing *standings = g_new0(Standing, (gsize)count + 1);
    for (int32_t i = 0; i < count; i++) standings[i] = (Standing){i, 1, 0, false};
    for (guint i = 0; i < lead->len; i++)
        standings[g_array_index(lead, int32_t, i)].odds = LEAD_ODDS + lead->len;
    climb(practice, standings, count, until);
    for (int32_t i = 0; i < count; i++)
        if (standings[i].met) standings[met++] = standings[i];
    Policy *best = shortlist(practice, standings, met), *first = policy_new(practice->program);
    first->takes_first = true;
    practice_keep_better(practice, &best, first);
    for (int backwards = 0; lead->len && backwards < 2; backwards++)
        practice_keep_better(practice, &best, policy_of_lead(practice, lead, backwards));
    return best;
}
