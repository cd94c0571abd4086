/* The scanner of Unholy Conversations. It classifies each line, and pairs each if and option
 * with the line that closes it. Only the indentation of arrows has a meaning. */
#include "scenes/languages/conv/lines.h"

#include "model/limits.h"

#include <string.h>

enum { TAB_STOP = 4 };
#define WIDE_COLON "\uff1a" /* what a Japanese keyboard types */

bool conv_is_name_letter(gunichar letter) {
    return letter == '_' || g_unichar_isalnum(letter) || g_unichar_ismark(letter);
}

Snippet conv_past(Snippet text, size_t bytes) {
    text.place.column += (int32_t)g_utf8_strlen(text.text, (gssize)bytes);
    text.text += bytes;
    return text;
}

static Snippet past_letter(Snippet text) {
    text.text = g_utf8_next_char(text.text);
    text.place.column++;
    return text;
}

static bool at_space(const char *text) { return g_unichar_isspace(g_utf8_get_char(text)); }

Snippet conv_past_spaces(Snippet text) {
    while (at_space(text.text)) text = past_letter(text);
    return text;
}

Snippet conv_past_name(Snippet text) {
    while (conv_is_name_letter(g_utf8_get_char(text.text))) text = past_letter(text);
    return text;
}

Snippet conv_until(Snippet text, Snippet later, Arena *arena) {
    return (Snippet){arena_strndup(arena, text.text, (size_t)(later.text - text.text)), text.place};
}

static bool sort_keyword(ConvLine *line) {
    static const char *const keywords[] = {
        [LINE_IF] = "if",       [LINE_ELSE] = "else",     [LINE_ENDIF] = "endif",
        [LINE_LABEL] = "label", [LINE_JUMP] = "go-label", [LINE_DECLARE] = "declare",
        [LINE_SET] = "set",
    };
    for (ConvLineKind kind = LINE_IF; kind <= LINE_SET; kind++) {
        size_t length = strlen(keywords[kind]);
        if (g_ascii_strncasecmp(line->whole.text, keywords[kind], length) != 0) continue;
        Snippet after = conv_past(line->whole, length);
        if (*after.text && !at_space(after.text) && !(kind == LINE_IF && *after.text == '('))
            continue;
        line->kind = kind;
        line->word = (Snippet){keywords[kind], line->whole.place};
        line->rest = conv_past_spaces(after);
        return true;
    }
    return false;
}

static bool sort_speech(ConvLine *line, Arena *arena) {
    Snippet after = conv_past_name(line->whole);
    Snippet colon = conv_past_spaces(after);
    if (*colon.text != ':' && !g_str_has_prefix(colon.text, WIDE_COLON)) return false;
    line->kind = LINE_SPEECH;
    line->word = conv_until(line->whole, after, arena);
    line->rest = conv_past_spaces(past_letter(colon));
    return true;
}

static void sort_line(ConvLine *line, Arena *arena) {
    if (g_str_has_prefix(line->whole.text, "->")) {
        line->rest = conv_past_spaces(conv_past(line->whole, 2));
        line->kind = strcmp(line->whole.text, "->") == 0 ? LINE_CLOSE : LINE_OPTION;
    } else if (!sort_keyword(line) && !sort_speech(line, arena)) {
        Snippet after = line->whole;
        while (*after.text && !at_space(after.text)) after = past_letter(after);
        line->kind = LINE_COMMAND;
        line->word = conv_until(line->whole, after, arena);
        line->rest = conv_past_spaces(after);
    }
}

static ConvLine trimmed_line(const char *start, const char *end, Place place, Arena *arena) {
    ConvLine line = {0};
    for (; start < end && at_space(start); start = g_utf8_next_char(start), place.column++)
        line.indent += *start == '\t' ? TAB_STOP - line.indent % TAB_STOP : 1;
    while (end > start && at_space(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
    line.whole = (Snippet){arena_strndup(arena, start, (size_t)(end - start)), place};
    return line;
}

static bool says_nothing(const char *text) {
    return !*text || *text == '#' || g_str_has_prefix(text, "//");
}

static void report_depth(const ConvLine *line, Diagnostics *diagnostics) {
    diagnose_error(diagnostics, line->whole.place, "%s are nested more than %d deep",
                   line->kind == LINE_IF ? "ifs" : "menus", LIMIT_NESTING);
}

static bool pair_ifs(ConvLine *line, Diagnostics *diagnostics) {
    struct {
        ConvLine *line;
        const ConvLine *otherwise;
    } open[LIMIT_NESTING];
    int depth = 0, errors = diagnostics->errors;
    for (; line->kind != LINE_LAST; line++) {
        if (line->kind == LINE_IF) {
            if (depth == LIMIT_NESTING) {
                report_depth(line, diagnostics);
                return false;
            }
            open[depth].line = line;
            open[depth++].otherwise = NULL;
        }
        if (line->kind != LINE_ELSE && line->kind != LINE_ENDIF) continue;
        if (*line->rest.text && !says_nothing(line->rest.text)) {
            diagnose_error(diagnostics, line->rest.place, "%s stands alone on its line",
                           line->word.text);
            if (line->kind == LINE_ELSE)
                diagnose_hint(diagnostics, "put a further if on the next line, with its own endif");
        }
        if (depth == 0) {
            diagnose_error(diagnostics, line->whole.place, "this %s has no if", line->word.text);
        } else if (line->kind == LINE_ENDIF) {
            open[--depth].line->end = line;
        } else if (open[depth - 1].otherwise) {
            diagnose_error(diagnostics, line->whole.place,
                           "this if already has an else, on line %d",
                           open[depth - 1].otherwise->whole.place.line);
        } else {
            open[depth - 1].otherwise = line;
        }
    }
    while (depth > 0)
        diagnose_error(diagnostics, open[--depth].line->whole.place, "this if has no endif");
    return diagnostics->errors == errors;
}

static void report_open_menu(const ConvLine *first, Diagnostics *diagnostics) {
    diagnose_error(diagnostics, first->whole.place, "this menu is never closed");
    diagnose_hint(diagnostics, "end it with a bare ->, indented like its options");
}

static void close_menu(ConvLine *first, const ConvLine *close) {
    for (ConvLine *line = first; line < close; line++)
        if (line->kind == LINE_OPTION && !line->end) line->end = close;
}

static bool pair_menus(ConvLine *line, Diagnostics *diagnostics) {
    ConvLine *open[LIMIT_NESTING];
    int depth = 0, errors = diagnostics->errors;
    for (; line->kind != LINE_LAST; line++) {
        if (line->kind != LINE_OPTION && line->kind != LINE_CLOSE) continue;
        while (depth > 0 && line->indent < open[depth - 1]->indent)
            report_open_menu(open[--depth], diagnostics);
        if (depth > 0 && line->indent == open[depth - 1]->indent) {
            if (line->kind == LINE_CLOSE) close_menu(open[--depth], line);
        } else if (line->kind == LINE_CLOSE) {
            diagnose_error(diagnostics, line->whole.place, "this -> closes no menu");
            diagnose_hint(diagnostics, "a bare -> is indented exactly like its menu's options");
        } else if (depth == LIMIT_NESTING) {
            report_depth(line, diagnostics);
            return false;
        } else {
            line->opens_menu = true;
            open[depth++] = line;
        }
    }
    while (depth > 0) report_open_menu(open[--depth], diagnostics);
    return diagnostics->errors == errors;
}

const ConvLine *conv_lines(const Sources *sources, int32_t file, Arena *arena,
                           Diagnostics *diagnostics, bool *paired) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(ConvLine));
    Place place = {file, 1, 1};
    for (const char *start = sources_at(sources, file)->text; *start; place.line++) {
        const char *end = start + strcspn(start, "\n");
        ConvLine line = trimmed_line(start, end, place, arena);
        start = *end ? end + 1 : end;
        if (says_nothing(line.whole.text)) continue;
        sort_line(&line, arena);
        g_array_append_val(found, line);
    }
    ConvLine last = {.kind = LINE_LAST};
    g_array_append_val(found, last);
    size_t size = found->len * sizeof(ConvLine);
    ConvLine *lines = memcpy(arena_alloc(arena, size), found->data, size);
    *paired = pair_ifs(lines, diagnostics);
    *paired &= pair_menus(lines, diagnostics);
    return lines;
}
