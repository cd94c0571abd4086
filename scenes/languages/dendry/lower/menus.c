/* Lowers an ordinary scene's menu, the "Continue..." that stands in for an empty one, and the end
 * of a game that has neither. It also answers JavaScript that asks what a menu would hold. */
#include "scenes/languages/dendry/lower/lowering.h"

const DryText *dry_entry_title(const DryMenuEntry *entry) {
    const DryText *own = entry->option->entry.title;
    return own || !entry->scene ? own : entry->scene->entry.title;
}

Response *dry_respond(DryEngine *engine, StmtList *before, Stmt *choice, const DryText *title,
                      const char *id, Expr *guard, Place place) {
    Ast *ast = engine->ast;
    Prose *label = title ? dry_lower_title(engine, before, title) : tree_plain(ast, id, place);
    Response *response = tree_option(ast, choice, label, guard);
    response->place = place;
    response->id = id;
    return response;
}

void dry_require_titles(DryEngine *engine, StmtList *block, const DrySelection *selection) {
    for (guint i = 0; i < selection->entries->len; i++) {
        const DryMenuEntry *entry = selection->entries->pdata[i];
        if (dry_entry_title(entry)) continue;
        Place place = entry->scene ? entry->scene->place : entry->option->place;
        g_autofree char *message = g_strdup_printf(
            "the engine crashes, since \"%s\" is in a menu and has no title", entry->id);
        StmtList crash = {0};
        tree_fault(engine->ast, &crash, message, place);
        dry_when(engine, block, selection->shown[i], crash, place);
    }
}

static Expr *is_root(DryEngine *engine, const DryScene *root, Place place) {
    if (engine->roots->len == 1) return NULL;
    Expr *test = dry_compare(engine, dry_root_register(engine), EXPR_EQUAL, root->index + 1, place);
    return tree_meaning(engine->ast, test, "the root scene is %s", root->id);
}

static bool is_the_only_root(const DryEngine *engine) {
    return engine->roots->len == 1 && engine->roots->pdata[0] == engine->present;
}

static Expr *can_continue(DryEngine *engine, StmtList *block, Place place) {
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    for (guint i = 0; i < engine->roots->len; i++) {
        const DryScene *root = engine->roots->pdata[i];
        if (root == engine->present) continue;
        Expr *is_it = is_root(engine, root, place);
        Expr *is_open = dry_test(engine, block, root->entry.choose_if, true, is_it);
        g_ptr_array_add(ways, dry_both(engine, is_it, is_open));
    }
    return dry_any(engine, ways, place);
}

/* Whether the game can end here for want of a way to the root. */
static bool may_not_continue(const DryEngine *engine) {
    for (guint i = 0; i < engine->roots->len; i++) {
        const DryScene *root = engine->roots->pdata[i];
        if (root == engine->present || root->entry.choose_if) return true;
    }
    return false;
}

bool dry_end_unless_continued(DryEngine *engine, StmtList *block) {
    if (!may_not_continue(engine)) return true;
    const DryScene *scene = engine->present;
    StmtList end = {0};
    if (scene->game_over.is_given)
        tree_fault(engine->ast, &end, "the player has no action, and game-over is false",
                   scene->place);
    else
        tree_end(engine->ast, &end, scene->id, scene->place)->is_incidental = true;
    bool can = !is_the_only_root(engine);
    Expr *ends =
        can ? dry_not(engine, can_continue(engine, block, scene->place), scene->place) : NULL;
    dry_when(engine, block, ends, end, scene->place);
    return can;
}

static void lower_continue(DryEngine *engine, StmtList *block) {
    if (!dry_end_unless_continued(engine, block)) return;
    Ast *ast = engine->ast;
    Place place = engine->present->place;
    StmtList body = {0};
    g_autoptr(GPtrArray) roots = g_ptr_array_copy(engine->roots, NULL, NULL);
    g_ptr_array_remove(roots, (gpointer)engine->present);
    for (guint i = 0; i < roots->len; i++) {
        StmtList there = {0};
        dry_move_to_scene(engine, &there, roots->pdata[i], place);
        dry_when(engine, &body, i + 1 < roots->len ? is_root(engine, roots->pdata[i], place) : NULL,
                 there, place);
    }
    Response *response = tree_option(ast, tree_choice(ast, block, place),
                                     tree_plain(ast, "Continue...", place), NULL);
    response->id = "continue";
    response->is_built_in = true;
    response->body = body.first;
}

void dry_lower_menu(DryEngine *engine, StmtList *block) {
    const DryScene *scene = engine->present;
    DrySelection selection = dry_select(engine, block, scene, false);
    if (!selection.entries->len) {
        lower_continue(engine, block);
        return;
    }
    dry_require_titles(engine, block, &selection);
    StmtList menu = {0}, otherwise = {0};
    Stmt *choice = tree_choice(engine->ast, &menu, scene->options->place);
    for (guint i = 0; i < selection.entries->len; i++) {
        const DryMenuEntry *entry = selection.entries->pdata[i];
        Expr *guard = dry_both(engine, selection.shown[i], selection.enabled[i]);
        if (entry->scene) dry_count_epilogue(engine->epilogues, block, scene, entry->scene, guard);
        StmtList body = {0};
        dry_move(engine, &body, entry->target, entry->option->place);
        Response *response = dry_respond(engine, block, choice, dry_entry_title(entry), entry->id,
                                         guard, entry->option->place);
        response->body = body.first;
        if (selection.positions) response->position = selection.positions[i];
    }
    if (!dry_menu_is_never_empty(engine, scene)) lower_continue(engine, &otherwise);
    choice->otherwise = otherwise.first;
    tree_append(block, menu);
}

DryMenuAnswer dry_ask_menu(DryEngine *engine, StmtList *block, const DryScene *scene, Place place) {
    Ast *ast = engine->ast;
    int serial = ++engine->serial;
    Variable *count = dry_own_variable(engine, place, "the length of menu %d", serial);
    Variable *is_bare = dry_own_variable(engine, place, "the lone Continue of menu %d", serial);
    DrySelection selection = dry_select(engine, block, scene, true);
    Expr *shown = tree_variable(ast, selection.count, place);
    tree_set(ast, block, count, shown, place);
    dry_set(engine, block, is_bare, 0, place);
    if (!dry_menu_is_never_empty(engine, scene)) {
        /* "Continue..." comes after any entries that are disabled. */
        StmtList empty = {0}, continued = {0}, nothing = {0};
        tree_set(ast, &continued, is_bare, dry_compare(engine, count, EXPR_EQUAL, 0, place), place);
        dry_add(engine, &continued, count, 1, place);
        dry_set(engine, &nothing, count, 0, place);
        Expr *can = can_continue(engine, &empty, place);
        if (can)
            tree_if(ast, &empty, can, continued.first, nothing.first, place);
        else
            tree_append(&empty, continued);
        dry_when(engine, block,
                 dry_not(engine, dry_any_is_enabled(engine, &selection, place), place), empty,
                 place);
    }
    return (DryMenuAnswer){
        tree_meaning(ast, tree_variable(ast, count, place), "the entries in %s", scene->id),
        tree_meaning(ast, tree_variable(ast, is_bare, place), "%s has no entry", scene->id)};
}
