/* A deck in which few scenes are eligible is drawn from by sieves, and must give the very games
 * that darts alone do. */
#include "analysis/file/results.h"
#include "tests/support/support.h"

enum { SCENES = 150 };

static const char MANIFEST[] = "calendar: {seasons: [Wet, Dry, Cold], years: 30}\n"
                               "deck: {cooldown_turns: 7}\n"
                               "variables: {gold: d9 - 5, mood: 0}\n"
                               "assumptions: {Omen: {value: d3, per: turn}}\n";

/* One scene in ten has the `extra` condition. */
static char *thin_deck(const char *extra) {
    static const char *const SEASONS[] = {"= 'Wet", "= 'Dry", "= 'Cold", "<> 'Dry"};
    static const char *const TESTS[] = {"gold >", "gold <=", "gold =", "gold <>", "mood <"};
    static const char *const WEIGHTS[] = {"1", "2.5", "d3", "1", "1 + Abs(gold)", "0.25", "1"};
    GString *text = g_string_new("");
    for (int i = 0; i < SCENES; i++)
        g_string_append_printf(
            text,
            "scene: scene_%d\n[year = %d AND season %s AND %s %d AND %s]%s\n"
            "weight: %s\ntext: So.\ngold += d3 - 2\nmood = If(d4 = 1, 'odd, d3)\n",
            i + 1, i % 31, SEASONS[i % 4], TESTS[i % 5], i % 7 - 3, i % 10 ? "1" : extra,
            i % 3 ? " mayRepeat" : "", WEIGHTS[i / 3 % 7]);
    return g_string_free(text, FALSE);
}

static char *digest_of(Scratch *scratch, const char *engine) {
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 400 --engine %s -o a.h5", engine);
    assert_status(ran, 0);
    g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
    assert_true(
        tally_count(results->tally, catalog_item(results->catalog, ITEM_SCENE, 1)->counter).games >
        0);
    return results_digest(results);
}

static void slot_filters_draw_what_probes_do(void **state G_GNUC_UNUSED) {
    /* Dice, reads that are counted, a fault when it is drawn, and one that is watched for. */
    static const char *const EXTRAS[] = {"d2 = 1", "Omen > 1", "mood + 1 > 2",
                                         "6 / (gold + 4) > 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(EXTRAS); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *scripts = thin_deck(EXTRAS[i]);
        scratch_game(scratch, MANIFEST, scripts);
        g_autofree char *fast = digest_of(scratch, "fast"), *plain = digest_of(scratch, "plain");
        assert_string_equal(fast, plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(slot_filters_draw_what_probes_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
