/* Compiles a game's logic and JavaScript to statements and expressions of the shared tree. */
#pragma once

#include "scenes/ast/tree.h"
#include "scenes/languages/dendry/read/game.h"

typedef struct JsCompiler JsCompiler;
typedef struct DryEngine DryEngine;

/* Works out what every quality and local can hold, and declares a variable for each quality.
 * NULL, after an error, if the code is too large. */
JsCompiler *js_compiler_new(Ast *ast, DryGame *game, DryEngine *engine);
void js_compiler_free(JsCompiler *js);

/* Each of these adds statements to a block. Any piece can be compiled many times, into any script.
 */

/* Runs the pieces of an action. `code` may be NULL. */
void js_action(JsCompiler *js, StmtList *block, const DryCode *code);
/* Gives an expression that is 1 or 0, to be read straight after the statements. Logic adds no
 * statements. `if_it_throws` is the answer after an exception. */
Expr *js_condition(JsCompiler *js, StmtList *block, const DryCode *code, bool if_it_throws);
/* Likewise gives the value of an insert, or of max-visits-var. NULL if it was left out. */
Expr *js_value(JsCompiler *js, StmtList *block, const DryCode *code);

/* A quality as a number, with 0 for one that is unset. */
Expr *js_quality_number(JsCompiler *js, const char *name, Place place);
/* Sets a quality to a number, within its limits. */
void js_set_quality(JsCompiler *js, StmtList *block, const char *name, Expr *number, Place place);
/* The strings that a quality can hold, ending with NULL, and the test that it holds one of them. */
const char *const *js_quality_strings(JsCompiler *js, const char *name);
Expr *js_quality_is(JsCompiler *js, const char *name, const char *string, Place place);
