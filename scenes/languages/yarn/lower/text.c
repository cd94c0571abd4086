/* Lowers lines and the labels of options. Each line is a passage of its own. Its markup and its
 * speaker's name stay in its text, since a value can bring either, and are resolved only when the
 * line is told (model/util/markup.h). */
#include "scenes/ast/host_effects.h"
#include "scenes/ast/prose_markup.h"
#include "scenes/languages/yarn/lower/lower.h"

#include <string.h>

static void check_markup(const YarnLowering *y, const Prose *prose) {
    Ast *ast = y->ast;
    bool may_be_2 = y->project->versions.range.oldest < YARN_3_0;
    PlainLine plain = prose_resolved(ast, prose);
    if (plain.problem) {
        diagnose_warning(ast->diagnostics, prose->place,
                         "%s, so this line is shown with its markup as written",
                         g_strdelimit(plain.problem, (char[]){MARKUP_UNKNOWN, '\0'}, '?'));
        diagnose_hint(ast->diagnostics, "for a bracket that is only text, write \\[ and \\]%s",
                      plain.is_unclosed && may_be_2
                          ? "; Yarn Spinner 2 hides the marker, as `--set yarn.version=2` does"
                          : "");
    }
    plain_line_clear(&plain);
}

static bool is_yarn_2(const YarnLowering *y) {
    return y->project->versions.range.newest < YARN_3_0;
}

/* Markup is resolved by Yarn 3's rules, so these two put a line of Yarn 2 in its terms. There, a
 * marker that stands alone straight after a word keeps the space that follows it. */
static const char *keeping_spaces(Ast *ast, const char *words) {
    if (!strstr(words, "/]") || strstr(words, "nomarkup")) return words;
    g_autoptr(GRegex) marker = g_regex_new(
        "(?<=[^\\s\\\\])(\\[(?!(?:select|plural|ordinal) )\\w[^\\[\\]]*)/\\]", 0, 0, NULL);
    g_autofree char *kept =
        g_regex_replace(marker, words, -1, 0, "\\1 trimwhitespace=false/]", 0, NULL);
    return arena_strdup(ast->arena, kept);
}

/* And a marker need not be closed. */
static void close_markers(Ast *ast, Prose *prose) {
    PlainLine plain = prose_resolved(ast, prose);
    if (plain.is_unclosed) prose_add_words(ast, prose, "[/]");
    plain_line_clear(&plain);
}

Prose *yarn_prose(YarnLowering *y, StmtList *before, const YarnLine *line) {
    Prose *prose = tree_prose(y->ast, line->source, line->place);
    prose->has_markup = true;
    prose->line_id = line->id;
    for (const YarnPiece *piece = line->pieces; piece; piece = piece->next) {
        if (piece->value)
            prose_add_value(y->ast, prose, yarn_printed(y, before, piece->value));
        else
            prose_add_words(y->ast, prose,
                            is_yarn_2(y) ? keeping_spaces(y->ast, piece->words) : piece->words);
    }
    if (is_yarn_2(y)) close_markers(y->ast, prose);
    check_markup(y, prose);
    return prose;
}

/* Shows and counts `mood:calm` as the tag "mood: calm", which is how other languages name it. */
static void mark_tag(Ast *ast, StmtList *block, const char *tag, Place place) {
    const char *colon = strchr(tag, ':');
    bool has_value = colon && colon > tag && colon[1];
    g_autofree char *key = g_strndup(tag, has_value ? (gsize)(colon - tag) : strlen(tag));
    tree_mark(ast, block, key, tree_plain(ast, has_value ? colon + 1 : "", place));
}

static void call_effects(Ast *ast, StmtList *block, const YarnLine *line, bool that_may_leave) {
    for (const char **tag = line->tags; tag && *tag; tag++) {
        const HostEffect *effect = host_effect_for(ast, MESSAGE_TAG, *tag);
        if (effect && effect->may_leave == that_may_leave)
            tree_add(ast, block, STMT_CALL, line->place)->value =
                host_effect_call(ast, effect, *tag, line->place);
    }
}

/* Effects that may leave the scene come last, so that no other is skipped. */
static void tell_tags(YarnLowering *y, StmtList *block, const YarnLine *line) {
    Ast *ast = y->ast;
    for (const char **tag = line->tags; tag && *tag; tag++)
        if (is_yarn_2(y) || !g_str_has_prefix(*tag, "shadow:"))
            mark_tag(ast, block, *tag, line->place);
    call_effects(ast, block, line, false);
    call_effects(ast, block, line, true);
}

void yarn_say(YarnLowering *y, StmtList *block, const YarnLine *line) {
    tree_say(y->ast, block, NULL, yarn_prose(y, block, line));
    tell_tags(y, block, line);
}

void yarn_mark_option(YarnLowering *y, Response *option, StmtList *body, const YarnLine *line) {
    option->id = line->id;
    tell_tags(y, body, line);
}
