/* Independent repeats of one estimate, played on several threads and summed up in their order. */
#pragma once

#include "analysis/stats/statistics.h"
#include "sim/search/splitting.h"

typedef struct {
    bool forks;    /* or else plain games are counted */
    int64_t size;  /* games that each begins with */
    int32_t count; /* of repeats */
} Repeats;

/* A summary of the repeats that finished. */
typedef struct {
    Estimate odds;           /* NaN if too few did, or if forks were played and none arrived */
    double spread;           /* one repeat's variance, over the square of the mean */
    int32_t finished, lucky; /* those that arrived at all */
    double faulted, cut_off; /* the shares of games that stopped at a fault or a limit first */
    bool surprised;
    int64_t games, hits, effort, room;
} RepeatSummary;

/* The threads that play repeats, and what they keep from one set of repeats to the next. */
typedef struct {
    OddsSearch search;
    int threads;
    Splitter **splitters; /* by thread, made when first needed */
    uint64_t played;      /* repeats so far; none is played twice */
    Catch best;           /* holds the shortest way and the nearest miss of them all */
} RepeatPool;

/* With 0 threads, one for each processor. */
RepeatPool *repeat_pool_new(const OddsSearch *search, int threads);
void repeat_pool_free(RepeatPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RepeatPool, repeat_pool_free)

/* The deadline is in g_get_monotonic_time's terms. */
RepeatSummary repeat_pool_play(RepeatPool *pool, Repeats repeats, int64_t deadline);
/* The numbers of the approaches that the latest repeats took fewer times than that, as int32_t. */
GArray *repeat_pool_seldom_took(const RepeatPool *pool, int64_t times);
