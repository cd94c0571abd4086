/* `fit` and `replay --log`, against players whose odds are known. */
#include "tests/support/support.h"

#define MANIFEST "name: Roads\nstart: scene_1Gate\n"

/* Two wild choices lead to the cave, and two tame ones to the inn. */
static const char ROADS[] = "scene: scene_1Gate\ntext: The gate.\n"
                            "response 1: Climb, quickly.\n  wild += 1\n  trigger scene_2Ford\n"
                            "response 2: Knock at the café.\n  trigger scene_2Ford\n"
                            "scene: scene_2Ford\ntext: The ford.\n"
                            "response 1: Swim.\n  wild += 1\n  trigger scene_3Hill\n"
                            "response 2: Pay.\n  trigger scene_3Hill\n"
                            "[d4 = 1] response 3: Fly.\n  trigger scene_3Hill\n"
                            "scene: scene_3Hill\ntext: The hill.\n"
                            "response 1: Run.\n  trigger scene_4Wood\n"
                            "response 2: Walk.\n  trigger scene_4Wood\n"
                            "scene: scene_4Wood\ntext: The wood.\n"
                            "response 1: Shout.\n  [wild = 2] trigger scene_5Cave\n"
                            "response 2: Whisper.\n  [wild = 0] trigger scene_6Inn\n"
                            "scene: scene_5Cave\ntext: The cave.\n"
                            "response 1: Enter.\nresponse 2: Leave.\n"
                            "scene: scene_6Inn\ntext: The inn.\n";

static const char MIX[] =
    "personas:\n"
    "  tame: {share: 70%, chooser: {odds: {scene_1Gate/2: 9, scene_2Ford/2: 9, scene_3Hill/2: 9,"
    " scene_4Wood/2: 9}}}\n"
    "  wild: {share: 30%, chooser: {odds: {scene_1Gate/1: 9, scene_2Ford/1: 9, scene_3Hill/1: 9,"
    " scene_4Wood/1: 9}}}\n";

/* At the ford a favourite is taken 9 times in 10, or 9 in 11 when Fly is on offer. */
#define FAVOURITE (0.75 * 9 / 10 + 0.25 * 9 / 11)
#define OTHER (0.75 / 10 + 0.25 / 11)
#define CAVE (0.3 * 0.81 * FAVOURITE + 0.7 * 0.01 * OTHER)
#define INN (0.7 * 0.81 * (1 - OTHER) + 0.3 * 0.01 * (1 - FAVOURITE))

static Scratch *roads(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, MANIFEST, ROADS);
    scratch_write(scratch, "mix.yaml", MIX);
    return scratch;
}

static void log_games(Scratch *scratch, const char *name, const char *flags) {
    g_autoptr(Ran) ran = sagasim(scratch, "replay game --log %s", flags);
    assert_status(ran, 0);
    scratch_write(scratch, name, ran->out);
}

static void assert_within(const Ran *ran, const char *path, double truth) {
    assert_claim(ran, "%s_low <= %.9f", path, truth);
    assert_claim(ran, "%s_high >= %.9f", path, truth);
}

static double odds_ratio(const Ran *ran, const char *one, const char *other) {
    return answer_number(ran, "responses[%s].odds[0]", one) /
           answer_number(ran, "responses[%s].odds[0]", other);
}

static void a_mix_of_two_is_recovered_from_300_players(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = roads();
    log_games(scratch, "log.csv", "-n 300 --chooser mix.yaml");
    g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -o fitted.yaml --json");
    assert_claim(ran, "players = 300");
    assert_claim(ran, "unmatched = 0");
    assert_claim(ran, "personas.length = 2");
    assert_within(ran, "personas[0].share", 0.7);
    assert_within(ran, "scenes[scene_5Cave].p_seen", CAVE);
    assert_within(ran, "scenes[scene_6Inn].p_seen", INN);
    /* 300 players give a standard error of a little under 3 points. */
    double width = answer_number(ran, "scenes[scene_6Inn].p_seen_high") -
                   answer_number(ran, "scenes[scene_6Inn].p_seen_low");
    assert_true(width > 0.07 && width < 0.16);
    g_autoptr(Ran) played = sagasim(scratch, "run game --chooser fitted.yaml --json");
    assert_claim(played, "scenes[scene_6Inn].p_seen ~ %.6f +- 0.025",
                 answer_number(ran, "scenes[scene_6Inn].p_seen"));
    g_autoptr(Ran) again = sagasim(scratch, "fit game log.csv -o fitted.yaml --json --threads 1");
    assert_string_equal(again->out, ran->out);
}

static void players_who_are_alike_get_one_persona(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = roads();
    log_games(scratch, "random.jsonl", "-n 300 --json");
    g_autoptr(Ran) random = sagasim(scratch, "fit game random.jsonl -n 500 --json");
    assert_claim(random, "personas.length = 1");
    log_games(scratch, "first.csv", "-n 120 --career 3 --chooser first");
    g_autoptr(Ran) first = sagasim(scratch, "fit game first.csv -n 500 --json");
    assert_claim(first, "players = 40");
    assert_claim(first, "personas.length = 1");
    assert_within(first, "scenes[scene_5Cave].p_seen", 1);
}

/* Splitting these players up would shrink their odds nearer to the truth, which is even. */
static void thin_data_does_not_pass_for_more_personas(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) script = g_string_new("");
    for (int i = 1; i <= 200; i++)
        g_string_append_printf(script,
                               "scene: scene_%dRoom\ntext: A room.\nresponse 1: Left.\n"
                               "response 2: Right.\nresponse 3: Up.\n",
                               i);
    scratch_game(scratch, "calendar: {turns: 60}", script->str);
    log_games(scratch, "log.csv", "-n 20");
    g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -n 100 --json");
    assert_claim(ran, "personas.length = 1");
}

/* Random players take Fly once in 12 times, since it is on offer once in 4. */
static void a_response_that_is_seldom_offered_is_not_thought_disliked(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = roads();
    g_autoptr(GString) log = g_string_new("player,scene,choice\n");
    for (int i = 0; i < 480; i++)
        g_string_append_printf(log, "%d,scene_2Ford,%d\n", i, i % 24 < 2 ? 3 : 1 + i % 2);
    scratch_write(scratch, "log.csv", log->str);
    g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -n 100 --json");
    assert_claim(ran, "offers_estimated = 440");
    assert_float_equal(odds_ratio(ran, "Fly.", "Pay."), 1, 0.15);
}

/* The log does not say that Ask was gone after it had been taken, but the game does. */
static void offers_are_retraced_where_luck_plays_no_part(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST,
                 "scene: scene_1Gate\ntext: The gate.\n"
                 "[asked = 0] response 1: Ask.\n  asked = 1\n  trigger scene_1Gate\n"
                 "response 2: Go.\nresponse 3: Stay.\n");
    scratch_write(scratch, "log.csv", "player,scene,choice\na,scene_1Gate,1\na,scene_1Gate,1\n");
    g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -n 100 --json");
    assert_claim(ran, "offers_estimated = 0");
    assert_claim(ran, "responses[Ask.].offered = 1");
    assert_claim(ran, "responses[Go.].chosen = 1");
}

#define CLEAN                                                                                      \
    "player,scene,choice\nann,scene_1Gate,\"Climb, quickly.\"\nbo,scene_1Gate,Knock at the "       \
    "café.\ncy,scene_1Gate,1\nann,scene_1Gate,scene_1Gate/1\n"

static void assert_same_answer(Scratch *scratch, const Ran *clean, const char *text,
                               const char *encoding) {
    gsize size = 0;
    g_autofree char *bytes = g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL);
    assert_true(g_file_set_contents(scratch_path(scratch, "saved.txt"), bytes, (gssize)size, NULL));
    g_autoptr(Ran) ran = sagasim(scratch, "fit game saved.txt -n 100 --json");
    assert_status(ran, 0);
    assert_string_equal(ran->out, clean->out);
}

static void a_log_gives_one_answer_however_it_was_saved(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = roads();
    scratch_write(scratch, "log.csv", CLEAN);
    g_autoptr(Ran) clean = sagasim(scratch, "fit game log.csv -n 100 --json");
    /* Three choices to one, and one more each for shrinkage. */
    assert_float_equal(odds_ratio(clean, "scene_1Gate/1", "scene_1Gate/2"), 2, 1e-6);
    assert_claim(clean, "uncovered.length = 4");
    assert_claim(clean, "uncovered[0].scene = \"scene_2Ford\"");
    for (const char *const *encoding = (const char *const[]){"UTF-16", "UTF-16BE", "CP1252", NULL};
         *encoding; encoding++)
        assert_same_answer(scratch, clean, CLEAN, *encoding);
    assert_same_answer(
        scratch, clean,
        "\xEF\xBB\xBFPlaytest, May, day 2;;;\r\n;;;\r\n CHOICE ; Player;Scene;gold\r\n"
        "climb,  quickly; Ann ;SCENE_1GATE;1,5\r\n\r\nKNOCK AT THE CAFÉ.;bo;scene_1gate\r\n"
        "1,0;cy;scene_1Gate;;\r\n;;;\r\nScene_1Gate/1;ANN;scene_1Gate;",
        "UTF-8");
    assert_same_answer(scratch, clean,
                       "sep=\t\rplayer\tscene\tchoice\toffered\rann\tscene_1Gate\t1\t1|2\r"
                       "bo\tscene_1Gate\t1\tKnock at the café.; Climb, quickly.\r"
                       "cy\tscene_1Gate\t1\t\rann\tscene_1Gate\t1\t\r",
                       "UTF-16");
    assert_same_answer(scratch, clean,
                       "{\"Player\": 1, \"scene\": \"scene_1Gate\", \"choice\": 1}\n\n"
                       "{\"player\": 2, \"scene\": \"scene_1Gate\", \"choice\": 2, \"gold\": 3}\n"
                       "{\"player\": 3, \"scene\": \"scene_1Gate\", \"choice\": \"1\"}\n"
                       "{\"player\": 1, \"scene\": \"scene_1Gate\", \"choice\": 1, \"offered\": "
                       "[\"scene_1Gate/1\", \"scene_1Gate/2\"]}",
                       "UTF-8");
}

static void rows_that_match_nothing_are_listed_with_their_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = roads();
    scratch_write(scratch, "log.csv",
                  CLEAN "\ndi,scene_9Moon,1\ndi,scene_1Gate,\"Dig\nin\"\ndi,scene_1Gate,3\ndi\n");
    g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -n 100 --json");
    assert_claim(ran, "players = 3");
    assert_claim(ran, "choices = 4");
    assert_claim(ran, "unmatched = 4");
    assert_claim(ran, "unmatched_rows[line=7].reason has no scene is named");
    assert_claim(ran, "unmatched_rows[line=8].reason has no response");
    assert_claim(ran, "unmatched_rows[line=10].reason has no place 3");
    assert_claim(ran, "unmatched_rows[line=11].reason has no choice");
}

static void bad_input_is_refused_with_its_place(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"", "this file is empty"},
        {"player,scene,choice\n", "no rows"},
        {"Notes\nplayer,scene,pick\na,b,c\n", "log.csv:2:1: error: there is no column \"choice\""},
        {"player,scene,choice,Scene\n", "log.csv:1:21: error: there are two columns"},
        {"player,scene,choice\na,b,\"c\na,b,c\n", "log.csv:2:5: error: this quote is never closed"},
        {"player,scene,choice\na,b,Yes, sir\n", "log.csv:2:10: error: this row has more cells"},
        {"{\"player\": 1}\n{\"player\" 2}\n", "log.csv:2:"},
        {"player,scene,choice\na,b,c\n", "no row matches this game. The first is log.csv:2"}};
    g_autoptr(Scratch) scratch = roads();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        scratch_write(scratch, "log.csv", CASES[i][0]);
        g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -o fitted.yaml");
        assert_refused(ran, 2, CASES[i][1]);
        assert_null(scratch_read(scratch, "fitted.yaml"));
    }
    scratch_write(scratch, "log.csv", CLEAN);
    g_autoptr(Ran) ran = sagasim(scratch, "fit game log.csv -o mix.yaml");
    assert_refused(ran, 2, "will not overwrite");
    assert_string_equal(scratch_read(scratch, "mix.yaml"), MIX);
}

static void logs_are_written_and_fitted_in_every_language(void **state G_GNUC_UNUSED) {
    static const char *const GAMES[] = {"tide-ink/tide.ink.json", "bell-conv",   "ferry-spess",
                                        "cistern-quests",         "lantern-jam", "lighthouse-mud"};
    for (size_t i = 0; i < G_N_ELEMENTS(GAMES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *relative = g_build_filename("scenes/games", GAMES[i], NULL);
        g_autofree char *game = g_canonicalize_filename(relative, NULL);
        g_autoptr(Ran) log = sagasim(scratch, "replay '%s' --log -n 9", game);
        scratch_write(scratch, "log.csv", log->out);
        g_autoptr(Ran) ran = sagasim(scratch, "fit '%s' log.csv -n 100 -o f.yaml --json", game);
        assert_claim(ran, "unmatched = 0");
        g_autoptr(Ran) played = sagasim(scratch, "run '%s' -n 10 --chooser f.yaml", game);
        assert_status(played, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mix_of_two_is_recovered_from_300_players),
        cmocka_unit_test(players_who_are_alike_get_one_persona),
        cmocka_unit_test(thin_data_does_not_pass_for_more_personas),
        cmocka_unit_test(a_response_that_is_seldom_offered_is_not_thought_disliked),
        cmocka_unit_test(offers_are_retraced_where_luck_plays_no_part),
        cmocka_unit_test(a_log_gives_one_answer_however_it_was_saved),
        cmocka_unit_test(rows_that_match_nothing_are_listed_with_their_lines),
        cmocka_unit_test(bad_input_is_refused_with_its_place),
        cmocka_unit_test(logs_are_written_and_fitted_in_every_language),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
