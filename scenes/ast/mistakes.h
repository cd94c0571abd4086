/* Likely mistakes that are kept with a game's results, so that the report can list them. A reader
 * finds some in the scripts, and has others counted as they happen in play. `kind` is a word for
 * programs, such as "misspelling". */
#pragma once

#include "scenes/ast/tree.h"

typedef struct Mistake {
    const char *kind, *message, *hint;
    Place place;
    struct Mistake *next;
} Mistake;

/* Warns of one. The message and the hint are worded as for diagnose_warning and diagnose_hint. */
void mistake_warn(Ast *ast, const char *kind, Place place, const char *message, const char *hint);

/* A statement that counts one, after which play goes on. Those with the same kind, line and message
 * are counted together. The message says what happened, in the past tense. */
Stmt *tree_mistake(Ast *ast, StmtList *block, const char *kind, Place place, const char *message);
