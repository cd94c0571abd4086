/* The bundled game stays whole, keeps rewarding a player who listens to the ring, and has no yearly
 * course that saves or dooms a clan by itself. */
#include "tests/support/support.h"

enum { GAMES = 300, COURSES = 6 };

static char *quoted_game(void) {
    g_autofree char *path = g_canonicalize_filename("scenes/games/ashvale", NULL);
    return g_shell_quote(path);
}

static Ran *play(Scratch *scratch, const char *chooser) {
    g_autofree char *game = quoted_game();
    return sagasim(scratch, "run %s -n %d --seed 1 --chooser %s --json", game, GAMES, chooser);
}

static double share_lost(const Ran *ran) {
    static const char *const paths[] = {"outcomes[Starved].share", "outcomes[Broken].share",
                                        "outcomes[Buried].share"};
    double share = 0;
    /* An ending that no game reached has no row, which counts as 0. */
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        share += json_number_value(claim_find(ran->json, paths[i]));
    return share;
}

/* The season hook runs once a turn, and a year has five. */
static double years_played(const Ran *ran) {
    return answer_number(ran, "scenes[code_ClanSeason].runs") / 5 / GAMES;
}

static void the_deck_is_whole_and_has_no_warnings(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *game = quoted_game();
    g_autoptr(Ran) ran = sagasim(scratch, "check %s", game);
    assert_status(ran, 0);
    assert_contains(ran->out, "(120 in the deck)");
    assert_contains(ran->out, "No errors or warnings.");
}

/* Each bound is about four or more standard errors from the figure in the game's README. */
static void advice_outlasts_chance_and_neither_meets_a_fault(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) careless = play(scratch, "random");
    g_autoptr(Ran) careful = play(scratch, "advice");
    assert_claim(careless, "no outcomes[kind=fault]");
    assert_claim(careless, "no outcomes[kind=limit]");
    assert_claim(careful, "no outcomes[kind=fault]");
    assert_claim(careful, "no outcomes[kind=limit]");
    assert_claim(careless, "outcomes[kind=ending].length >= 4");
    assert_true(share_lost(careless) > 0.25 && share_lost(careless) < 0.55);
    assert_true(share_lost(careful) < 0.1);
    assert_true(years_played(careful) > years_played(careless) + 2);
}

/* The README's clans are lost in 34% to 40% of games, whichever course they keep to. Each bound is
 * over four standard errors from that range. */
static void no_course_kept_every_year_saves_or_dooms_a_clan(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    for (int course = 1; course <= COURSES; course++) {
        g_autofree char *rule =
            g_strdup_printf("rules:\n  - {scene: news_ClanCourse, pick: %d}\n", course);
        scratch_write(scratch, "habit.yaml", rule);
        g_autoptr(Ran) ran = play(scratch, "habit.yaml");
        assert_claim(ran, "no outcomes[kind=fault]");
        assert_in_range((int)(100 * share_lost(ran)), 22, 52);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deck_is_whole_and_has_no_warnings),
        cmocka_unit_test(advice_outlasts_chance_and_neither_meets_a_fault),
        cmocka_unit_test(no_course_kept_every_year_saves_or_dooms_a_clan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
