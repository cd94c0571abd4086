/* The estimates by generation. Each is of the games that reached that generation, but for the odds
 * of reaching it. Generations are indexed from 0, and the tables number them from 1. */
#pragma once

#include "analysis/stats/odds.h"

/* What a generation's length is given in: "year", "turn" or "choice". */
const char *generation_unit(const Results *results);
/* 0 where the results have no generations. */
int32_t generations_reached(const Results *results);

/* Sums by group of games. A generation that no game reached gives empty sums. */
GroupSums generation_reach_sums(const Results *results, int32_t generation);
GroupSums generation_scene_sums(const Results *results, int32_t generation, int32_t scene);
GroupSums generation_fresh_sums(const Results *results, int32_t generation);

/* One of a generation's values (generation_tally.h), with a length in generation_unit. */
typedef struct {
    GroupSums sums;
    Estimate mean;
    double games, sd, least, most;
} GenerationValue;

GenerationValue generation_value(const Results *results, int32_t generation, int32_t value);

/* A row for each generation. */
Table *figures_generations(const Results *results);
/* For each generation in turn, a row for each scene, or for each tracked value. */
Table *figures_generation_scenes(const Results *results);
Table *figures_generation_tracked(const Results *results);
