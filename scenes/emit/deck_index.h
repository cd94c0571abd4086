/* Tables with which a draw that looks at every card rules out most of them, many at a time. */
#pragma once

#include "model/program/program.h"

/* Once the deck's cards are in their order. */
void deck_index_build(Program *program);
