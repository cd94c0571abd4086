/* Makes finished lines, with their tags, out of the pieces of text that a narrating program gives.
 * A line is held until more text shows that no glue follows it. */
#pragma once

#include "model/program/instructions.h"

/* `text` ends in a newline unless play stopped in mid-line, and may be "" if there are tags. */
typedef void (*LineReader)(void *context, const char *text, const char *const *tags);

typedef struct Lines Lines;

Lines *lines_new(LineReader reader, void *context);
void lines_free(Lines *lines);

/* Adds a step of any kind but those of strings and offers. */
void lines_weave(Lines *lines, TextStep text_step, const char *piece);
/* Hands over what is held, since play has stopped. */
void lines_flush(Lines *lines);
bool lines_hold_text(const Lines *lines);

/* An option's text without its tags or the blanks at its ends. `tags` ends in NULL. The caller
 * frees both. */
char *lines_label(const char *built, char ***tags);
