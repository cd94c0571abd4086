/* Generations in play: the instruction that begins one, and the log in which a batch records them.
 */
#pragma once

#include "model/tally/generation_tally.h"
#include "sim/vm/game.h"

/* One thread's record of the generations of the games that it counts. */
typedef struct GenerationLog {
    GenerationTally *tally; /* of one group, with room for every generation */
    int32_t present;        /* the index of the generation that is being played */
    int32_t began;          /* the turns or choices that came before it */
    uint64_t *runs;         /* by scene: its clock's runs when that generation began */
    uint8_t *unmet;         /* by scene: 1 if it is visible and this game has yet to have it */
    uint8_t *visible;       /* by scene: 1 if players meet it as a scene */
    double *values;         /* scratch for the tracked values */
} GenerationLog;

/* NULL if the game has no generations. */
GenerationLog *generation_log_new(const Catalog *catalog);
void generation_log_free(GenerationLog *log);

/* These come before and after each game that has a log. The second precedes metrics_finish. */
void generations_begin_game(Game *game);
void generations_finish_game(Game *game);
