/* Whether the order in which items were added to a list can change how a story plays. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* Call it once the starting values have been taken from the manifest. It errs towards true. */
bool ink_list_order_matters(const Lowering *l);
