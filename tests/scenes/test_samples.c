/* Published OSL excerpts, read in place, and the odds that their developer worked out. */
#include "tests/support/support.h"

#include <math.h>

static void every_published_script_plays_with_no_manifest(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/osl");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GPtrArray) names = folder_names(folder);
    int played = 0;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!g_str_has_suffix(name, ".osl")) continue;
        g_autoptr(Ran) ran = sagasim(scratch, "run '%s/%s' -n 100 -o a.h5 --json", folder, name);
        assert_claim(ran, "no outcomes[kind=fault]");
        assert_claim(ran, "no outcomes[kind=limit]");
        const char *scene = answer_string(ran, "scenes[file=%s].name", name);
        assert_claim(ran, "scenes[%s].runs > 0", scene);
        g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --scene %s", scene);
        assert_status(saga, 0);
        assert_contains(saga->out, scene);
        played++;
    }
    assert_true(played >= 5);
}

/* There is a white horse 1 time in 3. Then the sale, which fails and leaves the gift, is tried half
 * the time. */
static void the_white_horse_has_its_known_shares(void **state G_GNUC_UNUSED) {
    g_autofree char *path = shared_or_skip("samples/osl/white_horse.osl");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -n 1000 --json", path);
    const char *scene = "scene_48SoraWantsWhiteHorse";
    double runs = answer_number(ran, "scenes[%s].runs", scene);
    assert_true(runs > 5000);
    assert_odds(answer_number(ran, "responses[%s/2].chosen", scene), runs, 2.0 / 3);
    assert_odds(answer_number(ran, "responses[%s/3].chosen", scene), runs, 1.0 / 3);
    assert_odds(answer_number(ran, "responses[%s/9].chosen", scene), runs, 1.0 / 6);
}

static void the_sale_triggers_a_script_that_does_not_exist(void **state G_GNUC_UNUSED) {
    g_autofree char *path = shared_or_skip("samples/osl/sale.osl");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "check '%s' --json", path);
    assert_claim(ran, "errors = []");
    assert_claim(ran, "warnings[line=5].message has code_SaleOver");
}

/* The developer's estimate: 544 equally likely events, and 53 years of five draws. */

enum { EVENTS = 544, GAMES = 10000 };

/* The first event has a header of its own. */
static Ran *play_deck(const char *first_header, const char *header, int cooldown_years) {
    g_autoptr(GString) script = g_string_new("");
    for (int i = 0; i < EVENTS; i++)
        g_string_append_printf(script, "scene: scene_%dEvent\nart, left, %s\ntext: It happens.\n",
                               i, i ? header : first_header);
    g_autofree char *manifest =
        g_strdup_printf("calendar: {seasons: [Sea, Fire, Earth, Dark, Storm], years: 53}\n"
                        "deck: {cooldown_years: %d}\n",
                        cooldown_years);
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, manifest, script->str);
    return sagasim(scratch, "run game -n %d --json", GAMES);
}

/* Drawing one event can only make another less likely, so the mean over events varies no more than
 * it would if they were independent. Each event is allowed a standard error more than usual, since
 * there are 544 chances to be unlucky. */
static void assert_all_missed(const Ran *ran, double odds) {
    assert_claim(ran, "scenes.length = %d", EVENTS);
    double sum = 0, error = sqrt(odds * (1 - odds) / GAMES);
    for (int i = 0; i < EVENTS; i++) {
        assert_claim(ran, "scenes[%d].p_never ~ %f +- %f", i, odds,
                     (MOST_STANDARD_ERRORS + 1) * error);
        sum += answer_number(ran, "scenes[%d].p_never", i);
    }
    assert_odds(sum * GAMES, (double)EVENTS * GAMES, odds);
}

/* (543/544)^265 */
static void events_drawn_with_replacement(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = play_deck("[true], mayRepeat", "[true], mayRepeat", 0);
    assert_all_missed(ran, 0.6141);
    double in_twelve = pow(answer_number(ran, "scenes[0].p_never"), 12);
    assert_claim(ran, "scenes[0].p_never_in_replays ~ %.12f +- 1e-7", in_twelve);
}

/* The pool shrinks to 520 over the first 24 draws and stays there: 520/544 * (519/520)^241 */
static void events_that_cool_for_five_years(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = play_deck("[true], mayRepeat", "[true], mayRepeat", 5);
    assert_all_missed(ran, 0.6011);
}

/* 279/544 */
static void events_that_come_once(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = play_deck("[true]", "[true]", 5);
    assert_all_missed(ran, 0.5129);
}

/* (543/544)^53. The pool must be all 544 in the event's season, whatever it is in the others. */
static void events_of_one_season(void **state G_GNUC_UNUSED) {
    const char *seasonal = "[season = 'Earth], mayRepeat";
    g_autoptr(Ran) all = play_deck(seasonal, seasonal, 0);
    assert_all_missed(all, 0.9071);
    g_autoptr(Ran) one = play_deck(seasonal, "[true], mayRepeat", 0);
    assert_claim(one, "scenes[scene_0Event].p_never ~ 0.9071");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_published_script_plays_with_no_manifest),
        cmocka_unit_test(the_white_horse_has_its_known_shares),
        cmocka_unit_test(the_sale_triggers_a_script_that_does_not_exist),
        cmocka_unit_test(events_drawn_with_replacement),
        cmocka_unit_test(events_that_cool_for_five_years),
        cmocka_unit_test(events_that_come_once),
        cmocka_unit_test(events_of_one_season),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
