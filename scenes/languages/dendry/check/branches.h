/* Has play count the go-tos that chance decides where that does not look meant. */
#pragma once

#include "scenes/ast/tree.h"
#include "scenes/languages/dendry/read/game.h"

/* Adds to a block that runs when several clauses hold. `tests` has each clause's condition, or NULL
 * for one that has none. */
void dry_count_overlaps(Ast *ast, StmtList *block, const DryTarget *clauses, Expr *const *tests);
