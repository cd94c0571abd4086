/* What gathering a game must not do in silence: leave a script out, play one twice, or read a file
 * that is none of the game's business. */
#pragma once

#include "model/util/diagnostics.h"

/* Whether a file that has no script's ending was plainly meant to: "a.osl.txt", "bob.conv", or
 * "bob.conv (1).txt". Backups, such as "a.osl.bak", were not. */
bool has_spoilt_ending(const char *name);

/* Warns of each script whose text is that of an earlier one. */
void warn_of_copies(const Sources *sources, Diagnostics *diagnostics);

/* If the path leads out of the folder, by links or otherwise, the real name of what it leads to,
 * which the caller frees. Else NULL, also if there is no such file. */
char *name_outside(const char *folder, const char *path);
