/* Counts what a story tells its host, for every language, and lets Seen ask after it. One signal
 * stands for all the places that tell the same thing. */
#pragma once

#include "scenes/compiler/compiler.h"

/* The index of the signal with the item's kind and `id`, which is its name in full. The first item
 * to have them goes into the catalog, under its `text` if it has one. */
int32_t signals_declare(Compiler *c, Item item);
/* Emits all that happens when the signal is told. */
void signals_tell(Compiler *c, int32_t signal);
/* The same but for the count, which the caller emits. */
void signals_note(Compiler *c, int32_t signal);
/* Counts a statement that is a command, a cue or a label. It ignores any other. */
void signals_lower_statement(Compiler *c, const Stmt *stmt);

/* Turns Epilogue(NAME) into Seen of that epilogue's signal, in a game that has a reader's variables
 * and no function of that name. It leaves any other call as it is. */
void signals_resolve_epilogue(Compiler *c, Expr *call);
/* Takes note of an argument of Seen that names no script, before any code is made. A game
 * remembers only the signals that something asks after. */
void signals_expect(Compiler *c, Expr *argument);
/* Lowers Seen of a name that is no script's, or reports that it is no signal's either. */
Slot signals_lower_seen(Compiler *c, Name name);
