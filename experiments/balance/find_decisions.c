/* Plays the ordinary games, and lists who met each pair of responses and each habit. It also takes
 * the moments of each goal. */
#include "experiments/balance/find_decisions.h"

#include "experiments/run/failure.h"
#include "experiments/run/progress.h"

#include <math.h>
#include <omp.h>

enum {
    PLAYERS_AT_ONCE = 512,
    MOST_PLAYERS = 1 << 14, /* kept for one contrast, so that memory does not grow with the games */
};

/* A bell curve has 3. */
#define HEAVY_KURTOSIS 10

/* What one player's career met, as a thread wrote it down. */
typedef struct {
    const Balance *balance;
    GArray *menus; /* of int32_t: a count, and then that many responses; a count of 0 ends a game */
    GArray *goals; /* of double, game after game */
} CareerLog;

/* Sums of the powers of a goal, less its first value to keep them small. */
typedef struct {
    double origin, sums[5];
    double least, most;
} Powers;

static void note_decision(void *context, Rollouts *rollouts G_GNUC_UNUSED, Decision decision) {
    CareerLog *career = context;
    g_array_append_val(career->menus, decision.count);
    g_array_append_vals(career->menus, decision.responses, (guint)decision.count);
}

static void note_goals(void *context, const double *goals) {
    CareerLog *career = context;
    g_array_append_vals(career->menus, &(int32_t){0}, 1);
    g_array_append_vals(career->goals, goals, (guint)career->balance->goal_count);
}

typedef struct {
    Balance *balance;
    GArray *decisions;
    GHashTable *places; /* by pair of responses: 1 more than its place among the decisions */
    Powers *powers;
    int64_t game;        /* that is being entered, from 1 */
    int64_t *last_games; /* by response: the latest that offered it beside another */
} Collector;

static void enter_contrast(Collector *collector, Reading reading, int32_t one, int32_t other,
                           int64_t player) {
    gsize count = (gsize)catalog_count(collector->balance->catalog, ITEM_RESPONSE);
    gpointer key = GSIZE_TO_POINTER((gsize)one * (count + 1) + (gsize)(other + 1));
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(collector->places, key));
    if (!place) {
        DecisionPoint fresh = {balance_add_contrast(collector->balance, reading, one, other),
                               g_array_new(FALSE, FALSE, sizeof(int64_t)), 0};
        g_array_append_val(collector->decisions, fresh);
        place = collector->decisions->len;
        g_hash_table_insert(collector->places, key, GUINT_TO_POINTER(place));
    }
    DecisionPoint *point = &g_array_index(collector->decisions, DecisionPoint, place - 1);
    GArray *players = point->players;
    point->contrast->decisions++;
    if (!players->len || g_array_index(players, int64_t, players->len - 1) != player) {
        if (players->len == MOST_PLAYERS) return;
        g_array_append_val(players, player);
    }
    point->decisions++;
}

static void enter_menu(Collector *collector, const int32_t *menu, int32_t count, int64_t player) {
    Balance *balance = collector->balance;
    for (int32_t i = 0; i < count; i++) {
        Worth *worth = &balance->worths[menu[i]];
        worth->offered = true;
        if (count == 1) return;
        enter_contrast(collector, balance->horizon < 0 ? AT_END : AT_HORIZON, menu[i], menu[i],
                       player);
        for (int32_t j = 0; j < i; j++)
            enter_contrast(collector, AT_END, MIN(menu[i], menu[j]), MAX(menu[i], menu[j]), player);
        if (collector->last_games[menu[i]] == collector->game)
            worth->recurs = true;
        else if (worth->wanted)
            enter_contrast(collector, AS_HABIT, menu[i], OWN_PLAY, player);
        collector->last_games[menu[i]] = collector->game;
    }
}

static void enter_goal(Powers *powers, double value) {
    if (isnan(value)) return;
    if (powers->sums[0] == 0) powers->origin = powers->least = powers->most = value;
    powers->least = fmin(powers->least, value);
    powers->most = fmax(powers->most, value);
    double power = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(powers->sums); i++) {
        powers->sums[i] += power;
        power *= value - powers->origin;
    }
}

static void enter_career(Collector *collector, CareerLog *career, int64_t player) {
    for (guint at = 0; at < career->menus->len;) {
        const int32_t *menu = &g_array_index(career->menus, int32_t, at), count = *menu++;
        enter_menu(collector, menu, count, player);
        collector->game += count == 0;
        at += (guint)count + 1;
    }
    for (guint i = 0; i < career->goals->len; i++)
        enter_goal(&collector->powers[i % (guint)collector->balance->goal_count],
                   g_array_index(career->goals, double, i));
    g_array_unref(career->menus);
    g_array_unref(career->goals);
}

static bool describe_goal(WorthGoal *goal, const Powers *powers, GError **error) {
    const double *sums = powers->sums, count = sums[0];
    if (count == 0)
        return fail_input(error, "the goal \"%s\" was not a number in any game", goal->text);
    double mean = sums[1] / count, square = mean * mean;
    double second = MAX(sums[2] / count - square, 0);
    double fourth =
        (sums[4] - 4 * mean * sums[3] + 6 * square * sums[2]) / count - 3 * square * square;
    if (!isfinite(fourth))
        return fail_input(error, "the goal \"%s\" is too large to compare", goal->text);
    goal->mean = powers->origin + mean;
    goal->spread = sqrt(second);
    goal->least = powers->least;
    goal->most = powers->most;
    /* Near 1 for a rare ending, and 1.7 spreads for a bell curve. */
    goal->jump = second > 0 && fourth > 0 ? sqrt(fourth / second) : 0;
    goal->is_heavy_tailed = fourth > HEAVY_KURTOSIS * second * second;
    return true;
}

int64_t threads_take_steps(Threads threads) {
    int64_t steps = 0;
    for (int i = 0; i < threads.count; i++) steps += rollouts_take_steps(threads.each[i]);
    return steps;
}

static void play_all(Collector *collector, const Options *options, Threads threads) {
    int64_t players = (options->games + options->career - 1) / options->career;
    Progress progress = progress_begin(options->games, "ordinary games");
    CareerLog logs[PLAYERS_AT_ONCE];
    for (int64_t first = 0; first < players; first += PLAYERS_AT_ONCE) {
        int count = (int)MIN(PLAYERS_AT_ONCE, players - first);
#pragma omp parallel for schedule(dynamic) num_threads(threads.count)
        for (int i = 0; i < count; i++) {
            logs[i] = (CareerLog){collector->balance, g_array_new(FALSE, FALSE, sizeof(int32_t)),
                                  g_array_new(FALSE, FALSE, sizeof(double))};
            rollouts_play(threads.each[omp_get_thread_num()], first + i,
                          (Watcher){note_decision, note_goals, &logs[i]});
        }
        for (int i = 0; i < count; i++) enter_career(collector, &logs[i], first + i);
        progress_show(&progress, MIN((first + count) * options->career, options->games));
    }
    progress_end(&progress);
}

/* Adds each pair's twin at the horizon, keeps the habits that recur, and makes room for sums. */
static void complete_contrasts(Balance *balance, GArray *points) {
    for (guint i = 0; i < points->len; i++) {
        DecisionPoint point = g_array_index(points, DecisionPoint, i);
        Contrast *contrast = point.contrast;
        Worth *worth = &balance->worths[contrast->responses[0]];
        if (contrast->reading == AS_HABIT && !worth->recurs) continue;
        if (contrast->reading == AS_HABIT) worth->habit = contrast;
        contrast->groups = (int32_t)MIN(point.players->len, WORTH_GROUPS);
        contrast->sums = g_new0(GoalSum, (gsize)contrast->groups * (gsize)series_count(balance));
        balance->claim_count += contrast->reading != AT_HORIZON && !contrast_is_effect(contrast) &&
                                contrast_is_wanted(balance, contrast);
        if (!contrast->at_horizon) continue;
        contrast->at_horizon->decisions = contrast->decisions;
        DecisionPoint twin = {contrast->at_horizon, g_array_ref(point.players), point.decisions};
        g_array_append_val(points, twin);
    }
}

bool decisions_find(Decisions *decisions, Balance *balance, const Options *options, Threads threads,
                    GError **error) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autofree Powers *powers = g_new0(Powers, (gsize)balance->goal_count);
    g_autofree int64_t *last_games =
        g_new0(int64_t, (gsize)catalog_count(balance->catalog, ITEM_RESPONSE));
    decisions->each = g_array_new(FALSE, FALSE, sizeof(DecisionPoint));
    play_all(&(Collector){balance, decisions->each, places, powers, 1, last_games}, options,
             threads);
    decisions->steps_per_game = (double)threads_take_steps(threads) / (double)options->games;
    balance->games = options->games;
    complete_contrasts(balance, decisions->each);
    for (int32_t i = 0; i < balance->goal_count; i++)
        if (!describe_goal(&balance->goals[i], &powers[i], error)) return false;
    return true;
}

void decisions_clear(Decisions *decisions) {
    if (!decisions->each) return;
    for (guint i = 0; i < decisions->each->len; i++)
        g_array_unref(g_array_index(decisions->each, DecisionPoint, i).players);
    g_array_unref(decisions->each);
}
