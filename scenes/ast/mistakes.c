/* Lists the mistakes that a reader warns of, and builds the statement that counts one in play. */
#include "scenes/ast/mistakes.h"

void mistake_warn(Ast *ast, const char *kind, Place place, const char *message, const char *hint) {
    diagnose_warning(ast->diagnostics, place, "%s", message);
    diagnose_hint(ast->diagnostics, "%s", hint);
    Mistake *mistake = ARENA_NEW(ast->arena, Mistake);
    *mistake = (Mistake){arena_strdup(ast->arena, kind), arena_strdup(ast->arena, message),
                         arena_strdup(ast->arena, hint), place, ast->mistakes};
    ast->mistakes = mistake;
}

Stmt *tree_mistake(Ast *ast, StmtList *block, const char *kind, Place place, const char *message) {
    Stmt *stmt = tree_add(ast, block, STMT_MISTAKE, place);
    stmt->name = ast_name(ast, kind, place);
    stmt->prose = tree_prose(ast, message, place);
    return stmt;
}
