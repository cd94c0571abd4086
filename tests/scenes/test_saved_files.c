/* A file of each kind, saved as editors and web pages leave it, gives the same games or a message
 * that names the cause. */
#include "tests/support/support.h"

typedef struct {
    const char *name, *text, *command;
} Sample;

#define MANIFEST "calendar:\n  turns: 3\nvariables: {gold: 5}\ntrack:\n  - gold\n"
#define STORY                                                                                      \
    "scene: scene_1Ford\nmayRepeat\ntext: The ford.\nresponse 1: Pay.\n  gold -= d6\nresponse 2: " \
    "Wade.\n"
#define RUN "-n 50 --threads 1 --json"

static const Sample SAMPLES[] = {
    {"game/story.osl", STORY, "run game " RUN},
    {"game/game.yaml", MANIFEST, "run game " RUN},
    {"player.yaml", "rules:\n  - when: gold < 4\n    use: first\nfallback: random\nmistakes: 10%\n",
     "run game --chooser player.yaml " RUN},
    {"trial.yaml", "game: game\nseed: 7\nchooser: first\nexpect:\n  - no faults\n",
     "run trial.yaml " RUN},
    {"a.conv.txt", "declare met false\n: Well?\n-> Hello.\n  set met true\n-> Bye.\n->\n",
     "run a.conv.txt " RUN},
    {"a.spess", "~ maren\n| Well?\n- Hello.\n  ! setf (var 'met) T\n- Bye.\n", "run a.spess " RUN},
    {"a.lisp",
     "(define-storyline tale :on-activate T\n  (q :on-activate T\n    (t1 :condition all-complete "
     ":on-activate T\n      (:interaction ask :interactable tinker \"| Well?\n- Hello.\n- "
     "Bye.\"))))\n",
     "run a.lisp " RUN},
    {"a.xml",
     "<dialogue>\n  <root>\n    <choice option='Hello'/>\n    <choice option='Bye'/>\n  "
     "</root>\n</dialogue>\n",
     "run a.xml " RUN},
    {"a.narrative.txt", "Ines: 1: Well?\nSo we have time.\nTam: For what?\n",
     "run a.narrative.txt " RUN},
    {"a.asset",
     "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  "
     "_nextSequence: {fileID: 0}\n  _characterDialoguePairs:\n  - _character: {fileID: 0}\n    "
     "_text: Well?\n  _choices: []\n",
     "run a.asset " RUN},
    {"a.json",
     "{\"inkVersion\": 21,\n \"root\": [[\"^Well?\", \"\\n\", \"end\", null], \"done\", null]}\n",
     "run a.json " RUN},
};

static Ran *run_saved(const Sample *sample, const char *text) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, STORY);
    scratch_write(scratch, sample->name, text);
    return sagasim(scratch, "%s", sample->command);
}

static void assert_same_games(const Sample *sample, const char *mark, const char *old,
                              const char *new) {
    g_autoptr(GString) text = g_string_new(sample->text);
    g_string_replace(text, old, new, 0);
    g_autoptr(Ran) clean = run_saved(sample, sample->text);
    g_autoptr(Ran) saved = run_saved(sample, g_string_prepend(text, mark)->str);
    assert_status(clean, 0);
    assert_claim(saved, "digest = \"%s\"", answer_string(clean, "digest"));
}

static void line_ends_and_marks_make_no_difference(void **state G_GNUC_UNUSED) {
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        assert_same_games(&SAMPLES[i], "\xEF\xBB\xBF", "\n", "\r\n");
        assert_same_games(&SAMPLES[i], "", "\n", " \r");
    }
}

static void no_break_spaces_are_spaces_in_yaml(void **state G_GNUC_UNUSED) {
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        if (!g_str_has_suffix(SAMPLES[i].name, ".yaml")) continue;
        assert_same_games(&SAMPLES[i], "", " ", "\u00a0");
        assert_same_games(&SAMPLES[i], "", "\n", "\u00a0\n");
    }
}

static void a_quoted_no_break_space_is_kept(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = run_saved(&SAMPLES[1], "name:\u00a0\"Le gu\u00e9\u00a0!\"\n" MANIFEST);
    assert_status(ran, 0);
    assert_string_equal(answer_string(ran, "name"), "Le gu\u00e9\u00a0!");
}

static void a_markdown_fence_is_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = run_saved(&SAMPLES[1], "```yaml\n" MANIFEST "```\n");
    assert_refused(ran, 2, "remove the ``` lines");
}

/* The real game would give the line to the last speaker too. */
static void a_jam_speaker_lost_to_a_no_break_space_is_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.narrative.txt", "Ines: Well?\nTam:\u00a0For what?\n");
    g_autoptr(Ran) ran = sagasim(scratch, "check a.narrative.txt");
    assert_contains(ran->err, "a.narrative.txt:2:1: warning: a no-break space after a colon");
}

static void an_empty_script_is_named(void **state G_GNUC_UNUSED) {
    static const char *const names[] = {"game/b.osl", "game/b.spess", "game/b.narrative.txt",
                                        "game/b.xml", "game/b.lisp",  "game/b.asset",
                                        "game/b.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Ran) ran = run_saved(&(Sample){names[i], NULL, "check game"}, "");
        g_autofree char *warning = g_strdup_printf("the file \"%s\" is empty", names[i]);
        assert_contains(ran->err, warning);
    }
}

static void a_blank_file_that_no_language_claims_is_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) ran = run_saved(&(Sample){"game/b.xml", NULL, "check game"}, "\uFEFF \r\n");
    assert_contains(ran->err, "the file \"game/b.xml\" is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_marks_make_no_difference),
        cmocka_unit_test(no_break_spaces_are_spaces_in_yaml),
        cmocka_unit_test(a_quoted_no_break_space_is_kept),
        cmocka_unit_test(a_markdown_fence_is_named),
        cmocka_unit_test(a_jam_speaker_lost_to_a_no_break_space_is_named),
        cmocka_unit_test(an_empty_script_is_named),
        cmocka_unit_test(a_blank_file_that_no_language_claims_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
