/* Reads a game's OSL files: each is parsed by parse_script.c, and its scripts are added to the
 * AST. */
#include "scenes/languages/osl/osl.h"

void osl_read(Ast *ast) {
    for (int i = 0; i < ast->file_count; i++) {
        Script *scripts = parse_scripts(ast->sources, ast->files[i], ast->arena, ast->diagnostics);
        for (Script *script = scripts; script; script = script->next)
            osl_apply_conventions(script, ast->arena);
        ast_add(ast, scripts);
    }
}
