/* `reach`, against odds that are worked out on paper. */
#include "tests/support/support.h"

#include <math.h>

#define PRIZE "\nnews: prize\ntext: At last.\n"

/* (1/4)^turns for a random player. */
#define KNOCKS(count)                                                                              \
    "scene: scene_1Door\nmayRepeat\nresponse: Wait.\nresponse: Sing.\nresponse: Sleep.\n"          \
    "response: Knock.\n  knocks += 1\n  [knocks >= " #count "] trigger prize\n" PRIZE

static void assert_near(const Ran *ran, double odds) {
    assert_claim(ran, "p > %g", odds / 1.4);
    assert_claim(ran, "p < %g", odds * 1.4);
}

static void a_trillion_to_one_is_measured_and_its_way_replays(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(
        scratch, "calendar: {turns: 12}",
        "scene: scene_1Vigil\n[NOT slept], mayRepeat\n"
        "if [d10 = 1] then nights += 1 else slept = true\n[nights = 12] trigger prize\n" PRIZE);
    g_autoptr(Ran) ran = sagasim(scratch, "reach game prize --json --seconds 600");
    assert_near(ran, 1e-12);
    assert_claim(ran, "method = \"splitting\"");
    assert_claim(ran, "rough = false");
    g_autoptr(Ran) told = sagasim(scratch, "replay game.way");
    assert_status(told, 0);
    assert_contains(told->out, "At last.");
}

/* A game of 2 to 9 turns has time for seven lucky ones in 3 cases of 8. */
static void intervals_cover_and_estimates_are_unbiased(void **state G_GNUC_UNUSED) {
    enum { SEEDS = 30 };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(
        scratch, "calendar: {turns: 2..9}",
        "scene: scene_1Vigil\n[NOT slept], mayRepeat\n"
        "if [d3 = 1] then nights += 1 else slept = true\n[nights = 7] trigger prize\n" PRIZE);
    double odds = pow(3, -7) * 3 / 8, sum = 0;
    int covered = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "reach game prize --json --threads 1 --seconds 600 --seed %d", seed);
        sum += answer_number(ran, "p");
        covered += answer_number(ran, "low") <= odds && odds <= answer_number(ran, "high");
    }
    assert_true(covered >= SEEDS - 5);
    assert_true(fabs(sum / SEEDS / odds - 1) < 0.04);
}

static void threads_change_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 7}", KNOCKS(7));
    g_autoptr(Ran) one = sagasim(scratch, "reach game prize --json --seconds 600 --threads 1");
    const char *way = scratch_read(scratch, "game.way");
    g_autoptr(Ran) three = sagasim(scratch, "reach game prize --json --seconds 600 --threads 3");
    assert_near(one, pow(4, -7));
    assert_claim(one, "choices.length = 7");
    assert_claim(one, "choices[6] = \"Knock.\"");
    assert_string_equal(one->out, three->out);
    assert_string_equal(way, scratch_read(scratch, "game.way"));
}

static void the_odds_are_the_choosers(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 6}",
                 "scene: scene_1Door\nmayRepeat\nresponse: Knock.\n  [d5 = 1] knocks += 1\n"
                 "  [knocks = 6] trigger prize\nresponse: Wait.\n" PRIZE);
    g_autoptr(Ran) first =
        sagasim(scratch, "reach game prize --json --seconds 600 --chooser first");
    assert_near(first, pow(5, -6));
    g_autoptr(Ran) random = sagasim(scratch, "reach game prize --json --seconds 600");
    assert_near(random, pow(10, -6));
}

static void a_condition_can_be_sought_and_a_guide_given(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 8}", KNOCKS(8));
    g_autoptr(Ran) until = sagasim(scratch, "reach game --until 'knocks = 8' --json --seconds 600");
    assert_near(until, pow(4, -8));
    g_autoptr(Ran) told = sagasim(scratch, "replay game.way");
    assert_status(told, 0);
    g_autoptr(Ran) guided = sagasim(
        scratch, "reach game --until 'Has(List(8), knocks)' --guide knocks --json --seconds 600");
    assert_near(guided, pow(4, -8));
}

/* Eight dice come to 47 or more in nine ways. */
static void dice_with_no_branch_between_are_forked(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
#define TWO_DICE "total += d6\ntotal += d6\n"
    scratch_game(scratch, "calendar: {turns: 1}",
                 "scene: scene_1Throw\n" TWO_DICE TWO_DICE TWO_DICE TWO_DICE
                 "[total >= 47] End(\"Rich\")\n");
    g_autoptr(Ran) ran = sagasim(scratch, "reach game Rich --json --seconds 600");
    assert_near(ran, 9 * pow(6, -8));
    assert_claim(ran, "kind = \"ending\"");
    g_autoptr(Ran) told = sagasim(scratch, "replay game.way");
    assert_contains(told->out, "Rich");
}

/* Five lucky nights have odds of 1e-5, and one stroke of luck is ten times as likely. */
static void a_second_route_is_covered(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 5}",
                 "scene: scene_1Vigil\nmayRepeat\n[turn = 0 AND d10000 = 1] End(\"Dawn\")\n"
                 "[d10 = 1] nights += 1\n[nights = 5] End(\"Dawn\")\n");
    g_autoptr(Ran) ran = sagasim(scratch, "reach game Dawn --json --seconds 60");
    assert_claim(ran, "low < 1.1e-4");
    assert_claim(ran, "high > 1.1e-4");
}

/* The stroke of luck outweighs the nights, and is beyond any count. */
static void a_route_that_no_fork_took_makes_it_rough(void **state G_GNUC_UNUSED) {
    static const char *const ROUTES[] = {
        "[d1000000 = 1 AND d1000 = 1] End(\"Dawn\")\n[nights = 5] End(\"Dawn\")\n",
        "[d1000000 = 1 AND d1000 = 1] nights = 5\n[nights = 5] End(\"Dawn\")\n",
        "[nights = 5 OR (d1000000 = 1 AND d1000 = 1)] End(\"Dawn\")\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(ROUTES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *script =
            g_strconcat("scene: scene_1Vigil\nmayRepeat\n[d50 = 1] nights += 1\n", ROUTES[i], NULL);
        scratch_game(scratch, "calendar: {turns: 5}", script);
        g_autoptr(Ran) ran = sagasim(scratch, "reach game Dawn --json --seconds 10");
        assert_claim(ran, "rough = true");
        assert_claim(ran, "untried[0].line = 4");
    }
}

static void what_is_common_is_counted(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 2}", KNOCKS(2));
    g_autoptr(Ran) ran = sagasim(scratch, "reach game prize --json --seconds 600");
    assert_claim(ran, "method = \"counting\"");
    assert_claim(ran, "p ~ 1/16");
}

static void out_of_time_it_gives_the_nearest_miss_and_a_bound(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 3}", KNOCKS(4));
    g_autoptr(Ran) ran = sagasim(scratch, "reach game prize --json --seconds 1");
    assert_claim(ran, "p = null");
    assert_claim(ran, "found = false");
    assert_claim(ran, "low = 0");
    assert_claim(ran, "high > 0");
    assert_claim(ran, "choices.length = 0");
    assert_claim(ran, "nearest_miss.needs[0].text has knocks >= 4");
    assert_lacks(ran->out, "impossible");
}

static void mistakes_are_refused_before_any_search(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 3}", KNOCKS(3));
    static const char *const CASES[][2] = {
        {"", "say what to reach"},
        {"prize --until knocks", "not both"},
        {"prise", "prize"},
        {"--until 'knoks > 2'", "knoks"},
        {"--until 'd6 = 1'", "cannot roll dice"},
        {"prize --guide '1 +'", "--guide"},
        {"prize -o game/story.osl", ".way"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "reach game %s", CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
    assert_string_equal(scratch_list(scratch, "."), "game");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trillion_to_one_is_measured_and_its_way_replays),
        cmocka_unit_test(intervals_cover_and_estimates_are_unbiased),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(the_odds_are_the_choosers),
        cmocka_unit_test(a_condition_can_be_sought_and_a_guide_given),
        cmocka_unit_test(dice_with_no_branch_between_are_forked),
        cmocka_unit_test(a_second_route_is_covered),
        cmocka_unit_test(a_route_that_no_fork_took_makes_it_rough),
        cmocka_unit_test(what_is_common_is_counted),
        cmocka_unit_test(out_of_time_it_gives_the_nearest_miss_and_a_bound),
        cmocka_unit_test(mistakes_are_refused_before_any_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
