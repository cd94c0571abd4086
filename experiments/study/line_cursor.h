/* Reads one line of a user's text from left to right, keeping its place for messages. */
#pragma once

#include "model/util/diagnostics.h"

typedef struct {
    const char *text, *at; /* valid UTF-8; `at` is how far it has been read */
    Place place;           /* of the text's first character */
    const Sources *sources;
    Diagnostics *diagnostics;
} Phrase;

/* Of what comes next, after any spaces, which it passes. */
Place phrase_place(Phrase *phrase);
/* Passes these letters or signs, in any case, if they come next. */
bool phrase_take(Phrase *phrase, const char *word);
/* Reports "expected WHAT" at what comes next, and gives false. */
bool phrase_lacks(Phrase *phrase, const char *what);
/* These report if it is not there. A number is 12, -0.5, 1,200, 1e3 or 5%. */
bool phrase_number(Phrase *phrase, double *number);
bool phrase_end(Phrase *phrase);
/* Of the number that has just been read. */
bool phrase_was_percentage(const Phrase *phrase);
