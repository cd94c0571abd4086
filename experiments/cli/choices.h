/* One game's choices, as a chooser file that plays it again. */
#pragma once

#include "experiments/run/content.h"

/* In a career, those of the player's earlier games come first. */
void choices_print(const Content *content, int64_t number);
