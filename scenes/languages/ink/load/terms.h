/* A decompiler for display. It groups a container's objects into terms, which are the pieces
 * that the author wrote (words, a condition, a choice, a divert), and spells each as ink source. */
#pragma once

#include "scenes/languages/ink/load/story.h"

typedef enum {
    TERM_WORDS, /* text */
    TERM_LINE_END,
    TERM_VALUE,     /* {code} */
    TERM_LOGIC,     /* ~ code */
    TERM_CONDITION, /* {code: */
    TERM_CHOICE,    /* * {code} text; `last` is the choice point */
    TERM_DIVERT,    /* -> code; also a tunnel, a thread or a way out */
    TERM_TAG,       /* # text */
    TERM_NESTED,    /* a container */
    TERM_OTHER,     /* glue, or the compiler's own work */
} InkTermKind;

typedef struct {
    InkTermKind kind;
    InkObject *first, *last;
    const char *code, *text; /* never NULL */
} InkTerm;

/* The term that starts at `first` and stops before `end`. Its strings are in the arena. With
 * nothing left, its `first` is NULL. */
InkTerm ink_term(Arena *arena, InkObject *first, const InkObject *end);

#define INK_EACH_TERM_IN(arena, start, end, term)                                                  \
    for (InkTerm term = ink_term(arena, start, end); (term).first;                                 \
         (term) = ink_term(arena, (term).last + 1, end))
#define INK_EACH_TERM(arena, container, term)                                                      \
    INK_EACH_TERM_IN(arena, (container)->content, ink_end(container), term)

/* A choice prints its start text by a divert at this index, both where offered and once chosen. */
enum { START_TEXT_INDEX = 4 };

static inline InkObject *ink_end(const InkContainer *container) {
    return container->content + container->count;
}

/* The arm that a conditional's wrapper holds, or NULL if the container is no such wrapper. */
InkContainer *ink_arm_of(const InkContainer *wrapper);
/* The start text that a divert in a chosen choice goes to print, or NULL for any other object. */
InkContainer *ink_start_text_of(const InkObject *divert);

/* What the objects print, with computed parts in braces. */
const char *ink_spell(Arena *arena, InkObject *first, const InkObject *end);
/* The code whose value the objects leave on top of the stack. */
const char *ink_spell_code(Arena *arena, InkObject *first, const InkObject *end);
/* A copy with single spaces, and none at the ends. */
const char *ink_tidy(Arena *arena, const char *text);
