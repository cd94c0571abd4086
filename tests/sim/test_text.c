/* Text woven into lines and strings. A pattern's steps have | between them: ~ is glue, ( and ) are
 * around a function, # and ; around a tag, [ and ] around a string, and @ begins a whole tag. */
#include "sim/players/text_lines.h"
#include "sim/vm/text.h"
#include "tests/support/support.h"
#include "tests/support/workbench.h"

static TextStep weaving_of(const char *step) {
    static const char signs[] = " ~()#;[]!@";
    const char *sign = *step ? strchr(signs, *step) : NULL;
    return sign ? (TextStep)(sign - signs) : TEXT_PIECE;
}

static void note_line(void *context, const char *text, const char *const *tags) {
    g_string_append_printf(context, "<%s", text);
    for (; *tags; tags++) g_string_append_printf(context, "#%s", *tags);
    g_string_append_c(context, '>');
}

static void check_lines(const char *pattern, const char *want) {
    g_autoptr(GString) got = g_string_new("");
    g_auto(GStrv) steps = g_strsplit(pattern, "|", -1);
    Lines *lines = lines_new(note_line, got);
    for (char **step = steps; *step; step++)
        lines_weave(lines, weaving_of(*step), *step + (weaving_of(*step) != TEXT_PIECE));
    lines_flush(lines);
    lines_free(lines);
    assert_string_equal(got->str, want);
}

static void newlines_and_blanks_are_tidied(void **state G_GNUC_UNUSED) {
    check_lines("\n|  a \t b |\n|\n|c", "<a b\n><c>");
    check_lines("a \n \n |b|\n", "<a\n><b\n>");
    check_lines("a|\n| |\n|b|\n", "<a\n><\n><b\n>");
    check_lines("a|\n| |\n", "<a\n>");
    check_lines("\n", "");
}

static void glue_joins_lines(void **state G_GNUC_UNUSED) {
    check_lines("a|\n| |~|b|\n", "<ab\n>");
    check_lines("a |~|\n| |\n|b|\n|c|\n", "<a b\n><c\n>");
    check_lines("a|\n|~", "<a>");
}

static void a_function_is_trimmed(void **state G_GNUC_UNUSED) {
    check_lines("a|(|\n|b|\n| |)|c|\n", "<abc\n>");
    check_lines("a|\n|(|(|\n|)| |)|b", "<a\n><b>");
    check_lines("(|a|\n|(|b|\n|)|\n|c|\n|)|\n", "<a\n><b\n><c\n>");
    check_lines("a|\n|(|~|b|)|\n", "<ab\n>");
}

static void tags_belong_to_their_line(void **state G_GNUC_UNUSED) {
    check_lines("a |#|x  |1|;|\n|#|y|;|b|\n", "<a\n#x 1><b\n#y>");
    check_lines("a|@x|\n|@y|\n|b|\n|@z", "<a\n#x><b\n#y><#z>");
}

static Slot emit_pattern(Workbench *bench, const char *pattern) {
    g_auto(GStrv) steps = g_strsplit(pattern, "|", -1);
    Slot string = workbench_slot(bench, "0");
    for (char **step = steps; *step; step++) {
        TextStep text_step = weaving_of(*step);
        bool is_text = text_step == TEXT_PIECE && !g_str_equal(*step, "$");
        ink_emit_text_step(
            bench->operations, text_step,
            is_text ? builder_constant(bench->builder, builder_text(bench->builder, *step))
                    : string);
    }
    return string;
}

/* $ is the string that was last ended. */
static void strings_are_woven_but_not_tidied(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {{"unseen|[| a  b |]", " a  b "},
                                           {"[|a|(|\n|b|\n|c|\n|)|]", "ab\nc"},
                                           {"[|a|\n|~|b|]", "ab"},
                                           {"[|a|[|b|]|$|$|]", "abb"},
                                           {"[|a|#|x|;|]", "a"},
                                           {"[|]", ""}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autoptr(Workbench) bench = workbench_new(i % 2 ? ENGINE_FAST : ENGINE_PLAIN, false, "");
        Slot string = emit_pattern(bench, cases[i / 2][0]);
        assert_null(workbench_run(bench, 0));
        assert_string_equal(workbench_text(bench, string), cases[i / 2][1]);
    }
}

static void a_label_gives_up_its_tags(void **state G_GNUC_UNUSED) {
    g_autoptr(Workbench) bench = workbench_new(ENGINE_PLAIN, false, "");
    Slot string = emit_pattern(bench, "[| Go  on |#|brave |;|!");
    assert_null(workbench_run(bench, 0));
    g_auto(GStrv) tags = NULL;
    g_autofree char *label = lines_label(workbench_text(bench, string), &tags);
    assert_string_equal(label, "Go  on");
    assert_string_equal(tags[0], "brave");
    assert_null(tags[1]);
}

static void a_string_has_a_limit(void **state G_GNUC_UNUSED) {
    for (size_t extra = 0; extra < 2; extra++) {
        g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, "");
        g_autofree char *rest = g_strnfill(LIMIT_STRING_BYTES - 1 + extra, 'x');
        g_autofree char *pattern = g_strconcat("[|x|", rest, "|]", NULL);
        emit_pattern(bench, pattern);
        assert_int_equal(g_strcmp0(workbench_run(bench, 0), extra ? "a string too long" : NULL), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(newlines_and_blanks_are_tidied),
        cmocka_unit_test(glue_joins_lines),
        cmocka_unit_test(a_function_is_trimmed),
        cmocka_unit_test(tags_belong_to_their_line),
        cmocka_unit_test(strings_are_woven_but_not_tidied),
        cmocka_unit_test(a_label_gives_up_its_tags),
        cmocka_unit_test(a_string_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
