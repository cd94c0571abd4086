/* What `tune` found, in words or as JSON. */
#pragma once

#include "experiments/tune/tuner.h"

void tune_answer_print(const TunePlan *plan, const Tuned *tuned);
json_t *tune_answer_to_json(const TunePlan *plan, const Tuned *tuned);
