/* Counts the scenes that are eligible at each draw of a game, without changing the game. */
#pragma once

#include "sim/vm/game.h"

typedef struct DeckSurvey DeckSurvey;

DeckSurvey *deck_survey_new(const Program *program);
/* Adds what it counted to `all`, and frees it. */
void deck_survey_finish(DeckSurvey *survey, DeckTally *all);

/* Comes before each game that is recorded, and attaches the survey if the player is sampled. */
void deck_survey_begin_game(DeckSurvey *survey, Game *game, int64_t player);
/* Counts the draw with that key, which gave `drawn` (a card, or 0), before its cooldown starts. */
void deck_survey_draw(Game *game, uint64_t key, int32_t drawn);
