/* Learns odds for the responses, with which a player who never looks at the state does well. Such a
 * player leaves any hub in the end, where a fixed ranking may go round for ever. While the goal is
 * seldom met, games are compared by how far they got. Games are played in rounds, each in a place
 * of its own, so any threads may play them. */
#pragma once

#include "sim/vm/game.h"

enum { ODDS_ROUND = 128 }; /* games */

typedef struct OddsLearner OddsLearner;

/* `lowest` is the value of a game that got nowhere. */
OddsLearner *odds_learner_new(const Program *program, double lowest);
void odds_learner_free(OddsLearner *learner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OddsLearner, odds_learner_free)

/* The position to take at the open menu, in the game that has that place in the round. */
int32_t odds_learner_pick(OddsLearner *learner, int32_t place, const Game *game);
/* Follows the game's end. */
void odds_learner_score(OddsLearner *learner, int32_t place, const Game *game, double value);
/* Follows a whole round. A `pace` of 1 is the usual step. Gives the number of the round's games
 * that did better than the lowest. */
int32_t odds_learner_update(OddsLearner *learner, double pace);
/* By response. */
const double *odds_learner_odds(const OddsLearner *learner);

/* How far a game has got: the time by its own clock, or else the turns of its calendar, or else the
 * scenes that it has seen. Going round in circles adds nothing to any of them. */
double game_advance(const Game *game);

/* A copy of the options in which the story's evident clock is named, which changes no game. It
 * borrows all but `set`, which the caller must unref. */
Options options_with_evident_clock(const Options *options, const Catalog *catalog);
