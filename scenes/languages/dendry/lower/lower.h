/* Lowers a Dendry game's scenes to the shared tree, one script for each. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Where all of a game's chance comes from. */
typedef struct {
    /* A position from 1 to `count`, which is at least 1. */
    Expr *(*pick)(Ast *ast, Expr *count, Place place);
    /* A real number from 0 up to 1. */
    Expr *(*fraction)(Ast *ast, Place place);
} DryDice;

void dry_lower(Ast *ast, DryGame *game);
/* The same, with other dice than the machine's own, so that a recorded game can be followed. */
void dry_lower_with(Ast *ast, DryGame *game, const DryDice *dice);
