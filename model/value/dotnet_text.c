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

/* For the number's exact digits. Only a picture's second rounding takes halves away from zero. */
static void round_half_to_even(Digits *d, int kept) {
    bool is_half = kept >= 0 && d->count == kept + 1 && d->digits[kept] == '5';
    if (is_half && (!kept || d->digits[kept - 1] % 2 == 0)) d->count--;
    round_digits(d, kept);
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

/* ---- standard formats ---- */

static void put_plain(Formatter *out, const Digits *d, int places, bool groups) {
    for (int left = MAX(d->point, 1); left > 0; left--) {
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
    put_plain(out, &d, places, false);
    print_text(out, exponent);
}

/* `places` is -1 where none are given. */
static bool put_standard(Formatter *out, char format, int places, float number) {
    char kind = g_ascii_toupper(format);
    if (!strchr("CEFGNPR", kind) || places > LONGEST_FORMAT) return false;
    if (kind == 'R' || (kind == 'G' && places <= 0)) {
        size_t start = out->length;
        bool fits = print_typed(out, NULL, value_single(number));
        if (kind != format) g_strdelimit(out->text + start, "E", 'e');
        return fits;
    }
    if (places < 0) places = kind == 'E' ? 6 : 2;
    Digits d = digits_of(number);
    if (kind == 'P') d.point += 2;
    round_half_to_even(&d, kind == 'G' ? places : kind == 'E' ? places + 1 : d.point + places);
    bool is_debt = kind == 'C' && signbit(number);
    if (signbit(number)) put(out, is_debt ? '(' : '-');
    if (kind == 'C') print_text(out, "¤");
    if (kind == 'E')
        put_scientific(out, d, places, kind == format, 3);
    else if (kind == 'G' && (d.point > places || d.point < -3))
        put_scientific(out, d, d.count - 1, kind == format, 2);
    else
        put_plain(out, &d, kind == 'G' ? d.count - d.point : places, kind != 'F' && kind != 'G');
    return print_text(out, kind == 'P' ? " %" : is_debt ? ")" : "");
}

/* ---- pictures, which .NET calls custom formats ---- */

#define PER_MILLE "\u2030"

/* One section of a picture. A digit's place is 1 for units, 2 for tens, and 0 for tenths. */
typedef struct {
    const char *start, *end;
    int before, after;             /* placeholders on each side of the point */
    int least_before, least_after; /* digits that a 0 asks for */
    int scale;                     /* the power of ten that multiplies the number */
    bool has_groups, has_exponent;
} Section;

/* The zeros of an exponent such as E+00, or 0 if none starts here. */
static int exponent_width(const char *at) {
    if (g_ascii_toupper(*at) != 'E') return 0;
    return (int)strspn(at + 1 + (at[1] == '+' || at[1] == '-'), "0");
}

/* A symbol is a quotation, an escaped byte, an exponent, or else one byte. */
static const char *past_symbol(const char *at) {
    if (*at == '\'' || *at == '"') {
        const char *closer = strchr(at + 1, *at);
        return closer ? closer + 1 : at + strlen(at);
    }
    if (exponent_width(at)) return at + 1 + (at[1] != '0') + exponent_width(at);
    return at + 1 + (*at == '\\' && at[1]);
}

static Section section_at(const char *start) {
    Section s = {.start = start};
    bool is_past_point = false;
    int commas = 0; /* since the last placeholder before the point */
    for (s.end = start; *s.end && *s.end != ';'; s.end = past_symbol(s.end)) {
        char symbol = *s.end;
        bool is_digit = symbol == '0' || symbol == '#';
        if (is_digit && is_past_point) {
            s.after++;
            if (symbol == '0') s.least_after = s.after;
        } else if (is_digit) {
            s.before++;
            s.least_before += symbol == '0' || s.least_before;
            s.has_groups |= commas > 0;
            commas = 0;
        }
        is_past_point |= symbol == '.';
        commas += symbol == ',' && s.before && !is_past_point;
        s.scale += symbol == '%' ? 2 : g_str_has_prefix(s.end, PER_MILLE) ? 3 : 0;
        s.has_exponent |= exponent_width(s.end) > 0;
    }
    s.scale -= 3 * commas;
    return s;
}

enum { FOR_POSITIVE, FOR_NEGATIVE, FOR_ZERO };

/* The first section stands in for one that is missing or empty. */
static Section section_for(const char *picture, int which) {
    Section first = section_at(picture), found = first;
    for (; which > 0 && *found.end; which--) found = section_at(found.end + 1);
    return which || found.start == found.end ? first : found;
}

static void put_place(Formatter *out, const Section *s, const Digits *d, int place) {
    if (place > 0 ? place > MAX(s->least_before, d->point)
                  : -place >= MAX(s->least_after, d->count - d->point))
        return;
    put(out, digit_at(d, d->point - place));
    if (s->has_groups && place > 1 && place % 3 == 1) put(out, ',');
}

static void put_exponent(Formatter *out, const char *at, int exponent) {
    enum { WIDEST = 10 };
    char text[WIDEST + 8];
    g_snprintf(text, sizeof text, "%c%s%0*d", *at,
               exponent < 0   ? "-"
               : at[1] == '+' ? "+"
                              : "",
               MIN(exponent_width(at), WIDEST), abs(exponent));
    print_text(out, text);
}

/* Copies a symbol that stands for itself, without its quotes or its backslash. */
static void put_literal(Formatter *out, const char *at) {
    const char *end = past_symbol(at);
    bool is_quoted = *at == '\'' || *at == '"';
    if (is_quoted && end > at + 1 && end[-1] == *at) end--;
    for (at += is_quoted || *at == '\\'; at < end; at++) put(out, *at);
}

/* Digits for which there is no placeholder go before the first one, or before the point. Only the
 * first point and the first exponent count. */
static void put_section(Formatter *out, const Section *s, Digits d) {
    int exponent = d.count ? d.point - s->before : 0;
    if (s->has_exponent) d.point = s->before;
    int place = MAX(d.point, s->before);
    bool needs_point = s->least_after || (s->after && d.count > d.point);
    bool needs_exponent = true;
    for (const char *at = s->start; at < s->end; at = past_symbol(at)) {
        while (place > s->before && strchr("0#.", *at)) put_place(out, s, &d, place--);
        if (*at == '0' || *at == '#') {
            put_place(out, s, &d, place--);
        } else if (*at == '.') {
            if (needs_point) put(out, '.');
            needs_point = false;
        } else if (needs_exponent && exponent_width(at)) {
            put_exponent(out, at, exponent);
            needs_exponent = false;
        } else if (*at != ',') {
            put_literal(out, at);
        }
    }
}

/* Only the first section shows a sign, and .NET drops that of a fraction which prints as nothing.
 */
static void put_picture(Formatter *out, const char *picture, float number) {
    Section s = section_for(picture, number < 0 ? FOR_NEGATIVE : FOR_POSITIVE);
    Digits d = digits_of(number);
    round_half_to_even(&d, PICTURE_DIGITS);
    d.point += s.scale;
    round_digits(&d, (s.has_exponent ? s.before : d.point) + s.after);
    if (!d.count) s = section_for(picture, FOR_ZERO);
    char room[NUMBER_ROOM] = "";
    put_section(&(Formatter){room, 0, sizeof room - 1}, &s, d);
    if (signbit(number) && s.start == picture && (*room || d.point)) put(out, '-');
    print_text(out, room);
}

/* ---- composite formats ---- */

static bool put_number(Formatter *out, const char *format, float number) {
    if (!*format || !isfinite(number)) return print_typed(out, NULL, value_single(number));
    if (g_ascii_isalpha(*format) && !format[1 + strspn(format + 1, G_CSET_DIGITS)])
        return put_standard(out, *format,
                            format[1] ? (int)MIN(strtol(format + 1, NULL, 10), INT16_MAX) : -1,
                            number);
    put_picture(out, format, number);
    return true;
}

static bool pad(Formatter *out, int64_t spaces) {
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
    int64_t width = *rest == ',' ? strtoll(rest + 1, (char **)&rest, 10) : 0;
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
    int64_t letters = g_utf8_strlen(shown, -1);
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

/* ---- reading ---- */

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
