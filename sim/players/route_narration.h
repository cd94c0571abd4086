/* Leads a narrated game along a route, and reports the first step that did not fit. */
#pragma once

#include "sim/players/route.h"

typedef struct {
    const Route *route;
    struct LinkWatcher *watcher; /* may be NULL */
    /* Is shown the game at each stop, the last included; may be NULL. */
    void (*look)(void *context, Game *game);
    void *context;

    RoutePlayer route_player;
} RouteNarration;

/* Follows game_begin. */
void route_narration_begin(RouteNarration *guide, Game *game);
/* In place of machine_run. STOP_PAUSE is the end of the route, or of as much as fits the game. */
Stop route_narration_run(RouteNarration *guide, Game *game);
/* At each STOP_MENU, the position to choose. */
int32_t route_narration_pick(RouteNarration *guide, const Game *game);

/* Afterwards: the index of the first step that did not fit, or -1. */
int64_t route_narration_strayed_at(const RouteNarration *guide);
