/* OSL's entry in the table of languages; parse.h describes the parser. */
#pragma once

#include "scenes/languages/language.h"

void osl_read(Ast *ast);
