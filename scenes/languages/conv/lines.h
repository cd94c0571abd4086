/* A conversation's lines: what each is, and how the ifs and menus among them pair up. */
#pragma once

#include "scenes/ast/syntax.h"

typedef enum {
    LINE_OPTION, /* -> rest */
    LINE_CLOSE,  /* -> */
    LINE_IF,     /* if rest */
    LINE_ELSE,
    LINE_ENDIF,
    LINE_LABEL,   /* label rest */
    LINE_JUMP,    /* go-label rest */
    LINE_DECLARE, /* declare rest */
    LINE_SET,     /* set rest */
    LINE_SPEECH,  /* word: rest; the word is empty where the file's owner speaks */
    LINE_COMMAND, /* word rest */
    LINE_LAST,    /* stands after the last line */
} ConvLineKind;

typedef struct ConvLine {
    ConvLineKind kind;
    Snippet whole, word, rest; /* trimmed */
    int indent;
    /* An option's closing arrow, or an if's endif; NULL if that is missing. */
    const struct ConvLine *end;
    bool opens_menu; /* the first option of its menu */
} ConvLine;

/* The lines that say something, in the arena, ending with a LINE_LAST. `paired` tells whether every
 * if and menu is closed, within the limit on nesting; what is amiss is reported. */
const ConvLine *conv_lines(const Sources *sources, int32_t file, Arena *arena,
                           Diagnostics *diagnostics, bool *paired);

bool conv_is_name_letter(gunichar letter);
/* These give what is left of a one-line snippet. */
Snippet conv_past_spaces(Snippet text);
Snippet conv_past_name(Snippet text);
Snippet conv_past(Snippet text, size_t bytes);
/* A copy of what lies between a snippet's start and a later part of it. */
Snippet conv_until(Snippet text, Snippet later, Arena *arena);
