/* Writes a policy as a chooser file (docs/reference/choosers.md). */
#pragma once

#include "analysis/train/train_answer.h"
#include "experiments/train/policy.h"

/* Also lists the rules in the answer. */
bool policy_file_write(const Policy *policy, const Program *program, TrainAnswer *answer,
                       GError **error);
