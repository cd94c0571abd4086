/* Applies each group of rules to a game, and holds what they all ask of its syntax trees. */
#include "scenes/languages/dendry/check/check.h"

#include "scenes/languages/dendry/check/rules.h"

bool dry_is_quality_member(const JsNode *node) {
    if (node->kind != JS_NODE_MEMBER) return false;
    return js_is(node->a, JS_NODE_NAME, "Q") ||
           (node->a->kind == JS_NODE_MEMBER && js_is(node->a->b, JS_NODE_STRING, "qualities"));
}

const char *dry_named_quality(const JsNode *node) {
    if (node->kind == JS_NODE_QUALITY) return node->text;
    return dry_is_quality_member(node) && node->b->kind == JS_NODE_STRING ? node->b->text : NULL;
}

void dry_check(Ast *ast, const DryGame *game) {
    dry_check_names(ast, game);
    dry_check_branches(ast, game);
    dry_check_properties(ast, game);
}
