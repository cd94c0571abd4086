/* The state machine of quests, tasks and triggers: builds the scripts that activate, deactivate,
 * complete, fail and reset each. The caller tests whether a change applies, so that the change's
 * script, which may be counted as a scene, runs only when it does. */
#include "scenes/languages/speechless/quests/schedule.h"

typedef struct {
    QuestChange change;
    Thing *thing;
} Order;

static Script *new_script(Schedule *q, const Thing *thing, const char *event, bool is_scene) {
    g_autofree char *name = g_strdup_printf("%s:%s", thing->path, event);
    Script *script = ast_script(q->ast, name, is_scene ? ROLE_PART : ROLE_HIDDEN, thing->place);
    script->reach_is_checked = true;
    if (is_scene) script->noun = thing_noun(thing);
    return script;
}

static Script *script_for(Schedule *q, QuestChange change, Thing *thing) {
    static const char *const events[] = {"activate", "deactivate", "complete", "fail", "reset"};
    Script **script = &plan_of(q, thing)->changes[change];
    if (*script) return *script;
    bool is_scene = thing->kind == THING_TASK && change == CHANGE_COMPLETE;
    *script = new_script(q, thing, is_scene ? "completed" : events[change], is_scene);
    Order *order = ARENA_NEW(q->ast->arena, Order);
    *order = (Order){change, thing};
    g_queue_push_tail(&q->unbuilt, order);
    return *script;
}

static void set_state(Schedule *q, StmtList *out, const Thing *thing, QuestState state) {
    schedule_set(q, out, plan_of(q, thing)->state, state);
    schedule_set(q, out, q->changed, 1);
}

static void announce(Schedule *q, StmtList *out, const Thing *thing, const char *event) {
    g_autofree char *news = g_strdup_printf("%s %s: %s", thing_noun(thing), event, thing->path);
    tree_command(q->ast, out, news, thing->place);
}

static Script *quest_scene(Schedule *q, const Thing *quest, const char *event, QuestState state) {
    StmtList body = {0};
    set_state(q, &body, quest, state);
    announce(q, &body, quest, event);
    Script *script = new_script(q, quest, event, true);
    script->setup = body.first;
    return script;
}

static void end_quest(Schedule *q, StmtList *out, const Thing *quest, QuestState state) {
    ThingPlan *plan = plan_of(q, quest);
    if (state == STATE_FAILED && !plan->failed)
        plan->failed = quest_scene(q, quest, "failed", state);
    StmtList body = {0};
    schedule_run(q, &body, state == STATE_FAILED ? plan->failed : plan->completed);
    schedule_when(q, out, schedule_not(q, state_is(q, quest, state)), body);
}

void changes_declare(Schedule *q, Thing *thing) {
    ThingPlan *plan = plan_of(q, thing);
    g_autofree char *name = g_strconcat("state:", thing->path, NULL);
    plan->state = ast_variable(q->ast, name, thing->place);
    if (thing->is_repeatable) plan->offered = schedule_variable(q, "%s is on offer", thing->path);
    if (thing->kind == THING_QUEST) {
        plan->open_tasks = schedule_variable(q, "active tasks in %s", thing->path);
        plan->started = quest_scene(q, thing, "started", STATE_ACTIVE);
        plan->completed = quest_scene(q, thing, "completed", STATE_COMPLETE);
    }
    /* These hold the author's names and forms, which are checked even if they never run. */
    script_for(q, CHANGE_ACTIVATE, thing);
    if (thing->kind == THING_TASK) script_for(q, CHANGE_COMPLETE, thing);
}

/* Asking for a change */

static void run_if(Schedule *q, StmtList *out, Expr *test, QuestChange change, Thing *thing) {
    StmtList body = {0};
    schedule_run(q, &body, script_for(q, change, thing));
    schedule_when(q, out, test, body);
}

static void fault_if(Schedule *q, StmtList *out, const Thing *task, QuestState state,
                     const char *verb, Place place) {
    g_autofree char *message =
        g_strdup_printf("cannot %s the task %s, which is %s", verb, task->path, STATE_NAMES[state]);
    StmtList body = {0};
    tree_fault(q->ast, &body, message, place);
    schedule_when(q, out, state_is(q, task, state), body);
}

static void change_task(Schedule *q, StmtList *out, QuestChange change, Thing *task, Place place) {
    if (change == CHANGE_COMPLETE) {
        fault_if(q, out, task, STATE_INACTIVE, "complete", place);
        fault_if(q, out, task, STATE_FAILED, "complete", place);
    } else if (change == CHANGE_FAIL) {
        StmtList early = {0};
        fault_if(q, out, task, STATE_COMPLETE, "fail", place);
        set_state(q, &early, task, STATE_FAILED);
        schedule_when(q, out, state_is(q, task, STATE_INACTIVE), early);
    }
    run_if(q, out, state_is(q, task, STATE_ACTIVE), change, task);
}

static void change_trigger(Schedule *q, StmtList *out, QuestChange change, Thing *trigger,
                           Place place) {
    const Variable *offered = plan_of(q, trigger)->offered;
    if (change == CHANGE_FAIL) {
        g_autofree char *message =
            g_strdup_printf("cannot fail the %s %s: only quests and tasks fail",
                            thing_noun(trigger), trigger->path);
        tree_fault(q->ast, out, message, place);
    } else if (change == CHANGE_COMPLETE) {
        set_state(q, out, trigger, STATE_COMPLETE);
    } else {
        StmtList body = {0};
        if (offered) schedule_set(q, out, offered, 0);
        set_state(q, change == CHANGE_RESET ? out : &body, trigger, STATE_INACTIVE);
        schedule_when(q, out, state_is(q, trigger, STATE_ACTIVE), body);
    }
}

void change_add(Schedule *q, StmtList *out, QuestChange change, Thing *thing, Place place) {
    bool is_trigger = thing->kind > THING_TASK;
    if (change == CHANGE_COMPLETE) plan_of(q, thing)->is_completed = true;
    if (change == CHANGE_ACTIVATE) {
        starts_note(q, thing);
        Expr *unfinished = tree_operate(
            q->ast, EXPR_AT_MOST, schedule_read(q, plan_of(q, thing)->state),
            tree_number(q->ast, is_trigger ? STATE_INACTIVE : STATE_ACTIVE, NOWHERE), NOWHERE);
        tree_meaning(q->ast, unfinished, "%s is inactive%s", thing->path,
                     is_trigger ? "" : " or active");
        run_if(q, out, unfinished, change, thing);
    } else if (is_trigger) {
        change_trigger(q, out, change, thing, place);
    } else if (thing->kind == THING_TASK && change != CHANGE_RESET) {
        change_task(q, out, change, thing, place);
    } else {
        schedule_run(q, out, script_for(q, change, thing));
    }
}

static void change_children(Schedule *q, StmtList *out, QuestChange change, const Thing *thing) {
    for (Thing *child = thing->children; child; child = child->next)
        change_add(q, out, change, child, thing->place);
}

void change_activate_named(Schedule *q, StmtList *out, Thing *thing, const Form *names) {
    if (!names) return;
    q->s->scope = &plan_of(q, thing)->scope;
    names = form_unquoted(names);
    if (form_is_symbol(names, "t")) {
        change_children(q, out, CHANGE_ACTIVATE, thing);
        return;
    }
    const Form *wrong = names->items ? NULL : names;
    for (const Form *name = names->items; name && !wrong; name = name->next) {
        Thing *named = story_find(q->story, thing, name->text);
        if (name->kind != FORM_SYMBOL)
            wrong = name;
        else if (named)
            change_add(q, out, CHANGE_ACTIVATE, named, name->place);
        else
            forms_report_unknown(q, thing, name, "so this activates nothing");
    }
    if (wrong)
        diagnose_error(q->ast->diagnostics, wrong->place,
                       "expected a list of names, such as (first second), or T for all");
}

/* The changes themselves */

/* As in the game, a task that becomes active along the way is left alone. */
static void end_active_tasks(Schedule *q, StmtList *out, QuestChange change, const Thing *quest) {
    StmtList ends = {0};
    for (Thing *task = quest->children; task; task = task->next) {
        const Variable *was_active = schedule_variable(q, "%s was active", task->path);
        Expr *active = state_is(q, task, STATE_ACTIVE);
        tree_set(q->ast, out, was_active, active, NOWHERE);
        run_if(q, &ends,
               tree_operate(q->ast, EXPR_AND, schedule_read(q, was_active), active, NOWHERE),
               change, task);
    }
    schedule_when(q, out, schedule_read(q, plan_of(q, quest)->open_tasks), ends);
}

static void build_quest(Schedule *q, StmtList *out, QuestChange change, Thing *quest) {
    if (change == CHANGE_ACTIVATE) {
        StmtList starting = {0};
        schedule_run(q, &starting, plan_of(q, quest)->started);
        schedule_when(q, out, state_is(q, quest, STATE_INACTIVE), starting);
        change_activate_named(q, out, quest, quest->on_activate);
    } else if (change == CHANGE_COMPLETE || change == CHANGE_FAIL) {
        end_active_tasks(q, out, change, quest);
        end_quest(q, out, quest, change == CHANGE_FAIL ? STATE_FAILED : STATE_COMPLETE);
    } else {
        change_children(q, out, change, quest);
        set_state(q, out, quest, STATE_INACTIVE);
    }
}

static void count_task(Schedule *q, StmtList *out, const Thing *task, int more) {
    tree_set(q->ast, out, plan_of(q, task->parent)->open_tasks, tree_number(q->ast, more, NOWHERE),
             NOWHERE)
        ->kind = STMT_INCREASE;
}

static void build_task_activation(Schedule *q, StmtList *out, Thing *task) {
    StmtList opening = plan_of(q, task)->rewaiting;
    count_task(q, &opening, task, 1);
    set_state(q, &opening, task, STATE_ACTIVE);
    schedule_when(q, out, state_is(q, task, STATE_INACTIVE), opening);
    change_activate_named(q, out, task, task->on_activate);
}

static void build_task_end(Schedule *q, StmtList *out, QuestChange change, Thing *task) {
    QuestState state = change == CHANGE_COMPLETE ? STATE_COMPLETE
                       : change == CHANGE_FAIL   ? STATE_FAILED
                                                 : STATE_INACTIVE;
    StmtList closing = {0}, ending = {0};
    count_task(q, &closing, task, -1);
    schedule_when(q, out, state_is(q, task, STATE_ACTIVE), closing);
    set_state(q, out, task, state);
    change_children(q, out, change == CHANGE_RESET ? change : CHANGE_DEACTIVATE, task);
    if (state == STATE_INACTIVE) return;
    if (state == STATE_COMPLETE) {
        announce(q, out, task, "completed");
        change_activate_named(q, out, task, task->on_complete);
    } else {
        tree_mark(q->ast, out, "task failed", tree_plain(q->ast, task->path, NOWHERE));
    }
    end_quest(q, &ending, task->parent, state);
    schedule_when(q, out, schedule_not(q, schedule_read(q, plan_of(q, task->parent)->open_tasks)),
                  ending);
}

static void build_trigger_activation(Schedule *q, StmtList *out, Thing *trigger) {
    ThingPlan *plan = plan_of(q, trigger);
    if (trigger->kind == THING_ACTION) {
        q->s->scope = &plan->scope;
        if (trigger->body) spess_term(q->s, trigger->body, WANT_NOTHING, out);
        if (trigger->text)
            schedule_run(q, out, talk_script(q, trigger, trigger->path, trigger->text));
    }
    if (plan->offered) schedule_set(q, out, plan->offered, 1);
    set_state(q, out, trigger, trigger->kind == THING_ACTION ? STATE_COMPLETE : STATE_ACTIVE);
}

static void build(Schedule *q, const Order *order) {
    StmtList body = {0};
    if (order->thing->kind == THING_QUEST)
        build_quest(q, &body, order->change, order->thing);
    else if (order->thing->kind != THING_TASK)
        build_trigger_activation(q, &body, order->thing);
    else if (order->change == CHANGE_ACTIVATE)
        build_task_activation(q, &body, order->thing);
    else
        build_task_end(q, &body, order->change, order->thing);
    plan_of(q, order->thing)->changes[order->change]->setup = body.first;
}

void changes_build(Schedule *q) {
    do {
        while (q->unbuilt.length) build(q, g_queue_pop_head(&q->unbuilt));
        spess_build(q->s);
    } while (q->unbuilt.length);
}
