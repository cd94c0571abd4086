/* Gathers the figures by generation for compare.c to test. Those of one subject are neighbours, so
 * that it is reported once, at the generation where it changed most. */
#include "analysis/compare/compare_generations.h"

#include "analysis/stats/generation_figures.h"
#include "model/util/text.h"

/* A spread between groups says little when most of them are empty. */
enum { FEWEST_GAMES = TALLY_GROUPS };

static bool are_alike(const Comparing *c) {
    const GenerationTally *old = c->results[OLD]->tally->generations;
    const GenerationTally *new = c->results[NEW]->tally->generations;
    return old && new &&text_same_name(old->expression, new->expression);
}

static double fewer_games(const Comparing *c, int32_t generation) {
    GroupSums old = generation_reach_sums(c->results[OLD], generation);
    GroupSums new = generation_reach_sums(c->results[NEW], generation);
    return fmin(group_total(old.sum), group_total(new.sum));
}

/* How many generations enough games reached in both batches. */
static int32_t common_generations(const Comparing *c) {
    int32_t count = 0;
    while (are_alike(c) && fewer_games(c, count) >= FEWEST_GAMES) count++;
    return count;
}

static Figure figure_at(const Comparing *c, Aspect measure, const char *name, int32_t generation) {
    GStringChunk *strings = c->comparison->strings;
    g_autofree char *when = g_strdup_printf("generation %d", generation + 1);
    name = g_string_chunk_insert_const(strings, name);
    return (Figure){.change = {.measure = measure,
                               .name = name,
                               .id = name,
                               .scene = "",
                               .file = "",
                               .when = g_string_chunk_insert_const(strings, when),
                               .old_left = 1,
                               .new_left = 1,
                               .old_index = -1,
                               .new_index = -1},
                    .first = {NO_GAME, NO_GAME}};
}

static void add_value(Comparing *c, Figure figure, int32_t generation, const int32_t value[SIDES]) {
    double least = HUGE_VAL, most = -HUGE_VAL, games = HUGE_VAL;
    for (int side = 0; side < SIDES; side++) {
        GenerationValue found = generation_value(c->results[side], generation, value[side]);
        figure.sums[side] = found.sums;
        figure.scale = fmax(figure.scale, found.sd);
        least = fmin(least, found.least);
        most = fmax(most, found.most);
        games = fmin(games, found.games);
    }
    /* A value that is the same in every game could differ only by rounding. */
    if (games == 0 || least == most) return;
    figure.step = (most - least) / games;
    compare_add_figure(c, &figure);
}

void compare_tracked_by_generation(Comparing *c, const int32_t index[SIDES]) {
    const char *name = c->results[NEW]->catalog->tracked->pdata[index[NEW]];
    int32_t count = common_generations(c);
    for (int32_t generation = 0; count > 1 && generation < count; generation++) {
        Figure figure = figure_at(c, ASPECT_GENERATION_MEAN, name, generation);
        figure.change.old_index = index[OLD];
        figure.change.new_index = index[NEW];
        add_value(c, figure, generation,
                  (int32_t[]){GENERATION_TRACKED + index[OLD], GENERATION_TRACKED + index[NEW]});
    }
}

static void add_reach(Comparing *c) {
    int32_t most = MAX(generations_reached(c->results[OLD]), generations_reached(c->results[NEW]));
    for (int32_t generation = 1; generation < most; generation++) {
        Figure figure = figure_at(c, ASPECT_GENERATION_REACHED, "Games", generation);
        for (int side = 0; side < SIDES; side++)
            figure.sums[side] = generation_reach_sums(c->results[side], generation);
        figure.step = 1 / fewer_games(c, 0);
        compare_add_figure(c, &figure);
    }
}

static void add_fresh(Comparing *c, int32_t generation) {
    Figure figure = figure_at(c, ASPECT_GENERATION_NEW, "New scenes", generation);
    for (int side = 0; side < SIDES; side++)
        figure.sums[side] = generation_fresh_sums(c->results[side], generation);
    figure.step = 1 / fewer_games(c, generation);
    compare_add_figure(c, &figure);
}

static void add_scene(Comparing *c, const int32_t index[SIDES], int32_t generations) {
    const Item *item = catalog_item(c->results[NEW]->catalog, ITEM_SCENE, index[NEW]);
    if (index[OLD] < 0 || item->flags & ITEM_HIDDEN) return;
    for (int32_t generation = 0; generation < generations; generation++) {
        Figure figure = figure_at(c, ASPECT_GENERATION_SCENE, item->id, generation);
        figure.change.scene = figure.change.id;
        figure.change.file = g_string_chunk_insert_const(c->comparison->strings, item->file);
        figure.change.line = item->line;
        figure.change.old_index = index[OLD];
        figure.change.new_index = index[NEW];
        for (int side = 0; side < SIDES; side++)
            figure.sums[side] = generation_scene_sums(c->results[side], generation, index[side]);
        figure.step = 1 / fewer_games(c, generation);
        compare_add_figure(c, &figure);
    }
}

void compare_generations(Comparing *c) {
    if (!c->results[OLD]->tally->generations && !c->results[NEW]->tally->generations) return;
    if (!are_alike(c)) {
        g_ptr_array_add(c->comparison->warnings,
                        g_strdup("The results do not count the same generations, so those are not "
                                 "compared."));
        return;
    }
    add_reach(c);
    /* With one generation, these would only repeat the figures of whole games. */
    int32_t count = common_generations(c);
    if (count < 2) return;
    bool same_unit =
        g_str_equal(generation_unit(c->results[OLD]), generation_unit(c->results[NEW]));
    for (int32_t generation = 0; same_unit && generation < count; generation++)
        add_value(c, figure_at(c, ASPECT_GENERATION_LENGTH, "Length", generation), generation,
                  (int32_t[]){GENERATION_LENGTH, GENERATION_LENGTH});
    for (int32_t generation = 1; generation < count; generation++) add_fresh(c, generation);
    for (int32_t is = 0; is < catalog_count(c->results[NEW]->catalog, ITEM_SCENE); is++)
        add_scene(c, (int32_t[]){c->matching->old_of[ITEM_SCENE][is], is}, count);
}
