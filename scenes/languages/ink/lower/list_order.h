/* Whether the order in which items were added to a list can change how a story plays. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* Call it once the starting values have been taken from the manifest. It errs towards true. */
bool ink_list_order_matters(const Lowering *l);
/* Whether the manifest or an option can hand the story a value that it did not write itself. */
bool ink_host_gives_values(const Manifest *manifest);
