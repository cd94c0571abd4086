/* A way through a game: all that is needed to play it again, whoever made its choices. It holds
 * for any program that is compiled from the same content, whatever its purpose. */
#pragma once

#include "sim/players/chooser.h"
#include "sim/search/fork_history.h"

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
/* Leaves out what comes after that many turns and choices. */
void route_cut_short(Route *route, int32_t turns, int32_t choices);

/* The shortest that can be made of a route that arrives: fewest choices and turns, and then fewest
 * keys. It is the same every time, unless the seconds run out first. One that does not arrive comes
 * back as it was. */
Route *route_shorten(const RouteSearch *quest, const Route *route, double seconds);
