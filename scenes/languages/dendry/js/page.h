/* What the manifest's `dendry` section says in place of the browser: the page's own JavaScript, and
 * stand-ins for names, calls and lines. Both are applied before js_simplify. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Reads the files that `javascript` names into the sources, so that they are stored with results.
 */
void js_gather_page(const YamlNode *section, const char *folder, Sources *sources,
                    Diagnostics *diagnostics);
/* Adds what the game uses of `javascript` to its code, as its `page`. A page that can change
 * the game is noted as its host. */
void js_read_page(Ast *ast, DryGame *game);
/* Rewrites the game's code as `stand_ins` says. */
void js_stand_in(Ast *ast, DryGame *game);

/* The global that `x` or `window.x` names, or NULL. Until js_simplify, `x` may be a local. */
const char *js_global_named(const JsNode *node);
