/* Counting the branches of a passage's inline text. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Adds the variants of the catalog's passage, whose text is `prose`, and counts those that play
 * reads here. */
void variants_lower(Compiler *c, const Prose *prose, int32_t passage);
