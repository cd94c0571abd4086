/* Finds what was on offer by playing a logged game's choices again. */
#pragma once

#include "experiments/fit/logged_choices.h"
#include "experiments/run/content.h"

/* Gives each choice its offers, from the start of its game for as long as luck makes no difference
 * to the menus. */
void retrace_games(LoggedChoices *logged, const Content *content);
