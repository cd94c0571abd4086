/* Gives a compiled story the lines of its source, which the compiler does not keep. */
#pragma once

#include "scenes/languages/ink/load/story.h"

/* `main` is the source's first file. Sets every place that it can, and the choices' labels; tells
 * functions that nothing calls from knots. Gives the first place where the source plainly says
 * something else than the story does, or NOWHERE. */
Place ink_locate(InkStory *story, const Sources *sources, int32_t main);
