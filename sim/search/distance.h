/* A heuristic for how far a game is from a goal, judged by the conditions that lie between
 * (docs/reference/reach.md). A poor guess costs time and precision, but never biases an estimate.
 */
#pragma once

#include "sim/search/goal.h"

/* The cost of a step that seems impossible. It is finite, because the plan may have missed a route.
 */
#define HOPELESS 1000.0

typedef struct {
    double distance; /* about how many lucky draws, rolls and choices are still needed */
    uint64_t values; /* a hash of the variables that matter */
    uint64_t place;  /* and of where play stands and what waits */
} Standing;

/* Each thread needs a Heuristic of its own. */
typedef struct Heuristic Heuristic;

Heuristic *heuristic_new(const Program *program, SearchGoal sought);
void heuristic_free(Heuristic *heuristic);

typedef enum {
    HEED_NOT,
    HEED_FOR_HALTS, /* stop only so that heuristic_halts can be asked for this scene */
    HEED_BEFORE_SCENE,
    HEED_BEFORE_ROLL,
} Heed;

/* Whether a game should stop and be measured at that link. It should if the link leads to the goal
 * and a roll or a draw comes next. */
Heed heuristic_heeds(const Heuristic *heuristic, int32_t link);
/* Whether the link is on some way to the target, or to a write that a condition on one reads. */
bool heuristic_minds_link(const Heuristic *heuristic, int32_t link);
/* Whether such a condition reads the variable, and plans go by way of its writes. */
bool heuristic_follows(const Heuristic *heuristic, int32_t variable);
/* The condition that is sought, or -1 if a target is. */
int32_t heuristic_until(const Heuristic *heuristic);
/* A halt is an extra place to stop and measure: just after a write that matters, where a roll
 * follows with no link between. Returns a flag for each address, or NULL if the game's present
 * scene has no halts. */
const bool *heuristic_halts(const Heuristic *heuristic, const Game *game);
/* The link that lies last before that address, or -1. */
int32_t heuristic_link_before(const Heuristic *heuristic, int32_t address);
/* Measures a game that has just passed `link`, or with -1 one that stands between turns or at a
 * menu. The game must have a watcher. */
Standing heuristic_read(Heuristic *heuristic, Game *game, int32_t link);
/* The work done since the last call, in units of about one stop of the machine. */
int64_t heuristic_take_effort(Heuristic *heuristic);
/* Empties the cache of distances, so that later answers do not depend on earlier games. */
void heuristic_forget(Heuristic *heuristic);
/* Adds the parts that fail on the way that seems shortest, as Lack, nearest the target first. */
void heuristic_list_lacks(Heuristic *heuristic, Game *game, int32_t link, GArray *lacks);

typedef struct {
    int32_t part; /* a clause */
    bool wanted;  /* the truth that it should have */
    double left, right;
} Lack;
