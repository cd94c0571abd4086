/* Tries responses by Monte Carlo rollouts: the game is copied at a menu, the copy takes one
 * response, and a copy of the player plays on. The responses of one pass share their random keys
 * (common random numbers), so that differences between them are not luck. */
#include "sim/players/rollouts.h"

#include "sim/players/career.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

struct Rollouts {
    const Chooser *chooser;
    Career career;
    Game *game, *fork;
    Player *stand_in; /* plays the forks, so that the real player learns nothing from them */
    int32_t horizon;
    int32_t responses[LIMIT_OFFERS];
    double *goals;
    Effort effort;
};

typedef enum { USE_LOT, USE_SALT, USE_OFFER } Use;

Rollouts *rollouts_new(const Program *program, const Options *options, const Chooser *chooser,
                       const Jit *jit, int32_t horizon) {
    Rollouts *rollouts = g_new0(Rollouts, 1);
    rollouts->chooser = chooser;
    career_init(&rollouts->career, chooser, program, options, jit);
    rollouts->game = fork_new(program, options, jit);
    rollouts->fork = fork_new(program, options, jit);
    rollouts->stand_in = player_new(chooser, program, options, jit);
    rollouts->horizon = horizon;
    rollouts->goals = g_new(double, (gsize)program->goal_count);
    return rollouts;
}

void rollouts_free(Rollouts *rollouts) {
    if (!rollouts) return;
    career_clear(&rollouts->career);
    game_free(rollouts->game);
    game_free(rollouts->fork);
    player_free(rollouts->stand_in);
    g_free(rollouts->goals);
    g_free(rollouts);
}

static int64_t steps_of(const Game *game) {
    return (int64_t)game->state.turns_begun + game->state.choices;
}

static void read_goals(Game *game, double *goals) {
    const Program *program = game->program;
    for (int32_t i = 0; i < program->goal_count; i++)
        goals[i] =
            machine_read_tracked(game, (TrackedCode){program->goals[i].routine, 0}, LIMIT_TRACKED);
}

static Decision present_decision(Rollouts *rollouts) {
    int32_t count = 0;
    for (int32_t i = 0; i < rollouts->game->state.offer_count; i++) {
        int32_t response = response_at(rollouts->game, i), at = 0;
        while (at < count && rollouts->responses[at] != response) at++;
        if (at == count) rollouts->responses[count++] = response;
    }
    return (Decision){rollouts->responses, count};
}

static void play_game(Rollouts *rollouts, Watcher watcher) {
    Game *game = rollouts->game;
    Player *player = rollouts->career.player;
    game->habit = HABIT_NONE;
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;) {
        if (stop != STOP_MENU) continue;
        /* The pick comes first, so that in forks too a list of choices has moved on. */
        int32_t position = player_pick(player, game);
        watcher.at_decision(watcher.context, rollouts, present_decision(rollouts));
        player_note(player, game, position);
        machine_choose(game, position);
    }
    career_finish_game(&rollouts->career, game);
    rollouts->effort.steps += steps_of(game) + 1;
    if (!watcher.at_end) return;
    read_goals(game, rollouts->goals);
    watcher.at_end(watcher.context, rollouts->goals);
}

void rollouts_play(Rollouts *rollouts, int64_t player, Watcher watcher) {
    const Options *options = rollouts->career.options;
    int64_t first = player * options->career;
    int32_t persona = career_persona(rollouts->chooser, options, first);
    for (int64_t number = first; number < MIN(first + options->career, options->games); number++) {
        career_begin_game(&rollouts->career, rollouts->game, number, persona);
        play_game(rollouts, watcher);
    }
}

static uint64_t key_of(const Rollouts *rollouts, int64_t pass, Use use) {
    const GameState *state = &rollouts->game->state;
    uint64_t decision = mix(key_for(state->key, KEY_FORK, (uint64_t)state->choices));
    return mix(key_for(mix(decision + (uint64_t)pass), KEY_FORK, use));
}

double rollouts_lot(const Rollouts *rollouts, int64_t pass) {
    return bits_to_fraction(key_of(rollouts, pass, USE_LOT));
}

/* Where several offers are one response, such as "8th or later", any of them. */
static int32_t position_of(const Game *game, int32_t response, uint64_t key) {
    uint32_t count = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++) count += response_at(game, i) == response;
    uint32_t nth = key_below(key, count);
    int32_t position = 0;
    while (response_at(game, position) != response || nth-- > 0) position++;
    return position;
}

void rollouts_try(Rollouts *rollouts, int32_t response, int64_t pass, double *goals) {
    const Game *game = rollouts->game;
    Game *fork = rollouts->fork;
    fork_from(fork, game, key_of(rollouts, pass, USE_SALT));

    int32_t position = position_of(game, response, key_of(rollouts, pass, USE_OFFER));
    player_copy(rollouts->stand_in, rollouts->career.player);
    player_sit_down(rollouts->stand_in, fork);
    player_note(rollouts->stand_in, fork, position);
    machine_choose(fork, position);
    fork_set_horizon(fork, (int64_t)rollouts->horizon * game->program->calendar.seasons);
    player_play(rollouts->stand_in, fork);
    read_goals(fork, goals);

    OutcomeKind kind = fork->state.end.kind;
    rollouts->effort.forks++;
    rollouts->effort.forks_cut_short +=
        fork->state.over && (kind == OUTCOME_FAULT || kind == OUTCOME_LIMIT);
    rollouts->effort.steps += steps_of(fork) - steps_of(game);
}

Effort rollouts_take_effort(Rollouts *rollouts) {
    Effort effort = rollouts->effort;
    rollouts->effort = (Effort){0};
    return effort;
}
