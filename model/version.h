/* What results files are stamped with. */
#pragma once

#define SAGASIM_VERSION "0.1.0"

/* How random numbers become dice, draws and choices (docs/internals/randomness.md). A stored game
 * replays only under the scheme that played it, so any change here needs a new name. */
#define RANDOM_SCHEME "pcg32-keyed-1"
/* The same, but that an ink story's SEED_RANDOM takes over its dice. Only such stories have it. */
#define SEEDED_SCHEME RANDOM_SCHEME "-seeded"
/* Follows either name if a greedy player looks to the game's end. The dice are the same. */
#define FAR_SIGHTED "+far-sighted"
/* Comes last if an ink story can meet one of the rules of inkle's engine that the names without it
 * leave out. The dice are the same. */
#define EXACT_INK "+exact-ink"
