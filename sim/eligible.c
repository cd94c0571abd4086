/* Reads sieves, and puts back the cards that were set aside once they may be eligible again. */
#include "sim/eligible.h"

#include <string.h>

/* A binary search, without branches, for the last step of the sieve that the value reaches. */
SieveReading eligible_read_sieve(const Sieve *sieve, Value value) {
    uint64_t rank = value_rank(value);
    const uint64_t *step = sieve->ranks;
    for (size_t left = (size_t)sieve->count; left > 1; left -= left / 2)
        step = step[left / 2] <= rank ? step + left / 2 : step;
    return (SieveReading){sieve->passes[step - sieve->ranks], step[0], step[1] - step[0] - 1,
                          sieve->slot};
}

void eligible_init(Game *game) {
    const Deck *deck = &game->program->deck;
    SieveReading *reading = game->sieve_readings;
    for (int32_t i = 0; i < deck->packet_count; i++)
        for (int32_t j = 0; j < deck->packets[i].sieve_count; j++)
            *reading++ = eligible_read_sieve(&deck->packets[i].sieves[j], value_number(0));
    memset(game->weights, 0, (size_t)deck->card_count * sizeof *game->weights);
    eligible_forget(game);
}

void eligible_update(Game *game) {
    const Deck *deck = &game->program->deck;
    uint32_t changed = ~game->state.remembered[DECK_MEMO_WORD];
    int32_t since = game->set_aside_until, now = game->state.turn;
    game->state.remembered[DECK_MEMO_WORD] = UINT32_MAX;
    game->set_aside_until = now;
    if (since < 0 || now - since >= WAKING_TURNS) {
        memset(game->set_aside, 0, (size_t)deck->packet_count * sizeof(SetAside));
        return;
    }
    for (int32_t i = 0; i < deck->packet_count; i++) {
        SetAside *aside = &game->set_aside[i];
        for (uint32_t turn = (uint32_t)since; turn++ < (uint32_t)now;) {
            aside->cooling &= ~aside->waking[turn % WAKING_TURNS];
            aside->waking[turn % WAKING_TURNS] = (CardSet){0};
        }
        for (uint32_t left = changed; left; left &= left - 1)
            aside->failing &= ~deck->packets[i].readers[__builtin_ctz(left)];
    }
}
