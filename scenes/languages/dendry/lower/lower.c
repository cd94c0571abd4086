/* Makes a script of each scene, whose statements are the steps of an arrival in the engine's order.
 * Every move is a jump, so a whole game is one turn, and its choices mark its time. */
#include "scenes/languages/dendry/lower/lowering.h"

#include "scenes/ast/exact_key.h"

static Expr *roll_position(Ast *ast, Expr *count, Place place) {
    return tree_call(ast, "Roll", place, count, NULL);
}

static Expr *roll_fraction(Ast *ast, Place place) {
    return tree_call(ast, "Between", place, tree_number(ast, 0, place), tree_number(ast, 1, place),
                     NULL);
}

static void add_tag(Ast *ast, Script *script, const char *name) {
    Tag **end = &script->tags;
    for (; *end; end = &(*end)->next)
        if (g_str_equal((*end)->name.text, name)) return;
    *end = ARENA_NEW(ast->arena, Tag);
    (*end)->name = ast_name(ast, name, script->name.place);
}

/* A card carries the id of each of its decks as a tag, so that rules and studies can name one. */
static void tag_cards(DryEngine *engine, const DryScene *deck) {
    const GPtrArray *entries = dry_entries(engine, deck);
    for (guint i = 0; i < entries->len; i++) {
        const DryScene *card = ((const DryMenuEntry *)entries->pdata[i])->scene;
        if (card && card->is_card) add_tag(engine->ast, facts_of(engine, card)->script, deck->id);
    }
}

/* Machinery is hidden and has no statements, so that none of it is reported as never seen. */
static void declare_script(DryEngine *engine, DrySceneFacts *facts, GHashTable *keys) {
    Ast *ast = engine->ast;
    const DryScene *scene = facts->scene;
    ScriptRole role = facts->is_machinery            ? ROLE_HIDDEN
                      : scene == engine->game->first ? ROLE_ENTRY
                                                     : ROLE_PART;
    Script *script = facts->script = ast_script(ast, scene->id, role, scene->place);
    if (!g_hash_table_add(keys, (gpointer)script->name.key))
        script->name.key = script_exact_key(ast->arena, scene->id);
    if (facts->is_machinery)
        script->noun = scene->is_deck ? "deck" : facts->callers ? NULL : "page";
    script->menus_may_be_empty = true;
    for (const char **tag = scene->tags; tag && *tag; tag++) add_tag(ast, script, *tag);
}

static void run_arrival_actions(DryEngine *engine, StmtList *block, const DryScene *scene) {
    dry_act(engine, block, scene->on_arrival, facts_of(engine, scene)->callers + 1, scene,
            "on-arrival");
}

static void grant(DryEngine *engine, StmtList *block, const DryScene *scene, const char *prefix) {
    g_autofree char *name = g_strconcat(prefix, scene->achievement, NULL);
    js_set_quality(engine->js, block, name, tree_number(engine->ast, 1, scene->place),
                   scene->place);
}

static void lower_exits(DryEngine *engine, StmtList *block, const DryScene *scene) {
    if (scene->game_over.value != 0) {
        tree_end(engine->ast, block, scene->id, scene->game_over.place);
        return;
    }
    const DryTarget *clauses = scene->go_to ? scene->go_to : scene->go_to_ref;
    if (clauses) dry_lower_go_to(engine, block, clauses);
    if (dry_has_check(scene))
        dry_lower_check(engine, block, scene);
    else if (dry_comes_to_menu(scene))
        (scene->is_hand ? dry_lower_hand : dry_lower_menu)(engine, block);
}

static Stmt *lower_scene(DryEngine *engine, const DryScene *scene) {
    Ast *ast = engine->ast;
    StmtList block = {0};
    engine->present = scene;
    dry_note_arrival(engine, &block, scene);
    run_arrival_actions(engine, &block, scene);
    if (scene->call && scene->call->scene) {
        run_arrival_actions(engine, &block, scene->call->scene);
    } else if (scene->call && scene->call->kind == DRY_TO_MISSING) {
        g_autofree char *message = g_strdup_printf(
            "the engine crashes, since \"%s\" is not the full id of a scene", scene->call->name);
        tree_fault(ast, &block, message, scene->call->place);
    }
    dry_lower_text(engine, &block, scene->text);
    if (facts_of(engine, scene)->is_restored)
        tree_label(ast, &block, DRY_RESTORED_LABEL, scene->place);
    js_action(engine->js, &block, scene->on_display);
    if (scene->achievement) {
        grant(engine, &block, scene, "achievement_");
        grant(engine, &block, scene, "game_achievement_");
    }
    lower_exits(engine, &block, scene);
    return block.first;
}

static void lower_page(DryEngine *engine, const DryCode *page) {
    StmtList block = {0};
    js_action(engine->js, &block, page);
    ast_script(engine->ast, "the page's script", ROLE_GAME_START, page->place)->setup = block.first;
}

void dry_lower_with(Ast *ast, DryGame *game, const DryDice *dice) {
    DryEngine *engine = dry_engine_new(ast, game, dice);
    dry_find_routes(engine);
    engine->js = js_compiler_new(ast, game, engine);
    if (!engine->js) {
        dry_engine_free(engine);
        return;
    }
    dry_find_routes(engine);
    ast->runs_by_choices = true;
    ast->turns = 1;

    /* The author did not write returnScene, so it is no scene unless play can arrive there. */
    DrySceneFacts *empty = &engine->facts[engine->scene_count - 1];
    empty->is_machinery = !empty->is_played;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < game->scene_count; i++) declare_script(engine, &engine->facts[i], keys);
    if (empty->is_played) declare_script(engine, empty, keys);
    for (int i = 0; i < game->scene_count; i++)
        if (game->scenes[i]->is_deck) tag_cards(engine, game->scenes[i]);
    for (int i = 0; i < engine->scene_count && !diagnostics_hopeless(ast->diagnostics); i++) {
        DrySceneFacts *facts = &engine->facts[i];
        if (!facts->is_machinery) facts->script->setup = lower_scene(engine, facts->scene);
    }
    if (game->page) lower_page(engine, game->page);
    js_compiler_free(engine->js);
    dry_engine_free(engine);
}

void dry_lower(Ast *ast, DryGame *game) {
    static const DryDice MACHINES_OWN = {roll_position, roll_fraction};
    dry_lower_with(ast, game, &MACHINES_OWN);
}
