/* Plays a route: gives the game its keys when they are due, and names its choices. */
#pragma once

#include "sim/search/route.h"

typedef struct {
    const Route *route;
    guint next;    /* the step to come */
    int32_t rolls; /* counted only while a key waits for one */
    Route *record; /* gets each key that is given, if it is not NULL */
} RoutePlayer;

/* Follows game_begin. */
void route_player_begin(RoutePlayer *route_player, const Route *route, Game *game);
/* In place of machine_run. It pauses before each turn. */
Stop route_player_run(RoutePlayer *route_player, Game *game);
/* At a pause or a menu, gives the keys that are due there. Must follow each. */
void route_player_give_keys(RoutePlayer *route_player, Game *game, Stop stop);

/* NULL once all have been taken. */
const Step *route_player_step(const RoutePlayer *route_player);
/* The position at the present menu of a step's choice, or -1 if it is no choice that fits here. */
int32_t step_position(const Step *step, const Game *game);
/* The step that takes that offer. */
Step step_choosing(const Game *game, int32_t position);

/* Whether the instruction that is about to run uses the game's luck. This is what a route calls a
 * roll, and is part of its file's format. */
bool is_roll(const Game *game, const Instruction *at);
