/* The manifest's `conv` section, which stands for the game's map and data: which gate shields which
 * conversation, who the characters are, and what commands there are. */
#include "scenes/languages/conv/conversation.h"

typedef struct {
    const Conversation *keeper;
    Conversation *behind;
    Place place;
} Shield;

static const YamlNode *member_of_kind(const ConvGame *game, const char *key, NodeKind kind,
                                      const char *wanted) {
    const YamlNode *member = yaml_member(game->ast->section, key);
    if (!member || member->kind == NODE_EMPTY) return NULL;
    return yaml_expect(member, kind, wanted, game->ast->diagnostics) ? member : NULL;
}

static const YamlNode *read_names(ConvGame *game, const char *key, GHashTable *names) {
    const YamlNode *list = member_of_kind(game, key, NODE_LIST, "a list of names");
    for (const YamlNode *name = list ? list->first : NULL; name; name = name->next)
        if (yaml_expect(name, NODE_TEXT, "a name", game->ast->diagnostics))
            g_hash_table_add(names, (gpointer)conv_key(game, name->text));
    return list;
}

void conv_read_lists(ConvGame *game) {
    static const char *const keys[] = {"gates", "characters", "commands", NULL};
    const YamlNode *section = game->ast->section;
    Diagnostics *diagnostics = game->ast->diagnostics;
    if (!section || section->kind == NODE_EMPTY ||
        !yaml_expect(section, NODE_MAP, "gates, characters or commands", diagnostics))
        return;
    for (const YamlNode *member = section->first; member; member = member->next)
        if (!g_strv_contains(keys, member->folded_key)) yaml_report_key(member, keys, diagnostics);
    game->characters = read_names(game, "characters", game->cast);
    read_names(game, "commands", game->commands);
}

static Conversation *conversation_named(ConvGame *game, const char *name, Place place) {
    Conversation *conversation = conv_find(game, name);
    if (conversation) return conversation;
    diagnose_error(game->ast->diagnostics, place, "there is no conversation named \"%s\"", name);
    diagnose_suggest(game->ast->diagnostics, conv_nearest(game, name));
    return NULL;
}

static void read_shield(ConvGame *game, const Conversation *keeper, const YamlNode *name,
                        GArray *shields) {
    if (!yaml_expect(name, NODE_TEXT, "a conversation's name", game->ast->diagnostics)) return;
    Shield shield = {keeper, conversation_named(game, name->text, name->place), name->place};
    if (shield.keeper && shield.behind) g_array_append_val(shields, shield);
}

static void raise_shield(Ast *ast, const Shield *shield) {
    Script *script = shield->behind->script;
    Expr *shut = tree_variable(ast, shield->keeper->gate, shield->place);
    Expr *open = tree_operate(ast, EXPR_NOT, shut, NULL, shield->place);
    script->condition = script->condition
                            ? tree_operate(ast, EXPR_AND, script->condition, open, shield->place)
                            : open;
    shield->keeper->gate->tracked = true;
}

/* Opens every gate that someone within reach can open, until no more will. */
static void report_shut_gates(const ConvGame *game, const GArray *shields) {
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shut_off = g_hash_table_new(NULL, NULL);
    for (bool opened = true; opened;) {
        opened = false;
        g_hash_table_remove_all(shut_off);
        for (guint i = 0; i < shields->len; i++) {
            const Shield *shield = &g_array_index(shields, Shield, i);
            const Variable *gate = shield->keeper->gate;
            if (gate->start->number != 0 && !g_hash_table_contains(open, gate))
                g_hash_table_insert(shut_off, shield->behind, (gpointer)shield->keeper);
        }
        for (guint i = 0; i < game->openings->len; i++) {
            const Opening *opening = &g_array_index(game->openings, Opening, i);
            if (!g_hash_table_contains(shut_off, opening->opener))
                opened |= g_hash_table_add(open, (gpointer)opening->gate);
        }
    }
    for (int i = 0; i < game->ast->file_count; i++) {
        const Conversation *behind = &game->conversations[i];
        const Conversation *keeper = g_hash_table_lookup(shut_off, behind);
        if (!keeper) continue;
        diagnose_warning(game->ast->diagnostics, behind->place,
                         "the conversation \"%s\" can never be reached", behind->stem);
        diagnose_hint(game->ast->diagnostics,
                      "%s shields it, and no conversation within reach sets that to false",
                      keeper->gate->name.text);
    }
}

static void report_missing_map(const ConvGame *game) {
    const Ast *ast = game->ast;
    if (ast->file_count < 2 || game->openings->len == 0 || ast->manifest->scenes ||
        ast->manifest->start.text)
        return;
    const Opening *opening = &g_array_index(game->openings, Opening, 0);
    diagnose_warning(ast->diagnostics, opening->place,
                     "nothing says what %s shields, so any conversation can be had at any time",
                     opening->gate->name.text);
    diagnose_hint(ast->diagnostics, "list what lies behind each gate under conv.gates in the "
                                    "manifest");
}

void conv_read_gates(ConvGame *game) {
    Ast *ast = game->ast;
    const YamlNode *gates =
        member_of_kind(game, "gates", NODE_MAP, "gatekeepers, each with what it shields");
    if (!yaml_member(ast->section, "gates")) report_missing_map(game);
    g_autoptr(GArray) shields = g_array_new(false, false, sizeof(Shield));
    for (const YamlNode *gate = gates ? gates->first : NULL; gate; gate = gate->next) {
        const Conversation *keeper = conversation_named(game, gate->key, gate->key_place);
        if (gate->kind == NODE_LIST) {
            for (const YamlNode *name = gate->first; name; name = name->next)
                read_shield(game, keeper, name, shields);
        } else if (gate->kind != NODE_EMPTY) {
            read_shield(game, keeper, gate, shields);
        }
    }
    /* A game that is started at one conversation plays no other, so no gate could open. */
    if (ast->manifest->start.text) return;
    for (guint i = 0; i < shields->len; i++) raise_shield(ast, &g_array_index(shields, Shield, i));
    if (game->is_whole) report_shut_gates(game, shields);
}
