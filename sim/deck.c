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

static inline unsigned clauses_hold(const Game *game, const Deck *deck, uint32_t index) {
    const Card *card = &deck->cards[index];
    unsigned holds = game->ready_at[index] <= game->state.turn;
#pragma GCC unroll 3
    for (int i = 0; i < CARD_CLAUSES; i++)
        holds &= value_rank(game->slots[card->slot[i]]) - card->low[i] <= card->span[i];
    return holds;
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
        if (clauses_hold(draw->game, draw->deck, (uint32_t)card)) weight = weigh(draw, card);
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
            weights[card] = clauses_hold(draw->game, deck, (uint32_t)card) ? weigh(draw, card) : 0;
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
    double weight = weigh(draw, (int32_t)(deck->tickets[place] & ~TICKET_UNSURE));
    double covered = weight / deck->unit - deck->ticket_numbers[place];
    if (covered >= 1 || covered <= 0) return covered > 0;
    return bits_to_fraction(key_for(draw->key, KEY_PART_TICKET, (uint64_t)dart)) < covered;
}

static int32_t throw_darts(Draw *draw, double watched) {
    const Deck *deck = draw->deck;
    int shift = 32 - deck->table_bits;
    double all = watched + deck->unit * (1 << deck->table_bits);
    for (int32_t dart = 0; dart < deck->most_darts; dart++) {
        if (watched > 0 && pcg_fraction(&draw->stream) * all < watched)
            return pick(draw, deck->watched, deck->watched_count, watched);
        uint32_t place = pcg_next(&draw->stream) >> shift, ticket = deck->tickets[place];
        if (!clauses_hold(draw->game, deck, ticket & ~TICKET_UNSURE)) continue;
        if (!(ticket & TICKET_UNSURE)) return (int32_t)ticket;
        if (ticket_wins(draw, place, dart))
            return draw->failed ? fail(draw) : (int32_t)(ticket & ~TICKET_UNSURE);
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
