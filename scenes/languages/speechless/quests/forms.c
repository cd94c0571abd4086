/* Translates the Lisp forms that refer to quests, tasks and triggers, and resolves a variable's
 * name to the scope that declares it. */
#include "scenes/languages/speechless/quests/schedule.h"

#include <string.h>

static Thing *current(const Schedule *q) { return q->s->scope->data; }

static bool is_call(const Form *form, const char *head) {
    return g_str_equal(form_head(form), head);
}

/* The x of 'x, or NULL. */
static const Form *quoted_name(const Form *form) {
    const Form *name = form_unquoted(form);
    return name != form && name->kind == FORM_SYMBOL ? name : NULL;
}

static Thing *child_named(Schedule *q, const Thing *parent, const Form *form) {
    const Form *name = quoted_name(form);
    return name ? story_child(q->story, parent, name->text) : NULL;
}

Thing *forms_thing(Schedule *q, const Form *form) {
    if (!form) return NULL;
    const Form *first = form_item(form, 1), *second = form_item(form, 2);
    if (quoted_name(form)) return story_find(q->story, current(q), first->text);
    if (form_is_symbol(form, "quest")) return thing_within(current(q), THING_QUEST);
    if (form_is_symbol(form, "task")) return thing_within(current(q), THING_TASK);
    if (form_is_symbol(form, "interaction")) return thing_within(current(q), THING_INTERACTION);
    if (is_call(form, "thing")) return forms_thing(q, first);
    if (!quoted_name(first)) return NULL;
    const char *name = quoted_name(first)->text;
    if (is_call(form, "find-named")) return story_find(q->story, forms_thing(q, second), name);
    if (is_call(form, "find-quest")) return story_quest(q->story, name);
    if (is_call(form, "find-task"))
        return quoted_name(second) ? child_named(q, story_quest(q->story, name), second)
                                   : child_named(q, forms_thing(q, second), first);
    return NULL;
}

void forms_report_unknown(Schedule *q, Thing *scope, const Form *name, const char *consequence) {
    const char *kinds = thing_within(scope, THING_TASK)    ? "trigger of this task, task of this "
                                                             "quest or quest"
                        : thing_within(scope, THING_QUEST) ? "task of this quest or quest"
                                                           : "quest";
    diagnose_warning(q->ast->diagnostics, name->place, "no %s is named \"%s\", %s", kinds,
                     name->text, consequence);
    if (schedule_may_suggest(q))
        diagnose_suggest(q->ast->diagnostics, story_nearest(q->story, scope, name->text));
}

/* A (unit ...) is the engine's by rights. A section that no interaction runs has no scope. */
void forms_check_name(Schedule *q, const Form *form) {
    if (!current(q)) return;
    const Form *name = quoted_name(is_call(form, "thing") ? form_item(form, 1) : form);
    const Form *quest = quoted_name(form_item(form, 1)), *task = quoted_name(form_item(form, 2));
    if (name)
        forms_report_unknown(q, current(q), name, "so it is left to the engine");
    else if (is_call(form, "find-task") && quest && task)
        diagnose_warning(q->ast->diagnostics, form->place,
                         "no quest \"%s\" has a task \"%s\", so it is left to the engine",
                         quest->text, task->text);
}

/* Variables. A storyline's go by their own names, and the rest by quest.name or quest.task.name. */

static const char *full_name(Schedule *q, const Thing *owner, const char *name) {
    if (!owner || owner->kind == THING_STORYLINE) return name;
    return arena_printf(q->ast->arena, "%s.%s", owner->path, name);
}

void forms_declare_variables(Schedule *q, Thing *thing) {
    for (const Form *item = form_item(thing->variables, 0); item; item = item->next) {
        const char *name = full_name(q, thing, (item->items ? item->items : item)->text);
        g_hash_table_add(q->declared, (gpointer)name);
        spess_declare(q->s, name, form_item(item, 1), item->place);
    }
}

static const char *find_variable(Spess *s, const char *name, const Form *owner) {
    Schedule *q = s->host.data;
    Thing *scope = owner ? forms_thing(q, owner) : current(q);
    if (owner && !scope) {
        forms_check_name(q, owner);
        return arena_printf(q->ast->arena, "%s.%s", spess_thing(s, owner), name);
    }
    if (scope && scope->kind > THING_TASK) scope = scope->parent;
    for (const Thing *holder = scope; holder; holder = holder->parent) {
        const char *full = full_name(q, holder, name);
        if (g_hash_table_contains(q->declared, full)) return full;
    }
    return full_name(q, scope, name);
}

/* Forms */

static void translate_change(Schedule *q, QuestChange change, const char *verb, const Form *form,
                             StmtList *out) {
    for (const Form *argument = form->items->next; argument; argument = argument->next) {
        Thing *thing = forms_thing(q, argument);
        if (thing) {
            change_add(q, out, change, thing, argument->place);
        } else {
            forms_check_name(q, argument);
            spess_state_change(q->s, verb, argument, out);
        }
    }
}

static Expr *translate_test(Schedule *q, QuestState state, const Form *form) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (const Form *argument = form->items->next; argument; argument = argument->next) {
        Thing *thing = forms_thing(q, argument);
        if (!thing) forms_check_name(q, argument);
        g_ptr_array_add(tests, thing ? state_is(q, thing, state)
                                     : spess_state_test(q->s, form_head(form), argument));
    }
    return schedule_join(q, EXPR_AND, tests);
}

static Expr *all_complete(Schedule *q, const Thing *task) {
    ThingPlan *plan = plan_of(q, task);
    if (plan->all_complete) return plan->all_complete;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (const Thing *trigger = task->children; trigger; trigger = trigger->next)
        g_ptr_array_add(tests, state_is(q, trigger, STATE_COMPLETE));
    return plan->all_complete = schedule_join(q, EXPR_AND, tests);
}

/* (status thing) is a keyword, which differs between quests and tasks only while they are active.
 */
static Expr *status_of(Schedule *q, const Thing *thing, Place place) {
    const char *const names[] = {":inactive", thing->kind == THING_TASK ? ":unresolved" : ":active",
                                 ":complete", ":failed"};
    Expr *status = NULL;
    for (QuestState state = STATE_INACTIVE; state <= STATE_FAILED; state++) {
        Form keyword = {FORM_KEYWORD, place, names[state], (int)strlen(names[state]),
                        .text = names[state] + 1};
        StmtList none = {0};
        Expr *name = spess_term(q->s, &keyword, WANT_VALUE, &none).value;
        status = status
                     ? tree_call(q->ast, "If", place, state_is(q, thing, state), name, status, NULL)
                     : name;
    }
    return status;
}

static bool translate_state_form(Schedule *q, const Form *form, StmtList *out, Term *term) {
    static const char *const verbs[] = {"activate", "deactivate", "complete", "fail", "reset"};
    static const char *const tests[] = {NULL, "active-p", "complete-p", "failed-p"};
    for (QuestChange change = 0; change < CHANGE_COUNT; change++)
        if (is_call(form, verbs[change]) || (change == CHANGE_RESET && is_call(form, "reset*"))) {
            translate_change(q, change, verbs[change], form, out);
            return true;
        }
    for (QuestState state = STATE_ACTIVE; state <= STATE_FAILED; state++)
        if (is_call(form, tests[state])) {
            *term = term_test(translate_test(q, state, form));
            return true;
        }
    return false;
}

static bool translate_form(Spess *s, const Form *form, StmtList *out, Term *term) {
    Schedule *q = s->host.data;
    if (translate_state_form(q, form, out, term)) return true;
    const Thing *task = thing_within(current(q), THING_TASK);
    Thing *named = form->item_count == 2 ? forms_thing(q, form->items->next) : NULL;
    if (task && form_is_symbol(form, "all-complete")) {
        *term = term_test(all_complete(q, task));
    } else if (is_call(form, "clear-pending-interactions")) {
        schedule_set(q, out, q->leaving, 1);
    } else if (named && is_call(form, "status")) {
        *term = (Term){TERM_ANY, status_of(q, named, form->place), NULL};
        term->truth = term->value;
    } else if (named && named->kind == THING_INTERACTION && is_call(form, "walk-n-talk")) {
        starts_note(q, named);
        schedule_run(q, out, plan_of(q, named)->dialogue);
        change_add(q, out, CHANGE_COMPLETE, named, form->place);
    } else {
        return false;
    }
    return true;
}

SpessHost forms_host(Schedule *q) { return (SpessHost){translate_form, find_variable, q}; }
