/* What is recorded of a Dendry game whose manifest does not say. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Marks the qualities that are tracked by default, and finds an evident clock for `check` to
 * suggest. Call it once the qualities' variables are declared. */
void dry_choose_defaults(Ast *ast, const DryGame *game);
