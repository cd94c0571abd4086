/* Turns the search's best point into an answer, and judges it on games that the search never saw.
 */
#pragma once

#include "experiments/tune/points.h"

/* Fills in `tuning`. `games` is the size of the first confirming batch. */
void confirm_answer(Search *search, Point best, int64_t games, Tuning *tuning);
