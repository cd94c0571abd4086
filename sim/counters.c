#include "sim/counters.h"

#include "model/limits.h"

G_STATIC_ASSERT(2 * LIMIT_TURNS < 1 << CLOCK_TURN_BITS);

static const SceneClock UNUSED_CLOCK = {.earliest_year = INT32_MAX, .shortest_gap = UINT64_MAX};

void counters_init(Counters *counters, const Program *program) {
    counters->counts = g_new0(Counter, (gsize)program->catalog->counter_count + 1);
    counters->first_marks = g_new0(uint32_t, (gsize)program->catalog->counter_count + 1);
    counters->clocks = g_new(SceneClock, (gsize)program->script_count + 1);
    for (int32_t i = 0; i < program->script_count; i++) counters->clocks[i] = UNUSED_CLOCK;
    counters->mark = 0;
}

void counters_clear(Counters *counters) {
    g_free(counters->counts);
    g_free(counters->first_marks);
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
        if (clock->shortest_gap <= LIMIT_TURNS)
            tally->shortest_gap[scene] =
                MIN(tally->shortest_gap[scene], (int32_t)clock->shortest_gap);
        counters->clocks[scene] = UNUSED_CLOCK;
    }
}

void counters_flush(Counters *counters, const Program *program, const int64_t *games,
                    int64_t next_game, Tally *tally, int group) {
    Counter *counts = counters->counts;
    uint32_t *first_marks = counters->first_marks;
    for (int32_t i = 0; i < program->echo_count; i++) {
        counts[program->echoes[i].counter] = counts[program->echoes[i].follows];
        first_marks[program->echoes[i].counter] = first_marks[program->echoes[i].follows];
    }
    for (int32_t i = 0; i < tally->counter_count; i++) {
        tally->groups[group].counts[i].times += counts[i].times;
        tally->groups[group].counts[i].games += counts[i].games;
        if (first_marks[i] && counts[i].games)
            tally->first_game[i] = MIN(tally->first_game[i], games[first_marks[i]]);
        first_marks[i] = 0;
        bool settled = tally->first_game[i] < next_game;
        counts[i] = (Counter){0, 0, settled ? COUNTER_SETTLED : COUNTER_UNHEARD_OF};
    }
    flush_clocks(counters, tally, group);
    counters->mark = 0;
}
