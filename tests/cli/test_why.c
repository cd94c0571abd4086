/* `why` in every language. Its answers on paper are in tests/stories/why. */
#include "tests/support/support.h"

static char *bundled(const char *name) {
    g_autofree char *path = g_build_filename("scenes/games", name, NULL);
    return g_canonicalize_filename(path, NULL);
}

static void threads_do_not_change_the_answer(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *game = bundled("ashvale");
    const char *flags = "news_1111aOurProvince -n 200 --career 2 --json --threads";
    g_autoptr(Ran) one = sagasim(scratch, "why '%s' %s 1", game, flags);
    g_autoptr(Ran) five = sagasim(scratch, "why '%s' %s 5", game, flags);
    assert_claim(one, "clauses.length = 4");
    assert_string_equal(one->out, five->out);
}

/* The first response is always taken, so that some scenes go unseen. */
static void watching_changes_no_game_and_every_scene_is_explained(void **state G_GNUC_UNUSED) {
    static const char *const games[] = {"bell-conv",    "cistern-quests", "ferry-spess",
                                        "lantern-jam",  "lighthouse-mud", "orchard-dendry",
                                        "sleeper-yarn", "tide-ink"};
    const char *flags = "-n 50 --chooser first --max-choices 100 --json";
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *game = bundled(games[i]);
        g_autoptr(Ran) run = sagasim(scratch, "run '%s' -o all.h5 %s", game, flags);
        size_t scenes = json_array_size(json_object_get(run->json, "scenes"));
        assert_true(scenes > 0);
        for (int row = 0; row < (int)scenes; row++) {
            const char *name = answer_string(run, "scenes[%d].name", row);
            double seen = answer_number(run, "scenes[%d].games_seen", row);
            g_autoptr(Ran) why = sagasim(scratch, "why '%s' '%s' %s", game, name, flags);
            assert_claim(why, "games_seen = %.0f", seen);
            assert_claim(why, "verdict %s \"seen\"", seen > 0 ? "=" : "!=");
            if (!g_str_equal(answer_string(why, "verdict"), "impossible"))
                assert_claim(why, "%s.length > 0", seen > 0 ? "funnel" : "obstacles");
        }
    }
}

/* Line 178 diverts away unless missing_reel has been visited, which it first is on line 179. */
static void the_intercept_skips_the_menu_that_leads_to_bletchley(void **state G_GNUC_UNUSED) {
    g_autofree char *story = shared_or_skip("samples/ink/intercept/story.json");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran =
        sagasim(scratch, "why '%s' here_at_bletchley_diversion -n 500 --json", story);
    assert_claim(ran, "obstacles.length = 1");
    assert_claim(ran, "obstacles[0].line = 178");
    assert_claim(ran, "obstacles[0].text has missing_reel had not been visited");
    assert_claim(ran, "obstacles[0].text has start.waited leads to missing_reel at");
    assert_claim(ran, "obstacles[0].text has :179, but never before the condition was checked");
    assert_claim(ran, "clauses[0].text = \"not missing_reel\"");
    assert_claim(ran, "clauses[0].p_true = 1");
    assert_claim(ran, "clauses[0].needed = false");
    assert_claim(ran, "funnel[-2].line = 188");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_do_not_change_the_answer),
        cmocka_unit_test(watching_changes_no_game_and_every_scene_is_explained),
        cmocka_unit_test(the_intercept_skips_the_menu_that_leads_to_bletchley),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
