/* Counting the branches of inline conditions and sequences. */
#pragma once

#include "scenes/languages/ink/lower/walk.h"

/* For the object at which a variant begins to print. */
void walk_variant(Walker *w);
/* For a choice that is open if `condition` is true and `visits` is 0. */
void walk_label_variants(Walker *w, StepInput condition, StepInput visits);
