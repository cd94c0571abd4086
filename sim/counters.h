/* What one thread counts while it plays a run of games, before it is added to a tally. Counting
 * takes no branches, since whether a game has met something before cannot be predicted. */
#pragma once

#include "model/program.h"
#include "model/tally.h"

/* Games are marked 1, 2, ... within a run. */
enum { COUNTERS_MOST_GAMES = UINT16_MAX };

typedef struct {
    uint64_t times;
    uint16_t games;
    uint16_t last, first; /* the marks of the latest and earliest games in which it happened */
} Counter;

typedef struct {
    uint64_t first_years, gap_turns;
    int32_t last_turn, earliest_year, shortest_gap;
    uint16_t games_repeated, last_repeated;
} SceneClock;

typedef struct {
    Counter *counts;
    SceneClock *clocks;
    uint16_t mark; /* of the game being played */
} Counters;

void counters_init(Counters *counters, const Program *program);
void counters_clear(Counters *counters);

/* Adds them to one group of the tally and starts again from 0. `games` gives each mark's game. */
void counters_flush(Counters *counters, const Program *program, const int64_t *games, Tally *tally,
                    int group);

/* `happened` is 1 or 0. Returns 1 if that was the first time in this game. */
static inline unsigned counter_add(Counter *counter, uint16_t mark, unsigned happened) {
    unsigned fresh = happened & (counter->last != mark);
    unsigned earliest = fresh & (counter->games == 0);
    counter->times += happened;
    counter->games = (uint16_t)(counter->games + fresh);
    counter->last = (uint16_t)(counter->last ^ ((counter->last ^ mark) & (0 - fresh)));
    counter->first = (uint16_t)(counter->first | (mark & (0 - earliest)));
    return fresh;
}

static inline void clock_add(SceneClock *clock, uint16_t mark, unsigned fresh, int32_t turn,
                             int32_t year) {
    int32_t again = (int32_t)fresh - 1; /* all ones if the scene has come back */
    int32_t gap = (turn - clock->last_turn) & again;
    int32_t gap_if_any = gap | (INT32_MAX & ~again);
    clock->first_years += (uint32_t)(year & ~again);
    clock->gap_turns += (uint32_t)gap;
    clock->last_turn = turn;
    clock->earliest_year = MIN(clock->earliest_year, year);
    clock->shortest_gap = MIN(clock->shortest_gap, gap_if_any);
    uint16_t repeated = (uint16_t)(mark & again);
    clock->games_repeated = (uint16_t)(clock->games_repeated + (repeated > clock->last_repeated));
    clock->last_repeated = MAX(clock->last_repeated, repeated);
}
