#include "scenes/builder/sieves.h"

#include <stdlib.h>

enum { FEWEST_CLAUSES = 3, MOST_CLAUSES = CARDS_IN_A_PACKET * CARD_CLAUSES };

typedef struct {
    Clause clause;
    uint64_t card; /* as its bit in the packet */
} CardClause;

static int by_slot(const void *left, const void *right) {
    int32_t a = ((const CardClause *)left)->clause.slot,
            b = ((const CardClause *)right)->clause.slot;
    return (a > b) - (a < b);
}

static int by_rank(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The clauses are all about one slot. */
static Sieve sieve_of(Program *program, const CardClause *clauses, size_t count) {
    Sieve sieve = {.slot = clauses->clause.slot,
                   .ranks = program_alloc(program, 2 * count + 1, sizeof(uint64_t))};
    for (size_t i = 0; i < count; i++) {
        sieve.ranks[2 * i] = clauses[i].clause.low;
        sieve.ranks[2 * i + 1] = clauses[i].clause.low + clauses[i].clause.span + 1;
    }
    sieve.ranks[2 * count] = 0;
    qsort(sieve.ranks, 2 * count + 1, sizeof(uint64_t), by_rank);
    for (size_t i = 0; i <= 2 * count; i++)
        if (i == 0 || sieve.ranks[i] != sieve.ranks[i - 1])
            sieve.ranks[sieve.count++] = sieve.ranks[i];
    sieve.passes = program_alloc(program, (size_t)sieve.count, sizeof(uint64_t));
    for (int32_t step = 0; step < sieve.count; step++) {
        sieve.passes[step] = UINT64_MAX;
        for (const CardClause *one = clauses; one < clauses + count; one++)
            if (sieve.ranks[step] - one->clause.low > one->clause.span)
                sieve.passes[step] &= ~one->card;
    }
    return sieve;
}

static Packet packet_of(Program *program, const int32_t *cards, int32_t card_count) {
    CardClause clauses[MOST_CLAUSES];
    size_t count = 0;
    for (int32_t place = 0; place < card_count; place++) {
        const Card *card = &program->deck.cards[cards[place]];
        for (int i = 0; i < CARD_CLAUSES; i++)
            if (card->span[i] != UINT64_MAX)
                clauses[count++] = (CardClause){{card->low[i], card->span[i], card->slot[i]},
                                                UINT64_C(1) << place};
    }
    qsort(clauses, count, sizeof *clauses, by_slot);
    Packet packet = {.sieves = program_alloc(program, count / FEWEST_CLAUSES + 1, sizeof(Sieve))};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && clauses[end].clause.slot == clauses[first].clause.slot) end++;
        if (end - first >= FEWEST_CLAUSES)
            packet.sieves[packet.sieve_count++] = sieve_of(program, clauses + first, end - first);
    }
    return packet;
}

void sieves_lay_out(Program *program) {
    Deck *deck = &program->deck;
    deck->packets =
        program_alloc(program, (size_t)deck->size / CARDS_IN_A_PACKET + 1, sizeof(Packet));
    /* The plain engine does without, so that each can be held against the other. */
    for (int32_t first = 0; first < deck->size && program->engine == ENGINE_FAST;
         first += CARDS_IN_A_PACKET)
        deck->packets[first / CARDS_IN_A_PACKET] =
            packet_of(program, deck->order + first, MIN(deck->size - first, CARDS_IN_A_PACKET));
}
