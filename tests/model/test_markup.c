/* Resolves lines with markup, against answers worked out by hand. */
#include "model/util/markup.h"
#include "model/util/plural_forms.h"
#include "tests/support/support.h"

#define PLACE(n) "[ordinal value=" #n " one=\"%st\" two=\"%nd\" few=\"%rd\" other=\"%th\"/]"
#define PIES(n) "[plural value=" #n " one=\"a pie\" other=\"% pies\"/]"

static void markup_is_resolved(void **state G_GNUC_UNUSED) {
    static const char *const LINES[][2] = {
        {"[a]one [b=2 k=\"x ] y\"]two[/a] three[/b]", "one two three"},
        {"[a][b]both[/]!", "both!"},
        {"wait [pause/] here", "wait here"},
        {"wait [pause=5 trimwhitespace=false /] here", "wait  here"},
        {"[nomarkup][a] \\[[/nomarkup] \\[b\\] \\o/", "[a] \\[ [b] \\o/"},
        {"[select value=f m=\"he\" f=\"she\"/] won", "she won"},
        {"[select value=True true=\"100\\%\" false=\"none\"/]", "100%"},
        {PIES(1) ", " PIES(0) ", " PIES(1.5), "a pie, 0 pies, 1.5 pies"},
        {PLACE(1) PLACE(2) PLACE(3) PLACE(4), "1st2nd3rd4th"},
        {PLACE(11) PLACE(12) PLACE(113) PLACE(21), "11th12th113th21st"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        PlainLine plain = markup_resolve(LINES[i][0], NULL);
        assert_null(plain.problem);
        assert_string_equal(plain.text, LINES[i][1]);
        plain_line_clear(&plain);
    }
}

static void broken_markup_is_left_as_written(void **state G_GNUC_UNUSED) {
    static const char NO_NUMBER[] = PIES(many);
    static const char *const LINES[] = {"[",
                                        "[]",
                                        "[a",
                                        "[a]open",
                                        "shut[/a]",
                                        "[/",
                                        "[a b]c[/a]",
                                        "[a=\"b]c[/a]",
                                        "[a=]",
                                        "[nomarkup]a",
                                        "[plural/]",
                                        NO_NUMBER,
                                        "[select value=x y=\"z\"/]"};
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        PlainLine plain = markup_resolve(LINES[i], NULL);
        assert_non_null(plain.problem);
        assert_string_equal(plain.text, LINES[i]);
        plain_line_clear(&plain);
    }
}

static void a_speaker_ends_at_the_first_plain_colon(void **state G_GNUC_UNUSED) {
    static const char *const LINES[][2] = {{"Ida: Look: a boat", "Look: a boat"},
                                           {"[b]Old Ida: Look[/b]", "Look"},
                                           {"Ida: [sighs]", "[sighs]"},
                                           {"Sign\\: Keep out", "Sign: Keep out"},
                                           {"[a k=\"b: c\"]At 9:30[/a]", "At 9:30"}};
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        PlainLine plain = markup_resolve(LINES[i][0], NULL);
        assert_string_equal(plain_line_speech(&plain), LINES[i][1]);
        plain_line_clear(&plain);
    }
}

static void each_language_has_its_own_forms(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *language;
        double number;
        const char *cardinal, *ordinal;
    } CASES[] = {
        {"en-GB", 22, "other", "two"},  {"fr", 0, "one", "other"},   {"FR", 1, "one", "one"},
        {"pt-BR", 1.5, "one", "other"}, {"ru", -21, "one", "other"}, {"ru", 112, "many", "other"},
        {"ru", 2.5, "other", "other"},  {"uk", 23, "few", "few"},    {"pl", 21, "many", "other"},
        {"hr", 0.21, "one", "other"},   {"ar", 0, "zero", "other"},  {"it", 8, "other", "many"},
        {"ja", 1, "other", "other"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_string_equal(plural_form(CASES[i].language, PLURAL_CARDINAL, CASES[i].number),
                            CASES[i].cardinal);
        assert_string_equal(plural_form(CASES[i].language, PLURAL_ORDINAL, CASES[i].number),
                            CASES[i].ordinal);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_is_resolved),
        cmocka_unit_test(broken_markup_is_left_as_written),
        cmocka_unit_test(a_speaker_ends_at_the_first_plain_colon),
        cmocka_unit_test(each_language_has_its_own_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
