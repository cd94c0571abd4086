/* What the searches for a route share: the description of what is looked for, and the means to
 * write down and shorten a route that was found. */
#pragma once

#include "sim/players/route.h"
#include "sim/search/fork_history.h"

/* What is looked for, and in which game. */
typedef struct {
    const Program *program;
    const Options *options;
    const Jit *jit;              /* may be NULL */
    struct LinkWatcher *watcher; /* likewise */
    /* `reached` is asked after every stop, the game's end included. Both callbacks must leave the
     * game as it was. */
    bool (*reached)(void *context, Game *game);
    double (*closeness)(void *context, Game *game); /* more is closer; may be NULL */
    void *context;
} RouteSearch;

/* A new game for the search to play. It stops at every menu. */
Game *route_search_game(const RouteSearch *search);

/* Whether a condition's routine is true of the game as it stands. One that goes wrong is not. */
bool route_condition_holds(Game *game, int32_t routine);

/* Plays the fork history's game again and writes it down, until it reaches what is looked for or
 * ends. With no chooser the choices are random. */
Route *route_of_fork_history(const RouteSearch *search, const Chooser *chooser,
                             const ForkHistory *fork_history);
/* The shortest that can be made of a route that arrives: fewest choices and turns, and then fewest
 * keys. It is the same every time, unless the seconds run out first. One that does not arrive comes
 * back as it was. */
Route *route_shorten(const RouteSearch *search, const Route *route, double seconds);
