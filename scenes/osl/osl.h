/* The reader's entry in the table of languages. */
#pragma once

#include "scenes/language.h"

void osl_read(Draft *draft);
