/* Sequential sampling for --precision: looks at the widest interval so far, and estimates from it
 * how many games to play before looking again. */
#include "experiments/run/precision.h"

#include "analysis/stats/statistics.h"

enum {
    MOST_GROWTH = 8,         /* so that an early guess cannot overshoot by much */
    HOPELESS_GAMES = 1000000 /* after which a --given that no game has met is given up */
};

/* Even a scene that no game saw has an interval this many games' worth wide. */
#define NARROWEST 3.69

static double width_of(const Options *options, const Tally *const *tallies, int32_t count,
                       int32_t counter) {
    Ratio seen = {0};
    uint64_t hits = 0;
    for (int32_t i = 0; i < count; i++) {
        for (int group = 0; group < TALLY_GROUPS; group++) {
            const Group *part = &tallies[i]->groups[group];
            seen.hits[group] += part->counts[counter].games;
            seen.trials[group] += part->games;
            seen.games += part->games;
            hits += part->counts[counter].games;
        }
    }
    if (!seen.games) return 1;
    Estimate odds = estimate_share((double)hits, (double)seen.games);
    seen.games = (seen.games + (uint64_t)options->career - 1) / (uint64_t)options->career;
    if (options->career > 1) odds = estimate_ratio(&seen);
    return odds.high - odds.low;
}

double precision_reached(const Catalog *catalog, const Options *options,
                         const Tally *const *tallies, int32_t count) {
    double widest = 0;
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++) {
        int32_t runs = catalog_item(catalog, ITEM_SCENE, scene)->counter + SCENE_RUNS;
        widest = fmax(widest, width_of(options, tallies, count, runs));
    }
    return widest;
}

int64_t precision_games_wanted(const Catalog *catalog, const Options *options,
                               const Tally *const *tallies, int32_t count, int64_t played) {
    if (played == 0) return (int64_t)ceil(NARROWEST / options->precision);
    double over = precision_reached(catalog, options, tallies, count) / options->precision;
    uint64_t counted = 0;
    for (int32_t i = 0; i < count; i++) counted += tally_games(tallies[i]);
    if (over <= 1 || (counted == 0 && played >= HOPELESS_GAMES)) return played;
    /* Widths fall with the square root of the games. */
    return (int64_t)ceil((double)played * CLAMP(over * over, 1.01, MOST_GROWTH));
}
