/* Sets up one thread's counters, and adds them to a tally after each run of games. */
#include "sim/vm/counters.h"

static const SceneClock UNUSED_CLOCK = {.earliest_year = INT32_MAX, .shortest_gap = INT32_MAX};

static int32_t options_of(const Program *program, int32_t menu) {
    return MIN(program->menus[menu].offer_count, SHORT_MENU_OFFERS);
}

static int32_t option_counter(const Program *program, int32_t menu, int32_t option) {
    return program->offers[program->menus[menu].first_offer + option].counter;
}

static void restart_menus(Counters *counters) {
    const Program *program = counters->program;
    for (int32_t menu = 0; menu < program->menu_count; menu++) {
        uint64_t unheard_of = 0;
        for (int32_t option = 0; option < options_of(program, menu); option++)
            for (int i = 0; i < 2; i++)
                if (counters->counts[option_counter(program, menu, option) + i].last ==
                    COUNTER_UNHEARD_OF)
                    unheard_of |= UINT64_C(1) << (8 * option + i);
        counters->menus[menu] = (MenuCounts){.unheard_of = unheard_of, .room = UINT8_MAX};
    }
}

void counters_spill_menu(Counters *counters, int32_t index) {
    MenuCounts *menu = &counters->menus[index];
    for (int32_t option = 0; option < options_of(counters->program, index); option++) {
        for (int i = 0; i < 2; i++) {
            int32_t counter = option_counter(counters->program, index, option) + i;
            uint8_t times = (uint8_t)(menu->times[i] >> 8 * option);
            uint64_t bit = UINT64_C(1) << (8 * option + i);
            counters->counts[counter].times += times;
            counters->counts[counter].games += (uint8_t)(menu->games[i] >> 8 * option);
            if (!(menu->unheard_of & bit) || !times) continue;
            counters->first_marks[counter] = counters->mark;
            menu->unheard_of &= ~bit;
        }
    }
    menu->times[0] = menu->times[1] = menu->games[0] = menu->games[1] = 0;
    menu->room = UINT8_MAX;
}

void counters_init(Counters *counters, const Program *program) {
    counters->counts = g_new0(Counter, (gsize)program->catalog->counter_count + 1);
    counters->first_marks = g_new0(uint32_t, (gsize)program->catalog->counter_count + 1);
    counters->clocks = g_new(SceneClock, (gsize)program->script_count + 1);
    for (int32_t i = 0; i < program->script_count; i++) counters->clocks[i] = UNUSED_CLOCK;
    counters->program = program;
    counters->menus =
        g_aligned_alloc((gsize)program->menu_count + 1, sizeof(MenuCounts), sizeof(MenuCounts));
    restart_menus(counters);
    counters->mark = 0;
}

void counters_clear(Counters *counters) {
    g_aligned_free(counters->menus);
    g_free(counters->counts);
    g_free(counters->first_marks);
    g_free(counters->clocks);
}

/* Leaves each script's runs in its counter. */
static void flush_clocks(Counters *counters, const Program *program, Tally *tally, int group) {
    for (int32_t scene = 0; scene < tally->scene_count; scene++) {
        const SceneClock *clock = &counters->clocks[scene];
        int32_t runs = program->scripts[scene].counter + SCENE_RUNS;
        counters->counts[runs] = (Counter){clock->runs, clock->games, 0};
        counters->first_marks[runs] = clock->first_mark == COUNTER_SETTLED ? 0 : clock->first_mark;
        Timing *timing = &tally->groups[group].timings[scene];
        timing->first_years += clock->first_years;
        timing->gap_turns += clock->gap_turns;
        timing->games_repeated += clock->games_repeated;
        tally->earliest_year[scene] = MIN(tally->earliest_year[scene], clock->earliest_year);
        tally->shortest_gap[scene] = MIN(tally->shortest_gap[scene], clock->shortest_gap);
    }
}

static void restart_clocks(Counters *counters, const Program *program, const Tally *tally) {
    for (int32_t scene = 0; scene < tally->scene_count; scene++)
        counters->clocks[scene] = (SceneClock){
            .earliest_year = tally->earliest_year[scene],
            .shortest_gap = tally->shortest_gap[scene],
            .first_mark = counters->counts[program->scripts[scene].counter + SCENE_RUNS].last};
}

void counters_flush(Counters *counters, const Program *program, const int64_t *games,
                    int64_t next_game, Tally *tally, int group) {
    Counter *counts = counters->counts;
    uint32_t *first_marks = counters->first_marks;
    flush_clocks(counters, program, tally, group);
    for (int32_t menu = 0; menu < program->menu_count; menu++) counters_spill_menu(counters, menu);
    for (int32_t i = 0; i < program->counter_alias_count; i++) {
        counts[program->counter_aliases[i].counter] = counts[program->counter_aliases[i].follows];
        first_marks[program->counter_aliases[i].counter] =
            first_marks[program->counter_aliases[i].follows];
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
    restart_clocks(counters, program, tally);
    restart_menus(counters);
    counters->mark = 0;
}
