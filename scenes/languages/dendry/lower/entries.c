/* Settles all that can be known of a menu before play: which scenes its options and tags bring in,
 * their priorities and frequencies, and the order in which they stand. */
#include "scenes/languages/dendry/lower/lowering.h"

#include <string.h>

enum { USUAL_PRIORITY = 1, USUAL_FREQUENCY = 100 };

static const char *id_of(const DryTarget *target) {
    static const char *const NAMES[] = {[DRY_TO_PREVIOUS] = "prevScene",
                                        [DRY_TO_PREVIOUS_TOP] = "prevTopScene",
                                        [DRY_TO_JUMP] = "jumpScene",
                                        [DRY_TO_BEFORE_SPECIAL] = "backSpecialScene",
                                        [DRY_TO_RETURN] = "returnScene"};
    if (target->scene) return target->scene->id;
    return target->kind <= DRY_TO_RETURN ? NAMES[target->kind] : target->name;
}

/* An order or priority of 0 counts as absent. */
static double first_not_zero(DryNumber own, DryNumber scenes, double usual) {
    if (own.is_given && own.value != 0) return own.value;
    return scenes.is_given && scenes.value != 0 ? scenes.value : usual;
}

static void add_entry(DryEngine *engine, GPtrArray *entries, const DryOption *option,
                      const DryTarget *target) {
    static const DryEntry NOTHING;
    const DryScene *scene = target->scene;
    const DryEntry *own = &option->entry, *scenes = scene ? &scene->entry : &NOTHING;
    DryNumber frequency = own->frequency.is_given ? own->frequency : scenes->frequency;
    DryMenuEntry *entry = ARENA_NEW(engine->ast->arena, DryMenuEntry);
    *entry =
        (DryMenuEntry){.option = option,
                       .target = target,
                       .scene = scene,
                       .id = id_of(target),
                       .order = first_not_zero(own->order, scenes->order, 0),
                       .priority = first_not_zero(own->priority, scenes->priority, USUAL_PRIORITY),
                       .frequency = frequency.is_given ? frequency.value : USUAL_FREQUENCY,
                       .position = (int)entries->len};
    g_ptr_array_add(entries, entry);
}

static void add_option(DryEngine *engine, GPtrArray *entries, const DryOption *option) {
    if (!option->tag) {
        add_entry(engine, entries, option, option->target);
        return;
    }
    const GPtrArray *scenes = g_hash_table_lookup(engine->tagged, option->tag);
    for (guint i = 0; scenes && i < scenes->len; i++) {
        DryTarget *target = ARENA_NEW(engine->ast->arena, DryTarget);
        *target = (DryTarget){DRY_TO_SCENE, scenes->pdata[i], .place = option->place};
        add_entry(engine, entries, option, target);
    }
}

/* Of the options that bring in one scene, the last that names it counts, or else the first tag. */
static bool replaces(const DryMenuEntry *rival, const DryMenuEntry *entry) {
    if (!rival->option->tag) return entry->option->tag || rival->position > entry->position;
    return entry->option->tag && rival->position < entry->position;
}

/* Gives a copy that stands where the scene first comes in, or NULL if it is always replaced. */
static DryMenuEntry *settle_rivals(DryEngine *engine, const DryMenuEntry *entry,
                                   const GPtrArray *alike) {
    DryMenuEntry *settled = ARENA_NEW(engine->ast->arena, DryMenuEntry);
    *settled = *entry;
    for (guint i = 0; i < alike->len; i++) {
        const DryMenuEntry *rival = alike->pdata[i];
        bool is_always_there = !rival->option->entry.view_if;
        if (is_always_there) settled->position = MIN(settled->position, rival->position);
        if (!replaces(rival, entry)) continue;
        if (is_always_there) return NULL;
        if (!settled->rivals) settled->rivals = dry_list(engine);
        g_ptr_array_add(settled->rivals, (gpointer)rival->option);
    }
    return settled;
}

/* The engine keeps a menu in a JavaScript object, which lists keys that are integers first. */
static guint64 rank_as_key(const char *id) {
    guint64 number;
    bool is_index = (id[0] != '0' || !id[1]) &&
                    g_ascii_string_to_unsigned(id, 10, 0, G_MAXUINT32 - 1, &number, NULL);
    return is_index ? number : G_MAXUINT64;
}

static int by_priority(gconstpointer a, gconstpointer b) {
    const DryMenuEntry *left = *(DryMenuEntry *const *)a, *right = *(DryMenuEntry *const *)b;
    if (left->priority != right->priority) return left->priority > right->priority ? -1 : 1;
    guint64 left_rank = rank_as_key(left->id), right_rank = rank_as_key(right->id);
    if (left_rank != right_rank) return left_rank < right_rank ? -1 : 1;
    return left->position - right->position;
}

static int by_order(gconstpointer a, gconstpointer b) {
    const DryMenuEntry *left = *(DryMenuEntry *const *)a, *right = *(DryMenuEntry *const *)b;
    return left->order == right->order ? by_priority(a, b) : left->order < right->order ? -1 : 1;
}

const GPtrArray *dry_entries(DryEngine *engine, const DryScene *scene) {
    DrySceneFacts *facts = facts_of(engine, scene);
    if (facts->entries) return facts->entries;
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    for (const DryOption *option = scene->options; option; option = option->next)
        add_option(engine, written, option);
    g_autoptr(GHashTable) by_id =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < written->len; i++) {
        DryMenuEntry *entry = written->pdata[i];
        GPtrArray *alike = g_hash_table_lookup(by_id, entry->id);
        if (!alike) g_hash_table_insert(by_id, (gpointer)entry->id, alike = g_ptr_array_new());
        g_ptr_array_add(alike, entry);
    }
    GPtrArray *entries = facts->entries = dry_list(engine);
    for (guint i = 0; i < written->len; i++) {
        DryMenuEntry *entry = written->pdata[i];
        entry = settle_rivals(engine, entry, g_hash_table_lookup(by_id, entry->id));
        if (entry) g_ptr_array_add(entries, entry);
    }
    g_ptr_array_sort(entries, by_priority);
    for (guint i = 1; i < entries->len; i++) {
        DryMenuEntry *above = entries->pdata[i - 1], *entry = entries->pdata[i];
        entry->level = above->level + (entry->priority != above->priority);
    }
    g_ptr_array_sort(entries, by_order);
    return entries;
}

static bool is_always_viewable(const DryMenuEntry *entry) {
    const DryScene *scene = entry->scene;
    return !entry->option->entry.view_if && !entry->rivals &&
           !(scene &&
             (scene->entry.view_if || scene->max_visits.is_given || scene->max_visits_var));
}

static bool is_always_enabled(const DryMenuEntry *entry) {
    return !entry->option->entry.choose_if && !(entry->scene && entry->scene->entry.choose_if);
}

bool dry_menu_is_never_empty(DryEngine *engine, const DryScene *scene) {
    const GPtrArray *entries = dry_entries(engine, scene);
    int sure = INT_MAX, doubtful = INT_MAX; /* the highest levels that have such an entry */
    for (guint i = 0; i < entries->len; i++) {
        const DryMenuEntry *entry = entries->pdata[i];
        if (!is_always_enabled(entry))
            doubtful = MIN(doubtful, entry->level);
        else if (is_always_viewable(entry))
            sure = MIN(sure, entry->level);
    }
    /* A disabled entry can hide lower levels, and take the room of its own. */
    return sure != INT_MAX && (scene->max_choices.is_given ? sure < doubtful : sure <= doubtful);
}
