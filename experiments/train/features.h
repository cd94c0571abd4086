/* Finds the values that a trained player may look at. */
#pragma once

#include "experiments/run/content.h"

/* Adds to `goals`, which holds the goal and is the options' own, whatever a rule could test: the
 * tracked values, the variables, the clock and the scenes seen. */
void features_add(const char *path, const Content *plain, GPtrArray *goals);
