/* How far a game is from a target, going by the conditions on the way (docs/guides/reach.md). It is
 * only ever a guess: a poor one costs time and precision, and never biases an estimate. */
#pragma once

#include "sim/search/goal.h"

/* What a step adds if it seems that it cannot be taken. The plan may have missed a way. */
#define HOPELESS 1000.0

typedef struct {
    double distance; /* about how many lucky draws, rolls and choices are still needed */
    uint64_t values; /* a hash of the variables that matter */
    uint64_t place;  /* and of where play stands and what waits */
} Standing;

/* One thread's means of measuring it. */
typedef struct Heuristic Heuristic;

Heuristic *heuristic_new(const Program *program, SearchGoal sought);
void heuristic_free(Heuristic *heuristic);

typedef enum {
    HEED_NOT,
    HEED_FOR_HALTS, /* the game must stop there, but only to be given them */
    HEED_BEFORE_SCENE,
    HEED_BEFORE_ROLL,
} Heed;

/* A game is worth measuring at a link that matters, if luck comes next. */
Heed heuristic_heeds(const Heuristic *heuristic, int32_t link);
/* Whether the link is on some way to the target, or to a write that a condition on one reads. */
bool heuristic_minds_link(const Heuristic *heuristic, int32_t link);
/* Whether such a condition reads the variable, and plans go by way of its writes. */
bool heuristic_follows(const Heuristic *heuristic, int32_t variable);
/* The condition that is sought, or -1 if a target is. */
int32_t heuristic_until(const Heuristic *heuristic);
/* By address: the places between a write that matters and a further roll, with no link to part
 * them. NULL if there are none in the scene where that game stands. */
const bool *heuristic_halts(const Heuristic *heuristic, const Game *game);
/* The link that lies last before that address, or -1. */
int32_t heuristic_link_before(const Heuristic *heuristic, int32_t address);
/* For a game that has just passed the link, or with -1 stands between turns or at a menu. It needs
 * a watcher. */
Standing heuristic_read(Heuristic *heuristic, Game *game, int32_t link);
/* What it has cost since this was last asked, in about the time that a stop of the machine takes.
 */
int64_t heuristic_take_effort(Heuristic *heuristic);
/* Answers are remembered, so this makes those to come independent of earlier games. */
void heuristic_forget(Heuristic *heuristic);
/* Adds the parts that fail on the way that seems shortest, as Lack, nearest the target first. */
void heuristic_list_lacks(Heuristic *heuristic, Game *game, int32_t link, GArray *lacks);

typedef struct {
    int32_t part; /* a clause */
    bool wanted;  /* the truth that it should have */
    double left, right;
} Lack;
