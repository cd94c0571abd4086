/* Markup in square brackets, as Yarn Spinner has it: [wave]words[/wave], [pause/] and
 * [plural value=2 one="pie" other="pies"/]. It never affects play, so only transcripts and word
 * counts resolve it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In a line, this stands for a value that is only known in play. */
#define MARKUP_UNKNOWN '\x01'

typedef struct {
    char *text;            /* without its markup, or as written if that is broken */
    size_t speaker_length; /* in bytes, of the name before a leading "Name: "; or 0 */
    char *problem;         /* why the markup is broken, or NULL */
    bool is_unclosed;      /* its only problem is a marker that is never closed */
} PlainLine;

/* Plurals and ordinals are those of the language, as plural_form takes it. */
PlainLine markup_resolve(const char *line, const char *language);
void plain_line_clear(PlainLine *line);

/* What follows the speaker's name. */
static inline const char *plain_line_speech(const PlainLine *line) {
    return line->text + (line->speaker_length ? line->speaker_length + sizeof ": " - 1 : 0);
}
