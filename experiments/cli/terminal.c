/* Writes to standard output: wraps prose at spaces to fit the window, and prints JSON answers. */
#include "experiments/cli/terminal.h"

#include "model/util/os.h"

int terminal_width(void) { return os_terminal_width(stdout); }

void print_folded(const char *lead, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *raw = g_strdup_vprintf(format, list);
    va_end(list);
    print_wrapped((TextOut){stdout, terminal_width()}, lead, "%s", raw);
}

void print_answer(json_t *answer) {
    /* Escapes keep every control code from a terminal. A failed write is noticed in main. */
    json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(answer);
}
