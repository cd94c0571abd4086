/* Compares a replayed game with what its batch recorded. */
#pragma once

#include "analysis/file/results.h"
#include "tests/support/process.h"

/* `saga` is the answer of `replay --json`. */
void assert_is_row(const Ran *saga, const Results *results, const Rows *rows, int32_t row);
