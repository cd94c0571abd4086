/* The entry of Unholy Conversations in the table of languages. conversation.h lists the parts of
 * its reader. */
#pragma once

#include "scenes/languages/language.h"

void conv_read(Ast *ast);
