/* How often each rule of a scripted chooser matched. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

Table *figures_rules(const Results *results);

/* The designer's rules that never matched, and lists of choices that did not fit; often nothing. */
void rules_print_idle(const Results *results, FILE *out);
