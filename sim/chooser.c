#include "sim/chooser.h"

#include "model/diagnostics.h"
#include "model/text.h"

struct Chooser {
    Habit habit;
};

Chooser *chooser_new(const char *description, const Program *program, GError **error) {
    static const char *const names[] = {"random", "first", NULL};
    (void)program;
    for (int i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(description, names[i]) != 0) continue;
        Chooser *chooser = g_new0(Chooser, 1);
        chooser->habit = i == 0 ? HABIT_RANDOM : HABIT_FIRST;
        return chooser;
    }
    const char *meant = spelling_nearest(description, names);
    if (meant)
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "no chooser named \"%s\"; did you mean \"%s\"?", description, meant);
    else
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "no chooser named \"%s\"; there are random and first", description);
    return NULL;
}

void chooser_free(Chooser *chooser) { g_free(chooser); }

Habit chooser_habit(const Chooser *chooser) { return chooser->habit; }

int32_t chooser_pick(const Chooser *chooser, Game *game) {
    if (chooser->habit == HABIT_FIRST) return 0;
    return (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count);
}
