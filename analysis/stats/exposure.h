/* What players will see: lines, events, repeats, discovery and personas (docs/guides/exposure.md).
 * A key marked * has KEY_low and KEY_high beside it. A figure with no value is NaN. */
#pragma once

#include "analysis/stats/figures.h"

/* Passages, responses and variants together, by file and line:
 *   file, line, scene, kind ("text", "saga", "response", "input", "variant"), text, games_seen,
 *   p_seen* (read, or offered), per_game, games_chosen, p_chosen* (NaN for a passage), words,
 *   built_in, id, line_id */
Table *figures_lines(const Results *results);
/* The same columns for the variants alone. There are none if some games did not count them. */
Table *figures_variants(const Results *results);

/* Each event that players meet, and then its follow-ups. Odds are each scene's own, of all games:
 *   event, name, follow_up (flag), follow_ups (an event's number), runs, games_seen, p_seen*,
 *   file, line */
Table *figures_events(const Results *results);

/* Scenes that players meet and that came back in some game:
 *   name, games_repeated, p_repeat*, runs_when_seen, mean_gap, shortest_gap (turns), file, line */
Table *figures_repeats(const Results *results);

/* A row for a player's first game, second game and so on; none in an old file:
 *   game (from 1), share_seen*, scenes_seen, p_new*, scenes_new, samples */
Table *figures_discovery(const Results *results);
/* The scenes of which it gives a share: those that are not hidden. */
int32_t discoverable_scenes(const Catalog *catalog);

/* A row for each persona; none without a population:
 *   name, share (of players), games, choices_per_game, words_per_game, scenes_per_game,
 *   scenes_never_seen, commonest_outcome, commonest_outcome_share* */
Table *figures_personas(const Results *results);

typedef struct {
    double words;        /* in every passage and label */
    Estimate per_game;   /* read, and offered, counting repeats */
    Estimate share_seen; /* of `words`, that one game shows at least once */
} WordsRead;

WordsRead figures_reading(const Results *results);

/* The share of the games played that met --given. */
Estimate figures_given(const Results *results);
