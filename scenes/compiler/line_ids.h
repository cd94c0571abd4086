/* Line ids, by which localisation and voice tools know a line. Scripts give them in tags. */
#pragma once

#include "model/util/arena.h"

/* The id in a tag such as `line:a1b2` or `id: inn_01`, which has no `#`; or NULL for any other. */
const char *line_id_in_tag(Arena *arena, const char *tag);
