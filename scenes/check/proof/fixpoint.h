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
    Roads roads;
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
} Inquiry;

Inquiry *inquiry_new(const Program *program);
void inquiry_free(Inquiry *inquiry);

/* What is known as play comes to an address that it does reach. */
void inquiry_facts_at(Inquiry *inquiry, int32_t address, LocalFacts *facts);
/* `index` is a cell's, or a constant's slot. */
const Range *inquiry_read(Inquiry *inquiry, const LocalFacts *facts, int32_t index);
int32_t inquiry_last_turn(const Inquiry *inquiry);

static inline SlotLife inquiry_life(const Inquiry *inquiry, int32_t cell) {
    const Program *program = inquiry->program;
    return cell >= 0 && cell < program->slot_count ? program->legend->lives[cell] : SLOT_LASTS;
}

/* For moves.c. */
void inquiry_add(Inquiry *inquiry, int32_t index, const Range *range, bool is_computed);
void inquiry_go(Inquiry *inquiry, int32_t landing, const LocalFacts *facts);
void inquiry_revisit(Inquiry *inquiry, int32_t landing);

/* Does the instruction at the inquiry's address. False if play does not go on to the next. */
bool moves_make(Inquiry *inquiry, LocalFacts *facts);
