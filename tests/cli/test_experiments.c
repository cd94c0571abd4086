/* Experiment files, measures and expectations, through the real program. */
#include "tests/support/support.h"

static Scratch *dice_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 3}\nparams: {gain: 1}\ntrack: [gold]",
                 "scene: scene_1Ford\ngold += gain\nluck = d100\n"
                 "response 1: Pay.\n  gold += 0\nresponse 2: Wade.\n  End(\"Wet\")\n");
    return scratch;
}

static void measures_change_no_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *run = "run -n 64 --json -o";
    g_autofree char *game = g_canonicalize_filename("scenes/games/ashvale", NULL);
    g_autoptr(Ran) plain = sagasim(scratch, "%s a.h5 '%s'", run, game);
    g_autoptr(Ran) measured = sagasim(
        scratch, "%s b.h5 '%s' --expect 'mean(Pick(ClanMembers).age + d6, 5) > 0'", run, game);
    g_autoptr(Ran) stored = sagasim(scratch, "show b.h5 --json");
    assert_claim(measured, "digest = \"%s\"", answer_string(plain, "digest"));
    assert_claim(stored, "digest = \"%s\"", answer_string(plain, "digest"));
}

static void a_files_keys_are_flags(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = dice_game();
    scratch_write(scratch, "trials/pay.yaml", "rules:\n  - pick: Pay.\n");
    scratch_write(
        scratch, "trials/one.yaml",
        "game: ../game\r\nN: 50\r\nmax_choices: 99\r\nchooser: 100% a=pay.yaml\r\n"
        "set: {gain: 7}\r\noutput: one.h5\r\njson: yes\r\nexpect: mean(gold, 1) >= 7\r\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run trials/one.yaml");
    assert_claim(ran, "games = 50");
    assert_claim(ran, "options.max_choices = 99");
    assert_claim(ran, "expectations[0].value = 7");
    assert_claim(ran, "no outcomes[Wet]");
    assert_contains(scratch_list(scratch, "trials"), "one.h5");
    g_autoptr(Ran) over = sagasim(scratch, "run trials/one.yaml -n 20 --set gain=8");
    assert_claim(over, "games = 20");
    assert_claim(over, "expectations[0].value = 8");
    g_autoptr(Ran) checked = sagasim(scratch, "check trials/one.yaml");
    assert_claim(checked, "errors.length = 0");
    g_autoptr(Ran) replayed = sagasim(scratch, "replay trials/one.yaml --game 3");
    assert_status(replayed, 0);
}

static void a_file_stands_for_its_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = dice_game();
    scratch_write(scratch, "trials/rich.yaml",
                  "\xEF\xBB\xBFGame: ../game\r\n\r\nset: [gain=70]\r\nno-sources: yes\r\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run trials/rich.yaml -n 50 --json");
    g_autoptr(Ran) typed = sagasim(scratch, "run game -n 50 --set gain=70 --json");
    assert_claim(ran, "digest = \"%s\"", answer_string(typed, "digest"));
    g_autoptr(Ran) stored = sagasim(scratch, "replay rich.h5 --sources trials/rich.yaml");
    assert_status(stored, 0);
    g_autoptr(Ran) same = sagasim(scratch, "compare game.h5 trials/rich.yaml");
    assert_status(same, 0);
    g_autoptr(Ran) changed = sagasim(scratch, "compare game trials/rich.yaml -n 200");
    assert_status(changed, 1);
}

static void mistakes_have_places(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {"sead: 3", "x.yaml:2:1", "seed"},
        {"games: many", "x.yaml:2:8", "whole number"},
        {"games: 5\nn: 6", "x.yaml:3:1", "already given"},
        {"seed: [1, 2]", "x.yaml:2:7", "one value"},
        {"expect: meen(gold) > 1", "x.yaml:2:9", "\"mean\""},
        {"expect: mean(golt) > 1", "x.yaml:2:14", "\"gold\""},
        {"expect: mean(gold, 4) > 1", "x.yaml:2:20", "past turn 3"},
        {"expect: seen(scene_1Fort) > 0.1", "x.yaml:2:14", "scene_1Ford"},
        {"expect: ending(\"Wat\") > 0.1", "x.yaml:2:16", "\"Wet\""},
        {"expect: seen(scene_1Ford) > 90", "x.yaml:2:29", "between 0 and 1"},
        {"expect: mean(gold) = 1", "x.yaml:2:23", "+-"},
        {"expect: ending(Drowned) > 0.1", "x.yaml:2:16", "it has \"Wet\", \"time\""},
        {"expect: mean(End(\"Wet\")) > 0", "x.yaml:2:14", "changes the game"},
        {"expectations: [no faults]", "x.yaml:2:1", "\"expect\"?"},
        {"set:\n  gian: 2", "x.yaml:3:3", "\"gain\""},
        {"set:\n  gain:   2 + * 3", "x.yaml:3:15", "expected a value"},
        {"chooser: advise", "x.yaml:2:10", "\"advice\""},
        {"start: scene_1Fort", "x.yaml:2:8", "\"scene_1Ford\""},
        {"given: lukc > 3", "x.yaml:2:8", "\"luck\""},
        {"expect: mean(gold) > 0,5", "x.yaml:2:23", "nothing more"},
    };
    g_autoptr(Scratch) scratch = dice_game();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *text = g_strdup_printf("game: game\n%s\n", CASES[i][0]);
        scratch_write(scratch, "x.yaml", text);
        g_autoptr(Ran) ran = sagasim(scratch, "run x.yaml");
        assert_refused(ran, 2, CASES[i][1]);
        assert_refused(ran, 2, CASES[i][2]);
    }
    scratch_write(scratch, "x.yaml", "gmae: game\ngames: 5\n");
    g_autoptr(Ran) gameless = sagasim(scratch, "run x.yaml");
    assert_refused(gameless, 2, "did you mean \"game\"?");
    scratch_write(scratch, "x.yaml", "");
    g_autoptr(Ran) empty = sagasim(scratch, "run x.yaml");
    assert_refused(empty, 2, "names no game");
    assert_lacks(scratch_list(scratch, "."), ".h5");
}

static void junit_has_each_verdict(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = dice_game();
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 100 --junit out.xml --expect 'no faults' "
                                          "--undecided pass "
                                          "--expect 'ending(\"Wet\") < 1%%' "
                                          "--expect 'seen(scene_1Ford) > 0.999'");
    assert_status(ran, 1);
    const char *xml = scratch_read(scratch, "out.xml");
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\" time=\"");
    assert_contains(xml, "<testcase time=\"");
    assert_contains(xml, "ending(&quot;Wet&quot;) &lt; 1%\">\n      <failure");
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, xml, -1, NULL));
    g_autoptr(Ran) unsure =
        sagasim(scratch, "run game -n 9 --junit out.xml --expect 'seen(scene_1Ford) > 0.999'");
    assert_status(unsure, 1);
    assert_contains(scratch_read(scratch, "out.xml"), "<failure message=\"undecided: ");
    scratch_write(scratch, "x.yaml",
                  "game: game\nundecided: pass\nexpect: seen(scene_1Ford) > 0.999\n");
    g_autoptr(Ran) allowed = sagasim(scratch, "run x.yaml -n 9");
    assert_status(allowed, 0);
    g_autoptr(Ran) again = sagasim(scratch, "run game -n 1 --junit out.xml");
    assert_status(again, 0);
    g_autoptr(Ran) slip = sagasim(scratch, "run game --junit game/game.yaml");
    assert_refused(slip, 2, "will not overwrite");
}

static void junit_is_xml_whatever_the_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "name: \"<a> & \\x01 ]]> \\uFFFF\"\ncalendar: {turns: 1}",
                 "End(\"R&é\")");
    g_autoptr(Ran) ran =
        sagasim(scratch, "run game -n 50 --junit out.xml --expect 'ending(\"R&é\")\t< 0.5'");
    assert_status(ran, 1);
    const char *xml = scratch_read(scratch, "out.xml");
    assert_contains(xml, "name=\"&lt;a&gt; &amp; \uFFFD ]]&gt; ?\"");
    assert_contains(xml, "name=\"ending(&quot;R&amp;é&quot;) &lt; 0.5\"");
}

/* A d400 has its mean and its middle at 200.5, and is over 300 one time in four. */
static void intervals_hold_the_truth_19_times_in_20(void **state G_GNUC_UNUSED) {
    enum { ROLLS = 400 };
    static const char *const LINES[][2] = {
        {"mean", ") >= 200.5"}, {"chance", " > 300) >= 0.25"}, {"median", ") >= 200.5"}};
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) script = g_string_new(NULL);
    for (int roll = 0; roll < ROLLS; roll++)
        g_string_append_printf(script, "roll%d = d400\n", roll);
    scratch_game(scratch, "calendar: {turns: 1}", script->str);
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autoptr(GString) file = g_string_new("game: game\nexpect:\n");
        for (int roll = 0; roll < ROLLS; roll++)
            g_string_append_printf(file, "- %s(roll%d%s\n", LINES[i][0], roll, LINES[i][1]);
        scratch_write(scratch, "x.yaml", file->str);
        g_autoptr(Ran) ran = sagasim(scratch, "run x.yaml -n 200 --json");
        /* About 380 of 400, give or take 4.4; exact intervals err a little on the wide side. */
        assert_no_fault(
            claim_fault(ran->json, "expectations[status=undecided].length ~ 382 +- 13"));
    }
}

/* With 100 values the interval runs from the 40th to the 61st. A career counts as one value. */
static void a_medians_bounds_are_order_statistics(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}\ncareer: {carry: [visits]}\ntrack: [luck]",
                 "visits += 1\nluck = d500");
    g_autoptr(Ran) few = sagasim(scratch, "run game -n 6 --json --expect 'median(luck) > 0'");
    assert_claim(few, "expectations[0].low = tracked[0].end.min");
    assert_claim(few, "expectations[0].high = tracked[0].end.max");
    /* With 17 it is the 5th to the 13th, which the normal curve would miss by one. */
    g_autoptr(Ran) odd =
        sagasim(scratch, "run game -n 289 --career 17 --json --expect 'median(visits) > 0'");
    assert_claim(odd, "expectations[0].low = 5");
    assert_claim(odd, "expectations[0].high = 13");
    /* Each of 100 players has each value from 1 to 100 once. */
    g_autoptr(Ran) ran =
        sagasim(scratch, "run game -n 10000 --career 100 --json --expect 'median(visits) > 0'");
    assert_claim(ran, "expectations[0].value = 50");
    assert_claim(ran, "expectations[0].low = 40");
    assert_claim(ran, "expectations[0].high = 61");
}

static void the_examples_are_sound(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = g_canonicalize_filename("experiments/examples", NULL);
    const char *names[] = {"ashvale", "lean-years"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "run '%s/%s.yaml' -n 100 --undecided pass --json", folder, names[i]);
        assert_claim(ran, "expectations[0].status = \"met\"");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_change_no_game),
        cmocka_unit_test(a_files_keys_are_flags),
        cmocka_unit_test(a_file_stands_for_its_game),
        cmocka_unit_test(mistakes_have_places),
        cmocka_unit_test(junit_is_xml_whatever_the_text),
        cmocka_unit_test(intervals_hold_the_truth_19_times_in_20),
        cmocka_unit_test(junit_has_each_verdict),
        cmocka_unit_test(a_medians_bounds_are_order_statistics),
        cmocka_unit_test(the_examples_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
