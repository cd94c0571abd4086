/* inkle's ink: compiled stories, and source where a compiler is at hand. */
#pragma once

#include "scenes/languages/language.h"

Claim ink_claims(const char *name, const char *head);
/* Leaves one compiled story among the sources. Its source follows it, or comes before it if it was
 * compiled just now; either way the first file of the source is the first of them. */
void ink_gather(const FoundFiles *haul);
/* Packages of JavaScript hold thousands of files, and stories that are not the author's. */
bool ink_skips(const char *path);
void ink_read(Ast *ast);

bool ink_is_compiled(const char *name);
/* Whether the manifest's `story`, as written, means the file of that name. */
bool ink_names_file(const char *written, const char *name);
