/* Finds the knots and stitches that no divert leads to, whatever the conditions on the way. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/languages/ink/load/story.h"

/* Call it before the story's own scripts join the draft. */
void ink_report_unreached(Ast *ast, const InkStory *story);
