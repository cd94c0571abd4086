/* Keeps the table of texts with markup. One is resolved by joining its words, with a stand-in for
 * each value. */
#include "scenes/ast/prose_markup.h"

void prose_set_markup(Ast *ast, const Prose *prose, const char *line_id) {
    g_hash_table_insert(ast->marked_up, (gpointer)prose, (gpointer)line_id);
}

bool prose_has_markup(const Ast *ast, const Prose *prose, const char **line_id) {
    gpointer id = NULL;
    bool found = g_hash_table_lookup_extended(ast->marked_up, prose, NULL, &id);
    *line_id = id;
    return found;
}

PlainLine prose_resolved(const Ast *ast, const Prose *prose) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (const Piece *piece = prose->pieces; piece; piece = piece->next) {
        if (piece->kind == PIECE_WORDS)
            g_string_append(line, piece->words);
        else
            g_string_append_c(line, MARKUP_UNKNOWN);
    }
    return markup_resolve(line->str, ast->manifest->text_language);
}
