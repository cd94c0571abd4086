/* The groups of rules that dry_check applies, a file to each, and what they share. */
#pragma once

#include "scenes/ast/mistakes.h"
#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/read/game.h"

/* names.c: misspelt qualities, hyphens taken into names, and sums that start from nothing. */
void dry_check_names(Ast *ast, const DryGame *game);
/* branches.c: go-to clauses that overlap, and an `else if` that is never taken. */
void dry_check_branches(Ast *ast, const DryGame *game);
/* properties.c: a frequency that does nothing, and a property that became text. */
void dry_check_properties(Ast *ast, const DryGame *game);

enum { DRY_MOST_NAMED = 10 };

/* A mistake that is made in many scenes, and gets one warning. It starts as {0}. */
typedef struct {
    int count;
    Place first;
    const DryScene *scenes[DRY_MOST_NAMED];
} DryRepeats;

void dry_repeats_add(DryRepeats *repeats, const DryScene *scene, Place place);
/* Warns at the first place, if there is any, and names the other scenes. */
void dry_repeats_warn(Ast *ast, const DryRepeats *repeats, const char *kind, const char *message,
                      const char *hint);

/* Whether it is Q[...], however Q was reached. */
bool dry_is_quality_member(const JsNode *node);
/* The quality that the node names outright, in logic or as Q.name; or NULL. */
const char *dry_named_quality(const JsNode *node);
