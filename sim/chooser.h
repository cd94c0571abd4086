/* Stand-ins for the player. A chooser is read-only once made, and shared by all threads. */
#pragma once

#include "sim/game.h"

typedef struct Chooser Chooser;

/* From the text of --chooser. NULL, with a FAILURE_INPUT error, if it names none. */
Chooser *chooser_new(const char *description, const Program *program, GError **error);
void chooser_free(Chooser *chooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chooser, chooser_free)

/* What the machine can do for this chooser by itself. */
Habit chooser_habit(const Chooser *chooser);
/* The position of the offer that it takes at the game's present menu. */
int32_t chooser_pick(const Chooser *chooser, Game *game);
