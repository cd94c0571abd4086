/* Plays a fork from a decision onwards, and answers well the menus that its response opens. */
#pragma once

#include "sim/players/chooser.h"
#include "sim/vm/machine.h"

enum { MOST_GOALS = 32 };

/* Each thread needs one of its own. */
typedef struct Lookahead Lookahead;

Lookahead *lookahead_new(const Program *program, const Options *options, const Chooser *chooser,
                         const Jit *jit);
void lookahead_free(Lookahead *lookahead);
/* `scales` say, goal by goal, what amounts count as equal gains. */
void lookahead_calibrate(Lookahead *lookahead, const double *scales, double steps_per_game);

/* Takes the offer at `position`, and then the best that it can find at each menu that this opens.
 * Adds to `forgone`, for each goal, what another follow-up would clearly have gained. Returns where
 * the game stopped: at a menu that is the player's own to answer, at a pause, or at its end. */
Stop follow_up(Lookahead *lookahead, Game *game, Player *player, int32_t position, double *forgone);

/* The turns and choices that looking ahead has played since this was last asked. */
int64_t lookahead_take_steps(Lookahead *lookahead);

/* NaN where a goal is not a number. */
void game_read_goals(Game *game, double *goals);

static inline int64_t game_steps(const Game *game) {
    return (int64_t)game->state.turns_begun + game->state.choices;
}

static inline bool game_was_cut_short(const Game *game) {
    OutcomeKind kind = game->state.end.kind;
    return game->state.over && (kind == OUTCOME_FAULT || kind == OUTCOME_LIMIT);
}
