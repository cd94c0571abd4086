/* `balance`, on games whose answers can be worked out on paper. */
#include "tests/support/support.h"

#define ONE_TURN "calendar: {turns: 1}\nvariables: {gold: 0, mood: 0}\n"
#define SCENE "scene: scene_1Fair\ntext: A fair.\n"
#define GIFT SCENE "response 1: Take\n  gold += 10\nresponse 2: Leave\n"
#define assert_verdict(ran, label, verdict)                                                        \
    assert_claim(ran, "responses[%s].verdict = \"%s\"", label, verdict)

static Ran *balance(const char *manifest, const char *script, const char *flags) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, manifest, script);
    return sagasim(scratch, "balance game --json %s", flags);
}

static void a_loan_costs_what_falls_due_later(void **state G_GNUC_UNUSED) {
    const char *manifest = "calendar: {turns: 10}\nvariables: {gold: 0}\n";
    const char *loan = SCENE "response 1: Borrow\n  gold += 10\n  trigger code_Due 6\n"
                             "response 2: Refuse\n\ncode: code_Due\ngold -= 30\n";
    g_autoptr(Ran) whole = balance(manifest, loan, "-n 200 --goal gold");
    assert_verdict(whole, "Borrow", "useless");
    assert_verdict(whole, "Refuse", "dominant");
    assert_claim(whole, "responses[Borrow].effects[0].value = -10");
    assert_claim(whole, "responses[Borrow].beaten_by[Refuse].differences[0].value = -20");
    g_autoptr(Ran) before = balance(manifest, loan, "-n 200 --goal gold --horizon 5");
    assert_verdict(before, "Borrow", "useless");
    assert_claim(before, "responses[Borrow].note has which does not last");
    assert_claim(before, "responses[Borrow].effects[0].value = 5");
    const char *brief = "calendar: {turns: 10}\nvariables: {gold: 0}\n"
                        "balance: {horizon: 5, goals: gold}\n";
    g_autoptr(Ran) stated = balance(brief, loan, "-n 200");
    assert_verdict(stated, "Borrow", "useless");
    assert_claim(stated, "horizon = 5");
    g_autoptr(Ran) replaced = balance(brief, loan, "-n 200 --goal gold");
    assert_claim(replaced, "horizon = null");
    g_autoptr(Ran) due = balance(manifest, loan, "-n 200 --goal gold --horizon 6");
    assert_verdict(due, "Borrow", "useless");
}

static void a_trade_is_fair_unless_its_price_is_within_tolerance(void **state G_GNUC_UNUSED) {
    const char *trade = SCENE "response 1: Feast\n  gold -= 2\n  mood += 6\nresponse 2: Save\n";
    g_autoptr(Ran) ran = balance(ONE_TURN, trade, "-n 200 --goal gold --goal mood");
    assert_verdict(ran, "Feast", "fair");
    assert_verdict(ran, "Save", "fair");
    assert_claim(ran, "responses[Feast].no_difference = false");
    assert_claim(ran, "goals[1].tolerance = 0.6");
    g_autoptr(Ran) cheap = balance(ONE_TURN "balance: {goals: {gold: 3, mood: }}", trade, "-n 200");
    assert_verdict(cheap, "Feast", "dominant");
    g_autoptr(Ran) slight =
        balance(ONE_TURN "balance: {goals: [gold, mood]}", trade, "-n 200 --tolerance 7");
    assert_claim(slight, "responses[Feast].within_tolerance = true");
}

static void the_rich_get_no_credit_for_their_wealth(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance("calendar: {turns: 1}\nvariables: {gold: 100 * d2}\n",
                                 SCENE "[gold > 100] response 1: Boast\nresponse 2: Nod\n"
                                       "response 3: Shrug\n",
                                 "-n 400 --goal gold");
    assert_claim(ran, "responses[Boast].effects[0].value = 0");
    assert_claim(ran, "responses[Boast].no_difference = true");
    assert_claim(ran, "verdicts.fair = 3");
}

/* Work pays the rich 100 and the poor nothing, so over all its menus it would seem the worse. */
static void pairs_are_compared_where_both_are_offered(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance("calendar: {turns: 1}\nvariables: {gold: 0, rich: d4 = 1}\n",
                                 SCENE "[rich] response 1: Lend\n  gold += 80\n"
                                       "response 2: Work\n  gold += 100 * rich\nresponse 3: Idle\n",
                                 "-n 1000 --goal gold");
    assert_verdict(ran, "Work", "dominant");
    assert_claim(ran, "responses[Lend].beaten_by[Work].differences[0].value = -20");
    assert_claim(ran, "responses[Lend].effects[0].value = 20");
}

static void an_ending_is_a_goal_and_keeps_its_last_values(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance("calendar: {turns: 5}\nvariables: {gold: 0}\n",
                                 SCENE "response 1: Leap\n  gold += 8\n  End(\"Fell\")\n"
                                       "response 2: Stay\n",
                                 "-n 200 --goal gold --goal 'NOT Ending(\"Fell\")'");
    assert_claim(ran, "responses[Leap].effects[0].value = 4");
    assert_claim(ran, "responses[Leap].effects[1].value = -0.5");
    assert_verdict(ran, "Leap", "fair");
}

static void forks_share_luck_and_the_players_memory(void **state G_GNUC_UNUSED) {
    const char *manifest = "calendar: {turns: 2}\nvariables: {gold: 0}\n";
    const char *gift = "scene: scene_1Fair\nmayRepeat\ntext: A fair.\ngold += d100\n"
                       "response 1: Take\n  gold += 10\nresponse 2: Leave\n";
    g_autoptr(Ran) random = balance(manifest, gift, "-n 100 --goal gold");
    assert_claim(random, "responses[Take].effects[0].value = 5");
    /* A curious player takes next what they did not take first, so only the second choice tells. */
    g_autoptr(Ran) curious =
        balance(manifest, gift, "-n 2000 --goal gold --chooser curious --tolerance 5");
    assert_claim(curious, "responses[Take].effects[0].value ~ 2.5 +- 0.3");
}

static void inputs_nested_menus_and_forced_responses(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran =
        balance(ONE_TURN,
                SCENE "response 1: Enter\n  if [ChooseYesNo(\"Dig?\")] then {\n    gold += 4\n  }\n"
                      "[gold > 5] response 2: Buy\n",
                "-n 200 --goal gold");
    assert_verdict(ran, "Yes", "dominant");
    assert_claim(ran, "forced[0].label = \"Enter\"");
    assert_verdict(ran, "Buy", "undecided");
    assert_claim(ran, "responses[Buy].effects[0].value = null");
}

static void a_hooks_menu_is_judged(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran =
        balance("calendar: {turns: 3}\nvariables: {gold: 0}\nhooks: {season: news_Dues}\n",
                "news: news_Dues\ntext: Dues.\nresponse 1: Collect\n  gold += 6\nresponse 2: "
                "Waive\n\n" SCENE,
                "-n 200 --goal gold");
    assert_verdict(ran, "Collect", "dominant");
    assert_claim(ran, "responses[Collect].decisions = 600");
    assert_claim(ran, "responses[Collect].effects[0].value = 3");
}

/* A seed is worth 40 to the quarter of players who will reap it: a lead of 10, an effect of 5. */
static void forks_play_on_as_their_persona(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(
        scratch, "calendar: {turns: 2}\nvariables: {gold: 0}\n",
        SCENE
        "response 1: Sow\n  trigger news_Crop 1\nresponse 2: Rest\n\n"
        "news: news_Crop\ntext: A crop.\nresponse 1: Reap\n  gold += 40\nresponse 2: Leave\n");
    g_autoptr(Ran) ran = sagasim(scratch, "balance game --json -n 4000 --goal gold --tolerance 10 "
                                          "--chooser '25%% first, 75%% greedy:-gold'");
    assert_claim(ran, "responses[Sow].effects[0].value ~ 5 +- 0.6");
}

/* The one game's coin falls one way. Forks that knew it would all win, or all lose. */
static void forks_never_see_the_real_games_dice(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran =
        balance(ONE_TURN, SCENE "response 1: Toss\n  gold += 200 * d2 - 300\nresponse 2: Pass\n",
                "-n 1 --goal gold --tolerance 1");
    assert_claim(ran, "responses[Toss].decisions = 1");
    assert_claim(ran, "responses[Toss].effects[0].value ~ 0 +- 25");
}

/* Ale and Mead both beat Water, and so are fair without trading anything. */
static void alike_is_told_from_a_trade_off_in_every_form(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(
        scratch, ONE_TURN "balance: {goals: {gold: 2, mood: 2}}",
        SCENE "response 1: Ale\n  mood += 9\nresponse 2: Mead\n  mood += 10\nresponse 3: Water\n\n"
              "scene: scene_2Feast\ntext: A feast.\nresponse 1: Spend\n  gold -= 9\n  mood += "
              "9\nresponse 2: Save\n");
    g_autoptr(Ran) json = sagasim(scratch, "balance game -n 400 --json");
    assert_claim(json, "responses[Ale].fair_as = \"alike\"");
    assert_claim(json, "responses[Spend].fair_as = \"trade_off\"");
    assert_claim(json, "responses[Water].fair_as = null");
    g_autoptr(Ran) text = sagasim(scratch, "balance game -n 400 -o page.html");
    assert_contains(text->out, "fair (alike)");
    assert_contains(text->out, "within tolerance of \"Mead\"");
    assert_contains(text->out, "2 trade-offs, 2 alike within tolerance, 0 with no");
    assert_contains(scratch_read(scratch, "page.html"), "These trade nothing");
    g_autoptr(Ran) csv = sagasim(scratch, "balance game -n 400 --csv");
    assert_contains(csv->out, ",alike");
    assert_contains(csv->out, ",trade_off");
}

static void an_experiments_given_is_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, ONE_TURN, GIFT);
    scratch_write(scratch, "ask.yaml", "game: game\ngoal: gold\ngiven: gold > 0\n");
    g_autoptr(Ran) ran = sagasim(scratch, "balance ask.yaml");
    assert_refused(ran, 2, "balance cannot use \"given\"");
}

static void a_rare_scene_gets_its_forks(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = balance(ONE_TURN,
                                 SCENE "response 1: Dig\n  gold += d40 - 10\nresponse 2: Rest\n\n"
                                       "scene: scene_2Dull\nweight: 499\ntext: Rain.\n",
                                 "--goal gold --tolerance 1");
    assert_claim(ran, "responses[Dig].decisions < 40");
    assert_verdict(ran, "Dig", "dominant");
}

/* Twenty scenes, each of which repeats a bet that one coin decides for the whole game. */
static char *bets(const char *stake) {
    GString *script = g_string_new(NULL);
    for (int i = 0; i < 20; i++)
        g_string_append_printf(script,
                               "scene: scene_%dBet\nmayRepeat\ntext: A bet.\nresponse 1: Bet\n"
                               "  gold += %s\nresponse 2: Pass\n\n",
                               i + 1, stake);
    return g_string_free(script, FALSE);
}

#define BETTING "calendar: {turns: 60}\nvariables: {gold: 0, luck: 2 * d2 - 3}\n"

static void intervals_allow_for_many_decisions_in_a_game(void **state G_GNUC_UNUSED) {
    enum { SEEDS = 40 };
    g_autofree char *script = bets("10 * luck");
    int covered = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        g_autofree char *flags = g_strdup_printf(
            "-n 30 --goal gold --tolerance 0 --horizon 0 --start scene_1Bet --budget 300 --seed %d",
            seed);
        g_autoptr(Ran) ran = balance(BETTING, script, flags);
        covered += answer_number(ran, "responses[scene_1Bet/1].effects[0].low") <= 0 &&
                   answer_number(ran, "responses[scene_1Bet/1].effects[0].high") >= 0;
    }
    assert_in_range(covered, 34, SEEDS);
}

/* Every bet is worth just the tolerance, where a false alarm is likeliest. */
static void false_alarms_are_rare_in_the_whole_table(void **state G_GNUC_UNUSED) {
    g_autofree char *script = bets("d21 - 10");
    int alarmed = 0;
    for (int seed = 0; seed < 20; seed++) {
        g_autofree char *flags = g_strdup_printf(
            "-n 200 --goal gold --tolerance 1 --horizon 0 --budget 6000 --threads 1 --seed %d",
            seed);
        g_autoptr(Ran) ran = balance(BETTING, script, flags);
        alarmed += answer_number(ran, "verdicts.useless") > 0;
    }
    assert_in_range(alarmed, 0, 2);
}

static void threads_change_nothing(void **state G_GNUC_UNUSED) {
    g_autofree char *script = bets("d21 / 7 - luck");
    g_autoptr(Ran) one =
        balance(BETTING, script, "-n 300 --budget 9000 --career 2 --goal gold --threads 1");
    g_autoptr(Ran) three =
        balance(BETTING, script, "-n 300 --budget 9000 --career 2 --goal gold --threads 3");
    assert_claim(one, "forks > 1000");
    assert_true(json_equal(one->json, three->json));
}

static void every_form_of_answer_from_an_experiment(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, ONE_TURN, GIFT);
    scratch_write(scratch, "ask.yaml",
                  "game: game\ngames: 100\ngoal: [gold]\ntolerance: {gold: 2}\n"
                  "scene: scene_1Fair\n");
    g_autoptr(Ran) text = sagasim(scratch, "balance ask.yaml -o page.html");
    assert_status(text, 0);
    assert_contains(text->out, "beaten by \"Take\" (");
    assert_contains(text->out, "as given");
    assert_contains(text->out, "1 dominant, 1 useless, 0 fair, 0 undecided");
    const char *page = scratch_read(scratch, "page.html");
    assert_contains(page, "by 10 in gold");
    g_autoptr(Ran) csv = sagasim(scratch, "balance ask.yaml --csv");
    assert_contains(csv->out, "Take,dominant,false,gold,5");
}

static void mistakes_are_refused_before_any_game(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"", "there is no goal"},
        {"--goal glod", "gold"},
        {"--goal 'Ending(\"Won\")'", "no ending named"},
        {"--goal gold --tolerance mood=1", "but the goals are gold"},
        {"--goal gold --tolerance gold=-1", "0 or more"},
        {"--goal gold --scene scene_1Fiar", "scene_1Fair"},
        {"--goal gold --csv", "--csv"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *flags = g_strconcat("-n 4e9 ", CASES[i][0], NULL);
        g_autoptr(Ran) ran = balance(ONE_TURN, GIFT, flags);
        assert_refused(ran, 2, CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loan_costs_what_falls_due_later),
        cmocka_unit_test(a_trade_is_fair_unless_its_price_is_within_tolerance),
        cmocka_unit_test(the_rich_get_no_credit_for_their_wealth),
        cmocka_unit_test(pairs_are_compared_where_both_are_offered),
        cmocka_unit_test(an_ending_is_a_goal_and_keeps_its_last_values),
        cmocka_unit_test(forks_share_luck_and_the_players_memory),
        cmocka_unit_test(inputs_nested_menus_and_forced_responses),
        cmocka_unit_test(a_hooks_menu_is_judged),
        cmocka_unit_test(forks_play_on_as_their_persona),
        cmocka_unit_test(forks_never_see_the_real_games_dice),
        cmocka_unit_test(alike_is_told_from_a_trade_off_in_every_form),
        cmocka_unit_test(an_experiments_given_is_refused),
        cmocka_unit_test(a_rare_scene_gets_its_forks),
        cmocka_unit_test(intervals_allow_for_many_decisions_in_a_game),
        cmocka_unit_test(false_alarms_are_rare_in_the_whole_table),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(every_form_of_answer_from_an_experiment),
        cmocka_unit_test(mistakes_are_refused_before_any_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
