/* A way through a game: all that is needed to play it again, whoever made its choices. It holds
 * for any program that is compiled from the same content, whatever its purpose. */
#pragma once

#include "sim/players/route.h"
#include "sim/search/fork_history.h"

/* What is looked for, and in which game. */
typedef struct {
    const Program *program;
    const Options *options;
    const Jit *jit;             /* may be NULL */
    struct WayWatcher *watcher; /* likewise */
    /* Is asked after every stop, the game's end included. Both must leave the game as it was. */
    bool (*reached)(void *context, Game *game);
    double (*closeness)(void *context, Game *game); /* more is closer; may be NULL */
    void *context;
} RouteSearch;

/* One in which to look, which stops at every menu. */
Game *quest_game(const RouteSearch *quest);

/* Whether a condition's routine is true of the game as it stands. One that goes wrong is not. */
bool quest_holds(Game *game, int32_t routine);

/* Plays the trail's game again and writes it down, until it reaches what is looked for or ends.
 * With no chooser the choices are random. */
Route *route_of_fork_history(const RouteSearch *quest, const Chooser *chooser,
                             const ForkHistory *fork_history);
/* The shortest that can be made of a route that arrives: fewest choices and turns, and then fewest
 * keys. It is the same every time, unless the seconds run out first. One that does not arrive comes
 * back as it was. */
Route *route_shorten(const RouteSearch *quest, const Route *route, double seconds);
