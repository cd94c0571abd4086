/* One independent estimate of the odds that a game comes to something, by playing a crowd of games
 * side by side and forking those that come closest (docs/guides/reach.md). */
#pragma once

#include "sim/jit/jit.h"
#include "sim/players/chooser.h"
#include "sim/search/approaches.h"
#include "sim/search/distance.h"
#include "sim/search/fork_history.h"

typedef struct {
    const Program *program; /* compiled for explaining */
    const Options *options;
    const Chooser *chooser;
    const Jit *jit; /* may be NULL */
    SearchGoal sought;
    bool doubts; /* that games which seem hopeless are so. It may be changed between repeats */
} OddsSearch;

/* The game that came closest. */
typedef struct {
    ForkHistory fork_history;
    double distance; /* infinite if there is none */
    GArray *lacks;   /* of Lack, or NULL */
    int32_t turns, choices;
} Miss;

typedef struct {
    double odds;             /* an unbiased estimate */
    double faulted, cut_off; /* likewise, of the games that stopped at a fault or a limit first */
    int64_t hits;            /* games or forks that arrived */
    int64_t effort;          /* in stops of the machine: a cost that no clock affects */
    int64_t room;            /* for so many games in a crowd, going by the largest of these */
    bool surprised;          /* a game arrived that had seemed hopeless */
    bool unfinished;         /* the deadline came first, so the odds mean nothing */
    int64_t way_length;      /* its turns and choices, and 1 more; 0 if there is no way */
    ForkHistory way;         /* the shortest of those that arrived in the first game of a career */
    Miss miss;               /* while none has */
} Catch;

void catch_clear(Catch *catch);

/* One thread's means of playing them. */
typedef struct Splitter Splitter;

/* The hunt must outlive it. */
Splitter *splitter_new(const OddsSearch *hunt);
void splitter_free(Splitter *splitter);

/* With how often its forks have taken each, which the caller may set back to 0. */
Approaches *splitter_approaches(Splitter *splitter);

/* Both play so many players' games, and depend on nothing but the hunt and the repeat's number.
 * The deadline is in g_get_monotonic_time's terms. */
Catch splitter_split(Splitter *splitter, uint64_t repeat, int64_t crowd, int64_t deadline);
/* With no forks, and one game of each player, so that the hits are independent. */
Catch splitter_count(Splitter *splitter, uint64_t repeat, int64_t games, int64_t deadline);
