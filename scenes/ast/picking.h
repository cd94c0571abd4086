/* How a game's host picks what plays next (docs/reference/host.md), as far as it is settled before
 * any code is made. scenes/compiler/lower_picking.h has the rest. */
#pragma once

#include "scenes/ast/ast.h"

/* A scene that the manifest's wildcards and tags could name. */
typedef struct {
    const char *name;
    const Tag *tags;
    bool is_within; /* another scene, so that only a wildcard with a dot matches it */
} PickableScene;

/* Whether a wildcard or a tag, as a key under `scenes`, names the scene. */
bool picking_matches(const PickableScene *scene, const char *pattern);

/* Replaces each wildcard or tag under `scenes` by an entry for every scene that it names, and
 * applies `host.once`. The AST's scripts are looked at, and so are `scenes`, of PickableScene. A
 * reader that needs the entries calls this first, with the scenes that it has yet to declare and
 * the set of its functions' names. Otherwise both are NULL. */
void picking_expand_scenes(Ast *ast, const GArray *scenes, GHashTable *functions);

/* Once every reader is done: expands the scenes, and declares what `next` and `hand` need. */
void picking_declare(Ast *ast);

/* The assumption that stands for what the host writes to the variable, or NULL. */
const AssumptionEntry *picking_written(const Ast *ast, const char *variable);

/* Asked before a manifest's text is given a meaning that it lacked in the first release. It is
 * false only for a game that was stored then, which must replay as it was played. */
bool picking_applies(const Ast *ast);

/* The count in an entry of `host.visits`; 0 after an error. */
int32_t picking_visit_count(const Ast *ast, const Entry *visit);
