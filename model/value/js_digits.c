/* JavaScript's numbers as text. The C library's conversions are exact, so the digits come from
 * those, and only the choice of digits and their layout are JavaScript's own. */
#include "model/value/js_digits.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLAIN_DIGITS = 21, MOST_LEADING_ZEROS = 5 };

/* The number digits × 10^exponent. */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

static double decimal_value(Decimal decimal) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(text, sizeof text, "%" G_GUINT64_FORMAT "e%d", decimal.digits, decimal.exponent);
    return g_ascii_strtod(text, NULL);
}

static Decimal nearest_decimal(double size, int length) {
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[16];
    g_snprintf(format, sizeof format, "%%.%de", length - 1);
    const char *at = g_ascii_formatd(text, sizeof text, format, size);
    uint64_t digits = 0;
    for (; *at != 'e'; at++)
        if (*at != '.') digits = digits * 10 + (uint64_t)(*at - '0');
    return (Decimal){digits, (int)strtol(at + 1, NULL, 10) - length + 1};
}

/* Digits that read back as the number, and are the fewest once zeros are cut from their end. */
static Decimal shortest_decimal(double size) {
    if (size < 0x1p53 && size == floor(size)) return (Decimal){(uint64_t)size, 0};
    for (int length = size < DBL_MIN ? 1 : DBL_DIG;; length++) {
        Decimal decimal = nearest_decimal(size, length);
        if (decimal_value(decimal) == size) return decimal;
        /* A power of two takes in twice as much above it as below. */
        decimal.digits++;
        if (decimal_value(decimal) == size) return decimal;
    }
}

const char *js_digits(double number, char room[JS_DIGITS_ROOM]) {
    static const char ZEROS[] = "000000000000000000000";
    if (isnan(number)) return "NaN";
    if (isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
    if (number == 0) return "0";
    Decimal decimal = shortest_decimal(fabs(number));
    for (; decimal.digits % 10 == 0; decimal.exponent++) decimal.digits /= 10;
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" G_GUINT64_FORMAT, decimal.digits);
    int point = length + decimal.exponent;
    const char *sign = number < 0 ? "-" : "";
    if (point > MOST_PLAIN_DIGITS || point < -MOST_LEADING_ZEROS)
        g_snprintf(room, JS_DIGITS_ROOM, "%s%c%s%se%+d", sign, *digits, length > 1 ? "." : "",
                   digits + 1, point - 1);
    else if (point >= length)
        g_snprintf(room, JS_DIGITS_ROOM, "%s%s%.*s", sign, digits, point - length, ZEROS);
    else if (point > 0)
        g_snprintf(room, JS_DIGITS_ROOM, "%s%.*s.%s", sign, point, digits, digits + point);
    else
        g_snprintf(room, JS_DIGITS_ROOM, "%s0.%.*s%s", sign, -point, ZEROS, digits);
    return room;
}

int js_places(double argument) {
    if (isnan(argument)) return 0;
    return argument > -1 && argument < JS_MOST_PLACES + 1 ? (int)argument : -1;
}

/* C rounds a tie to an even digit, and JavaScript away from zero. */
const char *js_fixed_digits(double number, int places, char room[JS_DIGITS_ROOM]) {
    if (!(fabs(number) < 1e21)) return js_digits(number, room);
    bool is_tie = fmod(ldexp(fabs(number), places + 1), 2) == 1;
    if (is_tie && !places) return js_digits(round(number), room);
    char format[16];
    g_snprintf(format, sizeof format, "%%.%df", places + is_tie);
    g_ascii_formatd(room, JS_DIGITS_ROOM, format, number + 0.0);
    if (!is_tie) return room;
    /* An odd multiple of a power of five ends in 25 or 75, so nothing carries. */
    char *last = room + strlen(room) - 1;
    *last = '\0';
    last[-1]++;
    return room;
}

static bool is_space(gunichar letter) {
    return (letter >= '\t' && letter <= '\r') || letter == 0xFEFF || g_unichar_isspace(letter);
}

static const char *past_spaces(const char *text) {
    while (*text && is_space(g_utf8_get_char(text))) text = g_utf8_next_char(text);
    return text;
}

static const char *past_sign(const char *text) { return text + (*text == '+' || *text == '-'); }

static int base_of(const char *text) {
    int letter = *text == '0' ? g_ascii_tolower(text[1]) : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* For a base that is a power of two. Bits past the first 60 matter only as one that breaks ties. */
static double read_in_base(const char *text, int base, const char **end) {
    uint64_t whole = 0;
    double scale = 1;
    int digit;
    for (*end = text; (digit = g_ascii_xdigit_value(**end)) >= 0 && digit < base; ++*end) {
        if (whole >> 60) scale *= base;
        whole = whole >> 60 ? whole | (digit != 0) : whole * (uint64_t)base + (uint64_t)digit;
    }
    return *end == text ? (double)NAN : (double)whole * scale;
}

/* C would also read "nan", "inf" and hexadecimal. */
static double read_decimal(const char *text, const char **end) {
    const char *size = past_sign(text);
    double sign = *text == '-' ? -1 : 1;
    *end = text;
    if (g_str_has_prefix(size, "Infinity")) {
        *end = size + strlen("Infinity");
        return sign * HUGE_VAL;
    }
    if (!g_ascii_isdigit(size[*size == '.'])) return NAN;
    if (base_of(size) == 10) return g_ascii_strtod(text, (char **)end);
    *end = size + 1;
    return sign * 0;
}

double js_read_number(const char *text) {
    text = past_spaces(text);
    if (!*text) return 0;
    const char *end;
    int base = base_of(text);
    double number = base == 10 ? read_decimal(text, &end) : read_in_base(text + 2, base, &end);
    return *past_spaces(end) ? (double)NAN : number;
}

double js_parse_float(const char *text) {
    const char *end;
    return read_decimal(past_spaces(text), &end);
}

double js_parse_int(const char *text) {
    text = past_spaces(text);
    const char *size = past_sign(text), *end;
    double sign = *text == '-' ? -1 : 1;
    if (base_of(size) == 16) return sign * read_in_base(size + 2, 16, &end);
    if (!g_ascii_isdigit(*size)) return NAN;
    size += strspn(size, "0");
    char digits[DBL_MAX_10_EXP + 3]; /* enough to overflow */
    g_strlcpy(digits, size, MIN(strspn(size, G_CSET_DIGITS) + 1, sizeof digits));
    return sign * g_ascii_strtod(digits, NULL);
}
