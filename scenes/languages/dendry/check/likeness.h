/* Whether one quality's name looks like a slip for another's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* From the weakest sign to the strongest. */
typedef enum {
    LIKENESS_NONE,
    LIKENESS_FAINT, /* one long word differs, and has most of its letters: memorandum, moratorium */
    LIKENESS_WORD,  /* one word differs, and starts as the other does: centrist, center */
    LIKENESS_SHORT, /* one short word differs by a letter */
    LIKENESS_LETTER,   /* one word differs by a letter */
    LIKENESS_ORDER,    /* the same words, in another order */
    LIKENESS_SPELLING, /* only capitals or underscores differ */
} Likeness;

/* Each name is given as its words, in lower case. For the signs where one word differs, `odd_word`
 * gets that word of `name`. */
Likeness likeness_of(char **name, char **other, const char **odd_word);
/* Splits a name at underscores, and where a capital follows a small letter. */
char **likeness_words(const char *name);
