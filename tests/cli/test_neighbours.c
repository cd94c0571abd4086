/* Sharing a folder and a machine: others' files, spreadsheets, Ctrl-C, and a container's quota. */
#include "analysis/file/authorship.h"
#include "experiments/run/interrupt.h"
#include "sim/batch/processors.h"
#include "tests/support/support.h"

#include <expat.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static Scratch *with_results(const char *ending) {
    Scratch *scratch = scratch_new();
    g_autofree char *script = g_strdup_printf("scene: scene_1A\nEnd(\"%s\")\n", ending);
    scratch_game(scratch, "calendar: {turns: 1}", script);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 20");
    assert_status(ran, 0);
    return scratch;
}

static void only_our_own_files_are_replaced(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {"report game.h5", "game.html", "<!DOCTYPE html>\n<html lang=\"en\">\n<head>Mine"},
        {"run game -n 20 --expect 'no faults' --junit a.xml", "a.xml",
         "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"mine\">"},
        {"plot game.h5", "game-plots/outcomes.svg", "<svg width=\"960\"></svg>"},
        {"plot game.h5", "game-plots/exposure.png", "\x89PNG of mine"}};
    g_autoptr(Scratch) scratch = with_results("home");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        scratch_write(scratch, CASES[i][1], CASES[i][2]);
        g_autoptr(Ran) refused = sagasim(scratch, "%s", CASES[i][0]);
        assert_refused(refused, 2, "that sagasim wrote");
        assert_string_equal(scratch_read(scratch, CASES[i][1]), CASES[i][2]);
        scratch_write(scratch, CASES[i][1], "");
        for (int again = 0; again < 2; again++) {
            g_autoptr(Ran) ran = sagasim(scratch, "%s", CASES[i][0]);
            assert_status(ran, 0);
        }
    }
}

static void a_report_from_before_the_mark_is_ours(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(
        scratch, "a.xml",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"a\" tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"0\">\n"
        "    <testcase classname=\"a\" name=\"no faults\">\n      <system-out>none");
    assert_true(authorship_may_replace(path, WORK_JUNIT, NULL));
}

static void any_label_gives_well_formed_svg(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_results("a]]>b &#xZ &amp;");
    g_autoptr(Ran) ran = sagasim(scratch, "plot game.h5");
    assert_status(ran, 0);
    const char *svg = scratch_read(scratch, "game-plots/outcomes.svg");
    XML_Parser parser = XML_ParserCreate(NULL);
    assert_int_equal(XML_Parse(parser, svg, (int)strlen(svg), 1), XML_STATUS_OK);
    XML_ParserFree(parser);
    assert_contains(svg, "a]]&gt;b &amp;#xZ &amp;amp;");
}

static void accents_in_a_csv_file_follow_a_byte_order_mark(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_results("Zoë");
    Launch to_file = {.folder = scratch, .output = scratch_write(scratch, "a.csv", "")};
    ran_free(sagasim_with(to_file, "show game.h5 outcomes --csv"));
    const char *file = scratch_read(scratch, "a.csv");
    assert_true(g_str_has_prefix(file, "\xEF\xBB\xBF"));
    assert_contains(file, "Zoë");

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    g_autofree char *output = g_strdup_printf("/dev/fd/%d", ends[1]);
    ran_free(
        sagasim_with((Launch){.folder = scratch, .output = output}, "show game.h5 outcomes --csv"));
    close(ends[1]);
    char piped[1024] = "";
    assert_true(read(ends[0], piped, sizeof piped - 1) > 0);
    close(ends[0]);
    assert_string_equal(piped, file + 3);
}

static void a_second_interrupt_is_not_held(void **state G_GNUC_UNUSED) {
    for (int presses = 1; presses <= 2; presses++) {
        pid_t child = fork();
        if (child == 0) {
            signal(SIGINT, SIG_DFL);
            interrupt_hold();
            for (int i = 0; i < presses; i++) {
                raise(SIGINT);
                g_usleep(50000);
            }
            _exit(0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        assert_int_equal(WIFSIGNALED(status) ? WTERMSIG(status) : 0, presses == 2 ? SIGINT : 0);
    }
}

static int quota_in(Scratch *scratch, const char *membership) {
    return processors_quota(scratch_write(scratch, "cgroup", membership), scratch->path);
}

static void the_least_quota_above_a_group_binds(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "cpu.max", "max 100000\n");
    scratch_write(scratch, "pod/cpu.max", "250000 100000\n");
    scratch_write(scratch, "pod/job/cpu.max", "800000 100000\n");
    assert_int_equal(quota_in(scratch, "0::/\n"), INT_MAX);
    assert_int_equal(quota_in(scratch, "0::/pod/job\n"), 3);
    scratch_write(scratch, "cpu/cpu.cfs_period_us", "100000\n");
    scratch_write(scratch, "cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_in(scratch, "2:cpu,cpuacct:/docker/1f\n"), INT_MAX);
    scratch_write(scratch, "cpu/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(quota_in(scratch, "3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_our_own_files_are_replaced),
        cmocka_unit_test(a_report_from_before_the_mark_is_ours),
        cmocka_unit_test(any_label_gives_well_formed_svg),
        cmocka_unit_test(accents_in_a_csv_file_follow_a_byte_order_mark),
        cmocka_unit_test(a_second_interrupt_is_not_held),
        cmocka_unit_test(the_least_quota_above_a_group_binds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
