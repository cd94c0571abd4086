/* Faults that the designer knows of, and that are not to fail a build
 * (docs/reference/experiments.md). A list holds texts, each FILE:LINE or a scene's name. */
#pragma once

#include "analysis/compare/compare.h"

/* Whether the outcome is a fault or a limit that is on the list. */
bool known_faults_have(const GPtrArray *known, const Outcome *outcome);
/* Adds a sentence, which the array must free, for each entry that no game met. */
void known_faults_warn(const GPtrArray *known, const Results *results, GPtrArray *warnings);
/* Takes the known faults out of what changed, and says so in the comparison's warnings. */
void known_faults_excuse(const GPtrArray *known, const Results *old, const Results *new,
                         Comparison *comparison);
