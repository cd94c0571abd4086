/* The reasons in a report: their root causes, the games that they rest on, and that they agree with
 * `why`, which works each one out alone. */
#include "experiments/why/reasoning.h"
#include "tests/support/support.h"

typedef struct {
    Results *results;
    Reasons *reasons;
} Reasoned;

static void reasoned_clear(Reasoned *reasoned) {
    reasons_free(reasoned->reasons);
    results_free(reasoned->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reasoned, reasoned_clear)

static Reasoned run(Scratch *scratch, const char *game, const char *flags) {
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -o all.h5 %s", game, flags);
    assert_status(ran, 0);
    Results *results = results_read(scratch_path(scratch, "all.h5"), NULL);
    assert_non_null(results);
    return (Reasoned){results, reasons_for_unseen(results)};
}

static const Reason *reason_for_line(const Reasoned *reasoned, int32_t line) {
    const Catalog *catalog = reasoned->results->catalog;
    const Reason *reason = NULL;
    for (int32_t i = 0; !reason && i < catalog_count(catalog, ITEM_PASSAGE); i++)
        if (catalog_item(catalog, ITEM_PASSAGE, i)->line == line)
            reason = reasons_find(reasoned->reasons, (StoryTarget){TARGET_PASSAGE, i});
    assert_non_null(reason);
    return reason;
}

/* Two dice that are one die never add up to 7, but the prover cannot tell. */
static const char GATES[] = "scene: scene_1Gate\n"
                            "a = d6\n"
                            "b = a\n"
                            "text: A gate.\n"
                            "if [a + b = 7] then {\n"
                            "  text: It opens.\n"
                            "  trigger news_Garden 1\n"
                            "}\n"
                            "text: A wall.\n"
                            "if [a + b = 7] then {\n"
                            "  text: It falls.\n"
                            "}\n"
                            "if [a > 6] then {\n"
                            "  text: It flies.\n"
                            "}\n"
                            "\n"
                            "news: news_Garden\n"
                            "text: A garden.\n";

static void all_behind_one_gate_shares_its_cause(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_auto(Reasoned) all =
        run(scratch, scratch_game(scratch, "calendar: {turns: 3}", GATES), "-n 200");
    const Reason *opens = reason_for_line(&all, 6), *garden = reason_for_line(&all, 18);
    assert_string_equal(opens->verdict, "blocked");
    assert_contains(opens->cause, "\"a + b = 7\" was never true");
    assert_string_equal(garden->cause, opens->cause);
    assert_int_equal(garden->cause_line, 5);
    assert_string_not_equal(reason_for_line(&all, 11)->cause, opens->cause);
    assert_int_equal(reason_for_line(&all, 11)->cause_line, 10);
    assert_string_equal(reason_for_line(&all, 14)->verdict, "impossible");
    assert_int_equal(reason_for_line(&all, 14)->cause_line, 13);
    assert_null(all.reasons->note);
    assert_non_null(all.results->sources);
}

/* About one game in 40,000 comes to the cave. */
static const char CAVE[] = "scene: scene_1Cliff\n"
                           "text: A cliff.\n"
                           "if [d200 + d200 = 2] then {\n"
                           "  text: A cave.\n"
                           "  a = d6\n"
                           "  b = a\n"
                           "  if [a + b = 7] then {\n"
                           "    text: Gold.\n"
                           "  }\n"
                           "}\n";

static void a_step_that_only_a_late_game_passed_is_not_blamed(void **state G_GNUC_UNUSED) {
    static const char *const flags[] = {"-n 200000", "-n 199999 --career 7"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_auto(Reasoned) all =
            run(scratch, scratch_game(scratch, "calendar: {turns: 1}", CAVE), flags[i]);
        assert_int_equal(reason_for_line(&all, 8)->cause_line, 7);
        assert_contains(reason_for_line(&all, 8)->text, "may be luck");
        assert_contains(all.reasons->note,
                        i ? "the first 10,003, and 7 more" : "the first 10,000, and 1 more");
    }
}

static void reasons_are_those_that_why_gives(void **state G_GNUC_UNUSED) {
    static const char *const games[] = {"bell-conv",    "cistern-quests", "ferry-spess",
                                        "lantern-jam",  "lighthouse-mud", "orchard-dendry",
                                        "sleeper-yarn", "tide-ink"};
    enum { ASKED_OF_EACH = 4 };
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *path = g_build_filename("scenes/games", games[i], NULL);
        g_autofree char *game = g_canonicalize_filename(path, NULL);
        g_auto(Reasoned) all = run(scratch, game, "-n 50 --chooser first --max-choices 100");
        g_autoptr(GArray) wanted = reasons_wanted(all.results);
        assert_true(wanted->len > 0);
        assert_int_equal(all.reasons->all->len, wanted->len);
        for (guint nth = 0; nth < wanted->len; nth += wanted->len / ASKED_OF_EACH + 1) {
            const Reason *reason =
                reasons_find(all.reasons, g_array_index(wanted, StoryTarget, nth));
            g_autoptr(Ran) why = sagasim(scratch, "why all.h5 %s --json", reason->word);
            assert_string_equal(reason->verdict, answer_string(why, "verdict"));
            assert_string_equal(reason->text, answer_string(why, "reason"));
        }
    }
}

/* Line 1667 tests a variable that the story never sets. */
static void the_intercept_never_recovers_the_part(void **state G_GNUC_UNUSED) {
    g_autofree char *story = shared_or_skip("samples/ink/intercept/story.json");
    g_autoptr(Scratch) scratch = scratch_new();
    g_auto(Reasoned) all = run(scratch, story, "-n 200");
    const Reason *reason = reason_for_line(&all, 1670);
    assert_contains(reason->text,
                    "needs longgrasshooperframe to be true, but nothing ever changes it");
    assert_contains(reason->cause, "longgrasshooperframe");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_behind_one_gate_shares_its_cause),
        cmocka_unit_test(a_step_that_only_a_late_game_passed_is_not_blamed),
        cmocka_unit_test(reasons_are_those_that_why_gives),
        cmocka_unit_test(the_intercept_never_recovers_the_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
