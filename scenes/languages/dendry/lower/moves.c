/* Lowers the moves from one scene to the next: go-tos, checks and the remembered scenes. A move is
 * a jump to a script that is known at compile time, so a remembered scene becomes a test for each
 * scene that it can be. What the engine does on leaving a scene is written out at each exit. */
#include "scenes/languages/dendry/lower/lowering.h"

#include "scenes/languages/dendry/check/branches.h"

static const double USUAL_SCALER = 0.6, USUAL_INCREMENT = 0.1;

static void remember(DryEngine *engine, StmtList *block, DryRegister which, const DryScene *scene,
                     Place place) {
    if (engine->is_kept[which])
        dry_set(engine, block, dry_register(engine, which), scene->index + 1, place);
}

void dry_note_arrival(DryEngine *engine, StmtList *block, const DryScene *scene) {
    Place place = scene->place;
    remember(engine, block, DRY_PRESENT_SCENE, scene, place);
    if (scene->set_root && engine->roots->len > 1)
        dry_set(engine, block, dry_root_register(engine), scene->index + 1, place);
    if (scene->set_jump) {
        const DryScene *jump = scene->set_jump->scene;
        remember(engine, block, DRY_JUMP_SCENE,
                 jump ? jump : engine->facts[engine->scene_count - 1].scene, place);
    }
    const Variable *visits = dry_visits(engine, scene);
    if (!visits) return;
    Ast *ast = engine->ast;
    Expr *more = tree_operate(ast, EXPR_ADD, tree_variable(ast, visits, place),
                              tree_number(ast, 1, place), place);
    Expr *most = tree_number(ast, MAX(dry_most_visits(scene).value, 1), place);
    tree_set(ast, block, visits, tree_call(ast, "Min", place, more, most, NULL), place);
}

static void leave(DryEngine *engine, StmtList *block, const DryScene *to, Place place) {
    const DryScene *from = engine->present;
    remember(engine, block, DRY_PREVIOUS_SCENE, from, place);
    if (from->new_page) remember(engine, block, DRY_PREVIOUS_TOP_SCENE, from, place);
    if (to->is_special && engine->keeps_special) {
        const Variable *special = dry_special_register(engine);
        StmtList first = {0};
        dry_set(engine, &first, special, from->index + 1, place);
        Expr *is_first =
            tree_meaning(engine->ast, dry_compare(engine, special, EXPR_EQUAL, 0, place),
                         "no special scene is open");
        dry_when(engine, block, is_first, first, place);
    }
    if (from->on_departure)
        dry_act(engine, block, from->on_departure, (int)dry_entries(engine, from)->len + 1, from,
                "on-departure");
}

/* The name is the script's own, whose key tells apart ids that differ only in case. */
static void jump(DryEngine *engine, StmtList *block, const DryScene *to, const char *label,
                 Place place) {
    const Script *script = facts_of(engine, to)->script;
    /* Only a scene that is never reached can lead to one that has no script. */
    if (!script) {
        tree_stop(engine->ast, block, place);
        return;
    }
    Name name = script->name;
    name.place = place;
    tree_jump(engine->ast, block, NULL, label, place)->against = name;
}

void dry_move_to_scene(DryEngine *engine, StmtList *block, const DryScene *to, Place place) {
    leave(engine, block, to, place);
    jump(engine, block, to, NULL, place);
}

/* Goes back from a special scene, which skips on-arrival, `call` and the text. */
static void restore(DryEngine *engine, StmtList *block, const DryScene *to, Place place) {
    dry_set(engine, block, dry_special_register(engine), 0, place);
    leave(engine, block, to, place);
    dry_note_arrival(engine, block, to);
    jump(engine, block, to, facts_of(engine, to)->is_restored ? DRY_RESTORED_LABEL : NULL, place);
}

static const char *name_of(const DryTarget *target) {
    switch (target->kind) {
    case DRY_TO_PREVIOUS: return "prevScene";
    case DRY_TO_PREVIOUS_TOP: return "prevTopScene";
    case DRY_TO_JUMP: return "jumpScene";
    case DRY_TO_BEFORE_SPECIAL: return "backSpecialScene";
    default: return target->name;
    }
}

static Expr *stands_for(DryEngine *engine, const DryTarget *target, const DryScene *scene,
                        Place place) {
    if (target->kind == DRY_TO_QUALITY)
        return js_quality_is(engine->js, target->name, scene->id, place);
    const Variable *holder = target->kind == DRY_TO_BEFORE_SPECIAL ? dry_special_register(engine)
                             : target->kind == DRY_TO_JUMP ? dry_register(engine, DRY_JUMP_SCENE)
                             : target->kind == DRY_TO_PREVIOUS
                                 ? dry_register(engine, DRY_PREVIOUS_SCENE)
                                 : dry_register(engine, DRY_PREVIOUS_TOP_SCENE);
    return tree_meaning(engine->ast,
                        dry_compare(engine, holder, EXPR_EQUAL, scene->index + 1, place),
                        "%s is %s", name_of(target), scene->id);
}

/* The engine would follow a go-to-ref whose string is a name such as prevScene. */
static void refuse_reserved_names(DryEngine *engine, const DryTarget *target, Place place) {
    const char *const *strings = js_quality_strings(engine->js, target->name);
    for (DryTargetKind kind = DRY_TO_PREVIOUS; strings && kind <= DRY_TO_BEFORE_SPECIAL; kind++) {
        const char *name = name_of(&(DryTarget){.kind = kind});
        if (!g_strv_contains(strings, name)) continue;
        diagnose_error(engine->ast->diagnostics, place,
                       "go-to-ref cannot be followed where \"%s\" holds \"%s\"", target->name,
                       name);
        diagnose_hint(engine->ast->diagnostics, "write go-to: %s if %s = \"%s\"", name,
                      target->name, name);
    }
}

void dry_move(DryEngine *engine, StmtList *block, const DryTarget *target, Place place) {
    g_autoptr(GPtrArray) scenes = dry_destinations(engine, engine->present, target);
    if (target->kind == DRY_TO_SCENE || target->kind == DRY_TO_RETURN) {
        dry_move_to_scene(engine, block, scenes->pdata[0], place);
        return;
    }
    for (guint i = 0; i < scenes->len; i++) {
        StmtList there = {0};
        (target->kind == DRY_TO_BEFORE_SPECIAL ? restore : dry_move_to_scene)(
            engine, &there, scenes->pdata[i], place);
        dry_when(engine, block, stands_for(engine, target, scenes->pdata[i], place), there, place);
    }
    bool is_quality = target->kind == DRY_TO_QUALITY;
    if (is_quality) refuse_reserved_names(engine, target, place);
    g_autofree char *message = g_strdup_printf(
        is_quality ? "the engine crashes, since \"%s\" does not hold the full id of a scene"
                   : "the engine crashes, since %s is not set",
        name_of(target));
    tree_fault(engine->ast, block, message, place);
}

/* Counts the clauses that hold, picks a position among them, and counts down to it. */
void dry_lower_go_to(DryEngine *engine, StmtList *block, const DryTarget *clauses) {
    Ast *ast = engine->ast;
    Place place = clauses->place;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    int always = 0;
    for (const DryTarget *clause = clauses; clause; clause = clause->next) {
        g_ptr_array_add(tests, dry_test(engine, block, clause->condition, false, NULL));
        always += !clause->condition;
    }
    const Variable *pick = dry_own_variable(engine, place, "the pick among go-to clauses");
    if (clauses->next) {
        dry_set(engine, block, pick, always, place);
        for (guint i = 0; i < tests->len; i++) {
            if (!tests->pdata[i]) continue;
            StmtList counted = {0};
            dry_add(engine, &counted, pick, 1, place);
            dry_when(engine, block, tests->pdata[i], counted, place);
        }
        StmtList rolled = {0};
        dry_count_overlaps(ast, &rolled, clauses, (Expr *const *)tests->pdata);
        tree_set(ast, &rolled, pick,
                 engine->dice->pick(ast, tree_variable(ast, pick, place), place), place);
        Expr *several = tree_meaning(ast, dry_compare(engine, pick, EXPR_GREATER, 1, place),
                                     "several go-to clauses hold");
        dry_when(engine, block, always > 1 ? NULL : several, rolled, place);
    }
    guint i = 0;
    for (const DryTarget *clause = clauses; clause; clause = clause->next, i++) {
        StmtList holds = {0}, picked = {0};
        dry_move(engine, &picked, clause, clause->place);
        Expr *is_picked = tree_meaning(ast, dry_compare(engine, pick, EXPR_AT_MOST, 1, place),
                                       "it is picked among the go-to clauses that hold");
        dry_when(engine, &holds, clause->next ? is_picked : NULL, picked, clause->place);
        if (clause->next) dry_add(engine, &holds, pick, -1, clause->place);
        dry_when(engine, block, tests->pdata[i], holds, clause->place);
    }
}

/* A scaler or increment above 1 is a percentage. */
static double share_of(DryNumber given, double usual) {
    return given.value == 0 ? usual : given.value > 1 ? given.value / 100 : given.value;
}

/* A chance above 1 needs no cap, since the roll is below 1. */
static Expr *chance_of(DryEngine *engine, const DryScene *scene, Place place) {
    Ast *ast = engine->ast;
    Expr *quality = js_quality_number(engine->js, scene->check_quality, place);
    if (scene->broad_difficulty.value != 0) {
        Expr *ratio = tree_float(ast, FLOAT_DIVIDE, quality,
                                 tree_number(ast, scene->broad_difficulty.value, place), place);
        Expr *scaler = tree_number(ast, share_of(scene->difficulty_scaler, USUAL_SCALER), place);
        return tree_float(ast, FLOAT_MULTIPLY, scaler, ratio, place);
    }
    Expr *increment =
        tree_number(ast, share_of(scene->difficulty_increment, USUAL_INCREMENT), place);
    Expr *lead = tree_float(ast, FLOAT_SUBTRACT, quality,
                            tree_number(ast, scene->narrow_difficulty.value, place), place);
    Expr *chance =
        tree_float(ast, FLOAT_ADD, tree_float(ast, FLOAT_MULTIPLY, lead, increment, place),
                   tree_number(ast, 0.5, place), place);
    return tree_float(ast, FLOAT_MAX, chance, increment, place);
}

void dry_lower_check(DryEngine *engine, StmtList *block, const DryScene *scene) {
    Ast *ast = engine->ast;
    Place place = scene->check_success->place;
    Expr *passes = tree_operate(ast, EXPR_LESS, dry_fraction(engine, place),
                                chance_of(engine, scene, place), place);
    StmtList success = {0}, failure = {0};
    dry_move(engine, &success, scene->check_success, place);
    dry_move(engine, &failure, scene->check_failure, scene->check_failure->place);
    tree_if(ast, block, tree_meaning(ast, passes, "the check of %s succeeds", scene->check_quality),
            success.first, failure.first, place);
}
