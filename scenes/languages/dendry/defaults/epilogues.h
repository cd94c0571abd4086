/* A game's epilogues: the closing scenes that a last menu offers, several of which can apply. */
#pragma once

#include "scenes/ast/tree.h"
#include "scenes/languages/dendry/read/game.h"

typedef struct DryEpilogues DryEpilogues;

/* Those that the manifest's `dendry: epilogues:` names, or else those that are recognised. The
 * result lives in the Ast's arena. */
DryEpilogues *dry_find_epilogues(Ast *ast, const DryGame *game);

/* Call this for each entry just before a scene's menu is put to the player. If the entry is an
 * epilogue there, it adds a statement that counts it whenever `is_offered` holds, or always if that
 * is NULL. */
void dry_count_epilogue(const DryEpilogues *epilogues, StmtList *block, const DryScene *menu,
                        const DryScene *entry, Expr *is_offered);
