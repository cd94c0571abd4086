/* Plays ordinary games for `balance`, and stops at each decision so that its responses can be tried
 * in forks. */
#pragma once

#include "sim/players/chooser.h"

/* Each thread needs a Rollouts of its own. */
typedef struct Rollouts Rollouts;

/* Forks play the rest of the present turn and then `horizon` years; NEVER is the whole game. */
Rollouts *rollouts_new(const Program *program, const Options *options, const Chooser *chooser,
                       const Jit *jit, int32_t horizon);
void rollouts_free(Rollouts *rollouts);

typedef struct {
    const int32_t *responses; /* in the catalog; each once, however many offers stand for it */
    int32_t count;
} Decision;

typedef struct {
    void (*at_decision)(void *context, Rollouts *rollouts, Decision decision);
    void (*at_end)(void *context, const double *goals); /* may be NULL */
    void *context;
} Watcher;

/* Plays that player's career: the very games that a batch plays. */
void rollouts_play(Rollouts *rollouts, int64_t player, Watcher watcher);

/* These two are for `at_decision`. Each `pass` has luck of its own, which its responses share. */

/* From 0 up to 1, for sampling decisions. It tells nothing of any game's or fork's dice. */
double rollouts_lot(const Rollouts *rollouts, int64_t pass);
/* Takes the response in a fork, and gives each goal's value afterwards, or NaN. */
void rollouts_try(Rollouts *rollouts, int32_t response, int64_t pass, double *goals);

typedef struct {
    int64_t steps; /* turns and choices, in games and forks: a cost that no clock affects */
    int64_t forks, forks_cut_short; /* by a fault or limit */
} Effort;

/* Returns the effort since the last call, and resets it. */
Effort rollouts_take_effort(Rollouts *rollouts);
