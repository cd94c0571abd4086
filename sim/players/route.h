/* A route is one path through a game, which users call a way: its choices, and the random keys that
 * it is given at set moments. It is all that is needed to play that game again, with any program
 * compiled from the same content. A RoutePlayer plays one. */
#pragma once

#include "sim/players/chooser.h"
#include "sim/vm/machine.h"

typedef enum {
    STEP_CHOICE,
    STEP_KEY_AT_START, /* of its turn */
    STEP_KEY_AT_MENU,  /* before the choice is made */
    STEP_KEY_AT_ROLL,
} StepKind;

typedef struct {
    StepKind kind;
    int32_t turn;  /* from 1; 0 is before the first */
    int32_t rolls; /* that come before such a key, since the latest choice or the turn's start */
    ListedChoice choice;
    uint64_t key;
} Step;

typedef struct {
    int64_t number;         /* of the game that it begins as */
    int32_t length;         /* in turns, in place of the one that this game drew; or 0 */
    GArray *steps;          /* of Step, in order */
    int32_t turns, choices; /* begun and made when it ends */
} Route;

Route *route_new(int64_t number);
Route *route_copy(const Route *route);
void route_free(Route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, route_free)

static inline Step *route_step(const Route *route, guint index) {
    return &g_array_index(route->steps, Step, index);
}

static inline int32_t route_keys(const Route *route) {
    return (int32_t)route->steps->len - route->choices;
}

/* Leaves out what comes after that many turns and choices. */
void route_cut_short(Route *route, int32_t turns, int32_t choices);

typedef struct {
    const Route *route;
    guint next;    /* the step to come */
    int32_t rolls; /* counted only while a key waits for one */
    Route *record; /* gets each key that is given, if it is not NULL */
} RoutePlayer;

/* Follows game_begin. */
void route_player_begin(RoutePlayer *route_player, const Route *route, Game *game);
/* Takes the place of machine_run, and also pauses before each turn. */
Stop route_player_run(RoutePlayer *route_player, Game *game);
/* At a pause or a menu, gives the keys that are due there. Must follow each. */
void route_player_give_keys(RoutePlayer *route_player, Game *game, Stop stop);

/* The next step, or NULL once all have been taken. */
const Step *route_player_step(const RoutePlayer *route_player);
/* The position at the present menu of a step's choice, or -1 if it is no choice that fits here. */
int32_t step_position(const Step *step, const Game *game);
/* The step that takes that offer. */
Step step_choosing(const Game *game, int32_t position);

/* Whether the instruction that is about to run uses the game's luck. This is what a route calls a
 * roll, and is part of its file's format. */
bool is_roll(const Game *game, const Instruction *at);
