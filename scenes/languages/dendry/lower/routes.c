/* Finds which scenes can follow which, by reachability from the start, whatever their conditions.
 * That gives the few scenes that prevScene and the like can stand for at each place, and tells the
 * scenes that play should arrive at from those that are only machinery. */
#include "scenes/languages/dendry/lower/lowering.h"

#include "scenes/languages/dendry/js/nodes.h"

#include <string.h>

typedef struct {
    DryEngine *engine;
    GPtrArray *worklist;    /* of DryScene */
    GPtrArray *remembering; /* of DryScene: those whose targets depend on how play came */
    GPtrArray *named_cards; /* of DryScene: those named in JavaScript that changes a hand */
} Router;

bool dry_has_check(const DryScene *scene) {
    return scene->check_quality && scene->check_success && scene->check_failure &&
           (scene->broad_difficulty.value != 0 || scene->narrow_difficulty.value != 0);
}

static bool is_game_over(const DryScene *scene) { return scene->game_over.value != 0; }

bool dry_comes_to_menu(const DryScene *scene) {
    for (const DryTarget *clause = scene->go_to ? scene->go_to : scene->go_to_ref; clause;
         clause = clause->next)
        if (!clause->condition) return false;
    return !is_game_over(scene) && !dry_has_check(scene);
}

/* Walks backwards from the scene, as far as the scenes that begin a page. */
static void add_top_scenes(const DryEngine *engine, const DryScene *scene, GPtrArray *found) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) worklist = g_ptr_array_copy(facts_of(engine, scene)->sources, NULL, NULL);
    while (worklist->len) {
        DryScene *source = g_ptr_array_steal_index_fast(worklist, worklist->len - 1);
        if (!g_hash_table_add(seen, source)) continue;
        if (source->new_page)
            g_ptr_array_add(found, source);
        else
            g_ptr_array_extend(worklist, facts_of(engine, source)->sources, NULL, NULL);
    }
}

static void add_before_special(const DryEngine *engine, GPtrArray *found) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < engine->scene_count; i++) {
        const GPtrArray *sources = engine->facts[i].sources;
        for (guint j = 0; engine->facts[i].scene->is_special && j < sources->len; j++)
            if (g_hash_table_add(seen, sources->pdata[j]))
                g_ptr_array_add(found, sources->pdata[j]);
    }
}

/* Until the JavaScript compiler is made, a quality may name any scene. */
static void add_named_by(const DryEngine *engine, const char *quality, GPtrArray *found) {
    for (int i = 0; !engine->js && i < engine->game->scene_count; i++)
        g_ptr_array_add(found, engine->game->scenes[i]);
    if (!engine->js) return;
    for (const char *const *id = js_quality_strings(engine->js, quality); id && *id; id++) {
        DryScene *scene = dry_find_scene(engine->game, *id);
        if (scene) g_ptr_array_add(found, scene);
    }
}

GPtrArray *dry_destinations(DryEngine *engine, const DryScene *from, const DryTarget *target) {
    GPtrArray *found = g_ptr_array_new();
    switch (target->kind) {
    case DRY_TO_SCENE: g_ptr_array_add(found, target->scene); break;
    case DRY_TO_PREVIOUS:
        g_ptr_array_extend(found, facts_of(engine, from)->sources, NULL, NULL);
        break;
    case DRY_TO_PREVIOUS_TOP: add_top_scenes(engine, from, found); break;
    case DRY_TO_JUMP: g_ptr_array_extend(found, engine->jumps, NULL, NULL); break;
    case DRY_TO_BEFORE_SPECIAL: add_before_special(engine, found); break;
    case DRY_TO_RETURN:
        g_ptr_array_add(found, (gpointer)engine->facts[engine->scene_count - 1].scene);
        break;
    case DRY_TO_QUALITY: add_named_by(engine, target->name, found); break;
    case DRY_TO_MISSING: break;
    }
    return found;
}

static void reach(Router *router, const DryScene *scene) {
    DryEngine *engine = router->engine;
    DrySceneFacts *facts = facts_of(engine, scene);
    if (facts->is_played) return;
    facts->is_played = true;
    g_ptr_array_add(router->worklist, (gpointer)scene);
    if (!scene->set_jump) return;
    const DryScene *jump = scene->set_jump->scene;
    if (!jump) jump = engine->facts[engine->scene_count - 1].scene;
    if (!g_ptr_array_find(engine->jumps, jump, NULL))
        g_ptr_array_add(engine->jumps, (gpointer)jump);
}

static void link_scenes(Router *router, const DryScene *from, const DryScene *to) {
    DryEngine *engine = router->engine;
    gint64 pair = (gint64)from->index * engine->scene_count + to->index;
    if (g_hash_table_contains(engine->links, &pair)) return;
    gint64 *kept = ARENA_NEW(engine->ast->arena, gint64);
    *kept = pair;
    g_hash_table_add(engine->links, kept);
    g_ptr_array_add(facts_of(engine, to)->sources, (gpointer)from);
    reach(router, to);
}

static void link_all(Router *router, const DryScene *from, const GPtrArray *scenes) {
    for (guint i = 0; i < scenes->len; i++) link_scenes(router, from, scenes->pdata[i]);
}

static void link_target(Router *router, const DryScene *from, const DryTarget *target) {
    g_autoptr(GPtrArray) scenes = dry_destinations(router->engine, from, target);
    link_all(router, from, scenes);
    bool restores = target->kind == DRY_TO_BEFORE_SPECIAL;
    for (guint i = 0; restores && i < scenes->len; i++)
        facts_of(router->engine, scenes->pdata[i])->is_restored = true;
    if (target->kind >= DRY_TO_PREVIOUS && target->kind <= DRY_TO_BEFORE_SPECIAL &&
        !g_ptr_array_find(router->remembering, from, NULL))
        g_ptr_array_add(router->remembering, (gpointer)from);
}

static void link_hand(Router *router, const DryScene *hand) {
    DryEngine *engine = router->engine;
    const GPtrArray *entries = dry_entries(engine, hand);
    for (guint i = 0; i < entries->len; i++) {
        const DryScene *scene = ((const DryMenuEntry *)entries->pdata[i])->scene;
        if (scene && scene->is_pinned_card && !scene->is_deck) link_scenes(router, hand, scene);
        if (!scene || !scene->is_deck) continue;
        facts_of(engine, scene)->is_machinery = true;
        const GPtrArray *cards = dry_entries(engine, scene);
        for (guint j = 0; j < cards->len; j++) {
            const DryScene *card = ((const DryMenuEntry *)cards->pdata[j])->scene;
            if (card && card->is_card) link_scenes(router, hand, card);
        }
    }
    link_all(router, hand, engine->js ? facts_of(engine, hand)->gifts : router->named_cards);
}

static void link_exits(Router *router, const DryScene *scene) {
    DryEngine *engine = router->engine;
    if (is_game_over(scene)) return;
    for (const DryTarget *clause = scene->go_to ? scene->go_to : scene->go_to_ref; clause;
         clause = clause->next)
        link_target(router, scene, clause);
    if (dry_has_check(scene)) {
        link_target(router, scene, scene->check_success);
        link_target(router, scene, scene->check_failure);
    }
    if (!dry_comes_to_menu(scene)) return;
    if (scene->is_hand) {
        link_hand(router, scene);
        return;
    }
    const GPtrArray *entries = dry_entries(engine, scene);
    for (guint i = 0; i < entries->len; i++)
        link_target(router, scene, ((const DryMenuEntry *)entries->pdata[i])->target);
    for (guint i = 0; !dry_menu_is_never_empty(engine, scene) && i < engine->roots->len; i++)
        if (engine->roots->pdata[i] != scene) link_scenes(router, scene, engine->roots->pdata[i]);
}

/* Each new link can give prevScene and the like more to stand for, so they are gone over again. */
static void follow_links(Router *router) {
    DryEngine *engine = router->engine;
    guint known;
    do {
        while (router->worklist->len)
            link_exits(router,
                       g_ptr_array_steal_index_fast(router->worklist, router->worklist->len - 1));
        known = g_hash_table_size(engine->links);
        for (guint i = 0; i < router->remembering->len; i++)
            link_exits(router, router->remembering->pdata[i]);
    } while (known != g_hash_table_size(engine->links));
}

/* The registers that JavaScript reads. */

static bool note_named_card(JsNode *node, void *context) {
    Router *router = context;
    DryScene *scene =
        node->kind == JS_NODE_STRING ? dry_find_scene(router->engine->game, node->text) : NULL;
    if (scene && !scene->is_hand) g_ptr_array_add(router->named_cards, scene);
    return true;
}

static bool is_in_action(const DryCode *action, const DryCode *code) {
    while (action && action != code) action = action->next;
    return action;
}

static bool runs_on_arrival(const DryScene *scene, const DryCode *code) {
    const DryScene *called = scene->call ? scene->call->scene : NULL;
    return is_in_action(scene->on_arrival, code) || is_in_action(scene->on_display, code) ||
           (called && is_in_action(called->on_arrival, code));
}

/* Adds what the register can hold on arriving at that scene, or anywhere if that is NULL. */
static void add_contents(Router *router, DryRegister which, const DryScene *at, GPtrArray *found) {
    DryEngine *engine = router->engine;
    if (which == DRY_JUMP_SCENE) {
        g_ptr_array_extend(found, engine->jumps, NULL, NULL);
    } else if (at && which == DRY_PRESENT_SCENE) {
        g_ptr_array_add(found, (gpointer)at);
    } else if (at && which == DRY_PREVIOUS_SCENE) {
        g_ptr_array_extend(found, facts_of(engine, at)->sources, NULL, NULL);
    } else if (at && which == DRY_PREVIOUS_TOP_SCENE) {
        add_top_scenes(engine, at, found);
    } else {
        if (which == DRY_LAST_PLAYED_CARD)
            g_ptr_array_extend(found, router->named_cards, NULL, NULL);
        for (int i = 0; i < engine->game->scene_count; i++) {
            DryScene *scene = engine->game->scenes[i];
            if (which == DRY_LAST_PLAYED_CARD ? scene->is_card
                                              : which != DRY_PREVIOUS_TOP_SCENE || scene->new_page)
                g_ptr_array_add(found, scene);
        }
    }
}

static void note_reading(Router *router, DryRegister which, const DryCode *code) {
    DryEngine *engine = router->engine;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    bool is_placed = code->scene && runs_on_arrival(code->scene, code);
    if (!is_placed) add_contents(router, which, NULL, found);
    for (int i = 0; is_placed && i < engine->game->scene_count; i++)
        if (runs_on_arrival(engine->game->scenes[i], code))
            add_contents(router, which, engine->game->scenes[i], found);
    engine->is_kept[which] = true;
    if (!engine->can_hold[which])
        engine->can_hold[which] = arena_alloc(engine->ast->arena, (size_t)engine->scene_count);
    for (guint i = 0; i < found->len; i++)
        engine->can_hold[which][((const DryScene *)found->pdata[i])->index] = true;
    /* What is put in a hand can be played from it. */
    if (dry_mentions(code, "currentHands") && which != DRY_LAST_PLAYED_CARD)
        g_ptr_array_extend(router->named_cards, found, NULL, NULL);
}

static void note_readings(Router *router) {
    static const char *const PROPERTIES[DRY_SCENE_REGISTERS] = {
        "sceneId", "prevSceneId", "prevTopSceneId", "jumpSceneId", "lastPlayedCard"};
    for (DryRegister which = 0; which < DRY_SCENE_REGISTERS; which++)
        for (const DryCode *code = router->engine->game->code; code; code = code->next_in_game)
            if (dry_mentions(code, PROPERTIES[which])) note_reading(router, which, code);
}

/* Machinery. */

static void open_from_page(DryEngine *engine, const DryScene *scene, GPtrArray *worklist) {
    DrySceneFacts *facts = scene ? facts_of(engine, scene) : NULL;
    if (!facts || facts->is_played || facts->is_machinery) return;
    facts->is_machinery = true;
    g_ptr_array_add(worklist, (gpointer)scene);
}

/* The page's buttons open special scenes, such as a library, and its tabs open their sections. */
static void mark_pages(DryEngine *engine) {
    const DryGame *game = engine->game;
    g_autoptr(GPtrArray) worklist = g_ptr_array_new();
    for (int i = 0; i < game->scene_count; i++) {
        const char *id = game->scenes[i]->id;
        g_autofree char *file_id = g_strndup(id, strcspn(id, "."));
        const DryScene *file = dry_find_scene(game, file_id);
        if (game->scenes[i]->is_special ||
            (file && file->is_special && !facts_of(engine, file)->is_played))
            open_from_page(engine, game->scenes[i], worklist);
    }
    while (worklist->len) {
        const DryScene *scene = g_ptr_array_steal_index_fast(worklist, worklist->len - 1);
        const GPtrArray *entries = dry_entries(engine, scene);
        for (guint i = 0; i < entries->len; i++)
            open_from_page(engine, ((const DryMenuEntry *)entries->pdata[i])->scene, worklist);
        for (const DryTarget *clause = scene->go_to; clause; clause = clause->next)
            open_from_page(engine, clause->scene, worklist);
        if (scene->set_jump) open_from_page(engine, scene->set_jump->scene, worklist);
    }
}

/* Every file makes a scene, even one that holds only sections, with at most a title above them. */
static bool is_only_a_heading(const DryScene *scene) {
    return !strchr(scene->id, '.') && !scene->text && !scene->options &&
           !(scene->tags && *scene->tags) && !scene->on_arrival && !scene->on_display &&
           !scene->on_departure && !scene->call && !scene->go_to && !scene->go_to_ref &&
           !scene->achievement && !scene->check_quality && !scene->game_over.is_given;
}

void dry_find_routes(DryEngine *engine) {
    g_autoptr(GPtrArray) worklist = g_ptr_array_new();
    g_autoptr(GPtrArray) remembering = g_ptr_array_new();
    g_autoptr(GPtrArray) named_cards = g_ptr_array_new();
    Router router = {engine, worklist, remembering, named_cards};
    g_hash_table_remove_all(engine->links);
    g_ptr_array_set_size(engine->jumps, 0);
    for (int i = 0; i < engine->scene_count; i++) {
        DrySceneFacts *facts = &engine->facts[i];
        facts->is_played = facts->is_restored = facts->is_machinery = false;
        g_ptr_array_set_size(facts->sources, 0);
    }
    for (const DryCode *code = engine->game->code; code && !engine->js; code = code->next_in_game)
        if (dry_mentions(code, "currentHands")) js_walk(code->body, note_named_card, &router);
    reach(&router, engine->game->first);
    reach(&router, engine->start);
    follow_links(&router);
    if (!engine->js) note_readings(&router);
    mark_pages(engine);
    for (int i = 0; i < engine->scene_count; i++) {
        DrySceneFacts *facts = &engine->facts[i];
        facts->is_machinery = !facts->is_played && (facts->is_machinery || facts->callers ||
                                                    is_only_a_heading(facts->scene));
    }
}
