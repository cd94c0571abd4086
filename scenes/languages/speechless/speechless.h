/* The reader's entry in the table of languages. */
#pragma once

#include "scenes/languages/language.h"

Claim speechless_claims(const char *name, const char *head);
void speechless_read(Ast *ast);
