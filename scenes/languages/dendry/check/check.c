/* Applies each group of rules to a game, and holds what they all share. */
#include "scenes/languages/dendry/check/check.h"

#include "scenes/languages/dendry/check/rules.h"

void dry_repeats_add(DryRepeats *repeats, const DryScene *scene, Place place) {
    if (!repeats->count) repeats->first = place;
    if (repeats->count < DRY_MOST_NAMED) repeats->scenes[repeats->count] = scene;
    repeats->count++;
}

void dry_repeats_warn(Ast *ast, const DryRepeats *repeats, const char *kind, const char *message,
                      const char *hint) {
    if (!repeats->count) return;
    g_autoptr(GString) whole = g_string_new(message);
    int named = MIN(repeats->count, DRY_MOST_NAMED);
    for (int i = 1; i < named; i++)
        g_string_append_printf(whole, "%s%s", i == 1 ? " (likewise in " : ", ",
                               repeats->scenes[i]->id);
    if (repeats->count > named)
        g_string_append_printf(whole, " and %d more", repeats->count - named);
    if (repeats->count > 1) g_string_append_c(whole, ')');
    mistake_warn(ast, kind, repeats->first, whole->str, hint);
}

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
