/* Which go-tos are meant to be left to chance. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Whether it is likely a mistake if both clauses of that go-to hold. It is plainly meant where they
 * have one target or one condition, or where the go-to has two clauses with no condition. */
bool dry_clauses_are_rivals(const DryTarget *clauses, const DryTarget *one, const DryTarget *other);
/* The id that a clause leads to. */
const char *dry_clause_name(const DryTarget *clause);
