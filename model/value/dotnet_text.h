/* Turns 32-bit numbers into text and back as .NET's invariant culture does, with nothing allocated.
 */
#pragma once

#include "model/value/format.h"

typedef enum { FORMATTED, FORMATTED_BADLY, FORMATTED_TOO_LONG } Formatted;

/* Appends String.Format of one argument, which is `text` or, if that is NULL, `number`. It knows
 * the formats C, E, F, G, N, P and R, and pictures such as #,##0.00;(0.0E+0);nil. */
Formatted dotnet_format(Formatter *out, const char *pattern, const char *text, float number);

/* Single.Parse and Boolean.Parse. False where those would throw. */
bool dotnet_read_single(const char *text, double *number);
bool dotnet_read_boolean(const char *text, double *truth);
