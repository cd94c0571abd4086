/* Which assignments can reach each use of a variable, within one piece of code. */
#pragma once

#include "scenes/languages/dendry/js/syntax.h"

typedef struct Definition {
    /* The JS_NODE_NAME that is assigned to, or NULL for the value from before the piece ran. */
    const JsNode *target;
    const struct Definition *next;
} Definition;

/* Adds to `reaching` the list of definitions for each JS_NODE_NAME that one can reach. */
void js_find_definitions(JsNode *body, Arena *arena, GHashTable *reaching);
