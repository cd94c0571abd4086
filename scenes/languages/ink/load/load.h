/* The state that the loader's two passes share: load.c builds the tree, and load_links.c
 * resolves its paths and names. */
#pragma once

#include "scenes/languages/ink/load/story.h"

/* A path that cannot be resolved until the whole tree has been read. */
typedef struct {
    InkObject *object;
    const char *path; /* in the JSON document, which outlives the loader */
} LoosePath;

typedef struct {
    InkStory *story;
    Diagnostics *diagnostics;
    GPtrArray *containers;
    GArray *paths;     /* of LoosePath */
    GHashTable *lists; /* InkListDefinition by name */
    GHashTable *items; /* InkItem by "List.item", and by "item" alone */
} Loader;

/* Reports a fault of the file at that object, or at none. Always false. */
bool ink_refuse(Loader *loader, const InkObject *at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Resolves paths and names, and sets each container's role. Returns false after an error. */
bool ink_link(Loader *loader);
