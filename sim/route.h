/* A way through a game: all that is needed to play it again, whoever made its choices. */
#pragma once

#include "sim/chooser.h"
#include "sim/trail.h"

typedef enum { STEP_CHOICE, STEP_KEY } StepKind;

typedef struct {
    StepKind kind;
    Moment moment;
    ListedChoice choice; /* its response is -1 if the game no longer has it */
    uint64_t key;
} Step;

typedef struct {
    int64_t number;         /* of the game that it begins as */
    GArray *steps;          /* of Step, in order */
    int32_t turns, choices; /* begun and made when it ends */
} Route;

Route *route_new(int64_t number);
void route_free(Route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, route_free)

/* What is looked for, and in which game. */
typedef struct {
    const Program *program;
    const Options *options;
    const Native *native; /* may be NULL */
    /* Both are asked at every stop, the game's end included, and must leave the game as it was. */
    bool (*reached)(void *context, Game *game);
    double (*closeness)(void *context, Game *game); /* more is closer; may be NULL */
    void *context;
} Quest;

/* Plays the trail's game again with the chooser, up to where it first reaches what is looked for
 * or else to the trail's latest stop, and writes down its choices. */
Route *route_of_trail(const Quest *quest, const Chooser *chooser, const Trail *trail);

/* The shortest that can be made of a route that arrives: fewest choices and turns, and then fewest
 * keys. It is the same every time, unless the seconds run out first. */
Route *route_shorten(const Quest *quest, const Route *route, double seconds);
