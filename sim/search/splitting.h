/* Makes one independent estimate of the odds that a game reaches a goal, by playing a population of
 * games side by side and forking those that come closest (docs/reference/reach.md). */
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
    bool doubts; /* give seemingly hopeless games their full share; may change between repeats */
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
    int64_t room;            /* for so many games in a population, going by the largest of these */
    bool surprised;          /* a game arrived that had seemed hopeless */
    bool unfinished;         /* the deadline came first, so the odds mean nothing */
    int64_t way_length;      /* its turns and choices, and 1 more; 0 if there is no way */
    ForkHistory way;         /* the shortest of those that arrived in the first game of a career */
    Miss miss;               /* while none has */
} Catch;

void catch_clear(Catch *catch);

/* Each thread needs a Splitter of its own. */
typedef struct Splitter Splitter;

/* The search must outlive the splitter. */
Splitter *splitter_new(const OddsSearch *search);
void splitter_free(Splitter *splitter);

/* The approaches, with how often this splitter's forks have taken each. The caller may reset the
 * counts. */
Approaches *splitter_approaches(Splitter *splitter);

/* Makes one estimate from a population of that size. It depends only on the search and the repeat's
 * number. The deadline is in g_get_monotonic_time's microseconds. */
Catch splitter_split(Splitter *splitter, uint64_t repeat, int64_t population, int64_t deadline);
/* The same by plain counting: no forks, and one game of each player, so that hits are independent.
 */
Catch splitter_count(Splitter *splitter, uint64_t repeat, int64_t games, int64_t deadline);
