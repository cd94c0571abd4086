/* A population's personas side by side, as text. */
#pragma once

#include "analysis/show/show.h"

/* Their outcomes, their economies, and the scenes whose odds differ most between them. */
void personas_print(const Results *results, const ShowOptions *options, FILE *out);
