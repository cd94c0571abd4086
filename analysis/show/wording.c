/* Formats counts, shares and odds for people, and fits users' text to a terminal, a shell or
 * JSON. */
#include "analysis/show/wording.h"

#include "model/util/path.h"
#include "model/util/shell.h"
#include "model/util/text.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static G_GNUC_PRINTF(1, 2) Words say(const char *format, ...) {
    Words words;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

Words say_count(double count) {
    if (isnan(count)) return say("-");
    if (isinf(count)) return say("%sinfinity", count < 0 ? "-" : "");
    if (fabs(count) >= 1e15) return say("%.3g", count);
    Words digits = say("%.0f", count + 0.0), words = {{0}};
    char *to = words.text;
    for (size_t at = 0, length = strlen(digits.text); at < length; at++) {
        if (at && (length - at) % 3 == 0 && digits.text[at - 1] != '-') *to++ = ',';
        *to++ = digits.text[at];
    }
    return words;
}

Words say_number(double number) {
    return fabs(number) < 99.95 ? say("%.3g", number + 0.0) : say_count(number);
}

Words say_to_places(double number, int places) {
    enum { MOST_WRITTEN_OUT = 6 };
    if (isnan(number) || fabs(number) >= 1e15) return say_count(number);
    if (places <= MOST_WRITTEN_OUT) return say("%.*f", places, number);
    double digits = places + floor(log10(fabs(number))) + 1;
    return say("%.*g", (int)CLAMP(digits, 1, DBL_DIG), number);
}

Words say_exactly(double number) {
    if (isnan(number) || number == floor(number)) return say_count(number);
    return say("%.7g", number);
}

Words say_share(double share) {
    if (isnan(share)) return say("-");
    if (share <= 0 || share >= 1) return say("%d%%", share <= 0 ? 0 : 100);
    if (share < 1e-6) return say("<0.0001%%");
    if (share > 0.9999) return say(">99.99%%");
    if (share < 0.01) return say("%.2g%%", 100 * share);
    return say("%.*f%%", share > 0.999 ? 2 : 1, 100 * share);
}

/* "1 in 340" for a share of at most a half, or for its complement "339 in 340". */
static Words say_one_in(double share, gboolean complement) {
    double games = 1 / share, unit = pow(10, fmax(0, floor(log10(games)) - 1));
    games = round(games / unit) * unit;
    return say("%s in %s", say_count(complement ? games - 1 : 1).text, say_count(games).text);
}

Words say_odds(double share) {
    if (isnan(share)) return say("-");
    if (share <= 0 || share >= 1) return say("%s", share <= 0 ? "never" : "always");
    double rarer = fmin(share, 1 - share);
    if (rarer < 0.1) return say_one_in(rarer, share > 0.5);
    /* The simplest fraction that is within a twentieth. */
    int games = 2;
    while (fabs(round(share * games) / games - share) > rarer / 20) games++;
    return say("%.0f in %d", round(share * games), games);
}

static int character_width(gunichar c) {
    if (c < 0x80) return 1;
    return g_unichar_iszerowidth(c) ? 0 : 1 + (g_unichar_iswide(c) != 0);
}

int text_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) width += character_width(g_utf8_get_char(text));
    return width;
}

char *text_fitted(const char *text, int width) {
    g_autofree char *safe = text_printable(text);
    if (width <= 0 || text_width(safe) <= width) return g_steal_pointer(&safe);
    char *end = safe;
    while ((width -= character_width(g_utf8_get_char(end))) > 0) end = g_utf8_next_char(end);
    *end = '\0';
    return g_strconcat(safe, "…", NULL);
}

char *say_place(const char *file, double line) {
    return line > 0 ? g_strdup_printf("%s:%.0f", file, line) : g_strdup(file);
}

char *shell_word(const char *path) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-/+";
    g_autofree char *word = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    const char *rest =
        word + (path_as_on_windows && path_is_rooted(word) && word[1] == ':' ? 2 : 0);
    return *rest && !rest[strspn(rest, PLAIN)] ? g_steal_pointer(&word) : shell_quote(word);
}

void print_safely(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_printable(text);
    fprintf(out, "%s\n", safe);
}

/* The last space before the text outgrows `room` columns, or the first after. NULL if it fits. */
static const char *fold_point(const char *text, int room) {
    const char *space = NULL;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == ' ') space = at;
        room -= g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
        if (room < 0 && space) return space;
    }
    return NULL;
}

void print_wrapped(TextOut out, const char *lead, const char *format, ...) {
    enum { WIDEST_PROSE = 100 };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);

    int indent = (int)strlen(lead), room = MIN(out.width, WIDEST_PROSE) - indent - 1;
    const char *rest = text;
    fputs(lead, out.file);
    for (const char *fold; room > 0 && (fold = fold_point(rest, room)); rest = fold + 1)
        fprintf(out.file, "%.*s\n%*s", (int)(fold - rest), rest, indent, "");
    fprintf(out.file, "%s\n", rest);
}

json_t *json_from_bytes(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
