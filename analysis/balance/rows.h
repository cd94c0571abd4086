/* What every form of a balance's answer says, in the order in which they say it. */
#pragma once

#include "analysis/balance/balance.h"
#include "analysis/show/wording.h"

/* Why a response is fair. */
typedef enum { NOT_FAIR, FAIR_TRADE_OFF, FAIR_ALIKE, FAIR_NO_DIFFERENCE, FAIRNESSES } Fairness;

typedef struct {
    int32_t response;
    const Item *item;
    const char *scene;
    Verdict verdict;
    Fairness fairness;
    bool within_tolerance; /* of every rival, on every goal */
    int64_t decisions;
    char *note;            /* the reason for its verdict; may be empty */
    char *ends;            /* how its games end otherwise than a rival's; may be empty */
    const Contrast *habit; /* NULL unless it recurs */
    Verdict habit_verdict;
    char *habit_ends; /* the same as `ends`, against the chooser's own play */
    double severity;  /* its largest effect, in tolerances */
} WorthRow;

typedef struct {
    GArray *rows; /* of WorthRow: a scene at a time, worst first. Forced responses have none */
    int32_t verdicts[VERDICTS], fairnesses[FAIRNESSES], forced;
    int32_t habits, habit_verdicts[VERDICTS];
} WorthRows;

WorthRows worth_rows(const Balance *balance);
void worth_rows_clear(WorthRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WorthRows, worth_rows_clear)

/* With a 95% interval that holds whenever the study stops. A habit's is a mean over all games,
 * including those that never offer it. */
Estimate contrast_interval(const Balance *balance, const Contrast *contrast, int32_t goal);
/* The same for a response's effect; all NaN for a response that was never offered. */
Estimate worth_effect(const Balance *balance, int32_t response, int32_t goal);
/* The same for the response less its rival in the pair. */
Estimate worth_lead(const Balance *balance, const Contrast *pair, int32_t response, int32_t goal);

Words say_signed(double number);
Words say_horizon(const Balance *balance);
