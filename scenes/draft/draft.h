/* Drafts the manifest of a game that a host drives (docs/reference/host.md). */
#pragma once

#include "model/program/options.h"
#include "model/util/sources.h"

/* A manifest that loads as it stands, with its guesses as comments. It is made from the story
 * alone. Unless `is_asked_for`, the result is NULL except where at least half of the scenes are out
 * of reach and the game's manifest names no way to them. The caller frees it. */
char *draft_manifest(Sources *sources, const Options *options, bool is_asked_for);
