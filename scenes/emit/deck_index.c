/* Builds a bitmap index of the deck. Cards are taken in blocks. For each slot that several of a
 * block's clauses test, a slot filter splits the slot's values into ranges, and holds the set of
 * cards that pass in each range. The machine intersects those sets to find the eligible cards. */
#include "scenes/emit/deck_index.h"

#include "model/util/sort.h"

enum { FEWEST_CLAUSES = 3, MOST_CLAUSES = CARDS_IN_A_CARD_BLOCK * CARD_CLAUSES };

/* Up to this many, testing every clause costs less than finding out which have to be tested. */
enum { MOST_LOOSE_CLAUSES = 24 };

typedef struct {
    CardSet card; /* as its bit in the card block */
    Clause clause;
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
static SlotFilter slot_filter_of(Program *program, const CardClause *clauses, size_t count) {
    SlotFilter slot_filter = {.slot = clauses->clause.slot,
                              .ranks = program_alloc(program, 2 * count + 2, sizeof(uint64_t))};
    for (size_t i = 0; i < count; i++) {
        slot_filter.ranks[2 * i] = clauses[i].clause.low;
        slot_filter.ranks[2 * i + 1] = clauses[i].clause.low + clauses[i].clause.span + 1;
    }
    slot_filter.ranks[2 * count] = 0;
    sort_stably(slot_filter.ranks, 2 * count + 1, sizeof(uint64_t), by_rank);
    for (size_t i = 0; i <= 2 * count; i++)
        if (i == 0 || slot_filter.ranks[i] != slot_filter.ranks[i - 1])
            slot_filter.ranks[slot_filter.count++] = slot_filter.ranks[i];
    slot_filter.ranks[slot_filter.count] = 0; /* where the last step ends, counting round */
    slot_filter.passes = program_alloc(program, (size_t)slot_filter.count, sizeof(CardSet));
    for (int32_t step = 0; step < slot_filter.count; step++) {
        slot_filter.passes[step] = ~(CardSet){0};
        for (const CardClause *one = clauses; one < clauses + count; one++)
            if (slot_filter.ranks[step] - one->clause.low > one->clause.span)
                slot_filter.passes[step] &= ~one->card;
    }
    return slot_filter;
}

static void filter_seasons(const Calendar *calendar, const CardClause *clauses, size_t count,
                           CardSet *by_season) {
    for (int32_t i = 0; i < calendar->seasons; i++)
        for (const CardClause *one = clauses; one < clauses + count; one++)
            if (value_rank(calendar->season_names[i]) - one->clause.low > one->clause.span)
                by_season[i] &= ~one->card;
}

/* The clauses are in the order of their slots. */
static void group_clauses(Program *program, CardBlock *card_block, const CardClause *clauses,
                          size_t count) {
    card_block->clause_groups = program_alloc(program, count, sizeof(ClauseGroup));
    for (size_t i = 0; i < count;) {
        ClauseGroup *group = &card_block->clause_groups[card_block->clause_group_count++];
        group->slot = clauses[i].clause.slot;
        for (int lane = 0;
             lane < CLAUSE_LANES && i < count && clauses[i].clause.slot == group->slot;
             lane++, i++) {
            group->low[lane] = clauses[i].clause.low;
            group->span[lane] = clauses[i].clause.span;
            for (int word = 0; word < CARD_SET_WORDS; word++)
                group->cards[word][lane] = clauses[i].card[word];
        }
    }
}

static CardBlock card_block_of(Program *program, const int32_t *cards, int32_t card_count) {
    CardClause clauses[MOST_CLAUSES], left_over[MOST_CLAUSES];
    size_t count = 0;
    CardBlock card_block = {0};
    CardSet all = {0};
    for (int32_t place = 0; place < card_count; place++) {
        const Card *card = &program->deck.cards[cards[place]];
        CardSet bit = card_set_of(place);
        all |= bit;
        if (program->deck.rules[cards[place]].condition != NO_ROUTINE)
            card_block.with_routines |= bit;
        for (int i = 0; i < CARD_CLAUSES; i++)
            if (card->span[i] != UINT64_MAX)
                clauses[count++] = (CardClause){bit, {card->low[i], card->span[i], card->slot[i]}};
    }
    sort_stably(clauses, count, sizeof *clauses, by_slot);
    const Calendar *calendar = &program->calendar;
    card_block.by_season = program_alloc(program, (size_t)calendar->seasons, sizeof(CardSet));
    for (int32_t i = 0; i < calendar->seasons; i++) card_block.by_season[i] = all;
    card_block.slot_filters =
        program_alloc(program, count / FEWEST_CLAUSES + 1, sizeof(SlotFilter));
    size_t loose = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && clauses[end].clause.slot == clauses[first].clause.slot) end++;
        if (clauses[first].clause.slot == SLOT_SEASON && program->engine == ENGINE_FAST) {
            filter_seasons(calendar, clauses + first, end - first, card_block.by_season);
            continue;
        }
        /* The plain engine has no slot filters, so that tests can compare the two engines. */
        if (end - first >= FEWEST_CLAUSES && count > MOST_LOOSE_CLAUSES &&
            program->engine == ENGINE_FAST)
            card_block.slot_filters[card_block.slot_filter_count++] =
                slot_filter_of(program, clauses + first, end - first);
        else
            for (size_t i = first; i < end; i++) left_over[loose++] = clauses[i];
    }
    if (loose <= MOST_LOOSE_CLAUSES && program->engine == ENGINE_FAST) {
        group_clauses(program, &card_block, left_over, loose);
    } else {
        for (size_t i = 0; i < loose; i++) card_block.unfiltered |= left_over[i].card;
    }
    return card_block;
}

void deck_index_build(Program *program) {
    Deck *deck = &program->deck;
    deck->card_block_count = (deck->size + CARDS_IN_A_CARD_BLOCK - 1) / CARDS_IN_A_CARD_BLOCK;
    deck->positions = program_alloc(program, (size_t)deck->card_count, sizeof(int32_t));
    deck->positions[0] = deck->size;
    for (int32_t i = 0; i < deck->size; i++) deck->positions[deck->order[i]] = i;
    deck->card_blocks = program_alloc(program, (size_t)deck->card_block_count, sizeof(CardBlock));
    for (int32_t i = 0; i < deck->card_block_count; i++) {
        int32_t first = i * CARDS_IN_A_CARD_BLOCK;
        deck->card_blocks[i] = card_block_of(program, deck->order + first,
                                             MIN(deck->size - first, CARDS_IN_A_CARD_BLOCK));
        deck->slot_filter_count += deck->card_blocks[i].slot_filter_count;
    }
}
