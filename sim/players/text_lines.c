/* Splits built text into lines, by looking ahead: a newline ends a line only once later text shows
 * that no glue removes it. */
#include "sim/players/text_lines.h"

#include "sim/vm/text.h"

#include <string.h>

typedef struct {
    TextStep text_step;
    char *piece;
} Step;

struct Lines {
    LineReader reader;
    void *context;
    TextBuffer text_buffer;
    size_t room; /* in the buffer; it doubles, since a loop can add to one line for ever */
    GPtrArray *whole_tags;
    /* Once the buffer ends in a newline: its length with that newline (otherwise 0), and the steps
     * since. If the line proves to be over, those steps are done again on an empty buffer. */
    size_t line_end;
    GArray *steps;
};

static void clear_step(void *step) { g_free(((Step *)step)->piece); }

static GArray *new_steps(void) {
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

Lines *lines_new(LineReader reader, void *context) {
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){reader, context, .whole_tags = g_ptr_array_new_with_free_func(g_free),
                     .steps = new_steps()};
    return lines;
}

void lines_free(Lines *lines) {
    g_free(lines->text_buffer.bytes);
    g_ptr_array_unref(lines->whole_tags);
    g_array_unref(lines->steps);
    g_free(lines);
}

/* Runs of blanks shrink to one space, and to none at either end of a line. */
static char *tidied(char *text) {
    char *end = text;
    for (const char *at = text; *at;) {
        size_t blanks = strspn(at, " \t");
        at += blanks;
        if (blanks && end > text && end[-1] != '\n' && *at && *at != '\n') *end++ = ' ';
        if (*at) *end++ = *at++;
    }
    *end = '\0';
    return text;
}

static char *read_text_buffer(const uint8_t *bytes, size_t length) {
    char *text = g_malloc(length + 1);
    text_read(bytes, length, false, text);
    return text;
}

static void gather_tags(const uint8_t *bytes, size_t length, GPtrArray *tags) {
    for (size_t at = 0; at < length;) {
        if (bytes[at++] != MARK_TAG) continue;
        size_t start = at;
        while (at < length && bytes[at] < MARK_TAG) at++;
        g_autofree char *tag = read_text_buffer(bytes + start, at - start);
        if (*tag) g_ptr_array_add(tags, tidied(g_steal_pointer(&tag)));
    }
}

static void hand_over(Lines *lines, size_t length) {
    g_autofree char *text = tidied(read_text_buffer(lines->text_buffer.bytes, length));
    GPtrArray *tags = lines->whole_tags;
    gather_tags(lines->text_buffer.bytes, length, tags);
    bool says_something = *text || tags->len;
    g_ptr_array_add(tags, NULL);
    lines->text_buffer.length = lines->line_end = 0;
    if (says_something) lines->reader(lines->context, text, (const char *const *)tags->pdata);
    g_ptr_array_set_size(tags, 0);
}

static bool has_text_from(const TextBuffer *text_buffer, size_t at) {
    for (; at < text_buffer->length; at++)
        if (!is_mark(text_buffer->bytes[at]) || text_buffer->bytes[at] == MARK_NEWLINE) return true;
    return false;
}

/* Returns whether the step belongs to the line after the one that is held. */
static bool begins_next_line(Lines *lines, TextStep text_step, const char *piece) {
    TextBuffer *text_buffer = &lines->text_buffer;
    if (text_step == TEXT_WHOLE_TAG) {
        if (*piece && !lines->line_end) g_ptr_array_add(lines->whole_tags, g_strdup(piece));
        return *piece && lines->line_end;
    }
    size_t needed = text_buffer->length + strlen(piece) + 1;
    if (needed > lines->room) {
        lines->room = 2 * needed;
        text_buffer->bytes = g_realloc(text_buffer->bytes, lines->room);
    }
    text_add(text_buffer, text_step, piece);
    size_t end = lines->line_end;
    if (end && end <= text_buffer->length && text_buffer->bytes[end - 1] == MARK_NEWLINE)
        return has_text_from(text_buffer, end);
    /* Only a newline can end a line, and a loop may pile up blanks that are slow to search. */
    if (!end && text_step == TEXT_PIECE && !strchr(piece, '\n')) return false;
    lines->line_end = (size_t)(text_final_newline(text_buffer) + 1);
    return false;
}

void lines_weave(Lines *lines, TextStep text_step, const char *piece) {
    Step step = {text_step, g_strdup(piece)};
    GArray *steps = g_array_append_val(lines->steps, step);
    for (guint next = steps->len - 1; next < steps->len;) {
        step = g_array_index(steps, Step, next++);
        size_t held = lines->line_end;
        if (begins_next_line(lines, step.text_step, step.piece)) {
            hand_over(lines, held);
            next = 0;
        } else if (!held || lines->line_end != held) {
            g_array_remove_range(steps, 0, next);
            next = 0;
        }
    }
}

void lines_flush(Lines *lines) {
    hand_over(lines, lines->text_buffer.length);
    g_array_set_size(lines->steps, 0);
}

bool lines_hold_text(const Lines *lines) { return has_text_from(&lines->text_buffer, 0); }

char *lines_label(const char *built, char ***tags) {
    GPtrArray *found = g_ptr_array_new();
    gather_tags((const uint8_t *)built, strlen(built), found);
    g_ptr_array_add(found, NULL);
    *tags = (char **)g_ptr_array_free(found, FALSE);
    g_autofree char *text = read_text_buffer((const uint8_t *)built, strlen(built));
    const char *start = text + strspn(text, " \t"), *end = start + strlen(start);
    while (end > start && strchr(" \t", end[-1])) end--;
    return g_strndup(start, (size_t)(end - start));
}
