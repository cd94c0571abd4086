#include "sim/vm/text.h"

#include "model/value/format.h"
#include "sim/vm/heap.h"

#include <string.h>

static bool is_blank(uint8_t byte) { return is_mark(byte) && byte <= MARK_NEWLINE; }

static void put(Cloth *cloth, Mark mark) { cloth->bytes[cloth->length++] = (uint8_t)mark; }

/* Where the run of marks at the end begins, counting only those below `barrier`. */
static size_t tail_below(const Cloth *cloth, unsigned barrier) {
    size_t at = cloth->length;
    while (at > 0 && is_mark(cloth->bytes[at - 1]) && cloth->bytes[at - 1] < barrier) at--;
    return at;
}

/* The same for every mark of the present string, tags' too. */
static size_t whole_tail(const Cloth *cloth) {
    size_t at = cloth->length;
    while (at > 0 && is_mark(cloth->bytes[at - 1]) && cloth->bytes[at - 1] != MARK_STRING) at--;
    return at;
}

static void drop(Cloth *cloth, size_t from, Mark lowest, Mark highest) {
    size_t kept = from;
    for (size_t at = from; at < cloth->length; at++)
        if (cloth->bytes[at] < lowest || cloth->bytes[at] > highest)
            cloth->bytes[kept++] = cloth->bytes[at];
    cloth->length = kept;
}

ptrdiff_t weave_final_newline(const Cloth *cloth) {
    for (size_t at = tail_below(cloth, MARK_STRING); at < cloth->length; at++)
        if (cloth->bytes[at] == MARK_NEWLINE) return (ptrdiff_t)at;
    return -1;
}

static bool takes_newline(const Cloth *cloth) {
    bool has_text = false;
    for (size_t at = cloth->length; at-- > 0;) {
        uint8_t byte = cloth->bytes[at];
        if (byte == MARK_GLUE || byte == MARK_CALL) return false;
        if (byte == MARK_STRING) break;
        has_text |= byte <= MARK_NEWLINE;
    }
    return has_text && weave_final_newline(cloth) < 0;
}

static void add_newline(Cloth *cloth) {
    if (takes_newline(cloth)) put(cloth, MARK_NEWLINE);
}

static void add_run(Cloth *cloth, const char *start, const char *end) {
    if (start + strspn(start, " \t") >= end) {
        for (; start < end; start++) put(cloth, *start == ' ' ? MARK_SPACE : MARK_TAB);
        return;
    }
    if (cloth->length && is_mark(cloth->bytes[cloth->length - 1])) {
        drop(cloth, tail_below(cloth, MARK_STRING), MARK_GLUE, MARK_GLUE);
        drop(cloth, whole_tail(cloth), MARK_CALL, MARK_CALL);
    }
    memcpy(cloth->bytes + cloth->length, start, (size_t)(end - start));
    cloth->length += (size_t)(end - start);
}

/* Newlines at either end of a piece count as one each, with the blanks between them. */
static void add_piece(Cloth *cloth, const char *piece) {
    if (!*piece) put(cloth, MARK_EMPTY);
    const char *end = piece + strlen(piece), *start = piece + strspn(piece, " \t\n");
    while (start > piece && start[-1] != '\n') start--;
    if (start > piece) {
        add_run(cloth, piece, strchr(piece, '\n'));
        add_newline(cloth);
    }
    const char *tail = end;
    while (tail > start && strchr(" \t\n", tail[-1])) tail--;
    tail += strcspn(tail, "\n");
    add_run(cloth, start, tail);
    if (tail == end) return;
    add_newline(cloth);
    add_run(cloth, strrchr(tail, '\n') + 1, end);
}

static void add_glue(Cloth *cloth) {
    ptrdiff_t newline = weave_final_newline(cloth);
    if (newline >= 0) drop(cloth, (size_t)newline, MARK_EMPTY, MARK_NEWLINE);
    put(cloth, MARK_GLUE);
}

/* If the function has said something its mark is gone, and so are those of its callers. */
static void end_call(Cloth *cloth) {
    size_t start = whole_tail(cloth), at = cloth->length;
    while (at > start && cloth->bytes[at - 1] != MARK_CALL) at--;
    if (at > start) cloth->bytes[--at] = MARK_EMPTY;
    drop(cloth, at, MARK_EMPTY, MARK_NEWLINE);
}

void weave(Cloth *cloth, Weaving weaving, const char *piece) {
    switch (weaving) {
    case WEAVE_PIECE: add_piece(cloth, piece); break;
    case WEAVE_GLUE: add_glue(cloth); break;
    case WEAVE_CALL: put(cloth, MARK_CALL); break;
    case WEAVE_RETURN: end_call(cloth); break;
    case WEAVE_TAG: put(cloth, MARK_TAG); break;
    case WEAVE_TAG_END: put(cloth, MARK_TAG_END); break;
    default: put(cloth, MARK_STRING); break;
    }
}

size_t weave_read(const uint8_t *bytes, size_t length, bool keep_tags, char *text) {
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

static Value end_string(Game *game, Cloth *cloth, bool keep_tags) {
    size_t start = cloth->length;
    while (start > 0 && cloth->bytes[start - 1] != MARK_STRING) start--;
    size_t length = weave_read(cloth->bytes + start, cloth->length - start, keep_tags,
                               (char *)store_next(&game->store));
    cloth->length = start > 0 ? start - 1 : 0;
    return store_keep(&game->store, TAG_STRING, (uint32_t)length);
}

Trouble weave_string(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Cloth cloth = {game->cloth, game->state.cloth_length};
    if (at->d == WEAVE_STRING_END || at->d == WEAVE_LABEL_END) {
        game->slots[at->a] = end_string(game, &cloth, at->d == WEAVE_LABEL_END);
    } else {
        if (cloth.length > LIMIT_STRING_BYTES) return PAST_STRING_BYTES;
        Printer piece = {(char *)store_next(&game->store), 0,
                         LIMIT_STRING_BYTES + 1 - cloth.length};
        if (at->d == WEAVE_PIECE) {
            if (value_is(game->slots[at->b], TAG_VOID)) return NO_TROUBLE;
            if (!print_typed(&piece, &game->store, game->slots[at->b])) return PAST_STRING_BYTES;
        }
        weave(&cloth, (Weaving)at->d, piece.text);
    }
    game->state.cloth_length = (uint32_t)cloth.length;
    return NO_TROUBLE;
}
