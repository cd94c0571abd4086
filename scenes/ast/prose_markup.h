/* What text with markup comes to, as far as that is known before play. */
#pragma once

#include "model/util/markup.h"
#include "scenes/ast/syntax.h"

/* Each of its values is left as MARKUP_UNKNOWN. */
PlainLine prose_resolved(const Prose *prose);
