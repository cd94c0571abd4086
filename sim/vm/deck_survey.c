/* Surveys a draw by testing the cards, with the dice that the draw itself gave them. Which cards
 * are eligible cannot be predicted, so their clauses are tested without branches. */
#include "sim/vm/deck_survey.h"

#include "sim/vm/eligible.h"

struct DeckSurvey {
    DeckTally tally;
    /* Stand in for the game's counters, since a condition counts the assumptions that it reads. */
    Counter *spare_counts;
    /* The first `plain_count` cards need only their clauses, and the rest have routines. Cards
     * that weigh nothing are left out. */
    int32_t *cards, plain_count, card_count;
    int32_t *candidates; /* room for the cards whose routines must be run */
    int group;
    int32_t last_span; /* of this game's latest draw, or -1 */
};

static bool has_routines(const CardRule *rule) {
    return rule->condition != NO_ROUTINE || rule->weigh != NO_ROUTINE;
}

static void sort_cards(DeckSurvey *survey, const Deck *deck) {
    survey->cards = g_new(int32_t, (gsize)deck->size + 1);
    survey->candidates = g_new(int32_t, (gsize)deck->size + 1);
    for (int32_t i = 0; i < deck->size; i++) {
        const CardRule *rule = &deck->rules[deck->order[i]];
        if (!has_routines(rule) && rule->weight > 0)
            survey->cards[survey->plain_count++] = deck->order[i];
    }
    survey->card_count = survey->plain_count;
    for (int32_t i = 0; i < deck->size; i++)
        if (has_routines(&deck->rules[deck->order[i]]))
            survey->cards[survey->card_count++] = deck->order[i];
}

DeckSurvey *deck_survey_new(const Program *program) {
    DeckSurvey *survey = g_new0(DeckSurvey, 1);
    deck_tally_init(&survey->tally, program->catalog);
    survey->spare_counts = g_new0(Counter, (gsize)program->catalog->counter_count + 1);
    for (int32_t i = 0; i < program->catalog->counter_count; i++)
        survey->spare_counts[i].last = COUNTER_SETTLED;
    sort_cards(survey, &program->deck);
    return survey;
}

void deck_survey_finish(DeckSurvey *survey, DeckTally *all) {
    deck_tally_merge(all, &survey->tally);
    deck_tally_clear(&survey->tally);
    g_free(survey->spare_counts);
    g_free(survey->cards);
    g_free(survey->candidates);
    g_free(survey);
}

void deck_survey_begin_game(DeckSurvey *survey, Game *game, int64_t player) {
    bool is_sampled = survey->tally.spans && deck_tally_samples(game->program->deck.size, player);
    game->deck_survey = is_sampled ? survey : NULL;
    survey->group = (int)(player % TALLY_GROUPS);
    survey->last_span = -1;
}

/* Whether the card is ready and its clauses hold. */
static ALWAYS_INLINE bool is_candidate(const Game *game, int32_t card) {
    return (int)(game->ready_at[card] <= game->state.turn) &
           (int)card_clauses_hold(game, &game->program->deck.cards[card]);
}

/* A card whose rules go wrong can be drawn, and faults then. */
static bool routines_allow(Game *game, uint64_t key, int32_t card) {
    const CardRule *rule = &game->program->deck.rules[card];
    if (rule->condition != NO_ROUTINE) {
        if (!machine_call(game, rule->condition, card_key(game, key, card, KEY_CONDITION), NULL))
            return rule->weight > 0;
        if (!value_is_true(game->verdict)) return false;
    }
    if (rule->weigh == NO_ROUTINE ||
        !machine_call(game, rule->weigh, card_key(game, key, card, KEY_WEIGHT), NULL))
        return rule->weight > 0;
    return game->verdict.number > 0;
}

/* Returns how many plain cards are eligible, and lists the `candidates` among the others. */
static uint64_t test_clauses(const Game *game, const DeckSurvey *survey, int32_t *count) {
    uint64_t eligible = 0;
    int32_t listed = 0;
    for (int32_t i = 0; i < survey->plain_count; i++)
        eligible += is_candidate(game, survey->cards[i]);
    for (int32_t i = survey->plain_count; i < survey->card_count; i++) {
        survey->candidates[listed] = survey->cards[i];
        listed += is_candidate(game, survey->cards[i]);
    }
    *count = listed;
    return eligible;
}

static uint64_t count_eligible(Game *game, uint64_t key) {
    const DeckSurvey *survey = game->deck_survey;
    int32_t count;
    uint64_t eligible = test_clauses(game, survey, &count);
    SavedDice saved = machine_save_dice(game);
    Counter *counts = game->counters.counts;
    game->counters.counts = survey->spare_counts;
    for (int32_t i = 0; i < count; i++)
        eligible += routines_allow(game, key, survey->candidates[i]);
    game->counters.counts = counts;
    machine_restore_dice(game, saved);
    return eligible;
}

static void add_draw(DeckSurvey *survey, int32_t span, bool is_first, uint64_t eligible) {
    uint64_t *const *counts = survey->tally.counts;
    int32_t cell = deck_tally_cell(&survey->tally, survey->group, span);
    counts[DECK_GAMES][cell] += is_first;
    counts[DECK_DRAWS][cell]++;
    counts[DECK_ELIGIBLE][cell] += eligible;
    counts[DECK_EMPTY][cell] += eligible == 0;
    counts[DECK_FORCED][cell] += eligible == 1;
}

void deck_survey_draw(Game *game, uint64_t key, int32_t drawn) {
    if (game->state.over) return;
    DeckSurvey *survey = game->deck_survey;
    DeckTally *tally = &survey->tally;
    uint64_t eligible = drawn ? count_eligible(game, key) : 0;
    int32_t time = game->state.turn / MAX(game->program->catalog->seasons, 1);
    int32_t span = MIN(time / tally->span_length, tally->spans - 1);
    add_draw(survey, span, span != survey->last_span, eligible);
    add_draw(survey, tally->spans, survey->last_span < 0, eligible);
    survey->last_span = span;
    if (!drawn) return;
    tally->dealt[drawn - 1]++;
    tally->dealt_alone[drawn - 1] += eligible == 1;
}
