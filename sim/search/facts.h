/* Describes a game's state as a set of small facts, and remembers which facts have been met. The
 * novelty search uses it to judge whether a state shows anything new. */
#pragma once

#include "sim/vm/machine.h"

typedef struct Facts Facts;

/* What a state shows that no other did, or that none did as early in its game. */
typedef enum { NEW_FACT, NEW_PAIR, NEW_STATE, NOTHING_NEW } Newness;

typedef struct {
    Newness newness;
    uint32_t staleness; /* 0 for a variable's first few values, and more as they stack up */
} Novelty;

Facts *facts_new(const Program *program);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* Takes this as the state from which play goes on. */
void facts_start(Facts *facts, const Game *game, Stop stop);
/* Play with it, so that a line of script that has never run is a new fact. */
Tracer facts_tracer(Facts *facts);
/* Facts and pairs looked at so far: a cost that no clock affects. */
int64_t facts_effort(const Facts *facts);
/* Since the latest judgement. */
bool facts_ran_new_code(const Facts *facts);
bool facts_rolled_dice(const Facts *facts);
/* Compares the game with all that has been met, and remembers it. A whole state is remembered only
 * if that is wanted, which it is not when there would be no going on from it. */
Novelty facts_judge(Facts *facts, const Game *game, Stop stop, bool wants_state);
