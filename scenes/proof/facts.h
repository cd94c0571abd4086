/* What is known at one point of a script, beyond what holds all through the game. Forgetting a fact
 * is always safe. */
#pragma once

#include "scenes/proof/range.h"

/* A fact can wait on the truth of a slot that holds a test's answer. */
enum { ALWAYS = -1 };
static inline int32_t once_slot_is(int32_t slot, bool truth) { return 2 * slot + truth; }

typedef struct {
    const Range *range;
    int32_t slot, once;
    int32_t since; /* the address of the test or assignment that it comes from, or -1 if several */
} Fact;

/* Past this many, the oldest goes. */
enum { MOST_FACTS = 32 };

typedef struct {
    int32_t count;
    Fact at[MOST_FACTS];
} Facts;

/* Facts as they are stored, in no more room than they need. */
typedef struct {
    Fact *at;
    uint8_t count, room;
    uint8_t changes;
} KeptFacts;

/* NULL if there is none. */
const Fact *facts_find(const Facts *facts, int32_t slot, int32_t once);
void facts_put(Facts *facts, Fact fact);
void facts_drop(Facts *facts, int32_t position);
/* Drops all that is about those slots, or waits on them. */
void facts_forget(Facts *facts, int32_t first_slot, int32_t count);
void facts_copy(Facts *to, const Facts *from);

void facts_keep(KeptFacts *kept, const Facts *facts, Arena *arena);
void facts_recall(const KeptFacts *kept, Facts *facts);
/* Leaves what holds whichever way play came, and says whether that is less than before. If `hasty`,
 * a fact that would change is dropped, which brings a loop to rest. */
bool facts_merge(KeptFacts *kept, const Facts *facts, bool hasty, Ranges *ranges, Arena *arena);
