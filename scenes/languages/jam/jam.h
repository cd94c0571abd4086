/* The reader's entry in the table of languages. */
#pragma once

#include "scenes/languages/language.h"

Claim jam_claims(const char *name, const char *head);
bool jam_skips(const char *path);
void jam_read(Ast *ast);
