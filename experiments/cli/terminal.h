/* Standard output: lines fitted to the window, and answers as JSON. */
#pragma once

#include "analysis/show/wording.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

/* Of standard output, in columns; 0 if it is not a terminal. */
int terminal_width(void);

/* As print_safely, to standard output, folded if that is a terminal. Later lines hang under the
 * text. */
void print_folded(const char *lead, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* As JSON, with every digit that a game's own values have. Takes the reference. */
void print_answer(json_t *answer);
