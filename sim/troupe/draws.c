/* Throws the darts of sim/deck.c for all lanes, three at a time, until each has its scene. */
#include "model/vectors.h"
#include "sim/deck.h"
#include "sim/troupe/stage.h"

#include <string.h>

enum { DARTS_IN_A_NUMBER = 3, FEWEST_FOR_VECTORS = 16 };

INLINE void put_back(const Troupe *troupe, const Cooling *cooling) {
    Lanes *ready = troupe->ready;
    EACH_LANE(lane, cooling->lanes) ready[cooling->cards[lane]] |= UINT64_C(1) << lane;
}

WITH_VECTORS void draws_begin_turn(Troupe *troupe) {
    if (troupe->turn == 1) troupe->draws_in_turn = troupe->draws_made;
    if (!troupe->book.cooldown || troupe->turn < troupe->book.cooldown) return;
    for (int32_t i = 0; i < troupe->draws_in_turn; i++)
        put_back(troupe, &troupe->cooling[troupe->draws_cooled++]);
}

typedef struct {
    _Alignas(64) uint64_t keys[TROUPE_LANES];
    uint64_t places[DARTS_IN_A_NUMBER][TROUPE_LANES];
    uint32_t cards[DARTS_IN_A_NUMBER][TROUPE_LANES];
    Lanes ready[DARTS_IN_A_NUMBER]; /* those whose dart hit a scene that is ready */
} Darts;

INLINE void aim_dart(Darts *darts, uint64_t lane, uint64_t bits, uint64_t reciprocal) {
#pragma GCC unroll 3
    for (uint32_t dart = 0; dart < DARTS_IN_A_NUMBER; dart++)
        darts->places[dart][lane] = deck_place(bits >> dart * DART_BITS, reciprocal);
}

INLINE void throw_darts(const Troupe *troupe, Lanes lanes, uint64_t number, Darts *darts) {
    const uint32_t *tickets = troupe->program->deck.tickets;
    const Lanes *ready = troupe->ready;
    uint64_t reciprocal = troupe->program->deck.reciprocal, offset = number * GOLDEN;
    if (__builtin_popcountll(lanes) >= FEWEST_FOR_VECTORS)
        ALL_LANES aim_dart(darts, (uint64_t)lane, stir_in_halves(darts->keys[lane] + offset),
                           reciprocal);
    else
        EACH_LANE(lane, lanes) aim_dart(darts, lane, stir(darts->keys[lane] + offset), reciprocal);
    Lanes hits[DARTS_IN_A_NUMBER] = {0};
    EACH_LANE(lane, lanes) {
#pragma GCC unroll 3
        for (uint32_t dart = 0; dart < DARTS_IN_A_NUMBER; dart++) {
            uint32_t card = darts->cards[dart][lane] = tickets[darts->places[dart][lane]];
            hits[dart] |= ready[card] & UINT64_C(1) << lane;
        }
    }
#pragma GCC unroll 3
    for (uint32_t dart = 0; dart < DARTS_IN_A_NUMBER; dart++) darts->ready[dart] = hits[dart];
}

/* Returns the lanes in which the card's clauses hold. It is left in `latest` for all. */
INLINE Lanes judge(const Troupe *troupe, Lanes lanes, const uint32_t *hit, uint32_t *latest) {
    const Card *cards = troupe->book.cards;
    const Value *values = troupe->values;
    Lanes failing = 0;
    EACH_LANE(lane, lanes) {
        const Card *card = &cards[latest[lane] = hit[lane]];
        const Value *own = values + lane;
        __asm__("" : "+r"(own)); /* or the lane is added to each row */
        uint64_t fails = 0;
#pragma GCC unroll 3
        for (int i = 0; i < CARD_CLAUSES; i++)
            fails += card->span[i] < own[card->slot[i]].bits - card->low[i];
        failing |= (Lanes)(fails > 0) << lane;
    }
    return lanes ^ failing;
}

/* Gives each lane the first card whose clauses hold, or 0. */
INLINE void find_cards(const Troupe *troupe, int32_t number, uint32_t *found) {
    Darts darts;
    Lanes seeking = troupe->playing;
    uint64_t offset = key_offset(KEY_DRAW, (uint64_t)number);
    ALL_LANES darts.keys[lane] = stir_in_halves(troupe->turn_keys[lane] + offset);
    uint64_t most =
        (uint64_t)troupe->program->deck.most_handfuls * (DARTS_AT_ONCE / DARTS_IN_A_NUMBER);
    for (uint64_t thrown = 0; seeking && thrown < most; thrown++) {
        throw_darts(troupe, seeking, thrown, &darts);
        for (uint32_t dart = 0; dart < DARTS_IN_A_NUMBER; dart++)
            seeking ^= judge(troupe, seeking & darts.ready[dart], darts.cards[dart], found);
    }
    EACH_LANE(lane, seeking) found[lane] = 0;
}

/* For a draw that clauses alone do not settle. Returns the card, or 0. */
static uint32_t draw_by_machine(Troupe *troupe, uint64_t lane, int32_t number) {
    Game *game = stage_lend(troupe, lane);
    for (int32_t card = 0; card < troupe->program->deck.card_count; card++)
        game->ready_at[card] = troupe->ready[card] >> lane & 1 ? 0 : NEVER;
    troupe->loans++;
    int32_t script = deck_draw(game, number);
    if (game->state.over) stage_drop(troupe, lane);
    return (uint32_t)(script + 1);
}

/* Returns the lanes whose scene comes only once. */
INLINE Lanes cue_scenes(Troupe *troupe, Lanes lanes, const uint32_t *cards) {
    const Role *roles = troupe->book.roles;
    const char *cues = (const char *)troupe->book.cues;
    uint64_t name_hashes[TROUPE_LANES];
    uint32_t turn = (uint32_t)troupe->turn;
    Lanes once = 0, to_clear = 0;
    memcpy(name_hashes, troupe->turn_keys, sizeof name_hashes); /* for the lanes that sit out */
    EACH_LANE(lane, lanes) {
        uint32_t script = cards[lane] - 1;
        Role role = roles[script];
        __builtin_prefetch(cues + role.first);
        if (UNLIKELY(role.may_run_again))
            role.name_hash += stage_second_run(troupe, lane, (int32_t)script);
        name_hashes[lane] = role.name_hash;
        once |= (Lanes)role.comes_once << lane;
        to_clear |= (Lanes)role.clears_letters << lane;
        if (stage_log(troupe, &troupe->runs, lane, script << RUN_TURN_BITS | turn))
            stage_call(troupe, role.first, lane);
    }
    ALL_LANES {
        uint64_t key = troupe->dice[lane] =
            stir_in_halves(troupe->turn_keys[lane] ^ name_hashes[lane]);
        troupe->whims[lane] = key + key_offset(KEY_CHOOSER, 0);
    }
    troupe->to_clear = to_clear;
    return once;
}

WITH_VECTORS void draws_make(Troupe *troupe, int32_t number) {
    Cooling *drawn = &troupe->cooling[troupe->draws_made++];
    uint32_t *cards = drawn->cards;
    const Card *deck = troupe->book.cards;
    Lanes lanes = troupe->playing, *ready = troupe->ready;
    find_cards(troupe, number, cards);
    troupe->draws += __builtin_popcountll(lanes);
    EACH_LANE(lane, lanes) {
        if (UNLIKELY(!deck[cards[lane]].settled) &&
            !(cards[lane] = draw_by_machine(troupe, lane, number)))
            lanes ^= UINT64_C(1) << lane;
        ready[cards[lane]] &= ~(UINT64_C(1) << lane);
    }
    drawn->lanes = lanes ^ cue_scenes(troupe, lanes, cards);
    if (!troupe->book.cooldown) put_back(troupe, drawn);
}
