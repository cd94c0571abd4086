/* The intervals of means that a results file stores, which allow for payouts that never ran. */
#include "analysis/file/resume.h"
#include "tests/support/support.h"

#include <hdf5.h>
#include <hdf5_hl.h>
#include <math.h>

/* 2,000 games allow the prize odds of 3.7 in 2,000, which is 1,843 a game. */
static Scratch *with_lottery(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}\ntrack: [gold]\ngeneration: heir\n",
                 "scene: scene_1Work\nheir = 0\n[Chance(0.000000001)] gold += 1000000\n");
    return scratch;
}

/* The last value of an array that has at most four. */
static double stored(Scratch *scratch, const char *name, const char *path) {
    hid_t file = H5Fopen(scratch_path(scratch, name), H5F_ACC_RDONLY, H5P_DEFAULT);
    hsize_t shape[] = {1, 1};
    double values[4];
    assert_true(H5LTget_dataset_info(file, path, shape, NULL, NULL) >= 0);
    assert_in_range(shape[0] * shape[1], 1, G_N_ELEMENTS(values));
    assert_true(H5LTread_dataset_double(file, path, values) >= 0);
    H5Fclose(file);
    return values[shape[0] * shape[1] - 1];
}

static void assert_stored_as_shown(Scratch *scratch, const char *name) {
    g_autoptr(Ran) shown = sagasim(scratch, "show %s --json", name);
    double high = answer_number(shown, "tracked[gold].end.mean_high");
    assert_true(fabs(high - 1843) < 1);
    static const char *const PATHS[] = {"/tracked/end/mean_high", "/tracked/mean_high",
                                        "/tracked/all_mean_high", "/generations/mean_high"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++)
        assert_true(fabs(stored(scratch, name, PATHS[i]) - high) < 1e-5);
}

static void succeed(Scratch *scratch, const char *command, const char *flags) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s %s", command, flags);
    assert_status(ran, 0);
}

static void a_run_a_resumed_run_and_a_merge_store_what_is_shown(void **state G_GNUC_UNUSED) {
    for (const char *const *flag = (const char *[]){"", "--no-sources", NULL}; *flag; flag++) {
        g_autoptr(Scratch) scratch = with_lottery();
        succeed(scratch, "run game -n 2000 -o whole.h5", *flag);
        assert_stored_as_shown(scratch, "whole.h5");
        succeed(scratch, "run game -n 100 -o resumed.h5", *flag);
        succeed(scratch, "run game -n 2000 -o resumed.h5 --resume", *flag);
        assert_stored_as_shown(scratch, "resumed.h5");
        succeed(scratch, "run game -n 2000 --shard 1/2 -o 1.h5", "");
        succeed(scratch, "run game -n 2000 --shard 2/2 -o 2.h5", *flag);
        succeed(scratch, "merge -o merged.h5", "1.h5 2.h5");
        assert_stored_as_shown(scratch, "merged.h5");
    }
}

/* A checkpoint is written in this way. */
static void a_file_without_the_allowance_stores_no_interval(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_lottery();
    succeed(scratch, "run game -n 2000", "-o a.h5");
    g_autoptr(Resumable) saved = resumable_read(scratch_path(scratch, "a.h5"), NULL);
    assert_non_null(saved);
    g_clear_pointer(&saved->results->payouts, g_free);
    assert_true(resumable_write(scratch_path(scratch, "b.h5"), saved->results, saved->rows, NULL));
    assert_true(isnan(stored(scratch, "b.h5", "/tracked/end/mean_high")));
    assert_true(isnan(stored(scratch, "b.h5", "/generations/mean_high")));
    g_autoptr(Ran) shown = sagasim(scratch, "show b.h5 --json");
    assert_true(fabs(answer_number(shown, "tracked[gold].end.mean_high") - 1843) < 1);
}

static void a_changed_allowance_is_caught(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_lottery();
    succeed(scratch, "run game -n 50", "-o a.h5");
    hid_t file = H5Fopen(scratch_path(scratch, "a.h5"), H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t set = H5Dopen2(file, "/payouts/rise", H5P_DEFAULT);
    assert_true(H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &(double){0}) >= 0);
    H5Dclose(set);
    H5Fclose(file);
    g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 --json");
    assert_refused(shown, 2, "altered");
}

/* Those who follow advice never dig, and those who choose at random often do. */
static Scratch *with_treasure(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}\ntrack: [gold]\n",
                 "scene: scene_1Field\ntext: A field.\nresponse 1: Rest.\n{\ngold = 0\n}\n"
                 "response 2: Dig.\n{\ngold = 1000000\n}\nAdvice:\n[Default] Rest. [1]\n");
    return scratch;
}

/* The bound on a share that none of the games met is 1 - 0.025^(1/games). */
static double assert_allows_for_treasure(const Ran *shown) {
    double bound = 1e6 * (1 - pow(0.025, 1 / answer_number(shown, "games")));
    assert_claim(shown, "tracked[gold].end.max = 0");
    assert_true(fabs(answer_number(shown, "tracked[gold].end.mean_high") - bound) < 1e-3);
    return bound;
}

static void a_persona_allows_for_a_line_that_only_another_ran(void **state G_GNUC_UNUSED) {
#define RUN "run game -n 2000 --chooser '50% random, 50% advice' "
    for (const char *const *flag = (const char *[]){"", "--no-sources", NULL}; *flag; flag++) {
        g_autoptr(Scratch) scratch = with_treasure();
        succeed(scratch, RUN "-o whole.h5", *flag);
        succeed(scratch, RUN "--shard 1/2 -o 1.h5", *flag);
        succeed(scratch, RUN "--shard 2/2 -o 2.h5", *flag);
        succeed(scratch, "merge -o merged.h5", "1.h5 2.h5");
        for (const char *const *name = (const char *[]){"whole.h5", "merged.h5", NULL}; *name;
             name++) {
            g_autoptr(Ran) shown = sagasim(scratch, "show %s --persona advice --json", *name);
            double bound = assert_allows_for_treasure(shown);
            assert_true(fabs(stored(scratch, *name, "/personas/1/tracked/end/mean_high") - bound) <
                        1e-3);
        }
    }
}

static void games_that_count_allow_for_a_line_that_only_others_ran(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_treasure();
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --given 'gold = 0' --json");
    assert_allows_for_treasure(ran);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_a_resumed_run_and_a_merge_store_what_is_shown),
        cmocka_unit_test(a_file_without_the_allowance_stores_no_interval),
        cmocka_unit_test(a_changed_allowance_is_caught),
        cmocka_unit_test(a_persona_allows_for_a_line_that_only_another_ran),
        cmocka_unit_test(games_that_count_allow_for_a_line_that_only_others_ran),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
