/* Builds a quest's rules. Starting it, finishing a stage and completing it are scenes that run
 * once, so their odds and the turns that they first come in are recorded like any other scene's. */
#include "scenes/languages/mud/zone.h"

static bool count_step(Zone *zone, const MudQuest *quest) {
    if (zone->quest_steps++ == LIMIT_QUEST_STEPS)
        diagnose_error(zone->ast->diagnostics, quest->place,
                       "the quests' rules come to more than the limit of %d steps",
                       LIMIT_QUEST_STEPS);
    return zone->quest_steps <= LIMIT_QUEST_STEPS;
}

static Expr *number(Zone *zone, double value) { return tree_number(zone->ast, value, UNWRITTEN); }

static Expr *compare(Zone *zone, const Variable *variable, ExprKind kind, double value) {
    return tree_operate(zone->ast, kind, tree_variable(zone->ast, variable, UNWRITTEN),
                        number(zone, value), UNWRITTEN);
}

static Expr *stage_is(Zone *zone, const Stage *stage, StageState state, bool sense) {
    static const char *const STATES[] = {"locked", "open", "finished"};
    return tree_meaning(
        zone->ast, compare(zone, stage->state, sense ? EXPR_EQUAL : EXPR_UNEQUAL, state),
        "the stage \"%s\" is %s%s", stage->title, sense ? "" : "not ", STATES[state]);
}

static void set(Zone *zone, StmtList *block, const Variable *variable, double value) {
    tree_set(zone->ast, block, variable, number(zone, value), UNWRITTEN);
}

static void when(Zone *zone, StmtList *block, Expr *condition, StmtList body) {
    tree_if(zone->ast, block, condition, body.first, NULL, UNWRITTEN);
}

static void run_when(Zone *zone, StmtList *block, Expr *condition, const Script *script) {
    StmtList body = {0};
    tree_run(zone->ast, &body, script->name.text, NULL, UNWRITTEN);
    when(zone, block, condition, body);
}

static Expr *and_finished(Zone *zone, Expr *so_far, const Stage *stage) {
    Expr *finished = stage_is(zone, stage, STAGE_FINISHED, true);
    return so_far ? tree_operate(zone->ast, EXPR_AND, so_far, finished, UNWRITTEN) : finished;
}

static void add_opening_if_ready(Zone *zone, StmtList *block, const MudQuest *quest,
                                 const Stage *stage);

static void add_opening(Zone *zone, StmtList *block, const MudQuest *quest, const Stage *stage,
                        bool unlocking) {
    if (!count_step(zone, quest)) return;
    StmtList body = {0};
    set(zone, &body, stage->state, STAGE_OPEN);
    tree_mark(zone->ast, &body, "stage open", tree_plain(zone->ast, stage->title, UNWRITTEN));
    when(zone, block, stage_is(zone, stage, STAGE_LOCKED, true), body);
    for (int i = stage->index + 1; i < stage->end; i = quest_stage_at(quest, i)->end) {
        if (unlocking)
            add_opening(zone, block, quest, quest_stage_at(quest, i), true);
        else
            add_opening_if_ready(zone, block, quest, quest_stage_at(quest, i));
    }
}

static void add_opening_if_ready(Zone *zone, StmtList *block, const MudQuest *quest,
                                 const Stage *stage) {
    if (stage->requires_unknown) return;
    Expr *ready = NULL;
    for (guint i = 0; i < stage->requires->len && count_step(zone, quest); i++)
        ready = and_finished(zone, ready, stage->requires->pdata[i]);
    StmtList body = {0};
    add_opening(zone, ready ? &body : block, quest, stage, false);
    if (ready) when(zone, block, ready, body);
}

static void announce(Zone *zone, StmtList *block, const char *news, const char *name, Place place) {
    tree_command(zone->ast, block, arena_printf(zone->ast->arena, "%s: %s", news, name), place);
}

static void build_finishing(Zone *zone, const MudQuest *quest, const Stage *stage) {
    StmtList block = {0};
    set(zone, &block, stage->state, STAGE_FINISHED);
    announce(zone, &block, "stage finished", stage->title, stage->element->place);
    if (stage->next) add_opening_if_ready(zone, &block, quest, stage->next);
    for (guint i = 0; i < stage->dependents->len; i++)
        if (stage->dependents->pdata[i] != stage->next)
            add_opening_if_ready(zone, &block, quest, stage->dependents->pdata[i]);
    const Stage *parent = stage->parent;
    if (parent) {
        Expr *due = stage_is(zone, parent, STAGE_FINISHED, false);
        for (int i = parent->index + 1; i < parent->end; i = quest_stage_at(quest, i)->end)
            due = and_finished(zone, due, quest_stage_at(quest, i));
        run_when(zone, &block, due, parent->finishing);
    }
    if (stage == quest->last)
        tree_run(zone->ast, &block, quest->completing->name.text, NULL, UNWRITTEN);
    stage->finishing->setup = block.first;
}

static Script *quest_scene(Zone *zone, const MudQuest *quest, const char *part, const char *noun,
                           Place place) {
    const char *name =
        arena_printf(zone->ast->arena, "%s.%s%s%s", quest->stem, quest->id, *part ? "." : "", part);
    Script *script = zone_script(zone, name, ROLE_PART, noun, place);
    script->reach_is_checked = true; /* by quest_check */
    return script;
}

static Variable *quest_variable(Zone *zone, const MudQuest *quest, const char *part,
                                const char *id) {
    const char *name = arena_printf(zone->ast->arena, "%s.%s%s", quest->id, part, id);
    return ast_variable(zone->ast, name, quest->place);
}

static Script *build_offer(Zone *zone, const MudQuest *quest, const Script *accepted) {
    Ast *ast = zone->ast;
    StmtList block = {0}, body = {0};
    announce(zone, &block, "quest offered", quest->name, quest->place);
    Stmt *menu = tree_choice(ast, &block, quest->place);
    tree_run(ast, &body, accepted->name.text, NULL, UNWRITTEN);
    tree_option(ast, menu, tree_plain(ast, "Accept", quest->place), NULL)->body = body.first;
    tree_option(ast, menu, tree_plain(ast, "Decline", quest->place), NULL);
    Script *offer = quest_scene(zone, quest, "offered", "offer", quest->place);
    offer->setup = block.first;
    return offer;
}

void quest_build(Zone *zone, MudQuest *quest) {
    quest->started = quest_variable(zone, quest, "started", "");
    Variable *done = quest_variable(zone, quest, "done", "");
    done->tracked = true;
    quest->completing = quest_scene(zone, quest, "", "quest", quest->place);
    for (int i = 0; i < (int)quest->stages->len; i++) {
        Stage *stage = quest_stage_at(quest, i);
        stage->state = quest_variable(zone, quest, "stage", stage->id);
        stage->finishing = quest_scene(zone, quest, stage->id, "stage", stage->element->place);
    }
    for (int i = 0; i < (int)quest->stages->len; i++)
        build_finishing(zone, quest, quest_stage_at(quest, i));

    StmtList ending = {0}, beginning = {0};
    set(zone, &ending, done, 1);
    announce(zone, &ending, "quest completed", quest->name, quest->place);
    quest->completing->setup = ending.first;

    set(zone, &beginning, quest->started, 1);
    announce(zone, &beginning, "quest started", quest->name, quest->place);
    add_opening(zone, &beginning, quest, quest_stage_at(quest, 0), false);
    quest->starting = quest_scene(zone, quest, "started", "start", quest->place);
    quest->starting->setup = beginning.first;
    if (quest->rejectable) quest->starting = build_offer(zone, quest, quest->starting);
}

static void add_finish(Zone *zone, StmtList *block, const Event *event, const Stage *stage) {
    if (zone->strict) {
        run_when(zone, block, stage_is(zone, stage, STAGE_OPEN, true), stage->finishing);
        return;
    }
    StmtList early = {0};
    tree_mark(zone->ast, &early, "still locked", tree_plain(zone->ast, stage->title, event->place));
    when(zone, block, stage_is(zone, stage, STAGE_LOCKED, true), early);
    run_when(zone, block, stage_is(zone, stage, STAGE_FINISHED, false), stage->finishing);
}

void quest_add_actions(Zone *zone, StmtList *block, const Event *event) {
    const MudQuest *quest = event->quest;
    for (const Action *action = event->actions; action && count_step(zone, quest);
         action = action->next) {
        StmtList body = {0};
        if (action->kind == ACTION_START)
            tree_run(zone->ast, &body, quest->starting->name.text, NULL, UNWRITTEN);
        else if (action->kind == ACTION_UNLOCK)
            add_opening(zone, &body, quest, action->stage, true);
        else
            add_finish(zone, &body, event, action->stage);
        bool starts = action->kind == ACTION_START;
        Expr *test = compare(zone, quest->started, starts ? EXPR_EQUAL : EXPR_UNEQUAL, 0);
        tree_meaning(zone->ast, test, "the quest \"%s\" has %sstarted", quest->name,
                     starts ? "not " : "");
        when(zone, block, test, body);
    }
}

/* The chance stands for what the engine knows, so results list it among their assumptions. */
static Expr *assumed_finish(Zone *zone, const MudQuest *quest, const Stage *stage) {
    Ast *ast = zone->ast;
    const char *name = arena_printf(ast->arena, "finish.%s.stage%s", quest->id, stage->id);
    return ast_given_assumption(ast, name, (Snippet){stage->chance, stage->chance_place},
                                ASSUME_PER_READ, stage->element->place);
}

/* All are rolled before any finishes, so that a stage has no chance in the turn that opens it. */
void quests_build_chances(Zone *zone) {
    Ast *ast = zone->ast;
    for (guint q = 0; q < zone->quests->len; q++) {
        const MudQuest *quest = zone->quests->pdata[q];
        StmtList rolls = {0}, finishes = {0};
        for (int i = 0; i < (int)quest->stages->len; i++) {
            const Stage *stage = quest_stage_at(quest, i);
            if (!stage->chance) continue;
            const Variable *lucky = quest_variable(zone, quest, "lucky", stage->id);
            Expr *is_open = stage_is(zone, stage, STAGE_OPEN, true);
            Expr *roll = assumed_finish(zone, quest, stage);
            tree_set(ast, &rolls, lucky, tree_operate(ast, EXPR_AND, is_open, roll, UNWRITTEN),
                     UNWRITTEN);
            Expr *was_lucky = tree_meaning(ast, tree_variable(ast, lucky, UNWRITTEN),
                                           "the chance of finishing \"%s\" came up", stage->title);
            run_when(zone, &finishes, tree_operate(ast, EXPR_AND, was_lucky, is_open, UNWRITTEN),
                     stage->finishing);
        }
        if (!rolls.first) continue;
        rolls.last->next = finishes.first;
        const char *name = arena_printf(ast->arena, "%s.%s.chances", quest->stem, quest->id);
        zone_script(zone, name, ROLE_TURN_START, NULL, quest->place)->setup = rolls.first;
    }
}
