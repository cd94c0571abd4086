/* The flags that several commands share, and the Options that they come to. */
#pragma once

#include "analysis/show/show.h"
#include "experiments/cli/arguments.h"
#include "model/program/options.h"

extern const Flag FLAG_SET, FLAG_TRACK, FLAG_TURNS, FLAG_START, FLAG_STRICT;
extern const Flag FLAG_SEED, FLAG_MAX_CHOICES, FLAG_ENGINE;
extern const Flag FLAG_GAMES, FLAG_THREADS, FLAG_CHOOSER, FLAG_CAREER, FLAG_GIVEN, FLAG_PRECISION;
extern const Flag FLAG_GAME, FLAG_REPLAYS, FLAG_HTML, FLAG_JSON, FLAG_CSV;

/* Three lists of flags: for commands that compile a game, that play one, and that play a batch. */
#define COMPILE_FLAGS &FLAG_SET, &FLAG_TRACK, &FLAG_TURNS, &FLAG_START, &FLAG_STRICT
#define PLAY_FLAGS &FLAG_SEED, COMPILE_FLAGS, &FLAG_MAX_CHOICES, &FLAG_ENGINE
#define BATCH_FLAGS &FLAG_GAMES, &FLAG_CHOOSER, &FLAG_CAREER, &FLAG_GIVEN, &FLAG_THREADS, PLAY_FLAGS

/* The output format that --json or --csv asks for. */
Format flags_format(const Arguments *arguments);

/* The options that the flags give, with defaults for those of BATCH_FLAGS that are absent. */
Options *flags_options(const Arguments *arguments);

typedef struct {
    const Flag *flag;
    char *text;
} GivenFlag;

/* The flags that would give these options, leaving out defaults: an array of GivenFlag. */
GArray *flags_of_options(const Options *options);
/* Adds a space and the flag, quoted for a shell. */
void flags_append(GString *command, const Flag *flag, const char *value);
/* The flags that a suggested command needs to play the same games, apart from their number. The
 * caller frees it. */
char *flags_for_same_games(const Options *options);

/* The first of BATCH_FLAGS that was given, other than these two (either may be NULL); or NULL. For
 * refusing those that make no sense with stored results. */
const Flag *flags_batch_given(const Arguments *arguments, const Flag *allowed, const Flag *also);

/* What the flag says, or else the first operand's name with that ending. The caller frees it. */
char *flags_output(const Arguments *arguments, const Flag *flag, const char *ending);

extern const Flag FLAG_CHECKPOINT, FLAG_RESUME;
/* The seconds between checkpoints; 0 for none. */
bool flags_checkpoint(const Arguments *arguments, double *seconds, GError **error);
