/* Draws a scene in proportion to its weight, by rejection sampling. Each scene owns places
 * (tickets) in a hash table, and we probe places at random until one holds an eligible scene.
 * Tickets are placed by the scene's name, so adding a scene leaves most other draws unchanged,
 * which paired comparison relies on. After too many misses we list every eligible card and pick
 * among those, which has the same odds. */
#include "sim/vm/deck.h"

#include "sim/vm/deck_survey.h"
#include "sim/vm/eligible.h"
#include "sim/vm/machine.h"

/* With this few cards eligible, listing them all is quicker than probing until one is hit. */
enum { THIN_DECK = 10 };

/* Most probes of a thin deck miss, so this many are made before any is looked at. */
enum { MANY_PROBES = 18 };

typedef struct {
    Game *game;
    const Deck *deck;
    uint64_t key;
    GameEnd *failure; /* of the card last weighed, if `failed` */
    bool failed;
    bool looked; /* at every card, so that the game's `open` is up to date */
    bool any_failed;
    int32_t open_count;
} Draw;

/* Probes count up from the draw's key, so the key's other uses start from its complement. */
static uint64_t side_key(const Draw *draw, KeyPurpose purpose, uint64_t n) {
    return key_for(~draw->key, purpose, n);
}

static bool could_be_drawn(const Draw *draw, int32_t card) {
    return draw->game->ready_at[card] <= draw->game->state.turn &&
           card_clauses_hold(draw->game, &draw->deck->cards[card]);
}

static ALWAYS_INLINE bool evaluate(Draw *draw, int32_t card, int32_t routine, KeyPurpose purpose) {
    if (machine_call(draw->game, routine, card_key(draw->game, draw->key, card, purpose),
                     draw->failure))
        return true;
    draw->failed = true;
    draw->failure->script = card - 1;
    return false;
}

/* The weight of a card whose clauses hold, or after a look, of an open card. One whose rules go
 * wrong keeps its full weight and faults when it is drawn, so that the odds of the fault do not
 * depend on where probes land. */
static ALWAYS_INLINE double weigh(Draw *draw, int32_t card) {
    const CardRule *rule = &draw->deck->rules[card];
    draw->failed = false;
    if (rule->condition != NO_ROUTINE && (!draw->looked || draw->any_failed)) {
        if (!evaluate(draw, card, rule->condition, KEY_CONDITION)) return rule->weight;
        if (!value_is_true(draw->game->verdict)) return 0;
    }
    if (rule->weigh == NO_ROUTINE || !evaluate(draw, card, rule->weigh, KEY_WEIGHT))
        return rule->weight;
    return draw->game->verdict.number;
}

static int32_t fail(Draw *draw) {
    draw->game->state.over = true;
    draw->game->state.end = *draw->failure;
    return 0;
}

/* Weighs the watched cards and returns their total. A fault in any of them ends the game at once.
 */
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
static ALWAYS_INLINE int32_t pick(Draw *draw, const int32_t *cards, int32_t count, double total) {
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

static ALWAYS_INLINE void look_through(Draw *draw) {
    Game *game = draw->game;
    draw->looked = true;
    draw->open_count = eligible_update(game, draw->key, &draw->any_failed);
    game->state.deck_is_thin = draw->open_count <= THIN_DECK && !draw->deck->counts_reads &&
                               game->program->engine == ENGINE_FAST;
}

/* Picks among the open cards by their weights. The watched ones have been weighed. */
static int32_t pick_open(Draw *draw) {
    Game *game = draw->game;
    const Deck *deck = draw->deck;
    int32_t count = 0;
    double total = 0;
    bool any_failed = false;
    for (int32_t first = 0; count < draw->open_count; first += 64) {
        for (uint64_t left = game->open[first / 64]; left; left &= left - 1) {
            int32_t card = game->eligible[count++] = deck->order[first + __builtin_ctzll(left)];
            if (!deck->rules[card].watched) game->weights[card] = weigh(draw, card);
            any_failed |= draw->failed;
            total += game->weights[card];
        }
    }
    int32_t card = pick(draw, game->eligible, count, total);
    if (!card || !any_failed) return card;
    weigh(draw, card);
    return draw->failed ? fail(draw) : card;
}

/* One 64-bit random number gives three probes. */
static inline uint32_t place_of(const Deck *deck, uint64_t key, uint32_t probe) {
    return (uint32_t)deck_place(stir(key + probe / 3 * GOLDEN) >> probe % 3 * PROBE_BITS,
                                deck->reciprocal);
}

/* A card's last ticket may be only partly covered by its weight. */
static bool ticket_wins(Draw *draw, uint32_t probe, uint32_t place) {
    const Deck *deck = draw->deck;
    double covered =
        weigh(draw, (int32_t)deck->tickets[place]) / deck->unit - deck->ticket_notes[place].number;
    if (covered >= 1 || covered <= 0) return covered > 0;
    return bits_to_fraction(side_key(draw, KEY_PART_TICKET, probe)) < covered;
}

/* Makes one batch of probes, and returns a bit for each that hit a scene which is not cooling down.
 * Misses cannot be predicted, so this takes no branches. */
__attribute__((always_inline)) static inline uint32_t
probe_batch(const Game *game, const Deck *deck, uint64_t key, uint32_t batch, uint32_t *landed) {
    const int32_t *ready_at = game->ready_at;
    const Card *cards = deck->cards;
    const Deck table = {.tickets = deck->tickets, .reciprocal = deck->reciprocal};
    uint32_t hits = 0, later = (uint32_t)game->state.turn + 1;
    key += batch * (PROBES_AT_ONCE / 3 * GOLDEN);
#pragma GCC unroll 12
    for (uint32_t i = PROBES_AT_ONCE; i-- > 0;) {
        uint32_t card = landed[i] = table.tickets[place_of(&table, key, i)];
        __builtin_prefetch(&cards[card]);
        hits += hits + ((uint32_t)ready_at[card] < later);
    }
    return hits;
}

/* After look_through: makes MANY_PROBES probes from `first` on, which is a multiple of three, and
 * returns a bit for each that hit an eligible scene. In a deck that `is_small`, one word has every
 * position. */
static ALWAYS_INLINE uint32_t probe_open(const Draw *draw, uint32_t first, uint32_t *places,
                                         bool is_small) {
    const TicketNote *notes = draw->deck->ticket_notes;
    const uint64_t *open = draw->game->open;
    const Deck table = {.reciprocal = draw->deck->reciprocal};
    uint64_t key = draw->key + first / 3 * GOLDEN;
    uint64_t only_word = open[0];
    uint32_t hits = 0;
#pragma GCC unroll 32
    for (uint32_t i = MANY_PROBES; i-- > 0;) {
        places[i] = place_of(&table, key, i);
        uint32_t position = (uint32_t)notes[places[i]].position;
        hits +=
            hits + (uint32_t)((is_small ? only_word : open[position / 64]) >> position % 64 & 1);
    }
    return hits;
}

/* The watched cards have no tickets; a probe goes to them in proportion to their total weight.
 * Returns how many probes of a batch come before the first that does. */
static uint32_t probes_on_table(const Draw *draw, uint32_t first, double watched) {
    double all = watched + draw->deck->unit * (1 << PROBE_BITS) / draw->deck->width;
    uint32_t probe = first;
    while (probe < first + PROBES_AT_ONCE &&
           bits_to_fraction(side_key(draw, KEY_WATCHED, probe)) * all >= watched)
        probe++;
    return probe - first;
}

/* After look_through, where no watched card weighs anything. */
WITH_VECTORS static int32_t draw_among_few(Draw *draw, uint32_t first) {
    const Deck *deck = draw->deck;
    for (uint32_t end = deck->most_handfuls * PROBES_AT_ONCE; first < end; first += MANY_PROBES) {
        uint32_t places[MANY_PROBES];
        uint32_t hits = deck->size < 64 ? probe_open(draw, first, places, true)
                                        : probe_open(draw, first, places, false);
        hits &= ((1U << MIN(end - first, MANY_PROBES)) - 1);
        for (; hits; hits &= hits - 1) {
            uint32_t probe = first + (uint32_t)__builtin_ctz(hits);
            uint32_t place = places[probe - first];
            if (deck->ticket_notes[place].is_whole && !draw->any_failed)
                return (int32_t)deck->tickets[place];
            if (ticket_wins(draw, probe, place))
                return draw->failed ? fail(draw) : (int32_t)deck->tickets[place];
        }
    }
    return pick_open(draw);
}

/* The whole of a draw, from the first batch that has not already missed. */
static int32_t draw_from(Draw *draw, uint32_t batch) {
    Game *game = draw->game;
    const Deck *deck = draw->deck;
    double watched = deck->watched_count ? weigh_watched(draw) : 0;
    if (game->state.over) return 0;
    if (game->state.deck_is_thin) look_through(draw);
    /* With at most one eligible card, probing could give no other answer. */
    if (draw->looked && draw->open_count <= 1) return draw->open_count ? pick_open(draw) : 0;
    if (draw->looked && !(watched > 0)) return draw_among_few(draw, batch * PROBES_AT_ONCE);
    for (; batch < deck->most_handfuls; batch++) {
        uint32_t first = batch * PROBES_AT_ONCE, landed[PROBES_AT_ONCE];
        uint32_t probes = watched > 0 ? probes_on_table(draw, first, watched) : PROBES_AT_ONCE;
        uint32_t hits = probe_batch(game, deck, draw->key, batch, landed);
        for (hits &= (1U << probes) - 1; hits; hits &= hits - 1) {
            uint32_t probe = (uint32_t)__builtin_ctz(hits);
            if ((draw->looked ? eligible_has(game, (int32_t)landed[probe])
                              : card_clauses_hold(game, &deck->cards[landed[probe]])) &&
                ticket_wins(draw, first + probe, place_of(deck, draw->key, first + probe)))
                return draw->failed ? fail(draw) : (int32_t)landed[probe];
        }
        if (probes < PROBES_AT_ONCE) return pick(draw, deck->watched, deck->watched_count, watched);
    }
    if (!draw->looked) look_through(draw);
    return pick_open(draw);
}

__attribute__((noinline)) static int32_t draw_carefully(Game *game, uint64_t key, uint32_t batch) {
    GameEnd failure; /* It is large and seldom needed, so it is not cleared. */
    Draw draw = {game, &game->program->deck, key, &failure, .failed = false};
    SavedDice saved = machine_save_dice(game);
    int32_t card = draw_from(&draw, batch);
    machine_restore_dice(game, saved);
    return card;
}

/* The same draw, for as long as no card needs more than its clauses. */
static inline int32_t draw_quickly(Game *game, const Deck *deck, uint64_t key) {
    uint32_t batch = 0;
    for (; batch < deck->most_handfuls; batch++) {
        uint32_t landed[PROBES_AT_ONCE];
        for (uint32_t hits = probe_batch(game, deck, key, batch, landed); hits; hits &= hits - 1) {
            uint32_t card = landed[__builtin_ctz(hits)];
            if (!card_clauses_hold(game, &deck->cards[card])) continue;
            return deck->cards[card].settled ? (int32_t)card : draw_carefully(game, key, batch);
        }
    }
    return draw_carefully(game, key, batch);
}

static uint64_t draw_key(const Game *game, int32_t number) {
    return key_for(game->state.turn_key, KEY_DRAW, (uint64_t)number);
}

void deck_rehearse(Game *game, int32_t number, int32_t script, int32_t routine,
                   KeyPurpose purpose) {
    Value unused;
    machine_evaluate(game, routine, card_key(game, draw_key(game, number), script + 1, purpose),
                     &unused, NULL);
}

int32_t deck_draw(Game *game, int32_t number) {
    const Deck *deck = &game->program->deck;
    uint64_t key = draw_key(game, number);
    int32_t card = deck->watched_count || game->state.deck_is_thin ? draw_carefully(game, key, 0)
                                                                   : draw_quickly(game, deck, key);
    if (UNLIKELY(game->deck_survey)) deck_survey_draw(game, key, card);
    if (!card) return -1;
    game->ready_at[card] = game->state.turn + game->state.cooldown + deck->rules[card].cooldown;
    /* While probing does all the work, it is cheaper to rebuild the eligible set if it is needed
     * again. */
    if (game->state.deck_is_thin && game->cards_known_at >= 0)
        eligible_cool(game, card);
    else
        eligible_forget(game);
    return card - 1;
}
