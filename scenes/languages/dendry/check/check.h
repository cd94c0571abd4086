/* Warns of the mistakes that are usual in Dendry games (docs/reference/dendry.md). */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Looks at the code as it was written, so it comes before js_simplify. */
void dry_check(Ast *ast, const DryGame *game);
