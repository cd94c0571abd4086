/* A story's own clock: an expression of the manifest that marks its time in place of its choices.
 */
#pragma once

#include "sim/vm/game.h"

/* The time is the highest whole number that the clock has read so far, this moment included. It is
 * -1 until the clock has read 0 or more. */
int32_t clock_time(Game *game);

/* Reads the clock, and takes the samples and metrics of every time that it has come to since it was
 * last read. */
void clock_advance(Game *game);
