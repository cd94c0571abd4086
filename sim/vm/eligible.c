/* Brings the set of eligible cards up to date incrementally. The processor cannot predict which
 * conditions hold, so cards are kept in bit sets, and each loop handles cards with one sort of
 * condition. */
#include "sim/vm/eligible.h"

#include <string.h>

/* A binary search, without branches, for the last step of the slot filter that the rank reaches. */
static inline void read_slot_filter(SlotFilterReading *reading, const SlotFilter *slot_filter,
                                    uint64_t rank) {
    const uint64_t *step = slot_filter->ranks;
    for (size_t left = (size_t)slot_filter->count; left > 1; left -= left / 2)
        step = step[left / 2] <= rank ? step + left / 2 : step;
    *reading = (SlotFilterReading){slot_filter->passes[step - slot_filter->ranks], step[0],
                                   step[1] - step[0] - 1, slot_filter->slot};
}

void eligible_init(Game *game) {
    const Deck *deck = &game->program->deck;
    SlotFilterReading *reading = game->slot_filter_readings;
    for (int32_t i = 0; i < deck->card_block_count; i++)
        for (int32_t j = 0; j < deck->card_blocks[i].slot_filter_count; j++)
            read_slot_filter(reading++, &deck->card_blocks[i].slot_filters[j], 0);
    memset(game->open, 0, ((size_t)deck->card_block_count + 1) * sizeof(CardSet));
    eligible_forget(game);
}

/* One number has all of a card block's bits, so that a loop over them ends only once. */
__extension__ typedef unsigned __int128 CardBits;
G_STATIC_ASSERT(CARD_SET_WORDS == 2);

static inline CardBits bits_of(CardSet set) { return (CardBits)set[1] << 64 | set[0]; }
static inline CardSet set_of_bits(CardBits bits) {
    return (CardSet){(uint64_t)bits, (uint64_t)(bits >> 64)};
}

static inline int first_place(CardBits bits) {
    uint64_t low = (uint64_t)bits, in_high = 0 - (uint64_t)!low;
    return __builtin_ctzll(low | ((uint64_t)(bits >> 64) & in_high)) + (int)(in_high & 64);
}

#define EACH_CARD(cards, left) for (CardBits left = (cards); left; left &= left - 1)

void eligible_cool(Game *game, int32_t card) {
    int32_t ready_at = game->ready_at[card];
    if (ready_at <= game->state.turn) return;
    uint32_t position = (uint32_t)game->program->deck.positions[card];
    KnownCards *known = &game->known_cards[position / CARDS_IN_A_CARD_BLOCK];
    uint64_t bit = UINT64_C(1) << position % 64, in_high = 0 - (uint64_t)(position / 64 % 2);
    CardSet set = {bit & ~in_high, bit & in_high};
    known->cooling |= set;
    if (ready_at >= NEVER) return;
    known->wheel[(uint32_t)ready_at % WHEEL_TURNS] |= set;
    if (ready_at - game->state.turn >= WHEEL_TURNS) known->early |= set;
}

static void start_afresh(Game *game) {
    const Deck *deck = &game->program->deck;
    memset(game->known_cards, 0, (size_t)deck->card_block_count * sizeof(KnownCards));
    for (int32_t i = 0; i < deck->size; i++) eligible_cool(game, deck->order[i]);
    game->cards_known_at = game->state.turn;
}

/* Frees the block's cards whose cooling has ended since they were last known. */
static inline void turn_wheel(Game *game, KnownCards *known, const int32_t *order) {
    CardSet due = {0};
    for (int32_t turn = game->cards_known_at; turn++ < game->state.turn;) {
        due |= known->wheel[(uint32_t)turn % WHEEL_TURNS];
        known->wheel[(uint32_t)turn % WHEEL_TURNS] = (CardSet){0};
    }
    CardSet early = due & known->early;
    known->cooling &= ~due;
    known->early &= ~due;
    EACH_CARD(bits_of(early), left) eligible_cool(game, order[first_place(left)]);
}

static inline CardSet apply_slot_filters(const Game *game, const CardBlock *card_block,
                                         SlotFilterReading *readings) {
    CardSet left = card_block->by_season[game->state.season];
    for (SlotFilterReading *reading = readings, *end = readings + card_block->slot_filter_count;
         reading < end; reading++) {
        uint64_t rank = value_rank(game->slots[reading->slot]);
        if (rank - reading->low > reading->span)
            read_slot_filter(reading, &card_block->slot_filters[reading - readings], rank);
        left &= reading->passes;
    }
    return left;
}

/* The cards that fail one of the block's grouped clauses. */
static ALWAYS_INLINE CardSet test_clause_groups(const Game *game, const CardBlock *card_block) {
    ClauseLanes low = {0}, high = {0};
    const ClauseGroup *group = card_block->clause_groups;
    for (int32_t left = card_block->clause_group_count; left > 0; left--, group++) {
        ClauseLanes fails =
            (ClauseLanes)(value_rank(game->slots[group->slot]) - group->low > group->span);
        low |= fails & group->cards[0];
        high |= fails & group->cards[1];
    }
    return (CardSet){low[0], high[0]} | (CardSet){low[1], high[1]} | (CardSet){low[2], high[2]} |
           (CardSet){low[3], high[3]};
}

static inline bool single_roll_holds(const SingleRoll *single_roll, Stream dice) {
    double roll = single_roll->sides ? pcg_below(&dice, single_roll->sides) : pcg_fraction(&dice);
    return (roll >= single_roll->low) & (roll <= single_roll->high);
}

static inline CardBits lowest_if(CardBits bits, bool wanted) {
    return bits & (0 - bits) & (0 - (CardBits)wanted);
}

/* Runs the routines of these cards, of the 64 from position `first` on, and returns those that say
 * no. One that goes wrong counts as holding, and is added to `failed`. */
__attribute__((noinline)) static uint64_t ask_one_by_one(Game *game, uint64_t key, int32_t first,
                                                         uint64_t cards, uint64_t *failed) {
    const Deck *deck = &game->program->deck;
    uint64_t refused = 0;
    for (; cards; cards &= cards - 1) {
        uint64_t bit = cards & (0 - cards);
        int32_t card = deck->order[first + __builtin_ctzll(cards)];
        if (UNLIKELY(!machine_call(game, deck->rules[card].condition,
                                   card_key(game, key, card, KEY_CONDITION), NULL)))
            *failed |= bit;
        else
            refused |= bit & (0 - (uint64_t)!value_is_true(game->verdict));
    }
    return refused;
}

/* Those of these cards that fail an unfiltered clause or a single roll. */
__attribute__((noinline)) static CardSet test_without_routines(Game *game, uint64_t key,
                                                               const CardBlock *card_block,
                                                               const int32_t *order,
                                                               CardSet asked) {
    const Deck *deck = &game->program->deck;
    CardBits cards = bits_of(asked);
    EACH_CARD(cards & bits_of(card_block->unfiltered), left)
    cards ^= lowest_if(left, !card_clauses_hold(game, &deck->cards[order[first_place(left)]]));
    EACH_CARD(cards & bits_of(card_block->single_rolls), left) {
        int32_t card = order[first_place(left)];
        Stream dice = card_key(game, key, card, KEY_CONDITION);
        cards ^= lowest_if(left, !single_roll_holds(&deck->single_rolls[card], dice));
    }
    return asked & ~set_of_bits(cards);
}

/* Works out the conditions of the block's cards that are `asked`, and notes the answers. Returns
 * whether any went wrong. */
static ALWAYS_INLINE bool ask(Game *game, uint64_t key, int32_t block, CardSet asked) {
    const Deck *deck = &game->program->deck;
    const CardBlock *card_block = &deck->card_blocks[block];
    KnownCards *known = &game->known_cards[block];
    int32_t first = block * CARDS_IN_A_CARD_BLOCK;
    CardSet refused = {0};
    if (bits_of(asked & (card_block->unfiltered | card_block->single_rolls)))
        refused = test_without_routines(game, key, card_block, deck->order + first, asked);
    known->fails = (known->fails & ~asked) | refused;
    known->answered |= asked & card_block->followed;
    CardSet routines = asked & ~refused & card_block->with_routines & ~card_block->single_rolls;
    bool any_failed = false;
    uint64_t more[CARD_SET_WORDS] = {0};
#pragma GCC unroll 2
    for (int word = 0; word < CARD_SET_WORDS; word++, first += 64) {
        uint64_t pure = game->jit ? routines[word] & card_block->followed[word] : 0;
        uint64_t others = routines[word] & ~pure, failed = 0;
        if (pure) more[word] = jit_ask(game, first, &pure);
        if (!(pure | others)) continue;
        more[word] |= ask_one_by_one(game, key, first, pure | others, &failed);
        if (!failed) continue;
        known->answered[word] &= ~failed;
        any_failed = true;
    }
    known->fails |= (CardSet){more[0], more[1]};
    return any_failed;
}

/* `changed` has a bit for each group of inputs that has been written since the last draw. */
static ALWAYS_INLINE int32_t update_block(Game *game, uint64_t key, int32_t block,
                                          SlotFilterReading *readings, uint32_t changed,
                                          bool *any_failed) {
    const Deck *deck = &game->program->deck;
    const CardBlock *card_block = &deck->card_blocks[block];
    KnownCards *known = &game->known_cards[block];
    turn_wheel(game, known, deck->order + (ptrdiff_t)block * CARDS_IN_A_CARD_BLOCK);
    CardSet cards = apply_slot_filters(game, card_block, readings) & ~known->cooling &
                    ~test_clause_groups(game, card_block);
    CardSet answered = known->answered;
#pragma GCC unroll 8
    for (int first = 0; first < DECK_INPUTS; first += INPUTS_AT_ONCE)
        answered &=
            ~card_block
                 ->readers[first / INPUTS_AT_ONCE][changed >> first & ((1U << INPUTS_AT_ONCE) - 1)];
    known->answered = answered;
    *any_failed |= ask(game, key, block,
                       cards & ~answered & (card_block->unfiltered | card_block->with_routines));
    cards &= ~known->fails;
    memcpy(&game->open[(ptrdiff_t)block * CARD_SET_WORDS], &cards, sizeof cards);
    return __builtin_popcountll(cards[0]) + __builtin_popcountll(cards[1]);
}

WITH_VECTORS int32_t eligible_update(Game *game, uint64_t draw_key, bool *any_failed) {
    const Deck *deck = &game->program->deck;
    GameState *state = &game->state;
    if (game->cards_known_at < 0 || state->turn - game->cards_known_at >= WHEEL_TURNS)
        start_afresh(game);
    uint32_t changed = ~state->remembered[DECK_MEMO_WORD];
    state->remembered[DECK_MEMO_WORD] = UINT32_MAX;

    int32_t count = 0;
    SlotFilterReading *readings = game->slot_filter_readings;
    /* Most decks are one block, whose code is much shorter when it is not in a loop. */
    if (deck->card_block_count == 1)
        count = update_block(game, draw_key, 0, readings, changed, any_failed);
    else
        for (int32_t i = 0; i < deck->card_block_count;
             readings += deck->card_blocks[i++].slot_filter_count)
            count += update_block(game, draw_key, i, readings, changed, any_failed);
    game->cards_known_at = state->turn;
    return count;
}
