/* The estimates that a tally gives, as tables. What is shown, plotted and stored for other
 * programs all comes from here. Rows are in the catalog's order. */
#pragma once

#include "analysis/stats/odds.h"

/* docs/reference/results.md lists the keys. Scenes have those of figures_repeats too; responses
 * have p_seen (offered), p_chosen, offered_per_game, chosen_per_game and words; passages per_game
 * and words. */
Table *figures_scenes(const Results *results, int replays);
Table *figures_responses(const Results *results);
Table *figures_passages(const Results *results);
Table *figures_tests(const Results *results);
Table *figures_assumptions(const Results *results);
/* For a kind from ITEM_FIRST_DETAIL on. The figures are missing where games did not count them. */
Table *figures_details(const Results *results, ItemKind kind);
Table *figures_outcomes(const Results *results);

/* For each tracked value in turn, a row for each point that some game reached and then one for
 * each game's own end, whose `point` is missing. Every value has the same number of rows. */
Table *figures_economy(const Results *results);
/* Only its rows for the start and the end. */
Table *figures_economy_ends(const Results *results);
/* The column to show for a figure such as "all_mean", which counts a finished game with its last
 * value. Results from format 1 lack those, and have only the figures of games still being played.
 */
const char *figures_economy_key(const Results *results, const char *all_key);
/* The first of its columns that describe values, from `games` on. */
enum { ECONOMY_FIGURES = 3 };

/* For table_keep_if on the scenes: those that players meet. */
bool scene_is_visible(const Table *scenes, int row);

/* For table_keep_if on the responses or lines: all but the places in an input's list that were
 * never offered, which nobody wrote. */
bool response_is_real(const Table *responses, int row);

/* A scene's cells from `games_repeated` to `shortest_gap`. */
void figures_add_repetition(Table *table, const Results *results, int32_t scene);
