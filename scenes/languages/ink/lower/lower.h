/* The entry to ink's back end, which steps.h describes. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/languages/ink/load/story.h"

/* Declares the story's scenes, variables and assumptions, and has the compiler call back for its
 * code. The story must last as long as the draft. */
void ink_lower(Ast *ast, const InkStory *story);
