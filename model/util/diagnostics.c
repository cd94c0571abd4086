/* Collects errors and warnings, drops repeats, and prints each as a compiler does, with its line
 * and a caret. */
#include "model/util/diagnostics.h"

#include "model/util/text.h"

enum { MOST_ERRORS = 100, MOST_WARNINGS = 5000, EXCERPT_WIDTH = 120 };

static void diagnostic_clear(gpointer data) {
    Diagnostic *diagnostic = data;
    g_free(diagnostic->message);
    g_free(diagnostic->hint);
}

Diagnostics *diagnostics_new(void) {
    Diagnostics *diagnostics = g_new0(Diagnostics, 1);
    diagnostics->list = g_array_new(FALSE, FALSE, sizeof(Diagnostic));
    g_array_set_clear_func(diagnostics->list, diagnostic_clear);
    diagnostics->said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    diagnostics->notes = g_ptr_array_new_with_free_func(g_free);
    return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics) {
    if (!diagnostics) return;
    g_array_unref(diagnostics->list);
    g_hash_table_unref(diagnostics->said);
    g_ptr_array_unref(diagnostics->notes);
    g_free(diagnostics);
}

/* Takes ownership of the message. A function's body is compiled at each use, so the same message
 * can come many times. */
static void add(Diagnostics *diagnostics, bool is_error, Place place, char *message) {
    int *count = is_error ? &diagnostics->errors : &diagnostics->warnings;
    diagnostics->last_kept =
        *count < (is_error ? MOST_ERRORS : MOST_WARNINGS) &&
        g_hash_table_add(diagnostics->said, g_strdup_printf("%d:%d:%d:%s", place.file, place.line,
                                                            place.column, message));
    if (!diagnostics->last_kept) {
        g_free(message);
        return;
    }
    (*count)++;
    Diagnostic diagnostic = {is_error, place, message, NULL};
    g_array_append_val(diagnostics->list, diagnostic);
}

void diagnose_error(Diagnostics *diagnostics, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, true, place, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void diagnose_warning(Diagnostics *diagnostics, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, false, place, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void diagnose_note(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(diagnostics->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void diagnose_hint(Diagnostics *diagnostics, const char *format, ...) {
    if (!diagnostics->last_kept) return;
    Diagnostic *last = &g_array_index(diagnostics->list, Diagnostic, diagnostics->list->len - 1);
    va_list arguments;
    va_start(arguments, format);
    g_free(last->hint);
    last->hint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void diagnose_suggest(Diagnostics *diagnostics, const char *meant) {
    if (meant) diagnose_hint(diagnostics, "did you mean \"%s\"?", meant);
}

void diagnostics_harden(Diagnostics *diagnostics, guint first, int32_t file) {
    for (guint i = first; i < diagnostics->list->len; i++) {
        Diagnostic *diagnostic = &g_array_index(diagnostics->list, Diagnostic, i);
        if (diagnostic->is_error || diagnostic->place.file != file) continue;
        diagnostic->is_error = true;
        diagnostics->warnings--;
        diagnostics->errors++;
    }
}

bool diagnostics_hopeless(const Diagnostics *diagnostics) {
    return diagnostics->errors >= MOST_ERRORS;
}

static gint by_place(gconstpointer left, gconstpointer right) {
    const Place *a = &((const Diagnostic *)left)->place, *b = &((const Diagnostic *)right)->place;
    if (a->file != b->file) return a->file - b->file;
    return a->line != b->line ? a->line - b->line : a->column - b->column;
}

void diagnostics_sort(Diagnostics *diagnostics) { g_array_sort(diagnostics->list, by_place); }

/* Prints the part of a line around a column, and the caret under it. */
static void print_excerpt(const char *line, int32_t column, FILE *out) {
    g_autofree char *safe = text_printable(line);
    glong length = g_utf8_strlen(safe, -1);
    glong at = CLAMP(column - 1, 0, length);
    glong first = at > EXCERPT_WIDTH - 20 ? at - EXCERPT_WIDTH / 2 : 0;
    glong last = MIN(length, first + EXCERPT_WIDTH);
    g_autofree char *shown = g_utf8_substring(safe, first, last);
    fprintf(out, "  %s%s%s\n", first ? "..." : "", shown, last < length ? "..." : "");

    int width = first ? 3 : 0;
    const char *next = shown;
    for (glong i = first; i < at; i++, next = g_utf8_next_char(next)) {
        gunichar c = g_utf8_get_char(next);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    fprintf(out, "  %*s^", width, "");
}

static void print_one(const Diagnostic *diagnostic, const Sources *sources, FILE *out) {
    Place place = diagnostic->place;
    g_autofree char *path =
        text_printable(place.file < 0 ? "sagasim" : sources_at(sources, place.file)->path);
    g_autofree char *message = text_printable(diagnostic->message);
    fputs(path, out);
    if (place.line > 0) fprintf(out, ":%d:%d", place.line, place.column);
    fprintf(out, ": %s: %s\n", diagnostic->is_error ? "error" : "warning", message);

    g_autofree char *line = sources_line(sources, place);
    if (line) print_excerpt(line, place.column, out);
    if (diagnostic->hint) {
        g_autofree char *hint = text_printable(diagnostic->hint);
        fprintf(out, "%s%s", line ? " " : "  ", hint);
    }
    if (line || diagnostic->hint) fputc('\n', out);
}

void diagnostics_print(Diagnostics *diagnostics, const Sources *sources, int most_warnings,
                       FILE *out) {
    diagnostics_sort(diagnostics);
    int warnings = 0;
    for (guint i = 0; i < diagnostics->list->len; i++) {
        const Diagnostic *diagnostic = &g_array_index(diagnostics->list, Diagnostic, i);
        if (diagnostic->is_error || warnings++ < most_warnings) print_one(diagnostic, sources, out);
    }
    if (warnings > most_warnings && most_warnings > 0)
        fprintf(out, "%d more warnings; `sagasim check` lists them all.\n",
                warnings - most_warnings);
    if (diagnostics_hopeless(diagnostics)) fprintf(out, "Stopped after %d errors.\n", MOST_ERRORS);
}
