#include "scenes/languages/osl/osl.h"

void osl_read(Ast *ast) {
    for (int i = 0; i < ast->file_count; i++)
        ast_add(ast, parse_scripts(ast->sources, ast->files[i], ast->arena, ast->diagnostics));
}
