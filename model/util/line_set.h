/* A set of lines of a game's files. */
#pragma once

#include "model/util/sources.h"

GHashTable *line_set_new(void);
/* Keys rise with the file, and then with the line. */
gpointer line_set_key(Place place);
