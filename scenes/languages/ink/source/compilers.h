/* Has inklecate or the inkjs compiler turn a story's source into JSON. */
#pragma once

#include "model/util/diagnostics.h"

/* `main` and all that it includes are among the sources. Adds the compiled story to them, or
 * reports why not. */
void ink_compile(Sources *sources, int32_t main, Diagnostics *diagnostics);
