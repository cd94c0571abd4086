/* The flow-sensitive part of the abstract state: ranges that hold at one point of a script, and are
 * tighter than those that hold all through the game. Forgetting a fact is always sound. */
#pragma once

#include "scenes/check/proof/range.h"

/* A fact can be conditional on a slot that holds a test's result: after `t = gold > 5`, gold is
 * above 5 once t is known to be true. A fact's `once` is ALWAYS, or comes from once_slot_is. */
enum { ALWAYS = -1 };
static inline int32_t once_slot_is(int32_t slot, bool truth) { return 2 * slot + truth; }

typedef struct {
    const Range *range;
    int32_t slot, once;
    int32_t since; /* the address of the test or assignment that it comes from, or -1 if several */
} LocalFact;

/* Past this many facts, the oldest is forgotten. */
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

/* The fact about that slot under that condition, or NULL if there is none. */
const LocalFact *facts_find(const LocalFacts *facts, int32_t slot, int32_t once);
void facts_put(LocalFacts *facts, LocalFact fact);
void facts_drop(LocalFacts *facts, int32_t position);
/* Drops every fact that is about those slots, or conditional on them. */
void facts_forget(LocalFacts *facts, int32_t first_slot, int32_t count);
void facts_copy(LocalFacts *to, const LocalFacts *from);

void facts_keep(KeptFacts *kept, const LocalFacts *facts, Arena *arena);
void facts_recall(const KeptFacts *kept, LocalFacts *facts);
/* The join at the start of a block: keeps what holds whichever edge play came by, and returns
 * whether that is less than before. If `widens`, a fact that would change is dropped, which makes a
 * loop converge. */
bool facts_merge(KeptFacts *kept, const LocalFacts *facts, bool widens, Ranges *ranges,
                 Arena *arena);
