/* `run`, `show` and `plot`: what decides the games, and what happens to files. */
#include "tests/support/support.h"

#include <signal.h>
#include <sys/resource.h>

static Scratch *with_ferry(void) {
    Scratch *scratch = scratch_new();
    g_autoptr(Ran) init = sagasim(scratch, "init ferry");
    assert_status(init, 0);
    return scratch;
}

G_GNUC_PRINTF(2, 3) static const char *digest_of(Scratch *scratch, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    g_autoptr(Ran) ran = sagasim(scratch, "%s --json", arguments);
    return g_intern_string(answer_string(ran, "digest"));
}

static void any_number_of_threads_gives_one_digest(void **state G_GNUC_UNUSED) {
    static const char *const BATCHES[] = {"ferry -n 1", "ferry -n 5", "ferry -n 4096",
                                          "ferry -n 10007", "ashvale -n 203"};
    g_autoptr(Scratch) scratch = with_ferry();
    g_autofree char *games = g_canonicalize_filename("scenes/games/", NULL);
    g_autofree char *bundled = g_shell_quote(games);
    for (size_t i = 0; i < G_N_ELEMENTS(BATCHES); i++) {
        const char *folder = g_str_has_prefix(BATCHES[i], "ferry") ? "." : bundled;
        const char *one = digest_of(scratch, "run %s/%s --threads 1", folder, BATCHES[i]);
        assert_string_equal(one, digest_of(scratch, "run %s/%s --threads 2", folder, BATCHES[i]));
        assert_string_equal(one, digest_of(scratch, "run %s/%s --threads 7", folder, BATCHES[i]));
    }
}

static void each_option_reaches_the_games(void **state G_GNUC_UNUSED) {
    static const char *const OPTIONS[] = {
        "--seed 2",        "--chooser first", "--set fare=3", "--turns 7", "--start scene_2Pedlar",
        "--max-choices 3", "--track year",    "--engine scan"};
    g_autoptr(Scratch) scratch = with_ferry();
    const char *usual = digest_of(scratch, "run ferry -n 200");
    assert_string_equal(usual, digest_of(scratch, "show ferry.h5"));
    assert_string_equal(usual, digest_of(scratch, "run ferry/game.yaml -n 200 --seed 1"));
    assert_string_equal(usual, digest_of(scratch, "run ferry/ -n 200 --engine plain"));
    assert_string_equal(usual, digest_of(scratch, "run ferry -n 200 --no-sources"));
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        assert_string_not_equal(usual, digest_of(scratch, "run ferry -n 200 %s", OPTIONS[i]));
    assert_string_equal(scratch_list(scratch, "."), "ferry ferry.h5");
}

/* Files as people save them */

static const char MANIFEST[] = "calendar:\n  turns: 6\nvariables:\n  Rowing: 3\ntrack: [.goods]\n";
static const char SCRIPT[] = "scene: scene_1Ford\n"
                             "art, left, [.goods < 9 AND NOT d6 = 1], mayRepeat\n"
                             "music: \"Water\"\n"
                             "response 1: Row.\n"
                             "{\n"
                             "  test Rowing vs Current d6\n"
                             "  win: .goods += q\n"
                             "  if [d2 = 1] then { End(\"Across\") } else { .goods -= 1 }\n"
                             "}\n"
                             "response 2: Wait.\n"
                             "  SceneContinues\n";

static char *replaced(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static void the_way_a_file_was_saved_changes_no_game(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *pattern, *replacement;
        bool manifest_too;
    } HABITS[] = {
        {"\n", "\r\n", true},
        {"\n", "\r", true},
        {"\n", "  \n\n", true},
        {"\n\\z", "", true},
        {"\\A(.)", "\uFEFF\\1", true},
        {" +", "\t", false},
        {"\"(\\w+)\"", "\u201C\\1\u201D", false},
        {"\\b(scene|left|mayRepeat|music|response|test|vs|win|if|then|else|SceneContinues|End)\\b",
         "\\U\\1", false},
        {"\\b(AND|NOT|mayRepeat|SceneContinues|End)\\b", "\\L\\1", false},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, SCRIPT);
    const char *clean = digest_of(scratch, "run game -n 300");
    for (size_t i = 0; i < G_N_ELEMENTS(HABITS); i++) {
        g_autofree char *script = replaced(SCRIPT, HABITS[i].pattern, HABITS[i].replacement);
        g_autofree char *manifest = replaced(MANIFEST, HABITS[i].pattern, HABITS[i].replacement);
        assert_string_not_equal(script, SCRIPT);
        scratch_game(scratch, HABITS[i].manifest_too ? manifest : MANIFEST, script);
        if (clean != digest_of(scratch, "run game -n 300")) fail_msg("other games for\n%s", script);
    }
}

static void bytes_that_are_not_utf8_are_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, "scene: scene_1Inn\ntext: The caf\xE9 is shut.\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run game");
    assert_refused(ran, 2, "UTF-8");
    assert_contains(ran->err, "game/story.osl:2:");
    assert_true(g_utf8_validate(ran->err, -1, NULL));
}

/* Results files */

static void only_results_are_ever_overwritten(void **state G_GNUC_UNUSED) {
    static const char *const TARGETS[] = {"ferry/scenes.osl", "ferry/game.yaml", "ferry/new.osl",
                                          "ferry", "notes.h5"};
    g_autoptr(Scratch) scratch = with_ferry();
    scratch_write(scratch, "notes.h5", "Mine.\n");
    const char *script = scratch_read(scratch, "ferry/scenes.osl");
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "run ferry -o %s", TARGETS[i]);
        assert_refused(ran, 2, TARGETS[i]);
    }
    assert_string_equal(scratch_read(scratch, "ferry/scenes.osl"), script);
    assert_string_equal(scratch_read(scratch, "notes.h5"), "Mine.\n");
    assert_string_equal(scratch_list(scratch, "ferry"), "economy.osl game.yaml scenes.osl");

    scratch_write(scratch, "empty", "");
    const char *written = digest_of(scratch, "run ferry -n 10 -o empty");
    assert_string_equal(written, digest_of(scratch, "show empty"));
}

static void assert_undisturbed(Scratch *scratch, const char *digest) {
    assert_string_equal(scratch_list(scratch, "."), "ferry ferry.h5");
    assert_string_equal(digest_of(scratch, "show ferry.h5"), digest);
}

static void a_failed_run_leaves_earlier_results_whole(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ferry();
    const char *earlier = digest_of(scratch, "run ferry -n 100");
    g_autoptr(Ran) mistaken = sagasim(scratch, "run ferry --set fair=3");
    assert_refused(mistaken, 2, "fair");
    assert_undisturbed(scratch, earlier);

    /* The program inherits a limit that stands in for a full disk. */
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){30000, usual.rlim_max}), 0);
    Ran *started = sagasim_start((Launch){.folder = scratch}, "run ferry --seed 2");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    g_autoptr(Ran) cramped = sagasim_wait(started);
    assert_refused(cramped, 3, "ferry.h5");
    assert_undisturbed(scratch, earlier);
}

/* Answers */

static void run_sums_up_as_show_does_and_is_otherwise_quiet(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ferry();
    g_autoptr(Ran) run = sagasim(scratch, "run ferry");
    g_autoptr(Ran) show = sagasim(scratch, "show ferry.h5");
    assert_status(run, 0);
    assert_string_equal(run->err, "");
    assert_string_equal(run->out, show->out);
    assert_contains(run->out, "scene_5Queen");
}

static void show_gives_each_topic_in_each_format(void **state G_GNUC_UNUSED) {
    static const char *const TOPICS[][2] = {
        {"scenes", "scene_1Flood"}, {"responses", "Row across."}, {"tests", "Rowing vs Current"},
        {"economy", ".silver"},     {"outcomes", "Sunk"},         {"assumptions", "Tide"}};
    static const char *const FORMATS[] = {"", "--csv", "--json"};
    g_autoptr(Scratch) scratch = with_ferry();
    scratch_write(scratch, "ferry/tide.osl", "scene: scene_9Ebb\n.silver += Tide(1)\n");
    digest_of(scratch, "run ferry -n 500");
    for (size_t i = 0; i < G_N_ELEMENTS(TOPICS) * G_N_ELEMENTS(FORMATS); i++) {
        const char *const *topic = TOPICS[i / 3];
        g_autoptr(Ran) ran = sagasim(scratch, "show ferry.h5 %s %s", topic[0], FORMATS[i % 3]);
        assert_status(ran, 0);
        assert_contains(ran->out, topic[1]);
        assert_int_equal(ran->json != NULL, i % 3 == 2);
    }
    g_autoptr(Ran) rarest =
        sagasim(scratch, "show ferry.h5 scenes --sort runs --limit 1 --replays 1 --json");
    assert_claim(rarest, "scenes.length = 1");
    assert_claim(rarest, "scenes[scene_5Queen].p_never_in_replays = scenes[0].p_never");
}

static void a_failed_write_to_standard_output_is_status_3(void **state G_GNUC_UNUSED) {
    static const char *const COMMANDS[] = {
        "--help",     "check ferry",     "run ferry -n 10",       "show ferry.h5",
        "play ferry", "replay ferry.h5", "replay ferry.h5 --json"};
    if (!g_file_test("/dev/full", G_FILE_TEST_EXISTS)) skip(); /* macOS has none */
    g_autoptr(Scratch) scratch = with_ferry();
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        Launch launch = {.folder = scratch, .output = "/dev/full"};
        g_autoptr(Ran) ran = sagasim_with(launch, "%s", COMMANDS[i]);
        assert_refused(ran, 3, "cannot write to standard output");
    }
}

static void plot_lists_the_pictures_that_it_drew(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ferry();
    digest_of(scratch, "run ferry -n 200");
    g_autoptr(Ran) ran = sagasim(scratch, "plot ferry.h5 --json");
    assert_claim(ran, "files.length >= 8");
    for (size_t i = 0; i < json_array_size(claim_find(ran->json, "files")); i++) {
        const char *path = answer_string(ran, "files[%zu]", i);
        assert_true(g_str_has_prefix(path, "ferry-plots/"));
        assert_contains(scratch_read(scratch, path),
                        g_str_has_suffix(path, ".png") ? "PNG" : "<svg");
    }
}

static void only_plot_needs_gnuplot(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ferry();
    g_autofree char *path = g_strconcat("PATH=", scratch->path, NULL);
    Launch launch = {.folder = scratch, .variable = path};
    g_autoptr(Ran) run = sagasim_with(launch, "run ferry -n 100");
    assert_status(run, 0);
    g_autoptr(Ran) plot = sagasim_with(launch, "plot ferry.h5");
    assert_refused(plot, 3, "gnuplot-nox");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_one_digest),
        cmocka_unit_test(each_option_reaches_the_games),
        cmocka_unit_test(the_way_a_file_was_saved_changes_no_game),
        cmocka_unit_test(bytes_that_are_not_utf8_are_named),
        cmocka_unit_test(only_results_are_ever_overwritten),
        cmocka_unit_test(a_failed_run_leaves_earlier_results_whole),
        cmocka_unit_test(run_sums_up_as_show_does_and_is_otherwise_quiet),
        cmocka_unit_test(show_gives_each_topic_in_each_format),
        cmocka_unit_test(a_failed_write_to_standard_output_is_status_3),
        cmocka_unit_test(plot_lists_the_pictures_that_it_drew),
        cmocka_unit_test(only_plot_needs_gnuplot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
