/* GraphicMUD's entry in the table of languages. zone.h lists the parts of its reader. */
#pragma once

#include "scenes/languages/language.h"

Claim mud_claims(const char *name, const char *head);
void mud_read(Ast *ast);
