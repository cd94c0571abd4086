/* The jam language: its samples, its example, and files as Unity and editors save them. */
#include "tests/support/support.h"

#include "model/limits.h"

#include <string.h>

#define HEADER "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n"
#define TO(guid) "{fileID: 11400000, guid: " guid ",\n      type: 2}\n"
#define NO_LINES "  _characterDialoguePairs: []\n"

static void write_asset(Scratch *scratch, const char *path, const char *guid, const char *keys) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *asset = g_strdup_printf("game/%s.asset", path);
    g_autofree char *meta = g_strconcat(asset, ".meta", NULL);
    g_autofree char *text = g_strdup_printf("%s  m_Name: %s\n%s", HEADER, name, keys);
    g_autofree char *identity = g_strdup_printf("fileFormatVersion: 2\nguid: %s\n", guid);
    scratch_write(scratch, asset, text);
    scratch_write(scratch, meta, identity);
}

static void the_unity_sample_has_its_known_odds(void **state G_GNUC_UNUSED) {
    g_autofree char *path = shared_or_skip("samples/jam/unity");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --start 'Bus Stop' --json", path);
    assert_claim(ran, "scenes[Bus Stop].p_seen = 1");
    assert_claim(ran, "scenes[Walk].p_seen ~ 1/2");
    assert_claim(ran, "scenes[Wait].p_seen ~ 1/2");
    assert_claim(ran, "scenes[Home].games_seen = scenes[Walk].games_seen");
    assert_claim(ran, "scenes[Unused].games_seen = 0");
    g_autoptr(Ran) unstarted = sagasim(scratch, "run '%s' --json", path);
    assert_string_equal(answer_string(ran, "digest"), answer_string(unstarted, "digest"));
    g_autoptr(Ran) check = sagasim(scratch, "check '%s' --json", path);
    assert_claim(check, "warnings.length = 1");
    assert_claim(check, "warnings[0].message has Unused");
}

static void the_published_scripts_play(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/jam");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) poses = sagasim(scratch, "play '%s/poses.narrative.txt'", folder);
    assert_status(poses, 0);
    assert_contains(poses->out, "Mackie: And it supports");
    assert_contains(poses->out, "[pose: Bex 3]");
    g_autoptr(Ran) sounds =
        sagasim(scratch, "play '%s/sounds.narrative.txt' --set jam.variables.mood=calm", folder);
    assert_contains(sounds->out, "[sound: 4]");
    assert_contains(sounds->out, "[music: 2]");
    assert_contains(sounds->out, "feeling calm");
    g_autoptr(Ran) together = sagasim(scratch, "run '%s' --json", folder);
    assert_claim(together, "outcomes[time].games = games");
}

/* A player at the stall wins with p = 1/3 + 2/3 * 1/2 * p, which is 1/2, and half go there. */
static void the_example_has_the_odds_in_its_page(void **state G_GNUC_UNUSED) {
    g_autofree char *path = g_canonicalize_filename("scenes/games/lantern-jam", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --strict --json", path);
    assert_claim(ran, "outcomes[Heron Afloat].games / games ~ 1/4");
    assert_claim(ran, "outcomes[River].games / games ~ 3/4");
    assert_claim(ran, "scenes[Near Miss].p_seen ~ 1/3");
    assert_string_equal(ran->err, "");
}

static void a_script_plays_the_same_however_it_is_saved(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a/夜 の Café.narrative.txt", "Zoë: 1: #2: こんばんは。\nÇa va ?\n");
    scratch_write(scratch, "b/夜 の Café.NARRATIVE.TXT",
                  "\xEF\xBB\xBF\r\n\tZoë:\t1:  #2 : こんばんは。 \r\n  \r\nÇa va ?");
    g_autoptr(Ran) clean = sagasim(scratch, "play a");
    g_autoptr(Ran) saved = sagasim(scratch, "play b");
    assert_contains(clean->out, "Zoë: こんばんは。");
    assert_string_equal(clean->out, saved->out);
}

static void five_pieces_fit_a_line_and_six_do_not(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.narrative.txt", "Ada: a: b: c: d\nAda: a: b: c: d: e\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run a.narrative.txt");
    assert_refused(ran, 2, ":2:1: error: this line has more than 5 pieces");
    assert_lacks(ran->err, ":1:1: error");
}

static void text_is_read_as_unity_writes_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "Ada", "a1", "  _name: Ada\r\n  _poses: []\r\n");
    write_asset(scratch, "Bo", "b1", "  _name: Bo\n  _poses:\n  - {fileID: 0}\n");
    write_asset(
        scratch, "Talk", "c1",
        "  _characterDialoguePairs:\n"
        "  - _character: " TO(
            "A1") "    _text: Null\n"
                  "  - _character: " TO(
                      "a1") "    _text: \"Caf\\xE9 \\uD83D\\uDE00\n      time\"\n"
                            "  - _character: " TO("a1") "    _characterTwo: " TO(
                                "b1") "    _hasSecondCharacterPoseIndex: 1\n    _poseIndexTwo: 0\n"
                                      "    _leftCharacterTalking: 0\n    _text: 'It''s me.\n\n'\n"
                                      "    _delayBeforeContinuingInSeconds: 2.5\n"
                                      "--- !u!114 &2\nMonoBehaviour:\n  m_Name: Another\n");
    g_autoptr(Ran) ran = sagasim(scratch, "play game");
    assert_contains(ran->out, "Ada: Null");
    assert_contains(ran->out, "Ada: Café 😀 time");
    assert_contains(ran->out, "[pose: Bo 0]");
    assert_contains(ran->out, "Bo: It's me.");
    assert_contains(ran->out, "[delay: 2.5]");
}

static void the_rest_of_a_project_is_passed_over(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "Assets/Library/Hush", "a1", NO_LINES);
    write_asset(scratch, "Library/PackageCache/Cached", "a1", NO_LINES);
    write_asset(scratch, "Assets/Font", "b1", "  glyphs: [ \xFF\n--- !u!28 &2\nTexture2D:\n");
    scratch_write(scratch, "game/Assets/Terrain.asset", "\x01\x02\xFE\xFF");
    scratch_write(scratch, "game/Assets/Art.png.meta", "guid: [");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 10 --json");
    assert_claim(ran, "scenes.length = 1");
    assert_claim(ran, "scenes[Hush].p_seen = 1");
    assert_lacks(ran->err, "warning");
}

static void namesakes_go_by_their_paths(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "Day/Intro", "a1", NO_LINES "  _nextSequence: " TO("b1"));
    write_asset(scratch, "Night/Intro", "b1", NO_LINES);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 10 --json");
    assert_claim(ran, "scenes[Day/Intro].runs = 10");
    assert_claim(ran, "outcomes[Night/Intro].games = 10");
}

static void a_start_that_is_guessed_is_stated(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "Away", "a1", NO_LINES);
    write_asset(scratch, "Hub", "b1",
                NO_LINES "  _choices:\n  - _choiceText: Ask\n    _narrativeResponse: " TO(
                    "c1") "  - _choiceText: Leave\n    _narrativeResponse: " TO("a1"));
    write_asset(scratch, "Reply", "c1", NO_LINES "  _nextSequence: " TO("b1"));
    g_autoptr(Ran) circle = sagasim(scratch, "run game --json");
    assert_contains(circle->err, "starts at \"Hub\"");
    assert_claim(circle, "scenes[Reply].p_seen ~ 1/2");

    /* Two entry points have four turns. */
    write_asset(scratch, "Stray", "d1", NO_LINES);
    g_autoptr(Ran) several = sagasim(scratch, "run game --json");
    assert_contains(several->err, "one of the 2 that nothing leads to");
    assert_claim(several, "scenes[Stray].p_seen ~ 15/16");
}

/* Each round comes again with odds of 1/2, so there are two on average. */
static void a_sequence_can_lead_to_itself(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "Done", "b1", NO_LINES);
    write_asset(scratch, "Riddle", "a1",
                NO_LINES "  _choices:\n"
                         "  - _choiceText: Again\n    _narrativeResponse: {fileID: 11400000}\n"
                         "  - _choiceText: On\n    _narrativeResponse: " TO("b1"));
    g_autoptr(Ran) ran = sagasim(scratch, "run game --strict --json");
    assert_claim(ran, "outcomes[Done].games = games");
    assert_claim(ran, "scenes[Riddle].runs / games ~ 2 +- 0.06");

    write_asset(scratch, "Done", "b1", NO_LINES "  _nextSequence: {fileID: 11400000}\n");
    g_autoptr(Ran) endless = sagasim(scratch, "run game -n 2 --json");
    assert_claim(endless, "outcomes[kind=limit].games = games");
    write_asset(scratch, "Done", "b1", NO_LINES "  _nextSequence: {fileID: 114}\n");
    g_autoptr(Ran) other = sagasim(scratch, "run game -n 2 --json");
    assert_claim(other, "outcomes[kind=fault].games = games");
}

static void a_script_for_another_cast_is_not_checked(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "Ada", "a1", "  _name: Ada\n  _poses: []\n");
    scratch_write(scratch, "game/aside.narrative.txt", "Bo: 3: Hello.\nCy: Hello.\n");
    g_autoptr(Ran) ran = sagasim(scratch, "play game");
    assert_status(ran, 0);
    assert_contains(ran->err, "no speaker in this script has a character asset");
    assert_contains(ran->out, "Cy: Hello.");
    g_autoptr(Ran) listed = sagasim(scratch, "play game --set 'jam.characters=[Ada]'");
    assert_refused(listed, 2, "no character is named \"Bo\"");
    scratch_write(scratch, "game/aside.narrative.txt", "Bo: 3: Hello.\nada: Hello.\n");
    g_autoptr(Ran) mixed = sagasim(scratch, "play game");
    assert_refused(mixed, 2, "no character is named \"Bo\"");
}

static Ran *run_links(int targets, int weight, int poses) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "jam:\n  characters: {Ada: %d}\n  links:\n    b: {c: %d}\n    a: [b",
                    poses, weight);
    for (int i = 1; i < targets; i++) g_string_append(text, ", b");
    scratch_write(scratch, "game/game.yaml", g_string_append(text, "]\n")->str);
    scratch_write(scratch, "game/a.narrative.txt", "Ada: One.\n");
    scratch_write(scratch, "game/b.narrative.txt", "Ada: Two.\n");
    scratch_write(scratch, "game/c.narrative.txt", "Ada: Three.\n");
    return sagasim(scratch, "run game -n 10 --json");
}

static void the_manifest_has_limits(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) most = run_links(LIMIT_LINK_TARGETS, LIMIT_LINK_WEIGHT, LIMIT_POSES);
    assert_claim(most, "outcomes[c].games = games");
    g_autoptr(Ran) targets = run_links(LIMIT_LINK_TARGETS + 1, 1, 1);
    assert_refused(targets, 2, "1000 sequences at most");
    g_autoptr(Ran) weight = run_links(1, LIMIT_LINK_WEIGHT + 1, 1);
    assert_refused(weight, 2, "a weight must be a whole number from 0 to 1000000");
    g_autoptr(Ran) poses = run_links(1, 1, LIMIT_POSES + 1);
    assert_refused(poses, 2, "a number of poses must be a whole number from 0 to 1000000");
}

static void damaged_assets_are_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_asset(scratch, "One", "a1", NO_LINES);
    write_asset(scratch, "Two", "a1", NO_LINES);
    g_autoptr(Ran) copied = sagasim(scratch, "run game");
    assert_refused(copied, 2, "\"One.asset\" has the same guid");
    write_asset(scratch, "Two", "b1", NO_LINES "  _choices: 3\n");
    g_autoptr(Ran) misshapen = sagasim(scratch, "run game");
    assert_refused(misshapen, 2, "Two.asset:7:13: error");
    write_asset(scratch, "Two", "b1", NO_LINES "  _nextSequence: {fileID: 114");
    g_autoptr(Ran) cut = sagasim(scratch, "run game");
    assert_refused(cut, 2, "Two.asset:7:18: error: this is not valid YAML");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unity_sample_has_its_known_odds),
        cmocka_unit_test(the_published_scripts_play),
        cmocka_unit_test(the_example_has_the_odds_in_its_page),
        cmocka_unit_test(a_script_plays_the_same_however_it_is_saved),
        cmocka_unit_test(five_pieces_fit_a_line_and_six_do_not),
        cmocka_unit_test(text_is_read_as_unity_writes_it),
        cmocka_unit_test(the_rest_of_a_project_is_passed_over),
        cmocka_unit_test(namesakes_go_by_their_paths),
        cmocka_unit_test(a_start_that_is_guessed_is_stated),
        cmocka_unit_test(a_sequence_can_lead_to_itself),
        cmocka_unit_test(a_script_for_another_cast_is_not_checked),
        cmocka_unit_test(the_manifest_has_limits),
        cmocka_unit_test(damaged_assets_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
