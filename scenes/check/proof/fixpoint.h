/* Abstract interpretation of a program over unions of intervals (range.h). It runs the code on
 * ranges in place of values, and takes every edge that any game could, until nothing changes. The
 * result errs on the side of too much, so a point that it does not reach is one that no game
 * reaches. Each cell has one range for the whole game, which local facts (local_facts.h) sharpen
 * within a script. */
#pragma once

#include "scenes/check/proof/local_facts.h"
#include "scenes/check/proof/range_ops.h"
#include "scenes/check/proof/cfg.h"

typedef struct {
    const Range *range; /* all that it ever holds */
    const Range *found; /* in this round so far */
    int32_t readers;    /* the head of its list in Fixpoint.readers, or -1 */
    int32_t given_at;   /* where the game's opening surely assigns it, or -1 */
    double low, high;   /* its bounds when its readers were last requeued */
    double floor, cap;  /* widening thresholds: constants near its assignments */
    uint8_t growths, stretches;
    bool has_grown, was_computed;
} RangeCell;

typedef struct {
    const Program *program;
    /* NULL for the games as they are simulated. Otherwise a host takes part, which starts the
     * scripts that are true here, and gives its cells any value whenever it has control. */
    const bool *host_starts;
    Cfg cfg;
    Ranges *ranges;
    TypedEvaluator evaluator;
    Arena *arena;
    RangeCell *cells;
    bool *reached;     /* by point */
    bool *triggered;   /* by script: a hook or a trigger asks for it */
    KeptFacts *kept;   /* by address: the facts at the start of each block */
    bool *pending;     /* by address: the block is on the worklist */
    GArray *heap;      /* the worklist: a binary heap, lowest address first */
    GArray *readers;   /* linked lists of the blocks that have read each cell */
    GArray *grown;     /* cells whose readers have yet to be requeued */
    bool is_narrowing; /* the cells' ranges are known to hold, and stay as they are */
    bool has_widened;
    int32_t block, address; /* the block and instruction being interpreted */
} Fixpoint;

Fixpoint *fixpoint_new(const Program *program);
/* The same for the real game. `host_starts` is by script, and must outlive the fixpoint. */
Fixpoint *fixpoint_new_with_host(const Program *program, const bool *host_starts);
void fixpoint_free(Fixpoint *fixpoint);

/* Gives the facts that hold just before an address, which must have been reached. */
void fixpoint_facts_at(Fixpoint *fixpoint, int32_t address, LocalFacts *facts);
/* The range of a cell, or of a constant if `index` is negative. While ranges are still growing, the
 * present block is recorded as a reader, to be interpreted again if the cell grows. */
const Range *fixpoint_read(Fixpoint *fixpoint, const LocalFacts *facts, int32_t index);
int32_t fixpoint_last_turn(const Fixpoint *fixpoint);

static inline SlotLife fixpoint_life(const Fixpoint *fixpoint, int32_t cell) {
    const Program *program = fixpoint->program;
    return cell >= 0 && cell < program->slot_count ? program->debug_info->lives[cell] : SLOT_LASTS;
}

/* Whether the host takes part, and may write the cell. */
static inline bool fixpoint_is_hosts(const Fixpoint *fixpoint, int32_t cell) {
    const Program *program = fixpoint->program;
    return fixpoint->host_starts && cell >= 0 && cell < program->slot_count &&
           program->debug_info->host_sets[cell];
}

/* For transfer.c: join a range into a cell, pass facts along an edge, and put a block on the
 * worklist. */
void fixpoint_add(Fixpoint *fixpoint, int32_t index, const Range *range, bool is_computed);
void fixpoint_go(Fixpoint *fixpoint, int32_t block, const LocalFacts *facts);
void fixpoint_revisit(Fixpoint *fixpoint, int32_t block);

/* transfer.c: interprets the instruction at the fixpoint's address. Returns false if play cannot go
 * on to the next. */
bool transfer_instruction(Fixpoint *fixpoint, LocalFacts *facts);
/* Begins a script as the host does, whatever its condition. */
void transfer_host_start(Fixpoint *fixpoint, int32_t script);
