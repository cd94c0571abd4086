/* Reads the values that a ledger follows, at any instruction of a game, and knows which
 * instructions can change each. Reading never changes the game. */
#pragma once

#include "model/tally/ledger.h"
#include "sim/vm/game.h"

/* By address: NULL, or an array of int32_t, the accounts that the instruction may change. */
GPtrArray *accounts_by_address(const Ledger *ledger);

/* Each thread has its own. */
typedef struct AccountReader AccountReader;

AccountReader *account_reader_new(const Ledger *ledger, const Options *options, const Jit *jit);
void account_reader_free(AccountReader *reader);
/* Call this when the game has moved on since the last reading. */
void account_reader_look_at(AccountReader *reader, Game *game);
double account_read(AccountReader *reader, int32_t account);

/* Whether the instruction may begin a script. */
static inline bool op_summons(Op op) {
    return op == OP_HOOK || op == OP_DUE || op == OP_DRAW || op == OP_FINISH;
}
