/* What the two halves of the loader share: load.c builds the tree, and load_links.c ties it. */
#pragma once

#include "scenes/languages/ink/load/story.h"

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

/* Resolves paths and names, and tells the containers' roles. False after an error. */
bool ink_link(Loader *loader);
