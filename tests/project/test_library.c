/* The calls of experiments/sagasim.h. tests/cli/test_shipping.c tests the installed library. */
#include "experiments/sagasim.h"
#include "tests/support/support.h"

#include <hdf5.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sagasim, sagasim_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SagasimGame, sagasim_game_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SagasimResults, sagasim_results_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SagasimTable, sagasim_table_free)

#define GAME "scenes/games/caravan"

/* The game is freed before its results are used, which the header allows. */
static SagasimResults *play(Sagasim *library, int64_t games, uint64_t seed) {
    g_autoptr(SagasimGame) game = NULL;
    SagasimResults *results = NULL;
    assert_int_equal(sagasim_load(library, GAME, &game), SAGASIM_OK);
    assert_int_equal(sagasim_run(library, game, games, seed, &results), SAGASIM_OK);
    return results;
}

static void options_mean_what_the_flags_mean(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Sagasim) library = sagasim_new();
    static const char *const OPTIONS[][2] = {{"set", "toll=2"},      {"track", "silver * 2"},
                                             {"turns", "5"},         {"career", "2"},
                                             {"chooser", "curious"}, {"threads", "3"}};
    g_autofree char *game = g_canonicalize_filename(GAME, NULL);
    g_autoptr(GString) flags = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        assert_int_equal(sagasim_set_option(library, OPTIONS[i][0], OPTIONS[i][1]), SAGASIM_OK);
        g_string_append_printf(flags, " --%s '%s'", OPTIONS[i][0], OPTIONS[i][1]);
    }
    assert_int_equal(sagasim_set_option(library, "turns", "0"), SAGASIM_BAD_INPUT);
    assert_int_equal(sagasim_set_option(library, "colour", "red"), SAGASIM_BAD_INPUT);
    assert_contains(sagasim_error(library), "colour");
    g_autoptr(SagasimResults) results = play(library, 200, 7);
    g_autoptr(Ran) run = sagasim(scratch, "run '%s' -n 200 --seed 7 --json%s", game, flags->str);
    assert_status(run, 0);
    assert_string_equal(sagasim_digest(results),
                        json_string_value(json_object_get(run->json, "digest")));
}

static void saved_results_open_with_the_same_figures(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Sagasim) library = sagasim_new();
    g_autoptr(SagasimResults) results = play(library, 100, 1);
    g_autoptr(SagasimResults) opened = NULL;
    const char *path = scratch_path(scratch, "a.h5"), *notes = scratch_write(scratch, "b", "mine");
    assert_int_equal(sagasim_save(library, results, path), SAGASIM_OK);
    assert_int_equal(sagasim_save(library, results, path), SAGASIM_OK);
    assert_int_equal(sagasim_save(library, results, notes), SAGASIM_BAD_INPUT);
    assert_string_equal(scratch_read(scratch, "b"), "mine");
    assert_string_equal(scratch_list(scratch, "."), "a.h5 b");
    assert_int_equal(sagasim_open(library, notes, &opened), SAGASIM_BAD_INPUT);
    assert_int_equal(sagasim_open(library, path, &opened), SAGASIM_OK);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE), 0);
    assert_string_equal(sagasim_digest(opened), sagasim_digest(results));
    assert_int_equal(sagasim_games(opened), 100);

    g_autoptr(SagasimTable) outcomes = NULL;
    assert_int_equal(sagasim_table(library, opened, "outcome", &outcomes), SAGASIM_BAD_INPUT);
    assert_int_equal(sagasim_table(library, opened, "outcomes", &outcomes), SAGASIM_OK);
    double games = 0;
    for (int i = 0; i < sagasim_rows(outcomes); i++) games += sagasim_number(outcomes, i, "games");
    assert_true(games == 100);
    assert_string_equal(sagasim_column(outcomes, 0), "kind");
    assert_true(isnan(sagasim_number(outcomes, 0, "kind")));
    assert_null(sagasim_text(outcomes, sagasim_rows(outcomes), "kind"));
}

static bool cancel_once_begun(void *data G_GNUC_UNUSED, int64_t played, int64_t total) {
    assert_int_equal(total, 100000000);
    return played == 0;
}

static void progress_can_cancel_a_run(void **state G_GNUC_UNUSED) {
    g_autoptr(Sagasim) library = sagasim_new();
    g_autoptr(SagasimGame) game = NULL;
    g_autoptr(SagasimResults) results = NULL;
    assert_int_equal(sagasim_load(library, GAME, &game), SAGASIM_OK);
    sagasim_on_progress(library, cancel_once_begun, NULL);
    assert_int_equal(sagasim_run(library, game, 100000000, 1, &results), SAGASIM_CANCELLED);
    assert_null(results);
    sagasim_on_progress(library, NULL, NULL);
    assert_int_equal(sagasim_run(library, game, 0, 1, &results), SAGASIM_BAD_INPUT);
    assert_int_equal(sagasim_run(library, game, 10, 1, &results), SAGASIM_OK);
    assert_string_equal(sagasim_error(library), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_mean_what_the_flags_mean),
        cmocka_unit_test(saved_results_open_with_the_same_figures),
        cmocka_unit_test(progress_can_cancel_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
