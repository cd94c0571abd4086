/* The endings of a game: those that its scripts give, and those that the manifest names. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Makes the manifest's `endings` the catalog's first. It comes before any script is lowered. */
void endings_declare(Compiler *c);
/* For each place at which play enters a script. */
void endings_note_entry(Compiler *c, int32_t script);
/* Ends the game, with the last of the manifest's endings that it entered, or else with `name`. */
void endings_end_game(Compiler *c, const char *name);
/* The same where play has nowhere to go, which no game is expected to come to. */
void endings_end_incidentally(Compiler *c, const char *name);
/* For the top of the calendar's loop, so that a game that has entered one of the manifest's endings
 * keeps it when time runs out. */
void endings_before_turn(Compiler *c);
