#include "sim/chooser.h"

#include "model/diagnostics.h"
#include "model/text.h"
#include "sim/advice.h"

struct Chooser {
    Habit habit;
};

Chooser *chooser_new(const char *description, const Program *program, GError **error) {
    static const char *const names[] = {"random", "first", "advice", NULL};
    (void)program;
    for (int i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(description, names[i]) != 0) continue;
        Chooser *chooser = g_new0(Chooser, 1);
        chooser->habit = i == 0 ? HABIT_RANDOM : i == 1 ? HABIT_FIRST : HABIT_NONE;
        return chooser;
    }
    const char *meant = spelling_nearest(description, names);
    if (meant)
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "no chooser named \"%s\"; did you mean \"%s\"?", description, meant);
    else
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "no chooser named \"%s\"; there are random, first and advice", description);
    return NULL;
}

void chooser_free(Chooser *chooser) { g_free(chooser); }

struct Player {
    const Chooser *chooser;
};

Player *player_new(const Chooser *chooser, const Program *program G_GNUC_UNUSED,
                   const Options *options G_GNUC_UNUSED, const Native *native G_GNUC_UNUSED) {
    Player *player = g_new0(Player, 1);
    player->chooser = chooser;
    return player;
}

void player_free(Player *player) { g_free(player); }
int32_t chooser_persona(const Chooser *chooser G_GNUC_UNUSED, uint64_t key G_GNUC_UNUSED) {
    return 0;
}
void player_begin(Player *player G_GNUC_UNUSED, int32_t persona G_GNUC_UNUSED) {}
void player_sit_down(Player *player, Game *game) { game->habit = player->chooser->habit; }
void player_note(Player *player G_GNUC_UNUSED, const Game *game G_GNUC_UNUSED,
                 int32_t position G_GNUC_UNUSED) {}

int32_t player_pick(Player *player, Game *game) {
    if (player->chooser->habit == HABIT_FIRST) return 0;
    Counsel heard[MOST_ADVISERS];
    int32_t spoke = player->chooser->habit ? 0 : advice_hear(game, heard);
    for (int32_t i = 0; i < spoke; i++) {
        int32_t favoured[LIMIT_OFFERS], count = 0;
        for (int32_t position = 0; position < game->state.offer_count; position++)
            if (advice_favours(game, heard[i].line, position)) favoured[count++] = position;
        if (count) return favoured[key_below(game_whim(game), (uint32_t)count)];
    }
    return (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count);
}
