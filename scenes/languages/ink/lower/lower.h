/* The entry to ink's back end, which steps.h describes. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/languages/ink/load/story.h"

/* unreached.c: warns of knots and stitches that no divert leads to. Call it before ink_lower, which
 * adds the story's own scripts to the AST. */
void ink_report_unreached(Ast *ast, const InkStory *story);
/* Where play can go from the object, at once or through a variable; or NULL. */
const InkContainer *ink_destination(const InkObject *object);

/* Declares the story's scenes, variables and assumptions, and has the compiler call back for its
 * code. The story must last as long as the AST. */
void ink_lower(Ast *ast, const InkStory *story);
