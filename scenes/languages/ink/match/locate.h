/* Gives a compiled story the lines of its source, which the compiler does not keep. */
#pragma once

#include "scenes/languages/ink/load/story.h"

/* Sets the place of every object that it can, and the labels of choices. It also marks as
 * functions those that nothing calls, which look like knots in the JSON. `main` is the main
 * source file. Returns the first place where the source plainly differs from the story, or
 * NOWHERE. */
Place ink_locate(InkStory *story, const Sources *sources, int32_t main);
