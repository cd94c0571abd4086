/* Writes each diagnostic as one line, and matches the lines against wildcard patterns. */
#include "tests/support/said.h"

char *said_fault(Diagnostics *diagnostics, const char *patterns) {
    if (!patterns) return NULL;
    g_auto(GStrv) wanted = g_strsplit(patterns, "\n", -1);
    g_autoptr(GString) all = g_string_new("");
    bool alike = g_strv_length(wanted) == diagnostics->list->len;
    diagnostics_sort(diagnostics);
    for (guint i = 0; i < diagnostics->list->len; i++) {
        const Diagnostic *each = &g_array_index(diagnostics->list, Diagnostic, i);
        g_autofree char *line =
            g_strdup_printf("%d:%d %s: %s%s%s", each->place.line, each->place.column,
                            each->is_error ? "error" : "warning", each->message,
                            each->hint ? " | " : "", each->hint ? each->hint : "");
        alike = alike && g_pattern_match_simple(wanted[i], line);
        g_string_append_printf(all, "%s\n", line);
    }
    return alike ? NULL : g_strdup_printf("expected:\n%s\nbut got:\n%s", patterns, all->str);
}
