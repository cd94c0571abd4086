/* A published story that a host drives, read in place and played with a manifest of our own. */
#include "tests/support/support.h"

static void copy_in(Scratch *scratch, const char *name, const char *path) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    scratch_write(scratch, name, text);
}

static void the_host_takes_the_story_through_its_missions(void **state G_GNUC_UNUSED) {
    static const char *const MISSIONS[] = {"Rookie_TheMafagafoPassenger", "Rookie_TheCursedCachaca",
                                           "Rookie_GraspOfTheOctornado",
                                           "Rookie_CrystalsOfBygoneTimes", "Final"};
    g_autofree char *story = shared_or_skip("samples/ink/sky-caravan/story.json");
    g_autoptr(Scratch) scratch = scratch_new();
    copy_in(scratch, "game/story.json", story);
    copy_in(scratch, "game/game.yaml", "tests/scenes/hosts/sky-caravan.yaml");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 1000 -o results.h5 --json");
    for (size_t i = 0; i < G_N_ELEMENTS(MISSIONS); i++)
        assert_claim(ran, "scenes[E_Mission_%s.part3].p_seen > 0", MISSIONS[i]);
    assert_claim(ran, "outcomes[Odyssey].games > 0");
    assert_claim(ran, "no outcomes[kind=limit]");
    assert_claim(ran, "scenes[DEFAULT].p_seen = 0");
    /* The story grants this achievement just before each death by the curse, and nowhere else. */
    g_autoptr(Ran) shown = sagasim(scratch, "show results.h5 signals --json");
    assert_claim(shown, "signals[name=\"UnlockAchievement(\\\"MARVADA_PINGA\\\")\"].p_seen = %.3f",
                 answer_number(ran, "outcomes[Curse].games") / 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_takes_the_story_through_its_missions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
