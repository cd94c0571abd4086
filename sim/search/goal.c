#include "sim/search/goal.h"

static bool is_target(const Lookout *lookout, int32_t link) {
    return lookout->sought.until == NO_ROUTINE &&
           target_is_at(lookout->sought.target, &lookout->program->ways->links[link]);
}

static bool note_link(void *context, Game *game G_GNUC_UNUSED, int32_t link) {
    Lookout *lookout = context;
    lookout->link = link;
    lookout->passed |= is_target(lookout, link);
    return true;
}

/* At the start link, a game may not have been given its starting values. */
bool lookout_needs(const Lookout *lookout, int32_t link) {
    return lookout->sought.until == NO_ROUTINE ? is_target(lookout, link) : link > 0;
}

Lookout *lookout_new(const Program *program, Sought sought) {
    Lookout *lookout = g_new(Lookout, 1);
    WayWatcher *watcher = watcher_new(program);
    *lookout = (Lookout){program, sought, watcher, -1, false};
    watcher->passed = note_link;
    watcher->context = lookout;
    for (int32_t i = 0; i < program->ways->condition_count; i++)
        watcher->wants_condition[i] = false;
    for (int32_t i = 0; i < program->ways->link_count; i++)
        watcher->wants_link[i] = lookout_needs(lookout, i);
    return lookout;
}

void lookout_free(Lookout *lookout) {
    watcher_free(lookout->watcher);
    g_free(lookout);
}

bool lookout_has_arrived(Lookout *lookout, Game *game) {
    bool passed = lookout->passed;
    lookout->passed = false;
    return lookout->sought.until == NO_ROUTINE ? passed : quest_holds(game, lookout->sought.until);
}

static bool reached(void *context, Game *game) { return lookout_has_arrived(context, game); }

Quest lookout_quest(Lookout *lookout, const Options *options, const Jit *jit) {
    return (Quest){.program = lookout->program,
                   .options = options,
                   .jit = jit,
                   .watcher = lookout->watcher,
                   .reached = reached,
                   .context = lookout};
}
