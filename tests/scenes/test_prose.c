/* Prose has dice of its own, so that rewording a game changes none of its results. */
#include "tests/support/support.h"

/* The trail depends on every draw, die and choice. */
static const char *digest_with(const char *day, const char *more, const char *road) {
    g_autofree char *script = g_strconcat(
        "scene: scene_1Market\nart, left, mayRepeat\ntext: ", day, "\n", more,
        "\ntrail = trail * 3 + d6\nresponse 1: Buy.\n  trail += d4\nresponse 2: Leave.\n"
        "scene: scene_2Road\nart, left, mayRepeat\nsaga: ",
        road, "\ntrail = trail * 3 + d8\n", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 6}\nlists: {Names: [Asta, Finn]}\ntrack: [trail]\n",
                 script);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 200 --json");
    assert_status(ran, 0);
    return g_intern_string(answer_string(ran, "digest"));
}

static void variants_and_dealt_names_change_no_game(void **state G_GNUC_UNUSED) {
    const char *bare = digest_with("A day.", "", "We went on.");
    assert_string_equal(bare, digest_with("A <d2:wet/dry> day of <d9> hours.",
                                          "w = \"<d3:ox/ewe/hen>\"\nn = Deal(Names)",
                                          "We went <d2:north/south> with <Pick(Names)>."));
    assert_string_not_equal(bare, digest_with("A day.", "n = Pick(Names)", "We went on."));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(variants_and_dealt_names_change_no_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
