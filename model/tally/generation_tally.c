/* Creates, grows and merges the counts by generation. */
#include "model/tally/generation_tally.h"

#include <string.h>

GenerationTally *generation_tally_new(const char *expression, int32_t scenes, int32_t tracked,
                                      int32_t groups) {
    GenerationTally *tally = g_new(GenerationTally, 1);
    *tally = (GenerationTally){.expression = g_strdup(expression),
                               .scene_count = scenes,
                               .value_count = GENERATION_TRACKED + tracked,
                               .group_count = groups,
                               .sums = g_array_new(FALSE, FALSE, sizeof(GenerationSums))};
    return tally;
}

void generation_tally_free(GenerationTally *tally) {
    if (!tally) return;
    for (guint i = 0; i < tally->sums->len; i++) {
        GenerationSums *sums = &g_array_index(tally->sums, GenerationSums, i);
        for (int32_t value = 0; value < tally->value_count; value++)
            g_free(sums->moments[value].outliers);
        g_free(sums->seen);
        g_free(sums->moments);
        g_free(sums->least);
        g_free(sums->most);
    }
    g_array_unref(tally->sums);
    g_free(tally->expression);
    g_free(tally);
}

void generation_tally_grow(GenerationTally *tally, int32_t count) {
    gsize values = (gsize)tally->value_count;
    while (generation_count(tally) < count) {
        GenerationSums sums = {.seen = g_new0(uint64_t, (gsize)tally->scene_count + 1),
                               .moments = g_new0(Moments, values),
                               .least = g_new0(double, values),
                               .most = g_new0(double, values)};
        g_array_append_val(tally->sums, sums);
    }
}

/* This comes before the numbers are added to the moments. */
static void widen(GenerationSums *sums, int32_t value, double least, double most) {
    bool is_first = !sums->moments[value].count;
    if (is_first || least < sums->least[value]) sums->least[value] = least;
    if (is_first || most > sums->most[value]) sums->most[value] = most;
}

void generation_sums_add(GenerationSums *sums, int32_t value, double number) {
    if (isnan(number)) return;
    widen(sums, value, number, number);
    moments_add_times(&sums->moments[value], number, 1);
}

static void merge_sums(const GenerationTally *shape, GenerationSums *into,
                       const GenerationSums *from) {
    into->games += from->games;
    into->scenes += from->scenes;
    into->fresh += from->fresh;
    for (int32_t scene = 0; scene < shape->scene_count; scene++)
        into->seen[scene] += from->seen[scene];
    for (int32_t value = 0; value < shape->value_count; value++) {
        if (!from->moments[value].count) continue;
        widen(into, value, from->least[value], from->most[value]);
        moments_merge(&into->moments[value], &from->moments[value]);
    }
}

void generation_tally_merge(GenerationTally *into, const GenerationTally *from) {
    generation_tally_grow(into, generation_count(from));
    into->games_past_limit += from->games_past_limit;
    for (int32_t generation = 0; generation < generation_count(from); generation++)
        for (int32_t group = 0; group < from->group_count; group++)
            merge_sums(into, generation_sums(into, generation, group),
                       generation_sums(from, generation, group));
}

void generation_tally_move(GenerationTally *into, int32_t group, GenerationTally *from) {
    into->games_past_limit += from->games_past_limit;
    from->games_past_limit = 0;
    for (int32_t generation = 0; generation < generation_count(from); generation++) {
        GenerationSums *sums = generation_sums(from, generation, 0);
        if (!sums->games) return;
        generation_tally_grow(into, generation + 1);
        merge_sums(into, generation_sums(into, generation, group), sums);
        sums->games = sums->scenes = sums->fresh = 0;
        memset(sums->seen, 0, (size_t)from->scene_count * sizeof *sums->seen);
        for (int32_t value = 0; value < from->value_count; value++)
            moments_clear(&sums->moments[value]);
    }
}
