/* A tally is everything that was counted in a batch of games. Each figure is an integer, an exact
 * sum or an extreme, so tallies merge to the same result in any order.
 *
 * Games are divided into TALLY_GROUPS groups by their number. The spread between groups gives
 * intervals for figures that cluster within a game (the method of batch means), and lets two
 * batches be compared in pairs. */
#pragma once

#include "model/program/catalog.h"
#include "model/tally/generation_tally.h"
#include "model/tally/deck_tally.h"
#include "model/tally/histogram.h"
#include "model/tally/moments.h"

enum { TALLY_GROUPS = 32 };

static inline uint64_t sum_of_groups(const uint64_t counts[TALLY_GROUPS]) {
    uint64_t sum = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) sum += counts[group];
    return sum;
}

static inline void add_groups(uint64_t into[TALLY_GROUPS], const uint64_t from[TALLY_GROUPS]) {
    for (int group = 0; group < TALLY_GROUPS; group++) into[group] += from[group];
}

typedef struct {
    uint64_t times;
    uint64_t games; /* in which it happened at least once */
} Count;

/* When a scene comes, and comes back. */
typedef struct {
    uint64_t first_years;    /* sum, over games that saw it, of the year it was first seen */
    uint64_t gap_turns;      /* sum of the turns between its runs in one game */
    uint64_t games_repeated; /* that saw it more than once */
} Timing;

/* The sums for one group of games. catalog.h defines counters and cells. */
typedef struct {
    uint64_t games, choices;
    Count *counts;    /* by counter */
    Timing *timings;  /* by scene */
    Moments *moments; /* by cell */
} Group;

typedef enum { OUTCOME_ENDING, OUTCOME_TIME, OUTCOME_FAULT, OUTCOME_LIMIT } OutcomeKind;
/* NULL-terminated: "ending", "time", "fault", "limit". */
extern const char *const OUTCOME_KIND_NAMES[];

/* One way in which games ended, and how many did. */
typedef struct {
    OutcomeKind kind;
    char *name; /* the ending's; "time"; or what went wrong: "division by zero" */
    /* These three place a fault or limit, and are otherwise empty and 0. */
    char *scene;
    char *file;
    int32_t line;
    uint64_t games[TALLY_GROUPS];
    int64_t first_game;
    GPtrArray *ends;       /* NULL, or when those games ended. See survival.h */
    struct Trails *trails; /* NULL, or how they came to an ending. See trails.h */
} Outcome;

/* Frees what it points to. */
void outcome_clear(gpointer data);

#define NO_GAME INT64_MAX

/* Sums over samples of a player's first so many games, of the scenes that are not hidden. */
typedef struct {
    uint64_t samples;
    uint64_t seen, seen_squares; /* scenes in any of those games */
    uint64_t with_new;           /* samples whose last game had one that the others had not */
} DiscoveryStep;

typedef struct RecentGames RecentGames;

typedef struct {
    int32_t counter_count, scene_count, cell_count;
    int32_t first_metric_cell; /* after the cells for games that ended early */
    int32_t all_cells;         /* with the metrics'. Only the first `cell_count` are digested */
    /* Some games come from a file of format 1, which has no later points, no cells for games that
     * ended early, and no `scenes_met`. Those parts of the tally are then not to be read. */
    bool from_format_1;
    Group groups[TALLY_GROUPS];
    int64_t *first_game;    /* by counter; NO_GAME if it never happened. Games count from 0. */
    int32_t *earliest_year; /* by scene; INT32_MAX if never seen */
    int32_t *shortest_gap;  /* by scene, in turns; INT32_MAX if it never came back */
    Histogram *histograms;  /* by cell */
    GArray *outcomes;       /* of Outcome: those that happened, in the order they first did */
    uint64_t passed_over;   /* games that were played and not counted, for failing --given */
    GPtrArray *personas;    /* of Tally, one per persona, for that persona's games alone */
    GArray *discovery;      /* of DiscoveryStep: after one game, two and so on. See discovery.h */
    GArray *scenes_met;  /* of uint64_t, by step and then scene: careers that have met it by then */
    RecentGames *recent; /* NULL, or what discovery_add keeps between rounds */
    /* NULL if the game has no generations, or some of the games did not count them. */
    GenerationTally *generations;
    DeckTally deck;
} Tally;

Tally *tally_new(const Catalog *catalog);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

/* The index of the outcome with this kind, name and place, or -1. */
int32_t tally_find_outcome(const Tally *tally, OutcomeKind kind, const char *name,
                           const char *scene, const char *file, int32_t line);
/* The same, but a new one is added, with no games. */
int32_t tally_outcome(Tally *tally, OutcomeKind kind, const char *name, const char *scene,
                      const char *file, int32_t line);

/* Both must come from one catalog, though `into` may be without the metrics. */
void tally_merge(Tally *into, const Tally *from);
/* Gives a tally, and those of its personas, the counters of another catalog of the same game. The
 * two may differ only in that one has no details, whose counts are then dropped or start at 0. */
void tally_renumber(Tally *tally, const Catalog *from, const Catalog *to);
void tally_merge_outcomes(Tally *into, const Tally *from);

/* Totals over the groups. */
uint64_t tally_games(const Tally *tally);
uint64_t tally_choices(const Tally *tally);
Count tally_count(const Tally *tally, int32_t counter);
Timing tally_timing(const Tally *tally, int32_t scene);
Moments tally_moments(const Tally *tally, int32_t cell); /* see moments_total */
uint64_t outcome_games(const Outcome *outcome);

/* A table with one row for each game, stored by columns, in rising order of game number. */
typedef struct {
    int32_t count;
    int32_t tracked_count, seen_bytes; /* the widths of `finals` and `seen` */
    int64_t *game;
    int32_t *outcome; /* index into the tally's outcomes */
    int32_t *persona; /* 0 where there are none */
    int32_t *turns;   /* begun */
    int32_t *choices;
    double *finals; /* tracked values at the game's end; NaN where there was no number */
    uint8_t *seen;  /* scene s is bit s % 8 of byte s / 8, counting from the lowest */
} Rows;

/* With room for `room` games and a `count` of 0. */
Rows *rows_new(const Catalog *catalog, int32_t room);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

void rows_copy(Rows *into, int32_t to, const Rows *rows, int32_t from);
/* A view, which borrows the arrays. */
Rows rows_slice(const Rows *rows, int32_t first, int32_t count);

static inline bool rows_saw(const Rows *rows, int32_t row, int32_t scene) {
    return rows->seen[(size_t)row * (size_t)rows->seen_bytes + (size_t)scene / 8] >> scene % 8 & 1;
}
