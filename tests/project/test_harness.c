/* A harness that passed everything would hide every fault, so it is shown to fail. */
#include "tests/support/story.h"
#include "tests/support/support.h"

#include <string.h>

static void claims_hold_or_fail_as_they_should(void **state G_GNUC_UNUSED) {
    static const char ANSWER[] =
        "{\"games\": 10000, \"rows\": [{\"name\": \".a b\", \"p\": 0.52, \"n\": 30, \"of\": 100},"
        " {\"label\": \"Yes, pay.\", \"of\": 100, \"mean\": [1, 5.0], \"sd\": [0, 10],"
        " \"games\": [100, 100]}]}";
    static const char *const TRUE_CLAIMS[] = {"games = 10000",
                                              "games != 1",
                                              "games >= 10000",
                                              "rows[0].n < rows[1].of",
                                              "rows[.a b].p ~ 0.505",
                                              "rows[0].n / rows[0].of ~ 1/4",
                                              "rows[-1].mean = [1, 5]",
                                              "rows[1].mean[1] ~ 8.9",
                                              "rows[0].n ~ 28 +- 2",
                                              "rows[of=100].length = 2",
                                              "no rows[of=100, n=31]",
                                              "rows[of=100][1].label has pay",
                                              "rows[\"Yes, pay.\"].of = 100"};
    static const char *const FALSE_CLAIMS[] = {"games = 10001",
                                               "games != 10000",
                                               "games > 10000",
                                               "games",
                                               "games = 10000 or so",
                                               "gmaes = gmaes",
                                               "rows[.a b].p ~ 0.495",
                                               "rows[0].n ~ 30",
                                               "rows[0].n / rows[0].of ~ 0.1",
                                               "rows[1].mean = [1]",
                                               "rows[1].mean[1] ~ 9.1",
                                               "rows[0].n ~ 27 +- 2",
                                               "rows[of=100].of = 100",
                                               "no rows[of=100]",
                                               "no rows[n=30]",
                                               "no rwos[n=30]",
                                               "rows[2].n = 0",
                                               "rows[1].label has Pay"};
    json_t *answer = json_loads(ANSWER, 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(TRUE_CLAIMS); i++)
        assert_no_fault(claim_fault(answer, TRUE_CLAIMS[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(FALSE_CLAIMS); i++) {
        g_autofree char *fault = claim_fault(answer, FALSE_CLAIMS[i]);
        if (!fault) fail_msg("%s held", FALSE_CLAIMS[i]);
    }
    json_decref(answer);
}

static char *fault_of(const char *story) {
    g_autoptr(Scratch) scratch = scratch_new();
    return story_fault(scratch_write(scratch, "story.osl", story));
}

static void wrong_stories_fail(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"", "expects nothing"},
        {"# expect games = 99", "story.osl:4: expected games = 99, but it is 100"},
        {"# expect text: Two\n# expect text: One", "story.osl:5: did not find"},
        {"# expect line: One", "did not find"},
        {"# expect no text: One", "found One"},
        {"# expect error: anything", "no error: anything"},
        {"x = Flor(1)\n# expect error: Flor", "did not expect"},
        {"x = Flor(1) # expect error at 6: Flor", "did not expect"},
        {"x = Flor(1) # expect error: x = Flor", "did not expect"},
        {".y = Unheard(1)\n# expect games = 100", "did not expect"},
        {"# run: show results.h5 nothing\n# expect stderr: topic", "exited 2, not 0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *story =
            g_strconcat("#| name: Lines\nscene: scene_1A\ntext: One, Two\n", CASES[i][0], NULL);
        g_autofree char *fault = fault_of(story);
        assert_contains(fault, CASES[i][1]);
    }
}

static void errors_are_tied_to_their_lines(void **state G_GNUC_UNUSED) {
    assert_no_fault(fault_of("scene: scene_1A\nx = Flor(1) # expect error at 5: mean \"Floor\""));
    assert_no_fault(fault_of("scene: scene_1A\n\n#| nmae: A # expect error: mean \"name\""));
}

static void the_example_in_the_readme_passes(void **state G_GNUC_UNUSED) {
    g_autofree char *readme = NULL;
    assert_true(g_file_get_contents("tests/README.md", &readme, NULL, NULL));
    g_auto(GStrv) parts = g_strsplit(strstr(readme, "## Stories"), "```", 3);
    assert_no_fault(fault_of(parts[1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(claims_hold_or_fail_as_they_should),
        cmocka_unit_test(wrong_stories_fail),
        cmocka_unit_test(errors_are_tied_to_their_lines),
        cmocka_unit_test(the_example_in_the_readme_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
