/* Plays a batch's own games, and pauses each at some points to note how it stands and to play a
 * fork of it to the end with other dice. Of a career only one game is kept, each place in turn, so
 * that the games kept are independent. */
#include "experiments/foretell/following.h"

#include "experiments/run/failure.h"
#include "model/util/sort.h"
#include "sim/players/career.h"
#include "sim/vm/clock.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

#include <omp.h>
#include <string.h>

enum { PILOT_GAMES = 200, USUAL_STEPS = 20 };
static const double MOST_BYTES = 2e9;

typedef struct {
    const Content *content;
    Histories *histories;
    Fate *fates, *fork_fates; /* as the histories' indices, before they are numbered */
    Career career;
    Player *fork_player;
    Game *game, *fork;
    double *sample;
} Follower;

static void follower_init(Follower *follower, const Content *content, const Jit *jit) {
    const Program *program = content->program;
    follower->content = content;
    career_init(&follower->career, content->chooser, program, content->options, jit);
    follower->fork_player = player_new(content->chooser, program, content->options, jit);
    follower->game = fork_new(program, content->options, jit);
    follower->fork = fork_new(program, content->options, jit);
    follower->sample = g_new(double, program->catalog->tracked->len + 1);
}

static void follower_clear(Follower *follower) {
    career_clear(&follower->career);
    player_free(follower->fork_player);
    game_free(follower->game);
    game_free(follower->fork);
    g_free(follower->sample);
}

static void begin_game(Follower *follower, int32_t player) {
    const Options *options = follower->content->options;
    int64_t first = (int64_t)player * options->career, kept = first + player % options->career;
    int32_t persona = career_persona(follower->content->chooser, options, first);
    follower->game->pause_turn = NEVER;
    for (int64_t number = first; number <= kept; number++) {
        career_begin_game(&follower->career, follower->game, number, persona);
        if (number < kept) career_finish_game(&follower->career, follower->game);
    }
}

static Fate fate_of(const Game *game) {
    const GameEnd *end = &game->state.end;
    return (Fate){end->kind,
                  end->kind == OUTCOME_ENDING ? end->name : OUTCOME_KIND_NAMES[end->kind], 0};
}

static void note_values(Follower *follower, Game *game, float *first, int32_t stride) {
    machine_sample(game, follower->sample);
    for (size_t i = 0; i < game->program->catalog->tracked->len; i++)
        first[i * (size_t)stride] = (float)follower->sample[i];
}

static void note_first(const Histories *histories, uint8_t *firsts, int32_t item, int32_t row,
                       int32_t point) {
    if (item < 0) return;
    uint8_t *first = &firsts[(size_t)item * (size_t)histories->games + (size_t)row];
    *first = (uint8_t)MIN(*first, point);
}

static int32_t pick(Player *player, Game *game) {
    int32_t position = player_pick(player, game);
    player_note(player, game, position);
    return position;
}

/* A story with no deck pauses at a menu, and any other game between years or turns. */
static void play_fork(Follower *follower, int32_t row, int32_t point) {
    Histories *histories = follower->histories;
    Game *fork = follower->fork;
    fork_from(fork, follower->game, (uint64_t)point + 1);
    if (!fork->program->runs_by_choices) fork_redraw_length(fork, fork->state.turns_begun + 1);
    player_copy(follower->fork_player, follower->career.player);
    player_sit_down(follower->fork_player, fork);
    if (fork->program->runs_by_choices) machine_choose(fork, pick(follower->fork_player, fork));
    player_play(follower->fork_player, fork);
    size_t forked = (size_t)histories->forked;
    follower->fork_fates[(size_t)point * forked + (size_t)row] = fate_of(fork);
    note_values(follower, fork,
                histories->fork_finals + histories_column(histories, point, 0) * forked + row,
                histories->forked);
}

static void note_point(Follower *follower, int32_t row) {
    Histories *histories = follower->histories;
    int32_t point = histories->reached[row]++;
    size_t column = histories_column(histories, point, 0);
    note_values(follower, follower->game,
                histories->values + column * (size_t)histories->games + row, histories->games);
    for (int32_t scene = 0; scene < catalog_count(histories->catalog, ITEM_SCENE); scene++)
        if (game_saw(follower->game, scene))
            note_first(histories, histories->seen, scene, row, point);
    if (row < histories->forked) play_fork(follower, row, point);
}

static int32_t story_time(Game *game) {
    return game->program->catalog->clock ? clock_time(game) : game->state.choices;
}

static void follow_game(Follower *follower, int32_t row) {
    Histories *histories = follower->histories;
    Game *game = follower->game;
    bool by_choices = game->program->runs_by_choices;
    begin_game(follower, row);
    game->habit = HABIT_NONE;
    for (Stop stop = STOP_TELL; stop != STOP_OVER;) {
        int32_t point = histories->reached[row];
        int32_t next = point < histories->point_count ? histories->points[point] : -1;
        game->pause_turn = by_choices || next < 0 ? NEVER : next * game->program->calendar.seasons;
        stop = machine_run(game);
        if (stop == STOP_PAUSE) note_point(follower, row);
        if (stop != STOP_MENU) continue;
        /* A clock can pass several points at once. */
        while (by_choices && histories->reached[row] < histories->point_count &&
               histories->points[histories->reached[row]] <= story_time(game))
            note_point(follower, row);
        point = histories->reached[row];
        int32_t position = pick(follower->career.player, game);
        for (int32_t i = 0; i < game->state.offer_count; i++)
            note_first(histories, histories->offered, response_at(game, i), row, point);
        note_first(histories, histories->chosen, response_at(game, position), row, point);
        machine_choose(game, position);
    }
    follower->fates[row] = fate_of(game);
    note_values(follower, game, histories->finals + row, histories->games);
}

static int rising(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* The years, turns or choices within which 19 in 20 of the first games end. */
static int32_t usual_length(const Content *content, const Jit *jit, int32_t games) {
    Follower follower;
    follower_init(&follower, content, jit);
    int32_t lengths[PILOT_GAMES], count = MIN(games, PILOT_GAMES);
    int32_t seasons = content->program->calendar.seasons;
    for (int32_t row = 0; row < count; row++) {
        begin_game(&follower, row);
        career_finish_game(&follower.career, follower.game);
        const GameState *state = &follower.game->state;
        lengths[row] = content->program->runs_by_choices
                           ? MAX(story_time(follower.game), 0)
                           : (state->turns_begun + seasons - 1) / seasons;
    }
    follower_clear(&follower);
    sort_stably(lengths, (size_t)count, sizeof *lengths, rising);
    return lengths[count - 1 - count / 20];
}

/* Left to itself it goes 0, 1, 2, 5, 10 and so on, until that step covers the games in twenty. */
static bool lay_out_points(Histories *histories, int32_t length, int32_t every, GError **error) {
    histories->points[histories->point_count++] = 0;
    int32_t step = MAX(every, 1);
    for (int i = 0; !every && length > USUAL_STEPS * step; i++) {
        histories->points[histories->point_count++] = step;
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    }
    if (length / step >= MOST_POINTS)
        return fail_input(error, "--every %d gives more than %d points; try --every %d", every,
                          MOST_POINTS, length / MOST_POINTS + 1);
    for (int32_t at = step; at < length; at += step)
        histories->points[histories->point_count++] = at;
    return true;
}

static uint8_t *new_firsts(const Histories *histories, ItemKind kind) {
    size_t size = (size_t)catalog_count(histories->catalog, kind) * (size_t)histories->games + 1;
    return memset(g_malloc(size), NO_POINT, size);
}

static bool make_room(Histories *histories, int64_t games, int64_t forked, GError **error) {
    const Catalog *catalog = histories->catalog;
    size_t columns = histories_column(histories, histories->point_count, 0);
    double each = 32.0 + 4.0 * (double)(columns + catalog->tracked->len) +
                  2.0 * catalog_count(catalog, ITEM_RESPONSE) + catalog_count(catalog, ITEM_SCENE);
    double each_forked = 4.0 * (double)columns + 24.0 * histories->point_count;
    if (each * (double)games + each_forked * (double)forked > MOST_BYTES)
        return fail_input(error, "so many games would not fit in 2 GB; try -n %.0f",
                          MOST_BYTES / (each + each_forked) - 1);
    histories->games = (int32_t)games;
    histories->forked = (int32_t)forked;
    histories->fate = g_new0(int32_t, (gsize)games);
    histories->fork_fate = g_new0(int32_t, (gsize)(forked * histories->point_count));
    histories->reached = g_new0(uint8_t, (gsize)games);
    histories->values = g_new0(float, (gsize)games *columns + 1);
    histories->fork_finals = g_new0(float, (gsize)forked *columns + 1);
    histories->finals = g_new0(float, (gsize)games * catalog->tracked->len + 1);
    histories->offered = new_firsts(histories, ITEM_RESPONSE);
    histories->chosen = new_firsts(histories, ITEM_RESPONSE);
    histories->seen = new_firsts(histories, ITEM_SCENE);
    return true;
}

static int32_t number_fate(Histories *histories, Fate fate) {
    for (int32_t i = 0; (guint)i < histories->fates->len; i++) {
        const Fate *known = histories_fate(histories, i);
        if (known->kind == fate.kind && g_str_equal(known->name, fate.name)) return i;
    }
    g_array_append_val(histories->fates, fate);
    return (int32_t)histories->fates->len - 1;
}

static void play_games(const Content *content, const Jit *jit, Histories *histories, int threads) {
    size_t forks = (size_t)histories->forked * (size_t)histories->point_count;
    g_autofree Fate *fates = g_new0(Fate, (gsize)histories->games);
    g_autofree Fate *fork_fates = g_new0(Fate, forks);
#pragma omp parallel num_threads(threads)
    {
        Follower follower = {.histories = histories, .fates = fates, .fork_fates = fork_fates};
        follower_init(&follower, content, jit);
#pragma omp for schedule(dynamic, 64)
        for (int32_t row = 0; row < histories->games; row++) follow_game(&follower, row);
        follower_clear(&follower);
    }
    for (int32_t row = 0; row < histories->games; row++) {
        histories->fate[row] = number_fate(histories, fates[row]);
        histories_fate(histories, histories->fate[row])->games++;
    }
    for (size_t i = 0; i < forks; i++)
        if (fork_fates[i].name) histories->fork_fate[i] = number_fate(histories, fork_fates[i]);
}

Histories *following_play(const Content *content, FollowingPlan plan, GError **error) {
    g_autoptr(Histories) histories = g_new0(Histories, 1);
    histories->catalog = content->program->catalog;
    histories->fates = g_array_new(FALSE, FALSE, sizeof(Fate));
    int64_t games = MAX(content->options->games / content->options->career, 1);
    Jit *jit = jit_new(content->program);
    int32_t length = usual_length(content, jit, (int32_t)MIN(games, PILOT_GAMES));
    bool fits = lay_out_points(histories, length, plan.every, error) &&
                make_room(histories, games, MIN(plan.forked, games), error);
    if (fits)
        play_games(content, jit, histories, plan.threads ? plan.threads : omp_get_max_threads());
    jit_free(jit);
    return fits ? g_steal_pointer(&histories) : NULL;
}

void histories_free(Histories *histories) {
    if (!histories) return;
    g_array_unref(histories->fates);
    g_free(histories->fate);
    g_free(histories->fork_fate);
    g_free(histories->reached);
    g_free(histories->values);
    g_free(histories->fork_finals);
    g_free(histories->finals);
    g_free(histories->offered);
    g_free(histories->chosen);
    g_free(histories->seen);
    g_free(histories);
}
