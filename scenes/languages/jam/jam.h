/* The jam language's entry in the table of languages. story.h lists the parts of its reader. */
#pragma once

#include "scenes/languages/language.h"

Claim jam_claims(const char *name, const char *head);
bool jam_skips(const char *path);
void jam_read(Ast *ast);
