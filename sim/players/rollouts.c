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
    Lookahead *lookahead;
    int32_t picked; /* the position that the real player takes at the present menu */
    int32_t responses[LIMIT_OFFERS];
    double *goals;
    int64_t steps;
};

typedef enum { USE_LOT, USE_SALT, USE_OFFER } Use;

Rollouts *rollouts_new(const Program *program, const Options *options, const Chooser *chooser,
                       const Jit *jit) {
    Rollouts *rollouts = g_new0(Rollouts, 1);
    rollouts->chooser = chooser;
    career_init(&rollouts->career, chooser, program, options, jit);
    rollouts->game = fork_new(program, options, jit);
    rollouts->fork = fork_new(program, options, jit);
    rollouts->stand_in = player_new(chooser, program, options, jit);
    rollouts->lookahead = lookahead_new(program, options, chooser, jit);
    rollouts->goals = g_new(double, (gsize)program->goal_count);
    return rollouts;
}

void rollouts_free(Rollouts *rollouts) {
    if (!rollouts) return;
    career_clear(&rollouts->career);
    game_free(rollouts->game);
    game_free(rollouts->fork);
    player_free(rollouts->stand_in);
    lookahead_free(rollouts->lookahead);
    g_free(rollouts->goals);
    g_free(rollouts);
}

void rollouts_calibrate(Rollouts *rollouts, const double *scales, double steps_per_game) {
    lookahead_calibrate(rollouts->lookahead, scales, steps_per_game);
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
        int32_t position = rollouts->picked = player_pick(player, game);
        watcher.at_decision(watcher.context, rollouts, present_decision(rollouts));
        player_note(player, game, position);
        machine_choose(game, position);
    }
    career_finish_game(&rollouts->career, game);
    rollouts->steps += game_steps(game) + 1;
    game_read_goals(game, rollouts->goals);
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

/* Where several offers are one response, such as "8th or later", any of them. -1 if there is none.
 */
static int32_t position_of(const Game *game, int32_t response, uint64_t key) {
    uint32_t count = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++) count += response_at(game, i) == response;
    if (!count) return -1;
    uint32_t nth = key_below(key, count);
    int32_t position = 0;
    while (response_at(game, position) != response || nth-- > 0) position++;
    return position;
}

static Stop take(Player *player, Game *fork, int32_t position) {
    player_note(player, fork, position);
    machine_choose(fork, position);
    Stop stop;
    do stop = machine_run(fork);
    while (stop == STOP_TELL);
    return stop;
}

static void play_fork(Rollouts *rollouts, ForkPlan plan, double *forgone) {
    Game *fork = rollouts->fork;
    Player *player = rollouts->stand_in;
    Stop stop;
    if (plan.response < 0) {
        stop = take(player, fork, rollouts->picked);
    } else {
        if (plan.as_habit) fork->habit = HABIT_NONE;
        int32_t position = position_of(fork, plan.response, key_of(rollouts, plan.pass, USE_OFFER));
        stop = follow_up(rollouts->lookahead, fork, player, position, forgone);
    }
    while (stop == STOP_MENU) {
        int32_t own = player_pick(player, fork);
        int32_t kept = plan.as_habit ? position_of(fork, plan.response, game_whim(fork)) : -1;
        stop = kept < 0 ? take(player, fork, own)
                        : follow_up(rollouts->lookahead, fork, player, kept, forgone);
    }
}

void rollouts_try(Rollouts *rollouts, ForkPlan plan, ForkResult *result) {
    const Game *game = rollouts->game;
    const Program *program = game->program;
    Game *fork = rollouts->fork;
    fork_from(fork, game, key_of(rollouts, plan.pass, USE_SALT));
    player_copy(rollouts->stand_in, rollouts->career.player);
    player_sit_down(rollouts->stand_in, fork);
    /* In a story with no calendar or clock, the present choice is the present turn. */
    bool counts_choices = program->runs_by_choices && !program->catalog->clock;
    fork_set_own_horizon(fork, (int64_t)plan.horizon * program->calendar.seasons + counts_choices);
    *result = (ForkResult){.kind = OUTCOME_TIME, .ending = "time", .place = {"", "", 0}};
    play_fork(rollouts, plan, result->forgone);

    game_read_goals(fork, result->goals);
    result->length = program->runs_by_choices ? fork->state.choices : fork->state.turns_begun;
    result->cut_short = game_was_cut_short(fork);
    if (fork->state.over) {
        result->kind = fork->state.end.kind;
        result->ending = fork->state.end.name;
    }
    if (result->cut_short) result->place = game_end_place(program, &fork->state.end);
    rollouts->steps += game_steps(fork) - game_steps(game);
}

int64_t rollouts_take_steps(Rollouts *rollouts) {
    int64_t steps = rollouts->steps + lookahead_take_steps(rollouts->lookahead);
    rollouts->steps = 0;
    return steps;
}
