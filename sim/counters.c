#include "sim/counters.h"

#include <string.h>

static const SceneClock UNUSED_CLOCK = {.earliest_year = INT32_MAX, .shortest_gap = INT32_MAX};

void counters_init(Counters *counters, const Program *program) {
    counters->counts = g_new0(Counter, (gsize)program->catalog->counter_count + 1);
    counters->clocks = g_new(SceneClock, (gsize)program->script_count + 1);
    for (int32_t i = 0; i < program->script_count; i++) counters->clocks[i] = UNUSED_CLOCK;
    counters->mark = 0;
}

void counters_clear(Counters *counters) {
    g_free(counters->counts);
    g_free(counters->clocks);
}

static void flush_clocks(Counters *counters, Tally *tally, int group) {
    for (int32_t scene = 0; scene < tally->scene_count; scene++) {
        const SceneClock *clock = &counters->clocks[scene];
        Timing *timing = &tally->groups[group].timings[scene];
        timing->first_years += clock->first_years;
        timing->gap_turns += clock->gap_turns;
        timing->games_repeated += clock->games_repeated;
        tally->earliest_year[scene] = MIN(tally->earliest_year[scene], clock->earliest_year);
        tally->shortest_gap[scene] = MIN(tally->shortest_gap[scene], clock->shortest_gap);
        counters->clocks[scene] = UNUSED_CLOCK;
    }
}

void counters_flush(Counters *counters, const Program *program, const int64_t *games, Tally *tally,
                    int group) {
    Counter *counts = counters->counts;
    for (int32_t i = 0; i < program->echo_count; i++)
        counts[program->echoes[i].counter] = counts[program->echoes[i].follows];
    for (int32_t i = 0; i < tally->counter_count; i++) {
        if (!counts[i].games) continue;
        tally->groups[group].counts[i].times += counts[i].times;
        tally->groups[group].counts[i].games += counts[i].games;
        tally->first_game[i] = MIN(tally->first_game[i], games[counts[i].first]);
    }
    memset(counts, 0, (size_t)tally->counter_count * sizeof *counts);
    flush_clocks(counters, tally, group);
    counters->mark = 0;
}
