/* The code for how a game's host picks what plays next, and for the variables that it writes
 * (docs/reference/host.md). Each of these emits nothing for a game that does not ask for it. */
#pragma once

#include "scenes/compiler/compiler.h"

/* lower_picking.c */
/* Once the deck is settled, and before any script is lowered. */
void picking_settle(Compiler *c);
/* Whether the manifest says that the scene was visited before the game began. */
bool picking_was_visited(const Compiler *c, const ScriptInfo *script);
/* Gives the host's variables the values of the assumptions that are drawn that often. */
void lower_written_variables(Compiler *c, AssumePer per);
/* The assumption that takes the place of each read of the variable, or NULL. */
Definition *picking_read_instead(Compiler *c, const Definition *variable);
/* Plays the scene that `host.next` holds and jumps to `played`, or else goes on. */
void lower_next_scene(Compiler *c, bool has_deck, Label *played);

/* lower_hand.c */
void lower_hand(Compiler *c);
