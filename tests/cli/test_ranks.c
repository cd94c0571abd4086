/* Sweeps that are stopped and resumed, and runs and sweeps on several ranks. The latter need
 * `make test MPI=1`. */
#include "tests/support/support.h"

#include <signal.h>

#define SWEEP                                                                                      \
    "sweep game --vary 'odds=1..24 by 1' --measure 'mean(heads)' --measure 'median(heads)' --json"
#define LONG_SWEEP SWEEP " -n 60000 --threads 1"

static const char SCRIPT[] = "scene: scene_1Toss\ntext: A coin.\n"
                             "response 1: Toss.\n  heads += d6 * odds\nresponse 2: Keep it.\n\n"
                             "scene: scene_2Rest\ntext: A bench.\n\n"
                             "scene: scene_3Road\nweight: 0.1\ntext: A road.\n";

static Scratch *with_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 3}\nparams: {odds: 2}\ntrack: [heads]", SCRIPT);
    return scratch;
}

static const char *digest_on(int ranks, Scratch *scratch, const char *command) {
    g_autoptr(Ran) ran = sagasim_with((Launch){.folder = scratch, .ranks = ranks}, "%s", command);
    assert_status(ran, 0);
    char *digest = g_strdup(answer_string(ran, "digest"));
    g_ptr_array_add(scratch->strings, digest);
    return digest;
}

/* Sends the signal once the file has appeared. */
static Ran *stopped(Launch launch, const char *command, const char *file, int number) {
    signal(SIGINT, SIG_DFL);
    Ran *ran = sagasim_start(launch, command);
    for (int tries = 0; tries < 30000 && !scratch_read(launch.folder, file); tries++)
        g_usleep(1000);
    kill(ran->pid, number);
    return sagasim_wait(ran);
}

static void a_stopped_sweep_resumes_to_the_same_digest(void **state G_GNUC_UNUSED) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGKILL};
    g_autoptr(Scratch) scratch = with_game();
    const char *whole = digest_on(0, scratch, LONG_SWEEP);
    const char *earlier = digest_on(0, scratch, SWEEP " -n 10");
    assert_string_not_equal(whole, earlier);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        g_autoptr(Ran) ran = stopped((Launch){.folder = scratch}, LONG_SWEEP " --checkpoint 0.001",
                                     "game-sweep.h5.checkpoint", SIGNALS[i]);
        assert_refused(ran, 128 + SIGNALS[i], SIGNALS[i] == SIGKILL ? "" : "add --resume");
        assert_string_equal(digest_on(0, scratch, "show game-sweep.h5 --json"),
                            i ? whole : earlier);
        g_autoptr(Ran) resumed = sagasim(scratch, SWEEP " -n 60000 --resume");
        assert_contains(resumed->err, "resuming with");
        assert_lacks(resumed->err, "with 0 of");
        assert_string_equal(answer_string(resumed, "digest"), whole);
        assert_string_equal(scratch_list(scratch, "."), "game game-sweep.h5");
    }
}

static void a_changed_sweep_is_not_resumed(void **state G_GNUC_UNUSED) {
    static const char *const CHANGES[][2] = {{"--seed 2", "(seed was \"1\")"},
                                             {"--turns 2", "options have changed"},
                                             {"--vary weight.scene_2Rest=1,2", "settings"},
                                             {"--measure 'chance(heads > 3)'", "measures"}};
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(scratch, "mine.yaml", "first\n");
    ran_free(stopped((Launch){.folder = scratch},
                     LONG_SWEEP " --chooser mine.yaml --checkpoint 0.001",
                     "game-sweep.h5.checkpoint", SIGTERM));
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, LONG_SWEEP " --chooser mine.yaml --resume %s", CHANGES[i][0]);
        assert_refused(ran, 2, CHANGES[i][1]);
    }
    scratch_write(scratch, "mine.yaml", "random\n");
    g_autoptr(Ran) chooser = sagasim(scratch, LONG_SWEEP " --chooser mine.yaml --resume");
    assert_refused(chooser, 2, "a chooser's files have changed");
    scratch_write(scratch, "game/more.osl", "scene: scene_4Mill\ntext: A mill.\n");
    g_autoptr(Ran) content = sagasim(scratch, LONG_SWEEP " --chooser mine.yaml --resume");
    assert_refused(content, 2, "the game's files have changed");
    assert_string_equal(scratch_list(scratch, "."), "game game-sweep.h5.checkpoint mine.yaml");
    /* Another sweep leaves that checkpoint alone. */
    digest_on(0, scratch, SWEEP " -n 10 --checkpoint 0.000001");
    assert_string_equal(scratch_list(scratch, "."),
                        "game game-sweep.h5 game-sweep.h5.checkpoint mine.yaml");
}

static void ranks_give_the_digest_of_one_process(void **state G_GNUC_UNUSED) {
    static const char *const COMMANDS[] = {
        "run game --json -n 5",
        "run game --json -n 301 --threads 2 --given 'heads > 0'",
        "run game --json -n 1503 --career 7 --chooser '60% random, 40% first'",
        SWEEP " -n 500 --threads 2",
    };
    if (!g_getenv("MPIEXEC")) skip();
    g_autoptr(Scratch) scratch = with_game();
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autoptr(Ran) alone = sagasim(scratch, "%s", COMMANDS[i]);
        assert_status(alone, 0);
        assert_contains(alone->out, "\"digest\"");
        for (int ranks = 2; ranks <= 3; ranks++) {
            g_autoptr(Ran) ran = sagasim_with((Launch){.folder = scratch, .ranks = ranks},
                                              "%s --checkpoint 0.000001", COMMANDS[i]);
            assert_status(ran, 0);
            assert_string_equal(ran->out, alone->out);
        }
    }
    assert_string_equal(scratch_list(scratch, "."), "game game-sweep.h5 game.h5");
}

static void any_number_of_ranks_resumes_any_other(void **state G_GNUC_UNUSED) {
    if (!g_getenv("MPIEXEC")) skip();
    g_autoptr(Scratch) scratch = with_game();
    digest_on(0, scratch, "run game --json --career 3 -n 1000");
    digest_on(3, scratch, "run game --json --career 3 -n 2000 --resume");
    assert_string_equal(digest_on(0, scratch, "run game --json --career 3 -n 3000 --resume"),
                        digest_on(0, scratch, "run game --json --career 3 -n 3000"));

    Launch two = {.folder = scratch, .ranks = 2};
    g_autoptr(Ran) run = stopped(two, "run game -n 4e9 -o a.h5 --checkpoint 0.01", "a.h5", SIGTERM);
    assert_contains(run->err, "add --resume");
    g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 --json");
    g_autofree char *same =
        g_strdup_printf("run game --json -n %.0f", answer_number(shown, "games"));
    assert_string_equal(answer_string(shown, "digest"), digest_on(0, scratch, same));

    g_autoptr(Ran) sweep =
        stopped(two, LONG_SWEEP " --checkpoint 0.001", "game-sweep.h5.checkpoint", SIGTERM);
    assert_contains(sweep->err, "add --resume");
    const char *resumed = digest_on(3, scratch, LONG_SWEEP " --resume");
    assert_string_equal(resumed, digest_on(0, scratch, LONG_SWEEP));
}

static void an_error_ends_every_rank_and_is_told_once(void **state G_GNUC_UNUSED) {
    static const char *const MISTAKES[][2] = {{"run game -n 4e9 -o none/a.h5", "cannot write"},
                                              {SWEEP " -n 4e9 -o none/a.h5", "cannot write"},
                                              {"run game --set od=1", "stopped by 1 error"},
                                              {"run game --shard 1/2", "several ranks"}};
    if (!g_getenv("MPIEXEC")) skip();
    g_autoptr(Scratch) scratch = with_game();
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++) {
        g_autoptr(Ran) ran =
            sagasim_with((Launch){.folder = scratch, .ranks = 3}, "%s", MISTAKES[i][0]);
        assert_refused(ran, 2, MISTAKES[i][1]);
        g_auto(GStrv) halves = g_strsplit(ran->err, MISTAKES[i][1], 0);
        assert_int_equal(g_strv_length(halves), 2);
    }
}

/* After a colon, mpiexec takes another command for the next ranks. */
static void ranks_need_the_same_game_but_not_the_same_disk(void **state G_GNUC_UNUSED) {
    if (!g_getenv("MPIEXEC")) skip();
    g_autoptr(Scratch) here = with_game(), there = with_game();
    g_autofree char *command = g_strdup_printf(
        "run game --json : -n 1 -wdir '%s' '%s' run game --json", there->path, g_getenv("SAGASIM"));
    assert_string_equal(digest_on(1, here, command), digest_on(0, here, "run game --json"));
    assert_string_equal(scratch_list(there, "."), "game");
    scratch_write(there, "game/more.osl", "scene: scene_4Mill\ntext: A mill.\n");
    g_autoptr(Ran) ran = sagasim_with((Launch){.folder = here, .ranks = 1}, "%s", command);
    assert_refused(ran, 2, "not the same as on rank 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_sweep_resumes_to_the_same_digest),
        cmocka_unit_test(a_changed_sweep_is_not_resumed),
        cmocka_unit_test(ranks_give_the_digest_of_one_process),
        cmocka_unit_test(any_number_of_ranks_resumes_any_other),
        cmocka_unit_test(an_error_ends_every_rank_and_is_told_once),
        cmocka_unit_test(ranks_need_the_same_game_but_not_the_same_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
