/* What a report learns by playing some of a stored batch's games again. */
#pragma once

#include "analysis/report/reasons.h"

/* Reasons for all that the batch never saw, and how often the deck dealt its commonest scenes.
 * Where there can be none, their note says why. */
Reasons *reasons_for_unseen(const Results *results);
