/* The table of built-in worlds, which a manifest names with `extends`. To add a world, give it a
 * folder under scenes/worlds/ with a game.yaml in it, and a row in worlds.c. */
#pragma once

#include "model/util/sources.h"
#include "scenes/embedded.h"

typedef struct {
    const char *name;     /* also that of its folder */
    const char *personas; /* the folder of its built-in choosers, as in EMBEDDED_FILES; or NULL */
} BuiltInWorld;

/* Ends with a NULL name. */
extern const BuiltInWorld WORLDS[];

/* The index of the world's manifest among the sources, or -1. */
int32_t world_find_manifest(const Sources *sources, const char *world);
/* Adds the world's files to the sources, and returns the index of its manifest. A stored game has
 * them already, and keeps the world that it was played in. */
int32_t world_add(Sources *sources, const char *world);
/* The world for which the file is a built-in chooser, or NULL if it is no such file. */
const BuiltInWorld *world_of_persona(const EmbeddedFile *file);
/* The text that digests read in place of the file's (scenes/worlds/digested/README.md), or NULL. */
const char *world_digested_text(const EmbeddedFile *file);
