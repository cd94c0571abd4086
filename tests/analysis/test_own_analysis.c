/* What a results file holds for other programs: whole games, labelled axes and compressed arrays.
 */
#include "analysis/file/hdf.h"
#include "analysis/file/results.h"
#include "model/util/os.h"
#include "tests/support/support.h"

#include <string.h>

/* Gold goes up by 1 or by 10 a turn, as the player chooses, and the game ends on passing 24. */
static Scratch *with_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 6}\ndeck: {cooldown_turns: 0}\ntrack: [gold]",
                 "scene: scene_1Work\nmayRepeat\ntext: Work.\n"
                 "response 1: A little.\n  gold += 1\nresponse 2: A lot.\n  gold += 10\n"
                 "  if [gold > 24] then End(\"Rich\")\n");
    return scratch;
}

static void run(Scratch *scratch, const char *command) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s", command);
    assert_status(ran, 0);
}

static Results *read_whole(Scratch *scratch, const char *name) {
    Results *results = results_read(scratch_path(scratch, name), NULL);
    assert_non_null(results);
    assert_true(results_read_trajectories(scratch_path(scratch, name), results, NULL));
    return results;
}

static void kept_games_are_those_that_were_counted(void **state G_GNUC_UNUSED) {
    static const char *const FLAGS[] = {"", "--chooser first", "--given 'gold > 24'",
                                        "--career 3 --chooser curious --given 'gold > 24'"};
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        g_autoptr(Scratch) scratch = with_game();
        g_autofree char *command =
            g_strconcat("run game -n 600 --trajectories 120 -o a.h5 ", FLAGS[i], NULL);
        run(scratch, command);
        g_autoptr(Results) results = read_whole(scratch, "a.h5");
        g_autoptr(Rows) rows = results_read_rows(scratch_path(scratch, "a.h5"), results, NULL);
        assert_int_equal(results->trajectories->games->len, 120);
        for (guint row = 0; row < 120; row++) {
            const Trajectory *game = trajectory_at(results->trajectories, row);
            assert_int_equal(game->game, rows->game[row]);
            assert_int_equal(game->choice_count, rows->choices[row]);
            assert_true(game->points >= game->choice_count);
            double gold = 0;
            for (int32_t turn = 0; turn < game->choice_count; turn++) {
                assert_true(game->values[turn] == gold);
                assert_int_equal(game->choices[turn].turn, turn);
                gold += game->choices[turn].response ? 10 : 1;
            }
            assert_true(rows->finals[row] == gold);
        }
    }
}

static void shards_and_resumptions_keep_the_same_games(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    run(scratch, "run game -n 100 -o whole.h5");
    run(scratch, "run game -n 100 --shard 1/2 -o 1.h5");
    run(scratch, "run game -n 100 --shard 2/2 --trajectories 30 -o 2.h5");
    run(scratch, "merge 2.h5 1.h5 -o merged.h5");
    run(scratch, "run game -n 7 --trajectories 0 -o resumed.h5");
    g_autoptr(Results) none = read_whole(scratch, "resumed.h5");
    assert_null(none->trajectories);
    run(scratch, "run game -n 100 --resume -o resumed.h5");
    g_autoptr(Results) whole = read_whole(scratch, "whole.h5");
    for (int i = 0; i < 2; i++) {
        g_autoptr(Results) other = read_whole(scratch, i ? "merged.h5" : "resumed.h5");
        assert_int_equal(other->trajectories->games->len, DEFAULT_TRAJECTORIES);
        for (guint row = 0; row < DEFAULT_TRAJECTORIES; row++) {
            const Trajectory *a = trajectory_at(whole->trajectories, row),
                             *b = trajectory_at(other->trajectories, row);
            assert_true(b->game == row && a->points == b->points &&
                        a->choice_count == b->choice_count);
            assert_memory_equal(a->values, b->values, (size_t)a->points * sizeof(double));
            assert_memory_equal(a->choices, b->choices,
                                (size_t)a->choice_count * sizeof(KeptChoice));
        }
    }
}

static void axes_are_labelled(void **state G_GNUC_UNUSED) {
    static const char *const LABELS[][3] = {
        {"tracked", "value", "gold"},       {"tracked/end", "value", "gold"},
        {"games", "value", "gold"},         {"trajectories", "value", "gold"},
        {"scenes", "scene", "scene_1Work"}, {"endings", "ending", "Rich"}};
    g_autoptr(Scratch) scratch = with_game();
    run(scratch, "run game -n 10 -o a.h5");
    Hdf *hdf = hdf_open(scratch_path(scratch, "a.h5"), (HdfFormat){"sagasim results", 2}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++) {
        hdf_enter(hdf, "/", LABELS[i][0]);
        g_autofree const char **read =
            (const char **)hdf_read(hdf, LABELS[i][1], HDF_TEXT, AXES(LABELS[i][1]));
        assert_string_equal(read[0], LABELS[i][2]);
    }
    assert_true(hdf_close(hdf, NULL));
}

/* The rows do not divide evenly into chunks, and the counts are stored in two bytes each. */
static void repetitive_arrays_are_compressed_without_loss(void **state G_GNUC_UNUSED) {
    enum { ROWS = 1009, COLUMNS = 1000, COUNT = ROWS * COLUMNS };
    const HdfFormat format = {"test", 1};
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "a.h5");
    g_autofree uint64_t *counts = g_new(uint64_t, COUNT);
    for (size_t i = 0; i < COUNT; i++) counts[i] = i / 700;
    Hdf *hdf = hdf_create(path, format, NULL);
    hdf_axis(hdf, "row", ROWS, 1);
    hdf_axis(hdf, "column", COLUMNS, 1);
    hdf_write(hdf, "counts", HDF_COUNT, AXES("row", "column"), counts);
    assert_true(hdf_commit(hdf, NULL));
    OsFileInfo info;
    assert_true(os_path_info(path, &info) && info.size < COUNT / 10);
    hdf = hdf_open(path, format, NULL);
    assert_non_null(hdf);
    g_autofree uint64_t *read = hdf_read(hdf, "counts", HDF_COUNT, AXES("row", "column"));
    assert_true(hdf_close(hdf, NULL) && memcmp(read, counts, COUNT * sizeof *read) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_games_are_those_that_were_counted),
        cmocka_unit_test(shards_and_resumptions_keep_the_same_games),
        cmocka_unit_test(axes_are_labelled),
        cmocka_unit_test(repetitive_arrays_are_compressed_without_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
