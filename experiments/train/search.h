/* The stages of training (docs/reference/train.md). Each stops once practice_spent reaches `until`,
 * or sooner if it has nothing more to find. */
#pragma once

#include "experiments/train/practice.h"

/* explore.c: looks for a game that beats random play, for a goal that random play seldom moves.
 * Gives the responses of the best, as int32_t. It is empty if all games were alike. */
GArray *explore(Practice *practice, int64_t until);

/* rank.c: the best policy found that is blind to the state. `lead` is what `explore` gave. */
Policy *rank_responses(Practice *practice, const GArray *lead, int64_t until);

/* The lead's responses in the order in which they were first taken, or the last taken first. The
 * one suits a hub whose responses are used up, and the other leaves any hub at once. */
Policy *policy_of_lead(const Practice *practice, const GArray *lead, bool backwards);

/* weigh.c: a policy with odds and no rules. NULL if no game did better than the lowest. */
Policy *weigh_responses(Practice *practice, int64_t until);

/* refine.c: adds rules, which may test the state. */
void refine(Practice *practice, Policy **policy, int64_t until);

/* prune.c: takes out the rules and tests that do not matter. */
void prune(Practice *practice, Policy **policy, int64_t until);
