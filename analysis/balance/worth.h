/* What responses are worth: the differences that forks found, and the verdicts that those bear out
 * (docs/reference/balance.md). */
#pragma once

#include "analysis/stats/statistics.h"
#include "model/program/catalog.h"

enum {
    WORTH_GROUPS = 128,      /* of players, from whose spread intervals come */
    WORTH_LEAST_PLAYERS = 5, /* who must have met a menu before it has a verdict */
};

typedef struct {
    const char *text;
    double tolerance; /* NaN until it is given or derived */
    bool tolerance_is_default;
    double mean, spread; /* at the end of ordinary games */
    double jump;         /* how far an event that no fork has met yet might move it */
} WorthGoal;

typedef struct {
    double sum, count;
} GoalSum;

/* What is known of one response against another. */
typedef struct {
    bool beats;        /* at the odds of a false alarm in the whole table */
    bool cannot_beat;  /* at the odds of a mistake about one response */
    bool cannot_sweep; /* the same, shared among all of its rivals */
    bool no_better;    /* on any goal */
} Matchup;

/* One response less another, at the decisions that offered both. If the two are the same, it is
 * that response less the mean of all that were offered: its effect. */
typedef struct {
    int32_t responses[2];
    int64_t decisions; /* in all the ordinary games */
    int32_t groups;
    GoalSum *sums; /* by group, then goal */
    bool differed; /* in any fork, on any goal */
    Matchup standings[2];
} Contrast;

/* Worst first. */
typedef enum {
    VERDICT_DOMINANT,
    VERDICT_USELESS,
    VERDICT_UNDECIDED,
    VERDICT_FAIR,
    VERDICTS
} Verdict;
extern const char *const VERDICT_NAMES[VERDICTS];

typedef struct {
    bool wanted;            /* in the scenes that were asked for */
    bool offered;           /* even alone */
    const Contrast *effect; /* NULL unless it was offered beside another */
    GPtrArray *pairs;       /* of Contrast */
    Verdict verdict;
} Worth;

typedef struct {
    const Catalog *catalog;
    const char *chooser;
    uint64_t seed;
    int32_t horizon; /* in the calendar's years or turns; -1 for the whole game */
    double alpha;
    int32_t looks; /* the most times that verdicts will be asked for */

    WorthGoal *goals;
    int32_t goal_count;
    Worth *worths; /* along the catalog's responses */
    GPtrArray *contrasts;
    int64_t pair_count;

    int64_t games, forks, forks_cut_short;
    int32_t rounds;
} Balance;

/* The caller fills in the goals and settings. */
Balance *balance_new(const Catalog *catalog, int32_t goal_count);
void balance_free(Balance *balance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Balance, balance_free)

Contrast *balance_add_contrast(Balance *balance, int32_t one, int32_t other);

/* Of the first response less the second. Each bound is wrong with odds of `tail`. */
Estimate contrast_estimate(const Balance *balance, const Contrast *contrast, int32_t goal,
                           double tail);
/* Brings a pair's standings up to date, after more forks. */
void contrast_judge(const Balance *balance, Contrast *pair);
/* Brings the verdicts up to date with the standings. */
void balance_judge(Balance *balance);
/* Whether more forks of it could settle a verdict. */
bool contrast_is_open(const Balance *balance, const Contrast *contrast);

/* 0 or 1: which of the pair the response is. */
static inline int contrast_side(const Contrast *pair, int32_t response) {
    return pair->responses[1] == response;
}

/* It was offered, but never beside another, so there is nothing to judge. */
static inline bool worth_is_forced(const Worth *worth) { return worth->offered && !worth->effect; }
