/* Keeps the sieves' readings up to date, and lists the cards that pass them. */
#include "sim/eligible.h"

#include <string.h>

/* A binary search, without branches, for the last step of the sieve that the value reaches. */
static inline SieveReading read_sieve(const Sieve *sieve, Value value) {
    uint64_t rank = value_rank(value);
    size_t step = 0;
    for (size_t left = (size_t)sieve->count; left > 1; left -= left / 2)
        step += sieve->ranks[step + left / 2] <= rank ? left / 2 : 0;
    return (SieveReading){sieve->passes[step], value, sieve->slot};
}

void eligible_init(Game *game) {
    const Deck *deck = &game->program->deck;
    SieveReading *reading = game->sieve_readings;
    for (int32_t i = 0; i < deck->packet_count; i++)
        for (int32_t j = 0; j < deck->packets[i].sieve_count; j++)
            *reading++ = read_sieve(&deck->packets[i].sieves[j], value_number(0));
    memset(game->weights, 0, (size_t)deck->card_count * sizeof *game->weights);
}

static inline CardSet sift(const Value *slots, const Packet *packet, SieveReading *readings) {
    CardSet left = packet->cards;
    for (SieveReading *reading = readings, *end = readings + packet->sieve_count; reading < end;
         reading++) {
        Value value = slots[reading->slot];
        if (value.bits != reading->value.bits)
            *reading = read_sieve(&packet->sieves[reading - readings], value);
        left &= reading->passes;
    }
    return left;
}

int32_t eligible_list(Game *game) {
    const Deck *deck = &game->program->deck;
    const int32_t *ready_at = game->ready_at, *order = deck->order;
    int32_t *listed = game->eligible, turn = game->state.turn;
    SieveReading *readings = game->sieve_readings;
    for (int32_t i = 0; i < deck->packet_count; i++) {
        const Packet *packet = &deck->packets[i];
        CardSet passed = sift(game->slots, packet, readings) & ~game->spent[i];
        readings += packet->sieve_count;
        for (int word = 0; word < CARD_SET_WORDS; word++, order += 64) {
            for (uint64_t left = passed[word]; left; left &= left - 1) {
                int32_t card = *listed = order[__builtin_ctzll(left)];
                uint64_t bit = left & (0 - left);
                bool is_in = ready_at[card] <= turn;
                if (UNLIKELY(ready_at[card] >= NEVER)) game->spent[i][word] |= bit;
                if (packet->unsieved[word] & bit)
                    is_in &= card_clauses_hold(game, &deck->cards[card]);
                listed += is_in;
            }
        }
    }
    return (int32_t)(listed - game->eligible);
}
