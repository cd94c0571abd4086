/* Checks, with hash tables, what must agree across a Yarn project's files: titles, subtitles, line
 * ids and the lines that shadow them. */
#include "scenes/languages/yarn/read/project_file.h"
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

static void point_at_other(const Ast *ast, Place other) {
    diagnose_hint(ast->diagnostics, "The other is at %s:%d.",
                  sources_at(ast->sources, other.file)->path, other.line);
}

static void check_title(const YarnReader *r, GHashTable *titles, YarnNode *node) {
    const Ast *ast = r->ast;
    const YarnNode *other = g_hash_table_lookup(titles, node->title);
    if (!other) {
        g_hash_table_insert(titles, (gpointer)node->title, node);
    } else if (!other->when || !node->when) {
        diagnose_error(ast->diagnostics, node->place,
                       other->when || node->when
                           ? "two nodes are titled %s, so each needs a `when:` header"
                           : "two nodes are titled %s",
                       node->title);
        point_at_other(ast, other->place);
        if (r->project->file_version == YARN_STUB_VERSION && other->place.file != node->place.file)
            diagnose_hint(
                ast->diagnostics,
                "The other is in %s. Only Unity's .meta files say which scripts belong to "
                "so old a project: keep those beside them, or move the stray script away.",
                sources_at(ast->sources, other->place.file)->path);
    }
    if (!node->when || !node->subtitle) return;
    char *member = arena_printf(ast->arena, "%s %s", node->title, node->subtitle);
    if ((other = g_hash_table_lookup(titles, member))) {
        diagnose_error(ast->diagnostics, node->place, "two members of %s have the subtitle %s",
                       node->title, node->subtitle);
        point_at_other(ast, other->place);
    }
    g_hash_table_insert(titles, member, node);
}

static void check_shadow(const Ast *ast, GHashTable *ids, const YarnLine *line, const char *id) {
    const YarnLine *original = g_hash_table_lookup(ids, id);
    bool has_values = false;
    for (const YarnPiece *piece = line->pieces; piece; piece = piece->next)
        if (piece->value) has_values = true;
    if (line->id) {
        diagnose_error(ast->diagnostics, line->place,
                       "a line cannot have both #line: and #shadow:");
    } else if (!original) {
        diagnose_error(ast->diagnostics, line->place, "there is no #line:%s for this to shadow",
                       id);
    } else if (has_values) {
        diagnose_error(ast->diagnostics, line->place, "a shadow line cannot insert values");
    } else if (!g_str_equal(original->source, line->source)) {
        diagnose_error(ast->diagnostics, line->place,
                       "a shadow line must have the same text as the line that it shadows");
        point_at_other(ast, original->place);
    }
}

static void check_lines(YarnReader *r) {
    const Ast *ast = r->ast;
    const GPtrArray *lines = r->tagged;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < lines->len; i++) {
        YarnLine *line = lines->pdata[i];
        if (!line->id) continue;
        const YarnLine *other = g_hash_table_lookup(ids, line->id);
        if (!other) {
            g_hash_table_insert(ids, (gpointer)line->id, line);
            continue;
        }
        diagnose_error(ast->diagnostics, line->place, "two lines have the id #line:%s", line->id);
        point_at_other(ast, other->place);
    }
    for (guint i = 0; i < lines->len; i++) {
        const YarnLine *line = lines->pdata[i];
        for (const char **tag = line->tags; *tag; tag++)
            if (g_str_has_prefix(*tag, "shadow:") && r->project->versions.range.newest >= YARN_3_0)
                check_shadow(ast, ids, line, *tag + strlen("shadow:"));
    }
}

void yarn_check_names(YarnReader *r) {
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    for (YarnNode *node = r->project->nodes; node; node = node->next) check_title(r, titles, node);
    check_lines(r);
}
