/* A game that was forked at all kinds of stop is the very game that its route plays, in a program
 * that was compiled for another purpose. */
#include "scenes/compile.h"
#include "scenes/files/find_files.h"
#include "sim/players/route_narration.h"
#include "sim/jit/jit.h"
#include "tests/support/support.h"
#include "sim/search/route_search.h"

enum { GAMES = 25, FORK_EVERY = 5 };

static Program *compile_at(const char *path, const Options *options, Purpose purpose) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(path, diagnostics);
    Program *program = compile_game(sources, options, purpose, diagnostics);
    assert_non_null(program);
    return program;
}

static bool never(void *context G_GNUC_UNUSED, Game *game G_GNUC_UNUSED) { return false; }

static char *describe(Game *game) {
    const Program *program = game->program;
    const GameState *state = &game->state;
    GString *text = g_string_new("");
    g_string_printf(text, "%s after %d turns and %d choices; key %" G_GUINT64_FORMAT ";",
                    state->over ? state->end.name : "not over", state->turns_begun, state->choices,
                    state->future_key);
    for (guint i = 0; i < program->catalog->tracked->len; i++)
        g_string_append_printf(text, " %a", machine_read_tracked(game, program->tracked[i], i));
    for (int32_t i = 0; i < program->script_count; i++)
        g_string_append_printf(text, " %u", game->last_runs[i]);
    return g_string_free(text, FALSE);
}

/* Returns how many of the forks were in mid-script. */
static int play_with_forks(Game *game, ForkHistory *fork_history, Stream *whim) {
    int within = 0;
    game->pause_turn = 0;
    for (Stop stop; (stop = fork_history->stop = machine_run(game)) != STOP_OVER;) {
        while (pcg_below(whim, FORK_EVERY) == 0) {
            fork_history_salt(fork_history, game, pcg_next(whim));
            within += stop == STOP_WATCH || stop == STOP_TELL;
        }
        game->pause_turn += stop == STOP_PAUSE;
        if (stop == STOP_MENU)
            machine_choose(game,
                           (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count));
    }
    return within;
}

static char *describe_route(const Program *program, const Options *options, const Route *route) {
    g_autoptr(Game) game = game_new(program, options);
    RouteNarration guide = {.route = route};
    game_begin(game, key_of_game(options->seed, route->number));
    route_narration_begin(&guide, game);
    for (Stop stop; (stop = route_narration_run(&guide, game)) == STOP_TELL || stop == STOP_MENU;)
        if (stop == STOP_MENU) machine_choose(game, route_narration_pick(&guide, game));
    assert_int_equal(route_narration_strayed_at(&guide), -1);
    return describe(game);
}

static void assert_retraced(const char *path, int32_t turns, const char *set) {
    g_autoptr(Options) options = options_new();
    options->turns = turns;
    options->max_choices = 150;
    if (set) g_ptr_array_add(options->set, g_strdup(set));
    g_autoptr(Program) forked = compile_at(path, options, FOR_NARRATING);
    g_autoptr(Program) told = compile_at(path, options, FOR_COUNTING);
    g_autoptr(Jit) jit = jit_new(forked);
    RouteSearch quest = {forked, options, jit, .reached = never};
    g_autoptr(Game) game = route_search_game(&quest);
    Stream whim = 1;
    int within = 0;
    for (int64_t number = 0; number < GAMES; number++) {
        ForkHistory fork_history = {0};
        fork_history_begin(&fork_history, number);
        game_begin(game, key_of_game(options->seed, number));
        within += play_with_forks(game, &fork_history, &whim);
        g_autoptr(Route) route = route_of_fork_history(&quest, NULL, &fork_history);
        fork_history_clear(&fork_history);
        g_autofree char *played = describe(game), *again = describe_route(told, options, route);
        assert_string_equal(again, played);
    }
    assert_true(within > 0);
}

static void in_osl(void **state G_GNUC_UNUSED) {
    assert_retraced("scenes/starter", 0, "calendar.years=2..9");
    assert_retraced("scenes/games/ashvale", 12, NULL);
}

static void in_the_dialogue_languages(void **state G_GNUC_UNUSED) {
    assert_retraced("scenes/games/bell-conv", 0, NULL);
    assert_retraced("scenes/games/cistern-quests", 0, NULL);
    assert_retraced("scenes/games/ferry-spess", 0, NULL);
    assert_retraced("scenes/games/lantern-jam", 0, NULL);
    assert_retraced("scenes/games/lighthouse-mud", 0, NULL);
}

static void in_ink(void **state G_GNUC_UNUSED) {
    assert_retraced("scenes/games/tide-ink", 0, NULL);
    assert_retraced("scenes/games/tide-ink", 0, "ink.random=shipped");
}

static void in_other_peoples_ink(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/ink");
    static const char *const NAMES[] = {"pontoon",   "swindlestones", "sky-caravan",
                                        "innkeeper", "dog-adventure", "intercept"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *path = g_build_filename(folder, NAMES[i], "story.json", NULL);
        assert_retraced(path, 0, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_osl),
        cmocka_unit_test(in_the_dialogue_languages),
        cmocka_unit_test(in_ink),
        cmocka_unit_test(in_other_peoples_ink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
