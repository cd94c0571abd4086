#include "experiments/cli/terminal.h"

#include "model/util/text.h"
#include "model/util/os.h"

#include <stdbool.h>
#include <string.h>

enum { WIDEST_PROSE = 100 };

int terminal_width(void) { return os_terminal_width(stdout); }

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

void print_folded(const char *lead, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *raw = g_strdup_vprintf(format, list);
    va_end(list);
    g_autofree char *text = text_printable(raw);

    int indent = (int)strlen(lead), width = terminal_width();
    int room = MIN(width, WIDEST_PROSE) - indent - 1;
    const char *rest = text;
    fputs(lead, stdout);
    for (const char *fold; room > 0 && (fold = fold_point(rest, room)); rest = fold + 1)
        printf("%.*s\n%*s", (int)(fold - rest), rest, indent, "");
    puts(rest);
}

void print_answer(json_t *answer) {
    /* Escapes keep every control code from a terminal. A failed write is noticed in main. */
    json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(answer);
}

json_t *json_from_bytes(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
