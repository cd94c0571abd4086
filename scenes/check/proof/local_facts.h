/* What is known at one point of a script, beyond what holds all through the game. Forgetting a fact
 * is always safe. */
#pragma once

#include "scenes/check/proof/range.h"

/* A fact can wait on the truth of a slot that holds a test's answer. */
enum { ALWAYS = -1 };
static inline int32_t once_slot_is(int32_t slot, bool truth) { return 2 * slot + truth; }

typedef struct {
    const Range *range;
    int32_t slot, once;
    int32_t since; /* the address of the test or assignment that it comes from, or -1 if several */
} LocalFact;

/* Past this many, the oldest goes. */
enum { MOST_FACTS = 32 };

typedef struct {
    int32_t count;
    LocalFact at[MOST_FACTS];
} LocalFacts;

/* Facts as they are stored, in no more room than they need. */
typedef struct {
    LocalFact *at;
    uint8_t count, room;
    uint8_t changes;
} KeptFacts;

/* NULL if there is none. */
const LocalFact *facts_find(const LocalFacts *facts, int32_t slot, int32_t once);
void facts_put(LocalFacts *facts, LocalFact fact);
void facts_drop(LocalFacts *facts, int32_t position);
/* Drops all that is about those slots, or waits on them. */
void facts_forget(LocalFacts *facts, int32_t first_slot, int32_t count);
void facts_copy(LocalFacts *to, const LocalFacts *from);

void facts_keep(KeptFacts *kept, const LocalFacts *facts, Arena *arena);
void facts_recall(const KeptFacts *kept, LocalFacts *facts);
/* Leaves what holds whichever way play came, and says whether that is less than before. If `hasty`,
 * a fact that would change is dropped, which brings a loop to rest. */
bool facts_merge(KeptFacts *kept, const LocalFacts *facts, bool hasty, Ranges *ranges,
                 Arena *arena);
