/* The results file: what is written is what is read, and anything else is refused. */
#include "analysis/file/hdf.h"
#include "model/util/diagnostics.h"
#include "tests/support/sample.h"
#include "tests/support/support.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool save(const Results *results, const char *path, GError **error) {
    ResultsWriter *writer = results_begin(path, results->catalog, error);
    return writer && results_finish(writer, results, error);
}

static char *bytes_of(const char *path, gsize *size) {
    char *bytes = NULL;
    assert_true(g_file_get_contents(path, &bytes, size, NULL));
    return bytes;
}

static void assert_unreadable(const char *path, const char *why) {
    g_autoptr(GError) error = NULL;
    assert_null(results_read(path, &error));
    assert_true(g_error_matches(error, SAGASIM_ERROR, FAILURE_INPUT));
    assert_contains(error->message, why);
}

static void what_is_read_writes_the_same_bytes(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *first = scratch_path(scratch, "a.h5"), *second = scratch_path(scratch, "b.h5");
    for (int scenes = 0; scenes <= 20; scenes += 20) {
        g_autoptr(Results) results = sample_results(scenes, 1 + 50 * scenes, "scène_");
        assert_true(save(results, first, NULL));
        g_autoptr(Results) read = results_read(first, NULL);
        assert_non_null(read);
        g_autofree char *before = sample_show(results, (ShowOptions){.format = FORMAT_JSON});
        g_autofree char *after = sample_show(read, (ShowOptions){.format = FORMAT_JSON});
        assert_string_equal(before, after);
        assert_string_equal(sources_at(read->sources, 0)->text, "Zoë waits.\n");
        assert_true(save(read, second, NULL));
        gsize size, other_size;
        g_autofree char *a = bytes_of(first, &size), *b = bytes_of(second, &other_size);
        assert_int_equal(size, other_size);
        assert_true(memcmp(a, b, size) == 0);
    }
}

static void rows_come_back(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "a.h5");
    g_autoptr(Results) results = sample_results(20, 100, "scene_");
    g_clear_pointer(&results->sources, sources_free);
    g_autoptr(Rows) rows = rows_new(results->catalog, 700);
    ResultsWriter *writer = results_begin(path, results->catalog, NULL);
    for (int first = 0; first < 2100; first += 700) {
        for (rows->count = 0; rows->count < 700; rows->count++) {
            rows->game[rows->count] = first + rows->count;
            rows->finals[rows->count] = first + 0.5;
            rows->seen[3 * rows->count + 2] = first ? 2 : 0;
        }
        assert_true(results_add_rows(writer, rows, NULL));
    }
    assert_true(results_finish(writer, results, NULL));
    g_autoptr(Results) read = results_read(path, NULL);
    g_autoptr(Rows) back = results_read_rows(path, read, NULL);
    assert_null(read->sources);
    assert_int_equal(back->count, 2100);
    assert_int_equal(back->game[2099], 2099);
    assert_true(back->finals[700] == 700.5);
    assert_true(rows_saw(back, 700, 17) && !rows_saw(back, 699, 17));
}

static void cut_and_altered_files_are_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "a.h5");
    g_autoptr(Results) results = sample_results(3, 10, "scene_");
    assert_true(save(results, path, NULL));
    gsize size;
    g_autofree char *bytes = bytes_of(path, &size);
    for (gsize at = size - 1, step = size / 40; at > step; at -= step) {
        g_file_set_contents_full(path, bytes, (gssize)at, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                 NULL);
        assert_unreadable(path, "cut short");
        bytes[at] ^= 4;
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                 NULL);
        assert_unreadable(path, "altered");
        bytes[at] ^= 4;
    }
}

static void other_files_are_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "a.h5");
    assert_unreadable(path, "No such file");
    assert_unreadable(scratch->path, "folder");
    assert_unreadable(scratch_write(scratch, "empty", ""), "empty");
    assert_unreadable(scratch_write(scratch, "text", "scene: moot\n"),
                      "not a sagasim results file");
    assert_true(hdf_commit(hdf_create(path, (HdfFormat){"weather", 1}, NULL), NULL));
    assert_unreadable(path, "not a sagasim results file");
    assert_true(hdf_commit(hdf_create(path, (HdfFormat){"sagasim results", 3}, NULL), NULL));
    assert_unreadable(path, "newer version");
    assert_true(hdf_commit(hdf_create(path, (HdfFormat){"sagasim results", 1}, NULL), NULL));
    assert_unreadable(path, "missing or inconsistent");
}

static void inconsistent_files_are_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "a.h5");
    static const char *const BLAMED[] = {"\"parent\"", "\"counter\"", "\"games\"", "\"bin_games\""};
    for (int fault = 0; fault < 4; fault++) {
        g_autoptr(Results) results = sample_results(3, 10, "scene_");
        Item *response = catalog_item(results->catalog, ITEM_RESPONSE, 0);
        if (fault == 0) response->parent = 9;
        if (fault == 1) response->counter++;
        if (fault == 2) results->tally->groups[0].games = 0;
        if (fault == 3) results->tally->groups[0].moments[0].count--;
        assert_true(save(results, path, NULL));
        assert_unreadable(path, BLAMED[fault]);
    }
}

/* In a process of its own, since HDF5 leaks its buffers when a file cannot be closed. */
static bool fails_within(rlim_t room, const Results *results, const char *path) {
    pid_t child = fork();
    if (child == 0) {
        GError *error = NULL;
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        _exit(save(results, path, &error) ||
              !g_error_matches(error, SAGASIM_ERROR, FAILURE_SYSTEM));
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void a_failed_write_harms_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = sample_results(3, 10, "scene_");
    const char *path = scratch_write(scratch, "a.h5", "earlier");
    assert_null(results_begin(scratch->path, results->catalog, NULL));
    assert_null(results_begin(scratch_path(scratch, "absent/a.h5"), results->catalog, NULL));
    results_abandon(results_begin(path, results->catalog, NULL));
    for (rlim_t room = 1000; room < 200000; room *= 3)
        assert_true(fails_within(room, results, path));
    assert_string_equal(scratch_list(scratch, "."), "a.h5");
    assert_string_equal(scratch_read(scratch, "a.h5"), "earlier");
}

static bool has_digest(const Results *results, const char *digest) {
    g_autofree char *now = results_digest(results);
    return g_str_equal(now, digest);
}

static void the_digest_covers_values_alone(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(5, 100, "scene_");
    g_autofree char *digest = results_digest(results);
    Item *responses = catalog_item(results->catalog, ITEM_RESPONSE, 0), moved = responses[0];
    responses[0] = responses[4];
    responses[4] = moved;
    responses[1].text = responses[1].file = "reworded";
    responses[1].line++;
    results->options->engine = ENGINE_PLAIN;
    g_array_remove_index(results->catalog->items[ITEM_PASSAGE], 1);
    g_array_index(results->tally->outcomes, Outcome, 2).line++;
    assert_true(has_digest(results, digest));
    Item *passage = catalog_item(results->catalog, ITEM_PASSAGE, 0);
    results->tally->groups[3].counts[passage->counter].times++;
    assert_false(has_digest(results, digest));
    g_autofree char *second = results_digest(results);
    passage->id = "reworded";
    assert_true(has_digest(results, second));
    results->tally->groups[3].moments[4].sum[0]++;
    assert_false(has_digest(results, second));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_read_writes_the_same_bytes),
        cmocka_unit_test(rows_come_back),
        cmocka_unit_test(cut_and_altered_files_are_refused),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(inconsistent_files_are_refused),
        cmocka_unit_test(the_digest_covers_values_alone),
        cmocka_unit_test(a_failed_write_harms_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
