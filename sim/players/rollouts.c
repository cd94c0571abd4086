#include "sim/players/rollouts.h"

#include "sim/batch/career.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

struct Scout {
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

Scout *scout_new(const Program *program, const Options *options, const Chooser *chooser,
                 const Jit *jit, int32_t horizon) {
    Scout *scout = g_new0(Scout, 1);
    scout->chooser = chooser;
    career_init(&scout->career, chooser, program, options, jit);
    scout->game = fork_new(program, options, jit);
    scout->fork = fork_new(program, options, jit);
    scout->stand_in = player_new(chooser, program, options, jit);
    scout->horizon = horizon;
    scout->goals = g_new(double, (gsize)program->goal_count);
    return scout;
}

void scout_free(Scout *scout) {
    if (!scout) return;
    career_clear(&scout->career);
    game_free(scout->game);
    game_free(scout->fork);
    player_free(scout->stand_in);
    g_free(scout->goals);
    g_free(scout);
}

static int64_t steps_of(const Game *game) {
    return (int64_t)game->state.turns_begun + game->state.choices;
}

static void read_goals(Game *game, double *goals) {
    const Program *program = game->program;
    for (int32_t i = 0; i < program->goal_count; i++)
        goals[i] = machine_probe(game, (Probe){program->goals[i].routine, 0}, LIMIT_TRACKED);
}

static Decision present_decision(Scout *scout) {
    int32_t count = 0;
    for (int32_t i = 0; i < scout->game->state.offer_count; i++) {
        int32_t response = response_at(scout->game, i), at = 0;
        while (at < count && scout->responses[at] != response) at++;
        if (at == count) scout->responses[count++] = response;
    }
    return (Decision){scout->responses, count};
}

static void play_game(Scout *scout, Watcher watcher) {
    Game *game = scout->game;
    Player *player = scout->career.player;
    game->habit = HABIT_NONE;
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;) {
        if (stop != STOP_MENU) continue;
        /* The pick comes first, so that in forks too a list of choices has moved on. */
        int32_t position = player_pick(player, game);
        watcher.at_decision(watcher.context, scout, present_decision(scout));
        player_note(player, game, position);
        machine_choose(game, position);
    }
    career_finish_game(&scout->career, game);
    scout->effort.steps += steps_of(game) + 1;
    if (!watcher.at_end) return;
    read_goals(game, scout->goals);
    watcher.at_end(watcher.context, scout->goals);
}

void scout_play(Scout *scout, int64_t player, Watcher watcher) {
    const Options *options = scout->career.options;
    int64_t first = player * options->career;
    int32_t persona = career_persona(scout->chooser, options, first);
    for (int64_t number = first; number < MIN(first + options->career, options->games); number++) {
        career_begin_game(&scout->career, scout->game, number, persona);
        play_game(scout, watcher);
    }
}

static uint64_t key_of(const Scout *scout, int64_t pass, Use use) {
    const GameState *state = &scout->game->state;
    uint64_t decision = mix(key_for(state->key, KEY_FORK, (uint64_t)state->choices));
    return mix(key_for(mix(decision + (uint64_t)pass), KEY_FORK, use));
}

double scout_lot(const Scout *scout, int64_t pass) {
    return bits_to_fraction(key_of(scout, pass, USE_LOT));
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

void scout_try(Scout *scout, int32_t response, int64_t pass, double *goals) {
    const Game *game = scout->game;
    Game *fork = scout->fork;
    fork_from(fork, game, key_of(scout, pass, USE_SALT));

    int32_t position = position_of(game, response, key_of(scout, pass, USE_OFFER));
    player_copy(scout->stand_in, scout->career.player);
    player_sit_down(scout->stand_in, fork);
    player_note(scout->stand_in, fork, position);
    machine_choose(fork, position);
    fork_set_horizon(fork, (int64_t)scout->horizon * game->program->calendar.seasons);
    player_play(scout->stand_in, fork);
    read_goals(fork, goals);

    OutcomeKind kind = fork->state.end.kind;
    scout->effort.forks++;
    scout->effort.forks_cut_short +=
        fork->state.over && (kind == OUTCOME_FAULT || kind == OUTCOME_LIMIT);
    scout->effort.steps += steps_of(fork) - steps_of(game);
}

Effort scout_take_effort(Scout *scout) {
    Effort effort = scout->effort;
    scout->effort = (Effort){0};
    return effort;
}
