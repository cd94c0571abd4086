/* Keeps local facts in a short array, oldest first, and joins two such arrays where edges meet. */
#include "scenes/check/proof/local_facts.h"

#include <string.h>

const LocalFact *facts_find(const LocalFacts *facts, int32_t slot, int32_t once) {
    for (const LocalFact *fact = facts->at; fact < facts->at + facts->count; fact++)
        if (fact->slot == slot && fact->once == once) return fact;
    return NULL;
}

void facts_drop(LocalFacts *facts, int32_t position) {
    memmove(facts->at + position, facts->at + position + 1,
            (size_t)(--facts->count - position) * sizeof(LocalFact));
}

void facts_put(LocalFacts *facts, LocalFact fact) {
    const LocalFact *old = facts_find(facts, fact.slot, fact.once);
    if (old || facts->count == MOST_FACTS) facts_drop(facts, old ? (int32_t)(old - facts->at) : 0);
    facts->at[facts->count++] = fact;
}

void facts_forget(LocalFacts *facts, int32_t first_slot, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < facts->count; i++) {
        LocalFact fact = facts->at[i];
        bool is_about = fact.slot >= first_slot && fact.slot < first_slot + count;
        bool waits = fact.once >= 2 * first_slot && fact.once < 2 * (first_slot + count);
        if (!is_about && !waits) facts->at[kept++] = fact;
    }
    facts->count = kept;
}

void facts_copy(LocalFacts *to, const LocalFacts *from) {
    to->count = from->count;
    memcpy(to->at, from->at, (size_t)from->count * sizeof(LocalFact));
}

void facts_keep(KeptFacts *kept, const LocalFacts *facts, Arena *arena) {
    kept->count = (uint8_t)facts->count;
    if (kept->count > kept->room) {
        kept->room = kept->count;
        kept->at = arena_alloc(arena, kept->room * sizeof(LocalFact));
    }
    if (kept->count) memcpy(kept->at, facts->at, kept->count * sizeof(LocalFact));
}

void facts_recall(const KeptFacts *kept, LocalFacts *facts) {
    facts->count = kept->count;
    if (kept->count) memcpy(facts->at, kept->at, kept->count * sizeof(LocalFact));
}

/* Whether a conditional fact's condition is known to be false, so that the fact holds vacuously. */
static bool never_comes(const LocalFacts *facts, int32_t once, const Ranges *ranges) {
    const LocalFact *answer = once == ALWAYS ? NULL : facts_find(facts, once / 2, ALWAYS);
    if (!answer) return false;
    return once % 2 ? answer->range == ranges->zero : !range_has(answer->range, value_number(0));
}

/* As facts_find. Two edges mostly bring their facts in one order, so the search begins at `*next`,
 * which is then moved past what is found. */
static const LocalFact *find_alike(const LocalFacts *facts, const LocalFact *like, int32_t *next) {
    const LocalFact *fact = facts->at + *next;
    if (*next == facts->count || fact->slot != like->slot || fact->once != like->once)
        fact = facts_find(facts, like->slot, like->once);
    if (fact) *next = (int32_t)(fact - facts->at) + 1;
    return fact;
}

bool facts_merge(KeptFacts *kept, const LocalFacts *facts, bool widens, Ranges *ranges,
                 Arena *arena) {
    LocalFacts old, merged;
    facts_recall(kept, &old);
    merged.count = 0;
    bool changed = false;
    for (int32_t i = 0, next = 0; i < old.count; i++) {
        LocalFact ours = old.at[i];
        if (!never_comes(facts, ours.once, ranges)) {
            const LocalFact *theirs = find_alike(facts, &ours, &next);
            if (!theirs && ours.once != ALWAYS) theirs = facts_find(facts, ours.slot, ALWAYS);
            ours.range = theirs ? range_join(ranges, ours.range, theirs->range) : NULL;
            if (theirs && theirs->since != ours.since) ours.since = -1;
        }
        bool differs = ours.range != old.at[i].range;
        changed |= differs;
        if (ours.range && !(widens && differs)) merged.at[merged.count++] = ours;
    }
    for (int32_t i = 0; i < facts->count && merged.count < MOST_FACTS && changed && !widens; i++) {
        LocalFact theirs = facts->at[i];
        if (never_comes(&old, theirs.once, ranges) && !facts_find(&old, theirs.slot, theirs.once))
            merged.at[merged.count++] = theirs;
    }
    facts_keep(kept, &merged, arena);
    return changed;
}
