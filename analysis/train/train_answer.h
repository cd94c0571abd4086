/* What `train` found: how the trained player, the best fixed strategy and the baseline did on the
 * same fresh games. */
#pragma once

#include "analysis/show/table.h"
#include "analysis/show/wording.h"
#include "analysis/stats/statistics.h"

enum { ENTRANT_TRAINED, ENTRANT_BLIND, ENTRANT_BASELINE, ENTRANTS };

typedef struct {
    double value; /* of the goal, or NaN */
    OutcomeKind outcome;
} FreshGame;

typedef struct {
    Moments values;
    Moments lead; /* the trained player's value less this one's, game by game */
    int64_t ones, faults, cut_off;
    int64_t behind, ahead; /* games in which this one did worse than the trained, and better */
} Showing;

/* The strings are borrowed. */
typedef struct {
    const char *game, *goal, *chooser, *file, *fallback;
    uint64_t seed;
    int64_t budget, spent, games;
    int32_t weighted; /* responses to which the player gives odds of their own */
    bool reads_state;
    bool ran_out;   /* the budget ended the search for rules that test the state */
    bool is_amount; /* the goal was seen to be something other than 0 or 1 */
    Showing showings[ENTRANTS];
    Table *rules; /* scene, when, label, id */
} TrainAnswer;

TrainAnswer *train_answer_new(void);
void train_answer_free(TrainAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrainAnswer, train_answer_free)

/* One game, as each of the ENTRANTS played it. */
void train_answer_add(TrainAnswer *answer, const FreshGame *games);

void train_answer_print(const TrainAnswer *answer, TextOut out);
json_t *train_answer_to_json(const TrainAnswer *answer);
