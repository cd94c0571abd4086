/* Finds the knots and stitches that no divert leads to, whatever the conditions on the way. */
#pragma once

#include "scenes/draft/draft.h"
#include "scenes/ink/story.h"

/* Call it before the story's own scripts join the draft. */
void ink_report_unreached(Draft *draft, const InkStory *story);
