/* The Lisp reader: text to forms that know their places. It evaluates nothing. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

typedef enum {
    FORM_LIST,        /* items. 'x is read as (quote x), #'x as (function x), and () as nil. */
    FORM_NUMBER,      /* number */
    FORM_STRING,      /* text, with its escapes undone */
    FORM_SYMBOL,      /* text, folded; "item::Ore" is "item:ore". Also t and nil. */
    FORM_KEYWORD,     /* text, folded, without the colon */
    FORM_TRANSLATION, /* #@key: text, folded */
} FormKind;

typedef struct Form {
    FormKind kind;
    Place place;        /* of its first character; a string's text starts one column later */
    const char *source; /* as written, within the text that was read */
    int source_length;  /* in bytes */
    const char *text;   /* "" for a list */
    double number;
    struct Form *items;
    int item_count;
    struct Form *next; /* in its list, or in its file */
} Form;

/* Every form of a file. Reading stops at the first mistake, and returns what came before it. */
Form *lisp_read_file(const Sources *sources, int32_t file, Arena *arena, Diagnostics *diagnostics);

/* One form from the middle of a line, after any spaces. `place` is that of `text`, and `end` is set
 * to just past the form. The form must end on this line, and a | ] or } ends a symbol, so that
 * `{x}` and `[x|]` can be read. NULL after an error, which includes there being no form. */
Form *lisp_read_inline(const char *text, Place place, const char **end, Arena *arena,
                       Diagnostics *diagnostics);

/* These accept NULL. */
bool form_is_symbol(const Form *form, const char *name);
bool form_is_keyword(const Form *form, const char *name);
/* The symbol or keyword that a list starts with, without any package; otherwise "". */
const char *form_head(const Form *form);
/* Item `index` of a list, counting the head as 0, or NULL. */
const Form *form_item(const Form *form, int index);
/* The x of 'x; any other form is returned as it is. */
const Form *form_unquoted(const Form *form);

/* One spelling for all the ways to write a form: folded, on one line, with single spaces. */
const char *form_printed(const Form *form, Arena *arena);
