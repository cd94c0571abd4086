/* Changes inputs as an author might: by whole words, numbers, lines and brackets. Far more of these
 * get past a reader to the compiler and the machine than do libFuzzer's changes of bytes. */
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed);

/* An element is a comma and all up to the next, as in JSON. Markup is a tag with all that it
 * holds, and what is quoted is an attribute's value. */
typedef enum { WORD, NUMBER, QUOTED, LINE, BRACKETS, ELEMENT, MARKUP, UNITS } Unit;

typedef struct {
    const char *text;
    size_t size, start, end;
} Span;

static size_t below(GRand *dice, size_t count) { return g_rand_int(dice) % count; }

static Unit any_unit(GRand *dice, const uint8_t *bytes, size_t size) {
    bool is_json = g_strstr_len((const char *)bytes, (gssize)size, "\"inkVersion\"");
    bool is_xml = g_strstr_len((const char *)bytes, (gssize)size, "</");
    if (is_json && below(dice, 3)) return ELEMENT;
    if (is_xml && below(dice, 3)) return below(dice, 2) ? QUOTED : MARKUP;
    return (Unit)below(dice, UNITS);
}

static bool is_within(Unit unit, char letter) {
    switch (unit) {
    case WORD: return g_ascii_isalnum(letter) || letter == '_';
    case NUMBER: return g_ascii_isdigit(letter);
    case QUOTED: return letter == '=';
    case MARKUP: return letter == '<';
    case LINE: return letter != '\n';
    case BRACKETS: return letter == '(' || letter == '[' || letter == '{' || letter == '<';
    default: return letter == ',';
    }
}

static size_t end_of_brackets(const char *text, size_t size, size_t start) {
    size_t end = start;
    for (int depth = 0; end < size && (depth || end == start); end++)
        depth += is_within(BRACKETS, text[end]) - (text[end] && strchr(")]}>", text[end]));
    return end;
}

static size_t end_of_element(const char *text, size_t size, size_t start) {
    size_t end = start;
    bool is_quoted = false;
    for (int depth = 0; end < size; end++) {
        is_quoted ^= text[end] == '"';
        if (is_quoted) continue;
        bool closes = text[end] == ']' || text[end] == '}';
        if (!depth && end > start && (closes || text[end] == ',')) break;
        depth += (text[end] == '[' || text[end] == '{') - closes;
    }
    return end;
}

static size_t end_of_markup(const char *text, size_t size, size_t start) {
    int depth = 0;
    for (size_t at = start + 1; at < size; at++) {
        if (text[at - 1] == '<') depth += text[at] == '/' ? -1 : 1;
        if (depth < 0) break;
        if (text[at] != '>') continue;
        depth -= text[at - 1] == '/';
        if (depth <= 0) return at + 1;
    }
    return start;
}

static size_t end_of_quoted(const char *text, size_t size, size_t start) {
    if (start + 2 >= size || (text[start + 1] != '"' && text[start + 1] != '\'')) return start;
    const char *close = memchr(text + start + 2, text[start + 1], size - start - 2);
    return close ? (size_t)(close - text) + 1 : start;
}

/* The first such piece from a random place on. It is empty if there is none. */
static Span pick(GRand *dice, const uint8_t *bytes, size_t size, Unit unit) {
    const char *text = (const char *)bytes;
    size_t start = below(dice, size + 1);
    while (start < size && !is_within(unit, text[start])) start++;
    switch (unit) {
    case BRACKETS: return (Span){text, size, start, end_of_brackets(text, size, start)};
    case ELEMENT: return (Span){text, size, start, end_of_element(text, size, start)};
    case MARKUP: return (Span){text, size, start, end_of_markup(text, size, start)};
    case QUOTED: return (Span){text, size, start, end_of_quoted(text, size, start)};
    default: break;
    }
    size_t end = start;
    while (start && is_within(unit, text[start - 1])) start--;
    while (end < size && is_within(unit, text[end])) end++;
    return (Span){text, size, start, end + (unit == LINE && end < size)};
}

static size_t splice(Span place, Span piece, size_t times, uint8_t *out, size_t room) {
    g_autoptr(GString) text = g_string_new_len(place.text, (gssize)place.start);
    for (size_t i = 0; i < times && text->len < room; i++)
        g_string_append_len(text, piece.text + piece.start, (gssize)(piece.end - piece.start));
    g_string_append_len(text, place.text + place.end, (gssize)(place.size - place.end));
    memcpy(out, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const char *const NUMBERS[] = {
        "0",     "1",          "2",          "-1",         "0.5",
        "33",    "256",        "1001",       "65536",      "1000000000",
        "1e308", "2147483647", "2147483648", "4294967296", "9223372036854775808"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    if (!size || !below(dice, 3)) return LLVMFuzzerMutate(bytes, size, room);
    Unit unit = any_unit(dice, bytes, size);
    Span place = pick(dice, bytes, size, unit), piece = pick(dice, bytes, size, unit);
    if (unit == NUMBER) {
        const char *number = NUMBERS[below(dice, G_N_ELEMENTS(NUMBERS))];
        piece = (Span){number, strlen(number), 0, strlen(number)};
    }
    size_t times = unit == NUMBER || unit == QUOTED ? 1 : below(dice, 4) != 0;
    if (unit >= LINE && times && below(dice, 2)) {
        place.end = place.start;
        if (!below(dice, 16)) times = 70; /* more than a word has bits */
    }
    return splice(place, piece, times, bytes, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed) {
    if (!size || !other_size) return 0;
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Unit unit = any_unit(dice, bytes, size);
    Span place = pick(dice, bytes, size, unit);
    if (unit >= LINE && below(dice, 2)) place.end = place.start;
    return splice(place, pick(dice, other, other_size, unit), 1, out, room);
}
