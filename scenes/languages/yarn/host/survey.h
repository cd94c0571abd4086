/* What a Yarn project shows of its game, for a draft manifest. */
#pragma once

#include "scenes/draft/survey.h"

void yarn_survey(Ast *ast, HostSurvey *survey);
