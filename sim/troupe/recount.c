/* Counts a lane's game from its logs. */
#include "sim/troupe/stage.h"
#include "sim/turns.h"

#include <string.h>

static void count_logs(const Troupe *troupe, int lane, Game *game) {
    /* Exact for any turn that can be logged. */
    uint64_t per_season = (UINT64_C(1) << 40) / (uint64_t)troupe->program->calendar.seasons + 1;
    Counters counters = game->counters;
    uint32_t *last_runs = game->last_runs;
    for (size_t i = 0, length = troupe->runs.lengths[lane]; i < length; i++) {
        uint32_t run = troupe->runs.entries[i][lane];
        uint32_t script = run >> RUN_TURN_BITS, turn = run % (1U << RUN_TURN_BITS);
        turns_count_run(&last_runs[script], &counters.clocks[script], counters.mark, (int32_t)turn,
                        (int32_t)(turn * per_season >> 40) + 1);
    }
    for (size_t i = 0, length = troupe->picks.lengths[lane]; i < length; i++) {
        uint32_t pick = troupe->picks.entries[i][lane];
        menu_add(&game->counters, (int32_t)(pick >> PICK_MENU_SHIFT),
                 troupe->open_bytes[(pick >> PICK_OPEN_SHIFT) % OPTION_SETS],
                 UINT64_C(1) << pick * 8 % 64);
    }
    for (size_t i = 0; i < troupe->counts.lengths[lane]; i++)
        counter_add(&game->counters, (int32_t)troupe->counts.entries[i][lane], 1);
}

/* After its second run, nothing changes but two sums. */
static void count_refrain(const Refrain *refrain, Game *game) {
    SceneClock *clock = &game->counters.clocks[refrain->script];
    int32_t gap = (refrain->last_turn - refrain->first_turn) / MAX(refrain->runs - 1, 1);
    for (int32_t run = 0; run < MIN(refrain->runs, 2); run++) {
        int32_t turn = refrain->first_turn + run * gap;
        turns_count_run(&game->last_runs[refrain->script], clock, game->counters.mark, turn,
                        turn / game->program->calendar.seasons + 1);
    }
    uint64_t more = (uint64_t)MAX(refrain->runs - 2, 0);
    clock->runs += more;
    clock->gap_turns += more * (uint64_t)gap;
}

bool troupe_recount(const Troupe *troupe, int lane, Game *game) {
    if (troupe->dropped >> lane & 1) return false;
    const Exit *exit = &troupe->exits[lane];
    GameState *state = &game->state;
    count_logs(troupe, lane, game);
    for (int i = 0; i < MOST_REFRAINS && exit->refrains[i].runs; i++)
        count_refrain(&exit->refrains[i], game);
    memcpy(game->slots, stage_finals(troupe, (uint64_t)lane),
           (size_t)troupe->program->slot_count * sizeof(Value));
    state->turns_begun = exit->turns_begun;
    state->turn_key = key_for(state->key, KEY_TURN, (uint64_t)exit->turns_begun);
    state->choices = (int32_t)troupe->picks.lengths[lane];
    state->points = exit->points;
    game_end(game, exit->end.kind, exit->end.name);
    return true;
}
