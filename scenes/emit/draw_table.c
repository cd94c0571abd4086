/* Builds the hash table from which scenes are drawn by rejection sampling. Each card owns entries,
 * called tickets, in proportion to the bound on its weight, and a draw probes places at random
 * until it accepts one. A ticket's place depends on its scene's name and little else, so adding a
 * scene leaves most other draws unchanged, which paired comparison relies on. A "watched" card has
 * no tickets, and is weighed at every draw. */
#include "scenes/emit/draw_table.h"

#include "model/util/sort.h"
#include "scenes/emit/deck_index.h"

enum {
    FEWEST_PLACES = 64,
    FEWEST_HANDFULS = 6,
    MOST_TICKETS = 256, /* for one card; a heavier one is watched */
    TICKETS_PER_CARD = 4,
};

static gint by_hash(gconstpointer left, gconstpointer right) {
    uint64_t a = ((const DeckEntry *)left)->name_hash, b = ((const DeckEntry *)right)->name_hash;
    return (a > b) - (a < b);
}

static int by_size(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The power of two at or below the middle weight, so that dividing by it is exact. */
static double middle_unit(const Deck *deck) {
    g_autofree double *weights = g_new(double, (gsize)deck->card_count);
    size_t count = 0;
    for (int32_t card = 1; card < deck->card_count; card++) {
        const CardRule *rule = &deck->rules[card];
        if (!rule->watched && rule->weight > 0 && rule->weight < HEAVIEST)
            weights[count++] = rule->weight;
    }
    if (count == 0) return 1;
    sort_stably(weights, count, sizeof *weights, by_size);
    int exponent;
    frexp(MAX(weights[(count - 1) / 2], 1 / HEAVIEST), &exponent);
    return ldexp(0.5, exponent);
}

static int32_t tickets_of(const Deck *deck, int32_t card) {
    const CardRule *rule = &deck->rules[card];
    if (rule->watched || rule->weight <= 0) return 0;
    return MAX((int32_t)ceil(rule->weight / deck->unit), 1);
}

static int64_t all_tickets(const Deck *deck) {
    int64_t total = 0;
    for (int32_t card = 1; card < deck->card_count; card++) total += tickets_of(deck, card);
    return total;
}

/* At most four fifths full: in a fuller table a new ticket would push many others along. */
static bool fits(int64_t tickets, uint32_t places) { return tickets * 5 <= (int64_t)places * 4; }

static uint32_t places_of(const Deck *deck) { return (1U << PROBE_BITS) / deck->width; }

/* Widths come in steps of about a fifth, so that most edits leave the table its size. */
static void choose_width(Deck *deck, int64_t tickets) {
    deck->width = (1U << PROBE_BITS) / FEWEST_PLACES;
    while (!fits(tickets, places_of(deck))) deck->width = deck->width * 5 / 6;
    deck->reciprocal = ((UINT64_C(1) << 2 * PROBE_BITS) + deck->width - 1) / deck->width;
}

static void choose_sizes(Program *program, Deck *deck) {
    deck->unit = middle_unit(deck);
    deck->watched = program_alloc(program, (size_t)deck->card_count, sizeof(int32_t));
    for (int32_t i = 0; i < deck->size; i++) {
        int32_t card = deck->order[i];
        deck->rules[card].watched |= deck->rules[card].weight > MOST_TICKETS * deck->unit;
        if (deck->rules[card].watched) deck->watched[deck->watched_count++] = card;
    }
    while (all_tickets(deck) > (int64_t)TICKETS_PER_CARD * deck->size) deck->unit *= 2;
    while (all_tickets(deck) && fits(2 * all_tickets(deck), FEWEST_PLACES) && deck->unit > DBL_MIN)
        deck->unit /= 2;
    int64_t tickets = all_tickets(deck);
    choose_width(deck, tickets);
    bool probes = tickets > 0 && program->engine != ENGINE_SCAN;
    deck->most_handfuls = probes ? (uint32_t)MAX(FEWEST_HANDFULS, deck->size / PROBES_AT_ONCE) : 0;
}

static void place_tickets(Deck *deck, int32_t card, uint64_t name_hash) {
    const CardRule *rule = &deck->rules[card];
    deck->cards[card].settled = rule->condition == NO_ROUTINE && rule->weigh == NO_ROUTINE &&
                                tickets_of(deck, card) * deck->unit == rule->weight;
    for (int32_t number = 0; number < tickets_of(deck, card); number++) {
        uint64_t hash = name_hash + (uint64_t)number * GOLDEN, place;
        do {
            hash = mix(hash);
            place = (hash >> 32) * places_of(deck) >> 32;
        } while (deck->tickets[place]);
        deck->tickets[place] = (uint32_t)card;
        deck->ticket_notes[place] =
            (TicketNote){deck->positions[card], (uint8_t)number,
                         rule->weigh == NO_ROUTINE && rule->weight / deck->unit - number >= 1};
    }
}

void draw_table_build(Program *program, int32_t script_count, GArray *entries) {
    Deck *deck = &program->deck;
    g_array_sort(entries, by_hash);
    deck->card_count = script_count + 1;
    deck->size = (int32_t)entries->len;
    deck->cards = program_alloc(program, (size_t)deck->card_count, sizeof(Card));
    deck->rules = program_alloc(program, (size_t)deck->card_count, sizeof(CardRule));
    deck->order = program_alloc(program, entries->len, sizeof(int32_t));
    for (guint i = 0; i < entries->len; i++) {
        const DeckEntry *entry = &g_array_index(entries, DeckEntry, i);
        deck->order[i] = entry->script + 1;
        deck->cards[deck->order[i]] = entry->card;
        deck->rules[deck->order[i]] = entry->rule;
    }
    deck_index_build(program);
    choose_sizes(program, deck);
    /* Probes that fall past the last whole place land on one more, which stays blank. */
    deck->tickets = program_alloc(program, places_of(deck) + 1, sizeof(uint32_t));
    deck->ticket_notes = program_alloc(program, places_of(deck) + 1, sizeof(TicketNote));
    for (uint32_t place = 0; place <= places_of(deck); place++)
        deck->ticket_notes[place].position = deck->positions[0];
    for (guint i = 0; i < entries->len; i++)
        place_tickets(deck, deck->order[i], g_array_index(entries, DeckEntry, i).name_hash);
}
