/* OSL's entry in the table of languages; parse.h describes the parser. */
#pragma once

#include "scenes/languages/language.h"

void osl_read(Ast *ast);
/* Fills in what a script's kind, name and tags say about how play comes to it. */
void osl_apply_conventions(Script *script, Arena *arena);
