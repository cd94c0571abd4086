/* Results and sweeps that another program has opened for writing, annotated or repacked. */
#include "tests/support/support.h"

#include <hdf5.h>
#include <hdf5_hl.h>

static const char *const FILES[] = {"a.h5", "s.h5"};

static Scratch *with_files(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}\nparams: {odds: 2}\ntrack: [heads]",
                 "scene: scene_1Toss\ntext: A coin.\nresponse 1: Toss.\n  heads = d2 - 1\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 50 -o a.h5");
    assert_status(ran, 0);
    g_autoptr(Ran) swept =
        sagasim(scratch, "sweep game -n 50 --vary odds=2,3 --measure 'mean(heads)' -o s.h5");
    assert_status(swept, 0);
    return scratch;
}

static hid_t open_to_write(Scratch *scratch, const char *name) {
    return H5Fopen(scratch_path(scratch, name), H5F_ACC_RDWR, H5P_DEFAULT);
}

/* Stores an array afresh, shuffled and compressed, as h5repack can. */
static void compress(hid_t file, const char *path) {
    hid_t set = H5Dopen2(file, path, H5P_DEFAULT), space = H5Dget_space(set);
    int64_t values[50];
    assert_true(H5Dread(set, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(set);
    H5Ldelete(file, path, H5P_DEFAULT);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, (hsize_t[]){2});
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 4);
    set = H5Dcreate2(file, path, H5T_STD_I64BE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    assert_true(H5Dwrite(set, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(set);
    H5Pclose(creation);
    H5Sclose(space);
}

static void notes_and_repacking_change_no_answer(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_files();
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autoptr(Ran) before = sagasim(scratch, "show %s --json", FILES[i]);
        for (int step = 0; step < 3; step++) {
            hid_t file = open_to_write(scratch, FILES[i]);
            if (step == 1) {
                H5LTset_attribute_string(file, "/", "note", "Before the playtest");
                H5LTset_attribute_int(file, "/", "weeks", (int[]){3, 4}, 2);
                /* Results with a population have a group of this name. */
                H5LTmake_dataset_string(file, "personas", "Try the cautious one");
                H5Lcreate_soft("/personas", file, "shortcut", H5P_DEFAULT, H5P_DEFAULT);
            }
            if (step == 2) compress(file, i ? "/broken" : "/games/turns");
            H5Fclose(file);
            g_autoptr(Ran) after = sagasim(scratch, "show %s --json", FILES[i]);
            assert_status(after, 0);
            assert_string_equal(after->out, before->out);
        }
    }
    g_autoptr(Ran) resumed = sagasim(scratch, "run game -n 80 -o a.h5 --resume --json");
    g_autoptr(Ran) whole = sagasim(scratch, "run game -n 80 -o b.h5 --json");
    assert_string_equal(answer_string(resumed, "digest"), answer_string(whole, "digest"));
}

static void change_first_value(hid_t file, const char *path) {
    hid_t set = H5Dopen2(file, path, H5P_DEFAULT), type = H5Dget_type(set);
    hid_t space = H5Dget_space(set), one = H5Screate(H5S_SCALAR);
    H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[H5S_MAX_RANK]){0});
    bool is_text = H5Tget_class(type) == H5T_STRING;
    const void *value = is_text ? (const void *)(const char *[]){"other"} : &(int){7};
    assert_true(H5Dwrite(set, is_text ? type : H5T_NATIVE_INT, one, space, H5P_DEFAULT, value) >=
                0);
    H5Sclose(one);
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(set);
}

static void changed_values_are_named(void **state G_GNUC_UNUSED) {
    static const char *const CHANGES[][2] = {{"a.h5", "/games/turns"}, {"a.h5", "/games/final"},
                                             {"a.h5", "/scenes/name"}, {"a.h5", "/sources/text"},
                                             {"s.h5", "/broken"},      {"s.h5", "/measure"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        g_autoptr(Scratch) scratch = with_files();
        hid_t file = open_to_write(scratch, CHANGES[i][0]);
        change_first_value(file, CHANGES[i][1]);
        H5Fclose(file);
        g_autoptr(Ran) ran = sagasim(scratch, "show %s", CHANGES[i][0]);
        assert_refused(ran, 2, CHANGES[i][1]);
    }
}

static void what_is_removed_or_linked_is_caught(void **state G_GNUC_UNUSED) {
    static const char *const SAID[] = {"/sources", "/seed", "links", "no checksums"};
    for (size_t i = 0; i < G_N_ELEMENTS(SAID); i++) {
        g_autoptr(Scratch) scratch = with_files();
        hid_t file = open_to_write(scratch, "a.h5");
        if (i == 0) H5Ldelete(file, "sources", H5P_DEFAULT);
        if (i == 1) H5Adelete(file, "seed");
        if (i == 2) {
            H5Lmove(file, "games", file, "moved", H5P_DEFAULT, H5P_DEFAULT);
            H5Lcreate_soft("/moved", file, "games", H5P_DEFAULT, H5P_DEFAULT);
        }
        if (i == 3) H5Ldelete(file, "checksums", H5P_DEFAULT);
        H5Fclose(file);
        g_autoptr(Ran) ran = sagasim(scratch, "show a.h5");
        assert_refused(ran, 2, SAID[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_and_repacking_change_no_answer),
        cmocka_unit_test(changed_values_are_named),
        cmocka_unit_test(what_is_removed_or_linked_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
