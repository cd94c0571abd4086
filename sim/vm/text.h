/* Builds text from pieces, by ink's rules: glue joins lines, a function's text is trimmed at both
 * ends, and a newline never follows another. Whatever a later piece may take back is kept among the
 * text as a mark, which is a byte that UTF-8 does not use. */
#pragma once

#include "model/value/format.h"
#include "sim/vm/game.h"

typedef enum {
    MARK_EMPTY = 0xF7, /* from here to NEWLINE they stand for blank pieces */
    MARK_SPACE,
    MARK_TAB,
    MARK_NEWLINE,
    MARK_GLUE,
    MARK_CALL,   /* of a function that has said nothing yet */
    MARK_STRING, /* from here on, glue does not reach across them */
    MARK_TAG,
    MARK_TAG_END,
} Mark;

static inline bool is_mark(uint8_t byte) { return byte >= MARK_EMPTY; }

typedef struct {
    uint8_t *bytes;
    size_t length;
} TextBuffer;

/* Carries out one step, of any kind up to TEXT_STRING. There must be room for the piece and one
 * byte more. */
void text_add(TextBuffer *text_buffer, TextStep text_step, const char *piece);
/* Where the final newline is, if nothing but blanks follows it; else -1. */
ptrdiff_t text_final_newline(const TextBuffer *text_buffer);
/* Writes the text that those bytes stand for, with a NUL, and returns its length. A tag is either
 * left out or kept between its marks. */
size_t text_read(const uint8_t *bytes, size_t length, bool keep_tags, char *text);

/* Whether a BUILD_TEXT only makes text for the reader, and so changes no string of the game. */
static inline bool text_is_for_reader(const Game *game, TextStep text_step) {
    return text_step >= TEXT_WHOLE_TAG ||
           (!game->state.text_buffer_length && text_step < TEXT_STRING);
}

/* Carries out any other BUILD_TEXT. */
Fault text_build_string(Game *game, const Instruction *at);

/* Prints a value as it reads in a placeholder. Returns false if it does not fit. */
bool print_value(Formatter *formatter, const Game *game, Value value);
