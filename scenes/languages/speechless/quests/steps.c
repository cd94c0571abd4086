/* Sequence quests: each step becomes an ordinary task, which activates the next. */
#include "scenes/languages/speechless/quests/story.h"

#include "model/limits.h"
#include "model/util/text.h"

typedef struct {
    Story *story;
    Thing *task;
    const Form *arguments; /* the first item in the step's inner list */
    const Form *body;      /* what follows that list */
} TaskStep;

static const Form *symbol(const TaskStep *step, const char *name) {
    return story_symbol(step->story, name, step->task->place);
}

/* (head a b); `b`, or both, may be NULL. */
static const Form *call(const TaskStep *step, const char *head, const Form *a, const Form *b) {
    return story_list(step->story, a ? a->place : step->task->place, symbol(step, head), a, b,
                      NULL);
}

static const Form *quoted(const TaskStep *step, const Form *name) {
    return call(step, "quote", form_unquoted(name), NULL);
}

static Thing *add_trigger(const TaskStep *step, ThingKind kind) {
    const char *name = kind == THING_ACTION ? "action" : "interaction";
    step->task->on_activate = call(step, name, NULL, NULL);
    return story_define(step->story, step->task, kind, name, step->task->place);
}

static void add_action(const TaskStep *step, const Form *body) {
    Thing *action = add_trigger(step, THING_ACTION);
    if (!action) return;
    action->body = body;
    action->text = body_text(step->body);
}

static void read_forms(const TaskStep *step) {
    add_action(step, body_forms(step->story, step->body, step->task->place));
}

static void read_nothing(const TaskStep *step G_GNUC_UNUSED) {}

static void read_interact(const TaskStep *step) {
    Thing *interaction = add_trigger(step, THING_INTERACTION);
    if (!interaction) return;
    story_read_options(step->story, interaction, step->body);
    const Form *npc = form_unquoted(step->arguments);
    const Form *now = body_option(step->arguments->next, "now");
    const Form *repeatable = body_option(step->arguments->next, "repeatable");
    interaction->npc = form_is_symbol(npc, "nil") ? NULL : form_printed(npc, step->story->arena);
    interaction->is_automatic |= now && !form_is_symbol(now, "nil");
    interaction->is_repeatable |= repeatable && !form_is_symbol(repeatable, "nil");
    step->task->condition =
        call(step, "complete-p", quoted(step, symbol(step, "interaction")), NULL);
}

static void read_have(const TaskStep *step) {
    step->task->condition =
        call(step, "have", quoted(step, step->arguments), step->arguments->next);
}

/* Each is a quest, a (quest task), or failing those something in the world, such as a fight. */
static void read_complete(const TaskStep *step) {
    int count = 0;
    for (const Form *name = step->arguments; name; name = name->next) count++;
    if (count > LIMIT_STEP_THINGS) {
        diagnose_error(step->story->diagnostics, step->task->place,
                       "a step can wait for at most %d things", LIMIT_STEP_THINGS);
        return;
    }
    const Form *start = call(step, "progn", NULL, NULL), *all = call(step, "and", NULL, NULL);
    for (const Form *name = step->arguments; name; name = name->next) {
        const Form *thing = quoted(step, name);
        if (name->item_count == 2 && form_unquoted(name) == name)
            thing =
                call(step, "find-task", quoted(step, name->items), quoted(step, name->items->next));
        else if (!g_hash_table_contains(step->story->quest_names, form_unquoted(name)->text))
            thing = call(step, "unit", thing, NULL);
        story_append(step->story, start, call(step, "activate", thing, NULL));
        story_append(step->story, all, call(step, "complete-p", thing, NULL));
    }
    add_action(step, form_is_symbol(body_option(step->body, "activate"), "nil") ? NULL : start);
    step->task->condition = all;
}

static void read_go_to(const TaskStep *step) {
    add_action(step, body_option(step->body, "eval"));
    step->task->condition =
        call(step, "nearby-p", quoted(step, step->arguments), quoted(step, symbol(step, "player")));
}

static void read_nearby(const TaskStep *step) {
    const Form *who = step->arguments->next ? step->arguments->next : symbol(step, "player");
    read_forms(step);
    step->task->on_complete = step->task->on_activate;
    step->task->on_activate = NULL;
    step->task->condition =
        call(step, "nearby-p", quoted(step, step->arguments), quoted(step, who));
}

static const struct {
    const char *kind;
    void (*read)(const TaskStep *step);
    const char *shape; /* of its inner list, or NULL if it has none */
} STEPS[] = {
    {"interact", read_interact, "(NPC)"}, {"eval", read_forms, NULL},
    {"have", read_have, "(ITEM)"},        {"complete", read_complete, "(THING ...)"},
    {"go-to", read_go_to, "(PLACE)"},     {"nearby", read_nearby, "(PLACE WHO)"},
    {"wait", read_nothing, NULL},         {"animate", read_forms, "(WHO ANIMATION)"},
};

static int kind_of_step(Story *story, const Form *form) {
    Spelling spelling = spelling_of(form_head(form));
    for (int i = 0; i < (int)G_N_ELEMENTS(STEPS); i++) {
        spelling_offer(&spelling, STEPS[i].kind);
        if (!form_is_keyword(form->items, STEPS[i].kind)) continue;
        if (!STEPS[i].shape || form_item(form_item(form, 1), 0)) return i;
        diagnose_error(story->diagnostics, form->place, "expected (:%s %s ...)", STEPS[i].kind,
                       STEPS[i].shape);
        return -1;
    }
    diagnose_error(story->diagnostics, form->place,
                   "expected a step: :interact, :eval, :have, :complete, :go-to, :nearby, :wait or "
                   ":animate");
    diagnose_suggest(story->diagnostics, spelling.best);
    return -1;
}

/* 3-interact-smith */
static const char *step_name(Story *story, const Form *form, int number) {
    const Form *first = form_item(form, 1);
    while (first && first->items) first = first->items;
    return arena_printf(story->arena, "%d-%s%s%s", number, form_head(form), first ? "-" : "",
                        first ? first->text : "");
}

void story_read_steps(Story *story, Thing *quest, const Form *body) {
    story_read_options(story, quest, body);
    /* Where the next step is to be named; NULL if the author has said what comes instead. */
    const Form **link = quest->on_activate ? NULL : &quest->on_activate;
    int number = 0;
    for (body = body_content(body); body; body = body_content(body->next)) {
        number++;
        int kind = kind_of_step(story, body);
        if (kind < 0) continue;
        const char *name = step_name(story, body, number);
        TaskStep step = {story, story_define(story, quest, THING_TASK, name, body->place), NULL,
                         body->items->next};
        if (!step.task) continue;
        if (STEPS[kind].shape) {
            step.arguments = step.body->items;
            step.body = step.body->next;
        }
        step.task->condition = symbol(&step, "t");
        STEPS[kind].read(&step);
        story_read_options(story, step.task, step.body);

        if (link && *link)
            story_append(story, *link, symbol(&step, name));
        else if (link)
            *link = call(&step, name, NULL, NULL);
        link = body_option(step.body, "on-complete") ? NULL : &step.task->on_complete;
    }
}
