/* Whether a batch missed most of its story, as it does when the game's engine picks the scenes and
 * the manifest does not say how. */
#pragma once

#include "analysis/show/show.h"

/* Whether games were played of a story that has text or responses, and none showed any. */
bool out_of_reach_is_all(const Results *results);
/* Prints a paragraph if nothing was shown or most scenes never came up. */
void out_of_reach_print(const Results *results, const ShowOptions *options, FILE *out);
