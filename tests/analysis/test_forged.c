/* Files from someone else, who can alter one and seal it again. */
#include "analysis/file/results.h"
#include "analysis/file/seal.h"
#include "analysis/sweep/sweep.h"
#include "experiments/cli/hdf_guard.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <hdf5.h>
#include <libdeflate.h>
#include <string.h>
#include <unistd.h>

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

static void seal_again(const char *path) {
    int file = open(path, O_RDWR);
    assert_true(seal_add(file));
    close(file);
}

static void save(const Results *results, const char *path) {
    assert_true(results_finish(results_begin(path, results->catalog, NULL), results, NULL));
}

static void a_file_leads_to_no_other(void **state G_GNUC_UNUSED) {
    enum { LINK, SOFT_LINK, STORAGE, VIRTUAL, PLUGIN, VAST, TRICKS };
    for (int trick = 0; trick < TRICKS; trick++) {
        g_autoptr(Scratch) scratch = with_files();
        const char *path = scratch_path(scratch, "s.h5"), *other = scratch_path(scratch, "a.h5");
        hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
        hid_t space = H5Screate_simple(1, (hsize_t[]){trick == VAST ? 1ULL << 40 : 2}, NULL);
        H5Ldelete(file, "broken", H5P_DEFAULT);
        if (trick == LINK)
            H5Lcreate_external(other, "/games/turns", file, "broken", H5P_DEFAULT, H5P_DEFAULT);
        if (trick == SOFT_LINK) H5Lcreate_soft("/point", file, "broken", H5P_DEFAULT, H5P_DEFAULT);
        if (trick == STORAGE) H5Pset_external(creation, other, 0, 16);
        if (trick == VIRTUAL) H5Pset_virtual(creation, space, other, "/games/turns", space);
        if (trick >= PLUGIN) H5Pset_chunk(creation, 1, (hsize_t[]){2});
        if (trick == PLUGIN) H5Pset_filter(creation, 32001, H5Z_FLAG_OPTIONAL, 0, NULL);
        if (trick >= STORAGE)
            H5Dclose(H5Dcreate2(file, "broken", H5T_NATIVE_UINT64, space, H5P_DEFAULT, creation,
                                H5P_DEFAULT));
        H5Sclose(space);
        H5Pclose(creation);
        H5Fclose(file);
        seal_again(path);
        g_autoptr(Ran) ran = sagasim(scratch, "show s.h5");
        assert_refused(ran, 2, trick == VAST ? "damaged" : "links, other files or filters");
    }
}

/* One file claims more values than sagasim compresses. In the other, a chunk unpacks past its size.
 */
static void a_compressed_bomb_is_refused(void **state G_GNUC_UNUSED) {
    enum { CHUNK = 1 << 20 };
    g_autofree char *zeros = g_malloc0(CHUNK), *packed = g_malloc(CHUNK);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(compressor, zeros, CHUNK, packed, CHUNK);
    libdeflate_free_compressor(compressor);
    static const struct {
        hsize_t chunk, chunks;
        int status;
    } CASES[] = {{CHUNK, 2, 0}, {CHUNK, 80, 2}, {CHUNK / 4, 1, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = with_files();
        const char *path = scratch_path(scratch, "a.h5");
        hsize_t length = CASES[i].chunk * CASES[i].chunks;
        hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        hid_t creation = H5Pcreate(H5P_DATASET_CREATE), space = H5Screate_simple(1, &length, NULL);
        H5Pset_chunk(creation, 1, &CASES[i].chunk);
        H5Pset_deflate(creation, 1);
        hid_t set =
            H5Dcreate2(file, "zeros", H5T_NATIVE_UINT8, space, H5P_DEFAULT, creation, H5P_DEFAULT);
        for (hsize_t at = 0; at < length; at += CASES[i].chunk)
            assert_true(H5Dwrite_chunk(set, H5P_DEFAULT, 0, &at, size, packed) >= 0);
        H5Dclose(set);
        H5Sclose(space);
        H5Pclose(creation);
        H5Fclose(file);
        seal_again(path);
        g_autoptr(Ran) ran = sagasim(scratch, "show a.h5");
        assert_status(ran, CASES[i].status);
    }
}

/* The heaps that hold text have no checksum, and the library trusts the sizes in them. */
static void damage_under_a_new_seal_is_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_files();
    const char *path = scratch_path(scratch, "bad.h5");
    for (const char *const *name = (const char *const[]){"a.h5", "s.h5", NULL}; *name; name++) {
        g_autofree char *bytes = NULL;
        gsize size = 0, heap = 0;
        assert_true(g_file_get_contents(scratch_path(scratch, *name), &bytes, &size, NULL));
        while (memcmp(bytes + heap, "GCOL", 4) != 0) heap++;
        const gsize places[] = {9, 60, heap, heap + 11, heap + 26, heap + 27, heap + 30};
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
            bytes[places[i]] ^= 0x55;
            g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                     0600, NULL);
            bytes[places[i]] ^= 0x55;
            seal_again(path);
            g_autoptr(Ran) ran = sagasim(scratch, "show bad.h5");
            assert_refused(ran, 2, "damaged");
        }
        g_file_set_contents_full(path, bytes, (gssize)size / 2, G_FILE_SET_CONTENTS_CONSISTENT,
                                 0600, NULL);
        g_autoptr(Ran) cut = sagasim(scratch, "show bad.h5");
        assert_refused(cut, 2, "cut short");
        seal_again(path);
        g_autoptr(Ran) sealed = sagasim(scratch, "show bad.h5");
        assert_refused(sealed, 2, "damaged");
    }
}

static void a_file_that_changes_is_vetted_again(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_files();
    const char *path = scratch_path(scratch, "a.h5");
    g_autoptr(Results) sound = results_read(path, NULL);
    assert_non_null(sound);
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    H5Lcreate_soft("/games", file, "elsewhere", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
    seal_again(path);
    /* A look at the stamp alone does not count as vetting. */
    assert_true(results_are_at(path));
    g_autoptr(GError) error = NULL;
    assert_null(results_read(path, &error));
    assert_contains(error->message, "links");
}

static void a_stored_chooser_is_not_sought_on_the_disk(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_files();
    g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
    g_free(results->options->chooser);
    results->options->chooser = g_strdup(scratch_write(scratch, "mine.yaml", "private: words\n"));
    save(results, scratch_path(scratch, "a.h5"));
    for (int i = 0; i < 2; i++) {
        g_autoptr(Ran) ran = sagasim(scratch, i ? "why a.h5 scene_1Toss" : "replay a.h5 --game 0");
        assert_refused(ran, 2, "cannot find the chooser file");
        assert_lacks(ran->err, "private");
    }
}

static void stored_ink_starts_no_compiler(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_files();
    g_chmod(scratch_write(scratch, "bin/inklecate", "#!/bin/sh\n: > \"$0.ran\"\n"), 0755);
    g_autofree char *variable = g_strconcat("PATH=", scratch_path(scratch, "bin"), NULL);
    Launch launch = {.folder = scratch, .variable = variable};
    g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
    sources_free(results->sources);
    results->sources = sources_new();
    sources_add(results->sources, SOURCE_GAME, "../tale.ink", "../tale.ink", "Hello.\n-> END\n");
    save(results, scratch_path(scratch, "a.h5"));
    static const char *const COMMANDS[] = {"replay a.h5 --game 0", "why a.h5 scene_1Toss",
                                           "report a.h5"};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autoptr(Ran) ran = sagasim_with(launch, "%s", COMMANDS[i]);
        assert_true(ran->status == 0 || ran->status == 2);
    }
    assert_string_equal(scratch_list(scratch, "bin"), "inklecate");
    /* The stand-in does work, for a story that the user names. */
    scratch_write(scratch, "tale.ink", "Hello.\n-> END\n");
    ran_free(sagasim_with(launch, "check tale.ink"));
    assert_contains(scratch_list(scratch, "bin"), "inklecate.ran");
}

static void stored_names_stay_text_in_pictures(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_files();
    g_autofree char *text = g_strdup_printf("../x`touch %1$s`\"'\nEND\nsystem 'touch %1$s'\n",
                                            scratch_path(scratch, "ran"));
    g_autoptr(Sweep) sweep = sweep_read(scratch_path(scratch, "s.h5"), NULL);
    sweep->game = sweep->measures[0] = sweep->settings[0].name = sweep->settings[0].texts[0] = text;
    assert_true(sweep_write(sweep, scratch_path(scratch, "s.h5"), NULL));
    g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
    results->catalog->name = catalog_item(results->catalog, ITEM_SCENE, 0)->id = text;
    save(results, scratch_path(scratch, "a.h5"));
    for (int i = 0; i < 2; i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "plot %s -o pictures", i ? "a.h5" : "s.h5");
        assert_status(ran, 0);
    }
    assert_string_equal(scratch_list(scratch, "."), "a.h5 game pictures s.h5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_leads_to_no_other),
        cmocka_unit_test(a_compressed_bomb_is_refused),
        cmocka_unit_test(damage_under_a_new_seal_is_refused),
        cmocka_unit_test(a_file_that_changes_is_vetted_again),
        cmocka_unit_test(a_stored_chooser_is_not_sought_on_the_disk),
        cmocka_unit_test(stored_ink_starts_no_compiler),
        cmocka_unit_test(stored_names_stay_text_in_pictures),
    };
    hdf_set_guard(hdf_check_in_children);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
