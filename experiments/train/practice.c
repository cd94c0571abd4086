/* Plays training games on every thread, and compares policies on common random numbers. */
#include "experiments/train/practice.h"

#include "sim/search/odds_learner.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

#include <omp.h>

enum {
    FIRST_BLOCK = 32,
    SURVEY_GAMES = 512,
    SURVEY_MENUS = 400, /* of each game, at which features are read */
    FIRST_MENUS = 20,   /* after which a game with many features has them read less often */
    FEATURES_FOR_A_MENU = 128,
    MOST_FEATURES = 64,
    TRIALS_IN_A_BUDGET = 150,
    LEAST_TRIAL_GAMES = 64,
    MOST_TRIAL_GAMES = 20000,
    LEAST_PATIENCE = 500, /* menus */
    PATIENCE_FACTOR = 4,  /* times the longest that the clock stood still in random play */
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
    seat->still = 0;
    return seat;
}

bool seat_next_menu(Seat *seat) {
    int32_t before = seat->game->state.turns_begun, time = seat->game->state.times_reached;
    Stop stop = machine_run(seat->game);
    while (stop != STOP_MENU && stop != STOP_OVER) stop = machine_run(seat->game);
    seat->work += seat->game->state.turns_begun - before + 1;
    bool goes_on = stop == STOP_MENU;
    seat->still = goes_on && seat->game->state.times_reached == time ? seat->still + 1 : 0;
    seat->longest_still = MAX(seat->longest_still, seat->still);
    seat->circled = seat->patience && seat->still > seat->patience;
    if (seat->circled) seat->still = 0;
    return goes_on && !seat->circled;
}

void seat_choose(Seat *seat, int32_t position) { machine_choose(seat->game, position); }

double practice_goal(const Practice *practice, Seat *seat) {
    double value = read_feature(seat->game, THE_GOAL);
    return isnan(value) || seat->circled ? fmin(value, practice->lowest) : value;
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

/* `ranges` and `means` have one for each of the program's goals. */
static double survey_game(Practice *practice, int64_t number, Range *ranges, double *means,
                          double *advance) {
    Seat *seat = practice_begin(practice, number);
    Game *game = seat->game;
    int32_t goals = practice->program->goal_count, stride = 1 + goals / FEATURES_FOR_A_MENU;
    for (int32_t menus = 0, reads = 0; seat_next_menu(seat); menus++) {
        bool is_read = menus < FIRST_MENUS || (menus < SURVEY_MENUS && menus % stride == 0);
        reads += is_read;
        for (int32_t i = 1; is_read && i < goals; i++) {
            double value = read_feature(game, i);
            range_add(&ranges[i], value);
            means[i] += (value - means[i]) / reads;
        }
        seat_choose(seat, (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count));
    }
    *advance = game_advance(game);
    return read_feature(game, THE_GOAL);
}

/* The squared correlation of a feature's means with the games' results, but for a common factor. */
static double bearing(const double *means, ptrdiff_t stride, const double *results, int32_t games) {
    double mean = 0, result = 0, product = 0, squares = 0;
    for (int32_t i = 0; i < games; i++) {
        mean += means[i * stride] / games;
        result += results[i] / games;
    }
    for (int32_t i = 0; i < games; i++) {
        double gap = means[i * stride] - mean;
        product += gap * (results[i] - result);
        squares += gap * gap;
    }
    return squares > 0 && isfinite(product * product / squares) ? product * product / squares : 0;
}

/* Of too many, the first half are kept as they come, since the tracked values lead. The others are
 * those that go most closely with the results. */
static void keep_features(Practice *practice, const Range *ranges, const double *means,
                          const double *results, int32_t games) {
    int32_t goals = practice->program->goal_count;
    GArray *kept = practice->features;
    g_autofree double *bearings = g_new0(double, (gsize)goals);
    for (int32_t i = 1; i < goals; i++) {
        Range all = {NAN, NAN, false};
        for (int thread = 0; thread < practice->threads; thread++) {
            const Range *one = &ranges[(ptrdiff_t)thread * goals + i];
            all = (Range){fmin(all.least, one->least), fmax(all.most, one->most),
                          all.lacks_number || one->lacks_number};
        }
        if (all.lacks_number || !(all.least < all.most)) continue;
        bearings[i] = bearing(means + i, goals, results, games);
        g_array_append_val(kept, i);
        if (kept->len <= MOST_FEATURES) continue;
        guint weakest = MOST_FEATURES / 2;
        for (guint k = weakest; k < kept->len; k++)
            if (bearings[g_array_index(kept, int32_t, k)] <=
                bearings[g_array_index(kept, int32_t, weakest)])
                weakest = k;
        g_array_remove_index(kept, weakest);
    }
}

static void set_patience(Practice *practice) {
    int64_t longest = 0;
    for (int i = 0; i < practice->threads; i++)
        longest = MAX(longest, practice->seats[i].longest_still);
    for (int i = 0; i < practice->threads; i++)
        practice->seats[i].patience =
            (int32_t)CLAMP(PATIENCE_FACTOR * longest, LEAST_PATIENCE, INT32_MAX);
}

bool practice_survey(Practice *practice) {
    ptrdiff_t goals = practice->program->goal_count;
    g_autofree Range *ranges = g_new0(Range, (gsize)(goals * practice->threads));
    for (ptrdiff_t i = 0; i < goals * practice->threads; i++) ranges[i] = (Range){NAN, NAN, false};
    g_autofree double *means = g_new0(double, (gsize)(goals * SURVEY_GAMES));
    double values[SURVEY_GAMES], results[SURVEY_GAMES];
    int64_t first = practice_deal(practice, SURVEY_GAMES), until = practice_allow(practice, 0.05);
    int32_t games = 0;
    do {
#pragma omp parallel for schedule(dynamic) num_threads(practice->threads)
        for (int32_t i = games; i < games + FIRST_BLOCK; i++)
            values[i] = survey_game(practice, first + i, ranges + omp_get_thread_num() * goals,
                                    means + i * goals, &results[i]);
        games += FIRST_BLOCK;
    } while (games < SURVEY_GAMES && practice_spent(practice) < until);
    if (practice->program->catalog->clock) set_patience(practice);

    Range goal = {NAN, NAN, false};
    for (int32_t i = 0; i < games; i++) range_add(&goal, values[i]);
    practice->lowest = goal.least;
    int32_t at_worst = 0;
    for (int32_t i = 0; i < games; i++) {
        practice->random_value += (isnan(values[i]) ? goal.least : values[i]) / games;
        at_worst += !(values[i] > goal.least);
    }
    practice->is_sparse = at_worst >= (1 - RARE_SHARE) * games;
    /* Where the goal hardly moves, how far each game got stands for its result. */
    for (int32_t i = 0; i < games && !practice->is_sparse; i++)
        results[i] = fmax(values[i], goal.least);
    keep_features(practice, ranges, means, results, games);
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

void practice_keep_better(Practice *practice, Policy **best, Policy *other) {
    g_autoptr(Benchmark) benchmark = benchmark_new(practice, *best);
    Gain gain = benchmark_try(practice, benchmark, other, 0);
    if (gain.mean > gain.error)
        policy_replace(best, other);
    else
        policy_free(other);
}
