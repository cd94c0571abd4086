/* Forks keep lucky games, but learn nothing from them. Where hundreds of small choices decide how
 * long a game lasts, it is quicker to learn odds for the responses (sim/search/odds_learner.c), and
 * to write down the first game that arrives. */
#include "experiments/reach/learned_way.h"

#include "scenes/compile.h"
#include "sim/jit/jit.h"
#include "sim/search/odds_learner.h"

#include <omp.h>

enum { PATIENCE = 40 }; /* rounds in which the games get no further, on average */

/* What one thread plays with. */
typedef struct {
    GoalTest *goal_test;
    Game *game;
} Seeker;

/* Returns whether the game arrived. Its choices go into `route`, unless that is NULL. */
static bool play(const Seeker *seeker, OddsLearner *learner, uint64_t seed, int64_t number,
                 Route *route) {
    Game *game = seeker->game;
    game_begin(game, key_of_game(seed, number));
    game->pause_turn = 0;
    for (;;) {
        Stop stop = machine_run(game);
        if (goal_test_has_arrived(seeker->goal_test, game)) return true;
        if (stop == STOP_OVER) return false;
        game->pause_turn += stop == STOP_PAUSE;
        if (stop != STOP_MENU) continue;
        int32_t position = odds_learner_pick(learner, (int32_t)(number % ODDS_ROUND), game);
        if (route) {
            Step step = step_choosing(game, position);
            g_array_append_val(route->steps, step);
        }
        machine_choose(game, position);
    }
}

static Route *retrace(const Seeker *seeker, OddsLearner *learner, uint64_t seed, int64_t number) {
    Route *route = route_new(number);
    play(seeker, learner, seed, number, route);
    route->turns = seeker->game->state.turns_begun;
    route->choices = seeker->game->state.choices;
    return route;
}

static Route *learn(const Seeker *seekers, int threads, uint64_t seed, int64_t deadline,
                    bool *out_of_time) {
    g_autoptr(OddsLearner) learner = odds_learner_new(seekers->game->program, 0);
    double furthest = 0;
    for (int64_t first = 0, idle = 0; idle < PATIENCE; first += ODDS_ROUND) {
        bool arrived[ODDS_ROUND] = {false}, late = false;
        double headway = 0; /* a sum of whole numbers, which no order changes */
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) reduction(+ : headway) reduction(|| : late)
        for (int32_t i = 0; i < ODDS_ROUND; i++) {
            late = late || g_get_monotonic_time() >= deadline;
            if (late) continue;
            const Seeker *seeker = &seekers[omp_get_thread_num()];
            arrived[i] = play(seeker, learner, seed, first + i, NULL);
            odds_learner_score(learner, i, seeker->game, 0);
            headway += game_headway(seeker->game);
        }
        *out_of_time |= late;
        for (int32_t i = 0; i < ODDS_ROUND; i++)
            if (arrived[i]) return retrace(seekers, learner, seed, first + i);
        if (late) break;
        odds_learner_update(learner, 1);
        idle = headway > furthest ? 0 : idle + 1;
        furthest = fmax(furthest, headway);
    }
    return NULL;
}

static Route *learn_in(const Program *program, const Jit *jit, const Options *options,
                       SearchGoal sought, int threads, int64_t deadline, bool *out_of_time) {
    g_autofree Seeker *seekers = g_new0(Seeker, (gsize)threads);
    for (int i = 0; i < threads; i++) {
        seekers[i].goal_test = goal_test_new(program, sought);
        RouteSearch search = goal_test_route_search(seekers[i].goal_test, options, jit);
        seekers[i].game = route_search_game(&search);
    }
    Route *route = learn(seekers, threads, options->seed, deadline, out_of_time);
    for (int i = 0; i < threads; i++) {
        game_free(seekers[i].game);
        goal_test_free(seekers[i].goal_test);
    }
    return route;
}

Route *learned_way(const OddsSearch *search, Sources *sources, int threads, int64_t deadline,
                   bool *out_of_time) {
    const Catalog *catalog = search->program->catalog;
    SearchGoal sought = search->sought;
    /* A way is of a career's first game, and these are numbered without regard to careers. */
    if (search->options->career > 1) return NULL;
    if (catalog->clock)
        return learn_in(search->program, search->jit, search->options, sought, threads, deadline,
                        out_of_time);
    /* A fault is known by its place in one program's code. */
    if (!catalog->evident_clock || sought.fault) return NULL;
    Options timed = options_with_evident_clock(search->options, catalog);
    G_GNUC_UNUSED g_autoptr(GPtrArray) settings = timed.set;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, &timed, FOR_EXPLAINING, diagnostics);
    if (!program) return NULL;
    g_autoptr(Jit) jit = jit_new(program);
    if (sought.until != NO_ROUTINE) sought.until = program->gauges[0].routine;
    return learn_in(program, jit, &timed, sought, threads, deadline, out_of_time);
}
