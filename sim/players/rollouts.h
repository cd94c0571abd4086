/* Plays ordinary games for `balance`, and stops at each decision so that its responses can be tried
 * in forks. */
#pragma once

#include "sim/players/follow_up.h"

/* Each thread needs a Rollouts of its own. */
typedef struct Rollouts Rollouts;

Rollouts *rollouts_new(const Program *program, const Options *options, const Chooser *chooser,
                       const Jit *jit);
void rollouts_free(Rollouts *rollouts);
/* As lookahead_calibrate. It must come before any fork. */
void rollouts_calibrate(Rollouts *rollouts, const double *scales, double steps_per_game);

typedef struct {
    const int32_t *responses; /* in the catalog; each once, however many offers stand for it */
    int32_t count;
} Decision;

typedef struct {
    void (*at_decision)(void *context, Rollouts *rollouts, Decision decision);
    void (*at_end)(void *context, const double *goals);
    void *context;
} Watcher;

/* Plays that player's career: the very games that a batch plays. */
void rollouts_play(Rollouts *rollouts, int64_t player, Watcher watcher);

/* These two are for `at_decision`. Each `pass` has luck of its own, which its responses share. */

/* From 0 up to 1, for sampling decisions. It tells nothing of any game's or fork's dice. */
double rollouts_lot(const Rollouts *rollouts, int64_t pass);

typedef struct {
    int32_t response; /* negative for whatever the chooser does */
    int64_t pass;
    int32_t horizon; /* years to play after the present turn; NEVER is the whole game */
    bool as_habit;   /* the response is taken again whenever it is offered */
} ForkPlan;

typedef struct {
    double goals[MOST_GOALS];   /* NaN where there is no number */
    double forgone[MOST_GOALS]; /* as follow_up gives it */
    int32_t length;             /* in turns, or in choices where there is no calendar */
    bool cut_short;             /* by a fault or limit */
    OutcomeKind kind;           /* a fork that paused at its horizon counts as OUTCOME_TIME */
    const char *ending;
    OutcomePlace place;
} ForkResult;

void rollouts_try(Rollouts *rollouts, ForkPlan plan, ForkResult *result);

/* The turns and choices played since this was last asked: a cost that no clock affects. */
int64_t rollouts_take_steps(Rollouts *rollouts);
