/* Counts the words of a text, letter by letter, in scripts with and without spaces. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How many words the letter adds. `in_word` carries over from the letter before, and starts false.
 */
double words_added_by(gunichar letter, bool *in_word);
