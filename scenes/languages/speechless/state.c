/* The state of quests, tasks and units that no quest file defines. It is an assumption until a
 * script changes it, and from then on what the script made it. */
#include "scenes/languages/speechless/translate.h"

#include <string.h>

typedef enum { STATE_ASSUMED, STATE_COMPLETE, STATE_FAILED, STATE_ACTIVE, STATE_INACTIVE } State;

static const char *const TESTS[] = {
    [STATE_COMPLETE] = "complete-p", [STATE_FAILED] = "failed-p", [STATE_ACTIVE] = "active-p"};

static const char *task_name(Spess *s, const char *quest, const char *task) {
    const char *name = arena_printf(s->ast->arena, "(find-task '%s '%s)", quest, task);
    spess_usage(s, "task", name)->declared = true;
    return name;
}

static const char *trigger_name(Spess *s, const char *trigger) {
    return arena_printf(s->ast->arena, "(find-trigger '%s '%s '%s)", s->scope->quest,
                        s->scope->task, trigger);
}

/* As the game looks it up, going by the names of sections and by what find-task is asked for. */
static const char *look_up(Spess *s, const char *name) {
    const SpessScope *scope = s->scope;
    const Document *document = scope->quest ? spess_document(s, scope->quest) : NULL;
    if (document && scope->task) {
        g_autofree char *section = g_strdup_printf("%s/%s", scope->task, name);
        if (document_section(document, section)) return trigger_name(s, name);
    }
    if (scope->quest) {
        g_autofree char *task = g_strdup_printf("(find-task '%s '%s)", scope->quest, name);
        bool is_task = spess_usage(s, "task", task)->declared;
        const Section *section = document ? document->sections : NULL;
        for (; section && !is_task; section = section->next)
            is_task = g_strcmp0(section->task, name) == 0;
        if (is_task) return task_name(s, scope->quest, name);
    }
    return arena_printf(s->ast->arena, "'%s", name);
}

static const char *name_in(const Form *form) {
    const Form *name = form_unquoted(form);
    return name != form && name->kind == FORM_SYMBOL ? name->text : NULL;
}

/* 'name, (thing 'name) or `quest`. */
static const char *quest_in(const Spess *s, const Form *form) {
    if (form_is_symbol(form, "quest")) return s->scope->quest;
    return name_in(g_str_equal(form_head(form), "thing") ? form_item(form, 1) : form);
}

const char *spess_thing(Spess *s, const Form *thing) {
    const SpessScope *scope = s->scope;
    const char *head = form_head(thing), *name = name_in(form_item(thing, 1));
    const Form *second = form_item(thing, 2);
    if (name_in(thing)) return look_up(s, name_in(thing));
    if (name && g_str_equal(head, "thing")) return look_up(s, name);
    if (name && g_str_equal(head, "find-task") && name_in(second))
        return task_name(s, name, name_in(second));
    if (name && g_str_equal(head, "find-named") && quest_in(s, second))
        return task_name(s, quest_in(s, second), name);
    if (name && g_str_equal(head, "find-named") && form_is_symbol(second, "task"))
        return look_up(s, name);
    if (scope->quest && form_is_symbol(thing, "quest"))
        return arena_printf(s->ast->arena, "'%s", scope->quest);
    if (scope->quest && form_is_symbol(thing, "task"))
        return task_name(s, scope->quest, scope->task ? scope->task : "task");
    if (scope->quest && scope->task && scope->interaction && form_is_symbol(thing, "interaction"))
        return trigger_name(s, scope->interaction);
    return form_printed(thing, s->ast->arena);
}

static const char *test_name(Spess *s, State state, const char *thing) {
    return arena_printf(s->ast->arena, "(%s %s)", TESTS[state], thing);
}

static bool is_asked(Spess *s, State state, const char *thing) {
    return spess_usage(s, TESTS[state], thing)->read;
}

static Expr *unless(Ast *ast, Expr *test, Expr *bar) {
    Expr *allowed = tree_operate(ast, EXPR_NOT, bar, NULL, bar->place);
    return test ? tree_operate(ast, EXPR_AND, test, allowed, bar->place) : allowed;
}

/* A thing is in one state, so a guess gives way to a given value, and else to an earlier state. */
static Expr *assumed_state(Spess *s, State state, const char *thing, Place place) {
    const char *name = test_name(s, state, thing);
    Expr *test = spess_assume_test(s, name, place);
    bool is_guess = engine_is_guessed(s, name);
    for (State other = STATE_COMPLETE; other <= STATE_ACTIVE; other++) {
        if (other == state || !is_asked(s, other, thing)) continue;
        name = test_name(s, other, thing);
        Expr *rival = spess_assume_test(s, name, place);
        if (engine_is_guessed(s, name) == is_guess ? other < state : is_guess)
            test = unless(s->ast, test, rival);
    }
    return test;
}

static Variable *record_of(Spess *s, const char *thing, Place place) {
    g_autofree char *name = g_strdup_printf("(state %s)", thing);
    return ast_variable(s->ast, name, place);
}

static Expr *is_in_state(Spess *s, State state, const char *thing, Place place) {
    Ast *ast = s->ast;
    Expr *assumed = assumed_state(s, state, thing, place);
    if (!spess_usage(s, "state", thing)->written) return assumed;
    Expr *record = tree_variable(ast, record_of(s, thing, place), place);
    Expr *touched = tree_meaning(ast, tree_variable(ast, record_of(s, thing, place), place),
                                 "a script has changed %s", thing);
    Expr *untouched = tree_operate(ast, EXPR_NOT, touched, NULL, place);
    Expr *made_so = tree_operate(ast, EXPR_EQUAL, record, tree_number(ast, state, place), place);
    return tree_operate(
        ast, EXPR_OR,
        tree_meaning(ast, made_so, "a script has made %s true", test_name(s, state, thing)),
        tree_operate(ast, EXPR_AND, untouched, assumed, place), place);
}

Expr *spess_state_test(Spess *s, const char *verb, const Form *thing) {
    State state = STATE_COMPLETE;
    while (state < STATE_ACTIVE && !g_str_equal(TESTS[state], verb)) state++;
    const char *name = spess_thing(s, thing);
    spess_usage(s, TESTS[state], name)->read = spess_usage(s, "state", name)->read = true;
    return is_in_state(s, state, name, thing->place);
}

void spess_state_change(Spess *s, const char *verb, const Form *thing, StmtList *out) {
    Ast *ast = s->ast;
    Place place = thing->place;
    const char *name = spess_thing(s, thing);
    tree_command(ast, out,
                 arena_printf(ast->arena, "(%s %s)", verb, form_printed(thing, ast->arena)), place);
    Usage *usage = spess_usage(s, "state", name);
    usage->written = true;
    if (!usage->read) return;
    State state = g_str_equal(verb, "complete")   ? STATE_COMPLETE
                  : g_str_equal(verb, "fail")     ? STATE_FAILED
                  : g_str_equal(verb, "activate") ? STATE_ACTIVE
                                                  : STATE_INACTIVE;
    const Variable *record = record_of(s, name, place);
    /* What is complete or failed stays so, unless it is reset. */
    Expr *is_open = NULL;
    for (State ended = STATE_COMPLETE; ended <= STATE_FAILED; ended++) {
        if (!g_str_has_suffix(verb, "activate")) break;
        is_open = unless(ast, is_open,
                         is_asked(s, ended, name)
                             ? is_in_state(s, ended, name, place)
                             : tree_operate(ast, EXPR_EQUAL, tree_variable(ast, record, place),
                                            tree_number(ast, ended, place), place));
    }
    StmtList change = {0};
    tree_set(ast, is_open ? &change : out, record, tree_number(ast, state, place), place);
    if (is_open) tree_if(ast, out, is_open, change.first, NULL, place);
}
