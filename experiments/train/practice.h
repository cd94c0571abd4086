/* The games that training plays, and the work that they cost. Their dice are apart from those of
 * any batch. Threads write each game's result in its own place, and sums are made in order
 * afterwards, so nothing depends on the number of threads. */
#pragma once

#include "experiments/run/progress.h"
#include "experiments/train/policy.h"
#include "sim/jit/jit.h"

/* What one thread plays with. */
typedef struct {
    Game *game, *saved;
    int64_t work;
    /* Menus for which the story's clock has stood still, and the most that it ever has. */
    int32_t still, longest_still;
    int32_t patience; /* 0, or a game is stopped once `still` passes this */
    bool circled;     /* the latest game was stopped so */
} Seat;

typedef struct {
    const Program *program;
    Jit *jit;
    Seat *seats;
    int threads;
    uint64_t seed;
    int64_t dealt;  /* games whose numbers have been given out */
    int64_t budget; /* in steps: a turn or a choice is one */
    Progress progress;

    /* practice_survey finds these, from random play. */
    GArray *features;    /* of int32_t: those that are always numbers, and vary between menus */
    double lowest;       /* of the goal. It stands for a goal that gives no number */
    double random_value; /* the goal's mean */
    bool is_sparse;      /* the goal so seldom moves that there is little to learn from */
    int32_t trial_games; /* on which two policies are compared */
} Practice;

Practice *practice_new(const Program *program, const Options *options, int threads, int64_t budget);
void practice_free(Practice *practice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Practice, practice_free)
/* False if the goal was never a number. */
bool practice_survey(Practice *practice);

/* Gives the first number of so many games that have yet to be played. */
int64_t practice_deal(Practice *practice, int64_t count);
/* The steps played so far. It also shows the progress, so call it outside parallel loops. */
int64_t practice_spent(Practice *practice);
/* What will have been spent once that share of the rest of the budget has gone. */
int64_t practice_allow(Practice *practice, double share);

/* The calling thread's seat, with that game begun. */
Seat *practice_begin(Practice *practice, int64_t number);
/* Plays on to the next menu. False once the game is over, or is going round in circles. */
bool seat_next_menu(Seat *seat);
void seat_choose(Seat *seat, int32_t position);
/* Plays to the end, and gives the goal's value. `used` may be NULL, or has a flag for each rule. */
double practice_finish(const Practice *practice, Seat *seat, const Policy *policy, bool *used);
double practice_goal(const Practice *practice, Seat *seat);

/* A policy's results on some games, against which others are then tried. */
typedef struct {
    int64_t first;
    int32_t count;
    double *values, mean;
    bool *used; /* by rule: it decided some menu */
} Benchmark;

/* Plays `trial_games` new games, or fewer if they prove very long. */
Benchmark *benchmark_new(Practice *practice, const Policy *policy);
void benchmark_free(Benchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Benchmark, benchmark_free)

typedef struct {
    double mean, error; /* the error is the mean's standard error */
} Gain;

/* What the policy gains on the same games. It stops early once it has surely lost more than
 * `allowance`. */
Gain benchmark_try(Practice *practice, const Benchmark *benchmark, const Policy *policy,
                   double allowance);
/* Takes `other`, which replaces the best if it does better on new games. */
void practice_keep_better(Practice *practice, Policy **best, Policy *other);
/* A loss too small to be worth a longer file, for a policy of that value. */
double practice_tolerance(const Practice *practice, double value);
