/* The variables in which a game keeps the state of Dendry's engine: the scenes that it remembers,
 * and the counts of visits. A register is written only if something in the game reads it. */
#include "scenes/languages/dendry/lower/lowering.h"

enum { VISITS_WITH_A_VARIABLE_LIMIT = 10000 }; /* the engine's count for max-visits-var */

GPtrArray *dry_list(DryEngine *engine) {
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(engine->lists, list);
    return list;
}

Variable *dry_own_variable(DryEngine *engine, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ast_variable(engine->ast, name, place);
}

DryNumber dry_most_visits(const DryScene *scene) {
    if (scene->count_visits_max.is_given) return scene->count_visits_max;
    if (scene->max_visits.is_given) return scene->max_visits;
    return (DryNumber){scene->max_visits_var != NULL, VISITS_WITH_A_VARIABLE_LIMIT, scene->place};
}

static void add_once(GPtrArray *list, const DryScene *scene) {
    if (!g_ptr_array_find(list, scene, NULL)) g_ptr_array_add(list, (gpointer)scene);
}

static void note_tags(DryEngine *engine, const DryScene *scene) {
    for (const char **tag = scene->tags; tag && *tag; tag++) {
        GPtrArray *scenes = g_hash_table_lookup(engine->tagged, *tag);
        if (!scenes) g_hash_table_insert(engine->tagged, (gpointer)*tag, scenes = dry_list(engine));
        if (!scenes->len || scenes->pdata[scenes->len - 1] != scene)
            g_ptr_array_add(scenes, (gpointer)scene);
    }
}

/* Dendry's compiler reads all the files at once, and takes one scene from each in turn: first their
 * sections, and then each file's own scene. A tag lists its scenes in that order. */
static void list_tags(DryEngine *engine) {
    const DryGame *game = engine->game;
    g_autoptr(GPtrArray) rounds = g_ptr_array_new();
    guint round = 0;
    for (int i = 0; i < game->scene_count; i++) {
        round = i && game->scenes[i - 1]->place.file == game->scenes[i]->place.file ? round + 1 : 0;
        if (round == rounds->len) g_ptr_array_add(rounds, dry_list(engine));
        g_ptr_array_add(rounds->pdata[round], game->scenes[i]);
    }
    for (round = 0; round < rounds->len; round++) {
        const GPtrArray *scenes = rounds->pdata[round];
        for (guint i = 0; i < scenes->len; i++) note_tags(engine, scenes->pdata[i]);
    }
}

static void note_target(DryEngine *engine, const DryTarget *target) {
    for (; target; target = target->next) {
        engine->is_kept[DRY_PREVIOUS_SCENE] |= target->kind == DRY_TO_PREVIOUS;
        engine->is_kept[DRY_PREVIOUS_TOP_SCENE] |= target->kind == DRY_TO_PREVIOUS_TOP;
        engine->is_kept[DRY_JUMP_SCENE] |= target->kind == DRY_TO_JUMP;
        engine->keeps_special |= target->kind == DRY_TO_BEFORE_SPECIAL;
    }
}

static void note_scene(DryEngine *engine, const DryScene *scene) {
    DrySceneFacts *facts = facts_of(engine, scene);
    facts->scene = scene;
    facts->gifts = dry_list(engine);
    facts->sources = dry_list(engine);
    if (dry_most_visits(scene).is_given)
        facts->visits = dry_own_variable(engine, scene->place, "@%s", scene->id);
    if (scene->set_root) add_once(engine->roots, scene);
    if (scene->call && scene->call->scene) facts_of(engine, scene->call->scene)->callers++;
    note_target(engine, scene->go_to);
    note_target(engine, scene->check_success);
    note_target(engine, scene->check_failure);
    for (const DryOption *option = scene->options; option; option = option->next)
        note_target(engine, option->target);
}

/* Letter case matters only where two ids differ in nothing else. */
static const DryScene *find_start(const Ast *ast, const DryGame *game) {
    const char *wanted = ast->manifest->start.text;
    const DryScene *start = wanted ? dry_find_scene(game, wanted) : NULL;
    for (int i = 0; wanted && !start && i < game->scene_count; i++)
        if (!g_ascii_strcasecmp(game->scenes[i]->id, wanted)) start = game->scenes[i];
    return start ? start : game->first;
}

DryEngine *dry_engine_new(Ast *ast, DryGame *game, const DryDice *dice) {
    DryEngine *engine = ARENA_NEW(ast->arena, DryEngine);
    *engine =
        (DryEngine){.ast = ast,
                    .game = game,
                    .dice = dice,
                    .epilogues = dry_find_epilogues(ast, game),
                    .scene_count = game->scene_count + 1,
                    .start = find_start(ast, game),
                    .tagged = g_hash_table_new(g_str_hash, g_str_equal),
                    .links = g_hash_table_new(g_int64_hash, g_int64_equal),
                    .conditions = g_hash_table_new(NULL, NULL),
                    .subroutines = g_hash_table_new(NULL, NULL),
                    .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    engine->facts = arena_alloc(ast->arena, (size_t)engine->scene_count * sizeof(DrySceneFacts));
    engine->roots = dry_list(engine);
    engine->jumps = dry_list(engine);
    add_once(engine->roots, game->root);
    DryScene *empty = ARENA_NEW(ast->arena, DryScene);
    *empty =
        (DryScene){.id = "returnScene", .index = game->scene_count, .place = game->root->place};
    note_scene(engine, empty);
    for (int i = 0; i < game->scene_count; i++) note_scene(engine, game->scenes[i]);
    list_tags(engine);
    return engine;
}

void dry_engine_free(DryEngine *engine) {
    g_hash_table_unref(engine->tagged);
    g_hash_table_unref(engine->links);
    g_hash_table_unref(engine->conditions);
    g_hash_table_unref(engine->subroutines);
    g_ptr_array_unref(engine->lists);
}

Variable *dry_register(DryEngine *engine, DryRegister which) {
    static const char *const NAMES[DRY_SCENE_REGISTERS] = {
        "the present scene", "the previous scene", "the previous top scene", "the jump scene",
        "the last card played"};
    engine->is_kept[which] = true;
    return ast_variable(engine->ast, NAMES[which], engine->game->root->place);
}

bool dry_register_can_hold(const DryEngine *engine, DryRegister which, const DryScene *scene) {
    return !engine->can_hold[which] || engine->can_hold[which][scene->index];
}

Variable *dry_root_register(DryEngine *engine) {
    const DryScene *root = engine->game->root;
    Variable *variable = ast_variable(engine->ast, "the root scene", root->place);
    if (!variable->start) variable->start = tree_number(engine->ast, root->index + 1, root->place);
    return variable;
}

Variable *dry_special_register(DryEngine *engine) {
    return ast_variable(engine->ast, "the scene before the special one", engine->game->root->place);
}

Variable *dry_visits(DryEngine *engine, const DryScene *scene) {
    return facts_of(engine, scene)->visits;
}

void dry_hand_may_get(DryEngine *engine, const DryScene *hand, const DryScene *card) {
    add_once(facts_of(engine, hand)->gifts, card);
}

Expr *dry_fraction(DryEngine *engine, Place place) {
    return engine->dice->fraction(engine->ast, place);
}
