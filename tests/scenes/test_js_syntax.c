/* JavaScript as it is parsed and as it is simplified, seen through js_print. */
#include "model/limits.h"
#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/js/passes.h"
#include "tests/support/support.h"

#include <string.h>

/* The tree, or the first error after its line and column. */
static const char *read_as(const char *text, bool simplifies) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Ast ast = {.arena = arena_new(), .diagnostics = diagnostics};
    DryCode code = {.body = js_parse(text, strlen(text), (Place){0, 1, 1}, ast.arena, diagnostics)};
    if (code.body && simplifies) js_simplify(&ast, &(DryGame){.code = &code});
    g_autofree char *answer = NULL;
    if (diagnostics->errors) {
        const Diagnostic *error = &g_array_index(diagnostics->list, Diagnostic, 0);
        answer =
            g_strdup_printf("%d:%d %s", error->place.line, error->place.column, error->message);
    } else {
        /* The numbers in locals' names mean nothing, and single quotes are easier to type. */
        g_autofree char *printed = js_print(code.body);
        g_autoptr(GRegex) number = g_regex_new("#[0-9]+", 0, 0, NULL);
        answer =
            g_regex_replace_literal(number, g_strdelimit(printed, "\"", '\''), -1, 0, "#", 0, NULL);
    }
    arena_free(ast.arena);
    return g_intern_string(answer);
}

#define assert_parsed(text, expected) assert_string_equal(read_as(text, false), expected)
#define assert_simplified(text, expected) assert_string_equal(read_as(text, true), expected)

static void operators_bind_as_in_javascript(void **state G_GNUC_UNUSED) {
    assert_parsed("a = b || c && d | e == f + g * -h",
                  "{(a = (b || (c && (d | (e == (f + (g * (- h))))))));}");
    assert_parsed("a - b - c ** d ** e", "{((a - b) - (c ** (d ** e)));}");
    assert_parsed("a?.5:b?.c", "{(a ? 0.5 : b?.['c']);}");
    assert_parsed("new a.b(1).c()", "{(new a['b'](1))['c']();}");
    assert_parsed("for (var k in a) for (x = ('y' in b); ;) ;",
                  "{for (var k in a) for ((x = ('y' in b)); ; ) {}}");
}

static void semicolons_are_put_in(void **state G_GNUC_UNUSED) {
    assert_parsed("a\n++b\nreturn\nc", "{a; (++b); return; c;}");
    assert_parsed("a = b\n(c)", "{(a = b(c));}");
    assert_parsed("a /*\n*/ b // c", "{a; b;}");
    assert_parsed("f = () => {}\n[a] = b", "{(f = (() => {})); ([a] = b);}");
    assert_parsed("do a; while (b) c", "{do a; while (b); c;}");
}

static void literals_and_names_are_read(void **state G_GNUC_UNUSED) {
    assert_parsed("[0x1F, 010, 019, 0b11, 1_000, .5e1, 2.]", "{[31, 8, 19, 3, 1000, 5, 2];}");
    assert_parsed("'\\x41\\u00e9\\u{42}\\103\\ud83d\\ude00\\\n\\q'", "{'AéBC😀q';}");
    assert_parsed("a / b / c; x = /[/]\\//g", "{((a / b) / c); (x = /[/]\\//g);}");
    assert_parsed("`${a}b${`${c}`}`", "{((('' + a) + 'b') + ('' + c));}");
    assert_parsed("Q.größe = Q.class + $_", "{(Q['größe'] = (Q['class'] + $_));}");
    assert_parsed("x = {a, get: 1, [b]: 2, c() {}}",
                  "{(x = {'a': a, 'get': 1, [b]: 2, 'c': (function () {})});}");
    assert_parsed("class A extends B { x = 1; static f() {} }",
                  "{let A = unsupported('a class');}");
    assert_parsed("async function f() { await g() }",
                  "{function f = unsupported('an async function');}");
}

static void a_mistake_has_its_place(void **state G_GNUC_UNUSED) {
    assert_parsed("a = 1;\né = 1 2", "2:7 JavaScript needs `;` or a new line here, not `2`");
    assert_parsed("if (a) {\n b", "1:8 this `{` has no closing `}`");
    assert_parsed("a = 'b\nc'", "1:5 this string has no closing quote on its line");
    assert_parsed("a = (1 +", "1:9 the JavaScript ends where it needs a value");
    assert_parsed("if (a + 1 = 2) b", "1:5 JavaScript cannot assign to this; to compare, write ==");
    assert_parsed("Q.1st = 0", "1:2 this is not a number, and a name cannot start with a digit");
    assert_parsed("a = “b”", "1:5 JavaScript has no use for `“` here");
    assert_parsed("x = {a = 1}", "1:6 a property takes its value after `:`, not `=`");
    assert_parsed("for (;;) f(() => { break })", "1:20 this `break` is not inside a loop");
}

static const char *read_repeated(const char *part, int times, const char *end) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < times; i++) g_string_append(text, part);
    return read_as(g_string_append(text, end)->str, true);
}

static void depth_is_limited(void **state G_GNUC_UNUSED) {
    static const char *const OPENERS[] = {
        "(", "[", "{", "!", "a=", "a?b:", "a=>", "new ", "`${", "a**"};
    for (size_t i = 0; i < G_N_ELEMENTS(OPENERS); i++)
        assert_non_null(strstr(read_repeated(OPENERS[i], 20000, "a"), "nested at most 200 deep"));
    assert_non_null(strstr(read_repeated("a+", 20000, "a"), "at most 1000 long"));
    assert_int_equal(*read_repeated("if (a) b; else ", LIMIT_NESTING + 1, "c"), '{');
}

static void aliases_become_the_engine(void **state G_GNUC_UNUSED) {
    assert_simplified(
        "var q = state.qualities, e = window.dendryUI.dendryEngine; q.a = e.state.visits.b",
        "{(Q['a'] = this['state']['visits']['b']);}");
    assert_simplified("var q = Q; q = {}; q.a = 1", "{let q# = Q; (q# = {}); (q#['a'] = 1);}");
}

static void a_var_is_hoisted_only_where_that_shows(void **state G_GNUC_UNUSED) {
    assert_simplified("if (a) { var x = 1; Q.x = x }", "{if (a) {let x# = 1; (Q['x'] = x#);}}");
    assert_simplified("if (a) { var x = 1 } Q.x = x",
                      "{let x#; if (a) {(x# = 1);} (Q['x'] = x#);}");
}

static void effects_keep_their_order(void **state G_GNUC_UNUSED) {
    assert_simplified("Q.x = Q.a + f(); function f() { Q.a = 5; return 1 }",
                      "{let value# = Q['a']; (Q['a'] = 5); (Q['x'] = (value# + 1));}");
    assert_simplified("Q.x = Q.b + f(); function f() { Q.a = 5; return 1 }",
                      "{(Q['a'] = 5); (Q['x'] = (Q['b'] + 1));}");
    assert_simplified("Q.a || Q.b++", "{if ((! Q['a'])) {(Q['b']++);}}");
}

static void what_cannot_be_inlined_is_kept_as_a_refusal(void **state G_GNUC_UNUSED) {
    assert_simplified("function f() { Q.a++; f() } f()",
                      "{(Q['a']++); unsupported('a function that calls itself');}");
    assert_non_null(strstr(read_as("var f = () => Q.a++; if (x) f = () => Q.b++; f()", true),
                           " unsupported('a call that can reach more than one function');"));
    assert_simplified("Q.l.reduceRight(x => Q.a++)", "{unsupported('this use of a callback');}");
}

static void calls_that_double_stop_at_the_limit(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text = g_string_new("f40(); function f0() { Q.a++ }");
    for (int i = 0; i < 40; i++)
        g_string_append_printf(text, "function f%d() { f%d(); f%d() }", i + 1, i, i);
    assert_non_null(strstr(read_as(text->str, true), "so much when written out"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_javascript),
        cmocka_unit_test(semicolons_are_put_in),
        cmocka_unit_test(literals_and_names_are_read),
        cmocka_unit_test(a_mistake_has_its_place),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(aliases_become_the_engine),
        cmocka_unit_test(a_var_is_hoisted_only_where_that_shows),
        cmocka_unit_test(effects_keep_their_order),
        cmocka_unit_test(what_cannot_be_inlined_is_kept_as_a_refusal),
        cmocka_unit_test(calls_that_double_stop_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
