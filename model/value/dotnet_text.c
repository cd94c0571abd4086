/* .NET's composite and numeric formats. The digits come from the C library's exact conversions, and
 * are then rounded and laid out as .NET documents. */
#include "model/value/dotnet_text.h"

#include "model/value/typed_ops.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 113,   /* no 32-bit float has more */
    PICTURE_DIGITS = 7,   /* all that a picture looks at */
    LONGEST_FORMAT = 100, /* of what follows the colon; also the most places */
    NUMBER_ROOM = 512,
};

/* The number 0.digits × 10^point, without its sign. Zeros are cut from the end. */
typedef struct {
    char digits[EXACT_DIGITS + 16];
    int count, point;
} Digits;

static void round_digits(Digits *d, int kept) {
    if (kept < d->count) {
        bool goes_up = kept >= 0 && d->digits[kept] >= '5';
        d->count = MAX(kept, 0);
        while (goes_up && d->count && d->digits[d->count - 1] == '9') d->count--;
        if (goes_up && !d->count) {
            d->digits[d->count++] = '0';
            d->point++;
        }
        if (goes_up) d->digits[d->count - 1]++;
    }
    while (d->count && d->digits[d->count - 1] == '0') d->count--;
    if (!d->count) d->point = 0;
}

static Digits digits_of(float number) {
    Digits d = {.count = EXACT_DIGITS};
    g_ascii_formatd(d.digits, sizeof d.digits, "%.112e", fabs((double)number));
    d.point = (int)strtol(strchr(d.digits, 'e') + 1, NULL, 10) + 1;
    memmove(d.digits + 1, d.digits + 2, EXACT_DIGITS - 1);
    round_digits(&d, EXACT_DIGITS);
    return d;
}

static void put(Formatter *out, char letter) { print_text(out, (char[]){letter, '\0'}); }

static char digit_at(const Digits *d, int index) {
    return index >= 0 && index < d->count ? d->digits[index] : (char)'0';
}

static void put_plain(Formatter *out, const Digits *d, int least_before, int places, bool groups) {
    for (int left = MAX(d->point, least_before); left > 0; left--) {
        put(out, digit_at(d, d->point - left));
        if (groups && left > 1 && left % 3 == 1) put(out, ',');
    }
    if (places > 0) put(out, '.');
    for (int place = 0; place < places; place++) put(out, digit_at(d, d->point + place));
}

static void put_scientific(Formatter *out, Digits d, int places, bool is_upper, int width) {
    char exponent[16];
    g_snprintf(exponent, sizeof exponent, "%c%+0*d", is_upper ? 'E' : 'e', width + 1,
               d.count ? d.point - 1 : 0);
    d.point = 1;
    put_plain(out, &d, 1, places, false);
    print_text(out, exponent);
}

/* `places` is -1 where none are given. */
static bool put_standard(Formatter *out, char format, int places, float number) {
    char kind = g_ascii_toupper(format);
    if (!strchr("CEFGNPR", kind) || places > LONGEST_FORMAT) return false;
    if (kind == 'R' || (kind == 'G' && places <= 0))
        return print_typed(out, NULL, value_single(number));
    if (places < 0) places = kind == 'E' ? 6 : 2;
    Digits d = digits_of(number);
    if (kind == 'P') d.point += 2;
    round_digits(&d, kind == 'G' ? places : kind == 'E' ? places + 1 : d.point + places);
    bool is_debt = kind == 'C' && signbit(number);
    if (signbit(number)) put(out, is_debt ? '(' : '-');
    if (kind == 'C') print_text(out, "¤");
    if (kind == 'E')
        put_scientific(out, d, places, kind == format, 3);
    else if (kind == 'G' && (d.point > places || d.point < -3))
        put_scientific(out, d, d.count - 1, kind == format, 2);
    else
        put_plain(out, &d, 1, kind == 'G' ? d.count - d.point : places, kind != 'F' && kind != 'G');
    return print_text(out, kind == 'P' ? " %" : is_debt ? ")" : "");
}

/* What stands around the first run of placeholders is copied. */
static void put_picture(Formatter *out, const char *picture, float number) {
    const char *start = picture + strcspn(picture, "0#."), *end = start + strspn(start, "0#,.");
    int least_before = 0, least_places = 0, most_places = 0;
    bool is_past_point = false, groups = false;
    for (const char *at = start; at < end; at++) {
        if (*at == '.')
            is_past_point = true;
        else if (*at == ',')
            groups = true;
        else if (!is_past_point)
            least_before += *at == '0' || least_before;
        else if (most_places++, *at == '0')
            least_places = most_places;
    }
    Digits d = digits_of(number);
    round_digits(&d, PICTURE_DIGITS);
    if (strchr(picture, '%')) d.point += 2;
    round_digits(&d, d.point + most_places);
    if (signbit(number)) put(out, '-');
    for (const char *at = picture; at < start; at++) put(out, *at);
    if (start < end) put_plain(out, &d, least_before, MAX(least_places, d.count - d.point), groups);
    print_text(out, end);
}

static bool put_number(Formatter *out, const char *format, float number) {
    if (!*format || !isfinite(number)) return print_typed(out, NULL, value_single(number));
    if (g_ascii_isalpha(*format) && !format[1 + strspn(format + 1, G_CSET_DIGITS)])
        return put_standard(out, *format,
                            format[1] ? (int)MIN(strtol(format + 1, NULL, 10), INT16_MAX) : -1,
                            number);
    put_picture(out, format, number);
    return true;
}

static bool pad(Formatter *out, long spaces) {
    for (; spaces > 0; spaces--)
        if (!print_text(out, " ")) return false;
    return true;
}

/* Formats {0,width:format}, and leaves `*at` on its closing brace. */
static Formatted put_item(Formatter *out, const char **at, const char *text, float number) {
    const char *rest = *at + 1;
    if (*rest != '0') return FORMATTED_BADLY;
    rest += strspn(rest, "0");
    rest += strspn(rest, " ");
    long width = *rest == ',' ? strtol(rest + 1, (char **)&rest, 10) : 0;
    width = CLAMP(width, -INT32_MAX, INT32_MAX);
    rest += strspn(rest, " ");
    size_t length = *rest == ':' ? strcspn(++rest, "{}") : 0;
    if (rest[length] != '}' || length > LONGEST_FORMAT) return FORMATTED_BADLY;
    *at = rest + length;

    char format[LONGEST_FORMAT + 1], room[NUMBER_ROOM] = "";
    g_strlcpy(format, rest, length + 1);
    if (!text && !put_number(&(Formatter){room, 0, sizeof room - 1}, format, number))
        return FORMATTED_BADLY;
    const char *shown = text ? text : room;
    long letters = g_utf8_strlen(shown, -1);
    bool fits = pad(out, width - letters) && print_text(out, shown) && pad(out, -width - letters);
    return fits ? FORMATTED : FORMATTED_TOO_LONG;
}

Formatted dotnet_format(Formatter *out, const char *pattern, const char *text, float number) {
    print_text(out, "");
    for (const char *at = pattern; *at; at++) {
        bool is_brace = *at == '{' || *at == '}';
        if (is_brace && at[1] != *at) {
            Formatted item = *at == '{' ? put_item(out, &at, text, number) : FORMATTED_BADLY;
            if (item != FORMATTED) return item;
            continue;
        }
        at += is_brace;
        if (!print_text(out, (char[]){*at, '\0'})) return FORMATTED_TOO_LONG;
    }
    return FORMATTED;
}

static const char *past_spaces(const char *text) { return text + strspn(text, " \t\n\v\f\r"); }

static bool is_word(const char *text, const char *word) {
    return g_ascii_strncasecmp(text, word, strlen(word)) == 0 && !*past_spaces(text + strlen(word));
}

bool dotnet_read_single(const char *text, double *number) {
    text = past_spaces(text);
    const char *size = text + (*text == '-' || *text == '+');
    bool is_named = is_word(size, "Infinity") || is_word(size, "NaN");
    if (!is_named && (!g_ascii_isdigit(size[*size == '.']) || strpbrk(size, "xX"))) return false;
    /* Commas may part the digits before the point. */
    char plain[NUMBER_ROOM], *end = plain;
    const char *point = size + strspn(size, G_CSET_DIGITS ",");
    for (const char *at = text; *at; at++) {
        if (end == plain + sizeof plain - 1) return false;
        if (*at != ',' || at >= point) *end++ = *at;
    }
    *end = '\0';
    *number = (double)(float)g_ascii_strtod(plain, &end);
    return !*past_spaces(end);
}

bool dotnet_read_boolean(const char *text, double *truth) {
    *truth = is_word(past_spaces(text), "true");
    return *truth > 0 || is_word(past_spaces(text), "false");
}
