/* Works out which of a menu's entries are shown and enabled. The answer is a plain test for each
 * entry, so that `why` can quote the author's conditions. Priorities come down to one number, the
 * lowest level shown, and max-choices to a selection sort of random keys. */
#include "scenes/languages/dendry/lower/lowering.h"

#include <math.h>

/* Keys that no draw gives: of an entry whose frequency is 0, one not in the draw, and one kept. */
static const double KEY_LAST = 1e300, KEY_ABSENT = 2e300, KEY_KEPT = 3e300;

typedef struct {
    DryEngine *engine;
    const DryScene *scene;
    DrySelection selection; /* until the levels are settled, `shown` says only what is viewable */
    int levels;
    double fewest, most; /* `most` is infinite if the menu is never thinned */
    Variable *lowest;    /* the lowest level that is shown */
} Selector;

static const DryMenuEntry *entry_at(const Selector *s, guint i) {
    return s->selection.entries->pdata[i];
}

static Expr *has_visits_left(DryEngine *engine, StmtList *block, const DryScene *scene,
                             Expr *needed) {
    Ast *ast = engine->ast;
    const Variable *visits = dry_visits(engine, scene);
    Expr *test = NULL;
    DryNumber most = scene->max_visits;
    if (most.is_given)
        test = tree_meaning(ast, dry_compare(engine, visits, EXPR_LESS, most.value, most.place),
                            "%s is within its max-visits of %g", scene->id, most.value);
    const DryCode *code = scene->max_visits_var;
    StmtList steps = {0};
    Expr *limit = code ? js_value(engine->js, &steps, code) : NULL;
    if (!limit) return test;
    Place place = code->place;
    Expr *is_spent = tree_operate(ast, EXPR_AT_LEAST, tree_variable(ast, visits, place),
                                  tree_js(ast, JS_TO_NUMBER, limit, NULL, place), place);
    if (steps.first || !code->is_logic) {
        Variable *answer = dry_own_variable(engine, place, "the answer %d", ++engine->serial);
        tree_set(ast, &steps, answer, is_spent, place);
        dry_when(engine, block, dry_both(engine, needed, test), steps, place);
        is_spent = tree_variable(ast, answer, place);
    }
    tree_meaning(ast, is_spent, "%s has reached its max-visits-var", scene->id);
    return dry_both(engine, test, dry_not(engine, is_spent, place));
}

Expr *dry_is_viewable(DryEngine *engine, StmtList *block, const DryScene *scene, Expr *needed) {
    Expr *has_visits = has_visits_left(engine, block, scene, needed);
    return dry_both(
        engine, has_visits,
        dry_test(engine, block, scene->entry.view_if, true, dry_both(engine, needed, has_visits)));
}

static void find_viewable(Selector *s, StmtList *block) {
    DryEngine *engine = s->engine;
    g_autoptr(GHashTable) views = g_hash_table_new(NULL, NULL);
    for (DryOption *option = s->scene->options; option; option = option->next)
        g_hash_table_insert(views, option,
                            dry_test(engine, block, option->entry.view_if, true, NULL));
    for (guint i = 0; i < s->selection.entries->len; i++) {
        const DryMenuEntry *entry = entry_at(s, i);
        Expr *test = g_hash_table_lookup(views, entry->option);
        for (guint j = 0; entry->rivals && j < entry->rivals->len; j++)
            test = dry_both(engine, test,
                            dry_not(engine, g_hash_table_lookup(views, entry->rivals->pdata[j]),
                                    entry->option->place));
        if (entry->scene)
            test = dry_both(engine, test, dry_is_viewable(engine, block, entry->scene, test));
        s->selection.shown[i] = test;
        s->levels = MAX(s->levels, entry->level + 1);
    }
}

static Expr *least_of(Ast *ast, Variable **keys, guint count, Place place) {
    if (count == 1) return tree_variable(ast, keys[0], place);
    return tree_call(ast, "Min", place, least_of(ast, keys, count / 2, place),
                     least_of(ast, keys + count / 2, count - count / 2, place), NULL);
}

/* Keeps the entry with the least key, and the first of those that tie, while there is room. Each
 * of `turns`, if there are any, gets the number of entries that were kept before its own. Gives the
 * test that some entry was left out. */
static Expr *keep_least(Selector *s, StmtList *block, const GPtrArray *keys,
                        const GPtrArray *turns) {
    DryEngine *engine = s->engine;
    Ast *ast = engine->ast;
    Place place = s->scene->max_choices.place;
    const Variable *least = dry_own_variable(engine, place, "the least key for max-choices");
    g_autofree char *label = g_strdup_printf("thinning %d", ++engine->serial);
    tree_label(ast, block, label, place);
    tree_set(ast, block, least, least_of(ast, (Variable **)keys->pdata, keys->len, place), place);
    StmtList round = {0};
    for (guint i = 0; i < keys->len; i++) {
        StmtList kept = {0};
        dry_set(engine, &kept, keys->pdata[i], KEY_KEPT, place);
        if (turns->len)
            tree_set(ast, &kept, turns->pdata[i], tree_variable(ast, s->selection.count, place),
                     place);
        dry_add(engine, &kept, s->selection.count, 1, place);
        tree_jump(ast, &kept, NULL, label, place);
        Expr *is_least = tree_operate(ast, EXPR_EQUAL, tree_variable(ast, keys->pdata[i], place),
                                      tree_variable(ast, least, place), place);
        dry_when(engine, &round, tree_meaning(ast, is_least, "it wins the draw for max-choices"),
                 kept, place);
    }
    Expr *goes_on = dry_both(engine, dry_compare(engine, least, EXPR_LESS, KEY_ABSENT, place),
                             dry_compare(engine, s->selection.count, EXPR_LESS, s->most, place));
    dry_when(engine, block, tree_meaning(ast, goes_on, "max-choices leaves room"), round, place);
    return dry_compare(engine, least, EXPR_LESS, KEY_ABSENT, place);
}

/* The engine sorts a level by its keys only if it must leave some entry out. Its last sort, by
 * `order`, is stable, so entries of one order and one level then stand as they were drawn. */
static void find_positions(Selector *s, StmtList *block, int level, const GPtrArray *turns,
                           Expr *is_thinned) {
    Ast *ast = s->engine->ast;
    Place place = s->scene->max_choices.place;
    guint count = s->selection.entries->len, first_alike = 0, member = 0;
    StmtList usual = {0};
    for (guint i = 0; i < count; i++) {
        const DryMenuEntry *entry = entry_at(s, i), *first = entry_at(s, first_alike);
        if (entry->level != first->level || entry->order != first->order) first_alike = i;
        if (entry->level != level) continue;
        const Variable *turn = turns->pdata[member++];
        dry_set(s->engine, &usual, turn, i, place);
        s->selection.positions[i] =
            tree_operate(ast, EXPR_ADD, tree_variable(ast, turn, place),
                         tree_number(ast, (double)first_alike * count, place), place);
    }
    dry_when(s->engine, block, dry_not(s->engine, is_thinned, place), usual, place);
}

static void thin_level(Selector *s, StmtList *block, int level) {
    DryEngine *engine = s->engine;
    Ast *ast = engine->ast;
    Place place = s->scene->max_choices.place;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) turns = g_ptr_array_new();
    for (guint i = 0; i < s->selection.entries->len; i++) {
        const DryMenuEntry *entry = entry_at(s, i);
        if (entry->level != level) continue;
        Variable *key =
            dry_own_variable(engine, place, "the key of entry %u in %s", i + 1, s->scene->id);
        g_ptr_array_add(keys, key);
        if (s->selection.positions)
            g_ptr_array_add(turns, dry_own_variable(engine, place, "the turn of entry %u in %s",
                                                    i + 1, s->scene->id));
        Expr *draw = entry->frequency == 0
                         ? tree_number(ast, KEY_LAST, place)
                         : tree_operate(ast, EXPR_DIVIDE, dry_fraction(engine, place),
                                        tree_number(ast, entry->frequency, place), place);
        StmtList drawn = {0};
        tree_set(ast, &drawn, key, draw, place);
        dry_set(engine, block, key, KEY_ABSENT, place);
        dry_when(engine, block, s->selection.shown[i], drawn, place);
        Expr *is_kept = tree_meaning(ast, dry_compare(engine, key, EXPR_EQUAL, KEY_KEPT, place),
                                     "it is among the %g that max-choices keeps", s->most);
        s->selection.shown[i] = dry_both(engine, s->selection.shown[i], is_kept);
    }
    Expr *is_thinned = keep_least(s, block, keys, turns);
    if (s->selection.positions) find_positions(s, block, level, turns, is_thinned);
}

/* Adds what the level needs, and gives the test that the menu has enough entries with it. */
static Expr *take_level(Selector *s, StmtList *block, int level) {
    DryEngine *engine = s->engine;
    Place place = s->scene->place;
    const Variable *count = s->selection.count;
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (guint i = 0; i < s->selection.entries->len; i++)
        if (entry_at(s, i)->level == level) g_ptr_array_add(members, s->selection.shown[i]);
    if (!count) return dry_any(engine, members, place);
    if (isfinite(s->most)) thin_level(s, block, level);
    for (guint i = 0; !isfinite(s->most) && i < members->len; i++) {
        StmtList counted = {0};
        dry_add(engine, &counted, count, 1, place);
        dry_when(engine, block, members->pdata[i], counted, place);
    }
    return tree_meaning(engine->ast, dry_compare(engine, count, EXPR_AT_LEAST, s->fewest, place),
                        "the higher priorities fill the menu");
}

static Expr *level_is_shown(const Selector *s, int level) {
    if (!level) return NULL;
    return tree_meaning(s->engine->ast,
                        dry_compare(s->engine, s->lowest, EXPR_AT_LEAST, level, s->scene->place),
                        s->fewest > 1 ? "higher priorities leave %s short of its min-choices"
                                      : "nothing of a higher priority is open in %s",
                        s->scene->id);
}

static void settle_levels(Selector *s, StmtList *block) {
    DryEngine *engine = s->engine;
    Place place = s->scene->place;
    if (s->levels > 1) {
        s->lowest = dry_own_variable(engine, place, "the priorities hidden in %s", s->scene->id);
        dry_set(engine, block, s->lowest, 0, place);
    }
    if (s->selection.count) dry_set(engine, block, s->selection.count, 0, place);
    for (int level = 0; level < s->levels; level++) {
        StmtList taken = {0}, lower = {0};
        Expr *is_enough = take_level(s, &taken, level);
        if (level + 1 < s->levels && is_enough) {
            dry_set(engine, &lower, s->lowest, level + 1, place);
            dry_when(engine, &taken, dry_not(engine, is_enough, place), lower, place);
        }
        dry_when(engine, block, level_is_shown(s, level), taken, place);
    }
}

static void find_enabled(Selector *s, StmtList *block) {
    DryEngine *engine = s->engine;
    for (guint i = 0; i < s->selection.entries->len; i++) {
        const DryMenuEntry *entry = entry_at(s, i);
        Expr *shown = dry_both(engine, level_is_shown(s, entry->level), s->selection.shown[i]);
        Expr *own = dry_test(engine, block, entry->option->entry.choose_if, true, shown);
        const DryCode *scenes = entry->scene ? entry->scene->entry.choose_if : NULL;
        s->selection.shown[i] = shown;
        s->selection.enabled[i] = dry_both(
            engine, own, dry_test(engine, block, scenes, true, dry_both(engine, shown, own)));
    }
}

DrySelection dry_select(DryEngine *engine, StmtList *block, const DryScene *scene, bool counts) {
    Ast *ast = engine->ast;
    DrySceneFacts *facts = facts_of(engine, scene);
    const GPtrArray *entries = dry_entries(engine, scene);
    if (facts->is_being_built) {
        diagnose_error(ast->diagnostics, scene->place,
                       "a condition in the menu of \"%s\" asks for that same menu", scene->id);
        entries = dry_list(engine);
    }
    double most = scene->max_choices.value;
    size_t size = (entries->len + 1) * sizeof(Expr *);
    Selector s = {
        engine,
        scene,
        {entries, arena_alloc(ast->arena, size), arena_alloc(ast->arena, size), NULL, NULL},
        .fewest = MAX(scene->min_choices.value, 1),
        .most = most >= 1 && most < entries->len ? most : INFINITY};
    if (scene->options && most >= 1 && most < s.fewest)
        tree_fault(ast, block, "the engine crashes, since max-choices is less than min-choices",
                   scene->max_choices.place);
    if (counts || s.fewest > 1 || isfinite(s.most))
        s.selection.count = dry_own_variable(engine, scene->place, "the entries in %s", scene->id);
    if (!entries->len) return s.selection;
    if (ast->takes_first && isfinite(s.most)) s.selection.positions = arena_alloc(ast->arena, size);
    facts->is_being_built = true;
    find_viewable(&s, block);
    settle_levels(&s, block);
    find_enabled(&s, block);
    facts->is_being_built = false;
    return s.selection;
}

Expr *dry_any_is_enabled(DryEngine *engine, const DrySelection *selection, Place place) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    bool can_disable = false;
    for (guint i = 0; i < selection->entries->len; i++) {
        g_ptr_array_add(tests, dry_both(engine, selection->shown[i], selection->enabled[i]));
        can_disable |= selection->enabled[i] != NULL;
    }
    if (can_disable || !selection->count) return dry_any(engine, tests, place);
    return tree_meaning(engine->ast, dry_compare(engine, selection->count, EXPR_GREATER, 0, place),
                        "the menu has an entry");
}
