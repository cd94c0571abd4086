/* The game's polling of active tasks. A condition on the world, such as reaching a place, is
 * something that comes about in time: drawn once a game, half of all stories would stall on each.
 * So it has a chance each turn, and having come about it holds until the task is next activated. */
#include "scenes/languages/speechless/quests/schedule.h"

static bool heads_one_of(const Form *form, const char *const *heads) {
    return g_strv_contains(heads, form_head(form));
}

static const char *const STATE_TESTS[] = {"active-p", "complete-p", "failed-p", NULL};

static bool asks_the_world(Schedule *q, const Form *form) {
    static const char *const ours[] = {"quote", "var", "var-of", "have", "item-count", NULL};
    static const char *const logic[] = {
        "and", "or", "not",  "null",   "eq",    "eql",     "equal", "=",   "/=",  "<",
        "<=",  ">",  ">=",   "+",      "-",     "*",       "/",     "min", "max", "1+",
        "1-",  "if", "when", "unless", "progn", "string=", "zerop", NULL};
    if (!form->items) return form_is_symbol(form, "clock");
    if (heads_one_of(form, ours)) return false;
    bool of_things = heads_one_of(form, STATE_TESTS) || g_str_equal(form_head(form), "status");
    if (!of_things && !heads_one_of(form, logic)) return !engine_is_assigned(q->s, form);
    for (const Form *argument = form->items->next; argument; argument = argument->next)
        if (of_things ? !forms_thing(q, argument) : asks_the_world(q, argument)) return true;
    return false;
}

/* Runs `effects` in the turn in which the world makes the form true, or false if not `wanted`. */
static Expr *wait_for(Schedule *q, ThingPlan *task, const Form *form, bool wanted,
                      StmtList effects) {
    const char *printed = form_printed(form, q->ast->arena);
    g_autofree char *name = wanted ? g_strdup_printf("(until %s)", printed)
                                   : g_strdup_printf("(until (not %s))", printed);
    Expr *chance = ast_assumption(q->ast, name, "Chance(0.5)", ASSUME_PER_READ, form->place);
    const Variable *happened = schedule_variable(q, "the world has made %s %s for %s", printed,
                                                 wanted ? "true" : "false", task->thing->path);
    Expr *reading = schedule_read(q, happened);
    schedule_set(q, &effects, happened, 1);
    schedule_when(q, &task->waiting,
                  tree_operate(q->ast, EXPR_AND, schedule_not(q, reading), chance, NOWHERE),
                  effects);
    schedule_set(q, &task->rewaiting, happened, 0);
    return wanted ? reading : schedule_not(q, reading);
}

/* An item that no script gives is found in the world, and is held only from then on. */
static void wait_for_items(Schedule *q, ThingPlan *task, const Form *have) {
    const Form *item = form_unquoted(form_item(have, 1)), *count = form_item(have, 2);
    if (!item || item == form_item(have, 1) || item->kind != FORM_SYMBOL ||
        spess_item_is_given(q->s, item->text))
        return;
    StmtList finding = {0};
    g_autofree char *at_start = g_strdup_printf("(item-count '%s)", item->text);
    ast_assumption(q->ast, at_start, "0", ASSUME_PER_GAME, have->place);
    const Variable *held = spess_item(q->s, item->text, false, have->place);
    Expr *needed = count ? spess_number(q->s, count, &finding) : tree_number(q->ast, 1, NOWHERE);
    tree_set(q->ast, &finding, held,
             tree_call(q->ast, "Max", NOWHERE, schedule_read(q, held), needed, NULL), NOWHERE);
    wait_for(q, task, have, true, finding);
}

/* Each thing in the world is waited for by itself. Later tests of it agree with what happened. */
static Expr *wait_for_things(Schedule *q, ThingPlan *task, const Form *form, bool wanted,
                             StmtList *out) {
    static const char *const making[] = {"activate", "complete", "fail"};
    int test = 0;
    while (!g_str_equal(form_head(form), STATE_TESTS[test])) test++;
    const char *verb = wanted ? making[test] : test == 0 ? "deactivate" : "reset";
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (const Form *thing = form->items->next; thing; thing = thing->next) {
        const Form *one = story_list(q->story, thing->place, form->items, thing, NULL);
        if (forms_thing(q, thing)) {
            g_ptr_array_add(tests, spess_test(q->s, one, out));
            continue;
        }
        StmtList record = {0};
        forms_check_name(q, thing);
        spess_state_change(q->s, verb, thing, &record);
        g_ptr_array_add(tests, wait_for(q, task, one, wanted, record));
    }
    return schedule_join(q, EXPR_AND, tests);
}

/* `wanted` is the value of this part that helps to complete the task. */
static Expr *translate_condition(Schedule *q, ThingPlan *task, const Form *form, bool wanted,
                                 StmtList *out) {
    const char *head = form_head(form);
    bool is_and = g_str_equal(head, "and");
    if (form_has_effects(form)) return spess_test(q->s, form, out);
    if ((g_str_equal(head, "not") || g_str_equal(head, "null")) && form->item_count == 2)
        return schedule_not(q, translate_condition(q, task, form->items->next, !wanted, out));
    if (is_and || g_str_equal(head, "or")) {
        g_autoptr(GPtrArray) tests = g_ptr_array_new();
        for (const Form *part = form->items->next; part; part = part->next)
            g_ptr_array_add(tests, translate_condition(q, task, part, wanted, out));
        return schedule_join(q, is_and ? EXPR_AND : EXPR_OR, tests);
    }
    if (wanted && g_str_equal(head, "have")) wait_for_items(q, task, form);
    if (!asks_the_world(q, form)) return spess_test(q->s, form, out);
    if (heads_one_of(form, STATE_TESTS)) return wait_for_things(q, task, form, wanted, out);
    return wait_for(q, task, form, wanted, (StmtList){0});
}

static void while_active(Schedule *q, StmtList *out, const Thing *thing, StmtList body) {
    schedule_when(q, out, state_is(q, thing, STATE_ACTIVE), body);
}

void polling_translate(Schedule *q, Thing *task) {
    ThingPlan *plan = plan_of(q, task);
    q->s->scope = &plan->scope;
    for (Thing *trigger = task->children; trigger; trigger = trigger->next) {
        StmtList talk = {0};
        if (trigger->is_automatic) talk_add(q, &talk, trigger);
        while_active(q, &plan->polling, trigger, talk);
    }
    if (task->invariant && !form_is_symbol(task->invariant, "t")) {
        StmtList testing = {0}, failing = {0};
        Expr *holds = spess_test(q->s, task->invariant, &testing);
        change_add(q, &failing, CHANGE_FAIL, task, task->invariant->place);
        schedule_when(q, &testing, schedule_not(q, holds), failing);
        while_active(q, &plan->polling, task, testing);
    }
    if (task->condition) {
        StmtList testing = {0}, completing = {0};
        Expr *met = translate_condition(q, plan, task->condition, true, &testing);
        change_add(q, &completing, CHANGE_COMPLETE, task, task->condition->place);
        schedule_when(q, &testing, met, completing);
        while_active(q, &plan->polling, task, testing);
    }
}

static void add_for_active_tasks(Schedule *q, StmtList *out, bool waits) {
    for (guint i = 0; i < q->story->things->len; i++) {
        const Thing *quest = q->story->things->pdata[i];
        if (quest->kind != THING_QUEST) continue;
        StmtList tasks = {0};
        for (const Thing *task = quest->children; task; task = task->next)
            while_active(q, &tasks, task,
                         waits ? plan_of(q, task)->waiting : plan_of(q, task)->polling);
        while_active(q, out, quest, tasks);
    }
}

void polling_add_waits(Schedule *q, StmtList *out) { add_for_active_tasks(q, out, true); }

/* The game polls in every frame, so we go round until nothing changes. */
void polling_build(Schedule *q) {
    StmtList body = {0}, again = {0};
    tree_label(q->ast, &body, "again", NOWHERE);
    schedule_set(q, &body, q->changed, 0);
    add_for_active_tasks(q, &body, false);
    tree_jump(q->ast, &again, NULL, "again", NOWHERE);
    schedule_when(q, &body, schedule_read(q, q->changed), again);
    q->poll->setup = body.first;
}
