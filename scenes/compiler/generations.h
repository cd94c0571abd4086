/* The manifest's `generation`, as the compiler sees it. Without one, these emit nothing. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Compiles the expression, and gives the built-in name `generation` its meaning unless the game
 * uses that name itself. It comes after names have their slots, and before any script. */
void generations_declare(Compiler *c);
/* Emits the check for a new generation, where a script ends. */
void generations_check(Compiler *c);
/* Emits a check that the optimizer keeps, to note the value with which a game starts. */
void generations_note_start(Compiler *c);
/* Makes the scenes that come once a generation wait for the next. It follows schedule_deck. */
void generations_settle_cards(Compiler *c);
