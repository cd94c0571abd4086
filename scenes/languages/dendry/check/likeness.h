/* Whether one quality's name looks like a slip for another's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* From the weakest sign to the strongest. */
typedef enum {
    LIKENESS_NONE,
    LIKENESS_WORD,     /* one word differs, and is much like the other: centrist, center */
    LIKENESS_LETTER,   /* one word differs by a letter */
    LIKENESS_ORDER,    /* the same words, in another order */
    LIKENESS_SPELLING, /* only capitals or underscores differ */
} Likeness;

/* Each name is given as its words, in lower case. For the two weakest signs, `odd_word` gets the
 * word of `name` that differs. */
Likeness likeness_of(char **name, char **other, const char **odd_word);
/* Splits a name at underscores, and where a capital follows a small letter. */
char **likeness_words(const char *name);
