/* Reads the text of Yarn's lines, options and commands in one scan: escapes and inserted values,
 * and then a line's condition and tags. Markup is left for the lowering. */
#include "model/limits.h"
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

typedef struct {
    YarnPiece **end;
    GString *words; /* since the last inserted value */
    int values;
} Pieces;

static YarnPiece *add_piece(const YarnReader *r, Pieces *pieces) {
    YarnPiece *piece = *pieces->end = ARENA_NEW(r->ast->arena, YarnPiece);
    pieces->end = &piece->next;
    return piece;
}

static void close_words(const YarnReader *r, Pieces *pieces) {
    if (pieces->words->len)
        add_piece(r, pieces)->words = arena_strdup(r->ast->arena, pieces->words->str);
    g_string_truncate(pieces->words, 0);
}

static bool read_value(YarnReader *r, Pieces *pieces) {
    if (++pieces->values > LIMIT_YARN_TERMS)
        return yarn_fail(r, "a line can insert at most %d values", LIMIT_YARN_TERMS);
    close_words(r, pieces);
    r->at++;
    YarnExpr *value = add_piece(r, pieces)->value = yarn_read_expression(r);
    return value && yarn_expect(r, "}");
}

static bool read_escape(YarnReader *r, GString *words) {
    char next = r->at[1];
    if (!next || !strchr("\\<>{}#/[]:", next)) {
        yarn_fail(r, "a backslash can only come before one of \\ < > { } # / [ ] :");
        diagnose_hint(r->ast->diagnostics, "For a backslash itself, write two.");
        return false;
    }
    if (next == ':' && !yarn_needs_3(r, yarn_here(r), "\\:")) return false;
    if (strchr("[]:", next)) g_string_append_c(words, '\\');
    g_string_append_c(words, next);
    r->at += 2;
    return true;
}

static size_t trimmed_length(const char *text, size_t length) {
    while (length) {
        const char *last = g_utf8_prev_char(text + length);
        if (!g_unichar_isspace(g_utf8_get_char(last))) break;
        length = (size_t)(last - text);
    }
    return length;
}

static bool text_is_over(const YarnReader *r) {
    return !*r->at || *r->at == '\n' || *r->at == '#' || yarn_sees(r, "<<") || yarn_sees(r, "//");
}

static void warn_of_surprises(YarnReader *r, const YarnLine *line) {
    Diagnostics *diagnostics = r->ast->diagnostics;
    if (g_str_has_prefix(line->source, "[[") && g_str_has_suffix(line->source, "]]")) {
        diagnose_warning(diagnostics, line->place,
                         "this is a link of Yarn 1, which later versions show as plain text");
        diagnose_hint(diagnostics, "Write <<jump Node>>, under a -> option if it is a choice.");
    }
    if (yarn_sees(r, "//") && r->at[-1] == ':') {
        diagnose_warning(diagnostics, yarn_here(r), "// starts a comment, so the line ends here");
        diagnose_hint(diagnostics, "To keep the rest, write \\/\\/.");
    }
}

static bool read_text(YarnReader *r, YarnLine *line) {
    g_autoptr(GString) words = g_string_new(NULL);
    Pieces pieces = {&line->pieces, words, 0};
    const char *start = r->at;
    if (text_is_over(r))
        return yarn_fail(r, *r->at == '#' ? "a tag must follow the text of a line or an option"
                                          : "expected some text here");
    while (g_unichar_isspace(g_utf8_get_char(r->at)) && *r->at != '\n')
        r->at = g_utf8_next_char(r->at);
    while (!text_is_over(r)) {
        if (*r->at == '{') {
            if (!read_value(r, &pieces)) return false;
        } else if (*r->at == '\\') {
            if (!read_escape(r, words)) return false;
        } else {
            g_string_append_c(words, *r->at++);
        }
    }
    g_string_truncate(words, trimmed_length(words->str, words->len));
    close_words(r, &pieces);
    line->source =
        arena_strndup(r->ast->arena, start, trimmed_length(start, (size_t)(r->at - start)));
    warn_of_surprises(r, line);
    return true;
}

YarnCondition *yarn_read_condition(YarnReader *r, bool is_once, Place place) {
    YarnCondition *condition = ARENA_NEW(r->ast->arena, YarnCondition);
    *condition = (YarnCondition){.is_once = is_once, .place = place};
    if (is_once && !yarn_take_word(r, "if")) return condition;
    condition->test = yarn_read_expression(r);
    return condition->test ? condition : NULL;
}

static bool read_line_condition(YarnReader *r, YarnLine *line) {
    Place place = yarn_here(r);
    if (!yarn_take(r, "<<")) return true;
    bool is_once = yarn_take_word(r, "once");
    if (!is_once && !yarn_take_word(r, "if")) {
        yarn_fail(r, "only <<if>> or <<once>> can follow text on its line");
        diagnose_hint(r->ast->diagnostics, "Put the command on a line of its own.");
        return false;
    }
    if (is_once && !yarn_needs_3(r, place, "<<once>> after a line")) return false;
    line->condition = yarn_read_condition(r, is_once, place);
    return line->condition && yarn_expect(r, ">>");
}

static bool read_tags(YarnReader *r, YarnLine *line) {
    g_autoptr(GPtrArray) tags = g_ptr_array_new();
    bool has_any = false;
    for (; yarn_take(r, "#"); has_any = true) {
        yarn_skip_spaces(r);
        size_t length = strcspn(r->at, " \t\n#$<");
        if (!length) return yarn_fail(r, "expected a tag after #; for the sign itself, write \\#");
        char *tag = arena_strndup(r->ast->arena, r->at, length);
        if (g_str_has_prefix(tag, "shadow:")) r->project->needs = YARN_3_0;
        if (!g_str_has_prefix(tag, "line:"))
            g_ptr_array_add(tags, tag);
        else if (line->id)
            return yarn_fail(r, "a line can have only one #line: id");
        else
            line->id = tag + strlen("line:");
        r->at += length;
    }
    line->tags = arena_alloc(r->ast->arena, (tags->len + 1) * sizeof *line->tags);
    for (guint i = 0; i < tags->len; i++) line->tags[i] = tags->pdata[i];
    if (has_any) g_ptr_array_add(r->tagged, line);
    if (yarn_line_is_over(r)) return true;
    if (yarn_sees(r, "<<"))
        return yarn_fail(r, "a line can have one condition, which comes before its tags");
    if (!has_any) return yarn_fail(r, "only tags can follow a line's condition");
    yarn_fail(r, "# starts a tag, and only more tags can follow it");
    diagnose_hint(r->ast->diagnostics, "For the sign itself, write \\#.");
    return false;
}

bool yarn_read_line(YarnReader *r, YarnLine *line) {
    yarn_skip_spaces(r);
    line->place = yarn_here(r);
    return read_text(r, line) && read_line_condition(r, line) && read_tags(r, line);
}

bool yarn_read_command_text(YarnReader *r, YarnLine *line) {
    g_autoptr(GString) words = g_string_new(NULL);
    Pieces pieces = {&line->pieces, words, 0};
    const char *start = r->at;
    while (*r->at && *r->at != '\n' && *r->at != '>') {
        if (*r->at != '{')
            g_string_append_c(words, *r->at++);
        else if (!read_value(r, &pieces))
            return false;
    }
    close_words(r, &pieces);
    line->source = arena_strndup(r->ast->arena, start, (size_t)(r->at - start));
    line->tags = arena_alloc(r->ast->arena, sizeof *line->tags);
    if (*r->at == '>' && r->at[1] != '>')
        return yarn_fail(r, "a command ends with >>, and cannot hold a > of its own");
    if (!line->pieces) return yarn_fail(r, "expected a command here");
    return yarn_expect(r, ">>");
}
