/* Builds the sieves by which sim/vm/eligible.c finds the cards whose clauses hold. */
#include "scenes/emit/deck_index.h"

#include <stdlib.h>

enum { FEWEST_CLAUSES = 3, MOST_CLAUSES = CARDS_IN_A_PACKET * CARD_CLAUSES };

typedef struct {
    Clause clause;
    CardSet card; /* as its bit in the packet */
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
                   .ranks = program_alloc(program, 2 * count + 2, sizeof(uint64_t))};
    for (size_t i = 0; i < count; i++) {
        sieve.ranks[2 * i] = clauses[i].clause.low;
        sieve.ranks[2 * i + 1] = clauses[i].clause.low + clauses[i].clause.span + 1;
    }
    sieve.ranks[2 * count] = 0;
    qsort(sieve.ranks, 2 * count + 1, sizeof(uint64_t), by_rank);
    for (size_t i = 0; i <= 2 * count; i++)
        if (i == 0 || sieve.ranks[i] != sieve.ranks[i - 1])
            sieve.ranks[sieve.count++] = sieve.ranks[i];
    sieve.ranks[sieve.count] = 0; /* where the last step ends, counting round */
    sieve.passes = program_alloc(program, (size_t)sieve.count, sizeof(CardSet));
    for (int32_t step = 0; step < sieve.count; step++) {
        sieve.passes[step] = ~(CardSet){0};
        for (const CardClause *one = clauses; one < clauses + count; one++)
            if (sieve.ranks[step] - one->clause.low > one->clause.span)
                sieve.passes[step] &= ~one->card;
    }
    return sieve;
}

static void sift_seasons(const Calendar *calendar, const CardClause *clauses, size_t count,
                         CardSet *by_season) {
    for (int32_t i = 0; i < calendar->seasons; i++)
        for (const CardClause *one = clauses; one < clauses + count; one++)
            if (value_rank(calendar->season_names[i]) - one->clause.low > one->clause.span)
                by_season[i] &= ~one->card;
}

static Packet packet_of(Program *program, const int32_t *cards, int32_t card_count) {
    CardClause clauses[MOST_CLAUSES];
    size_t count = 0;
    Packet packet = {0};
    CardSet all = {0};
    for (int32_t place = 0; place < card_count; place++) {
        const Card *card = &program->deck.cards[cards[place]];
        CardSet bit = card_set_of(place);
        all |= bit;
        if (program->deck.rules[cards[place]].condition != NO_ROUTINE) packet.with_routines |= bit;
        for (int i = 0; i < CARD_CLAUSES; i++)
            if (card->span[i] != UINT64_MAX)
                clauses[count++] = (CardClause){{card->low[i], card->span[i], card->slot[i]}, bit};
    }
    qsort(clauses, count, sizeof *clauses, by_slot);
    const Calendar *calendar = &program->calendar;
    packet.by_season = program_alloc(program, (size_t)calendar->seasons, sizeof(CardSet));
    for (int32_t i = 0; i < calendar->seasons; i++) packet.by_season[i] = all;
    packet.sieves = program_alloc(program, count / FEWEST_CLAUSES + 1, sizeof(Sieve));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && clauses[end].clause.slot == clauses[first].clause.slot) end++;
        if (clauses[first].clause.slot == SLOT_SEASON && program->engine == ENGINE_FAST) {
            sift_seasons(calendar, clauses + first, end - first, packet.by_season);
            continue;
        }
        /* The plain engine does without sieves, so that each can be held against the other. */
        bool sieved = end - first >= FEWEST_CLAUSES && program->engine == ENGINE_FAST;
        for (size_t i = first; !sieved && i < end; i++) packet.unsieved |= clauses[i].card;
        if (sieved)
            packet.sieves[packet.sieve_count++] = sieve_of(program, clauses + first, end - first);
    }
    return packet;
}

void sieves_lay_out(Program *program) {
    Deck *deck = &program->deck;
    deck->packet_count = (deck->size + CARDS_IN_A_PACKET - 1) / CARDS_IN_A_PACKET;
    deck->positions = program_alloc(program, (size_t)deck->card_count, sizeof(int32_t));
    deck->positions[0] = deck->packet_count * CARDS_IN_A_PACKET;
    for (int32_t i = 0; i < deck->size; i++) deck->positions[deck->order[i]] = i;
    deck->packets = program_alloc(program, (size_t)deck->packet_count, sizeof(Packet));
    for (int32_t i = 0; i < deck->packet_count; i++) {
        int32_t first = i * CARDS_IN_A_PACKET;
        deck->packets[i] =
            packet_of(program, deck->order + first, MIN(deck->size - first, CARDS_IN_A_PACKET));
        deck->sieve_count += deck->packets[i].sieve_count;
    }
}
