/* Turns the counts by generation into odds and means with 95% intervals. As elsewhere, the games
 * of one player are a cluster, and so are the scenes of one game. */
#include "analysis/stats/generation_figures.h"

const char *generation_unit(const Results *results) {
    return results->catalog->clock ? "choice" : results->catalog->point_unit;
}

int32_t generations_reached(const Results *results) {
    return results->tally->generations ? generation_count(results->tally->generations) : 0;
}

static const GenerationSums *sums_of(const Results *results, int32_t generation, int group) {
    return generation_sums(results->tally->generations, generation, group);
}

GroupSums generation_reach_sums(const Results *results, int32_t generation) {
    GroupSums sums = {0};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        sums.count[group] = (double)results->tally->groups[group].games;
        if (generation < generations_reached(results))
            sums.sum[group] = (double)sums_of(results, generation, group)->games;
    }
    return sums;
}

GroupSums generation_scene_sums(const Results *results, int32_t generation, int32_t scene) {
    GroupSums sums = {0};
    for (int group = 0; generation < generations_reached(results) && group < TALLY_GROUPS;
         group++) {
        sums.count[group] = (double)sums_of(results, generation, group)->games;
        sums.sum[group] = (double)sums_of(results, generation, group)->seen[scene];
    }
    return sums;
}

GroupSums generation_fresh_sums(const Results *results, int32_t generation) {
    GroupSums sums = {0};
    for (int group = 0; generation < generations_reached(results) && group < TALLY_GROUPS;
         group++) {
        sums.count[group] = (double)sums_of(results, generation, group)->scenes;
        sums.sum[group] = (double)sums_of(results, generation, group)->fresh;
    }
    return sums;
}

/* `games` is how many held the trials. */
static Estimate share_of(const Results *results, GroupSums sums, double games) {
    Ratio ratio = {.games = (uint64_t)ceil(games / results->options->career)};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        ratio.hits[group] = (uint64_t)sums.sum[group];
        ratio.trials[group] = (uint64_t)sums.count[group];
    }
    return estimate_ratio(&ratio);
}

GenerationValue generation_value(const Results *results, int32_t generation, int32_t value) {
    bool in_years = value == GENERATION_LENGTH && g_str_equal(generation_unit(results), "year");
    double unit = in_years ? MAX(results->catalog->seasons, 1) : 1;
    GenerationValue found = {.least = NAN, .most = NAN};
    const Moments *parts[TALLY_GROUPS];
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const GenerationSums *sums = sums_of(results, generation, group);
        const Moments *own = parts[group] = &sums->moments[value];
        if (!own->count) continue;
        found.sums.count[group] = (double)own->count;
        found.sums.sum[group] = moments_mean(own) * (double)own->count / unit;
        found.least = fmin(found.least, sums->least[value] / unit);
        found.most = fmax(found.most, sums->most[value] / unit);
    }
    Moments all = moments_total(parts, TALLY_GROUPS);
    Estimate mean = estimate_mean(&all);
    found.games = (double)all.count;
    found.sd = moments_sd(&all) / unit;
    found.mean = (Estimate){mean.value / unit, mean.low / unit, mean.high / unit};
    if (results->options->career > 1) {
        Estimate grouped = estimate_group_mean(&found.sums);
        found.mean.low = isnan(grouped.low) ? (double)NAN : fmin(found.mean.low, grouped.low);
        found.mean.high = isnan(grouped.low) ? (double)NAN : fmax(found.mean.high, grouped.high);
    }
    if (value == GENERATION_LENGTH && found.mean.low < 0) found.mean.low = 0;
    if (value < GENERATION_TRACKED) return found;
    const Payout *payout = results->payouts ? &results->payouts[value - GENERATION_TRACKED] : NULL;
    if (!payout)
        found.mean.low = found.mean.high = NAN;
    else if ((payout->fall > 0 || payout->rise > 0) && !isnan(found.mean.low))
        found.mean =
            allow_for_extremes(found.mean, found.least - payout->fall, found.most + payout->rise,
                               ceil(found.games / results->options->career));
    return found;
}

Table *figures_generations(const Results *results) {
    static const Column COLUMNS[] = {
        {"generation", "Generation", COLUMN_INDEX}, {"games", "Games", COLUMN_COUNT},
        {"p_reached", "Reached", COLUMN_SHARE},     {"p_reached_low", "Low", COLUMN_SHARE},
        {"p_reached_high", "High", COLUMN_SHARE},   {"years", "Years", COLUMN_REAL},
        {"years_low", NULL, COLUMN_REAL},           {"years_high", NULL, COLUMN_REAL},
        {"share_new", "New scenes", COLUMN_SHARE},  {"share_new_low", NULL, COLUMN_SHARE},
        {"share_new_high", NULL, COLUMN_SHARE},     {0}};
    Table *table = table_new(COLUMNS);
    const char *unit = generation_unit(results);
    if (!g_str_equal(unit, "year"))
        table_set_heading(table, "years", g_str_equal(unit, "turn") ? "Turns" : "Choices");
    for (int32_t generation = 0; generation < generations_reached(results); generation++) {
        GroupSums reach = generation_reach_sums(results, generation);
        double games = group_total(reach.sum);
        table_add_number(table, generation + 1);
        table_add_number(table, games);
        table_add_estimate(table, share_of(results, reach, group_total(reach.count)));
        table_add_estimate(table, generation_value(results, generation, GENERATION_LENGTH).mean);
        GroupSums fresh = generation_fresh_sums(results, generation);
        table_add_estimate(table, share_of(results, fresh, fmin(games, group_total(fresh.count))));
    }
    return table;
}

Table *figures_generation_scenes(const Results *results) {
    static const Column COLUMNS[] = {
        {"name", NULL, COLUMN_TEXT},         {"games_seen", NULL, COLUMN_COUNT},
        {"p_seen", NULL, COLUMN_SHARE},      {"p_seen_low", NULL, COLUMN_SHARE},
        {"p_seen_high", NULL, COLUMN_SHARE}, {0}};
    Table *table = table_new(COLUMNS);
    for (int32_t generation = 0; generation < generations_reached(results); generation++) {
        for (int32_t scene = 0; scene < results->tally->scene_count; scene++) {
            GroupSums sums = generation_scene_sums(results, generation, scene);
            table_add_text(table, catalog_item(results->catalog, ITEM_SCENE, scene)->id);
            table_add_number(table, group_total(sums.sum));
            table_add_estimate(table, share_of(results, sums, group_total(sums.count)));
        }
    }
    return table;
}

Table *figures_generation_tracked(const Results *results) {
    static const Column COLUMNS[] = {{"name", NULL, COLUMN_TEXT},
                                     {"games", NULL, COLUMN_COUNT},
                                     {"mean", NULL, COLUMN_REAL},
                                     {"mean_low", NULL, COLUMN_REAL},
                                     {"mean_high", NULL, COLUMN_REAL},
                                     {"sd", NULL, COLUMN_REAL},
                                     {"min", NULL, COLUMN_REAL},
                                     {"max", NULL, COLUMN_REAL},
                                     {0}};
    Table *table = table_new(COLUMNS);
    const GPtrArray *tracked = results->catalog->tracked;
    for (int32_t generation = 0; generation < generations_reached(results); generation++) {
        for (int32_t i = 0; i < (int32_t)tracked->len; i++) {
            GenerationValue value = generation_value(results, generation, GENERATION_TRACKED + i);
            table_add_text(table, tracked->pdata[i]);
            table_add_number(table, value.games);
            table_add_estimate(table, value.mean);
            table_add_number(table, value.sd);
            table_add_number(table, value.least);
            table_add_number(table, value.most);
        }
    }
    return table;
}
