/* Surveys a draw by testing every card in turn, with the dice that the draw itself gave it. */
#include "sim/vm/deck_survey.h"

#include "sim/vm/eligible.h"

struct DeckSurvey {
    DeckTally tally;
    /* Stand in for the game's counters, since a condition counts the assumptions that it reads. */
    Counter *spare_counts;
    int group;
    int32_t last_span; /* of this game's latest draw, or -1 */
};

DeckSurvey *deck_survey_new(const Program *program) {
    DeckSurvey *survey = g_new0(DeckSurvey, 1);
    deck_tally_init(&survey->tally, program->catalog);
    survey->spare_counts = g_new0(Counter, (gsize)program->catalog->counter_count + 1);
    for (int32_t i = 0; i < program->catalog->counter_count; i++)
        survey->spare_counts[i].last = COUNTER_SETTLED;
    return survey;
}

void deck_survey_finish(DeckSurvey *survey, DeckTally *all) {
    deck_tally_merge(all, &survey->tally);
    deck_tally_clear(&survey->tally);
    g_free(survey->spare_counts);
    g_free(survey);
}

void deck_survey_begin_game(DeckSurvey *survey, Game *game, int64_t player) {
    bool is_sampled = survey->tally.spans && deck_tally_samples(game->program->deck.size, player);
    game->deck_survey = is_sampled ? survey : NULL;
    survey->group = (int)(player % TALLY_GROUPS);
    survey->last_span = -1;
}

/* A card whose rules go wrong can be drawn, and faults then. */
static bool is_eligible(Game *game, uint64_t key, int32_t card) {
    const Deck *deck = &game->program->deck;
    const CardRule *rule = &deck->rules[card];
    if (game->ready_at[card] > game->state.turn || !card_clauses_hold(game, &deck->cards[card]))
        return false;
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

static uint64_t count_eligible(Game *game, uint64_t key) {
    const Deck *deck = &game->program->deck;
    SavedDice saved = machine_save_dice(game);
    Counter *counts = game->counters.counts;
    game->counters.counts = game->deck_survey->spare_counts;
    uint64_t eligible = 0;
    for (int32_t i = 0; i < deck->size; i++) eligible += is_eligible(game, key, deck->order[i]);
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
