/* Helpers for users' text: comparing names without case, suggesting a spelling, and escaping text
 * for a terminal or for YAML. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* The form in which names are compared: without case, and with accents composed. */
char *text_fold(const char *name);
bool text_same_name(const char *one, const char *other);

/* As text_fold, and without white space. */
char *text_fold_tight(const char *name);
/* Whether it ends so, whatever the case of ASCII letters. */
bool text_ends_in(const char *text, const char *ending);

/* "s", or nothing after a count of one. */
static inline const char *plural(double count) { return count == 1 ? "" : "s"; }

/* A copy that cannot send control codes to a terminal. Tabs and line ends become spaces. */
char *text_printable(const char *text);

/* Whether it can stand as it is in a line of YAML. */
bool text_is_plain(gunichar letter);
/* As a YAML string, with escapes for all that is not plain. */
void text_append_quoted(GString *out, const char *text);

/* Finds the likeliest intended spelling of a word among candidates offered one at a time. */
typedef struct {
    const char *word;
    const char *best; /* NULL until a candidate is near enough */
    int distance;
} Spelling;

Spelling spelling_of(const char *word);
void spelling_offer(Spelling *spelling, const char *candidate);
/* The same for a NULL-terminated list. */
const char *spelling_nearest(const char *word, const char *const *candidates);
