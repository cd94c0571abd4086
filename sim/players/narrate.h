/* One game told as it is played, for `replay` and `play`. It is the very game that a batch plays
 * under the same number, given the same choices. The program must be compiled for narrating. */
#pragma once

#include "model/program/options.h"
#include "model/program/program.h"
#include "model/tally/tally.h"
#include "sim/players/route_narration.h"

/* Strings are the author's, not yet made safe for a terminal, and last until the callback returns.
 */
typedef struct {
    EventKind kind;
    int32_t turn, year;
    int32_t item; /* index into the catalog's items of the fitting kind, or -1 */
    const char *text;
    const double *values;
    const char *const *tags; /* of a line; they end in NULL */
} StoryEvent;

typedef struct {
    int32_t response; /* index into the catalog's responses */
    const char *label;
    const char *const *tags; /* they end in NULL */
} ShownOffer;

typedef struct {
    const char *adviser; /* "" in a game with no advisers */
    const char *text;
} ShownAdvice;

typedef struct {
    const ShownOffer *offers;
    int32_t offer_count;
    const ShownAdvice *advice;
    int32_t advice_count;
    int32_t pick; /* the chooser's, as an index into offers */
    bool strayed; /* from its fixed list of choices, at this menu */
} ShownMenu;

typedef struct {
    void (*tell)(void *context, const StoryEvent *event);
    /* Returns the index of the offer to take, or -1 to abandon the game. */
    int32_t (*decide)(void *context, const ShownMenu *menu);
    void *context;
    RouteNarration
        *guide; /* picks in place of the chooser, and ends the game with its route; or NULL */
} Listener;

typedef struct {
    bool abandoned;    /* if so, there is no outcome */
    bool loop_was_cut; /* its repeats were not told */
    OutcomeKind kind;
    const char *name, *scene, *file; /* as in Outcome; they last as long as the program */
    int32_t line;
    int32_t turns, choices;
    int32_t persona; /* among the catalog's, if it has any */
    double *finals;  /* the tracked values at the end; the caller frees them */
} NarrationEnd;

/* The name of the persona who plays that game, or NULL if the chooser is no population. */
const char *narrate_persona(const Program *program, const Options *options, const Chooser *chooser,
                            int64_t number);

NarrationEnd narrate_game(const Program *program, const Options *options, const Chooser *chooser,
                          int64_t number, const Listener *listener);
/* The same, but a loop that never ends is told only until it has nothing new to show. */
NarrationEnd narrate_game_briefly(const Program *program, const Options *options,
                                  const Chooser *chooser, int64_t number, const Listener *listener);
