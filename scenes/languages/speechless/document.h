/* A Speechless text as blocks and spans, and the parser that makes them. It evaluates nothing. */
#pragma once

#include "scenes/languages/speechless/lisp.h"

typedef enum {
    SPAN_WORDS,     /* words, with the styles taken out */
    SPAN_VALUE,     /* {form} */
    SPAN_CONDITION, /* [form a|b]: always two arms */
    SPAN_RANDOM,    /* [? a|b|c] */
} SpanKind;

typedef struct Span Span;

typedef struct Arm {
    Span *spans; /* NULL if it is empty */
    struct Arm *next;
} Arm;

struct Span {
    SpanKind kind;
    const char *words;
    Form *form;
    Arm *arms;
    int arm_count;
    Span *next;
};

typedef enum {
    BLOCK_LINE,      /* spans, and name is the line as written: speech, or part of a paragraph */
    BLOCK_SPEECH,    /* body */
    BLOCK_OPTION,    /* body, whose first block is the label */
    BLOCK_CONDITION, /* forms is the test, or NULL for an else; body; otherwise */
    BLOCK_SPEAKER,   /* name */
    BLOCK_SECTION,   /* name */
    BLOCK_LABEL,     /* name */
    BLOCK_JUMP,      /* name */
    BLOCK_EVAL,      /* forms; `! setf` is read as one (setf ...) */
    BLOCK_NOTHING,   /* a comment, a blank line or an instruction with no effect: it splits menus */
} BlockKind;

typedef struct Block {
    BlockKind kind;
    Place place;
    const char *name;
    Span *spans;
    int indent; /* of a line */
    Form *forms;
    struct Block *body;
    struct Block *otherwise; /* the next branch */
    struct Block *next;
} Block;

typedef struct {
    const Sources *sources;
    Arena *arena;
    Diagnostics *diagnostics;
    bool *included; /* by file: set when an `! include` splices it in */
} BlockReader;

/* `place` is that of the text's first character. Later lines start in column 1. */
Block *blocks_read(BlockReader *reader, const char *text, Place place);
/* One line of text, which must outlive the spans. */
Span *spans_read(const char *line, Place place, Arena *arena, Diagnostics *diagnostics);
