/* Darts are thrown at the table of tickets until one hits an eligible scene, which picks in exact
 * proportion to weight. After too many misses every card is looked at, which does the same. A
 * card's dice are keyed by the draw and its name, so it answers alike however often it is asked. */
#include "sim/deck.h"

#include "sim/eligible.h"
#include "sim/machine.h"

/* With so few cards eligible, looking at all is quicker than throwing darts until one is hit. */
enum { THIN_DECK = 10 };

typedef struct {
    Game *game;
    const Deck *deck;
    uint64_t key;
    GameEnd failure; /* of the card last weighed, if `failed` */
    bool failed;
    /* What look_through found. */
    int32_t eligible_count;
    double total;
    bool looked, any_failed;
} Draw;

/* Darts count up from the draw's key, so its other uses start from somewhere else. */
static uint64_t side_key(const Draw *draw, KeyPurpose purpose, uint64_t n) {
    return key_for(~draw->key, purpose, n);
}

static bool could_be_drawn(const Draw *draw, int32_t card) {
    return draw->game->ready_at[card] <= draw->game->state.turn &&
           card_clauses_hold(draw->game, &draw->deck->cards[card]);
}

static uint64_t routine_key(const Draw *draw, int32_t card, KeyPurpose purpose) {
    return key_for(draw->key ^ draw->game->program->scripts[card - 1].name_hash, purpose, 0);
}

static ALWAYS_INLINE bool evaluate(Draw *draw, int32_t card, int32_t routine, KeyPurpose purpose) {
    if (machine_call(draw->game, routine, routine_key(draw, card, purpose), &draw->failure))
        return true;
    draw->failed = true;
    draw->failure.script = card - 1;
    return false;
}

/* The weight of a card whose clauses hold. One whose rules go wrong keeps its full weight and
 * faults when it is drawn, so that the odds of the fault do not depend on where darts land. */
static ALWAYS_INLINE double weigh(Draw *draw, int32_t card) {
    const CardRule *rule = &draw->deck->rules[card];
    draw->failed = false;
    if (rule->condition != NO_ROUTINE) {
        if (!evaluate(draw, card, rule->condition, KEY_CONDITION)) return rule->weight;
        if (!value_is_true(draw->game->verdict)) return 0;
    }
    if (rule->weigh == NO_ROUTINE || !evaluate(draw, card, rule->weigh, KEY_WEIGHT))
        return rule->weight;
    return draw->game->verdict.number;
}

static int32_t fail(Draw *draw) {
    draw->game->state.over = true;
    draw->game->state.end = draw->failure;
    return 0;
}

/* Returns their total weight. Trouble in any of them ends the game at once. */
static double weigh_watched(Draw *draw) {
    double total = 0;
    for (int32_t i = 0; i < draw->deck->watched_count; i++) {
        int32_t card = draw->deck->watched[i];
        double weight = 0;
        if (could_be_drawn(draw, card)) weight = weigh(draw, card);
        if (draw->failed) return fail(draw);
        draw->game->weights[card] = weight;
        total += weight;
    }
    return total;
}

/* Picks by `weights` among `count` cards. */
static int32_t pick(Draw *draw, const int32_t *cards, int32_t count, double total) {
    double left = bits_to_fraction(side_key(draw, KEY_PICK, 0)) * total;
    int32_t picked = 0;
    for (int32_t i = 0; i < count && left >= 0; i++) {
        int32_t card = cards[i];
        if (draw->game->weights[card] <= 0) continue;
        picked = card;
        left -= draw->game->weights[card];
    }
    return picked;
}

/* Weighs the cards in one word of a packet, and sets aside those that are not eligible. */
static ALWAYS_INLINE void look_at(Draw *draw, int32_t packet_number, int word, uint64_t cards) {
    Game *game = draw->game;
    const Deck *deck = draw->deck;
    const Packet *packet = &deck->packets[packet_number];
    SetAside *aside = &game->set_aside[packet_number];
    const int32_t *order = deck->order + packet_number * CARDS_IN_A_PACKET + word * 64;
    for (; cards; cards &= cards - 1) {
        int32_t card = order[__builtin_ctzll(cards)], ready_at = game->ready_at[card];
        uint64_t bit = cards & (0 - cards);
        if (ready_at > game->state.turn) {
            aside->cooling[word] |= bit;
            aside->waking[(uint32_t)ready_at % WAKING_TURNS][word] |= ready_at < NEVER ? bit : 0;
            continue;
        }
        if (packet->unsieved[word] & bit && !card_clauses_hold(game, &deck->cards[card])) {
            aside->failing[word] |= packet->clauses_followed[word] & bit;
            continue;
        }
        double weight = deck->rules[card].watched ? game->weights[card] : weigh(draw, card);
        draw->any_failed |= draw->failed;
        if (weight > 0) {
            game->eligible[draw->eligible_count++] = card;
            game->weights[card] = weight;
            draw->total += weight;
        } else if (!draw->failed) {
            aside->failing[word] |= packet->routines_followed[word] & bit;
        }
    }
}

/* Lists the cards that weigh anything, in the deck's order. The watched ones have been weighed. */
static void look_through(Draw *draw) {
    const Deck *deck = draw->deck;
    Game *game = draw->game;
    draw->looked = true;
    eligible_update(game);
    SieveReading *readings = game->sieve_readings;
    for (int32_t i = 0; i < deck->packet_count; readings += deck->packets[i++].sieve_count) {
        const SetAside *aside = &game->set_aside[i];
        CardSet cards =
            eligible_sift(game, &deck->packets[i], readings) & ~(aside->cooling | aside->failing);
        for (int word = 0; word < CARD_SET_WORDS; word++) look_at(draw, i, word, cards[word]);
    }
    game->state.deck_is_thin = draw->eligible_count <= THIN_DECK && !deck->counts_reads &&
                               game->program->engine == ENGINE_FAST;
}

/* After look_through. */
static int32_t pick_eligible(Draw *draw) {
    const int32_t *cards = draw->game->eligible;
    int32_t count = draw->eligible_count;
    int32_t card = count > 1 ? pick(draw, cards, count, draw->total) : count ? *cards : 0;
    if (!card || !draw->any_failed) return card;
    weigh(draw, card);
    return draw->failed ? fail(draw) : card;
}

/* A random number makes three darts. */
static inline uint32_t place_of(const Deck *deck, uint64_t key, uint32_t dart) {
    return (uint32_t)deck_place(stir(key + dart / 3 * GOLDEN) >> dart % 3 * DART_BITS,
                                deck->reciprocal);
}

/* A card's last ticket may be only partly covered by its weight. */
static bool ticket_wins(Draw *draw, uint32_t dart) {
    const Deck *deck = draw->deck;
    uint32_t place = place_of(deck, draw->key, dart);
    int32_t card = (int32_t)deck->tickets[place];
    double weight =
        draw->looked && !draw->any_failed ? draw->game->weights[card] : weigh(draw, card);
    double covered = weight / deck->unit - deck->ticket_numbers[place];
    if (covered >= 1 || covered <= 0) return covered > 0;
    return bits_to_fraction(side_key(draw, KEY_PART_TICKET, dart)) < covered;
}

/* Throws the handful that has this number, and returns a bit for each dart that hit a scene which
 * is ready. Darts miss at random, so they are sifted without branches. */
__attribute__((always_inline)) static inline uint32_t throw_handful(const Game *game,
                                                                    const Deck *deck, uint64_t key,
                                                                    uint32_t handful,
                                                                    uint32_t *landed) {
    const int32_t *ready_at = game->ready_at;
    const Card *cards = deck->cards;
    const Deck table = {.tickets = deck->tickets, .reciprocal = deck->reciprocal};
    uint32_t hits = 0, later = (uint32_t)game->state.turn + 1;
    key += handful * (DARTS_AT_ONCE / 3 * GOLDEN);
#pragma GCC unroll 12
    for (uint32_t i = DARTS_AT_ONCE; i-- > 0;) {
        uint32_t card = landed[i] = table.tickets[place_of(&table, key, i)];
        __builtin_prefetch(&cards[card]);
        hits += hits + ((uint32_t)ready_at[card] < later);
    }
    return hits;
}

/* After look_through: the first dart from `dart` on that hits an eligible scene, or `end`. That is a
 * multiple of three. */
static uint32_t first_hit(const Draw *draw, uint32_t dart, uint32_t end) {
    const Deck *deck = draw->deck;
    const double *weights = draw->game->weights;
    for (; dart % 3; dart++)
        if (value_number(weights[deck->tickets[place_of(deck, draw->key, dart)]]).bits) return dart;
    for (uint64_t key = draw->key + dart / 3 * GOLDEN; dart < end; dart += 3, key += GOLDEN) {
        uint64_t bits = stir(key);
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t card = deck->tickets[deck_place(bits >> i * DART_BITS, deck->reciprocal)];
            if (value_number(weights[card]).bits) return dart + i;
        }
    }
    return end;
}

/* The watched cards lie beside the table. Returns how many of a handful come before one lands
 * there. */
static uint32_t darts_on_table(const Draw *draw, uint32_t first, double watched) {
    double all = watched + draw->deck->unit * (1 << DART_BITS) / draw->deck->width;
    uint32_t dart = first;
    while (dart < first + DARTS_AT_ONCE &&
           bits_to_fraction(side_key(draw, KEY_WATCHED, dart)) * all >= watched)
        dart++;
    return dart - first;
}

/* After look_through, where no watched card weighs anything. */
static int32_t draw_among_few(Draw *draw, uint32_t dart) {
    const Deck *deck = draw->deck;
    uint32_t end = deck->most_handfuls * DARTS_AT_ONCE;
    for (; (dart = first_hit(draw, dart, end)) < end; dart++)
        if (ticket_wins(draw, dart))
            return draw->failed ? fail(draw) : (int32_t)deck->tickets[place_of(deck, draw->key, dart)];
    return pick_eligible(draw);
}

/* The whole of a draw, from the first handful that has not already missed. */
static int32_t draw_from(Draw *draw, uint32_t handful) {
    Game *game = draw->game;
    const Deck *deck = draw->deck;
    double watched = weigh_watched(draw);
    if (game->state.over) return 0;
    if (game->state.deck_is_thin) look_through(draw);
    /* Darts could come to nothing else. */
    if (draw->looked && draw->eligible_count <= 1) return pick_eligible(draw);
    if (draw->looked && !(watched > 0)) return draw_among_few(draw, handful * DARTS_AT_ONCE);
    for (; handful < deck->most_handfuls; handful++) {
        uint32_t first = handful * DARTS_AT_ONCE, landed[DARTS_AT_ONCE];
        uint32_t thrown = watched > 0 ? darts_on_table(draw, first, watched) : DARTS_AT_ONCE;
        uint32_t hits = throw_handful(game, deck, draw->key, handful, landed);
        for (hits &= (1U << thrown) - 1; hits; hits &= hits - 1) {
            uint32_t dart = (uint32_t)__builtin_ctz(hits);
            if (card_clauses_hold(game, &deck->cards[landed[dart]]) &&
                ticket_wins(draw, first + dart))
                return draw->failed ? fail(draw) : (int32_t)landed[dart];
        }
        if (thrown < DARTS_AT_ONCE) return pick(draw, deck->watched, deck->watched_count, watched);
    }
    if (!draw->looked) look_through(draw);
    return pick_eligible(draw);
}

__attribute__((noinline)) static int32_t draw_carefully(Game *game, uint64_t key,
                                                        uint32_t handful) {
    Draw draw = {.game = game, .deck = &game->program->deck, .key = key};
    SavedDice saved = machine_save_dice(game);
    int32_t card = draw_from(&draw, handful);
    machine_restore_dice(game, saved);
    for (int32_t i = 0; i < draw.eligible_count; i++) game->weights[game->eligible[i]] = 0;
    return card;
}

/* The same draw, for as long as no card needs more than its clauses. */
static inline int32_t draw_quickly(Game *game, const Deck *deck, uint64_t key) {
    uint32_t handful = 0;
    for (; handful < deck->most_handfuls; handful++) {
        uint32_t landed[DARTS_AT_ONCE];
        for (uint32_t hits = throw_handful(game, deck, key, handful, landed); hits;
             hits &= hits - 1) {
            uint32_t card = landed[__builtin_ctz(hits)];
            if (!card_clauses_hold(game, &deck->cards[card])) continue;
            return deck->cards[card].settled ? (int32_t)card : draw_carefully(game, key, handful);
        }
    }
    return draw_carefully(game, key, handful);
}

static uint64_t draw_key(const Game *game, int32_t number) {
    return key_for(game->state.turn_key, KEY_DRAW, (uint64_t)number);
}

void deck_rehearse(Game *game, int32_t number, int32_t script, int32_t routine,
                   KeyPurpose purpose) {
    Draw draw = {.game = game, .key = draw_key(game, number)};
    Value unused;
    machine_evaluate(game, routine, routine_key(&draw, script + 1, purpose), &unused, NULL);
}

int32_t deck_draw(Game *game, int32_t number) {
    const Deck *deck = &game->program->deck;
    uint64_t key = draw_key(game, number);
    int32_t card = deck->watched_count || game->state.deck_is_thin ? draw_carefully(game, key, 0)
                                                                   : draw_quickly(game, deck, key);
    if (card) game->ready_at[card] = game->state.turn + deck->rules[card].cooldown;
    return card - 1;
}
