/* Counts the words of a text, letter by letter, in scripts with and without spaces. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How many words the letter adds, which may be a fraction. `in_word` starts as false, and carries
 * over from one letter to the next. */
double words_added_by(gunichar letter, bool *in_word);
