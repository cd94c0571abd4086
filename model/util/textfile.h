/* Reads a text file, as people really save one, into the form that Sources promises. */
#pragma once

#include "model/util/diagnostics.h"

/* Adds the file as a SOURCE_GAME and returns its index, or reports why not and returns -1. After a
 * failure the sources still hold what the message needs to name and quote it. */
int32_t textfile_read(Sources *sources, const char *name, const char *path,
                      Diagnostics *diagnostics);
/* The same for a table, which a spreadsheet may have saved as UTF-16 or, with a warning, as
 * Windows-1252. */
int32_t textfile_read_table(Sources *sources, const char *name, const char *path,
                            Diagnostics *diagnostics);

/* Git LFS leaves a few lines in place of a file that it has not fetched, and commits only those. */
bool textfile_is_lfs_pointer(const char *text);
