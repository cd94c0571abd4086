/* Tells when a game has come to what is sought. Whatever counts, forks or retraces games asks here,
 * so that they all mean the same by it. */
#pragma once

#include "model/program/target.h"
#include "sim/search/route.h"
#include "sim/search/trace.h"

/* What is to be reached: the target, unless `until` is a routine. */
typedef struct {
    WayTarget target;
    int32_t until; /* the routine of gauge 0, or NO_ROUTINE */
    int32_t guide; /* a routine that gives more the closer a game is, or NO_ROUTINE */
} Sought;

typedef struct {
    const Program *program; /* compiled for explaining */
    Sought sought;
    WayWatcher *watcher; /* to be given to the game */
    int32_t link;        /* the latest at which it stopped the game */
    bool passed;         /* the target, since it was last asked */
} Lookout;

/* It stops the game wherever that may have arrived. The caller must pause at each turn too. */
Lookout *lookout_new(const Program *program, Sought sought);
void lookout_free(Lookout *lookout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookout, lookout_free)

/* Whether it must stop the game at that link. It may be made to stop at others as well. */
bool lookout_needs(const Lookout *lookout, int32_t link);
/* To be asked once at every stop. */
bool lookout_has_arrived(Lookout *lookout, Game *game);

Quest lookout_quest(Lookout *lookout, const Options *options, const Jit *jit);
