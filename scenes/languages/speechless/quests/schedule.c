/* Lays the quests out over the game's turns. A turn starts with whatever the world does by itself,
 * and then one NPC is drawn to talk to. */
#include "scenes/languages/speechless/quests/schedule.h"

const char *const STATE_NAMES[] = {"inactive", "active", "complete", "failed"};

ThingPlan *plan_of(const Schedule *q, const Thing *thing) { return &q->plans[thing->index]; }

Variable *schedule_variable(Schedule *q, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *name = g_strdup_printf("(%s)", words);
    if (ast_find_variable(q->ast, name)) {
        g_free(name);
        name = g_strdup_printf("(%s, %d)", words, ++q->variables);
    }
    return ast_variable(q->ast, name, NOWHERE);
}

Expr *schedule_read(Schedule *q, const Variable *variable) {
    return tree_variable(q->ast, variable, NOWHERE);
}

void schedule_set(Schedule *q, StmtList *out, const Variable *variable, double value) {
    tree_set(q->ast, out, variable, tree_number(q->ast, value, NOWHERE), NOWHERE);
}

void schedule_when(Schedule *q, StmtList *out, Expr *test, StmtList body) {
    if (body.first) tree_if(q->ast, out, test, body.first, NULL, NOWHERE);
}

void schedule_run(Schedule *q, StmtList *out, const Script *script) {
    if (script) tree_run(q->ast, out, script->name.text, NULL, NOWHERE);
}

Expr *schedule_not(Schedule *q, Expr *test) {
    return tree_operate(q->ast, EXPR_NOT, test, NULL, NOWHERE);
}

static Expr *join(Schedule *q, ExprKind kind, gpointer *tests, guint count) {
    if (count == 1) return tests[0];
    guint half = count / 2;
    Expr *left = join(q, kind, tests, half);
    return tree_operate(q->ast, kind, left, join(q, kind, tests + half, count - half), NOWHERE);
}

Expr *schedule_join(Schedule *q, ExprKind kind, const GPtrArray *tests) {
    if (!tests->len) return tree_number(q->ast, kind == EXPR_AND, NOWHERE);
    return join(q, kind, tests->pdata, tests->len);
}

/* Suggestions are limited, since each searches the whole story and nobody reads hundreds of
 * them. */
bool schedule_may_suggest(Schedule *q) {
    enum { MOST_SUGGESTIONS = 200 };
    return !q->s->surveying && q->suggestions++ < MOST_SUGGESTIONS;
}

Expr *state_is(Schedule *q, const Thing *thing, QuestState state) {
    Expr *test = tree_operate(q->ast, EXPR_EQUAL, schedule_read(q, plan_of(q, thing)->state),
                              tree_number(q->ast, state, NOWHERE), NOWHERE);
    return tree_meaning(q->ast, test, "%s is %s", thing->path, STATE_NAMES[state]);
}

static const char *name_within(Thing *thing, ThingKind kind) {
    thing = thing_within(thing, kind);
    return thing ? thing->name : NULL;
}

static void declare(Schedule *q, Thing *thing) {
    ThingPlan *plan = plan_of(q, thing);
    plan->thing = thing;
    plan->scope = (SpessScope){name_within(thing, THING_QUEST), name_within(thing, THING_TASK),
                               name_within(thing, THING_INTERACTION), thing};
    forms_declare_variables(q, thing);
    if (thing->kind != THING_STORYLINE) changes_declare(q, thing);
}

static void build_game_start(Schedule *q) {
    StmtList body = {0};
    for (guint i = 0; i < q->story->things->len; i++) {
        Thing *thing = q->story->things->pdata[i];
        if (thing->kind == THING_STORYLINE)
            change_activate_named(q, &body, thing, thing->on_activate);
    }
    ast_script(q->ast, "quests:start", ROLE_GAME_START, NOWHERE)->setup = body.first;
}

static void build_turn_start(Schedule *q) {
    StmtList body = {0};
    starts_add_unactivated(q, &body);
    polling_add_waits(q, &body);
    schedule_run(q, &body, q->poll);
    ast_script(q->ast, "quests:turn", ROLE_TURN_START, NOWHERE)->setup = body.first;
}

/* They are still translated, so that their mistakes are found and results list them. */
static void add_unused_sections(Spess *s) {
    for (const Document *document = s->documents; document; document = document->next)
        for (const Section *section = document->sections; section; section = section->next)
            if (!section->shadowed && !section_is_empty(section) && !spess_is_used(s, section))
                spess_script(s, section, NULL);
}

void quests_schedule(Spess *s, Story *story) {
    if (story->is_full) return;
    GPtrArray *things = story->things;
    const SpessScope *scope = s->scope;
    g_autofree ThingPlan *plans = g_new0(ThingPlan, things->len + 1);
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    Schedule schedule = {s, s->ast, story, plans, .declared = declared}, *q = &schedule;
    s->host = forms_host(q);
    q->changed = schedule_variable(q, "a state has just changed");
    q->leaving = schedule_variable(q, "the pending interactions were cleared");
    q->poll = ast_script(q->ast, "quests:poll", ROLE_HIDDEN, NOWHERE);

    int parts = 0;
    for (guint i = 0; i < things->len; i++) declare(q, things->pdata[i]);
    for (guint i = 0; i < things->len; i++) {
        Thing *thing = things->pdata[i];
        if (thing->kind == THING_INTERACTION) talk_find_dialogue(q, thing);
        parts += thing->kind == THING_INTERACTION || thing->kind == THING_TASK;
    }
    for (guint i = 0; i < things->len; i++)
        if (plans[i].thing->kind == THING_TASK) polling_translate(q, plans[i].thing);
    build_game_start(q);
    polling_build(q);
    parts += talk_build(q);
    changes_build(q);
    build_turn_start(q);
    add_unused_sections(s);
    changes_build(q);
    q->ast->turns = MAX(1, 2 * parts);

    for (guint i = 0; i < things->len; i++) {
        /* A task that only holds interactions is not meant to complete, so is no scene. */
        Script *completing = plans[i].changes[CHANGE_COMPLETE];
        if (plans[i].thing->kind == THING_TASK && !plans[i].is_completed &&
            !plans[i].thing->on_complete) {
            completing->role = ROLE_HIDDEN;
            completing->kind = SCRIPT_CODE;
            completing->noun = NULL;
        }
        g_slist_free(plans[i].activates);
    }
    s->host = (SpessHost){0};
    s->scope = scope;
}
