/* The discovery curve: how much a player has seen after each game (docs/internals/statistics.md).
 */
#include "analysis/stats/exposure.h"

static const Column DISCOVERY[] = {
    {"game", "Game", COLUMN_INDEX},
    {"share_seen", "Seen so far", COLUMN_SHARE},
    {"share_seen_low", "Low", COLUMN_SHARE},
    {"share_seen_high", "High", COLUMN_SHARE},
    {"scenes_seen", "Scenes", COLUMN_REAL},
    {"p_new", "Anything new", COLUMN_SHARE},
    {"p_new_low", "Low", COLUMN_SHARE},
    {"p_new_high", "High", COLUMN_SHARE},
    {"scenes_new", NULL, COLUMN_REAL},
    {"samples", NULL, COLUMN_COUNT},
    {0},
};

/* One step of the curve for all players. The first three are means over them. */
typedef struct {
    double seen, seen_squares, with_new;
    double samples;
    double independent; /* the fewest independent samples that these are worth */
} Mixture;

/* Averages the personas' figures for one step of the curve. Past the curve's end, the result has no
 * samples. */
static Mixture mix_step(const Results *results, guint index) {
    const GPtrArray *personas = results->tally->personas;
    bool careers = results->options->career > 1;
    Mixture mix = {0};
    double total = 0, spread = 0;
    for (guint i = 0; i < MAX(personas->len, 1); i++) {
        const Tally *tally = personas->len ? personas->pdata[i] : results->tally;
        DiscoveryStep step = {0};
        if (index < tally->discovery->len)
            step = g_array_index(tally->discovery, DiscoveryStep, index);
        double samples = (double)step.samples;
        double weight = careers ? samples : (double)tally_games(tally);
        if (weight == 0) continue;
        if (samples == 0) return (Mixture){0};
        mix.seen += weight * ((double)step.seen / samples);
        mix.seen_squares += weight * ((double)step.seen_squares / samples);
        mix.with_new += weight * ((double)step.with_new / samples);
        mix.samples += samples;
        total += weight;
        /* Runs of k games overlap, but every k-th of them shares no game with another. */
        spread += weight * weight / (careers ? samples : fmax(1, samples / (index + 1)));
    }
    if (total == 0) return mix;
    return (Mixture){mix.seen / total, mix.seen_squares / total, mix.with_new / total, mix.samples,
                     total * total / spread};
}

static Estimate share_seen(const Mixture *mix, double scenes) {
    double share = mix->seen / scenes, freedom = mix->independent - 1;
    if (freedom < 1) return (Estimate){share, 0, 1};
    double variance = fmax(0, mix->seen_squares - mix->seen * mix->seen);
    double margin = student_quantile(0.975, freedom) * sqrt(variance / freedom) / scenes;
    return allow_for_unmet((Estimate){share, fmax(0, share - margin), fmin(1, share + margin)},
                           mix->independent);
}

int32_t discoverable_scenes(const Catalog *catalog) {
    int32_t count = 0;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++)
        count += !(catalog_item(catalog, ITEM_SCENE, i)->flags & ITEM_HIDDEN);
    return count;
}

Table *figures_discovery(const Results *results) {
    Table *table = table_new(DISCOVERY);
    double scenes = discoverable_scenes(results->catalog), before = 0;
    for (guint index = 0; scenes > 0; index++) {
        Mixture mix = mix_step(results, index);
        if (mix.samples == 0) break;
        table_add_number(table, index + 1);
        table_add_estimate(table, share_seen(&mix, scenes));
        table_add_number(table, mix.seen);
        table_add_estimate(table, estimate_share(mix.with_new * mix.independent, mix.independent));
        /* With --given, a career's later steps are those of other, fewer players. */
        bool same_players = results->options->career == 1 || !results->options->given;
        table_add_number(table, same_players ? fmax(0, mix.seen - before) : (double)NAN);
        table_add_number(table, mix.samples);
        before = mix.seen;
    }
    return table;
}
