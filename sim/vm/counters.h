/* What one thread counts while it plays a run of games, before it is added to a tally. Counting
 * takes no branches, since whether a game has met something before cannot be predicted. */
#pragma once

#include "model/program/program.h"
#include "model/tally/tally.h"

typedef struct {
    uint64_t times;
    uint32_t games;
    uint32_t last; /* the mark of the latest game in which it happened, or one of these: */
} Counter;

/* SETTLED: a game before this run had it, so its first game is known. UNHEARD_OF: none has yet. */
#define COUNTER_SETTLED UINT32_MAX
#define COUNTER_UNHEARD_OF 0

/* A script's runs, and when they come. The extremes last from run to run, so they seldom change. */
typedef struct {
    uint64_t runs, first_years, gap_turns;
    uint32_t games, games_repeated;
    int32_t earliest_year, shortest_gap;
    uint32_t first_mark; /* COUNTER_SETTLED, COUNTER_UNHEARD_OF or a mark */
} SceneClock;

/* A short menu's counts, in one cache line. Each word has a byte for each option. */
typedef struct {
    uint64_t times[2], games[2]; /* by RESPONSE_OFFERED and RESPONSE_CHOSEN */
    uint64_t this_game[2];
    uint64_t unheard_of; /* in a byte's bit 0 if offered, and bit 1 if chosen */
    uint32_t mark, room; /* how many more times it can come before a byte could overflow */
} MenuCounts;

#define EACH_BYTE UINT64_C(0x0101010101010101)

typedef struct {
    const Program *program;
    MenuCounts *menus;
    Counter *counts;
    uint32_t *first_marks; /* by counter, where it was unheard of */
    SceneClock *clocks;
    uint32_t mark; /* numbers the game being played: 1, 2, ... within a run */
} Counters;

void counters_init(Counters *counters, const Program *program);
void counters_clear(Counters *counters);

/* Adds them to one group of the tally and starts again from 0. `games` gives each mark's game, and
 * no game to come is earlier than `next_game`. */
void counters_flush(Counters *counters, const Program *program, const int64_t *games,
                    int64_t next_game, Tally *tally, int group);

/* `happened` is 1 or 0. */
static inline void counter_add(Counters *counters, int32_t index, uint32_t happened) {
    Counter *counter = &counters->counts[index];
    uint32_t last = counter->last, mark = counters->mark;
    if (__builtin_expect(last == COUNTER_UNHEARD_OF, 0)) counters->first_marks[index] = mark;
    uint32_t fresh = happened & (last != mark);
    counter->times += happened;
    counter->games += fresh;
    counter->last = last ^ ((last ^ mark) & (0 - happened));
}

/* Moves a menu's bytes into its options' counters, and notes any that happen for the first time. */
void counters_spill_menu(Counters *counters, int32_t index);

static inline void menu_add(Counters *counters, int32_t index, uint64_t offered, uint64_t chosen) {
    MenuCounts *menu = &counters->menus[index];
    uint64_t same_game = 0 - (uint64_t)(menu->mark == counters->mark), now[2] = {offered, chosen};
    menu->mark = counters->mark;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        uint64_t before = menu->this_game[i] & same_game;
        menu->times[i] += now[i];
        menu->games[i] += now[i] & ~before;
        menu->this_game[i] = before | now[i];
    }
    if (__builtin_expect(--menu->room == 0 || (offered + 2 * chosen) & menu->unheard_of, 0))
        counters_spill_menu(counters, index);
}

/* `before` is 0, 1 or 2 for no run earlier in this game, one, or more. */
static inline void clock_add(SceneClock *clock, uint32_t mark, uint32_t before, int32_t gap,
                             int32_t year) {
    uint32_t fresh = before == 0, again = fresh - 1;
    clock->runs++;
    clock->games += fresh;
    clock->games_repeated += before & 1;
    clock->first_years += (uint32_t)year & ~again;
    clock->gap_turns += (uint32_t)gap & again;
    if (__builtin_expect(((uint32_t)gap | ~again) < (uint32_t)clock->shortest_gap, 0))
        clock->shortest_gap = gap;
    if (__builtin_expect(year < clock->earliest_year, 0)) clock->earliest_year = year;
    if (__builtin_expect(clock->first_mark == COUNTER_UNHEARD_OF, 0)) clock->first_mark = mark;
}
