/* The table of a Yarn project's scenes: its nodes, its node groups and their members. A hash table
 * finds them by name, and a name that is worked out in play is compared with each in turn. */
#include "model/util/text.h"
#include "scenes/ast/exact_key.h"
#include "scenes/languages/yarn/lower/flow.h"

#include <string.h>

static void scene_clear(gpointer data) {
    YarnScene *scene = data;
    g_clear_pointer(&scene->members, g_ptr_array_unref);
    g_ptr_array_unref(scene->detours);
    g_ptr_array_unref(scene->callers);
}

/* `keys` holds the names of the scripts so far, without case. */
static YarnScene *add_scene(YarnLowering *y, GHashTable *keys, const char *name, Place place,
                            const YarnNode *node) {
    Ast *ast = y->ast;
    YarnScene *scene = ARENA_NEW(ast->arena, YarnScene);
    *scene = (YarnScene){.name = name,
                         .place = place,
                         .node = node,
                         .members = node ? NULL : g_ptr_array_new(),
                         .detours = g_ptr_array_new(),
                         .callers = g_ptr_array_new()};
    g_ptr_array_add(y->nodes->scenes, scene);
    if (node && !node->body) return scene;
    scene->script = ast_script(ast, name, ROLE_PART, place);
    if (!g_hash_table_add(keys, (gpointer)scene->script->name.key))
        scene->script->name.key = script_exact_key(ast->arena, name);
    return scene;
}

static YarnScene *with_name(YarnLowering *y, YarnScene *scene) {
    g_hash_table_insert(y->nodes->named, (gpointer)scene->name, scene);
    return scene;
}

static void add_member(YarnLowering *y, GHashTable *keys, const YarnNode *node) {
    Arena *arena = y->ast->arena;
    YarnScene *group = g_hash_table_lookup(y->nodes->named, node->title);
    if (!group || !group->members)
        group = with_name(y, add_scene(y, keys, node->title, node->place, NULL));
    const char *name = node->subtitle
                           ? arena_printf(arena, "%s.%s", node->title, node->subtitle)
                           : arena_printf(arena, "%s#%u", node->title, group->members->len + 1);
    YarnScene *member = add_scene(y, keys, name, node->place, node);
    if (node->subtitle) with_name(y, member);
    g_ptr_array_add(group->members, member);
    for (const YarnCondition *when = node->when; when; when = when->next)
        if (when->is_once)
            member->spent = yarn_own_variable(y, when->place, "the once mark of %s", name);
}

void yarn_nodes_begin(YarnLowering *y) {
    y->nodes = ARENA_NEW(y->ast->arena, YarnNodes);
    y->nodes->scenes = g_ptr_array_new_with_free_func(scene_clear);
    y->nodes->named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (const YarnNode *node = y->project->nodes; node; node = node->next) {
        if (node->when)
            add_member(y, keys, node);
        else if (node->body || !g_hash_table_contains(y->nodes->named, node->title))
            with_name(y, add_scene(y, keys, node->title, node->place, node));
    }
}

void yarn_nodes_end(YarnLowering *y) {
    g_ptr_array_unref(y->nodes->scenes);
    g_hash_table_unref(y->nodes->named);
}

Script *yarn_script_of(YarnLowering *y, const char *title) {
    const YarnScene *scene = g_hash_table_lookup(y->nodes->named, title);
    return scene ? scene->script : NULL;
}

YarnScene *yarn_scene_named(YarnLowering *y, const YarnExpr *name, const char *use) {
    enum { MOST_SUGGESTIONS = 100 }; /* each looks at every scene */
    Diagnostics *diagnostics = y->ast->diagnostics;
    YarnScene *scene = g_hash_table_lookup(y->nodes->named, name->text);
    if (scene && scene->script) return scene;
    if (scene) {
        diagnose_warning(diagnostics, name->place, "the node \"%s\" is empty, so %s", name->text,
                         use);
        diagnose_hint(diagnostics, "Yarn Spinner drops a node that has no statement");
        return NULL;
    }
    Spelling spelling = spelling_of(name->text);
    for (guint i = 0; i < y->nodes->scenes->len && diagnostics->warnings < MOST_SUGGESTIONS; i++)
        spelling_offer(&spelling, ((YarnScene *)y->nodes->scenes->pdata[i])->name);
    diagnose_warning(diagnostics, name->place, "there is no node named \"%s\", so %s", name->text,
                     use);
    diagnose_suggest(diagnostics, spelling.best);
    return NULL;
}

/* Of a sum of strings, only a literal at either end is looked at. */
bool yarn_may_come_to(const YarnExpr *name, const char *text) {
    if (name->kind == YARN_EXPR_STRING) return g_str_equal(name->text, text);
    const YarnExpr *first = name, *last = name;
    while (first->kind == YARN_EXPR_ADD) first = first->left;
    while (last->kind == YARN_EXPR_ADD) last = last->right;
    return (first->kind != YARN_EXPR_STRING || g_str_has_prefix(text, first->text)) &&
           (last->kind != YARN_EXPR_STRING || g_str_has_suffix(text, last->text));
}

bool yarn_may_name(const YarnLowering *y, const YarnExpr *name, const YarnScene *scene) {
    return scene->script && g_hash_table_lookup(y->nodes->named, scene->name) == scene &&
           yarn_may_come_to(name, scene->name);
}

Expr *yarn_is_named(YarnLowering *y, const Variable *name, const YarnScene *scene, Place place) {
    Ast *ast = y->ast;
    Expr *test = tree_operate(ast, EXPR_EQUAL, tree_variable(ast, name, place),
                              tree_text(ast, scene->name, place), place);
    return tree_meaning(ast, test, "the name comes to \"%s\"", scene->name);
}

Variable *yarn_own_variable(YarnLowering *y, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ast_variable(y->ast, name, place);
}

Variable *yarn_keep(YarnLowering *y, StmtList *block, Expr *value, Place place) {
    Variable *kept = yarn_own_variable(y, place, "kept answer %d", ++y->nodes->made);
    kept->is_scratch = true;
    tree_set(y->ast, block, kept, value, place);
    return kept;
}

const char *yarn_new_label(YarnLowering *y) {
    return arena_printf(y->ast->arena, "%d", ++y->nodes->made);
}
