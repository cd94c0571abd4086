/* Fills in a Results by the fixed rules in sample.h, so that tests of the analysis need not play
 * games. */
#include "tests/support/sample.h"

#include <stdlib.h>

static void add_scene(Catalog *catalog, int scene, const char *prefix) {
    const char *name = arena_printf(catalog->arena, "%s%d", prefix, scene);
    Item item = {.id = name,
                 .kind = "scene",
                 .tags = "@river",
                 .file = "story.osl",
                 .line = 10 * scene + 1,
                 .scene = -1,
                 .parent = -1,
                 .flags = ITEM_IN_DECK};
    catalog_add(catalog, ITEM_SCENE, item);
    item.scene = scene;
    item.tags = "";
    item.flags = 0;
    item.words = 2.5;
    for (int i = 0; i < 3; i++) {
        item.id = arena_printf(catalog->arena, "%s/%d", name, i + 1);
        item.text = i ? "Wait for Zoë" : "=Fight";
        catalog_add(catalog, ITEM_RESPONSE, item);
    }
    item.id = name;
    catalog_add(catalog, ITEM_PASSAGE, item);
    catalog_add(catalog, ITEM_TEST, item);
}

static void count(Results *results, int game, ItemKind kind, int index, int offset, int times) {
    int32_t counter = catalog_item(results->catalog, kind, index)->counter + offset;
    Count *total = &results->tally->groups[game % TALLY_GROUPS].counts[counter];
    total->times += (uint64_t)times;
    total->games++;
    results->tally->first_game[counter] = MIN(results->tally->first_game[counter], game);
}

static void play_scene(Results *results, int game, int scene) {
    count(results, game, ITEM_SCENE, scene, SCENE_RUNS, 1);
    count(results, game, ITEM_PASSAGE, scene, 0, 1);
    for (int i = 0; i < 3; i++)
        count(results, game, ITEM_RESPONSE, 3 * scene + i, RESPONSE_OFFERED, 1);
    count(results, game, ITEM_RESPONSE, 3 * scene + game / (scene + 1) % 2, RESPONSE_CHOSEN, 1);
    count(results, game, ITEM_TEST, scene, TEST_TRIED, 2);
    count(results, game, ITEM_TEST, scene, TEST_WON, 1);
    results->tally->groups[game % TALLY_GROUPS].timings[scene].first_years += 3;
    results->tally->groups[game % TALLY_GROUPS].choices++;
    results->tally->earliest_year[scene] = 3;
}

static void play(Results *results, int game, int scenes) {
    Tally *tally = results->tally;
    Group *group = &tally->groups[game % TALLY_GROUPS];
    group->games++;
    for (int scene = 0; scene < scenes - 1; scene++)
        if (game % (scene + 1) == 0) play_scene(results, game, scene);
    count(results, game, ITEM_ASSUMPTION, 0, 0, 2);
    count(results, game, ITEM_SCENE, scenes, SCENE_DROPPED, 1);
    for (int year = 0; year <= 11; year++) {
        int cell = year <= 10 ? year : results->catalog->point_count;
        double cattle = 100 + MIN(year, 10) * (game % 10);
        moments_add(&group->moments[cell], &cattle, 1);
        histogram_add(&tally->histograms[cell], &cattle, 1);
    }
    int32_t index = game % 100 == 7 ? tally_outcome(tally, OUTCOME_FAULT, "division by zero",
                                                    "code_Year", "story.osl", 9)
                    : game % 4      ? tally_outcome(tally, OUTCOME_TIME, "time", "", "", 0)
                                    : tally_outcome(tally, OUTCOME_ENDING, "Starved", "", "", 0);
    Outcome *outcome = &g_array_index(tally->outcomes, Outcome, index);
    outcome->games[game % TALLY_GROUPS]++;
    outcome->first_game = MIN(outcome->first_game, game);
}

Results *sample_results(int scenes, int games, const char *prefix) {
    Catalog *catalog = catalog_new();
    catalog->name = "Sample";
    catalog->length = "10 years";
    catalog->test_formula = "skill > d20";
    catalog->point_unit = "year";
    catalog->point_count = 13;
    g_ptr_array_add(catalog->tracked, arena_strdup(catalog->arena, ".cattle"));
    g_ptr_array_add(catalog->endings, arena_strdup(catalog->arena, "Crowned"));
    for (int scene = 0; scene < scenes; scene++) add_scene(catalog, scene, prefix);
    catalog_add(catalog, ITEM_SCENE,
                (Item){.id = "code_Year", .scene = -1, .parent = -1, .flags = ITEM_HIDDEN});
    catalog_add(catalog, ITEM_ASSUMPTION,
                (Item){.id = "AtWar",
                       .kind = "game",
                       .text = "false",
                       .scene = -1,
                       .parent = -1,
                       .flags = ITEM_DEFAULT});
    Results *results = g_new(Results, 1);
    *results = (Results){.options = options_new(),
                         .catalog = catalog,
                         .tally = tally_new(catalog),
                         .sources = sources_new()};
    results->options->games = games;
    results->options->seed = UINT64_MAX;
    sources_add(results->sources, SOURCE_GAME, "story.osl", "game/story.osl", "Zoë waits.\n");
    results->content_digest = sources_digest(results->sources);
    for (int game = 0; game < games; game++) play(results, game, scenes);
    return results;
}

char *sample_show(const Results *results, ShowOptions options) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool shown = show_results(results, &options, out, NULL);
    fclose(out);
    char *copy = shown ? g_strdup(text) : NULL;
    free(text);
    return copy;
}
