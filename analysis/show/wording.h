/* Numbers as a writer would say them, and text made fit to print. A figure that is only near 0% or
 * 100% never prints as one. */
#pragma once

#include "model/util/text.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Returned by value, so that `say_share(p).text` can be an argument of printf. */
typedef struct {
    char text[48];
} Words;

/* Each of these gives "-" for NaN. */
Words say_count(double count);    /* 12,345 */
Words say_number(double number);  /* 0.0123, 12.3, 1,234 */
Words say_exactly(double number); /* 0.0123456, 1,234: for a value that is held against a bound */
Words say_to_places(double number, int places); /* 400.25, or 3.48e-12 with 14 places */
Words say_share(double share);                  /* 12.3%, 0.042%, >99.99% */
Words say_odds(double share);                   /* 1 in 340, 2 in 3, always, never */

/* A name in brackets is ours, for a place that the author left unnamed. Nobody misses such an
 * ending. */
static inline bool is_stand_in(const char *name) { return *name == '('; }

/* "file:line", or the file alone where the line is not known. The caller frees it. */
char *say_place(const char *file, double line);

/* In a terminal's columns, for valid UTF-8. */
int text_width(const char *text);
/* A printable copy that ends in an ellipsis if it had to be cut; width 0 is any. Caller frees. */
char *text_fitted(const char *text, int width);

/* A path as one word of a command, quoted only if a shell needs it. The caller frees it. */
char *shell_word(const char *path);

/* One line, which cannot send control codes whatever is in the arguments. */
void print_safely(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Where an answer in words is printed. */
typedef struct {
    FILE *file;
    int width; /* in columns; 0 if lines may be of any length */
} TextOut;

/* As print_safely, but the text follows `lead` and is broken at spaces to fit the width. Later
 * lines are indented to stand under the first. */
void print_wrapped(TextOut out, const char *lead, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A JSON string from bytes, such as a path, that need not be valid UTF-8. */
json_t *json_from_bytes(const char *text);
