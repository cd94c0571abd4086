/* The CSV files that a manifest names for its params and tables. */
#pragma once

#include "scenes/manifest/layer.h"

bool sheet_is_named(const YamlNode *node);
/* Adds those files, which are in the game's folder, to the sources. `manifest` may be NULL. */
void sheets_gather(const YamlNode *manifest, const char *folder, Sources *sources,
                   Diagnostics *diagnostics);
/* Each reads the file that the node names. */
void sheet_read_params(Layers *layers, const YamlNode *node);
void sheet_read_table(Layers *layers, const YamlNode *node, TableEntry *table);
