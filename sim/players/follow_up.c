/* Answers follow-up menus by nested Monte Carlo rollouts. Each offer is tried in copies with fresh
 * dice, which the offers share, so the pick fits the game's state and knows none of its coming
 * rolls. */
#include "sim/players/follow_up.h"

#include "sim/vm/clock.h"
#include "sim/vm/fork.h"

#include <math.h>

enum {
    MOST_LEVELS = 4,      /* of rollouts within rollouts */
    MOST_FOLLOW_UPS = 16, /* in a row */
    ALLOWANCE = 1500,     /* turns and choices, for the follow-ups of one response */
    BRIEF_ALLOWANCE = 150,
    LEAST_ROLLOUTS = 2,
    SOUND_ROLLOUTS = 8, /* fewer than these may agree by luck */
    MOST_ROLLOUTS = 64,
};

/* A lead is clear at this many standard errors. */
#define CLEAR 3

/* An offer's rollouts, less those of the menu's first offer. */
typedef struct {
    double sums[MOST_GOALS], squares[MOST_GOALS];
    double scores[MOST_ROLLOUTS];
    int32_t faults;
} Trials;

typedef struct {
    Game *before; /* as it stood at the menu that was last answered */
    Game *copy;
    Player *player;
    Trials *trials; /* along the offers */
} Level;

struct Lookahead {
    Level levels[MOST_LEVELS];
    double scales[MOST_GOALS];
    double steps_per_game;
    int64_t steps;
};

Lookahead *lookahead_new(const Program *program, const Options *options, const Chooser *chooser,
                         const Jit *jit) {
    Lookahead *lookahead = g_new0(Lookahead, 1);
    for (int i = 0; i < MOST_LEVELS; i++)
        lookahead->levels[i] =
            (Level){fork_new(program, options, jit), fork_new(program, options, jit),
                    player_new(chooser, program, options, jit), g_new(Trials, LIMIT_OFFERS)};
    return lookahead;
}

void lookahead_free(Lookahead *lookahead) {
    for (int i = 0; i < MOST_LEVELS; i++) {
        game_free(lookahead->levels[i].before);
        game_free(lookahead->levels[i].copy);
        player_free(lookahead->levels[i].player);
        g_free(lookahead->levels[i].trials);
    }
    g_free(lookahead);
}

void lookahead_calibrate(Lookahead *lookahead, const double *scales, double steps_per_game) {
    for (int32_t i = 0; i < lookahead->levels->copy->program->goal_count; i++)
        lookahead->scales[i] = scales[i];
    lookahead->steps_per_game = steps_per_game;
}

int64_t lookahead_take_steps(Lookahead *lookahead) {
    int64_t steps = lookahead->steps;
    lookahead->steps = 0;
    return steps;
}

void game_read_goals(Game *game, double *goals) {
    const Program *program = game->program;
    for (int32_t i = 0; i < program->goal_count; i++)
        goals[i] =
            machine_read_tracked(game, (TrackedCode){program->goals[i].routine, 0}, LIMIT_TRACKED);
}

static Stop run_to_menu(Game *game) {
    Stop stop;
    do stop = machine_run(game);
    while (stop == STOP_TELL);
    return stop;
}

static bool offers(const Game *game, int32_t response) {
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (response_at(game, i) == response) return true;
    return false;
}

static bool is_written_under(const Catalog *catalog, int32_t response, int32_t root) {
    while (response >= 0 && response != root)
        response = catalog_item(catalog, ITEM_RESPONSE, response)->parent;
    return response == root;
}

/* Whether the game's menu was opened by the offer just taken: it comes in the same turn, is not a
 * new draw from the deck, and some other offer would not have led straight to it. */
static bool was_opened(Level *level, Game *game, int32_t taken, int32_t root) {
    Game *before = level->before;
    const Catalog *catalog = game->program->catalog;
    if (catalog->clock && clock_time(game) > clock_time(before)) return false;
    int32_t first = response_at(game, 0);
    if (!game->program->runs_by_choices) {
        if (game->state.turns_begun != before->state.turns_begun) return false;
        int32_t script = game->state.script;
        const Item *scene = script < 0 ? NULL : catalog_item(catalog, ITEM_SCENE, script);
        if (!game->state.choices_in_script && scene && scene->parent < 0 &&
            g_str_equal(scene->kind, "scene"))
            return false;
    }
    if (is_written_under(catalog, catalog_item(catalog, ITEM_RESPONSE, first)->parent, root))
        return true;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (offers(before, response_at(game, i))) return false;
    for (int32_t i = 0; i < before->state.offer_count; i++) {
        if (i == taken) continue;
        Game *other = level->copy;
        game_copy(other, before);
        other->previous = game->previous;
        other->habit = HABIT_NONE;
        other->max_choices = game->max_choices;
        other->pause_time = NEVER;
        other->pause_turn = game->program->runs_by_choices ? NEVER : before->state.turns_begun;
        machine_choose(other, i);
        if (run_to_menu(other) != STOP_MENU) return true;
        bool shared = false;
        for (int32_t j = 0; j < game->state.offer_count; j++)
            shared |= offers(other, response_at(game, j));
        if (!shared) return true;
    }
    return before->state.offer_count == 1;
}

static Stop follow_up_at(Lookahead *lookahead, int depth, Game *game, Player *player,
                         int32_t position, double allowance, double *forgone);

/* One search among the offers of a menu. */
typedef struct {
    Lookahead *lookahead;
    int depth;
    const Game *game;
    const Player *player;
    double allowance;
    bool this_turn_only;
    int32_t rollouts;
} Search;

static void roll_out(const Search *search, int32_t position, double *goals) {
    Level *level = &search->lookahead->levels[search->depth];
    const Game *game = search->game;
    Game *copy = level->copy;
    fork_from(copy, game, key_for(game_whim(game), KEY_FORK, (uint64_t)search->rollouts));
    copy->pause_turn = game->pause_turn;
    copy->pause_time = game->pause_time;
    copy->max_choices = game->max_choices;
    if (search->this_turn_only) fork_set_horizon(copy, 0);
    player_copy(level->player, search->player);
    player_sit_down(level->player, copy);
    double forgone[MOST_GOALS] = {0};
    double share = search->allowance / (LEAST_ROLLOUTS * game->state.offer_count);
    Stop stop = follow_up_at(search->lookahead, search->depth + 1, copy, level->player, position,
                             share, forgone);
    if (stop == STOP_MENU) {
        position = player_pick(level->player, copy);
        player_note(level->player, copy, position);
        machine_choose(copy, position);
        player_play(level->player, copy);
    }
    game_read_goals(copy, goals);
    search->lookahead->steps += game_steps(copy) - game_steps(game) + 1;
}

static void try_each_offer(Search *search) {
    Level *level = &search->lookahead->levels[search->depth];
    double first[MOST_GOALS] = {0}, others[MOST_GOALS] = {0};
    for (int32_t i = 0; i < search->game->state.offer_count; i++) {
        Trials *trials = &level->trials[i];
        double *goals = i ? others : first;
        if (!search->rollouts) *trials = (Trials){0};
        roll_out(search, i, goals);
        trials->faults += level->copy->state.over && level->copy->state.end.kind == OUTCOME_FAULT;
        for (int32_t goal = 0; goal < search->game->program->goal_count; goal++) {
            double gap = goals[goal] - first[goal];
            if (isnan(gap)) continue;
            trials->sums[goal] += gap;
            trials->squares[goal] += gap * gap;
            trials->scores[search->rollouts] += gap / search->lookahead->scales[goal];
        }
    }
    search->rollouts++;
}

/* The standard error of a sum of so many values. */
static double error_of_sum(double sum, double squares, double count) {
    return sqrt(MAX(squares - sum * sum / count, 0) * count / (count - 1));
}

/* An offer that faulted in every rollout is the last resort. */
static int32_t best_offer(const Search *search, bool *clear) {
    const Trials *trials = search->lookahead->levels[search->depth].trials;
    int32_t best = 0, count = search->game->state.offer_count;
    double most = -(double)INFINITY;
    for (int32_t i = 0; i < count; i++) {
        double total = 0;
        for (int32_t j = 0; j < search->rollouts; j++) total += trials[i].scores[j];
        if (trials[i].faults == search->rollouts || total <= most) continue;
        most = total;
        best = i;
    }
    *clear = true;
    for (int32_t i = 0; i < count; i++) {
        double sum = 0, squares = 0;
        for (int32_t j = 0; j < search->rollouts; j++) {
            double gap = trials[best].scores[j] - trials[i].scores[j];
            sum += gap;
            squares += gap * gap;
        }
        *clear &= fabs(sum) >= CLEAR * error_of_sum(sum, squares, search->rollouts);
    }
    return best;
}

static void add_forgone(const Search *search, int32_t best, double *forgone) {
    const Trials *trials = search->lookahead->levels[search->depth].trials;
    for (int32_t goal = 0; goal < search->game->program->goal_count; goal++) {
        double most = 0, count = search->rollouts;
        double own = error_of_sum(trials[best].sums[goal], trials[best].squares[goal], count);
        for (int32_t i = 0; i < search->game->state.offer_count; i++) {
            double gain = trials[i].sums[goal] - trials[best].sums[goal];
            double error = own + error_of_sum(trials[i].sums[goal], trials[i].squares[goal], count);
            if (gain > CLEAR * error && trials[i].faults < search->rollouts)
                most = MAX(most, gain / count);
        }
        forgone[goal] += most;
    }
}

static int32_t search_menu(Search search, double *forgone) {
    int64_t began = search.lookahead->steps;
    bool clear = false;
    int32_t best = 0;
    while (search.allowance > 0 && search.rollouts < MOST_ROLLOUTS &&
           !(clear && search.rollouts >= SOUND_ROLLOUTS)) {
        try_each_offer(&search);
        if (search.rollouts < LEAST_ROLLOUTS) continue;
        best = best_offer(&search, &clear);
        if ((double)(search.lookahead->steps - began) >= search.allowance) break;
    }
    /* In a long game a few rollouts are mostly luck, so what the offers do at once decides. */
    if (!clear && search.rollouts < SOUND_ROLLOUTS && !search.this_turn_only) {
        search.this_turn_only = true;
        search.rollouts = 0;
        while (search.rollouts < SOUND_ROLLOUTS) try_each_offer(&search);
        best = best_offer(&search, &clear);
    }
    add_forgone(&search, best, forgone);
    return best;
}

static Stop follow_up_at(Lookahead *lookahead, int depth, Game *game, Player *player,
                         int32_t position, double allowance, double *forgone) {
    /* A rollout is about half a game, and a search takes at least four. */
    bool searches =
        depth == 0 || (depth < MOST_LEVELS && allowance >= 2 * lookahead->steps_per_game);
    int32_t root = response_at(game, position);
    Habit habit = game->habit;
    game->habit = HABIT_NONE;
    Stop stop;
    for (int count = 0;; count++) {
        if (searches) game_copy(lookahead->levels[depth].before, game);
        player_note(player, game, position);
        machine_choose(game, position);
        stop = run_to_menu(game);
        if (stop != STOP_MENU || !searches || count == MOST_FOLLOW_UPS ||
            !was_opened(&lookahead->levels[depth], game, position, root))
            break;
        int64_t began = lookahead->steps;
        position = 0;
        if (game->state.offer_count > 1)
            position = search_menu((Search){lookahead, depth, game, player, .allowance = allowance},
                                   forgone);
        allowance -= (double)(lookahead->steps - began);
    }
    game->habit = habit;
    return stop;
}

Stop follow_up(Lookahead *lookahead, Game *game, Player *player, int32_t position,
               double *forgone) {
    /* A fork that stops at a horizon is meant to be cheap. */
    bool is_brief = game->pause_turn < game->state.length || game->pause_time < NEVER;
    return follow_up_at(lookahead, 0, game, player, position,
                        is_brief ? BRIEF_ALLOWANCE : ALLOWANCE, forgone);
}
