/* When things happen: the deck's cards, and the calendar that runs hooks, triggers and draws. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Names the seasons. It comes first, so that they print as the manifest writes them. */
void schedule_seasons(Compiler *c);
/* Compiles every script's condition and weight. Returns how many scenes are in the deck. */
int32_t schedule_deck(Compiler *c);
/* The manifest's cooldown if it has to be worked out in play, or else NULL. */
const Expr *schedule_varying_cooldown(Compiler *c);
/* Compiles the starting values, the turn and the tracked values. */
void schedule_calendar(Compiler *c, int32_t deck_size);

/* The script that the manifest names; NULL, with an error, if there is none. */
ScriptInfo *schedule_script(Compiler *c, Snippet name);
