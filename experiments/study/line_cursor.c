/* Scans words, signs and numbers in one line of a user's text, for the parsers of settings,
 * measures and expectations. */
#include "experiments/study/line_cursor.h"

#include <math.h>
#include <string.h>

Place line_cursor_place(LineCursor *cursor) {
    while (g_unichar_isspace(g_utf8_get_char(cursor->at)))
        cursor->at = g_utf8_next_char(cursor->at);
    Place place = cursor->place;
    place.column += (int32_t)g_utf8_strlen(cursor->text, cursor->at - cursor->text);
    return place;
}

bool line_cursor_take(LineCursor *cursor, const char *word) {
    line_cursor_place(cursor);
    if (g_ascii_strncasecmp(cursor->at, word, strlen(word)) != 0) return false;
    cursor->at += strlen(word);
    return true;
}

bool line_cursor_lacks(LineCursor *cursor, const char *what) {
    diagnose_error(cursor->diagnostics, line_cursor_place(cursor), "expected %s", what);
    return false;
}

bool line_cursor_number(LineCursor *cursor, double *number) {
    line_cursor_place(cursor);
    g_autoptr(GRegex) form =
        g_regex_new("^[-+]?(([1-9][0-9]{0,2}([,_][0-9]{3})+|[0-9]+)(\\.[0-9]+)?|\\.[0-9]+)"
                    "([eE][-+]?[0-9]+)?",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, cursor->at, 0, &match)) return line_cursor_lacks(cursor, "a number");
    g_autofree char *written = g_match_info_fetch(match, 0);
    g_auto(GStrv) groups = g_strsplit_set(written, ",_", -1);
    g_autofree char *digits = g_strjoinv("", groups);
    *number = g_ascii_strtod(digits, NULL);
    if (!isfinite(*number)) return line_cursor_lacks(cursor, "a smaller number");
    cursor->at += strlen(written);
    if (line_cursor_take(cursor, "%")) *number /= 100;
    return true;
}

bool line_cursor_was_percentage(const LineCursor *cursor) { return cursor->at[-1] == '%'; }

bool line_cursor_end(LineCursor *cursor) {
    line_cursor_place(cursor);
    return !*cursor->at || line_cursor_lacks(cursor, "nothing more");
}
