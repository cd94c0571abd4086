/* The reader's entry in the table of languages. */
#pragma once

#include "scenes/languages/language.h"

void conv_read(Ast *ast);
