/* Slices of a file's text: trimming and searching them, and finding their lines and columns. */
#include "scenes/languages/dendry/read/reader.h"

#include <string.h>

enum { QUOTED_LETTERS = 60 };

int dry_space_at(const char *at) {
    if ((unsigned char)*at < 0x80) return g_ascii_isspace(*at) || *at == '\v';
    if ((unsigned char)*at < 0xC0) return 0;
    gunichar letter = g_utf8_get_char(at);
    return g_unichar_isspace(letter) || letter == 0xFEFF ? (int)(g_utf8_next_char(at) - at) : 0;
}

const char *dry_skip_spaces(const char *at, const char *end) {
    while (at < end && dry_space_at(at)) at += dry_space_at(at);
    return at;
}

DrySlice dry_trim(DrySlice slice) {
    slice.start = dry_skip_spaces(slice.start, slice.end);
    while (slice.end > slice.start && dry_space_at(g_utf8_prev_char(slice.end)))
        slice.end = g_utf8_prev_char(slice.end);
    return slice;
}

bool dry_starts_with(DrySlice slice, const char *text) {
    size_t length = strlen(text);
    return (size_t)(slice.end - slice.start) >= length && !memcmp(slice.start, text, length);
}

bool dry_equals(DrySlice slice, const char *text) {
    return (size_t)(slice.end - slice.start) == strlen(text) && dry_starts_with(slice, text);
}

const char *dry_find(DrySlice slice, const char *text) {
    for (; slice.start < slice.end; slice.start++)
        if (*slice.start == *text && dry_starts_with(slice, text)) return slice.start;
    return NULL;
}

int dry_quoted_length(DrySlice slice) {
    const char *at = slice.start;
    for (int i = 0; i < QUOTED_LETTERS && at < slice.end; i++) at = g_utf8_next_char(at);
    return (int)(at - slice.start);
}

char *dry_copy(DryReader *reader, DrySlice slice) {
    return arena_strndup(reader->arena, slice.start, (size_t)(slice.end - slice.start));
}

char *dry_copy_line(DryReader *reader, DrySlice slice) {
    slice = dry_trim(slice);
    char *copy = arena_alloc(reader->arena, (size_t)(slice.end - slice.start) + 1), *out = copy;
    for (const char *at = slice.start; at < slice.end;) {
        const char *after = dry_skip_spaces(at, slice.end);
        *out++ = (char)(after == at ? *after++ : ' ');
        at = after;
    }
    return copy;
}

bool dry_ends_in_block(DrySlice slice, bool starts_in_block) {
    for (const char *at = slice.end - 1; at > slice.start; at--) {
        if (at[-1] == '!' && at[0] == '}') return false;
        if (at[-1] == '{' && at[0] == '!') return true;
    }
    return starts_in_block;
}

static bool starts_letter(char byte) { return ((unsigned char)byte & 0xC0) != 0x80; }

/* Places are asked for nearly in order, so counting from the last one takes linear time in all. */
Place dry_place(DryReader *reader, const char *at) {
    DryFile *file = reader->file;
    const char *wanted = file->original + (at - file->text), *here = file->known;
    Place place = file->known_place;
    int32_t line = place.line;
    while (here > wanted) {
        here--;
        place.line -= *here == '\n';
        place.column -= starts_letter(*here);
    }
    if (place.line != line)
        for (place.column = 1; here > file->original && here[-1] != '\n';) here--;
    for (; here < wanted; here++) {
        place.line += *here == '\n';
        place.column = *here == '\n' ? 1 : place.column + starts_letter(*here);
    }
    file->known = wanted;
    file->known_place = place;
    return place;
}

void dry_error(DryReader *reader, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnose_error(reader->diagnostics, dry_place(reader, at), "%s", message);
}

void dry_warning(DryReader *reader, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnose_warning(reader->diagnostics, dry_place(reader, at), "%s", message);
}
