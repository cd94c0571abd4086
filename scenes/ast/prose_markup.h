/* Lines and labels that may have markup, and what they come to as far as is known before play. */
#pragma once

#include "model/util/markup.h"
#include "scenes/ast/ast.h"

/* Declares that the text's markup and speaker are resolved as it is told. `line_id` may be NULL,
 * and must last as long as the tree. */
void prose_set_markup(Ast *ast, const Prose *prose, const char *line_id);
/* Whether that was declared. It also gives the line id, or NULL. */
bool prose_has_markup(const Ast *ast, const Prose *prose, const char **line_id);

/* Each of its values is left as MARKUP_UNKNOWN. */
PlainLine prose_resolved(const Ast *ast, const Prose *prose);
