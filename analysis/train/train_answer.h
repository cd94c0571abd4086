/* What `train` found: how the trained player, the best fixed strategy and the baseline did on the
 * same fresh games. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/show/table.h"
#include "analysis/show/wording.h"
#include "analysis/stats/statistics.h"
#include "model/tally/payout.h"

enum { ENTRANT_TRAINED, ENTRANT_BLIND, ENTRANT_BASELINE, ENTRANTS };

typedef struct {
    double value; /* of the goal, or NaN */
    OutcomeKind outcome;
} FreshGame;

/* One number from each fresh game that has one. */
typedef struct {
    Moments moments;
    GroupSums groups;   /* of whole players */
    double least, most; /* NaN until there is a number */
} FreshValues;

typedef struct {
    FreshValues values;
    FreshValues lead; /* the trained player's value less this one's, game by game */
    Payout payout;    /* of the goal, beyond `values` */
    int64_t ones, faults, cut_off;
    int64_t behind, ahead; /* games in which this one did worse than the trained, and better */
} Showing;

/* The strings are borrowed. */
typedef struct {
    const char *game, *goal, *chooser, *file, *fallback;
    uint64_t seed;
    int64_t budget, spent, games;
    int32_t career;
    int32_t weighted; /* responses to which the player gives odds of their own */
    bool reads_state;
    bool ran_out;   /* the budget ended the search for rules that test the state */
    bool is_amount; /* the goal was, or by a payout could be, something other than 0 or 1 */
    Showing showings[ENTRANTS];
    Table *rules; /* scene, when, label, id */
} TrainAnswer;

TrainAnswer *train_answer_new(void);
void train_answer_free(TrainAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrainAnswer, train_answer_free)

/* One game, as each of the ENTRANTS played it. */
void train_answer_add(TrainAnswer *answer, const FreshGame *games);

/* After the last game, gives the payouts that the trained player and the baseline may have missed.
 */
void train_answer_set_payouts(TrainAnswer *answer, const Payout *trained, const Payout *baseline);

/* Of sentences, which the arrays own. The verdict has one at least. */
GPtrArray *train_verdict(const TrainAnswer *answer);
GPtrArray *train_warnings(const TrainAnswer *answer);
/* player, value, value_low, value_high; with the trained player first. */
Table *train_players(const TrainAnswer *answer);
/* Its file and how it chooses, in sentences. The caller frees it. */
char *train_describe_player(const TrainAnswer *answer);

Page *train_page(const TrainAnswer *answer);
void train_answer_print(const TrainAnswer *answer, TextOut out);
json_t *train_answer_to_json(const TrainAnswer *answer);
