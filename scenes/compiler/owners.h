/* Tells whether two instructions are sure to reach the fields of one entity, though either may
 * name it through a variable, as `.chief.skill` does. */
#pragma once

#include "scenes/emit/builder.h"

typedef struct Owners Owners;

/* Equal for two values only if they are the same. An entity that is known before play has its row.
 */
typedef uint64_t OwnerId;
#define UNKNOWN_OWNER UINT64_C(0)
#define NO_OWNER UINT64_C(0x100000000) /* a value that is surely no entity */

/* The opening is the code from the program's entry up to `opening_end`, which gives the starting
 * values. The program must not have been optimized. */
Owners *owners_new(const Program *program, int32_t opening_end);
void owners_free(Owners *owners);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Owners, owners_free)

/* Who is in a slot just before an address. A variable that the code before that address does not
 * assign is assumed to be as the opening left it, and is added to `assumed`, a set of slots. */
OwnerId owners_identify(const Owners *owners, Slot slot, int32_t address, GHashTable *assumed);
/* The row of an owner that is known before play; else 0. */
int32_t owner_row(OwnerId owner);
/* Whether an instruction could change any of what was assumed. */
bool owners_upset_by(const Owners *owners, int32_t address, GHashTable *assumed);
