/* Trains a player, writes its file, and measures it on fresh games. */
#pragma once

#include "analysis/train/train_answer.h"
#include "experiments/run/content.h"

/* `content` is the game at `path`, with the goal and then the features as its goals, and with the
 * chooser that is the baseline. The answer comes with its file and budget set. */
bool training_run(TrainAnswer *answer, const char *path, const Content *content, int threads,
                  GError **error);
