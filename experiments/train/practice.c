/* Plays training games on every thread, and compares policies on common random numbers. */
#include "experiments/train/practice.h"

#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

#include <omp.h>

enum {
    FIRST_BLOCK = 32,
    SURVEY_GAMES = 512,
    SURVEY_MENUS = 400, /* of each game, at which features are read */
    MOST_FEATURES = 64,
    TRIALS_IN_A_BUDGET = 150,
    LEAST_TRIAL_GAMES = 64,
    MOST_TRIAL_GAMES = 20000,
};

#define SURELY 4.0 /* standard errors */
#define RARE_SHARE 0.01
#define TOLERATED_SHARE 0.003

Practice *practice_new(const Program *program, const Options *options, int threads,
                       int64_t budget) {
    Practice *practice = g_new(Practice, 1);
    *practice = (Practice){.program = program,
                           .jit = jit_new(program),
                           .seats = g_new0(Seat, (gsize)threads),
                           .threads = threads,
                           .seed = mix(options->seed ^ mix_name("train")),
                           .budget = budget,
                           .progress = progress_begin(budget, "steps"),
                           .features = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    for (int i = 0; i < threads; i++) {
        practice->seats[i].game = fork_new(program, options, practice->jit);
        practice->seats[i].saved = fork_new(program, options, practice->jit);
    }
    return practice;
}

void practice_free(Practice *practice) {
    progress_end(&practice->progress);
    for (int i = 0; i < practice->threads; i++) {
        game_free(practice->seats[i].game);
        game_free(practice->seats[i].saved);
    }
    g_free(practice->seats);
    g_array_unref(practice->features);
    jit_free(practice->jit);
    g_free(practice);
}

int64_t practice_deal(Practice *practice, int64_t count) {
    practice->dealt += count;
    return practice->dealt - count;
}

int64_t practice_spent(Practice *practice) {
    int64_t spent = 0;
    for (int i = 0; i < practice->threads; i++) spent += practice->seats[i].work;
    progress_show(&practice->progress, MIN(spent, practice->budget));
    return spent;
}

int64_t practice_allow(Practice *practice, double share) {
    int64_t spent = practice_spent(practice);
    return spent + (int64_t)(share * (double)MAX(practice->budget - spent, 0));
}

Seat *practice_begin(Practice *practice, int64_t number) {
    Seat *seat = &practice->seats[omp_get_thread_num()];
    game_begin(seat->game, key_of_game(practice->seed, number));
    seat->game->habit = HABIT_NONE;
    return seat;
}

bool seat_next_menu(Seat *seat) {
    int32_t before = seat->game->state.turns_begun;
    Stop stop = machine_run(seat->game);
    while (stop != STOP_MENU && stop != STOP_OVER) stop = machine_run(seat->game);
    seat->work += seat->game->state.turns_begun - before + 1;
    return stop == STOP_MENU;
}

void seat_choose(Seat *seat, int32_t position) { machine_choose(seat->game, position); }

double practice_goal(const Practice *practice, Seat *seat) {
    double value = read_feature(seat->game, THE_GOAL);
    return isnan(value) ? practice->lowest : value;
}

double practice_finish(const Practice *practice, Seat *seat, const Policy *policy, bool *used) {
    while (seat_next_menu(seat)) {
        int32_t rule, position = policy_pick(policy, seat->game, &rule);
        if (used && rule != NO_RULE && seat->game->state.offer_count > 1) used[rule] = true;
        seat_choose(seat, position);
    }
    return practice_goal(practice, seat);
}

typedef struct {
    double least, most;
    bool lacks_number;
} Range;

static void range_add(Range *range, double value) {
    range->lacks_number |= isnan(value);
    range->least = fmin(range->least, value);
    range->most = fmax(range->most, value);
}

/* `ranges` has one for each of the program's goals. */
static double survey_game(Practice *practice, int64_t number, Range *ranges) {
    Seat *seat = practice_begin(practice, number);
    Game *game = seat->game;
    for (int32_t menus = 0; seat_next_menu(seat); menus++) {
        for (int32_t i = 1; menus < SURVEY_MENUS && i < practice->program->goal_count; i++)
            range_add(&ranges[i], read_feature(game, i));
        seat_choose(seat, (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count));
    }
    return read_feature(game, THE_GOAL);
}

static void keep_features(Practice *practice, const Range *ranges) {
    int32_t goals = practice->program->goal_count;
    for (int32_t i = 1; i < goals && practice->features->len < MOST_FEATURES; i++) {
        Range all = {NAN, NAN, false};
        for (int thread = 0; thread < practice->threads; thread++) {
            const Range *one = &ranges[(ptrdiff_t)thread * goals + i];
            all = (Range){fmin(all.least, one->least), fmax(all.most, one->most),
                          all.lacks_number || one->lacks_number};
        }
        if (!all.lacks_number && all.least < all.most) g_array_append_val(practice->features, i);
    }
}

bool practice_survey(Practice *practice) {
    ptrdiff_t goals = practice->program->goal_count;
    g_autofree Range *ranges = g_new0(Range, (gsize)(goals * practice->threads));
    for (ptrdiff_t i = 0; i < goals * practice->threads; i++) ranges[i] = (Range){NAN, NAN, false};
    double values[SURVEY_GAMES];
    int64_t first = practice_deal(practice, SURVEY_GAMES), until = practice_allow(practice, 0.05);
    int32_t games = 0;
    do {
#pragma omp parallel for schedule(dynamic) num_threads(practice->threads)
        for (int32_t i = games; i < games + FIRST_BLOCK; i++)
            values[i] = survey_game(practice, first + i, ranges + omp_get_thread_num() * goals);
        games += FIRST_BLOCK;
    } while (games < SURVEY_GAMES && practice_spent(practice) < until);
    keep_features(practice, ranges);

    Range goal = {NAN, NAN, false};
    for (int32_t i = 0; i < games; i++) range_add(&goal, values[i]);
    practice->lowest = goal.least;
    int32_t at_worst = 0;
    for (int32_t i = 0; i < games; i++) {
        practice->random_value += (isnan(values[i]) ? goal.least : values[i]) / games;
        at_worst += !(values[i] > goal.least);
    }
    practice->is_sparse = at_worst >= (1 - RARE_SHARE) * games;
    int64_t affordable = practice->budget / TRIALS_IN_A_BUDGET * games / practice_spent(practice);
    practice->trial_games = (int32_t)CLAMP(affordable, LEAST_TRIAL_GAMES, MOST_TRIAL_GAMES);
    return !isnan(goal.least);
}

/* Plays the next block of a trial, and gives the games played in all. Blocks double. */
static int32_t play_block(Practice *practice, const Policy *policy, const Benchmark *into,
                          int32_t played) {
    int32_t end = MIN(MAX(2 * played, FIRST_BLOCK), into->count), rules = policy_length(policy);
    g_autofree bool *used = g_new0(bool, (gsize)rules *(gsize)practice->threads + 1);
#pragma omp parallel for schedule(dynamic, 8) num_threads(practice->threads)
    for (int32_t i = played; i < end; i++)
        into->values[i] = practice_finish(practice, practice_begin(practice, into->first + i),
                                          policy, used + (ptrdiff_t)omp_get_thread_num() * rules);
    for (int32_t i = 0; into->used && i < rules * practice->threads; i++)
        into->used[i % rules] |= used[i];
    return end;
}

/* A policy that goes round in circles plays each game up to the limit on choices. */
static int64_t trial_allowance(Practice *practice) {
    return practice_spent(practice) + 2 * practice->budget / TRIALS_IN_A_BUDGET;
}

Benchmark *benchmark_new(Practice *practice, const Policy *policy) {
    Benchmark *benchmark = g_new(Benchmark, 1);
    int32_t count = practice->trial_games, played = 0;
    *benchmark = (Benchmark){practice_deal(practice, count), count, g_new0(double, (gsize)count), 0,
                             g_new0(bool, (gsize)policy_length(policy) + 1)};
    int64_t until = trial_allowance(practice);
    do played = play_block(practice, policy, benchmark, played);
    while (played < count && practice_spent(practice) < until);
    benchmark->count = played;
    for (int32_t i = 0; i < played; i++) benchmark->mean += benchmark->values[i];
    benchmark->mean /= played;
    return benchmark;
}

void benchmark_free(Benchmark *benchmark) {
    g_free(benchmark->values);
    g_free(benchmark->used);
    g_free(benchmark);
}

Gain benchmark_try(Practice *practice, const Benchmark *benchmark, const Policy *policy,
                   double allowance) {
    g_autofree double *values = g_new0(double, (gsize)benchmark->count);
    Benchmark trial = {benchmark->first, benchmark->count, values, 0, NULL};
    int64_t until = trial_allowance(practice);
    double sum = 0, squares = 0;
    for (int32_t played = 0;;) {
        for (int32_t end = play_block(practice, policy, &trial, played); played < end; played++) {
            double gap = values[played] - benchmark->values[played];
            sum += gap;
            squares += gap * gap;
        }
        Gain gain = {sum / played, sqrt(fmax(squares - sum * sum / played, 0)) / played};
        if (played == trial.count || gain.mean + SURELY * gain.error < -allowance ||
            practice_spent(practice) >= until)
            return gain;
    }
}

double practice_tolerance(const Practice *practice, double value) {
    return TOLERATED_SHARE * fmin(fabs(value), fabs(value - practice->random_value));
}
