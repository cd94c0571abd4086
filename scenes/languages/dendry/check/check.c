/* Applies each group of rules to a game, and holds what they all ask of its syntax trees. */
#include "scenes/languages/dendry/check/check.h"

#include "scenes/languages/dendry/check/rules.h"

void dry_each_child(const JsNode *node, void (*visit)(const JsNode *child, void *context),
                    void *context) {
    const JsNode *const children[] = {node->a, node->b, node->c, node->d};
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        if (children[i]) visit(children[i], context);
    for (const JsNode *child = node->list; child; child = child->next) visit(child, context);
}

bool dry_node_is(const JsNode *node, JsNodeKind kind, const char *text) {
    return node && node->kind == kind && !g_strcmp0(node->text, text);
}

bool dry_is_quality_member(const JsNode *node) {
    if (node->kind != JS_NODE_MEMBER) return false;
    return dry_node_is(node->a, JS_NODE_NAME, "Q") ||
           (node->a->kind == JS_NODE_MEMBER &&
            dry_node_is(node->a->b, JS_NODE_STRING, "qualities"));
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
