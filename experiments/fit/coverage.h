/* How much of a game its logs cover. */
#pragma once

#include "analysis/fit/fit_answer.h"
#include "experiments/fit/menu_survey.h"

/* Fills in how often each response was offered and chosen, and the menus that no log covers. */
void coverage_find(Fit *fit, const Evidence *evidence, const MenuSurvey *survey);
