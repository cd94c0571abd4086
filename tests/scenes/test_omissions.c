/* No file that looks like a script is left out, played twice or misread in silence. */
#include "tests/support/repository.h"
#include "tests/support/support.h"

#define GREETING "<dialog><emote>waves.</emote></dialog>"

static void spoilt_endings_are_reported(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    static const char *const MEANT[] = {"b.osl.txt",      "c.INK.rtf",      "d.conv",
                                        "e.conv (1).txt", "f.conv.txt.txt", "g.narrative",
                                        "h.spess.txt"};
    static const char *const OTHERS[] = {"i.osl.bak", "notes.txt", "j.inkscape.txt", "k.json.txt"};
    scratch_write(scratch, "a.conv.txt", ": Hello.");
    for (size_t i = 0; i < G_N_ELEMENTS(MEANT); i++) scratch_write(scratch, MEANT[i], "Words.");
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) scratch_write(scratch, OTHERS[i], "Words.");
    g_autoptr(Ran) ran = sagasim(scratch, "check . --json");
    assert_claim(ran, "warnings.length = %zu", G_N_ELEMENTS(MEANT));
    for (size_t i = 0; i < G_N_ELEMENTS(MEANT); i++) assert_contains(ran->out, MEANT[i]);
}

static void copies_are_reported(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "ida.conv.txt", ": Hello.\n");
    scratch_write(scratch, "ida2.conv.txt", ": Hello.\r\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run . -n 1 -o out.h5");
    assert_contains(ran->err, "ida2.conv.txt: warning: this file is the same as \"ida.conv.txt\"");
}

static void broken_xml_is_not_passed_over(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.xml", GREETING);
    scratch_write(scratch, "b.xml", "<!-- open\n" GREETING);
    scratch_write(scratch, "c.xml", "<<<<<<< ours\n" GREETING);
    scratch_write(scratch, "d.xml", "<npc>" GREETING "</npc>");
    g_autoptr(Ran) ran = sagasim(scratch, "run . -o out.h5");
    assert_status(ran, 2);
    assert_contains(ran->err, "b.xml:1:1: error");
    assert_contains(ran->err, "c.xml:1:2: error");
    assert_contains(ran->err, "\"d.xml\" looks like a script");
}

static void xml_is_read_in_its_own_encoding(void **state G_GNUC_UNUSED) {
    static const char *const ENCODINGS[] = {"ISO-8859-1", "windows-1252", "UTF-16", "UTF-16BE"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENCODINGS); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *text = g_strdup_printf(
            "<?xml version='1.0' encoding='%s'?><dialog><emote>greets Zoë.</emote></dialog>",
            ENCODINGS[i]);
        gsize length = 0;
        g_autofree char *bytes = g_convert(text, -1, ENCODINGS[i], "UTF-8", NULL, &length, NULL);
        assert_true(
            g_file_set_contents(scratch_path(scratch, "a.xml"), bytes, (gssize)length, NULL));
        g_autoptr(Ran) ran = sagasim(scratch, "run . -n 1 -o out.h5");
        assert_status(ran, 0);
        g_autoptr(Ran) lines = sagasim(scratch, "show out.h5 lines --json");
        assert_claim(lines, "lines[0].text has Zoë");
    }
}

static void unitys_keys_have_case(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Intro.asset",
                  "MonoBehaviour:\n  m_Name: Intro\n  pace: 1\n  Pace: 2\n"
                  "  _characterDialoguePairs:\n  - _text: Hello.\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run . -n 1 -o out.h5 --json");
    assert_claim(ran, "scenes[Intro].p_seen = 1");
}

static void git_is_reported_as_it_is(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "inn/a.conv.txt", ": Hello.");
    scratch_write(scratch, "big/a.conv.txt", "version https://git-lfs.github.com/spec/v1\n");
    scratch_commit(scratch);
    g_autoptr(Ran) by_text = sagasim(scratch, "compare --git :/. inn -n 10");
    assert_status(by_text, 0);
    scratch_write(scratch, "big/a.conv.txt", ": Hello.");
    g_autoptr(Ran) pointer = sagasim(scratch, "compare --git HEAD big");
    assert_refused(pointer, 2, "Git LFS pointer");
    scratch_write(scratch, ".git/shallow", "");
    g_autoptr(Ran) shallow = sagasim(scratch, "compare --git HEAD~1 inn");
    assert_refused(shallow, 2, "shallow clone");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spoilt_endings_are_reported),
        cmocka_unit_test(copies_are_reported),
        cmocka_unit_test(broken_xml_is_not_passed_over),
        cmocka_unit_test(xml_is_read_in_its_own_encoding),
        cmocka_unit_test(unitys_keys_have_case),
        cmocka_unit_test(git_is_reported_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
