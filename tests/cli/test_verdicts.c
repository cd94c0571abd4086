/* What a verdict of `balance` may and may not rest on, in games that are solved on paper. */
#include "tests/support/support.h"

#define GAME(turns) "calendar: {turns: " #turns "}\nvariables: {gold: 0, mood: 0}\n"
#define DAILY "hooks: {season: code_Day}\n"
#define SCENE "scene: scene_1Inn\n[turn = 0]\ntext: An inn.\n"
#define assert_verdict(ran, label, verdict)                                                        \
    assert_claim(ran, "responses[%s].verdict = \"%s\"", label, verdict)
#define assert_habit(ran, label, verdict)                                                          \
    assert_claim(ran, "responses[%s].habit_verdict = \"%s\"", label, verdict)

static Ran *balance(const char *manifest, const char *script, const char *flags) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, manifest, script);
    return sagasim(scratch, "balance game --json -n 2000 --budget 30000 %s", flags);
}

/* Wages have a spread of about 450, and the tip costs 8. */
static void unrelated_luck_hides_no_loss(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance(
        GAME(10) DAILY,
        SCENE "response 1: Tip\n  gold -= 8\nresponse 2: Go\n\ncode: code_Day\ngold += d500\n",
        "--goal gold");
    assert_claim(ran, "goals[0].tolerance = 0.8");
    assert_verdict(ran, "Tip", "useless");
}

/* The purse is 20 ahead on the first day, and 20 times 2 to the 11th at the end. */
static void later_growth_hides_no_gift(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance(
        GAME(12) DAILY,
        SCENE "response 1: Purse\n  gold += 20\nresponse 2: Go\n\ncode: code_Day\ngold += gold\n",
        "--goal gold --horizon 0");
    assert_claim(ran, "goals[0].tolerance = 2");
    assert_verdict(ran, "Purse", "dominant");
    assert_claim(ran, "responses[Purse].beats[Go].differences[0].value = 40960");
}

static void the_horizon_decides_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) repaid = balance(GAME(9),
                                    SCENE "response 1: Borrow\n  gold += 30\n  trigger code_Due 5\n"
                                          "response 2: Go\n\ncode: code_Due\ngold -= 30\n",
                                    "--goal gold --horizon 2");
    assert_claim(repaid, "responses[Borrow].fair_as = \"alike\"");
    g_autoptr(Ran) late = balance(GAME(9),
                                  SCENE "response 1: Sign\n  trigger code_Due 5\n"
                                        "response 2: Go\n\ncode: code_Due\ngold -= 30\n",
                                  "--goal gold --horizon 2");
    assert_verdict(late, "Sign", "useless");
}

static void ending_early_decides_nothing_unless_it_is_a_goal(void **state G_GNUC_UNUSED) {
    static const char *const DAYS[] = {"gold -= 5", "gold += 5"};
    for (size_t i = 0; i < G_N_ELEMENTS(DAYS); i++) {
        g_autofree char *script = g_strconcat(
            SCENE "response 1: Duel\n  End(\"Slain\")\nresponse 2: Go\n\ncode: code_Day\n", DAYS[i],
            NULL);
        g_autoptr(Ran) ran = balance(GAME(8) DAILY, script, "--goal gold");
        assert_claim(ran, "verdicts.undecided = 2");
        assert_claim(ran, "responses[Duel].ends has in 100%% more of its games, 7 turns sooner");
        assert_claim(ran, "warnings[0] has end at another time");
        g_autoptr(Ran) told = balance(GAME(8) DAILY, script, "--goal 'NOT Ending(\"Slain\")'");
        assert_verdict(told, "Duel", "useless");
    }
}

#define CUPS(first, second)                                                                        \
    SCENE                                                                                          \
    "response 1: Work\n  gold += 12\nresponse 2: Play\n{\n  NewChoices:\n  text: Two cups.\n"      \
    "  response Left\n    " first "\n  response Right\n    " second "\n}\n"

/* Where the pea is known, playing is worth 40. Where it is rolled afterwards, it is worth 0. */
static void follow_ups_use_the_state_and_not_the_dice(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) known = balance("calendar: {turns: 1}\nvariables: {gold: 0, pea: 2 * d2 - 3}\n",
                                   CUPS("gold += 40 * pea", "gold -= 40 * pea"), "--goal gold");
    assert_claim(known, "responses[Play].beats[Work].differences[0].value = 28");
    g_autoptr(Ran) hidden =
        balance(GAME(1), CUPS("gold += 80 * d2 - 120", "gold -= 80 * d2 - 120"), "--goal gold");
    assert_verdict(hidden, "Play", "useless");
}

/* The follow-up for gold is behind working, but the one for mood is ahead of it. */
static void a_follow_up_for_any_goal_saves_a_response(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance(GAME(1), CUPS("gold += 9", "{\n gold -= 900\n mood += 1\n}"),
                                 "--goal gold --goal mood --tolerance 0.1");
    assert_verdict(ran, "Play", "fair");
    assert_verdict(ran, "Work", "fair");
}

static void every_form_gives_the_same_warnings(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {SCENE "response 1: Split\n  gold += 9\n  mood = 1 / mood\nresponse 2: Go\n",
         "stopped at a fault: division by zero"},
        {SCENE "response 1: Go\n", "Nothing was judged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_game(scratch, GAME(2), CASES[i][0]);
        g_autoptr(Ran) ran =
            sagasim(scratch, "balance game -n 100 --goal gold --json -o page.html");
        assert_claim(ran, "verdicts.dominant = 0");
        assert_claim(ran, "verdicts.fair = 0");
        assert_claim(ran, "warnings[0] has %s", CASES[i][1]);
        assert_contains(ran->err, CASES[i][1]);
        const char *page = scratch_read(scratch, "page.html");
        assert_contains(page, CASES[i][1]);
        assert_null(g_strstr_len(page, -1, "Nothing to mend"));
    }
}

/* In 10 days a random player earns 10 a day. Always working earns 20, and always idling nothing. */
static void a_habit_is_held_against_the_choosers_play(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance(
        GAME(10) "hooks: {season: news_Day}\n",
        "news: news_Day\ntext: Dawn.\nresponse 1: Work\n  gold += 20\nresponse 2: Idle\n\n" SCENE
        "response 1: Nod\nresponse 2: Wave\n",
        "--goal gold");
    assert_habit(ran, "Work", "dominant");
    assert_habit(ran, "Idle", "ruinous");
    assert_claim(ran, "responses[Work].habit[0].value ~ 100 +- 6");
    assert_claim(ran, "responses[Nod].habit_verdict = null");
    assert_claim(ran, "menus[0].scene = \"news_Day\"");
    assert_claim(ran, "menus[scene=scene_1Inn].no_difference = true");
}

/* Six feasts starve the house. That is every game of the habit, and 1 in 64 of a random
 * player's. */
static void a_habit_that_loses_games_is_ruinous_whatever_it_gains(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance(GAME(6) "hooks: {season: news_Day}\n",
                                 "news: news_Day\ntext: Dusk.\nresponse 1: Feast\n  mood += 1\n  "
                                 "if [mood = 6] then {\n End(\"Starved\")\n}\n"
                                 "response 2: Fast\n\n" SCENE,
                                 "--goal mood --goal 'NOT Ending(\"Starved\")'");
    assert_habit(ran, "Feast", "ruinous");
    assert_claim(ran, "responses[Feast].habit[1].value ~ -63/64 +- 0.03");
    assert_claim(ran, "responses[Feast].habit_ends has Starved");
}

/* The bet gains 1 on average, which is just the tolerance, so any alarm is false. */
static void stopping_early_adds_no_false_alarms(void **state G_GNUC_UNUSED) {
    enum { SEEDS = 40 };
    int alarms = 0, covered = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        g_autofree char *flags =
            g_strdup_printf("--goal gold --tolerance 1 --threads 1 --seed %d", seed);
        g_autoptr(Ran) ran =
            balance(GAME(1), SCENE "response 1: Bet\n  gold += d21 - 10\nresponse 2: Go\n", flags);
        alarms += answer_number(ran, "verdicts.dominant") > 0;
        covered += answer_number(ran, "responses[Bet].effects[0].low") <= 0.5 &&
                   answer_number(ran, "responses[Bet].effects[0].high") >= 0.5;
    }
    assert_in_range(alarms, 0, SEEDS / 20);
    assert_in_range(covered, SEEDS - SEEDS / 20, SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unrelated_luck_hides_no_loss),
        cmocka_unit_test(later_growth_hides_no_gift),
        cmocka_unit_test(the_horizon_decides_nothing),
        cmocka_unit_test(ending_early_decides_nothing_unless_it_is_a_goal),
        cmocka_unit_test(follow_ups_use_the_state_and_not_the_dice),
        cmocka_unit_test(a_follow_up_for_any_goal_saves_a_response),
        cmocka_unit_test(every_form_gives_the_same_warnings),
        cmocka_unit_test(a_habit_is_held_against_the_choosers_play),
        cmocka_unit_test(a_habit_that_loses_games_is_ruinous_whatever_it_gains),
        cmocka_unit_test(stopping_early_adds_no_false_alarms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
