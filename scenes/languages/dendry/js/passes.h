/* The passes that rewrite a game's JavaScript before it is compiled, in the order in which they
 * run. Each changes the `body` of the game's pieces of code in place, and leaves logic as it is. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Rewrites it in a small core of the language, in which:
 *
 * - `this` stands for the engine however it was reached, `this.state` for its state, and `Q` for
 * the qualities. Every local has a name of its own in the whole game, which ends in # and a number,
 * so any other name is a global. A JS_NODE_DECLARE has a plain name.
 * - Functions are inlined, and the array methods that take a callback are loops. What is left of
 *   arrays is literals, indexing, length, push, pop, shift, splice, slice, concat, indexOf,
 * includes and join. Object.values and Object.entries are loops over Object.keys.
 * - There is no switch, do, pattern, spread, ?. or sequence. A `return` in an inlined function is a
 *   break out of a labelled block.
 * - An assignment, an update and a method that changes an array are each a statement, or the whole
 *   right side of a plain assignment to a local. So other expressions change nothing.
 *
 * What cannot be rewritten, such as a recursive call, becomes a JS_NODE_UNSUPPORTED. */
void js_simplify(Ast *ast, DryGame *game);

/* The text of the JS_NODE_UNSUPPORTED that is left where a function is passed on or stored. Its
 * number is 1 if the function changes a quality or the engine. If all that it changes is qualities
 * whose names are written out, `flags` has those, one on a line. */
#define JS_FUNCTION_AS_VALUE "a function that is used as a value"

/* Keeps the exception in changing the last card played when there is none, which slicing would
 * remove with the change. */
void js_guard_cards(Ast *ast, DryGame *game);

/* Removes each statement that cannot reach play, such as logging and charts, by program slicing.
 * A value from the browser that does reach play is refused. Afterward:
 *
 * - A global is one that the game sets, a standard one such as Math, or one that nobody declares
 *   and so throws. `window.x` has become the name `x` with `is_optional`, as it never throws.
 * - A throw has no value that matters, and a catch has no variable.
 * - A condition or insert in text is an empty block if it reads something that was removed.
 * - Strings that are built only to be shown are there only if the Ast is narrating, in a try. */
void js_slice(Ast *ast, DryGame *game);

/* Reports that play depends on `what`, a phrase such as "a recursive call", which is at that node.
 * It says how the manifest can stand in for it. */
void js_refuse(Ast *ast, const JsNode *node, const char *what);

/* Whether a quality is in one of the lists that js_slice leaves in the game. */
bool js_is_lost(const DryLost *lost, const char *name);
