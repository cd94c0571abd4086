/* Says what a fault was: the operator, the types that it met, and the call that led to it. */
#pragma once

#include "sim/vm/game.h"

enum { FAULT_NAME_BYTES = 512 };

/* Reads the details from a game that has just failed at that site. */
FaultDetail fault_detail(const Game *game, Fault fault, const CodePlace *site);

/* The name of any end, as its Outcome has it. With details, it is written into `room`. */
const char *fault_name(const GameEnd *end, char room[FAULT_NAME_BYTES]);
