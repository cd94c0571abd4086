/* Forks keep lucky games, but learn nothing from them. Where hundreds of small choices decide how
 * long a game lasts, it is quicker to learn odds for the responses (sim/search/odds_learner.c).
 * Watching for the target makes a game many times slower, so the learner plays a program compiled
 * for counting. Only two games of each round are played again and watched. */
#include "experiments/reach/learned_way.h"

#include "scenes/compile.h"
#include "sim/search/odds_learner.h"
#include "sim/vm/fork.h"

#include <omp.h>
#include <string.h>

enum { PATIENCE = 40 }; /* rounds in which the games get no further, on average */

/* One game of a round. */
typedef struct {
    GArray *positions; /* of int32_t: the choices that it made */
    bool *met;         /* by response that was offered, and then by script that was begun */
    double advance;
} Attempt;

typedef struct {
    const RouteSearch *search;
    Game *watched; /* of the search's program */
    Game **games;  /* by thread, of the learner's */
    int threads;
    OddsLearner *learner;
    Attempt attempts[ODDS_ROUND];
    size_t marks; /* the length of each `met` */
    bool *met;    /* by any watched game */
    int64_t deadline;
} Lessons;

static bool is_late(const Lessons *lessons) { return g_get_monotonic_time() >= lessons->deadline; }

static void attempt_game(Lessons *lessons, int32_t place, int64_t number) {
    Attempt *attempt = &lessons->attempts[place];
    Game *game = lessons->games[omp_get_thread_num()];
    g_array_set_size(attempt->positions, 0);
    memset(attempt->met, 0, lessons->marks * sizeof(bool));
    game_begin(game, key_of_game(lessons->search->options->seed, number));
    game->habit = HABIT_NONE;
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;) {
        if (stop != STOP_MENU) continue;
        for (int32_t i = 0; i < game->state.offer_count; i++)
            attempt->met[response_at(game, i)] = true;
        int32_t position = odds_learner_pick(lessons->learner, place, game);
        g_array_append_val(attempt->positions, position);
        machine_choose(game, position);
    }
    bool *begun = attempt->met + lessons->marks - game->program->script_count;
    for (int32_t i = 0; i < game->program->script_count; i++) begun[i] = game_saw(game, i);
    attempt->advance = game_advance(game);
    odds_learner_score(lessons->learner, place, game, 0);
}

/* Plays the attempt again, and gives its way if it arrives. */
static Route *watch(const Lessons *lessons, const Attempt *attempt, int64_t number) {
    const RouteSearch *search = lessons->search;
    Game *game = lessons->watched;
    g_autoptr(Route) route = route_new(number);
    game_begin(game, key_of_game(search->options->seed, number));
    game->pause_turn = 0;
    for (;;) {
        Stop stop = machine_run(game);
        if (search->reached(search->context, game)) break;
        if (stop == STOP_OVER) return NULL;
        game->pause_turn += stop == STOP_PAUSE;
        if (stop != STOP_MENU) continue;
        if (route->steps->len == attempt->positions->len) return NULL;
        int32_t position = g_array_index(attempt->positions, int32_t, route->steps->len);
        if (position >= game->state.offer_count) return NULL;
        Step step = step_choosing(game, position);
        g_array_append_val(route->steps, step);
        machine_choose(game, position);
    }
    route->turns = game->state.turns_begun;
    route->choices = game->state.choices;
    return g_steal_pointer(&route);
}

static bool met_anything_new(const Lessons *lessons, const Attempt *attempt) {
    for (size_t i = 0; i < lessons->marks; i++)
        if (attempt->met[i] && !lessons->met[i]) return true;
    return false;
}

/* Watches the round's furthest game, or the furthest that met what no watched game has. */
static Route *watch_furthest(Lessons *lessons, int64_t first, bool must_be_new) {
    const Attempt *best = NULL;
    for (const Attempt *one = lessons->attempts; one < lessons->attempts + ODDS_ROUND; one++)
        if ((!best || one->advance > best->advance) &&
            (!must_be_new || met_anything_new(lessons, one)))
            best = one;
    if (!best) return NULL;
    for (size_t i = 0; i < lessons->marks; i++) lessons->met[i] |= best->met[i];
    return watch(lessons, best, first + (best - lessons->attempts));
}

static Route *learn(Lessons *lessons) {
    double furthest = 0;
    for (int64_t first = 0, idle = 0; idle < PATIENCE; first += ODDS_ROUND) {
#pragma omp parallel for schedule(dynamic, 4) num_threads(lessons->threads)
        for (int32_t i = 0; i < ODDS_ROUND; i++)
            if (!is_late(lessons)) attempt_game(lessons, i, first + i);
        if (is_late(lessons)) return NULL;
        Route *route = watch_furthest(lessons, first, false);
        if (!route) route = watch_furthest(lessons, first, true);
        if (route) return route;
        double advance = 0;
        for (int32_t i = 0; i < ODDS_ROUND; i++) advance += lessons->attempts[i].advance;
        odds_learner_update(lessons->learner, 1);
        idle = advance > furthest ? 0 : idle + 1;
        furthest = fmax(furthest, advance);
    }
    return NULL;
}

static Route *learn_in(const Program *program, const RouteSearch *search, int threads,
                       int64_t deadline) {
    g_autoptr(Jit) jit = jit_new(program);
    g_autoptr(Game) watched = route_search_game(search);
    g_autoptr(OddsLearner) learner = odds_learner_new(program, 0);
    size_t marks =
        (size_t)catalog_count(program->catalog, ITEM_RESPONSE) + (size_t)program->script_count;
    g_autofree bool *met = g_new0(bool, marks *(ODDS_ROUND + 1));
    Lessons lessons = {search,
                       watched,
                       g_new0(Game *, (gsize)threads),
                       threads,
                       learner,
                       .marks = marks,
                       .met = met,
                       .deadline = deadline};
    for (int i = 0; i < threads; i++) lessons.games[i] = fork_new(program, search->options, jit);
    for (size_t i = 0; i < ODDS_ROUND; i++)
        lessons.attempts[i] =
            (Attempt){g_array_new(FALSE, FALSE, sizeof(int32_t)), met + marks * (i + 1), 0};
    Route *route = learn(&lessons);
    for (int i = 0; i < ODDS_ROUND; i++) g_array_unref(lessons.attempts[i].positions);
    for (int i = 0; i < threads; i++) game_free(lessons.games[i]);
    g_free((void *)lessons.games);
    return route;
}

Route *learned_way(const RouteSearch *search, Sources *sources, int threads, int64_t deadline) {
    const Catalog *catalog = search->program->catalog;
    /* A way is of a career's first game, and these are numbered without regard to careers. */
    if ((!catalog->clock && !catalog->evident_clock) || search->options->career > 1) return NULL;
    Options timed = options_with_evident_clock(search->options, catalog);
    G_GNUC_UNUSED g_autoptr(GPtrArray) settings = timed.set;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, &timed, FOR_COUNTING, diagnostics);
    return program ? learn_in(program, search, threads, deadline) : NULL;
}
