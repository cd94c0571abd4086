/* Picks a response for each kind of chooser. A decision starts with every offer at weight 1. Rules
 * and preferences then change weights or set them to 0, and one offer is drawn in proportion to
 * what is left. */
#include "sim/players/chooser.h"

#include "sim/players/advice.h"
#include "sim/players/explorer.h"
#include "sim/players/greedy.h"
#include "sim/vm/machine.h"

#include <string.h>

struct Chooser {
    const ChooserTable *strategies;
    const GArray *personas;
};

struct Player {
    const Chooser *chooser;
    const ChooserCode *strategy;
    Greedy *greedy; /* NULL unless some chooser is greedy */

    /* All that the player remembers is one flat block, of which the rest are parts. */
    char *memory;
    size_t memory_size;
    uint32_t *picks; /* by response, in this career; NULL if no chooser asks */
    int32_t *listed; /* by scripted strategy: choices taken from its list */
    GreedyMemory *foreseen;
    ExplorerMemory *explored; /* NULL unless some chooser explores */

    bool strayed; /* the latest pick was one that a list could not give */

    /* Along the present offers. */
    double weights[LIMIT_OFFERS]; /* 0 for one that is out of the running */
    double scores[LIMIT_OFFERS];
};

/* In place of a count of choices, once a list has failed to fit. */
enum { LIST_DROPPED = INT32_MAX };

/* However many rules multiply it, a weight stays above 0 and sums stay finite. */
#define LEAST_WEIGHT 1e-100
#define MOST_WEIGHT 1e100

Chooser *chooser_new(const Program *program) {
    return g_memdup2(&(Chooser){&program->strategies, program->catalog->personas}, sizeof(Chooser));
}

void chooser_free(Chooser *chooser) { g_free(chooser); }

int32_t chooser_persona(const Chooser *chooser, uint64_t player_key) {
    int32_t persona = 0, last = (int32_t)chooser->personas->len - 1;
    double lot = bits_to_fraction(key_for(player_key, KEY_PERSONA, 0));
    for (; persona < last; persona++) {
        lot -= g_array_index(chooser->personas, Persona, persona).share;
        if (lot < 0) break;
    }
    return persona;
}

/* Hands out the next part of the memory; with none yet, it only adds up their sizes. */
static void *memory_part(Player *player, bool is_wanted, size_t size) {
    if (!is_wanted) return NULL;
    size_t start = player->memory_size;
    player->memory_size += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    return player->memory ? player->memory + start : NULL;
}

static void lay_out_memory(Player *player, const Program *program) {
    const ChooserTable *strategies = player->chooser->strategies;
    size_t responses = (size_t)catalog_count(program->catalog, ITEM_RESPONSE);
    player->memory_size = 0;
    player->picks = memory_part(player, strategies->remembers, responses * sizeof(uint32_t));
    player->listed =
        memory_part(player, true, (size_t)strategies->scripted_count * sizeof(int32_t));
    player->foreseen = memory_part(player, strategies->forks, greedy_memory_size(program));
    player->explored = memory_part(player, strategies->explores, explorer_memory_size(program));
}

Player *player_new(const Chooser *chooser, const Program *program, const Options *options,
                   const Jit *jit) {
    Player *player = g_new0(Player, 1);
    player->chooser = chooser;
    if (chooser->strategies->forks) player->greedy = greedy_new(program, options, jit);
    lay_out_memory(player, program);
    player->memory = g_malloc0(player->memory_size + 1);
    lay_out_memory(player, program);
    return player;
}

void player_free(Player *player) {
    if (!player) return;
    greedy_free(player->greedy);
    g_free(player->memory);
    g_free(player);
}

void player_begin(Player *player, int32_t persona) {
    player->strategy = player->chooser->strategies->personas[persona];
    memset(player->memory, 0, player->memory_size);
}

void player_copy(Player *into, const Player *from) {
    into->strategy = from->strategy;
    memcpy(into->memory, from->memory, from->memory_size);
}

size_t player_memory_size(const Player *player) {
    return sizeof(const ChooserCode *) + player->memory_size;
}

void player_save(const Player *player, void *bytes) {
    memcpy(bytes, (const void *)&player->strategy, sizeof(const ChooserCode *));
    memcpy((char *)bytes + sizeof(const ChooserCode *), player->memory, player->memory_size);
}

void player_load(Player *player, const void *bytes) {
    memcpy((void *)&player->strategy, bytes, sizeof(const ChooserCode *));
    memcpy(player->memory, (const char *)bytes + sizeof(const ChooserCode *), player->memory_size);
}

void player_sit_down(Player *player, Game *game) {
    switch (player->strategy->kind) {
    case CHOOSER_RANDOM: game->habit = HABIT_RANDOM; break;
    case CHOOSER_FIRST:
        game->habit = player->chooser->strategies->orders ? HABIT_NONE : HABIT_FIRST;
        break;
    default: game->habit = HABIT_NONE;
    }
}

void player_note(Player *player, const Game *game, int32_t position) {
    if (player->picks) player->picks[response_at(game, position)]++;
    ChooserKind kind = player->strategy->kind;
    if (player->explored && (kind == CHOOSER_EXPLORER || kind == CHOOSER_SCRIPTED))
        explorer_note(player->explored, game, position);
}

bool player_strayed(const Player *player) { return player->strayed; }

static int32_t count_running(const Player *player, const Game *game) {
    int32_t count = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++) count += player->weights[i] > 0;
    return count;
}

static int32_t nth_running(const Player *player, uint32_t nth) {
    int32_t position = 0;
    while (!(player->weights[position] > 0) || nth-- > 0) position++;
    return position;
}

/* Draws an offer by weight. With equal weights this must match menu_habit, so that a replay agrees
 * with a batch. */
static int32_t draw(const Player *player, const Game *game) {
    const double *weights = player->weights;
    double total = 0;
    bool weighted = false;
    int32_t last = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        if (!(weights[i] > 0)) continue;
        total += weights[i];
        weighted |= weights[i] != 1;
        last = i;
    }
    if (!weighted) return nth_running(player, key_below(game_whim(game), (uint32_t)total));
    double lot = bits_to_fraction(game_whim(game)) * total;
    for (int32_t i = 0; i < last; i++) {
        lot -= weights[i];
        if (lot < 0) return i;
    }
    return last;
}

static void keep_best_scores(Player *player, const Game *game) {
    double best = -(double)INFINITY;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (player->weights[i] > 0) best = MAX(best, player->scores[i]);
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (player->scores[i] < best) player->weights[i] = 0;
}

/* Where play decides the order of a menu, keeps the offer that a player would see first. */
static void prefer_earliest(Player *player, Game *game) {
    const MenuOrder *order = player->chooser->strategies->orders;
    while (order && (game->offers[0] < order->first_offer ||
                     game->offers[0] >= order->first_offer + order->offer_count))
        order = order->next;
    if (!order) return;
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        int32_t routine = order->positions[game->offers[i] - order->first_offer];
        Value position;
        if (!machine_evaluate(game, routine, 0, &position, NULL)) return;
        player->scores[i] = -position.number;
    }
    keep_best_scores(player, game);
}

static void prefer_advised(Player *player, Game *game) {
    Counsel heard[MOST_ADVISERS];
    int32_t spoke = advice_hear(game, heard);
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        int32_t rank = 0;
        while (rank < spoke && !advice_favours(game, heard[rank].line, i)) rank++;
        player->scores[i] = -rank;
    }
    keep_best_scores(player, game);
}

static void prefer_untried(Player *player, const Game *game) {
    for (int32_t i = 0; i < game->state.offer_count; i++)
        player->scores[i] = -(double)player->picks[response_at(game, i)];
    keep_best_scores(player, game);
}

/* Ties go to what this player has picked least, so that a career's later games take other paths. */
static void prefer_new(Player *player, const Game *game) {
    explorer_score(player->explored, game, player->scores);
    keep_best_scores(player, game);
    prefer_untried(player, game);
}

static void count_rule(Game *game, int32_t item, int32_t which) {
    counter_add(&game->counters,
                catalog_item(game->program->catalog, ITEM_RULE, item)->counter + which, 1);
}

static void prefer_gainful(Player *player, Game *game, const ChooserCode *code) {
    if (count_running(player, game) == 1) return;
    bool is_sure =
        greedy_score(player->greedy, player->foreseen, game, code, player->weights, player->scores);
    keep_best_scores(player, game);
    if (code->depth != GREEDY_TO_THE_END) return;
    int32_t item = player->chooser->strategies->greedy_item;
    count_rule(game, item, RULE_MATCHED);
    if (!is_sure) count_rule(game, item, RULE_SET_ASIDE);
}

static int32_t find_listed(const Player *player, const Game *game, ListedChoice choice) {
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        if (choice.response != ANY_RESPONSE && choice.response != response_at(game, i)) continue;
        if (choice.skip-- == 0) return player->weights[i] > 0 ? i : -1;
    }
    return -1;
}

/* -1 from the first choice that does not fit, since the rest were meant for another game. */
static int32_t follow_list(Player *player, Game *game, const ChooserCode *script) {
    int32_t *taken = &player->listed[script->number];
    int32_t position =
        *taken < script->choice_count ? find_listed(player, game, script->choices[*taken]) : -1;
    player->strayed |= position < 0 && *taken != LIST_DROPPED;
    *taken = position < 0 ? LIST_DROPPED : *taken + 1;
    count_rule(game, script->list_item, position < 0 ? RULE_SET_ASIDE : RULE_MATCHED);
    return position;
}

/* A condition that goes wrong does not hold. */
static bool condition_holds(Game *game, const Rule *rule) {
    Value value;
    uint64_t key = key_for(game_whim(game), KEY_CONDITION, (uint64_t)rule->item);
    return rule->condition == NO_ROUTINE ||
           (machine_evaluate(game, rule->condition, key, &value, NULL) && value_is_true(value));
}

/* Returns whether it matched. */
static bool apply_rule(Player *player, Game *game, const Rule *rule) {
    double *weights = player->weights;
    int32_t named = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        named += weights[i] > 0 && rule_is_about(rule, response_at(game, i));
    if (!named || !condition_holds(game, rule)) return false;
    count_rule(game, rule->item, RULE_MATCHED);
    if (rule->action == RULE_BAN && named == count_running(player, game)) {
        count_rule(game, rule->item, RULE_SET_ASIDE);
        return true;
    }
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        bool about = rule_is_about(rule, response_at(game, i));
        if (rule->action == (about ? RULE_BAN : RULE_PICK)) weights[i] = 0;
        if (rule->action == RULE_WEIGHT && about && weights[i] > 0)
            weights[i] = CLAMP(weights[i] * rule->weight, LEAST_WEIGHT, MOST_WEIGHT);
    }
    return true;
}

/* Returns who decides among the offers that are left. */
static const ChooserCode *apply_rules(Player *player, Game *game, const ChooserCode *script) {
    for (int32_t i = 0; i < script->rule_count; i++) {
        const Rule *rule = &script->rules[i];
        if (!apply_rule(player, game, rule)) continue;
        if (rule->action == RULE_USE) return rule->use;
        if (rule->action == RULE_PICK) break;
    }
    return script->fallback;
}

static void apply_odds(Player *player, const Game *game, const double *odds) {
    double *weights = player->weights;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (weights[i] > 0)
            weights[i] = CLAMP(weights[i] * odds[response_at(game, i)], LEAST_WEIGHT, MOST_WEIGHT);
}

static bool slips(const Game *game, const ChooserCode *script) {
    uint64_t key = key_for(game_whim(game), KEY_CHOOSER, (uint64_t)script->number);
    return bits_to_fraction(key) < script->mistakes;
}

int32_t player_pick(Player *player, Game *game) {
    const ChooserCode *strategy = player->strategy;
    player->strayed = false;
    for (int32_t i = 0; i < game->state.offer_count; i++) player->weights[i] = 1;
    while (strategy->kind == CHOOSER_SCRIPTED) {
        int32_t listed = strategy->choice_count ? follow_list(player, game, strategy) : -1;
        if (listed >= 0) return listed;
        if (slips(game, strategy)) return draw(player, game);
        if (strategy->odds) apply_odds(player, game, strategy->odds);
        strategy = apply_rules(player, game, strategy);
    }
    switch (strategy->kind) {
    case CHOOSER_FIRST: prefer_earliest(player, game); return nth_running(player, 0);
    case CHOOSER_ADVICE: prefer_advised(player, game); break;
    case CHOOSER_CURIOUS: prefer_untried(player, game); break;
    case CHOOSER_EXPLORER: prefer_new(player, game); break;
    case CHOOSER_GREEDY: prefer_gainful(player, game, strategy); break;
    default: break;
    }
    return draw(player, game);
}

void player_play(Player *player, Game *game) {
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER && stop != STOP_PAUSE;) {
        if (stop != STOP_MENU) continue;
        int32_t position = player_pick(player, game);
        player_note(player, game, position);
        machine_choose(game, position);
    }
}
