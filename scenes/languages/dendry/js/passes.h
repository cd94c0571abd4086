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

/* Removes each statement that cannot reach play, such as logging and charts, by program slicing.
 * A value from the browser that does reach play is replaced by what the manifest gives for it, or
 * else refused. */
void js_slice(Ast *ast, DryGame *game);
