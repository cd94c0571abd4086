/* Checks the JavaScript parser and js_simplify, which need no game around them. */
#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/js/passes.h"
#include "tests/fuzz/targets.h"

#include <string.h>

static bool find_outside_core(JsNode *node, void *fault) {
    bool is_outside = node->kind == JS_NODE_FUNCTION || node->kind == JS_NODE_SWITCH ||
                      node->kind == JS_NODE_DO || node->kind == JS_NODE_SPREAD ||
                      node->kind == JS_NODE_SEQUENCE ||
                      (node->is_optional && node->kind != JS_NODE_NAME) ||
                      (node->kind == JS_NODE_DECLARE && node->a->kind != JS_NODE_NAME);
    if (is_outside && !*(char **)fault) {
        g_autofree char *text = js_print(node);
        *(char **)fault = g_strdup_printf("this is not in the core: %s", text);
    }
    return true;
}

char *javascript_fault(const Sources *sources, int32_t file, Totals *totals) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Ast ast = {.arena = arena_new(), .diagnostics = diagnostics};
    DryGame game = {0};
    DryCode **end = &game.code;
    char *fault = NULL;
    /* Text with no {! is one block. */
    g_auto(GStrv) parts = g_strsplit(sources_at(sources, file)->text, "{!", -1);
    for (char **part = parts + (parts[0] && parts[1]); *part && !fault; part++) {
        const char *closer = strstr(*part, "!}");
        size_t length = closer ? (size_t)(closer - *part) : strlen(*part);
        g_autoptr(Diagnostics) own = diagnostics_new();
        JsNode *body = js_parse(*part, length, (Place){file, 1, 1}, ast.arena, own);
        if (own->errors != !body) fault = g_strdup("a tree or one error, not both");
        if (!body) continue;
        totals->accepted++;
        *end = ARENA_NEW(ast.arena, DryCode);
        (*end)->body = body;
        end = &(*end)->next_in_game;
    }
    js_simplify(&ast, &game);
    for (DryCode *code = game.code; code; code = code->next_in_game)
        js_walk(code->body, find_outside_core, &fault);
    arena_free(ast.arena);
    return fault;
}
