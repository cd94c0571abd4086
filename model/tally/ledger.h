/* A ledger: what each place in the scripts added to some values and took from them, over a batch.
 * Its sums are exact (moments.h), so ledgers can be merged in any order. */
#pragma once

#include "model/program/program.h"
#include "model/tally/moments.h"

typedef enum {
    ACCOUNT_TRACKED,  /* a tracked value */
    ACCOUNT_VARIABLE, /* a variable of the story graph. A list counts its members */
    ACCOUNT_CLAUSE,   /* a part of a condition: a number that is higher the nearer it is to true */
} AccountKind;

/* A value whose changes are followed. While it is no number, it counts as 0. */
typedef struct {
    AccountKind kind;
    int32_t index;
} Account;

/* Each level sums the one before it. */
typedef enum { BY_LINE, BY_RESPONSE, BY_SCENE, BY_ACCOUNT, FLOW_LEVELS } FlowLevel;

typedef struct {
    int32_t account; /* in the ledger */
    FlowLevel level;
    StoryPlace place; /* what the level sums over is -1, or no file and line */
} FlowKey;

/* The key at the next level. */
FlowKey flow_key_above(FlowKey key);

/* The amounts, other than 0, of single careers. Zeroed, it is empty. */
typedef struct {
    Moments moments;
    double least, most;
} Amounts;

void amounts_add(Amounts *amounts, double amount);

typedef enum { GAIN, LOSS, FLOW_SIDES } FlowSide;

/* Stands for a period, to mean the whole game. */
enum { WHOLE_GAME = -1 };

static inline int32_t flow_cell(int32_t period, FlowSide side) {
    return (period + 1) * FLOW_SIDES + (int32_t)side;
}

typedef struct {
    FlowKey key;
    int32_t index;  /* among the ledger's flows */
    uint64_t games; /* in which it changed the value */
    /* By side: how much more than any game showed a rare payout could make it. */
    double unmet[FLOW_SIDES];
    Amounts cells[]; /* by flow_cell; none is negative */
} Flow;

/* A step is the time from one of the catalog's points to the next, and steps count from 1. Time is
 * divided into `count` periods of so many steps. */
typedef struct {
    int32_t count, steps;
} Periods;

typedef struct {
    const Program *program; /* borrowed, and compiled for explaining */
    Account *accounts;
    int32_t account_count;
    Periods periods;
    uint64_t games, careers; /* that were counted */
    uint64_t traced, reads;  /* instructions and accounts: the work that it took */
    uint64_t *played;        /* by period: its years, turns or choices, summed over the games */
    /* By account: its value in games that ended before their first sample, and so start there. */
    Moments *unsampled;
    /* By account: `unmet` for the sum of its flows, with lines that never ran and so have none. */
    double (*unmet)[FLOW_SIDES];
    GPtrArray *flows; /* of Flow, in no fixed order */
    GHashTable *by_key;
} Ledger;

Ledger *ledger_new(const Program *program, const Account *accounts, int32_t count, Periods periods);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

static inline int32_t ledger_cells(const Ledger *ledger) {
    return flow_cell(ledger->periods.count, GAIN);
}

/* The account's index in the ledger, or -1. */
int32_t ledger_account(const Ledger *ledger, Account account);
/* NULL if nothing was entered under that key. */
const Flow *ledger_find(const Ledger *ledger, FlowKey key);
/* The same, but it makes the flow if need be. */
Flow *ledger_flow(Ledger *ledger, FlowKey key);
void ledger_merge(Ledger *into, const Ledger *from);

/* An account's flows at one level, in the order of the source. The caller frees the array. */
GPtrArray *ledger_list(const Ledger *ledger, int32_t account, FlowLevel level);
/* The years, turns or choices that have passed after so many steps. */
int64_t ledger_time(const Ledger *ledger, int32_t steps);
/* The mean in a game. `flow` may be NULL. */
double ledger_mean(const Ledger *ledger, const Flow *flow, int32_t period, FlowSide side);

bool story_places_match(const StoryPlace *one, const StoryPlace *other);
