/* Spells out the exception in changing a member of the last card played, when none has been. Games
 * set the card's picture before they return it to a hand. Slicing leaves that statement out, so the
 * test that is put before it is what still ends the block. */
#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/js/passes.h"

typedef struct {
    Arena *arena;
    GHashTable *cards; /* the names of the locals that have been given the card */
} Guarding;

static bool is_last_card(const JsNode *node) {
    return node && !g_strcmp0(js_member_name(node), "lastPlayedCard");
}

/* Makes it { if (card == null) throw null; statement } */
static void guard(Arena *arena, JsNode *statement, const JsNode *card) {
    JsNode *test = js_node(arena, JS_NODE_IF, statement);
    test->a = js_node_pair(arena, JS_NODE_BINARY, "==", js_copy(arena, card),
                           js_node(arena, JS_NODE_NULL, card));
    test->b = js_node(arena, JS_NODE_THROW, statement);
    test->b->a = js_node(arena, JS_NODE_NULL, card);
    test->next = js_copy(arena, statement);
    JsNode *block = js_node(arena, JS_NODE_BLOCK, statement);
    block->list = test;
    js_replace(statement, block);
}

static bool visit(JsNode *node, void *context) {
    Guarding *guarding = context;
    if ((node->kind == JS_NODE_DECLARE || node->kind == JS_NODE_ASSIGN) &&
        node->a->kind == JS_NODE_NAME && is_last_card(node->b))
        g_hash_table_add(guarding->cards, (gpointer)node->a->text);
    if (node->kind != JS_NODE_EXPRESSION || node->a->kind != JS_NODE_ASSIGN ||
        node->a->a->kind != JS_NODE_MEMBER)
        return true;
    const JsNode *owner = node->a->a->a;
    if (is_last_card(owner) ||
        (owner->kind == JS_NODE_NAME && g_hash_table_contains(guarding->cards, owner->text)))
        guard(guarding->arena, node, owner);
    return false;
}

void js_guard_cards(Ast *ast, DryGame *game) {
    g_autoptr(GHashTable) cards = g_hash_table_new(g_str_hash, g_str_equal);
    for (const DryCode *code = game->code; code; code = code->next_in_game)
        if (!code->is_logic) js_walk(code->body, visit, &(Guarding){ast->arena, cards});
}
