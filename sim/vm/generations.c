/* Begins a generation when the manifest's expression has changed, and records the one that ends.
 * A generation's scenes are those whose clocks have moved since it began, so running a scene costs
 * nothing more. */
#include "sim/vm/generations.h"

#include "sim/vm/eligible.h"
#include "sim/vm/heap.h"
#include "sim/vm/ops.h"
#include "sim/vm/turns.h"

GenerationLog *generation_log_new(const Catalog *catalog) {
    if (!catalog->generation) return NULL;
    int32_t scenes = catalog_count(catalog, ITEM_SCENE), tracked = (int32_t)catalog->tracked->len;
    GenerationLog *log = g_new(GenerationLog, 1);
    *log = (GenerationLog){.tally = generation_tally_new(catalog->generation, scenes, tracked, 1),
                           .runs = g_new0(uint64_t, (gsize)scenes + 1),
                           .unmet = g_new0(uint8_t, (gsize)scenes + 1),
                           .visible = g_new0(uint8_t, (gsize)scenes + 1),
                           .values = g_new0(double, (gsize)tracked + 1)};
    generation_tally_grow(log->tally, LIMIT_GENERATIONS);
    for (int32_t scene = 0; scene < scenes; scene++)
        log->visible[scene] = !(catalog_item(catalog, ITEM_SCENE, scene)->flags & ITEM_HIDDEN);
    return log;
}

void generation_log_free(GenerationLog *log) {
    if (!log) return;
    generation_tally_free(log->tally);
    g_free(log->runs);
    g_free(log->unmet);
    g_free(log->visible);
    g_free(log->values);
    g_free(log);
}

void generations_begin_game(Game *game) {
    GenerationLog *log = game->generations;
    log->present = log->began = 0;
    memcpy(log->unmet, log->visible, (size_t)log->tally->scene_count);
    for (int32_t scene = 0; scene < log->tally->scene_count; scene++)
        log->runs[scene] = game->counters.clocks[scene].runs;
}

static void record_scenes(const Game *game, GenerationLog *log, GenerationSums *sums) {
    const SceneClock *clocks = game->counters.clocks;
    for (int32_t scene = 0, count = log->tally->scene_count; scene < count; scene++) {
        if (clocks[scene].runs == log->runs[scene]) continue;
        log->runs[scene] = clocks[scene].runs;
        sums->seen[scene]++;
        sums->scenes += log->visible[scene];
        sums->fresh += log->unmet[scene];
        log->unmet[scene] = 0;
    }
}

static void record_generation(Game *game) {
    GenerationLog *log = game->generations;
    int32_t index = log->present++;
    metrics_read_generation(game, index + 1);
    log->tally->games_past_limit += index == LIMIT_GENERATIONS;
    if (index >= LIMIT_GENERATIONS) return;
    GenerationSums *sums = generation_sums(log->tally, index, 0);
    int32_t now = game->program->runs_by_choices ? game->state.choices : game->state.turns_begun;
    sums->games++;
    generation_sums_add(sums, GENERATION_LENGTH, now - log->began);
    log->began = now;
    record_scenes(game, log, sums);
    machine_sample(game, log->values);
    for (int32_t value = GENERATION_TRACKED; value < log->tally->value_count; value++)
        generation_sums_add(sums, value, log->values[value - GENERATION_TRACKED]);
}

void generations_finish_game(Game *game) { record_generation(game); }

static void return_cards(Game *game) {
    const GenerationCode *code = &game->program->generation;
    for (int32_t i = 0; i < code->card_count; i++) game->ready_at[code->cards[i]] = 0;
    if (code->card_count) eligible_forget(game);
}

Fault op_GENERATION(Game *game, const Instruction *at) {
    int32_t routine = game->program->generation.routine;
    /* Until the first turn the game is being set up, and the expression may not yet make sense. */
    bool has_begun = game->state.turns_begun > 0;
    Value now = game->slots[at->c];
    GameEnd failure;
    if (routine != NO_ROUTINE && !machine_evaluate(game, routine, 0, &now, &failure))
        return has_begun ? failure.fault : NO_FAULT;
    if (values_equal(game, now, game->slots[at->b])) return NO_FAULT;
    game->slots[at->b] = now;
    if (!has_begun) return NO_FAULT;
    if (game->generations) record_generation(game);
    game->slots[at->a].number++;
    return_cards(game);
    return NO_FAULT;
}
