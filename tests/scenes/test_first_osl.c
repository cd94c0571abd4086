/* A game that was stored before OSL had Pow, or triggers that carry values, replays as played. */
#include "scenes/compile.h"
#include "sim/vm/machine.h"
#include "tests/support/support.h"

static Sources *sources_of(const char *statements) {
    Sources *sources = sources_new();
    g_autofree char *script = g_strconcat("code: code_Start\ngold = 0\nn = 5\n", statements,
                                          "\nnews: news_Pay\ngold = 10 + turn + n\n", NULL);
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml",
                "calendar: {turns: 9}\nhooks: {start: code_Start}\ntrack: [gold]\n");
    sources_add(sources, SOURCE_GAME, "a.osl", "a.osl", script);
    return sources;
}

static int final_gold(Sources *sources) {
    g_autoptr(Options) options = options_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, options, FOR_COUNTING, diagnostics);
    assert_non_null(program);
    g_autoptr(Game) game = game_new(program, options);
    game_begin(game, 1);
    assert_int_equal(machine_run(game), STOP_OVER);
    double gold = 0;
    machine_sample(game, &gold);
    return (int)gold;
}

static void assert_readings(const char *statements, int first, int present) {
    g_autoptr(Sources) stored_then = sources_of(statements);
    stored_then->closed = true;
    assert_int_equal(final_gold(stored_then), first);
    g_autoptr(Sources) sources = sources_of(statements);
    assert_int_equal(final_gold(sources), present);
    /* Only a game that plays differently has another digest. */
    g_autofree char *digest = sources_digest(sources), *digest_then = sources_digest(stored_then);
    assert_int_equal(g_str_equal(digest, digest_then), first == present);
    sources->closed = true;
    assert_int_equal(final_gold(sources), present);
}

static void a_new_function_was_worth_nothing(void **state G_GNUC_UNUSED) {
    assert_readings("gold = 1 + Pow(2, 3)", 1, 9);
    assert_readings("gold = 1 + Log(\"sailed\")", 1, 1);
}

static void a_bracket_after_a_trigger_was_its_delay(void **state G_GNUC_UNUSED) {
    assert_readings("n = 3\ntrigger news_Pay(n = 4)", 10, 14);
    assert_readings("trigger news_Pay (n)", 15, 15);
    assert_readings("trigger news_Pay(n) - 1", 14, 14);
    assert_readings("trigger news_Pay(2)", 12, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_function_was_worth_nothing),
        cmocka_unit_test(a_bracket_after_a_trigger_was_its_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
