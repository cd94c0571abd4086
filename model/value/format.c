/* Prints typed values as ink's own runtime does, including .NET's format for floats. */
#include "model/value/format.h"

#include "model/value/typed_ops.h"
#include "model/value/set_algebra.h"

#include <glib.h>
#include <stdlib.h>

bool print_text(Formatter *formatter, const char *text) {
    size_t length = strlen(text);
    if (length > formatter->most - formatter->length) return false;
    memcpy(formatter->text + formatter->length, text, length + 1);
    formatter->length += length;
    return true;
}

static bool print_whole(Formatter *formatter, int64_t whole) {
    char text[24], *at = text + sizeof text;
    *--at = '\0';
    for (int64_t rest = llabs(whole); rest || !*at; rest /= 10) *--at = (char)('0' + rest % 10);
    if (whole < 0) *--at = '-';
    return print_text(formatter, at);
}

/* As .NET has it: the fewest digits that read back as the same float, and an exponent where plain
 * digits would need more than three zeros after the point or more places before it than this. */
enum { SINGLE_PLACES = 9 };

static bool print_single(Formatter *formatter, float single) {
    if (isnan(single)) return print_text(formatter, "NaN");
    if (isinf(single)) return print_text(formatter, single < 0 ? "-Infinity" : "Infinity");
    /* Up to here every whole number is a float, so all of its digits are needed. */
    if (single != 0 && fabsf(single) <= 0x1p24F && single == truncf(single))
        return print_whole(formatter, (int64_t)single);
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[16];
    int digits = 0;
    do {
        g_snprintf(format, sizeof format, "%%.%dE", digits++);
        g_ascii_formatd(text, sizeof text, format, (double)single);
    } while ((float)g_ascii_strtod(text, NULL) != single);
    int exponent = (int)strtol(strchr(text, 'E') + 1, NULL, 10);
    if (exponent >= -4 && exponent < MAX(digits, SINGLE_PLACES)) {
        g_snprintf(format, sizeof format, "%%.%df", MAX(digits - 1 - exponent, 0));
        g_ascii_formatd(text, sizeof text, format, g_ascii_strtod(text, NULL));
    }
    return print_text(formatter, text);
}

static bool print_set(Formatter *formatter, const HeapView *view, Value set) {
    const char *between = "";
    for (int32_t item = -1; (item = set_next(view, set, item)) >= 0; between = ", ")
        if (!print_text(formatter, between) || !print_text(formatter, view->sets->items[item].name))
            return false;
    return print_text(formatter, "");
}

bool print_typed(Formatter *formatter, const HeapView *view, Value value) {
    if (value_is_text(value)) return print_text(formatter, heap_view_text(view, value));
    if (value.bits == VALUE_FALSE.bits) return print_text(formatter, "false");
    if (value.bits == VALUE_TRUE.bits) return print_text(formatter, "true");
    if (value_is_number(value)) return print_whole(formatter, whole_of(value));
    if (value_is(value, TAG_SINGLE)) return print_single(formatter, single_of(value));
    if (value_is_set(value)) return print_set(formatter, view, value);
    if (!value_is(value, TAG_PLACE)) return print_text(formatter, "");
    return print_text(formatter, "DivertTargetValue(") &&
           print_text(formatter, view->words[place_word(value)]) && print_text(formatter, ")");
}
