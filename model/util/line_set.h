/* A set of source lines: a GHashTable whose keys pack a file and a line into a pointer. */
#pragma once

#include "model/util/sources.h"

GHashTable *line_set_new(void);
/* Keys rise with the file, and then with the line. */
gpointer line_set_key(Place place);
