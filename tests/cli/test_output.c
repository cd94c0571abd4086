/* Every command that writes, against a full disk, a read-only folder, a closed pipe and a rival. */
#include "analysis/file/atomic_file.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/securebits.h>
#include <sys/prctl.h>
#endif

#define SWEEP "sweep game --vary odds=2,3 --measure 'mean(heads)'"

typedef struct {
    const char *command, *file;
    const char *endless; /* flags with which it would play for hours; NULL if it plays nothing */
} Writer;

static const Writer WRITERS[] = {
    {"run game -o out/a.h5", "out/a.h5", "-n 4e9"},
    {SWEEP " -o out/s.h5", "out/s.h5", "-n 4e9"},
    {"compare game game -o out/c.html", "out/c.html", "-n 4e9"},
    {"balance game --goal heads -o out/b.html", "out/b.html", "-n 1e9"},
    {"reach game --until 'heads = 1' --seconds 1 -o out/r.way", "out/r.way", ""},
    {"report first.h5 -o out/p.html", "out/p.html", NULL},
    {"plot first.h5 -o out", "out/outcomes.png", NULL},
    {"init out", "out/game.yaml", NULL},
};

static Scratch *with_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}\nparams: {odds: 2}\ntrack: [heads]",
                 "scene: scene_1Toss\ntext: A coin.\nresponse 1: Toss.\n  heads = d2 - 1\n"
                 "response 2: Keep it.\n");
    g_mkdir(scratch_path(scratch, "out"), 0777);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 50 -o first.h5");
    assert_status(ran, 0);
    return scratch;
}

static Ran *endlessly(Scratch *scratch, const Writer *writer) {
    return sagasim(scratch, "%s %s", writer->command, writer->endless ? writer->endless : "");
}

static char *checksum_of(Scratch *scratch, const char *name) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(scratch_path(scratch, name), &bytes, &size, NULL)) return g_strdup("");
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
}

static Ran *with_room_for(rlim_t bytes, Scratch *scratch, const char *command) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
    Ran *ran = sagasim_start((Launch){.folder = scratch}, command);
    setrlimit(RLIMIT_FSIZE, &usual);
    return sagasim_wait(ran);
}

static void a_full_disk_harms_no_earlier_file(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    for (const Writer *writer = WRITERS; writer < WRITERS + G_N_ELEMENTS(WRITERS); writer++) {
        g_autofree char *command =
            g_strconcat(writer->command, writer->endless && *writer->endless ? " -n 50" : "", NULL);
        if (!g_str_has_prefix(command, "init")) {
            g_autoptr(Ran) first = sagasim(scratch, "%s", command);
            assert_status(first, 0);
        }
        const char *names = scratch_list(scratch, "out");
        g_autofree char *before = checksum_of(scratch, writer->file);
        g_autoptr(Ran) ran = with_room_for(200, scratch, command);
        assert_refused(ran, 3, "File too large");
        g_autofree char *after = checksum_of(scratch, writer->file);
        assert_string_equal(before, after);
        assert_string_equal(scratch_list(scratch, "out"), names);
        assert_lacks(names, ".sagasim");
    }
}

/* Sets whether the programs that root starts have its privileges. Only Linux can take them away. */
static bool pass_on_privileges(bool wanted) {
#ifdef __linux__
    return prctl(PR_SET_SECUREBITS, wanted ? 0 : SECBIT_NOROOT) == 0;
#else
    return wanted;
#endif
}

static void a_read_only_folder_is_noticed_before_any_game(void **state G_GNUC_UNUSED) {
    if (geteuid() == 0 && !pass_on_privileges(false)) skip();
    g_autoptr(Scratch) scratch = with_game();
    g_chmod(scratch_path(scratch, "out"), 0555);
    for (const Writer *writer = WRITERS; writer < WRITERS + G_N_ELEMENTS(WRITERS); writer++) {
        g_autoptr(Ran) ran = endlessly(scratch, writer);
        assert_refused(ran, 3, "cannot write out");
        assert_contains(ran->err, "Permission denied");
    }
    g_autoptr(Ran) plots = sagasim(scratch, SWEEP " -n 4e9 --plots out");
    assert_refused(plots, 3, "cannot write out: Permission denied");
    g_autoptr(Ran) junit = sagasim(scratch, "run game -n 4e9 --junit out/a.xml");
    assert_refused(junit, 3, "cannot write out/a.xml: Permission denied");
    g_chmod(scratch_path(scratch, "first.h5"), 0444);
    g_autoptr(Ran) guarded = sagasim(scratch, "run game -n 4e9 -o first.h5");
    assert_refused(guarded, 3, "cannot write first.h5: Permission denied");
    pass_on_privileges(true);
}

static void a_second_writer_is_turned_away(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    assert_true(output_claim_folder(scratch_path(scratch, "out"), NULL));
    for (const Writer *writer = WRITERS; writer < WRITERS + G_N_ELEMENTS(WRITERS); writer++) {
        assert_true(output_claim(scratch_path(scratch, writer->file), NULL));
        g_autoptr(Ran) ran = endlessly(scratch, writer);
        assert_refused(ran, 3, "another sagasim is writing it");
    }
    assert_int_equal(symlink("out", scratch_path(scratch, "alias")), 0);
    g_autoptr(Ran) aliased = sagasim(scratch, "run game -o alias/a.h5");
    assert_refused(aliased, 3, "another sagasim is writing it");
    g_autoptr(Ran) beside = sagasim(scratch, "run game -n 50 -o out/other.h5");
    assert_status(beside, 0);
    g_unlink(scratch_path(scratch, "alias"));
}

static void what_a_kill_leaves_is_cleared_by_the_next_run(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    pid_t child = fork();
    if (child == 0) {
        output_begin(scratch_path(scratch, "out/a.h5"), NULL);
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    assert_contains(scratch_list(scratch, "out"), ".part");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 50 -o out/a.h5");
    assert_status(ran, 0);
    assert_string_equal(scratch_list(scratch, "out"), "a.h5");
}

static void a_closed_pipe_is_quiet_and_loses_no_file(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    for (const Writer *writer = WRITERS; writer < WRITERS + G_N_ELEMENTS(WRITERS); writer++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        /* It is full, so that even a quick command is still writing when it is closed. */
        fcntl(ends[1], F_SETFL, O_NONBLOCK);
        while (write(ends[1], "x", 1) == 1) continue;
        g_autofree char *output = g_strdup_printf("/dev/fd/%d", ends[1]);
        g_autofree char *command =
            g_strconcat(writer->command, writer->endless && *writer->endless ? " -n 50" : "", NULL);
        Ran *started = sagasim_start((Launch){.folder = scratch, .output = output}, command);
        close(ends[0]);
        close(ends[1]);
        g_autoptr(Ran) ran = sagasim_wait(started);
        assert_true(ran->status == 0 || ran->status == 1);
        assert_lacks(ran->err, "standard output");
        assert_non_null(scratch_read(scratch, writer->file));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_harms_no_earlier_file),
        cmocka_unit_test(a_read_only_folder_is_noticed_before_any_game),
        cmocka_unit_test(a_second_writer_is_turned_away),
        cmocka_unit_test(what_a_kill_leaves_is_cleared_by_the_next_run),
        cmocka_unit_test(a_closed_pipe_is_quiet_and_loses_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
