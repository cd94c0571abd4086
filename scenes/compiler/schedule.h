/* When things happen: the deck's cards, and the calendar that runs hooks, triggers and draws. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Names the seasons. It comes first, so that they print as the manifest writes them. */
void schedule_seasons(Compiler *c);
/* Compiles every script's condition and weight. Returns how many scenes are in the deck. */
int32_t schedule_deck(Compiler *c);
/* The manifest's cooldown if it has to be worked out in play, or else NULL. */
const Expr *schedule_varying_cooldown(Compiler *c);
/* The cooldown in turns, if it is fixed. */
int32_t schedule_cooldown_turns(Compiler *c);
/* Works out a scene's weight where the code now stands. */
Slot schedule_weight(Compiler *c, const ScriptInfo *script);
/* Emits a HOOK, DUE or DRAW. */
void schedule_summons(Compiler *c, Op op, int32_t a);
/* Compiles an expression that is read as a number while a game is played. `expr` may be NULL. */
TrackedCode schedule_probe(Compiler *c, const Expr *expr, const char *what);
/* Compiles the starting values, the turn and the tracked values. */
void schedule_calendar(Compiler *c, int32_t deck_size);

/* The script that the manifest names; NULL, with an error, if there is none. */
ScriptInfo *schedule_script(Compiler *c, Snippet name);
