/* Reads one line of a user's text from left to right, keeping its place for messages. */
#pragma once

#include "model/util/diagnostics.h"

typedef struct {
    const char *text, *at; /* valid UTF-8; `at` is how far it has been read */
    Place place;           /* of the text's first character */
    const Sources *sources;
    Diagnostics *diagnostics;
} LineCursor;

/* Of what comes next, after any spaces, which it passes. */
Place line_cursor_place(LineCursor *cursor);
/* Passes these letters or signs, in any case, if they come next. */
bool line_cursor_take(LineCursor *cursor, const char *word);
/* Reports "expected WHAT" at what comes next, and gives false. */
bool line_cursor_lacks(LineCursor *cursor, const char *what);
/* These report if it is not there. A number is 12, -0.5, 1,200, 1e3 or 5%. */
bool line_cursor_number(LineCursor *cursor, double *number);
bool line_cursor_end(LineCursor *cursor);
/* Of the number that has just been read. */
bool line_cursor_was_percentage(const LineCursor *cursor);
