/* Builds text in a buffer of bytes and marks, and prints values for placeholders. */
#include "sim/vm/text.h"

#include "model/value/js_ops.h"
#include "model/value/format.h"
#include "sim/vm/entities.h"
#include "sim/vm/heap.h"

#include <string.h>

static bool is_blank(uint8_t byte) { return is_mark(byte) && byte <= MARK_NEWLINE; }

static void put(TextBuffer *text_buffer, Mark mark) {
    text_buffer->bytes[text_buffer->length++] = (uint8_t)mark;
}

/* Where the run of marks at the end begins, counting only those below `barrier`. */
static size_t tail_below(const TextBuffer *text_buffer, unsigned barrier) {
    size_t at = text_buffer->length;
    while (at > 0 && is_mark(text_buffer->bytes[at - 1]) && text_buffer->bytes[at - 1] < barrier)
        at--;
    return at;
}

/* The same for every mark of the present string, tags' too. */
static size_t whole_tail(const TextBuffer *text_buffer) {
    size_t at = text_buffer->length;
    while (at > 0 && is_mark(text_buffer->bytes[at - 1]) &&
           text_buffer->bytes[at - 1] != MARK_STRING)
        at--;
    return at;
}

static void drop(TextBuffer *text_buffer, size_t from, Mark lowest, Mark highest) {
    size_t kept = from;
    for (size_t at = from; at < text_buffer->length; at++)
        if (text_buffer->bytes[at] < lowest || text_buffer->bytes[at] > highest)
            text_buffer->bytes[kept++] = text_buffer->bytes[at];
    text_buffer->length = kept;
}

ptrdiff_t text_final_newline(const TextBuffer *text_buffer) {
    for (size_t at = tail_below(text_buffer, MARK_STRING); at < text_buffer->length; at++)
        if (text_buffer->bytes[at] == MARK_NEWLINE) return (ptrdiff_t)at;
    return -1;
}

static bool takes_newline(const TextBuffer *text_buffer) {
    bool has_text = false;
    for (size_t at = text_buffer->length; at-- > 0;) {
        uint8_t byte = text_buffer->bytes[at];
        if (byte == MARK_GLUE || byte == MARK_CALL) return false;
        if (byte == MARK_STRING) break;
        has_text |= byte <= MARK_NEWLINE;
    }
    return has_text && text_final_newline(text_buffer) < 0;
}

static void add_newline(TextBuffer *text_buffer) {
    if (takes_newline(text_buffer)) put(text_buffer, MARK_NEWLINE);
}

static void add_run(TextBuffer *text_buffer, const char *start, const char *end) {
    if (start + strspn(start, " \t") >= end) {
        for (; start < end; start++) put(text_buffer, *start == ' ' ? MARK_SPACE : MARK_TAB);
        return;
    }
    if (text_buffer->length && is_mark(text_buffer->bytes[text_buffer->length - 1])) {
        drop(text_buffer, tail_below(text_buffer, MARK_STRING), MARK_GLUE, MARK_GLUE);
        drop(text_buffer, whole_tail(text_buffer), MARK_CALL, MARK_CALL);
    }
    memcpy(text_buffer->bytes + text_buffer->length, start, (size_t)(end - start));
    text_buffer->length += (size_t)(end - start);
}

/* Newlines at either end of a piece count as one each, with the blanks between them. */
static void add_piece(TextBuffer *text_buffer, const char *piece) {
    if (!*piece) put(text_buffer, MARK_EMPTY);
    const char *end = piece + strlen(piece), *start = piece + strspn(piece, " \t\n");
    while (start > piece && start[-1] != '\n') start--;
    if (start > piece) {
        add_run(text_buffer, piece, strchr(piece, '\n'));
        add_newline(text_buffer);
    }
    const char *tail = end;
    while (tail > start && strchr(" \t\n", tail[-1])) tail--;
    tail += strcspn(tail, "\n");
    add_run(text_buffer, start, tail);
    if (tail == end) return;
    add_newline(text_buffer);
    add_run(text_buffer, strrchr(tail, '\n') + 1, end);
}

static void add_glue(TextBuffer *text_buffer) {
    ptrdiff_t newline = text_final_newline(text_buffer);
    if (newline >= 0) drop(text_buffer, (size_t)newline, MARK_EMPTY, MARK_NEWLINE);
    put(text_buffer, MARK_GLUE);
}

/* If the function has said something its mark is gone, and so are those of its callers. */
static void end_call(TextBuffer *text_buffer) {
    size_t start = whole_tail(text_buffer), at = text_buffer->length;
    while (at > start && text_buffer->bytes[at - 1] != MARK_CALL) at--;
    if (at > start) text_buffer->bytes[--at] = MARK_EMPTY;
    drop(text_buffer, at, MARK_EMPTY, MARK_NEWLINE);
}

void text_add(TextBuffer *text_buffer, TextStep text_step, const char *piece) {
    switch (text_step) {
    case TEXT_PIECE: add_piece(text_buffer, piece); break;
    case TEXT_GLUE: add_glue(text_buffer); break;
    case TEXT_CALL: put(text_buffer, MARK_CALL); break;
    case TEXT_RETURN: end_call(text_buffer); break;
    case TEXT_TAG: put(text_buffer, MARK_TAG); break;
    case TEXT_TAG_END: put(text_buffer, MARK_TAG_END); break;
    default: put(text_buffer, MARK_STRING); break;
    }
}

size_t text_read(const uint8_t *bytes, size_t length, bool keep_tags, char *text) {
    char *end = text;
    bool in_tag = false;
    for (size_t i = 0; i < length; i++) {
        const uint8_t *at = &bytes[i];
        if (*at >= MARK_TAG) in_tag = *at == MARK_TAG;
        if (!keep_tags && (in_tag || *at == MARK_TAG_END)) continue;
        if (!is_mark(*at) || *at >= MARK_TAG)
            *end++ = (char)*at;
        else if (is_blank(*at) && *at != MARK_EMPTY)
            *end++ = " \t\n"[*at - MARK_SPACE];
    }
    *end = '\0';
    return (size_t)(end - text);
}

static Value end_string(Game *game, TextBuffer *text_buffer, bool keep_tags) {
    size_t start = text_buffer->length;
    while (start > 0 && text_buffer->bytes[start - 1] != MARK_STRING) start--;
    size_t length = text_read(text_buffer->bytes + start, text_buffer->length - start, keep_tags,
                              (char *)heap_view_next(&game->store));
    text_buffer->length = start > 0 ? start - 1 : 0;
    return heap_view_keep(&game->store, TAG_STRING, (uint32_t)length);
}

Fault text_build_string(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    TextBuffer text_buffer = {game->text_buffer, game->state.text_buffer_length};
    if (at->d == TEXT_STRING_END || at->d == TEXT_LABEL_END) {
        game->slots[at->a] = end_string(game, &text_buffer, at->d == TEXT_LABEL_END);
    } else {
        if (text_buffer.length > LIMIT_STRING_BYTES) return PAST_STRING_BYTES;
        Formatter piece = {(char *)heap_view_next(&game->store), 0,
                           LIMIT_STRING_BYTES + 1 - text_buffer.length};
        if (at->d == TEXT_PIECE) {
            if (value_is(game->slots[at->b], TAG_VOID)) return NO_FAULT;
            if (!print_typed(&piece, &game->store, game->slots[at->b])) return PAST_STRING_BYTES;
        }
        text_add(&text_buffer, (TextStep)at->d, piece.text);
    }
    game->state.text_buffer_length = (uint32_t)text_buffer.length;
    return NO_FAULT;
}

/* Stories want "3.33 cows", not seventeen digits. */
static bool print_number(Formatter *formatter, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double size = fabs(number);
    const char *format = size >= 1e15 || size < 0.1 ? "%.3g" : "%.2f";
    g_ascii_formatd(text, sizeof text, format, number + 0.0);
    if (format[3] == 'f') {
        char *end = text + strlen(text);
        while (end[-1] == '0') end--;
        end[end[-1] == '.' ? -1 : 0] = '\0';
    }
    return print_text(formatter, text);
}

static bool print_list(Formatter *formatter, const Game *game, Value value) {
    List list;
    list_view(game, value, &list);
    for (uint32_t i = 0; i < list.length; i++) {
        const char *between = i == 0 ? "" : i + 1 < list.length ? ", " : " and ";
        if (!print_text(formatter, between) || !print_value(formatter, game, list.members[i]))
            return false;
    }
    return true;
}

static bool print_entity(Formatter *formatter, const Game *game, Value entity) {
    const Entities *entities = &game->program->entities;
    Value name = game->slots[entities->names + entity_row(game, entity)];
    if (value_is_text(name) || value_is(name, TAG_SYMBOL))
        return print_text(formatter, heap_text(game, name));
    int32_t kind = entities->row_kinds[value_row(entity)];
    return print_text(formatter, kind < 0 ? "thing" : entities->kinds[kind].name) &&
           print_text(formatter, " ") &&
           print_number(formatter, (uint32_t)(entity.bits >> ENTITY_ROW_BITS));
}

bool print_value(Formatter *formatter, const Game *game, Value value) {
    if (value_is_number(value)) return print_number(formatter, value.number);
    if (value_is_list(value)) return print_list(formatter, game, value);
    if (value_is(value, TAG_ENTITY)) return print_entity(formatter, game, value);
    if (value_is(value, TAG_SCRIPT)) {
        int32_t scene = (int32_t)value_index(value);
        return print_text(formatter, catalog_item(game->program->catalog, ITEM_SCENE, scene)->id);
    }
    if (value_is(value, TAG_SINGLE)) return print_typed(formatter, NULL, value);
    return print_js(formatter, &game->store, value);
}
