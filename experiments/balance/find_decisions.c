#include "experiments/balance/find_decisions.h"

#include "experiments/run/failure.h"
#include "experiments/run/progress.h"

#include <math.h>
#include <omp.h>

enum {
    PLAYERS_AT_ONCE = 512,
    MOST_PLAYERS = 1 << 14, /* kept for one contrast, so that memory does not grow with the games */
};

#define TOLERANCE_IN_SPREADS 0.1

/* One player's career, as a thread wrote it down. */
typedef struct {
    const Balance *balance;
    GArray *menus; /* of int32_t: a count, and then that many responses */
    GArray *goals; /* of double, game after game */
} Diary;

/* Sums of the powers of a goal, less its first value to keep them small. */
typedef struct {
    double origin, sums[5];
} Powers;

static void note_decision(void *context, Rollouts *rollouts G_GNUC_UNUSED, Decision decision) {
    Diary *diary = context;
    bool wanted = false;
    for (int32_t i = 0; i < decision.count; i++)
        wanted |= diary->balance->worths[decision.responses[i]].wanted;
    if (!wanted) return;
    g_array_append_val(diary->menus, decision.count);
    g_array_append_vals(diary->menus, decision.responses, (guint)decision.count);
}

static void note_goals(void *context, const double *goals) {
    Diary *diary = context;
    g_array_append_vals(diary->goals, goals, (guint)diary->balance->goal_count);
}

typedef struct {
    Balance *balance;
    GArray *decisions;
    GHashTable *places; /* by pair of responses: 1 more than its place among the haunts */
    Powers *powers;
} Ledger;

static void enter_contrast(Ledger *ledger, int32_t one, int32_t other, int64_t player) {
    gsize count = (gsize)catalog_count(ledger->balance->catalog, ITEM_RESPONSE);
    gpointer key = GSIZE_TO_POINTER((gsize)one * count + (gsize)other);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(ledger->places, key));
    if (!place) {
        DecisionPoint fresh = {balance_add_contrast(ledger->balance, one, other),
                               g_array_new(FALSE, FALSE, sizeof(int64_t)), 0};
        g_array_append_val(ledger->decisions, fresh);
        place = ledger->decisions->len;
        g_hash_table_insert(ledger->places, key, GUINT_TO_POINTER(place));
    }
    DecisionPoint *decision_point = &g_array_index(ledger->decisions, DecisionPoint, place - 1);
    GArray *players = decision_point->players;
    decision_point->contrast->decisions++;
    if (!players->len || g_array_index(players, int64_t, players->len - 1) != player) {
        if (players->len == MOST_PLAYERS) return;
        g_array_append_val(players, player);
    }
    decision_point->decisions++;
}

static void enter_goal(Powers *powers, double value) {
    if (isnan(value)) return;
    if (powers->sums[0] == 0) powers->origin = value;
    double power = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(powers->sums); i++) {
        powers->sums[i] += power;
        power *= value - powers->origin;
    }
}

static void enter_diary(Ledger *ledger, Diary *diary, int64_t player) {
    for (guint at = 0; at < diary->menus->len;) {
        const int32_t *menu = &g_array_index(diary->menus, int32_t, at), count = *menu++;
        for (int32_t i = 0; i < count; i++) {
            ledger->balance->worths[menu[i]].offered = true;
            for (int32_t j = 0; count > 1 && j <= i; j++)
                enter_contrast(ledger, MIN(menu[i], menu[j]), MAX(menu[i], menu[j]), player);
        }
        at += (guint)count + 1;
    }
    for (guint i = 0; i < diary->goals->len; i++)
        enter_goal(&ledger->powers[i % (guint)ledger->balance->goal_count],
                   g_array_index(diary->goals, double, i));
    g_array_unref(diary->menus);
    g_array_unref(diary->goals);
}

static double to_two_digits(double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.2g", number), NULL);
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
    /* Near 1 for a rare ending, and 1.7 spreads for a bell curve. */
    goal->jump = second > 0 && fourth > 0 ? sqrt(fourth / second) : 0;
    goal->tolerance_is_default = isnan(goal->tolerance);
    if (goal->tolerance_is_default)
        goal->tolerance = to_two_digits(TOLERANCE_IN_SPREADS * goal->spread);
    return true;
}

Effort crew_take_effort(Crew crew) {
    Effort all = {0};
    for (int i = 0; i < crew.threads; i++) {
        Effort effort = rollouts_take_effort(crew.scouts[i]);
        all.steps += effort.steps;
        all.forks += effort.forks;
        all.forks_cut_short += effort.forks_cut_short;
    }
    return all;
}

static void play_all(Ledger *ledger, const Options *options, Crew crew) {
    int64_t players = (options->games + options->career - 1) / options->career;
    Progress progress = progress_begin(options->games, "ordinary games");
    Diary diaries[PLAYERS_AT_ONCE];
    for (int64_t first = 0; first < players; first += PLAYERS_AT_ONCE) {
        int count = (int)MIN(PLAYERS_AT_ONCE, players - first);
#pragma omp parallel for schedule(dynamic) num_threads(crew.threads)
        for (int i = 0; i < count; i++) {
            diaries[i] = (Diary){ledger->balance, g_array_new(FALSE, FALSE, sizeof(int32_t)),
                                 g_array_new(FALSE, FALSE, sizeof(double))};
            rollouts_play(crew.scouts[omp_get_thread_num()], first + i,
                          (Watcher){note_decision, note_goals, &diaries[i]});
        }
        for (int i = 0; i < count; i++) enter_diary(ledger, &diaries[i], first + i);
        progress_show(&progress, MIN((first + count) * options->career, options->games));
    }
    progress_end(&progress);
}

bool decisions_find(Decisions *decisions, Balance *balance, const Options *options, Crew crew,
                    GError **error) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autofree Powers *powers = g_new0(Powers, (gsize)balance->goal_count);
    decisions->each = g_array_new(FALSE, FALSE, sizeof(DecisionPoint));
    play_all(&(Ledger){balance, decisions->each, places, powers}, options, crew);
    decisions->steps_per_game = (double)crew_take_effort(crew).steps / (double)options->games;
    balance->games = options->games;
    for (guint i = 0; i < decisions->each->len; i++) {
        const DecisionPoint *decision_point = &g_array_index(decisions->each, DecisionPoint, i);
        Contrast *contrast = decision_point->contrast;
        contrast->groups = (int32_t)MIN(decision_point->players->len, WORTH_GROUPS);
        contrast->sums = g_new0(GoalSum, (gsize)contrast->groups * (gsize)balance->goal_count);
    }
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
