/* Lowers lines and the labels of options. Each line is a passage of its own. Its markup and its
 * speaker's name stay in its text, since a value can bring either, and are resolved only when the
 * line is told (model/util/markup.h). */
#include "scenes/ast/host_effects.h"
#include "scenes/ast/prose_markup.h"
#include "scenes/languages/yarn/lower/lower.h"

#include <string.h>

static void check_markup(Ast *ast, const Prose *prose) {
    PlainLine plain = prose_resolved(ast, prose);
    if (plain.problem) {
        diagnose_warning(ast->diagnostics, prose->place,
                         "%s, so this line is shown with its markup as written",
                         g_strdelimit(plain.problem, (char[]){MARKUP_UNKNOWN, '\0'}, '?'));
        diagnose_hint(ast->diagnostics, "for a bracket that is only text, write \\[ and \\]");
    }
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
            prose_add_words(y->ast, prose, piece->words);
    }
    check_markup(y->ast, prose);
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
static void tell_tags(Ast *ast, StmtList *block, const YarnLine *line) {
    for (const char **tag = line->tags; tag && *tag; tag++)
        if (!g_str_has_prefix(*tag, "shadow:")) mark_tag(ast, block, *tag, line->place);
    call_effects(ast, block, line, false);
    call_effects(ast, block, line, true);
}

void yarn_say(YarnLowering *y, StmtList *block, const YarnLine *line) {
    tree_say(y->ast, block, NULL, yarn_prose(y, block, line));
    tell_tags(y->ast, block, line);
}

void yarn_mark_option(YarnLowering *y, Response *option, StmtList *body, const YarnLine *line) {
    option->id = line->id;
    tell_tags(y->ast, body, line);
}
