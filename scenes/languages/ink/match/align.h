/* Matches two series of tokens in order, as a diff does. */
#pragma once

#include "scenes/languages/ink/source/outline.h"

/* For each InkToken of `ours`, the index of its match in `theirs` or -1. The caller frees it. */
int32_t *ink_align(const GArray *ours, const GArray *theirs);
