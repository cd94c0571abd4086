/* Turns contrasts into verdicts, by Pareto dominance with a tolerance. The odds of a mistake are
 * divided by Bonferroni's rule among the looks and the claims, so stopping early adds none. */
#include "analysis/balance/balance.h"

#include <math.h>

const char *const VERDICT_NAMES[VERDICTS] = {"dominant", "useless", "undecided", "fair"};
const char *const HABIT_VERDICT_NAMES[VERDICTS] = {"dominant", "ruinous", "undecided", "fair"};

/* A habit that loses this share of games is ruinous, whatever it piles up on the way. */
#define RUINOUS_SHARE 0.25

/* What can be said of one side against the other, over all the goals. */
typedef struct {
    bool better_on_some, no_worse_on_all;
    bool leads_on_some; /* it is better, and not by a fault or by ending at another time */
    bool might_lead;
    bool no_worse_however_followed_up;
} Showing;

static Showing show(const Balance *balance, const Contrast *pair, int side, double tail) {
    Showing showing = {.no_worse_on_all = true, .no_worse_however_followed_up = true};
    for (int32_t i = 0; i < balance->goal_count; i++) {
        double margin = goal_margin(&balance->goals[i]);
        int32_t plain = goal_series(i, SERIES_PLAIN);
        if (contrast_mean(balance, pair, plain).groups < WORTH_LEAST_PLAYERS) {
            showing.no_worse_on_all = showing.no_worse_however_followed_up = false;
            continue;
        }
        Estimate gap = contrast_estimate(balance, pair, plain, tail);
        Estimate lead = contrast_estimate(balance, pair, goal_series(i, SERIES_LEAD + side), tail);
        Estimate low = contrast_estimate(balance, pair, goal_series(i, SERIES_FLOOR + side), tail);
        double least = side ? -gap.high : gap.low;
        showing.better_on_some |= least > margin;
        showing.leads_on_some |= least > margin && lead.low > margin;
        showing.might_lead |= lead.value > margin;
        showing.no_worse_on_all &= least >= -margin;
        showing.no_worse_however_followed_up &= low.low >= -margin;
    }
    return showing;
}

/* Whether the other side is ahead on some goal, if it follows up for that goal alone. */
static bool can_be_passed(const Balance *balance, const Contrast *pair, int side, double tail) {
    for (int32_t i = 0; pair->groups >= WORTH_LEAST_PLAYERS && i < balance->goal_count; i++)
        if (contrast_estimate(balance, pair, goal_series(i, SERIES_FLOOR + side), tail).high <
            -goal_margin(&balance->goals[i]))
            return true;
    return false;
}

static bool rests_on_faults(const Balance *balance, const Contrast *pair) {
    Estimate gap = contrast_estimate(balance, pair, end_series(balance, SERIES_CUT_SHORT),
                                     balance_strict_tail(balance));
    return gap.low > 0 || gap.high < 0 || 2 * pair->samples_cut_short > pair->samples;
}

static bool reverses(const Balance *balance, const Contrast *pair, double tail) {
    for (int32_t i = 0; pair->at_horizon && i < balance->goal_count; i++) {
        int32_t series = goal_series(i, SERIES_PLAIN);
        double margin = goal_margin(&balance->goals[i]);
        double early = contrast_mean(balance, pair->at_horizon, series).mean;
        Estimate late = contrast_estimate(balance, pair, series, tail);
        if ((early > margin && late.high < 0) || (early < -margin && late.low > 0)) return true;
    }
    return false;
}

/* A habit that seems to lose games, but is not yet shown to, is not called fair. */
static void judge_lost_games(const Balance *balance, Contrast *habit, double tail) {
    bool seems = false, shown = false;
    for (int32_t i = 0; habit->groups >= WORTH_LEAST_PLAYERS && i < balance->goal_count; i++) {
        if (!balance->goals[i].is_about_endings) continue;
        Estimate gap = contrast_estimate(balance, habit, goal_series(i, SERIES_LEAD), tail);
        double much = MAX(RUINOUS_SHARE, balance->goals[i].tolerance);
        if (gap.value > much) return;
        if (gap.value < -1) continue; /* the goal is not a share of games */
        seems |= gap.value < -much;
        shown |= gap.high < -much;
    }
    habit->loses_games = shown;
    habit->standings[1].cannot_beat &= !seems;
}

/* A claim that holds for all the goals at once needs no Bonferroni correction among them, since it
 * fails as soon as any one goal fails (an intersection-union test). */
void contrast_judge(const Balance *balance, Contrast *contrast) {
    if (contrast_is_effect(contrast) || !contrast->samples) return;
    double goals = balance->goal_count, strict = balance_strict_tail(balance);
    double loose = balance->alpha / balance->looks / (goals + 1);
    bool habit = contrast->reading == AS_HABIT;
    contrast->rests_on_faults = rests_on_faults(balance, contrast);
    contrast->standings[0] = contrast->standings[1] = (Matchup){0};
    contrast->loses_games = false;
    contrast->reverses = reverses(balance, contrast, loose);
    if (contrast->rests_on_faults) return;
    for (int side = 0; side < 2; side++) {
        double rivals = habit ? 1 : balance->worths[contrast->responses[side]].pairs->len;
        Showing some = show(balance, contrast, side, strict / goals);
        Showing all = show(balance, contrast, side, strict);
        Showing other = show(balance, contrast, 1 - side, loose);
        Showing shared = show(balance, contrast, 1 - side, loose / rivals);
        bool is_passed = can_be_passed(balance, contrast, side, loose);
        contrast->standings[side] = (Matchup){
            .beats = some.leads_on_some && all.no_worse_however_followed_up,
            .cannot_beat = other.no_worse_on_all || is_passed,
            .cannot_sweep =
                shared.no_worse_on_all || can_be_passed(balance, contrast, side, loose / rivals),
            .no_better = other.no_worse_on_all,
            .is_passed = is_passed,
            .ahead_by_end = some.better_on_some && all.no_worse_on_all && !some.might_lead,
        };
    }
    if (habit) judge_lost_games(balance, contrast, strict / goals);
}

bool contrast_is_trade_off(const Contrast *pair) {
    const Matchup *one = &pair->standings[0], *other = &pair->standings[1];
    return one->cannot_beat && other->cannot_beat && !(one->no_better && other->no_better);
}

static bool has_winner(const Contrast *pair) {
    return pair->standings[0].beats || pair->standings[1].beats;
}

/* What the horizon shows can make a response fair, unless the game's end speaks against it. */
static bool horizon_counts(const Contrast *pair) {
    return pair->at_horizon && !has_winner(pair) && !pair->rests_on_faults && !pair->reverses;
}

bool pair_is_trade_off(const Contrast *pair) {
    return contrast_is_trade_off(pair) ||
           (horizon_counts(pair) && contrast_is_trade_off(pair->at_horizon));
}

static bool cannot_beat(const Contrast *pair, int side) {
    return pair->standings[side].cannot_beat ||
           (horizon_counts(pair) && pair->at_horizon->standings[side].is_passed);
}

static bool falls_short(const Worth *worth, int32_t response) {
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        int side = contrast_side(pair, response);
        if (pair->standings[side].cannot_sweep) return true;
        if (pair->at_horizon && pair_is_trade_off(pair) &&
            pair->at_horizon->standings[side].cannot_sweep)
            return true;
    }
    return false;
}

static Verdict verdict_of(const Worth *worth, int32_t response) {
    bool beats_all = true, unbeaten = true;
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        int side = contrast_side(pair, response);
        if (pair->standings[1 - side].beats) return VERDICT_USELESS;
        beats_all &= pair->standings[side].beats;
        unbeaten &= cannot_beat(pair, 1 - side);
    }
    if (beats_all && worth->pairs->len) return VERDICT_DOMINANT;
    return unbeaten && falls_short(worth, response) ? VERDICT_FAIR : VERDICT_UNDECIDED;
}

void balance_judge(Balance *balance) {
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_RESPONSE); i++)
        balance->worths[i].verdict = verdict_of(&balance->worths[i], i);
}

Verdict habit_verdict(const Contrast *habit) {
    if (habit->standings[1].beats || habit->loses_games) return VERDICT_USELESS;
    if (habit->standings[0].beats) return VERDICT_DOMINANT;
    bool fair = habit->standings[0].cannot_beat && habit->standings[1].cannot_beat;
    return fair ? VERDICT_FAIR : VERDICT_UNDECIDED;
}

/* More forks would not help these. */
static bool is_closed(const Contrast *pair) {
    return pair->groups < WORTH_LEAST_PLAYERS || has_winner(pair) || pair->rests_on_faults ||
           pair->standings[0].ahead_by_end || pair->standings[1].ahead_by_end;
}

static bool pair_is_open(const Balance *balance, const Contrast *pair) {
    if (is_closed(pair)) return false;
    for (int side = 0; side < 2; side++) {
        const Worth *worth = &balance->worths[pair->responses[side]];
        if (worth->verdict == VERDICT_UNDECIDED &&
            (!cannot_beat(pair, 1 - side) || !falls_short(worth, pair->responses[side])))
            return true;
    }
    return false;
}

bool contrast_is_open(const Balance *balance, const Contrast *contrast) {
    if (contrast->reading == AS_HABIT)
        return !is_closed(contrast) && habit_verdict(contrast) == VERDICT_UNDECIDED;
    if (!contrast_is_effect(contrast)) {
        const Matchup *sides = contrast->standings;
        bool settled = sides[0].cannot_sweep && sides[1].cannot_sweep;
        return !settled && pair_is_open(balance, contrast);
    }
    /* An effect takes a fork of every response, so it goes on only while most are forked anyway. */
    const GPtrArray *pairs = balance->worths[contrast->responses[0]].pairs;
    guint open = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const Contrast *pair = pairs->pdata[i];
        open += pair_is_open(balance, pair->at_horizon ? pair->at_horizon : pair);
    }
    return 2 * open > pairs->len;
}
