/* Within payouts: the tests that decide whether a game ends or goes on. */
#pragma once

#include "scenes/check/proof/payout_lines.h"

typedef struct {
    int32_t address;
    int32_t to;      /* where play goes from it on its way to the end */
    int32_t outcome; /* numbers the endings that the batch's games had, from 0 */
} EndTest;

/* Of EndTest, by outcome. It is empty unless every game that was played out stopped at an ending
 * that some test decides, since luck cannot otherwise put the end off. The caller frees it. */
GArray *end_tests_find(const LineFacts *facts, const Tally *tally);
