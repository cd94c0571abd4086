#include "experiments/study/line_cursor.h"

#include <math.h>
#include <string.h>

Place line_cursor_place(LineCursor *phrase) {
    while (g_unichar_isspace(g_utf8_get_char(phrase->at)))
        phrase->at = g_utf8_next_char(phrase->at);
    Place place = phrase->place;
    place.column += (int32_t)g_utf8_strlen(phrase->text, phrase->at - phrase->text);
    return place;
}

bool line_cursor_take(LineCursor *phrase, const char *word) {
    line_cursor_place(phrase);
    if (g_ascii_strncasecmp(phrase->at, word, strlen(word)) != 0) return false;
    phrase->at += strlen(word);
    return true;
}

bool line_cursor_lacks(LineCursor *phrase, const char *what) {
    diagnose_error(phrase->diagnostics, line_cursor_place(phrase), "expected %s", what);
    return false;
}

bool line_cursor_number(LineCursor *phrase, double *number) {
    line_cursor_place(phrase);
    g_autoptr(GRegex) form =
        g_regex_new("^[-+]?(([1-9][0-9]{0,2}([,_][0-9]{3})+|[0-9]+)(\\.[0-9]+)?|\\.[0-9]+)"
                    "([eE][-+]?[0-9]+)?",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, phrase->at, 0, &match)) return line_cursor_lacks(phrase, "a number");
    g_autofree char *written = g_match_info_fetch(match, 0);
    g_auto(GStrv) groups = g_strsplit_set(written, ",_", -1);
    g_autofree char *digits = g_strjoinv("", groups);
    *number = g_ascii_strtod(digits, NULL);
    if (!isfinite(*number)) return line_cursor_lacks(phrase, "a smaller number");
    phrase->at += strlen(written);
    if (line_cursor_take(phrase, "%")) *number /= 100;
    return true;
}

bool line_cursor_was_percentage(const LineCursor *phrase) { return phrase->at[-1] == '%'; }

bool line_cursor_end(LineCursor *phrase) {
    line_cursor_place(phrase);
    return !*phrase->at || line_cursor_lacks(phrase, "nothing more");
}
