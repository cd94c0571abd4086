/* Darts are thrown at the table of tickets until one hits an eligible scene, which picks in exact
 * proportion to weight. After too many misses every card is looked at, which does the same. A
 * card's dice are keyed by the draw and its name, so it answers alike however often it is asked. */
#include "sim/deck.h"

#include "sim/machine.h"

typedef struct {
    Game *game;
    const Deck *deck;
    uint64_t key;
    Stream stream;
    GameEnd failure; /* of the card last weighed, if `failed` */
    bool failed;
} Draw;

static inline unsigned clauses_hold(const Game *game, const Card *card) {
    unsigned holds = 1;
#pragma GCC unroll 3
    for (int i = 0; i < CARD_CLAUSES; i++)
        holds &= value_rank(game->slots[card->slot[i]]) - card->low[i] <= card->span[i];
    return holds;
}

static bool could_be_drawn(const Draw *draw, int32_t card) {
    return draw->game->ready_at[card] <= draw->game->state.turn &&
           clauses_hold(draw->game, &draw->deck->cards[card]);
}

static bool evaluate(Draw *draw, int32_t index, int32_t routine, KeyPurpose purpose, Value *value) {
    int32_t script = draw->deck->cards[index].script;
    uint64_t key = key_for(draw->key ^ draw->game->program->scripts[script].name_hash, purpose, 0);
    draw->failed = !machine_evaluate(draw->game, routine, key, value, &draw->failure);
    if (draw->failed) draw->failure.script = script;
    return !draw->failed;
}

/* The weight of a card whose clauses hold. One whose rules go wrong keeps its full weight and
 * faults when it is drawn, so that the odds of the fault do not depend on where darts land. */
static double weigh(Draw *draw, int32_t index) {
    const CardRule *rule = &draw->deck->rules[index];
    Value value;
    draw->failed = false;
    if (rule->condition != NO_ROUTINE) {
        if (!evaluate(draw, index, rule->condition, KEY_CONDITION, &value)) return rule->weight;
        if (!value_is_true(value)) return 0;
    }
    if (rule->weigh == NO_ROUTINE) return rule->weight;
    return evaluate(draw, index, rule->weigh, KEY_WEIGHT, &value) ? value.number : rule->weight;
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

/* Picks by `weights` among `count` cards: those listed, or with no list the first ones. */
static int32_t pick(Draw *draw, const int32_t *cards, int32_t count, double total) {
    double left = pcg_fraction(&draw->stream) * total;
    int32_t picked = 0;
    for (int32_t i = 0; i < count && left >= 0; i++) {
        int32_t card = cards ? cards[i] : i;
        if (draw->game->weights[card] <= 0) continue;
        picked = card;
        left -= draw->game->weights[card];
    }
    return picked;
}

static int32_t look_through(Draw *draw) {
    const Deck *deck = draw->deck;
    double *weights = draw->game->weights, total = 0;
    bool any_failed = false;
    draw->stream = key_for(draw->key, KEY_DRAW, 0);
    for (int32_t card = 0; card < deck->card_count; card++) {
        if (!deck->rules[card].watched) {
            weights[card] = could_be_drawn(draw, card) ? weigh(draw, card) : 0;
            any_failed |= draw->failed;
        }
        total += weights[card];
    }
    int32_t card = total > 0 ? pick(draw, NULL, deck->card_count, total) : 0;
    if (!card || !any_failed) return card;
    weigh(draw, card);
    return draw->failed ? fail(draw) : card;
}

/* A card's last ticket may be only partly covered by its weight. */
static bool ticket_wins(Draw *draw, uint32_t place, int32_t dart) {
    const Deck *deck = draw->deck;
    double weight = weigh(draw, (int32_t)(deck->tickets[place] / 2));
    double covered = weight / deck->unit - deck->ticket_numbers[place];
    if (covered >= 1 || covered <= 0) return covered > 0;
    return bits_to_fraction(key_for(draw->key, KEY_PART_TICKET, (uint64_t)dart)) < covered;
}

/* Throws a handful, and returns a bit for each that hit a scene which is ready. Most miss, and at
 * random, so they are sifted without branches. One random number makes two darts if it can. */
static inline uint32_t throw_handful(Draw *draw, uint32_t places[DARTS_AT_ONCE]) {
    const Deck *deck = draw->deck;
    const int32_t *ready_at = draw->game->ready_at, turn = draw->game->state.turn;
    int shift = 32 - deck->table_bits;
    Stream stream = draw->stream;
    uint32_t hits = 0, bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < DARTS_AT_ONCE; i++) {
        bits = i % 2 && shift >= 16 ? bits << 16 : pcg_next(&stream);
        places[i] = bits >> shift;
        hits |= (uint32_t)(ready_at[deck->tickets[places[i]] / 2] <= turn) << i;
    }
    draw->stream = stream;
    return hits;
}

/* The watched cards lie beside the table. Returns a bit for each dart that lands there instead. */
static uint32_t darts_astray(const Draw *draw, int32_t first, double watched) {
    double all = watched + draw->deck->unit * (1 << draw->deck->table_bits);
    uint32_t astray = 0;
    for (int32_t i = 0; i < DARTS_AT_ONCE; i++) {
        double where =
            bits_to_fraction(key_for(draw->key, KEY_WATCHED, (uint64_t)first + (uint64_t)i));
        astray |= (uint32_t)(where * all < watched) << i;
    }
    return astray;
}

static int32_t throw_darts(Draw *draw, double watched) {
    const Deck *deck = draw->deck;
    for (int32_t first = 0; first < deck->most_darts; first += DARTS_AT_ONCE) {
        uint32_t places[DARTS_AT_ONCE];
        uint32_t astray = watched > 0 ? darts_astray(draw, first, watched) : 0;
        uint32_t before_astray = (astray - 1) & ~astray;
        for (uint32_t hits = throw_handful(draw, places) & before_astray; hits; hits &= hits - 1) {
            int dart = __builtin_ctz(hits);
            uint32_t ticket = deck->tickets[places[dart]];
            int32_t card = (int32_t)(ticket / 2);
            if (!clauses_hold(draw->game, &deck->cards[card])) continue;
            if (!(ticket & TICKET_UNSURE)) return card;
            if (ticket_wins(draw, places[dart], first + dart))
                return draw->failed ? fail(draw) : card;
        }
        if (astray) return pick(draw, deck->watched, deck->watched_count, watched);
    }
    return look_through(draw);
}

int32_t deck_draw(Game *game, int32_t number) {
    const Deck *deck = &game->program->deck;
    Draw draw;
    draw.game = game;
    draw.deck = deck;
    draw.key = draw.stream = key_for(game->state.turn_key, KEY_DRAW, (uint64_t)number);
    draw.failed = false;
    double watched = weigh_watched(&draw);
    int32_t card = game->state.over ? 0 : throw_darts(&draw, watched);
    if (!card) return -1;
    game->ready_at[card] = game->state.turn + deck->rules[card].cooldown;
    return deck->cards[card].script;
}
