/* What one thread counts while it plays a run of games, before it is added to a tally. Counting
 * takes no branches, since whether a game has met something before cannot be predicted. */
#pragma once

#include "model/program.h"
#include "model/tally.h"

typedef struct {
    uint64_t times;
    uint32_t games;
    uint32_t last; /* the mark of the latest game in which it happened, or one of these: */
} Counter;

/* An earlier game than any in this run is known to have had it, or none is. */
#define COUNTER_SETTLED UINT32_MAX
#define COUNTER_UNHEARD_OF 0

/* Times are a game's mark above a turn, so a gap that spans games is longer than any within one. */
enum { CLOCK_TURN_BITS = 21 };

typedef struct {
    uint64_t first_years, gap_turns;
    uint64_t last_time, shortest_gap;
    int32_t earliest_year;
    uint32_t games_repeated, was_fresh;
} SceneClock;

typedef struct {
    Counter *counts;
    uint32_t *first_marks; /* by counter, where it was unheard of */
    SceneClock *clocks;
    uint32_t mark; /* of the game being played: 1, 2, ... within a run */
} Counters;

void counters_init(Counters *counters, const Program *program);
void counters_clear(Counters *counters);

/* Adds them to one group of the tally and starts again from 0. `games` gives each mark's game, and
 * no game to come is earlier than `next_game`. */
void counters_flush(Counters *counters, const Program *program, const int64_t *games,
                    int64_t next_game, Tally *tally, int group);

/* `happened` is 1 or 0. Returns 1 if that was the first time in this game. */
static inline uint32_t counter_add(Counters *counters, int32_t index, uint32_t happened) {
    Counter *counter = &counters->counts[index];
    uint32_t last = counter->last, mark = counters->mark;
    if (__builtin_expect(last == COUNTER_UNHEARD_OF, 0)) counters->first_marks[index] = mark;
    uint32_t fresh = happened & (last != mark);
    counter->times += happened;
    counter->games += fresh;
    counter->last = last ^ ((last ^ mark) & (0 - happened));
    return fresh;
}

static inline void clock_add(SceneClock *clock, uint32_t mark, uint32_t fresh, int32_t turn,
                             int32_t year) {
    uint64_t time = (uint64_t)mark << CLOCK_TURN_BITS | (uint32_t)turn;
    uint64_t gap = time - clock->last_time;
    clock->last_time = time;
    clock->first_years += (uint32_t)year & (0 - fresh);
    clock->gap_turns += (uint32_t)gap & (fresh - 1);
    clock->shortest_gap = MIN(clock->shortest_gap, gap);
    clock->earliest_year = MIN(clock->earliest_year, year);
    clock->games_repeated += clock->was_fresh & ~fresh;
    clock->was_fresh = fresh;
}
