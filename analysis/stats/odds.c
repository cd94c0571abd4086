/* Turns a tally's counters into odds and means with 95% intervals. The games of one player are
 * treated as a cluster, since they are not independent. */
#include "analysis/stats/odds.h"

#include "model/tally/discovery.h"

#include <float.h>

/* The fewest players who could have played so many games. */
static uint64_t fewest_players(const Results *results, uint64_t games) {
    uint64_t career = (uint64_t)results->options->career;
    return (games + career - 1) / career;
}

Estimate odds_of_games(const Results *results, const uint64_t hits[TALLY_GROUPS]) {
    Ratio ratio = {.games = fewest_players(results, tally_games(results->tally))};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        ratio.hits[group] = hits[group];
        ratio.trials[group] = results->tally->groups[group].games;
    }
    return estimate_ratio(&ratio);
}

Estimate odds_of_counter(const Results *results, int32_t counter) {
    uint64_t hits[TALLY_GROUPS];
    for (int group = 0; group < TALLY_GROUPS; group++)
        hits[group] = results->tally->groups[group].counts[counter].games;
    return odds_of_games(results, hits);
}

Estimate odds_of_trials(const Results *results, int32_t hits, int32_t trials) {
    Ratio ratio = ratio_of_counters(results->tally, hits, trials);
    ratio.games = fewest_players(results, ratio.games);
    return estimate_ratio(&ratio);
}

Estimate odds_of_repeat(const Results *results, int32_t scene) {
    uint64_t hits[TALLY_GROUPS];
    for (int group = 0; group < TALLY_GROUPS; group++)
        hits[group] = results->tally->groups[group].timings[scene].games_repeated;
    return odds_of_games(results, hits);
}

double never_in_replays(double p_never, int replays) {
    return p_never > 0 ? fmax(pow(p_never, replays), DBL_MIN) : p_never;
}

static Estimate missing(Estimate seen, int replays) {
    return (Estimate){never_in_replays(1 - seen.value, replays),
                      never_in_replays(1 - seen.high, replays),
                      never_in_replays(1 - seen.low, replays)};
}

int replays_within_career(const Results *results, int replays) {
    if (results->options->career == 1) return replays;
    return MIN(replays, MAX(discovery_longest_career(results->tally), 1));
}

static Estimate missing_in_careers(Careers careers) {
    if (!careers.players) return (Estimate){NAN, NAN, NAN};
    return estimate_share((double)(careers.players - careers.met), (double)careers.players);
}

/* A player keeps one persona for all their games. So the odds of missing the scene every time are
 * worked out for each persona, and only then averaged. */
Estimate odds_of_missing(const Results *results, int32_t scene, Estimate seen, int replays) {
    if (results->options->career > 1)
        return missing_in_careers(discovery_careers(results->tally, scene, replays));
    int32_t runs = catalog_item(results->catalog, ITEM_SCENE, scene)->counter + SCENE_RUNS;
    double games = (double)tally_games(results->tally);
    if (!results->tally->personas->len || replays == 1 || games == 0) return missing(seen, replays);
    Estimate sum = {0};
    for (int32_t persona = 0; persona < (int32_t)results->tally->personas->len; persona++) {
        Results own = results_of_persona(results, persona);
        double weight = (double)tally_games(own.tally);
        if (weight == 0) continue;
        Estimate part = missing(odds_of_counter(&own, runs), replays);
        sum.value += weight * part.value;
        sum.low += weight * part.low;
        sum.high += weight * part.high;
    }
    /* Which persona a player has is a matter of chance too. */
    double value = sum.value / games;
    Estimate drawn = estimate_share(value * games, games);
    bool mixed = value > missing(seen, replays).value * (1 + 1e-9);
    return (Estimate){value, fmin(sum.low / games, mixed ? drawn.low : 1),
                      fmax(sum.high / games, mixed ? drawn.high : 0)};
}

Estimate mean_of_cell(const Results *results, int32_t cell) {
    Moments moments = tally_moments(results->tally, cell);
    Estimate mean = estimate_mean(&moments);
    if (results->options->career == 1) return mean;
    GroupSums sums = {0};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const Moments *own = &results->tally->groups[group].moments[cell];
        sums.count[group] = (double)own->count;
        sums.sum[group] = own->count ? moments_mean(own) * (double)own->count : 0;
    }
    return widen_by_groups(mean, &sums);
}

Results results_of_persona(const Results *results, int32_t persona) {
    Results own = *results;
    own.tally = results->tally->personas->pdata[persona];
    if (own.payouts) own.payouts += (size_t)(persona + 1) * results->catalog->tracked->len;
    own.persona = g_array_index(results->catalog->personas, Persona, persona).name;
    return own;
}

void table_add_estimate(Table *table, Estimate estimate) {
    table_add_number(table, estimate.value);
    table_add_number(table, estimate.low);
    table_add_number(table, estimate.high);
}
