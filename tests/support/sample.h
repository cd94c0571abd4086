/* Results made without playing, whose figures can be worked out on paper. In game i:
 *   - scene s runs if i is a multiple of s + 1, except the last, which never does;
 *   - it offers three responses, of which number (i / (s + 1)) % 2 is chosen;
 *   - its one test is tried twice and won once;
 *   - .cattle is 100 + year * (i % 10), for years 0 to 10 of a possible 12;
 *   - the outcome is a fault if i % 100 = 7, or else "Starved" if i % 4 = 0, or else time. */
#pragma once

#include "analysis/show/show.h"

/* Scene s is named `prefix` and then s. A hidden script follows the scenes. */
Results *sample_results(int scenes, int games, const char *prefix);
/* What show_results prints. The caller frees it. */
char *sample_show(const Results *results, ShowOptions options);
