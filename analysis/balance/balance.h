/* What a balance study has found: paired differences between forks, and the verdicts that they bear
 * out (docs/reference/balance.md). */
#pragma once

#include "analysis/stats/statistics.h"
#include "model/program/catalog.h"

enum {
    WORTH_GROUPS = 128,      /* of players, from whose spread intervals come */
    WORTH_LEAST_PLAYERS = 5, /* who must have met a menu before it has a verdict */
    OWN_PLAY = -1,           /* in place of a response: whatever the chooser does */
};

typedef struct {
    const char *text;
    bool is_about_endings;
    double tolerance; /* NaN until it is given or derived */
    bool tolerance_is_default;
    bool tolerance_is_provisional; /* no choice has yet been shown to move the goal */
    double mean, spread;           /* at the end of ordinary games */
    double least, most;            /* likewise */
    /* By response: how far beyond those a payout that bears on it could take the goal, if that is
     * far, or else 0. It is NULL until they have been found. */
    double *jackpots;
    double jump;          /* how far an event that no fork has met yet might move it */
    bool is_heavy_tailed; /* ordinary games show rare, large events */
} WorthGoal;

/* How far the forks of a contrast are played, and for how long they keep to their response. */
typedef enum { AT_HORIZON, AT_END, AS_HABIT, READINGS } Reading;

/* The differences that a contrast keeps for each goal. The last two kinds are kept for each side,
 * as that side less the other. */
enum {
    SERIES_PLAIN,
    SERIES_LEAD, /* counting nothing that came of a fault or of ending at another time */
    SERIES_FLOOR = SERIES_LEAD + 2, /* had the other side followed up for this goal alone */
    SERIES_PER_GOAL = SERIES_FLOOR + 2,
};

/* The differences that follow those of the goals. */
enum { SERIES_LENGTH, SERIES_CUT_SHORT, SERIES_OF_ENDS };

typedef struct {
    double sum, count;
} GoalSum;

/* One way in which forks ended. The strings belong to the program. */
typedef struct {
    OutcomeKind kind;
    const char *name, *file;
    int32_t line;
    int64_t alone[2]; /* samples in which only that side of a contrast ended so */
    int64_t forks;    /* in the whole study, for a fault or limit */
} ForkOutcome;

/* What is known of one side of a contrast against the other. */
typedef struct {
    bool beats;        /* at the odds of a false alarm in the whole table */
    bool cannot_beat;  /* at the odds of a mistake about one response */
    bool cannot_sweep; /* the same, shared among all of its rivals */
    bool no_better;    /* on any goal */
    bool is_passed;    /* the other is ahead on some goal */
    bool ahead_by_end; /* it would beat the other, but for how or when their games end */
} Matchup;

/* One response less another, at the decisions that offered both. If the two are the same, it is
 * that response less the mean of all that were offered: its effect. */
typedef struct Contrast {
    Reading reading;
    int32_t responses[2];
    int64_t decisions; /* in all the ordinary games; for a habit, the games that offered it */
    int32_t groups;
    GoalSum *sums; /* by group, then series */
    int64_t samples, samples_cut_short;
    GArray *outcomes; /* of ForkOutcome */
    bool differed;    /* in any fork, on any goal */
    bool rests_on_faults;
    bool reverses;    /* some lead at the horizon is shown to turn into a loss by the game's end */
    bool loses_games; /* a habit that costs much of a goal about endings */
    Matchup standings[2];
    struct Contrast *at_horizon; /* the same pair, or NULL */
} Contrast;

/* Worst first. A habit that is useless is called ruinous. */
typedef enum {
    VERDICT_DOMINANT,
    VERDICT_USELESS,
    VERDICT_UNDECIDED,
    VERDICT_FAIR,
    VERDICTS
} Verdict;
extern const char *const VERDICT_NAMES[VERDICTS], *const HABIT_VERDICT_NAMES[VERDICTS];

typedef struct {
    bool wanted;            /* in the scenes that were asked for */
    bool offered;           /* even alone */
    bool recurs;            /* some game offered it twice, beside another */
    const Contrast *effect; /* NULL unless it was offered beside another */
    const Contrast *habit;  /* NULL unless it recurs */
    GPtrArray *pairs;       /* of Contrast, at the game's end */
    Verdict verdict;
} Worth;

typedef struct {
    const Catalog *catalog;
    const char *chooser;
    uint64_t seed;
    int32_t horizon;     /* in the calendar's years or turns; -1 for the whole game */
    bool counts_choices; /* the game has no calendar, so its length is in choices */
    double alpha;
    int32_t looks; /* the most times that a contrast will be judged */

    WorthGoal *goals;
    int32_t goal_count;
    Worth *worths; /* along the catalog's responses */
    GPtrArray *contrasts;
    int64_t claim_count; /* wanted pairs and habits, among which `alpha` is divided */

    int64_t games, forks, forks_cut_short;
    GArray *faults; /* of ForkOutcome: the faults and limits that forks met */
    int32_t rounds;
    double budget; /* games' worth of play that forks were allowed */
} Balance;

/* The caller fills in the goals and settings. */
Balance *balance_new(const Catalog *catalog, int32_t goal_count);
void balance_free(Balance *balance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Balance, balance_free)

/* A pair at the game's end gets its twin at the horizon too, if there is one. */
Contrast *balance_add_contrast(Balance *balance, Reading reading, int32_t one, int32_t other);

/* The list's entry for that way of ending, which is added if need be. The list stays sorted. */
ForkOutcome *fork_outcome_entry(GArray *outcomes, const ForkOutcome *like);
int fork_outcome_compare(const ForkOutcome *one, const ForkOutcome *other);

static inline int32_t goal_series(int32_t goal, int32_t series) {
    return goal * SERIES_PER_GOAL + series;
}

static inline int32_t end_series(const Balance *balance, int32_t series) {
    return balance->goal_count * SERIES_PER_GOAL + series;
}

static inline int32_t series_count(const Balance *balance) {
    return end_series(balance, SERIES_OF_ENDS);
}

typedef struct {
    double mean, error; /* the standard error, between groups */
    double groups, count;
} SeriesMean;

SeriesMean contrast_mean(const Balance *balance, const Contrast *contrast, int32_t series);
/* The largest payout that its forks of that goal may have missed, or 0. */
double contrast_jackpot(const Balance *balance, const Contrast *contrast, int32_t goal);
/* Each bound is wrong with odds of `tail`, at any one look. */
Estimate contrast_estimate(const Balance *balance, const Contrast *contrast, int32_t series,
                           double tail);
/* The odds for one bound of a claim that must hold throughout the table and at every look. */
double balance_strict_tail(const Balance *balance);
/* A goal's tolerance, with room for rounding. */
double goal_margin(const WorthGoal *goal);

/* Gives each goal that needs one a tolerance, from the contrasts so far. Returns whether any
 * changed. */
bool balance_derive_tolerances(Balance *balance);

/* Brings a contrast's standings up to date, after more forks. */
void contrast_judge(const Balance *balance, Contrast *contrast);
/* Brings the verdicts up to date with the standings. */
void balance_judge(Balance *balance);
Verdict habit_verdict(const Contrast *habit);
/* Whether more forks of it could settle a verdict. */
bool contrast_is_open(const Balance *balance, const Contrast *contrast);
/* Whether each side is shown to be behind the other on some goal. */
bool contrast_is_trade_off(const Contrast *pair);
/* The same, at the game's end or at the horizon. */
bool pair_is_trade_off(const Contrast *pair);

static inline bool contrast_is_effect(const Contrast *contrast) {
    return contrast->responses[0] == contrast->responses[1];
}

static inline bool contrast_is_wanted(const Balance *balance, const Contrast *contrast) {
    int32_t other = contrast->responses[1];
    return balance->worths[contrast->responses[0]].wanted ||
           (other != OWN_PLAY && balance->worths[other].wanted);
}

/* 0 or 1: which of the pair the response is. */
static inline int contrast_side(const Contrast *pair, int32_t response) {
    return pair->responses[1] == response;
}

/* It was offered, but never beside another, so there is nothing to judge. */
static inline bool worth_is_forced(const Worth *worth) { return worth->offered && !worth->effect; }
