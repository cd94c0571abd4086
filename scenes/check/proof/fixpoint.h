/* Plays a program on ranges in place of values, taking every way that any game could, until nothing
 * new turns up. A point that this does not reach is one that no game reaches. */
#pragma once

#include "scenes/check/proof/local_facts.h"
#include "scenes/check/proof/range_ops.h"
#include "scenes/check/proof/cfg.h"

typedef struct {
    const Range *range; /* all that it ever holds */
    const Range *found; /* in this round so far */
    int32_t readers;    /* the latest in a list, or -1 */
    int32_t given_at;   /* where the game's opening surely assigns it, or -1 */
    double low, high;   /* its ends when its readers were last told */
    double floor, cap;  /* the constants near its assignments, at which it may stop growing */
    uint8_t growths, stretches;
    bool has_grown, was_computed;
} RangeCell;

typedef struct {
    const Program *program;
    Cfg cfg;
    Ranges *ranges;
    Reckoner reckoner;
    Arena *arena;
    RangeCell *cells;
    bool *reached;     /* by point */
    bool *summoned;    /* by script: a hook or a trigger asks for it */
    KeptFacts *kept;   /* by address, for landings */
    bool *pending;     /* likewise */
    GArray *heap;      /* the pending landings, lowest first */
    GArray *readers;   /* the cells' lists */
    GArray *grown;     /* cells whose readers have yet to be told */
    bool is_narrowing; /* the cells' ranges are known to hold, and stay as they are */
    bool has_widened;
    int32_t landing, address; /* where it is */
} Fixpoint;

Fixpoint *fixpoint_new(const Program *program);
void fixpoint_free(Fixpoint *fixpoint);

/* What is known as play comes to an address that it does reach. */
void fixpoint_facts_at(Fixpoint *fixpoint, int32_t address, LocalFacts *facts);
/* `index` is a cell's, or a constant's slot. */
const Range *fixpoint_read(Fixpoint *fixpoint, const LocalFacts *facts, int32_t index);
int32_t fixpoint_last_turn(const Fixpoint *fixpoint);

static inline SlotLife fixpoint_life(const Fixpoint *fixpoint, int32_t cell) {
    const Program *program = fixpoint->program;
    return cell >= 0 && cell < program->slot_count ? program->debug_info->lives[cell] : SLOT_LASTS;
}

/* For moves.c. */
void fixpoint_add(Fixpoint *fixpoint, int32_t index, const Range *range, bool is_computed);
void fixpoint_go(Fixpoint *fixpoint, int32_t landing, const LocalFacts *facts);
void fixpoint_revisit(Fixpoint *fixpoint, int32_t landing);

/* Does the instruction at the inquiry's address. False if play does not go on to the next. */
bool moves_make(Fixpoint *fixpoint, LocalFacts *facts);
