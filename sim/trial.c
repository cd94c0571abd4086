#include "sim/trial.h"

#include "sim/career.h"
#include "sim/fork.h"
#include "sim/machine.h"

struct Trial {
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

Trial *trial_new(const Program *program, const Options *options, const Chooser *chooser,
                 const Native *native, int32_t horizon) {
    Trial *trial = g_new0(Trial, 1);
    trial->chooser = chooser;
    career_init(&trial->career, chooser, program, options, native);
    trial->game = fork_new(program, options, native);
    trial->fork = fork_new(program, options, native);
    trial->stand_in = player_new(chooser, program, options, native);
    trial->horizon = horizon;
    trial->goals = g_new(double, (gsize)program->goal_count);
    return trial;
}

void trial_free(Trial *trial) {
    if (!trial) return;
    career_clear(&trial->career);
    game_free(trial->game);
    game_free(trial->fork);
    player_free(trial->stand_in);
    g_free(trial->goals);
    g_free(trial);
}

static int32_t response_at(const Game *game, int32_t position) {
    return game->program->offer_notes[game->offers[position]].response;
}

static int64_t steps_of(const Game *game) {
    return (int64_t)game->state.turns_begun + game->state.choices;
}

static void read_goals(Game *game, double *goals) {
    const Program *program = game->program;
    for (int32_t i = 0; i < program->goal_count; i++)
        goals[i] = machine_probe(game, (Probe){program->goals[i].routine, 0}, LIMIT_TRACKED);
}

static Decision present_decision(Trial *trial) {
    int32_t count = 0;
    for (int32_t i = 0; i < trial->game->state.offer_count; i++) {
        int32_t response = response_at(trial->game, i), at = 0;
        while (at < count && trial->responses[at] != response) at++;
        if (at == count) trial->responses[count++] = response;
    }
    return (Decision){trial->responses, count};
}

static void play_game(Trial *trial, Watcher watcher) {
    Game *game = trial->game;
    Player *player = trial->career.player;
    game->habit = HABIT_NONE;
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;) {
        if (stop != STOP_MENU) continue;
        /* The pick comes first, so that in forks too a list of choices has moved on. */
        int32_t position = player_pick(player, game);
        watcher.at_decision(watcher.context, trial, present_decision(trial));
        player_note(player, game, position);
        machine_choose(game, position);
    }
    career_finish_game(&trial->career, game);
    trial->effort.steps += steps_of(game) + 1;
    if (!watcher.at_end) return;
    read_goals(game, trial->goals);
    watcher.at_end(watcher.context, trial->goals);
}

void trial_play(Trial *trial, int64_t player, Watcher watcher) {
    const Options *options = trial->career.options;
    int64_t first = player * options->career;
    int32_t persona = career_persona(trial->chooser, options, first);
    for (int64_t number = first; number < MIN(first + options->career, options->games); number++) {
        career_begin_game(&trial->career, trial->game, number, persona);
        play_game(trial, watcher);
    }
}

static uint64_t key_of(const Trial *trial, int64_t pass, Use use) {
    const GameState *state = &trial->game->state;
    uint64_t decision = mix(key_for(state->key, KEY_FORK, (uint64_t)state->choices));
    return mix(key_for(mix(decision + (uint64_t)pass), KEY_FORK, use));
}

double trial_lot(const Trial *trial, int64_t pass) {
    return bits_to_fraction(key_of(trial, pass, USE_LOT));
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

void trial_try(Trial *trial, int32_t response, int64_t pass, double *goals) {
    const Game *game = trial->game;
    Game *fork = trial->fork;
    fork_from(fork, game, key_of(trial, pass, USE_SALT));
    int64_t turns = (int64_t)trial->horizon * game->program->calendar.seasons;
    fork->pause_turn = (int32_t)MIN(game->state.turns_begun + turns, NEVER);

    int32_t position = position_of(game, response, key_of(trial, pass, USE_OFFER));
    player_copy(trial->stand_in, trial->career.player);
    player_sit_down(trial->stand_in, fork);
    player_note(trial->stand_in, fork, position);
    machine_choose(fork, position);
    player_play(trial->stand_in, fork);
    read_goals(fork, goals);

    OutcomeKind kind = fork->state.end.kind;
    trial->effort.forks++;
    trial->effort.forks_cut_short +=
        fork->state.over && (kind == OUTCOME_FAULT || kind == OUTCOME_LIMIT);
    trial->effort.steps += steps_of(fork) - steps_of(game);
}

Effort trial_take_effort(Trial *trial) {
    Effort effort = trial->effort;
    trial->effort = (Effort){0};
    return effort;
}
