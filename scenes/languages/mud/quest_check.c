/* Finds what can become of a quest without playing it. No action undoes another and every event
 * can come again, so raising all of them until nothing changes gives exactly what can be finished.
 * The rules here are those that quest_scripts.c builds. */
#include "scenes/languages/mud/quests.h"

typedef struct {
    const MudQuest *quest;
    bool strict, started;
    int changes;
    uint8_t states[LIMIT_QUEST_STAGES]; /* of StageState */
} QuestProgress;

static bool is_finished(const QuestProgress *progress, const Stage *stage) {
    return progress->states[stage->index] == STAGE_FINISHED;
}

static void advance(QuestProgress *progress, const Stage *stage, StageState state) {
    if (progress->states[stage->index] >= state) return;
    progress->states[stage->index] = (uint8_t)state;
    progress->changes++;
}

static bool is_ready(const QuestProgress *progress, const Stage *stage) {
    for (guint i = 0; i < stage->requires->len; i++)
        if (!is_finished(progress, stage->requires->pdata[i])) return false;
    return !stage->requires_unknown;
}

static void open_stage(QuestProgress *progress, const Stage *stage, bool unlocking) {
    advance(progress, stage, STAGE_OPEN);
    for (int i = stage->index + 1; i < stage->end; i = quest_stage_at(progress->quest, i)->end) {
        const Stage *inner = quest_stage_at(progress->quest, i);
        if (unlocking || is_ready(progress, inner)) open_stage(progress, inner, unlocking);
    }
}

static bool substages_are_finished(const QuestProgress *progress, const Stage *stage) {
    for (int i = stage->index + 1; i < stage->end; i = quest_stage_at(progress->quest, i)->end)
        if (progress->states[i] != STAGE_FINISHED) return false;
    return true;
}

static void finish_stage(QuestProgress *progress, const Stage *stage) {
    if (is_finished(progress, stage)) return;
    advance(progress, stage, STAGE_FINISHED);
    if (stage->next && is_ready(progress, stage->next)) open_stage(progress, stage->next, false);
    for (guint i = 0; i < stage->dependents->len; i++)
        if (is_ready(progress, stage->dependents->pdata[i]))
            open_stage(progress, stage->dependents->pdata[i], false);
    if (stage->parent && substages_are_finished(progress, stage->parent))
        finish_stage(progress, stage->parent);
}

static void act(QuestProgress *progress, const Action *action) {
    if (action->kind == ACTION_START && !progress->started) {
        progress->started = true;
        open_stage(progress, quest_stage_at(progress->quest, 0), false);
    } else if (action->kind == ACTION_UNLOCK && progress->started) {
        open_stage(progress, action->stage, true);
    } else if (action->kind == ACTION_FINISH && progress->started) {
        if (!progress->strict || progress->states[action->stage->index] == STAGE_OPEN)
            finish_stage(progress, action->stage);
    }
}

static void raise_event(QuestProgress *progress, const Event *event) {
    if (!event->can_happen) return;
    for (const Action *action = event->actions; action; action = action->next)
        act(progress, action);
}

static QuestProgress furthest(const MudQuest *quest, bool strict) {
    QuestProgress progress = {.quest = quest, .strict = strict};
    for (int before = -1; before != progress.changes;) {
        before = progress.changes;
        for (guint i = 0; i < quest->events->len; i++)
            raise_event(&progress, quest->events->pdata[i]);
        for (int i = 0; i < (int)quest->stages->len; i++)
            if (quest_stage_at(quest, i)->chance && progress.states[i] == STAGE_OPEN)
                finish_stage(&progress, quest_stage_at(quest, i));
    }
    return progress;
}

void quest_find_finishers(MudQuest *quest) {
    for (guint i = 0; i < quest->events->len; i++) {
        const Event *event = quest->events->pdata[i];
        for (const Action *action = event->actions; action; action = action->next)
            if (event->can_happen && action->kind == ACTION_FINISH) action->stage->has_event = true;
    }
}

/* Finding the stages that keep a quest from being completed */

typedef enum { BLAMELESS, NOTHING_FINISHES, NOTHING_OPENS } Fault;

typedef struct {
    const QuestProgress *progress;
    bool asked_finish[LIMIT_QUEST_STAGES], asked_open[LIMIT_QUEST_STAGES];
    Fault faults[LIMIT_QUEST_STAGES];
} Blame;

static bool has_finisher(const Stage *stage) { return stage->has_event || stage->chance; }

static void blame_unfinished(Blame *blame, const Stage *stage);

static void blame_locked(Blame *blame, const Stage *stage) {
    const MudQuest *quest = blame->progress->quest;
    if (blame->progress->states[stage->index] != STAGE_LOCKED || blame->asked_open[stage->index])
        return;
    blame->asked_open[stage->index] = true;
    bool has_way = stage->requires->len || stage->parent;
    for (guint i = 0; i < stage->requires->len; i++)
        blame_unfinished(blame, stage->requires->pdata[i]);
    if (stage->parent && !stage->requires->len) blame_locked(blame, stage->parent);
    for (int i = 0; i < (int)quest->stages->len && !stage->requires->len; i++) {
        if (quest_stage_at(quest, i)->next != stage) continue;
        has_way = true;
        blame_unfinished(blame, quest_stage_at(quest, i));
    }
    if ((!has_way || stage->requires_unknown) && !blame->faults[stage->index])
        blame->faults[stage->index] = NOTHING_OPENS;
}

static void blame_unfinished(Blame *blame, const Stage *stage) {
    const MudQuest *quest = blame->progress->quest;
    if (is_finished(blame->progress, stage) || blame->asked_finish[stage->index]) return;
    blame->asked_finish[stage->index] = true;
    if (!has_finisher(stage) && !stage_has_substages(stage))
        blame->faults[stage->index] = NOTHING_FINISHES;
    for (int i = stage->index + 1; i < stage->end && !has_finisher(stage);
         i = quest_stage_at(quest, i)->end)
        blame_unfinished(blame, quest_stage_at(quest, i));
    if (has_finisher(stage) || !stage_has_substages(stage)) blame_locked(blame, stage);
}

/* Adds a clause such as "nothing finishes stages 4, 5 and 7", if any stage is picked. */
static void add_clause(GString *text, const MudQuest *quest, const bool *picked, const char *lead) {
    int count = 0, said = 0;
    for (guint i = 0; i < quest->stages->len; i++) count += picked[i];
    if (!count) return;
    g_string_append_printf(text, "%s%s stage%s ", text->len ? "; " : "", lead,
                           count > 1 ? "s" : "");
    for (int i = 0; said < count; i++) {
        if (!picked[i]) continue;
        said++;
        g_string_append(text, said == 1 ? "" : said == count ? " and " : ", ");
        g_string_append(text, quest_stage_at(quest, i)->id);
    }
}

static void report_impossible(const QuestProgress *progress, Diagnostics *diagnostics) {
    const MudQuest *quest = progress->quest;
    g_autofree Blame *blame = g_new0(Blame, 1);
    blame->progress = progress;
    blame_unfinished(blame, quest->last);
    g_autoptr(GString) why = g_string_new("");
    for (Fault fault = NOTHING_FINISHES; fault <= NOTHING_OPENS; fault++) {
        bool picked[LIMIT_QUEST_STAGES] = {0};
        for (guint i = 0; i < quest->stages->len; i++) picked[i] = blame->faults[i] == fault;
        add_clause(why, quest, picked,
                   fault == NOTHING_OPENS ? "nothing opens" : "nothing finishes");
    }
    if (!why->len) add_clause(why, quest, blame->asked_open, "a circle of waiting holds up");
    diagnose_warning(diagnostics, quest->place, "quest \"%s\" cannot be completed: %s", quest->id,
                     why->str);
}

static void report_stage(const QuestProgress *progress, const Stage *stage,
                         Diagnostics *diagnostics) {
    if (is_finished(progress, stage)) return;
    if (has_finisher(stage)) {
        if (progress->started)
            diagnose_warning(diagnostics, stage->element->place,
                             "stage %s of quest \"%s\" never opens, so it cannot be finished",
                             stage->id, progress->quest->id);
    } else if (!stage_has_substages(stage)) {
        diagnose_warning(diagnostics, stage->element->place,
                         "nothing finishes stage %s of quest \"%s\"", stage->id,
                         progress->quest->id);
        diagnose_hint(diagnostics,
                      "add an event with finish:%s, or try --set mud.finish_chance=0.1", stage->id);
    }
}

/* Finishing out of order */

static bool starts(const Event *event) {
    for (const Action *action = event->actions; action; action = action->next)
        if (action->kind == ACTION_START) return event->can_happen;
    return false;
}

static void try_at_once(QuestProgress progress, const Event *event, bool *reported,
                        Diagnostics *diagnostics) {
    for (const Action *action = event->actions; action; action = action->next) {
        const Stage *stage = action->stage;
        if (action->kind == ACTION_FINISH && progress.started &&
            progress.states[stage->index] == STAGE_LOCKED && !reported[stage->index]) {
            reported[stage->index] = true;
            diagnose_warning(diagnostics, event->place,
                             "if this event comes early, it finishes stage %s of quest \"%s\" "
                             "while that is still locked",
                             stage->id, progress.quest->id);
            diagnose_hint(diagnostics, "with --set mud.strict=yes, a locked stage cannot finish");
        }
        act(&progress, action);
    }
}

/* A stage is never more locked than just after the start. */
static void report_early_finishes(const MudQuest *quest, Diagnostics *diagnostics) {
    bool reported[LIMIT_QUEST_STAGES] = {0};
    for (guint i = 0; i < quest->events->len; i++) {
        const Event *first = quest->events->pdata[i];
        if (!starts(first)) continue;
        QuestProgress progress = {.quest = quest};
        try_at_once(progress, first, reported, diagnostics);
        raise_event(&progress, first);
        for (guint j = 0; j < quest->events->len; j++) {
            const Event *second = quest->events->pdata[j];
            if (second->can_happen) try_at_once(progress, second, reported, diagnostics);
        }
    }
}

void quest_check(const MudQuest *quest, bool strict, Diagnostics *diagnostics) {
    QuestProgress progress = furthest(quest, strict);
    if (!progress.started)
        diagnose_warning(diagnostics, quest->place,
                         "quest \"%s\" cannot be completed: no event that can happen starts it",
                         quest->id);
    else if (!is_finished(&progress, quest->last))
        report_impossible(&progress, diagnostics);
    for (guint i = 0; i < quest->stages->len; i++)
        report_stage(&progress, quest->stages->pdata[i], diagnostics);
    if (!strict) report_early_finishes(quest, diagnostics);
}
