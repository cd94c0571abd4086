/* A card's clauses are ranges of ranks. Nearly all are also ranges of a value's own bits, which are
 * quicker to test. */
#include "sim/troupe/cues.h"

#define SIGN (UINT64_C(1) << 63)

/* By slot: whether it might come to hold something other than a number. */
static bool *find_mixed(const Program *program) {
    const Value *start = program->start + program->constant_count;
    bool *mixed = g_new(bool, (gsize)program->slot_count);
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        mixed[slot] = slot == SLOT_SEASON || !value_is_number(start[slot]);
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++)
        if (at->op == OP_MOVE) mixed[at->a] |= at->b >= 0 || !value_is_number(start[at->b]);
    return mixed;
}

static bool set_range(uint64_t *low, uint64_t *span, uint64_t first, uint64_t last) {
    *low = first;
    *span = last - first;
    return true;
}

/* In bits, the positive numbers rise from 0, then comes what is no number, and then the negative
 * numbers fall from -0. Ranges of either kind may wrap round. */
static bool ranks_to_bits(uint64_t *low, uint64_t *span, bool is_mixed) {
    uint64_t first = *low, last = first + *span;
    if (*span == UINT64_MAX) return true;
    if (last < first) {
        set_range(low, span, last + 1, first - 1);
        return ranks_to_bits(low, span, is_mixed) &&
               set_range(low, span, *low + *span + 1, *low - 1);
    }
    if (last < SIGN) return set_range(low, span, ~last, ~first);
    if (first >= SIGN - 1) return set_range(low, span, MAX(first, SIGN) - SIGN, last - SIGN);
    if (first <= value_rank(value_number(-DBL_MAX))) return set_range(low, span, SIGN, last - SIGN);
    return last >= value_rank(value_number(DBL_MAX)) && !is_mixed &&
           set_range(low, span, 0, ~first);
}

void cue_book_add_cards(CueBook *book) {
    const Deck *deck = &book->program->deck;
    g_autofree bool *mixed = find_mixed(book->program);
    book->cards = g_aligned_alloc((gsize)deck->card_count, sizeof(Card), sizeof(Card));
    for (int32_t i = 0; i < deck->card_count; i++) {
        Card *card = &book->cards[i];
        *card = deck->cards[i];
        for (int j = 0; j < CARD_CLAUSES; j++) {
            int32_t slot = card->slot[j];
            card->slot[j] = book->rows[slot];
            if (slot >= 0 && ranks_to_bits(&card->low[j], &card->span[j], mixed[slot])) continue;
            card->span[j] = UINT64_MAX;
            card->settled = false;
        }
    }
}
