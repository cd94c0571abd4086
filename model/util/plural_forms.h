/* The form of a word that goes with a number, in each language, by the rules of Unicode's CLDR. */
#pragma once

typedef enum { PLURAL_CARDINAL, PLURAL_ORDINAL } PluralKind;

/* One of "zero", "one", "two", "few", "many" and "other". `language` is a tag such as "pt-BR", of
 * which only the first part counts, or NULL for English. One with no rules has only "other". */
const char *plural_form(const char *language, PluralKind kind, double number);
