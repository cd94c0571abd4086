/* Within payouts: what is known of a program's lines, from its code and from a batch's counts. */
#pragma once

#include "model/tally/tally.h"
#include "scenes/check/proof/payout_interval.h"
#include "scenes/check/proof/prover.h"

typedef struct {
    const Program *program;
    Fixpoint *fixpoint;
    uint64_t *times;  /* by address: how often the tally shows that play came to it, or 0 */
    bool *is_counted; /* by address: it has a counter of its own, which is not 0 */
    int32_t *written; /* by address: the cell that it writes, or NO_CELL */
    Interval *means;  /* by variable: the span of its means through the game, if it is tracked */
    double *sizes;    /* by variable: of its largest value, if each assignment pays once */
    double games;
    const char *chooser;
    Graph before;  /* for each address, those that lead to it */
    Graph writers; /* for each variable, the live addresses that may assign it */
    Graph askers;  /* for each script, the live addresses that name it */
} LineFacts;

/* The `means` and `sizes` are left empty, for the caller to fill in. */
LineFacts line_facts_new(const Program *program, const char *chooser, const Catalog *catalog,
                         const Tally *tally);
void line_facts_clear(LineFacts *facts);

/* A field is one variable, whoever's it is. */
static inline int32_t variable_of(const Program *program, int32_t slot) {
    int32_t column = program_column_of(program, slot);
    return column == NO_CELL ? slot : column;
}

/* The addresses whose value a scratch slot may hold at this one: its reaching definitions. */
GArray *reaching_definitions(const LineFacts *facts, int32_t slot, int32_t address);

/* Holds every number of a range. */
Interval numbers_of(const Range *range);
/* Holds every number that the prover allows a slot just before an address. */
Interval proven_at(const LineFacts *facts, int32_t slot, int32_t address);

/* The bounds that the lines just after an assignment clamp its variable to, as in
 * `[heat > 10] heat = 10`. It is ALL_NUMBERS if they do not. */
Interval clamp_after(const LineFacts *facts, int32_t address);

/* `true` counts as 1, and any other value that is no number as 0. */
double number_in(Value value);

/* Whether the instruction gives the number in one slot, perhaps as another type, and if so which.
 */
bool instruction_copies(const Instruction *at, int32_t *slot);
/* Whether it gives true or false, by its operands b and c. */
bool instruction_compares(const Instruction *at);
/* The plain arithmetic that an instruction does to numbers, whatever their type; or OP_MOVE. */
Op plain_op(const Instruction *at);
