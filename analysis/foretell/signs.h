/* Signs: values, choices and scenes that go with an ending, among the games still being played at a
 * point. They are associations, and need not be causes. */
#pragma once

#include "analysis/foretell/histories.h"
#include "analysis/show/table.h"

enum { EVERY_FATE = -1 };

/* The signs of that fate, by fate, then point, then strength. docs/reference/foretell.md has the
 * columns. */
Table *signs_find(const Histories *histories, int32_t fate);
