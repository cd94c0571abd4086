/* What docs/guides/balancing.md and economy.md tell their readers that they will see. */
#include "tests/support/support.h"

#define MENDED "--set toll=5 --set reward=8 "

static Ran *on_caravan(const char *command, const char *flags) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *game = g_canonicalize_filename("scenes/games/caravan", NULL);
    return sagasim(scratch, "%s '%s' --json %s", command, game, flags);
}

static void the_faults_are_found_and_mended(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) before = on_caravan("balance", "");
    assert_claim(before, "responses[Fill every skin.].verdict = \"dominant\"");
    assert_claim(before, "responses[Give her a drink.].verdict = \"useless\"");
    assert_claim(before, "responses[Sell for silver.].fair_as = \"trade_off\"");
    g_autoptr(Ran) cheap =
        on_caravan("balance", "--set toll=1 --tolerance silver=2 --scene scene_1Well");
    assert_claim(cheap, "responses[Fill every skin.].verdict = \"dominant\"");
    assert_claim(before, "responses[Sell for silver.].habit_verdict = \"ruinous\"");
    assert_claim(before, "menus[0].scene = \"scene_2Village\"");
    g_autoptr(Ran) mended = on_caravan("balance", MENDED);
    assert_claim(mended, "responses[fair_as=trade_off].length = 6");
    g_autoptr(Ran) tuned = on_caravan("balance", MENDED "--set water=23");
    assert_claim(mended, "habit_verdicts.ruinous = 1");
    assert_claim(tuned, "responses[fair_as=trade_off].length = 6");
}

static void water_matters_and_the_price_of_salt_does_not(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran =
        on_caravan("sweep", MENDED "-n 1000 --vary well=3..7 --vary water=16,20,24 --vary "
                                   "salt_price=4,8 --measure 'ending(\"Parched\")'");
    assert_claim(ran, "ranking[setting=well].verdict = \"moves\"");
    assert_claim(ran, "ranking[setting=water].verdict = \"moves\"");
    assert_claim(ran, "ranking[setting=salt_price].verdict = \"none\"");
}

static void the_target_is_met_with_23_water(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = on_caravan(
        "tune", MENDED "-n 30000 --vary water=10..40 --target 'ending(\"Parched\") = 20%'");
    assert_claim(ran, "set.water = 23");
}

static void timber_drains_the_abandoned_islands(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *game = g_canonicalize_filename("scenes/games/island", NULL);
    g_autoptr(Ran) ran = sagasim(
        scratch, "ledger '%s' --given 'Ending(\"Abandoned\")' --plots pictures --json", game);
    assert_claim(ran, "flows[1].label = \"Sell timber.\"");
    assert_claim(ran, "flows[1].loss ~ 223 +- 1");
    assert_claim(ran, "flows[1].over_time[0].loss / 2 ~ 8 +- 0.5");
    assert_claim(ran, "files.length = 4");
}

static void famine_and_prayer_drain_the_starved_dynasties(void **state G_GNUC_UNUSED) {
    g_autofree char *game = shared_or_skip("dynasty/game");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran =
        sagasim(scratch, "ledger '%s' -n 1000 --given 'Ending(\"Starved\")' --json", game);
    assert_claim(ran, "flows[variable=.people, line=17].loss ~ 79 +- 8");
    assert_claim(ran, "flows[variable=.people, label=Pray.].loss ~ 76 +- 12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timber_drains_the_abandoned_islands),
        cmocka_unit_test(famine_and_prayer_drain_the_starved_dynasties),
        cmocka_unit_test(the_faults_are_found_and_mended),
        cmocka_unit_test(water_matters_and_the_price_of_salt_does_not),
        cmocka_unit_test(the_target_is_met_with_23_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
