/* How authors write the typed operators, for ink's reader and for messages. */
#pragma once

#include "model/value/typed_ops.h"

/* A sign such as "+", or a function's name in capitals such as "LIST_MIN". It is NULL for an
 * operator that only the compiler uses. */
extern const char *const OPERATOR_SIGNS[OPERATORS];
