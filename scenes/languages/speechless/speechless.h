/* Speechless's entry in the table of languages. document.h describes its parser, translate.h its
 * translation to the AST, and quests/ the quest files. */
#pragma once

#include "scenes/languages/language.h"

Claim speechless_claims(const char *name, const char *head);
void speechless_read(Ast *ast);
