/* Resolves a text's markup by joining its words, with a stand-in for each value. */
#include "scenes/ast/prose_markup.h"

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
