/* Starting values from the manifest and the options, in a game that sets its own. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Puts each given number or truth in place of the constant that the game's set-up gives the same
 * quality, and takes its entry out of the manifest. Call it on the code as written. */
void js_replace_starts(Ast *ast, DryGame *game);
