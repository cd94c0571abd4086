/* Who says what when a menu is put to the advisers. */
#pragma once

#include "sim/game.h"

/* More advisers than this, or lines in a game that has none, are not heard. */
enum { MOST_ADVISERS = 64 };

typedef struct {
    const AdviceLine *line;
    int32_t adviser; /* a position in the list of advisers, or -1 in a game that has none */
} Counsel;

/* Fills `heard` for the present menu, weightiest first, and returns how many spoke. */
int32_t advice_hear(Game *game, Counsel heard[MOST_ADVISERS]);

/* Puts that adviser into SLOT_SUBJECT, where a line's routines look. */
void advice_turn_to(Game *game, int32_t adviser);
