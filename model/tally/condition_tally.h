/* Counts from a batch of traced games, about the routes to some targets: how often each link of the
 * story graph was passed, and how often each clause held. Like a tally, it does not depend on the
 * order of the games. */
#pragma once

#include "model/tally/tally.h"
#include "model/program/target.h"

typedef struct {
    uint64_t times; /* counted only for a draw */
    uint64_t games[TALLY_GROUPS];
} Passes;

/* The closest that a part of a condition came to being true, or to being false. A tie goes to the
 * earliest game. */
typedef struct {
    double gap; /* infinite if the part was never read */
    double left, right;
    int64_t game;
} NearMiss;

/* Only so many of a condition's parts are compared in pairs. */
enum { PAIRED_PARTS = 64 };

/* What was seen of one part of a condition. Arrays of two are indexed by a truth: false, then
 * true. */
typedef struct {
    uint64_t asked[TALLY_GROUPS], held[TALLY_GROUPS];
    uint64_t games_asked, games[2]; /* in which it had that truth at least once */
    double least, most;             /* of its left side */
    NearMiss nearest[2];
    /* together[x][y] has a bit for each part of the same condition that had truth y at a time when
     * this part had truth x. */
    uint64_t together[2][2];
} PartRecord;

/* The draws at which a scene could have been drawn. */
typedef struct {
    uint64_t draws, turns, games;
    GHashTable *winners; /* from a scene to the number of these draws it won; NULL if none did */
} Eligibility;

/* What a batch adds to the tally. Where nearly every condition is on a route to the target, it is
 * quicker to play twice, and to read clauses only in the few conditions that turn out to matter. */
typedef enum {
    COUNTING_EVERYTHING,
    /* The links, and only the counts of games for whole conditions. A draw's condition and weight
     * are still counted in full, since they tell when its scene was eligible. */
    COUNTING_OUTCOMES,
    COUNTING_CLAUSES, /* nothing but the conditions that `is_reopened` marks */
} ConditionCounting;

typedef struct {
    const Program *program;
    bool *leads_there; /* by link: whether it is on some route to a target */
    Passes *links;
    PartRecord *parts;   /* only conditions on those routes are recorded */
    Eligibility *scenes; /* likewise */
    ConditionCounting counting;
    bool *is_reopened; /* by condition */
} ConditionTally;

/* An empty tally. The program must be compiled for explaining, and must outlive the tally. */
ConditionTally *condition_tally_new(const Program *program, const StoryTarget *targets,
                                    int32_t count);
void condition_tally_free(ConditionTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConditionTally, condition_tally_free)

/* After COUNTING_OUTCOMES: has the next batch, of the same games, count that condition in full,
 * unless it has been. */
void condition_tally_reopen(ConditionTally *tally, int32_t condition);

/* An empty tally for the same targets. */
ConditionTally *condition_tally_like(const ConditionTally *tally);
void condition_tally_merge(ConditionTally *into, const ConditionTally *from);

void eligibility_add_wins(Eligibility *eligibility, int32_t winner, uint64_t draws);

static inline void near_miss_offer(NearMiss *nearest, NearMiss other) {
    if (other.gap < nearest->gap || (other.gap == nearest->gap && other.game < nearest->game))
        *nearest = other;
}
