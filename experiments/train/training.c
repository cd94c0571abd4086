/* Shares the budget among the stages of the search. Then it plays the games of an ordinary batch,
 * which the search never saw, with the file as it was written and with the players to compare. */
#include "experiments/train/training.h"

#include "experiments/run/failure.h"
#include "experiments/study/goal_payouts.h"
#include "experiments/train/policy_file.h"
#include "experiments/train/search.h"
#include "model/util/path.h"
#include "sim/players/career.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

#include <omp.h>

/* Standard errors by which looking at the state must gain, for the longer file to be kept. */
#define WORTH_LOOKING 2.0
enum { PLAYERS_AT_ONCE = 1024 };

/* Whether `other` does surely better on new games. */
static bool beats(Practice *practice, const Policy *other, const Policy *policy) {
    g_autoptr(Benchmark) benchmark = benchmark_new(practice, policy);
    Gain gain = benchmark_try(practice, benchmark, other, 0);
    return gain.mean > WORTH_LOOKING * gain.error;
}

/* The best fixed strategy may never come to the states in which a better player would differ, so
 * other searches start from the lead and from random play, if there is budget left. */
static Policy *search_by_state(Practice *practice, const Policy *blind, const GArray *lead,
                               bool *ran_out) {
    Policy *best = policy_copy(blind);
    int64_t until = practice_allow(practice, 0.7);
    refine(practice, &best, until);
    *ran_out = practice_spent(practice) >= until;
    for (int start = lead->len ? 0 : 1; start < 2 && practice_spent(practice) < until; start++) {
        g_autoptr(Policy) other =
            start ? policy_new(practice->program) : policy_of_lead(practice, lead, false);
        refine(practice, &other, until);
        if (beats(practice, other, best)) policy_replace(&best, g_steal_pointer(&other));
    }
    return best;
}

/* A story with a clock has menus that take no time, among which a ranking is apt to go round for
 * ever, so odds come first there. Elsewhere they are for a goal that novelty search did not meet.
 */
static Policy *search_blindly(Practice *practice, GArray **lead) {
    bool has_clock = practice->program->catalog->clock;
    Policy *weighed = has_clock ? weigh_responses(practice, practice_allow(practice, 0.8)) : NULL;
    bool explores = practice->is_sparse && !weighed;
    *lead = explores ? explore(practice, practice_allow(practice, 0.4))
                     : g_array_new(FALSE, FALSE, sizeof(int32_t));
    if (explores && !has_clock && !(*lead)->len)
        weighed = weigh_responses(practice, practice_allow(practice, 0.7));
    Policy *best = rank_responses(practice, *lead, practice_allow(practice, weighed ? 0.1 : 0.4));
    if (weighed) practice_keep_better(practice, &best, weighed);
    return best;
}

/* Gives the best policy, and the best that is blind to the state. */
static Policy *search(Practice *practice, Policy **blind, bool *ran_out) {
    g_autoptr(GArray) lead = NULL;
    *blind = search_blindly(practice, &lead);
    Policy *best = search_by_state(practice, *blind, lead, ran_out);
    if (!beats(practice, best, *blind)) policy_replace(&best, policy_copy(*blind));
    prune(practice, &best, practice->budget);
    if (policy_is_blind(best)) policy_replace(blind, policy_copy(best));
    return best;
}

/* One player's part in the fresh games. */
typedef struct {
    const Content *content;
    const Policy *policy; /* if not NULL, it plays in place of the content's chooser */
    Jit *jit;
    Career *careers; /* by thread, as `games` is */
    Game **games;
} Entrant;

static Entrant entrant_new(const Content *content, const Policy *policy, int threads) {
    Entrant entrant = {content, policy, jit_new(content->program), g_new0(Career, (gsize)threads),
                       g_new0(Game *, (gsize)threads)};
    for (int i = 0; i < threads; i++) {
        career_init(&entrant.careers[i], content->chooser, content->program, content->options,
                    entrant.jit);
        entrant.games[i] = fork_new(content->program, content->options, entrant.jit);
    }
    return entrant;
}

static void entrant_clear(Entrant *entrant, int threads) {
    for (int i = 0; i < threads; i++) {
        career_clear(&entrant->careers[i]);
        game_free(entrant->games[i]);
    }
    g_free(entrant->careers);
    g_free((void *)entrant->games);
    jit_free(entrant->jit);
}

static FreshGame entrant_play(const Entrant *entrant, int64_t number) {
    const Content *content = entrant->content;
    Career *career = &entrant->careers[omp_get_thread_num()];
    Seat seat = {.game = entrant->games[omp_get_thread_num()]};
    career_begin_game(career, seat.game, number,
                      career_persona(content->chooser, content->options, number));
    if (entrant->policy) {
        seat.game->habit = HABIT_NONE;
        for (int32_t rule; seat_next_menu(&seat);)
            seat_choose(&seat, policy_pick(entrant->policy, seat.game, &rule));
    }
    if (!seat.game->state.over) player_play(career->player, seat.game);
    if (career->previous) game_copy(career->previous, seat.game);
    return (FreshGame){read_feature(seat.game, THE_GOAL), seat.game->state.end.kind};
}

static void confirm(TrainAnswer *answer, const Entrant *entrants, int threads) {
    const Options *options = entrants->content->options;
    int64_t at_once = (int64_t)PLAYERS_AT_ONCE * options->career;
    g_autofree FreshGame *games = g_new0(FreshGame, (gsize)at_once * ENTRANTS);
    Progress progress = progress_begin(options->games, "fresh games");
    for (int64_t first = 0; first < options->games; first += at_once) {
        int64_t count = MIN(at_once, options->games - first);
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads)
        for (int64_t start = 0; start < count; start += options->career)
            for (int64_t i = start; i < MIN(start + options->career, count); i++)
                for (int who = 0; who < ENTRANTS; who++)
                    games[i * ENTRANTS + who] = who == ENTRANT_BLIND && !answer->reads_state
                                                    ? games[i * ENTRANTS + ENTRANT_TRAINED]
                                                    : entrant_play(&entrants[who], first + i);
        for (int64_t i = 0; i < count; i++) train_answer_add(answer, games + i * ENTRANTS);
        progress_show(&progress, first + count);
    }
    progress_end(&progress);
}

static Payout missed_by(const Showing *showing, const Content *content, int threads) {
    GoalRange range = {.least = showing->values.least, .most = showing->values.most};
    goals_find_payouts(content, threads, &range, 1);
    return range.payout;
}

static bool confirm_file(TrainAnswer *answer, const char *path, const Content *content,
                         const Policy *blind, int threads, GError **error) {
    /* A bare name could be read as a population, or as greedy's aim. */
    g_autofree char *file =
        g_strconcat(path_is_rooted(answer->file) ? "" : "./", answer->file, NULL);
    Options options = *content->options;
    options.chooser = file;
    g_autoptr(Content) trained =
        content_load(path, &options, FOR_COUNTING, WITHOUT_WARNINGS, error);
    if (!trained) return false;
    Entrant entrants[ENTRANTS] = {[ENTRANT_TRAINED] = entrant_new(trained, NULL, threads),
                                  [ENTRANT_BLIND] = entrant_new(content, blind, threads),
                                  [ENTRANT_BASELINE] = entrant_new(content, NULL, threads)};
    answer->career = options.career;
    confirm(answer, entrants, threads);
    for (int i = 0; i < ENTRANTS; i++) entrant_clear(&entrants[i], threads);
    Payout own = missed_by(&answer->showings[ENTRANT_TRAINED], trained, threads);
    Payout baseline = missed_by(&answer->showings[ENTRANT_BASELINE], content, threads);
    train_answer_set_payouts(answer, &own, &baseline);
    return true;
}

bool training_run(TrainAnswer *answer, const char *path, const Content *content, int threads,
                  GError **error) {
    if (!threads) threads = omp_get_max_threads();
    g_autoptr(Practice) practice =
        practice_new(content->program, content->options, threads, answer->budget);
    if (!practice_survey(practice))
        return fail_input(error, "the goal %s never gave a number", answer->goal);
    g_autoptr(Policy) blind = NULL;
    g_autoptr(Policy) best = search(practice, &blind, &answer->ran_out);
    answer->spent = practice_spent(practice);
    answer->reads_state = !policy_is_blind(best);
    g_clear_pointer(&practice, practice_free);
    return policy_file_write(best, content->program, answer, error) &&
           confirm_file(answer, path, content, blind, threads, error);
}
