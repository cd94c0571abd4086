/* Lines and labels that may have markup, and what they come to as far as is known before play. */
#pragma once

#include "model/util/markup.h"
#include "scenes/ast/ast.h"

/* Each of its values is left as MARKUP_UNKNOWN. */
PlainLine prose_resolved(const Ast *ast, const Prose *prose);
