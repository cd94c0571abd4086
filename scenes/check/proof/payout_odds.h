/* Within payouts: what is known of a program's lines, and the marks by which a rare payout is told
 * to be the same in two versions of a game. */
#pragma once

#include "model/tally/payout.h"
#include "scenes/check/proof/prover.h"

typedef struct {
    const Program *program;
    Fixpoint *fixpoint;
    uint64_t *times; /* by address: how often the tally shows that play came to it, or 0 */
    double games;
    const char *chooser;
    Graph before;  /* for each address, those that lead to it */
    Graph writers; /* for each variable, the live addresses that may assign it */
    Graph askers;  /* for each script, the live addresses that name it */
} LineFacts;

/* A field is one variable, whoever's it is. */
static inline int32_t variable_of(const Program *program, int32_t slot) {
    int32_t column = program_column_of(program, slot);
    return column == NO_CELL ? slot : column;
}

/* The addresses whose value a scratch slot may hold at this one: its reaching definitions. */
GArray *reaching_definitions(const LineFacts *facts, int32_t slot, int32_t address);

/* Fills in the mark and chances of the assignment to `variable` at that address. */
void payout_odds_of_line(const LineFacts *facts, int32_t address, int32_t variable,
                         PayoutLine *line);
/* The same for all that a routine's answer rests on. */
void payout_odds_of_routine(const LineFacts *facts, int32_t routine, PayoutLine *line);
