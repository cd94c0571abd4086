/* The driver of ink's back end. It declares the story's scenes, globals and externals in the
 * AST. When the compiler calls back, it enters the passages and responses in the catalog and
 * runs the passes of steps.h in order. */
#include "scenes/languages/ink/lower/lower.h"

#include "scenes/languages/ink/lower/picking.h"
#include "scenes/compiler/names.h"
#include "scenes/languages/ink/lower/clauses.h"
#include "scenes/languages/ink/lower/list_items.h"
#include "scenes/languages/ink/lower/list_order.h"
#include "scenes/languages/ink/lower/list_sharing.h"
#include "scenes/languages/ink/lower/safe_exit.h"
#include "scenes/languages/ink/lower/signals.h"
#include "scenes/languages/ink/lower/effects.h"

#define OPENING "(opening)"

void ink_lowering_error(Lowering *l, const InkObject *object, const char *message) {
    if (!l->has_failed)
        diagnose_error(l->ast->diagnostics, object->place, "%s, at %s", message,
                       ink_path(l->story, object));
    l->has_failed = true;
}

static const InkContainer *holder_of(const InkObject *object) {
    return object->kind == INK_CONTAINER ? object->container : object->parent;
}

const InkContainer *ink_scene_of(const Lowering *l, const InkObject *object) {
    const InkContainer *scene = holder_of(object)->scene;
    if (!scene) return l->story->root;
    return l->scripts[scene->id] ? scene : NULL;
}

const char *ink_where(const Lowering *l, const InkObject *object) {
    const char *name = ink_scene_name(l->story, holder_of(object));
    return name ? name : OPENING;
}

static bool opening_has_content(const Lowering *l) {
    INK_EACH_OBJECT(l->story, object) {
        if (!object->parent->scene && (l->names.passages[object->id] || object->kind == INK_CHOICE))
            return true;
    }
    return false;
}

static bool is_scheduled(Lowering *l, const Script *script) {
    for (const SceneEntry *entry = l->ast->manifest->scenes; entry; entry = entry->next)
        if (g_str_equal(ast_name(l->ast, entry->name.text, NOWHERE).key, script->name.key))
            return entry->in_deck != STATED_NO;
    return false;
}

/* ink tells Cave from cave, and scripts' keys do not, so the later of two gets a key of its own. */
static void declare_scene(Lowering *l, const InkContainer *container, GHashTable *keys) {
    Script *script = l->scripts[container->id] =
        ast_script(l->ast, ink_where(l, container->object), ROLE_PART, container->object->place);
    script->has_own_code = script->reach_is_checked = true;
    if (container->parent) script->noun = container->role == INK_ROLE_KNOT ? "knot" : "stitch";
    if (!g_hash_table_add(keys, (gpointer)script->name.key))
        script->name.key = arena_printf(l->ast->arena, "%s\n", script->name.text);
    if (g_str_equal(script->name.text, INK_DECK_CALLS)) {
        script->kind = SCRIPT_CODE;
        script->noun = NULL;
        l->ast->before_draw = script;
    }
    if (!is_scheduled(l, script)) return;
    script->role = ROLE_ENTRY;
    l->has_deck = true;
}

static void declare_scenes(Lowering *l) {
    const InkStory *story = l->story;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Script *script = l->ast->scripts; script; script = script->next)
        g_hash_table_add(keys, (gpointer)script->name.key);
    for (int32_t i = 0; i < story->container_count; i++) {
        const InkContainer *container = story->containers[i];
        if (container->role == INK_ROLE_ROOT || container->role == INK_ROLE_KNOT ||
            container->role == INK_ROLE_STITCH)
            declare_scene(l, container, keys);
    }
    Script *opening = l->scripts[story->root->id];
    const Manifest *manifest = l->ast->manifest;
    if (manifest->host.next.text && !manifest->start.text) opening->role = ROLE_GAME_START;
    if (manifest->host.next.text) l->has_deck = true;
    if (!l->has_deck) opening->role = ROLE_ENTRY;
    if (!opening_has_content(l)) opening->kind = SCRIPT_CODE;
    l->ast->runs_by_choices = !l->has_deck;
}

static void declare_globals(Lowering *l) {
    for (int32_t i = 0; i < l->story->global_count; i++) {
        const InkGlobal *global = l->story->globals[i];
        const InkObject *assignment = global->declaration;
        l->variables[i] = ast_variable(l->ast, global->name, assignment->place);
        l->variables[i]->tracked = assignment->index > 0 && (assignment[-1].kind == INK_INT ||
                                                             assignment[-1].kind == INK_FLOAT);
        if (!l->variables[i]->tracked) continue;
        bool is_float = l->variables[i]->is_fractional = assignment[-1].kind == INK_FLOAT;
        l->variables[i]->own_start =
            is_float ? arena_strdup(l->arena, g_ascii_formatd((char[G_ASCII_DTOSTR_BUF_SIZE]){0},
                                                              G_ASCII_DTOSTR_BUF_SIZE, "%.7g",
                                                              (double)assignment[-1].real))
                     : arena_printf(l->arena, "%d", assignment[-1].integer);
    }
}

/* Makes an assumption of each EXTERNAL function whose result the story uses. One with an ink
 * fallback runs the fallback, unless the user has given an assumption of that name. */
static void declare_externals(Lowering *l) {
    INK_EACH_OBJECT(l->story, object) {
        const InkExternal *external = object->external;
        if (object->kind != INK_EXTERNAL || l->assumed[external->id]) continue;
        if (object->index + 1 < object->parent->count && object[1].kind == INK_POP) continue;
        bool has_effect = ink_call_effect(l->ast, object);
        if (has_effect && !ink_effect_lacks_answer(l->ast, object)) continue;
        g_autofree char *key = assumption_key(external->name);
        if (has_effect || !external->fallback ||
            g_hash_table_contains(l->ast->assumption_names, key))
            l->assumed[external->id] =
                ast_assumption(l->ast, external->name, "0", ASSUME_PER_READ, object->place);
    }
}

static bool declare_lists(Lowering *l) {
    for (int32_t i = 0; i < l->story->list_count; i++) {
        const InkListDefinition *list = &l->story->lists[i];
        ink_declare_list(l->operations, list->name);
        for (const InkItem *item = list->items; item < list->items + list->count; item++)
            ink_declare_item(l->operations, list->name, item->name, item->value);
    }
    bool is_ordered = !l->ast->options->plays_simpler_ink && ink_list_order_matters(l);
    l->compiler->builder->program->needs_exact_ink |= is_ordered;
    if (ink_seal_lists(l->operations) && (!is_ordered || ink_keep_list_order(l->operations)))
        return true;
    diagnose_error(l->ast->diagnostics, l->story->root->object->place,
                   "the story has too many lists");
    return false;
}

/* ink's compiler lets a global start with nothing but a constant. */
static void start_globals(Lowering *l) {
    const InkContainer *declarations = l->story->declarations;
    for (int32_t i = 0; i < l->story->global_count; i++) {
        Definition *definition = symbols_find(&l->compiler->symbols, l->variables[i]->name);
        l->globals[i] = ink_var(l, VAR_GLOBAL, &definition->slot, value_number(0));
        l->globals[i]->starts_shared = ink_facts(l, l->story->globals[i]->declaration)->is_shared;
    }
    Value value = value_number(0);
    for (int32_t i = 0; declarations && i < declarations->count; i++) {
        const InkObject *object = &declarations->content[i];
        const InkObject *end = ink_fixed_string(l, object, &value);
        if (end)
            i = end->index;
        else if (object->kind == INK_ASSIGN && object->global)
            l->globals[object->global->id]->start = value;
        else if (object->kind == INK_VARIABLE && object->global)
            value = l->globals[object->global->id]->start;
        else if (!ink_literal(l, object, &value) && object->kind != INK_EVAL_START &&
                 object->kind != INK_EVAL_END && object->kind != INK_END &&
                 object->kind != INK_DONE)
            ink_lowering_error(l, object, "a global variable must start with a constant");
    }
    for (int32_t i = 0; i < l->story->global_count; i++) {
        if (l->settings[i]) ink_literal(l, l->settings[i], &l->globals[i]->start);
        builder_start_with(l->compiler->builder, *l->globals[i]->home, l->globals[i]->start);
    }
}

static Item item_for(Lowering *l, const InkObject *object, Place place, const InkResponse *parent) {
    const InkContainer *scene = ink_scene_of(l, object);
    Item item = compiler_item(l->compiler, place);
    item.scene = scene ? l->containers[scene->id].script : -1;
    while (parent && parent->choice->flags & INK_IS_FALLBACK) parent = parent->parent;
    item.parent = parent ? ink_facts(l, parent->choice)->response : -1;
    return item;
}

static void catalog_variant(Lowering *l, const InkObject *object, const InkPassage *variant) {
    Item item = item_for(l, object, variant->place, variant->parent);
    item.id = arena_printf(l->arena, "%s#%s", ink_where(l, object), variant->id);
    item.kind = "variant";
    item.text = variant->text;
    item.words = variant->words;
    item.line_id = variant->line_id;
    ink_facts(l, object)->variant = builder_item(l->compiler->builder, ITEM_VARIANT, item);
}

static void catalog_object(Lowering *l, const InkObject *object) {
    if (l->names.variants[object->id])
        catalog_variant(l, object, &l->names.variants[object->id]->line);
    const InkResponse *response = l->names.responses[object->id];
    const InkPassage *passage = l->names.passages[object->id];
    if (passage) {
        Item item = item_for(l, object, passage->place, passage->parent);
        item.id = arena_printf(l->arena, "%s#%s", ink_where(l, object), passage->id);
        item.kind = "text";
        item.text = passage->text;
        item.words = passage->words;
        item.line_id = passage->line_id;
        ink_facts(l, object)->passage = builder_item(l->compiler->builder, ITEM_PASSAGE, item);
    }
    if (!response || object->flags & INK_IS_FALLBACK || !ink_scene_of(l, object)) return;
    Item item = item_for(l, object, object->place, response->parent);
    item.id = arena_printf(l->arena, "%s/%s", ink_where(l, object), response->id);
    item.kind = "response";
    item.text = response->label;
    item.words = response->words;
    item.line_id = response->line_id;
    ink_facts(l, object)->response = builder_item(l->compiler->builder, ITEM_RESPONSE, item);
}

static void catalog_content(Lowering *l) {
    g_autofree const InkObject **ordered = g_new0(const InkObject *, (gsize)l->story->object_count);
    INK_EACH_OBJECT(l->story, object) { ordered[ink_facts(l, object)->order] = object; }
    for (int32_t i = 0; i < l->story->object_count; i++)
        if (ordered[i]) catalog_object(l, ordered[i]);
}

/* Whether anything but the deck might begin one of the story's scenes. */
static bool others_begin_scenes(const Compiler *c) {
    const Manifest *manifest = c->manifest;
    bool others = manifest->start_hooks || manifest->season_hooks || manifest->year_hooks;
    others |= manifest->host.next.text != NULL;
    others |= c->ast->effects_lead || c->options->host_freedom == HOST_STARTS_ANYWHERE;
    for (guint i = 0; i < c->symbols.scripts->len; i++)
        others |= !((const ScriptInfo *)c->symbols.scripts->pdata[i])->tree->has_own_code;
    return others;
}

static void walk_scenes(Lowering *l) {
    const Catalog *catalog = l->compiler->builder->program->catalog;
    bool all = others_begin_scenes(l->compiler);
    for (int32_t i = 0; i < l->story->container_count; i++) {
        if (!l->scripts[i]) continue;
        const InkContainer *scene = l->story->containers[i];
        bool drawn =
            catalog_item(catalog, ITEM_SCENE, l->containers[i].script)->flags & ITEM_IN_DECK;
        if (drawn && scene != l->start && scene->count && ink_parameter_count(scene->content)) {
            diagnose_error(l->ast->diagnostics, scene->object->place,
                           "play cannot start at \"%s\", which takes arguments",
                           l->scripts[i]->name.text);
            diagnose_hint(l->ast->diagnostics, "give them, as in --start 'duel(\"Bo\", 2)', or "
                                               "start at a knot that diverts to it");
        }
        if (drawn || l->scripts[i] == l->ast->before_draw || all) ink_walk_from(l, scene);
    }
    ink_walk_all(l);
    ink_refuse_damage(l);
}

static void run_passes(Lowering *l) {
    Compiler *c = l->compiler;
    for (int32_t i = 0; i < l->story->container_count; i++)
        l->containers[i].script =
            l->scripts[i] ? names_find_script(c, l->scripts[i]->name, NULL)->index : -1;
    if (!declare_lists(l)) return;
    ink_gather_facts(l);
    ink_find_shared_lists(l);
    ink_find_messages(l);
    catalog_content(l);
    ink_declare_item_signals(l);
    ink_find_signals(l);
    if (c->notes) ink_note_conditions(l);
    start_globals(l);
    l->turn = ink_var(l, VAR_INTERNAL, NULL, value_number(0));
    l->onward = ink_var(l, VAR_INTERNAL, NULL, VALUE_VOID);
    l->flow = ink_frame(l, NULL, TEXT_PROSE);
    ink_start_host(l);
    walk_scenes(l);
    ink_name_places(l);
    if (l->has_failed) return;
    ink_find_predecessors(l);
    ink_find_fresh_choices(l);
    ink_find_endings(l);
    ink_find_safe_exits(l);
    ink_drop_line_steps(l);
    ink_find_live_temporaries(l);
    ink_infer_types(l);
    ink_find_gains(l);
    ink_find_lookaheads(l);
    ink_drop_unread(l);
    ink_fix_menus(l);
    ink_write(l);
}

static void clear_step(gpointer data) {
    g_slist_free(((InkStep *)data)->live);
    g_slist_free(((InkStep *)data)->predecessors);
}
static void clear_var(gpointer data) { g_slist_free(((Var *)data)->uses); }
static void clear_frame(gpointer data) {
    g_hash_table_unref(((Frame *)data)->temporaries);
    g_slist_free(((Frame *)data)->continuations);
}
static void clear_body(gpointer data) {
    g_hash_table_unref(((Body *)data)->homes);
    g_ptr_array_unref(((Body *)data)->callees);
}

#define ARRAY(arena, Type, count) (Type *)arena_alloc(arena, ((size_t)(count) + 1) * sizeof(Type))

static void emit_story(Compiler *c, void *context) {
    Lowering *l = context;
    if (c->diagnostics->errors) return;
    G_GNUC_UNUSED g_autoptr(GPtrArray) steps = l->steps =
        g_ptr_array_new_with_free_func(clear_step);
    G_GNUC_UNUSED g_autoptr(GPtrArray) vars = l->vars = g_ptr_array_new_with_free_func(clear_var);
    G_GNUC_UNUSED g_autoptr(GPtrArray) frames = l->frames =
        g_ptr_array_new_with_free_func(clear_frame);
    G_GNUC_UNUSED g_autoptr(GPtrArray) bodies = l->bodies =
        g_ptr_array_new_with_free_func(clear_body);
    G_GNUC_UNUSED g_autoptr(GPtrArray) entries = l->entries = g_ptr_array_new();
    G_GNUC_UNUSED g_autoptr(GPtrArray) waiting = l->waiting =
        g_ptr_array_new_with_free_func(g_free);
    G_GNUC_UNUSED g_autoptr(GArray) destinations = l->destinations =
        g_array_new(0, 0, sizeof(DivertValue));
    G_GNUC_UNUSED g_autoptr(GHashTable) places = l->places = g_hash_table_new(NULL, NULL);
    G_GNUC_UNUSED g_autoptr(GHashTable) join_points = l->join_points =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    G_GNUC_UNUSED g_autoptr(GArray) effect_scratch = l->effect_scratch =
        g_array_new(FALSE, FALSE, sizeof(Slot));
    l->compiler = c;
    l->is_fast = c->builder->fusing;
    l->objects = ARRAY(l->arena, ObjectFacts, l->story->object_count);
    l->containers = ARRAY(l->arena, ContainerFacts, l->story->container_count);
    l->globals = ARRAY(l->arena, Var *, l->story->global_count);
    l->operations = ink_operations_new(c->builder, l->story_seeds);
    run_passes(l);
    ink_operations_free(l->operations);
}

static StorySeeds story_seeds_of(const Ast *ast, const InkStory *story) {
    static const char *const kinds[] = {"ideal", "shipped", NULL};
    const YamlNode *random = yaml_member(ast->section, "random");
    if (random)
        return yaml_choice(random, kinds, ast->diagnostics) == 1 ? SEEDS_ALWAYS : SEEDS_NEVER;
    if (ast->options->ignores_story_seed) return SEEDS_NEVER;
    INK_EACH_OBJECT(story, object) {
        if (object->kind == INK_SEED_RANDOM) return SEEDS_ONCE_SET;
    }
    return SEEDS_NEVER;
}

void ink_lower(Ast *ast, const InkStory *story) {
    Arena *arena = ast->arena;
    Lowering *l = ARENA_NEW(arena, Lowering);
    *l = (Lowering){.ast = ast,
                    .story = story,
                    .names = ink_names(story),
                    .arena = arena,
                    .story_seeds = story_seeds_of(ast, story),
                    .scripts = ARRAY(arena, Script *, story->container_count),
                    .variables = ARRAY(arena, Variable *, story->global_count),
                    .settings = ARRAY(arena, const InkObject *, story->global_count),
                    .assumed = ARRAY(arena, const Expr *, story->external_count)};
    declare_scenes(l);
    declare_globals(l);
    declare_externals(l);
    ink_take_settings(l);
    ink_take_start(l);
    ast->emit = emit_story;
    ast->emit_context = l;
}
