/* Batches that are stopped, carried on, split and joined must equal one uninterrupted run. */
#include "analysis/file/resume.h"
#include "tests/support/support.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Its games depend on those before them in a career, and some end in a fault. */
static Scratch *with_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 2}\ntrack: [.purse]\ncareer: {carry: [.purse]}",
                 "scene: scene_1Ford\nweight: 9\ntext: A ford.\n"
                 "response 1: Pay.\n  .purse += d6\nresponse 2: Wade.\n\n"
                 "scene: scene_2Mill\nweight: 9\n.purse += 1 / (d20 - 1)\n\n"
                 "scene: scene_3Inn\nweight: 9\n.purse += 2 / (d100 - 1)\n\n"
                 "scene: scene_4Comet\ntext: A comet.\n");
    return scratch;
}

#define assert_done(scratch, ...) check_done(sagasim(scratch, __VA_ARGS__))
static void check_done(Ran *ran) {
    assert_status(ran, 0);
    ran_free(ran);
}

#define assert_stopped(scratch, part, ...) check_stopped(sagasim(scratch, __VA_ARGS__), part)
static void check_stopped(Ran *ran, const char *part) {
    assert_refused(ran, 2, part);
    ran_free(ran);
}

/* Every figure, the digest and every row. */
static void assert_same(Scratch *scratch, const char *one, const char *other) {
    g_autoptr(Ran) first = sagasim(scratch, "show %s --json", one);
    g_autoptr(Ran) second = sagasim(scratch, "show %s --json", other);
    assert_string_equal(answer_string(first, "digest"), answer_string(second, "digest"));
    assert_true(json_equal(first->json, second->json));
    g_autoptr(Resumable) ours = resumable_read(scratch_path(scratch, one), NULL);
    g_autoptr(Resumable) theirs = resumable_read(scratch_path(scratch, other), NULL);
    const Rows *a = ours->rows, *b = theirs->rows;
    size_t count = (size_t)a->count;
    assert_int_equal(count, b->count);
    assert_memory_equal(a->game, b->game, count * sizeof *a->game);
    assert_memory_equal(a->outcome, b->outcome, count * sizeof *a->outcome);
    assert_memory_equal(a->persona, b->persona, count * sizeof *a->persona);
    assert_memory_equal(a->turns, b->turns, count * sizeof *a->turns);
    assert_memory_equal(a->choices, b->choices, count * sizeof *a->choices);
    assert_memory_equal(a->finals, b->finals, count * a->tracked_count * sizeof *a->finals);
    assert_memory_equal(a->seen, b->seen, count * a->seen_bytes);
}

/* The large ones go past the games that have rows, where discovery needs more. */
static const struct {
    const char *flags;
    int first, second, last;
} BATCHES[] = {
    {"", 1, 45, 1001},
    {"--career 7 --chooser curious", 10, 12, 1000},
    {"--career 5 --given '.purse > 4' --chooser '70% random, 30% curious'", 163, 502, 2003},
    {"--given 'Seen(scene_4Comet)' --no-sources", 3, 700, 3000},
    {"--chooser '95% random, 5% first'", 99990, 130001, 160000},
    {"--career 11 --chooser '60% random, 40% first'", 100003, 120005, 130000},
};

static void a_finished_run_is_extended(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    for (size_t i = 0; i < G_N_ELEMENTS(BATCHES); i++) {
        const char *flags = BATCHES[i].flags;
        assert_done(scratch, "run game %s -n %d -o whole.h5", flags, BATCHES[i].last);
        assert_done(scratch, "run game %s -n %d --threads 1", flags, BATCHES[i].first);
        assert_done(scratch, "run game %s -n %d --threads 3 --resume", flags, BATCHES[i].second);
        assert_done(scratch, "run game %s -n %d --resume --checkpoint 1e-6", flags,
                    BATCHES[i].last);
        assert_same(scratch, "whole.h5", "game.h5");
    }
}

static void parts_are_extended_and_joined_in_any_order(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    for (size_t i = 0; i < G_N_ELEMENTS(BATCHES); i++) {
        const char *flags = BATCHES[i].flags;
        int games = BATCHES[i].second;
        assert_done(scratch, "run game %s -n %d --shard 1/3", flags, BATCHES[i].first);
        assert_done(scratch, "run game %s -n %d --shard 1/3 --resume", flags, games);
        assert_done(scratch, "run game %s -n %d --shard 2/3 --threads 1", flags, games);
        assert_done(scratch, "run game %s -n %d --shard 3/3", flags, games);
        assert_done(scratch, "merge -o game.h5 game.%s.h5 game.%s.h5 game.2of3.h5",
                    i % 2 ? "1of3" : "3of3", i % 2 ? "3of3" : "1of3");
        assert_done(scratch, "run game %s -n %d -o whole.h5", flags, games);
        assert_same(scratch, "whole.h5", "game.h5");
        assert_done(scratch, "run game %s -n %d --resume", flags, BATCHES[i].last);
        assert_done(scratch, "run game %s -n %d -o whole.h5", flags, BATCHES[i].last);
        assert_same(scratch, "whole.h5", "game.h5");
    }
}

static void precision_stops_at_the_same_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    assert_done(scratch, "run game --precision 0.02 -o whole.h5");
    assert_done(scratch, "run game --precision 0.02 -n 1000");
    assert_done(scratch, "run game --precision 0.02 -n 5001 --resume");
    assert_done(scratch, "run game --precision 0.02 --resume --checkpoint 1e-6");
    assert_same(scratch, "whole.h5", "game.h5");
    assert_done(scratch, "run game --precision 0.02 --resume");
    assert_same(scratch, "whole.h5", "game.h5");
    assert_stopped(scratch, "give -n", "run game --precision 0.02 --shard 1/2");
}

static void expectations_are_judged_on_every_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(
        scratch, "trial.yaml",
        "game: game\ngames: 900\nchooser: 50% random, 50% first\ncheckpoint: 5\n"
        "expect: ['mean(.purse * 2) > 1', 'median(.purse) < 9', 'chance(.purse > 3) > 1%']\n");
    g_autoptr(Ran) whole = sagasim(scratch, "run trial.yaml -o whole.h5 --json");
    assert_claim(whole, "expectations.length = 3");
    assert_done(scratch, "run trial.yaml -n 500 --shard 1/2");
    assert_done(scratch, "run trial.yaml -n 500 --shard 2/2");
    assert_done(scratch, "merge -o trial.h5 trial.2of2.h5 trial.1of2.h5");
    g_autoptr(Ran) resumed = sagasim(scratch, "run trial.yaml --resume --json");
    assert_string_equal(whole->out, resumed->out);
    assert_stopped(scratch, "what the expectations measure",
                   "run trial.yaml --resume --expect 'mean(.purse + 1) > 0'");
    assert_done(scratch,
                "run game -n 901 --chooser '50%% random, 50%% first' -o trial.h5 --resume");
}

/* Starts an endless run, and signals it once it has saved a checkpoint under that name. */
static Ran *stop_run(Scratch *scratch, const char *flags, const char *checkpoint, int number) {
    /* A shell has its background jobs ignore SIGINT, and the program would inherit that. */
    signal(SIGINT, SIG_DFL);
    g_autofree char *command = g_strconcat("run game -n 4e9 --checkpoint 1e-6 ", flags, NULL);
    Ran *ran = sagasim_start((Launch){.folder = scratch}, command);
    const char *path = scratch_path(scratch, checkpoint);
    for (int tries = 0; tries < 30000 && !g_file_test(path, G_FILE_TEST_EXISTS); tries++)
        g_usleep(1000);
    /* Its first rounds are tiny, so the signal falls in the writing of another checkpoint. */
    g_usleep(5000);
    kill(ran->pid, number);
    assert_int_equal(sagasim_wait(ran)->status, 128 + number);
    return ran;
}

static int games_reached(Scratch *scratch, const char *name) {
    g_autoptr(Ran) shown = sagasim(scratch, "show %s --json", name);
    assert_claim(shown, "finished = false");
    assert_claim(shown, "games_planned = 4000000000");
    assert_claim(shown, "games > 0");
    return (int)answer_number(shown, "options.games");
}

static void a_stopped_run_leaves_its_games_and_is_carried_on(void **state G_GNUC_UNUSED) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        g_autoptr(Scratch) scratch = with_game();
        g_autoptr(Ran) ran = stop_run(scratch, "--career 3", "game.h5", SIGNALS[i]);
        if (SIGNALS[i] != SIGKILL) assert_contains(ran->err, "--resume");
        g_autoptr(Ran) shown = sagasim(scratch, "show game.h5");
        assert_contains(shown->out, "Unfinished: ");
        int games = games_reached(scratch, "game.h5") + 100;
        assert_done(scratch, "run game --career 3 -n %d --resume --threads 5", games);
        assert_done(scratch, "run game --career 3 -n %d -o whole.h5", games);
        assert_same(scratch, "whole.h5", "game.h5");
    }
}

static void an_interrupt_saves_without_checkpoints(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    /* The note comes once signals are held. */
    g_autoptr(Ran) ran =
        sagasim_start((Launch){.folder = scratch}, "run game -n 4e9 --checkpoint 0 --resume");
    for (int tries = 0; tries < 3000; tries++) {
        const char *said = scratch_read(ran->streams, "err");
        if (said && strstr(said, "nothing was saved")) break;
        g_usleep(10000);
    }
    kill(ran->pid, SIGTERM);
    assert_refused(sagasim_wait(ran), 128 + SIGTERM, "game.h5 holds the");
    games_reached(scratch, "game.h5");
}

static void earlier_results_outlast_a_killed_run(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    assert_done(scratch, "run game -n 50 --seed 9");
    ran_free(stop_run(scratch, "", "game.h5.checkpoint", SIGKILL));
    g_autoptr(Ran) earlier = sagasim(scratch, "show game.h5 --json");
    assert_claim(earlier, "games = 50");
    int games = games_reached(scratch, "game.h5.checkpoint") + 1;
    assert_done(scratch, "run game -n %d --resume", games);
    assert_null(scratch_read(scratch, "game.h5.checkpoint"));
    /* With nothing saved, as after a kill before the first checkpoint. */
    assert_done(scratch, "run game -n %d --resume -o whole.h5", games);
    assert_same(scratch, "whole.h5", "game.h5");
    assert_int_equal(symlink("whole.h5", scratch_path(scratch, "game.h5.checkpoint")), 0);
    assert_stopped(scratch, "is a link", "run game");
}

static void a_stopped_run_replaces_no_results_and_no_checkpoint(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    assert_done(scratch, "run game -n 50 --seed 9");
    g_autoptr(Ran) first = stop_run(scratch, "", "game.h5.checkpoint", SIGINT);
    assert_contains(first->err, "game.h5.checkpoint holds the");
    ran_free(stop_run(scratch, "--seed 2", "game.h5.checkpoint-2", SIGTERM));
    g_autoptr(Ran) earlier = sagasim(scratch, "show game.h5 --json");
    assert_claim(earlier, "games = 50");
    assert_done(scratch, "run game -n 60 --seed 3");
    int games = games_reached(scratch, "game.h5.checkpoint-2") + 1;
    assert_done(scratch, "run game -n %d --seed 2 --resume", games);
    assert_string_equal(scratch_list(scratch, "."), "game game.h5 game.h5.checkpoint");
    assert_done(scratch, "run game -n %d --seed 2 -o whole.h5", games);
    assert_same(scratch, "whole.h5", "game.h5");
}

static void a_stopped_run_in_the_output_is_set_aside(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    ran_free(stop_run(scratch, "", "game.h5", SIGINT));
    int games = games_reached(scratch, "game.h5");
    assert_done(scratch, "run game -n 50 --seed 9");
    assert_int_equal(games_reached(scratch, "game.h5.checkpoint"), games);
}

static void a_killed_shard_is_joined_only_once_finished(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    ran_free(stop_run(scratch, "--shard 2/2", "game.2of2.h5", SIGKILL));
    assert_stopped(scratch, "part 2/2, is unfinished", "merge -o game.h5 game.2of2.h5");
    int games = games_reached(scratch, "game.2of2.h5") + 70;
    assert_done(scratch, "run game -n %d --shard 2/2 --resume", games);
    assert_done(scratch, "run game -n %d --shard 1/2", games);
    assert_done(scratch, "merge -o game.h5 game.2of2.h5 game.1of2.h5");
    assert_done(scratch, "run game -n %d -o whole.h5", games);
    assert_same(scratch, "whole.h5", "game.h5");
}

static void resuming_is_refused_with_the_difference(void **state G_GNUC_UNUSED) {
    static const char *const CHANGES[][2] = {
        {"--seed 2", "--seed is 1 in game.h5 and 2 in this run"},
        {"--chooser first", "--chooser is random"},
        {"--set .purse=3", "--set is not given"},
        {"--track .purse+1", "--track"},
        {"--turns 1", "--turns"},
        {"--start scene_1Ford", "--start"},
        {"--max-choices 1", "--max-choices"},
        {"--engine scan", "--engine"},
        {"--career 2", "--career"},
        {"--given .purse>1", "--given"},
        {"--precision 0.1", "--precision"},
        {"--shard 1/2 -o game.h5", "--shard"},
        {"-n 99", "already reached 100 games"}};
    g_autoptr(Scratch) scratch = with_game();
    assert_done(scratch, "run game -n 100");
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++)
        assert_stopped(scratch, CHANGES[i][1], "run game -n 200 --resume %s", CHANGES[i][0]);
    assert_done(scratch, "run game -n 100 -o whole.h5");
    assert_same(scratch, "whole.h5", "game.h5");
    assert_done(scratch, "run game -n 150 --resume --engine plain --strict");

    scratch_write(scratch, "who.yaml", "rules: [{pick: Pay.}]\n");
    assert_done(scratch, "run game -n 9 --chooser who.yaml -o who.h5 --no-sources");
    scratch_write(scratch, "who.yaml", "rules: [{pick: Wade.}]\n");
    assert_stopped(scratch, "chooser's file", "run game --chooser who.yaml -o who.h5 --resume");
    scratch_write(scratch, "game/more.osl", "scene: scene_5Fair\n");
    assert_stopped(scratch, "content differs", "run game --resume");
    assert_stopped(scratch, "more.osl", "run game --resume");
}

static void merging_is_refused_with_the_reason(void **state G_GNUC_UNUSED) {
    static const char *const OTHERS[][2] = {
        {"--shard 1/4", "overlap: both are part 1/4"},
        {"--shard 2/3", "different splits"},
        {"", "different splits"},
        {"--shard 2/4 --seed 2", "--seed is 1 in a.h5 and 2 in b.h5"},
        {"--shard 2/4 -n 301", "-n is 300 in a.h5 and 301 in b.h5"},
        {"--shard 3/4", "parts 2/4, 4/4 are missing"}};
    g_autoptr(Scratch) scratch = with_game();
    assert_done(scratch, "run game -n 300 --shard 1/4 -o a.h5");
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) {
        assert_done(scratch, "run game -n 300 -o b.h5 %s", OTHERS[i][0]);
        assert_stopped(scratch, OTHERS[i][1], "merge -o all.h5 a.h5 b.h5");
    }
    assert_stopped(scratch, "-o FILE", "merge a.h5");
    assert_stopped(scratch, "will not overwrite", "merge -o game/story.osl a.h5");
    scratch_write(scratch, "game/more.osl", "scene: scene_5Fair\n");
    assert_done(scratch, "run game -n 300 --shard 2/4 -o b.h5");
    assert_stopped(scratch, "content differs", "merge -o all.h5 a.h5 b.h5");
    assert_null(scratch_read(scratch, "all.h5"));
}

static void a_part_is_marked(void **state G_GNUC_UNUSED) {
    static const char *const BAD[] = {"0/2", "3/2", "1", "1/0", "a/b", "1/2/3", "-1/2"};
    g_autoptr(Scratch) scratch = with_game();
    assert_done(scratch, "run game -n 100 --shard 2/2 -o a.h5");
    g_autoptr(Ran) text = sagasim(scratch, "show a.h5 scenes");
    assert_contains(text->out, "Part 2/2 of a batch of 100 games");
    g_autoptr(Ran) json = sagasim(scratch, "show a.h5 --json");
    assert_claim(json, "shard = \"2/2\"");
    assert_claim(json, "games = 36"); /* 32 to 63, and 96 to 99 */
    assert_done(scratch, "report a.h5 -o a.html");
    assert_contains(scratch_read(scratch, "a.html"), "2/2 of the batch");
    assert_stopped(scratch, "merge", "compare a.h5 a.h5");
    for (size_t i = 0; i < G_N_ELEMENTS(BAD); i++)
        assert_stopped(scratch, "--shard takes I/N", "run game --shard=%s", BAD[i]);
    assert_stopped(scratch, "--checkpoint takes seconds", "run game --checkpoint soon");
}

/* The peak is that of the largest child so far, so this test comes first. */
static void memory_does_not_grow_with_the_games(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    struct rusage few, many;
    assert_done(scratch, "run game -n 2e5 --threads 2 -o few.h5");
    getrusage(RUSAGE_CHILDREN, &few);
    assert_done(scratch, "run game -n 3e6 --threads 2 -o many.h5");
    getrusage(RUSAGE_CHILDREN, &many);
    assert_in_range(many.ru_maxrss, 1, few.ru_maxrss * 3 / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_does_not_grow_with_the_games),
        cmocka_unit_test(a_finished_run_is_extended),
        cmocka_unit_test(parts_are_extended_and_joined_in_any_order),
        cmocka_unit_test(precision_stops_at_the_same_game),
        cmocka_unit_test(expectations_are_judged_on_every_game),
        cmocka_unit_test(a_stopped_run_leaves_its_games_and_is_carried_on),
        cmocka_unit_test(an_interrupt_saves_without_checkpoints),
        cmocka_unit_test(a_stopped_run_replaces_no_results_and_no_checkpoint),
        cmocka_unit_test(a_stopped_run_in_the_output_is_set_aside),
        cmocka_unit_test(earlier_results_outlast_a_killed_run),
        cmocka_unit_test(a_killed_shard_is_joined_only_once_finished),
        cmocka_unit_test(resuming_is_refused_with_the_difference),
        cmocka_unit_test(merging_is_refused_with_the_reason),
        cmocka_unit_test(a_part_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
