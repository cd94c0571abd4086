/* Finds a game's files on the disk and reads them into memory. */
#pragma once

#include "model/util/diagnostics.h"

/* `named` is a folder, its game.yaml, or one script. Files come in the order of their names, but
 * for those of a language that gathers its own, and the manifest is named "game.yaml". Never NULL:
 * what went wrong is in the diagnostics. */
Sources *find_game_files(const char *named, Diagnostics *diagnostics);
