/* Who says what when a menu is put to the advisers. */
#pragma once

#include "sim/vm/game.h"

/* More advisers than this, or lines in a game that has none, are not heard. */
enum { MOST_ADVISERS = 64 };

typedef struct {
    const AdviceLine *line;
    int32_t adviser; /* a position in the list of advisers, or -1 in a game that has none */
    double skill;    /* theirs in the line's matter; minus infinity if it asks for none */
} Counsel;

/* Fills `heard` for the present menu, and returns how many spoke. The weightiest come first:
 * Priority lines, and then the most skilled speakers. */
int32_t advice_hear(Game *game, Counsel heard[MOST_ADVISERS]);

/* Whether the line recommends the offer at that position. */
static inline bool advice_favours(const Game *game, const AdviceLine *line, int32_t position) {
    uint32_t number = (uint32_t)game->program->offer_notes[game->offers[position]].number;
    return number < 16 && line->recommends >> number & 1;
}

/* Puts that adviser into SLOT_SUBJECT, where a line's routines look. */
void advice_turn_to(Game *game, int32_t adviser);
