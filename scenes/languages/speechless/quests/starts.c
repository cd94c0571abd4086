/* Finds the quests and tasks that nothing in the files activates. That is either a mistake or
 * the work of the game's map, so each gets a warning, and an assumption by which the user can
 * have the engine activate it. */
#include "scenes/languages/speechless/quests/schedule.h"

void starts_note(Schedule *q, Thing *thing) {
    const Thing *source = q->s->scope->data;
    if (!source) return;
    ThingPlan *plan = plan_of(q, source);
    plan->activates = g_slist_prepend(plan->activates, thing);
    plan_of(q, thing)->is_activated = true;
}

static void reach(Schedule *q, Thing *first) {
    GQueue due = G_QUEUE_INIT;
    g_queue_push_tail(&due, first);
    while (due.length) {
        ThingPlan *plan = plan_of(q, g_queue_pop_head(&due));
        if (plan->is_reached) continue;
        plan->is_reached = true;
        for (const GSList *link = plan->activates; link; link = link->next)
            g_queue_push_tail(&due, link->data);
    }
}

static void add_assumed_start(Schedule *q, StmtList *out, Thing *thing) {
    /* A storyline that does not even start itself is driven by the engine. */
    bool is_usual = !thing_within(thing, THING_STORYLINE)->on_activate;
    Ast *ast = q->ast;
    g_autofree char *name = g_strdup_printf("(activate '%s)", thing->path);
    diagnose_warning(ast->diagnostics, thing->place, "nothing activates the %s \"%s\"%s",
                     thing_noun(thing), thing->name,
                     is_usual ? ", so the engine is assumed to" : "");
    if (is_usual)
        diagnose_hint(ast->diagnostics, "if it does not, assume \"%s\": false", name);
    else
        diagnose_hint(ast->diagnostics, "if the engine does, assume \"%s\": true", name);

    const Variable *done = schedule_variable(q, "the engine has activated %s", thing->path);
    StmtList starting = {0};
    schedule_set(q, &starting, done, 1);
    change_add(q, &starting, CHANGE_ACTIVATE, thing, thing->place);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_ptr_array_add(tests, schedule_not(q, schedule_read(q, done)));
    if (thing->kind != THING_QUEST)
        g_ptr_array_add(tests, state_is(q, thing->parent, STATE_ACTIVE));
    g_ptr_array_add(tests, ast_assumption(ast, name, is_usual ? "Chance(1)" : "Chance(0)",
                                          ASSUME_PER_GAME, thing->place));
    schedule_when(q, out, schedule_join(q, EXPR_AND, tests), starting);
    reach(q, thing);
}

static void check_offered(Schedule *q, const Thing *thing) {
    const ThingPlan *plan = plan_of(q, thing);
    if (thing->kind != THING_INTERACTION || thing->npc || plan->is_completed) return;
    diagnose_warning(q->ast->diagnostics, thing->place,
                     "nobody offers the interaction \"%s\": it needs an :interactable or "
                     ":auto-trigger T",
                     thing->name);
    if (plan->dialogue) plan->dialogue->reach_is_checked = true;
}

void starts_add_unactivated(Schedule *q, StmtList *out) {
    static const SpessScope the_engine = {0};
    const GPtrArray *things = q->story->things;
    q->s->scope = &the_engine;
    for (guint i = 0; i < things->len; i++)
        if (q->plans[i].thing->kind == THING_STORYLINE) reach(q, things->pdata[i]);
    /* Those that only activate one another are left for a second round. */
    for (int round = 0; round < 2; round++)
        for (guint i = 0; i < things->len; i++) {
            Thing *thing = things->pdata[i];
            if (q->plans[i].is_reached || (round == 0 && q->plans[i].is_activated)) continue;
            add_assumed_start(q, out, thing);
        }
    for (guint i = 0; i < things->len; i++) check_offered(q, things->pdata[i]);
}
