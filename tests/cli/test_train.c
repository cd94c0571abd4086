/* `train`, on games whose best play is worked out on paper. */
#include "tests/support/support.h"

#define TRAIN "train game -o best.yaml --json --budget 3e6 "

/* One turn of Pig. A roll gains 20/6 and loses pot/6, so it is best to bank at 20. The recurrence
 * V(pot) = (V(pot + 2) + ... + V(pot + 6)) / 6 then gives V(0) = 8.1418. */
static void write_pig(Scratch *scratch) {
    scratch_game(scratch, "calendar: {turns: 15}\ntrack: [pot]",
                 "scene: scene_1Table\nmayRepeat\n"
                 "response 1: Roll.\n"
                 "  r = d6\n"
                 "  [r = 1] End(\"Bust\")\n"
                 "  pot += r\n"
                 "response 2: Bank.\n"
                 "  banked = pot\n"
                 "  End(\"Banked\")\n");
}

static void assert_near_optimum(const Ran *ran, double optimum) {
    assert_claim(ran, "value ~ %f +- %f", optimum, 0.02 * optimum);
}

static void a_threshold_is_found(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_pig(scratch);
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal banked -n 100000 --budget 1e7");
    assert_near_optimum(ran, 8.1418);
    assert_claim(ran, "blind_verdict = \"worse\"");
    assert_claim(ran, "rules.length <= 3");
    assert_contains(scratch_read(scratch, "best.yaml"), "when: pot ");

    g_autoptr(Ran) run =
        sagasim(scratch, "run game --chooser best.yaml -n 100000 --track banked --json");
    assert_claim(run, "tracked[banked].end.mean ~ %.9f +- 0.000001", answer_number(ran, "value"));
}

/* With k turns of building, ten turns give (10 - k)(1 + k), which is 30 at most. */
static void an_investment_is_timed(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 10}",
                 "scene: scene_1Yard\nmayRepeat\n"
                 "response 1: Work.\n  gold += 1 + mills\n"
                 "response 2: Build.\n  mills += 1\n");
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal gold -n 200");
    assert_claim(ran, "value = 30");
    assert_claim(ran, "blind < 30");
}

/* Three rolls of a d6 give 10.5. The label of the best response is part of another's. */
static void a_fixed_strategy_is_called_one(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 3}",
                 "scene: scene_1Fair\nmayRepeat\n"
                 "response 1: Bet low\n  gold += 3\n"
                 "response 2: Bet\n  gold += d6\n"
                 "response 3: Leave\n");
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal gold");
    assert_near_optimum(ran, 10.5);
    assert_claim(ran, "baseline ~ 6.5 +- 0.15");
    assert_claim(ran, "blind_verdict = \"as_good\"");
    assert_claim(ran, "rules.length = 1");
}

static void the_coming_dice_are_not_seen(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}",
                 "scene: scene_1Coin\nomen = d100\n"
                 "response 1: Heads.\n  won = d2 = 1\n"
                 "response 2: Tails.\n  won = d2 = 2\n");
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal won");
    assert_claim(ran, "value ~ 0.5 +- 0.02");
    assert_claim(ran, "reads_state = false");
}

/* Random play opens all fourteen doors once in 3^14 games, which is 4.8 million. */
static void a_rare_ending_is_found(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) story = g_string_new("");
    for (int door = 1; door <= 14; door++) {
        g_string_append_printf(story, "scene: scene_%dDoor\n[doors = %d]\ndoors += 1\n", door,
                               door - 1);
        for (int key = 0; key < 3; key++)
            g_string_append_printf(story, "response %d: Key %d.\n  opened += %d\n", key + 1, key,
                                   key == door % 3);
    }
    scratch_game(scratch, "calendar: {turns: 14}", story->str);
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal 'opened = 14' -n 200");
    assert_claim(ran, "value = 1");
    assert_claim(ran, "baseline = 0");
    assert_claim(ran, "can_be_won = true");

    g_autoptr(Ran) never = sagasim(scratch, TRAIN "--goal 'opened = 15' -n 200 --budget 1e5");
    assert_claim(never, "can_be_won = null");
    assert_claim(never, "rules.length = 0");
}

/* Random play drills twenty times running once in a million games, and no fixed order wins. */
static void a_rare_ending_may_need_a_threshold(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 25}",
                 "scene: scene_1Gate\nmayRepeat\n"
                 "response 1: Attack.\n  [skill >= 20] End(\"Won\")\n  End(\"Slain\")\n"
                 "response 2: Drill.\n  skill += 1\n");
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal 'Ending(\"Won\")' -n 200 --budget 1e7");
    assert_claim(ran, "value = 1");
    assert_claim(ran, "blind_verdict = \"worse\"");
}

/* Each of 40 days has one safe path in three, and a slip costs one of 8 lives. Random play comes
 * home about once in 10^10 games. Resting takes no time, and comes first on every menu. */
static void write_march(Scratch *scratch) {
    g_autoptr(GString) story = g_string_new("title: Camp\non-arrival: time = 0; lives = 8\n"
                                            "go-to: day0\n");
    for (int day = 0; day < 40; day++) {
        g_string_append_printf(story, "\n@day%d\n\n- @day%d: Rest\n", day, day);
        for (int path = 0; path < 3; path++)
            g_string_append_printf(story, "- @path%d_%d: Path %d\n", day, path, path);
        for (int path = 0; path < 3; path++)
            g_string_append_printf(story,
                                   "\n@path%d_%d\non-arrival: time += 1; lives -= %d\n"
                                   "go-to: lost if lives <= 0; day%d if lives > 0\n",
                                   day, path, path != day % 3, day + 1);
    }
    g_string_append(story,
                    "\n@day40\ngame-over: true\n\nHome.\n\n@lost\ngame-over: true\n\nLost.\n");
    scratch_write(scratch, "game/source/info.dry", "title: March\nauthor: sagasim\n");
    scratch_write(scratch, "game/source/scenes/root.scene.dry", story->str);
}

static void a_late_goal_is_learned_by_lasting(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_march(scratch);
    g_autoptr(Ran) ran =
        sagasim(scratch, TRAIN "--goal 'time = 40 AND lives > 0' -n 200 --budget 1e6");
    assert_claim(ran, "value > 0.9");
    assert_claim(ran, "baseline = 0");
    assert_claim(ran, "cut_off = 0");

    g_autoptr(Ran) way = sagasim(scratch, "reach game root.day40 --seconds 5 -o home.way --json");
    assert_claim(way, "found = true");
    g_autoptr(Ran) replay = sagasim(scratch, "replay home.way");
    assert_contains(replay->out, "Home.");
}

/* Resting for ever keeps all 8 lives too, but never ends. */
static void going_in_circles_is_no_win(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_march(scratch);
    g_autoptr(Ran) ran = sagasim(scratch, TRAIN "--goal lives -n 200 --budget 1e6");
    assert_claim(ran, "cut_off = 0");
    assert_claim(ran, "value > 4");
}

static void threads_change_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_pig(scratch);
    g_autoptr(Ran) one = sagasim(scratch, TRAIN "--goal banked --budget 5e5 --threads 1");
    const char *file = scratch_read(scratch, "best.yaml");
    g_autoptr(Ran) three = sagasim(scratch, TRAIN "--goal banked --budget 5e5 --threads 3");
    assert_string_equal(file, scratch_read(scratch, "best.yaml"));
    assert_true(answer_number(one, "spent") == answer_number(three, "spent"));
    assert_true(answer_number(one, "value") == answer_number(three, "value"));
}

static void mistakes_are_refused_and_lose_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_pig(scratch);
    g_autoptr(Ran) aimless = sagasim(scratch, "train game");
    assert_refused(aimless, 2, "there is no goal");
    g_autoptr(Ran) misspelt = sagasim(scratch, TRAIN "--goal bankd");
    assert_refused(misspelt, 2, "bankd");
    scratch_write(scratch, "best.yaml", "fallback: first\n");
    g_autoptr(Ran) taken = sagasim(scratch, TRAIN "--goal banked");
    assert_refused(taken, 2, "will not overwrite");
    assert_string_equal(scratch_read(scratch, "best.yaml"), "fallback: first\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threshold_is_found),
        cmocka_unit_test(an_investment_is_timed),
        cmocka_unit_test(a_fixed_strategy_is_called_one),
        cmocka_unit_test(the_coming_dice_are_not_seen),
        cmocka_unit_test(a_rare_ending_is_found),
        cmocka_unit_test(a_rare_ending_may_need_a_threshold),
        cmocka_unit_test(a_late_goal_is_learned_by_lasting),
        cmocka_unit_test(going_in_circles_is_no_win),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(mistakes_are_refused_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
