/* The scene odds that a fitted population predicts, with intervals that allow for the number of
 * players in the logs. */
#pragma once

#include "analysis/fit/fit_answer.h"
#include "experiments/run/content.h"

/* Fills in the fit's scenes, shares and stops. The content's own chooser is put back after. */
void predict_scenes(Fit *fit, const Evidence *evidence, Content *content, int threads);
