/* The OSL parser: trees are compared as bracketed text, and mistakes by place and wording. */
#include "tests/support/support.h"

#include "model/limits.h"
#include "model/util/textfile.h"
#include "scenes/ast/syntax.h"
#include "tests/support/said.h"

#include <string.h>

static void show_expr(GString *out, const Expr *expr);
static void show_responses(GString *out, const Response *response);

static void show_prose(GString *out, const Prose *prose) {
    for (const Piece *piece = prose->pieces; piece; piece = piece->next) {
        if (piece->kind == PIECE_WORDS) {
            g_string_append(out, piece->words);
            continue;
        }
        g_string_append(out, piece->kind == PIECE_GENDER ? "«sex:" : "«");
        if (piece->value) show_expr(out, piece->value);
        for (const Prose *arm = piece->arms; arm; arm = arm->next) {
            show_prose(out, arm);
            if (arm->next) g_string_append_c(out, '|');
        }
        g_string_append(out, "»");
    }
}

static void show_quoted(GString *out, const char *before, const Prose *prose) {
    if (!prose) return;
    g_string_append_printf(out, "%s\"", before);
    show_prose(out, prose);
    g_string_append_c(out, '"');
}

static void show_part(GString *out, const char *before, const Expr *expr) {
    if (!expr) return;
    g_string_append(out, before);
    show_expr(out, expr);
}

static void show_expr(GString *out, const Expr *expr) {
    static const char *const MARKS[] = {[EXPR_NOT] = "not",
                                        "neg",
                                        "+",
                                        "-",
                                        "*",
                                        "/",
                                        "=",
                                        "<>",
                                        "<",
                                        "<=",
                                        ">",
                                        ">=",
                                        "and",
                                        "or"};
    switch (expr->kind) {
    case EXPR_NUMBER: g_string_append_printf(out, "%g", expr->number); break;
    case EXPR_DIE: g_string_append_printf(out, "die%.0f", expr->number); break;
    case EXPR_SYMBOL: g_string_append_printf(out, "'%s", expr->name.key); break;
    case EXPR_STRING: show_quoted(out, "", expr->prose); break;
    case EXPR_NAME: g_string_append(out, expr->name.key); break;
    case EXPR_PROPERTY:
        show_part(out, "", expr->left);
        g_string_append_printf(out, ".%s", expr->name.key);
        break;
    default:
        g_string_append_printf(out, "(%s", expr->name.key ? expr->name.key : MARKS[expr->kind]);
        for (const Expr *each = expr->arguments; each; each = each->next) show_part(out, " ", each);
        show_part(out, " ", expr->left);
        show_part(out, " ", expr->right);
        g_string_append_c(out, ')');
    }
}

static void show_body(GString *out, const Stmt *stmt) {
    static const char *const KINDS[] = {
        "if",   "text", "saga", "music", "speaker", "set",     "add",       "take",
        "call", "test", "win",  "lose",  "trigger", "foreach", "continues", "menu"};
    for (; stmt; stmt = stmt->next) {
        g_string_append_printf(out, " {%s", KINDS[stmt->kind]);
        if (stmt->name.key) g_string_append_printf(out, " %s", stmt->name.key);
        show_part(out, " ", stmt->target);
        if (stmt->against.key) g_string_append_printf(out, " vs %s", stmt->against.key);
        show_part(out, " ", stmt->value);
        show_part(out, " bonus ", stmt->bonus);
        show_quoted(out, " ", stmt->prose);
        show_body(out, stmt->body);
        if (stmt->otherwise) g_string_append(out, " else");
        show_body(out, stmt->otherwise);
        show_responses(out, stmt->responses);
        g_string_append_c(out, '}');
    }
}

static void show_responses(GString *out, const Response *response) {
    for (; response; response = response->next) {
        g_string_append_printf(out, " [%d", response->number);
        show_part(out, " if ", response->guard);
        show_quoted(out, " ", response->label);
        show_body(out, response->body);
        g_string_append_c(out, ']');
    }
}

static void show_script(GString *out, const Script *script) {
    static const char *const KINDS[] = {"scene", "news", "code", "quest"};
    g_string_append_printf(out, "%s %s", KINDS[script->kind], script->name.key);
    show_part(out, " when ", script->condition);
    show_part(out, " weight ", script->weight);
    if (script->may_repeat) g_string_append(out, " repeats");
    for (const Tag *tag = script->tags; tag; tag = tag->next)
        g_string_append_printf(out, " @%s", tag->name.key);
    show_body(out, script->setup);
    show_responses(out, script->responses);
    for (const Advice *advice = script->advice; advice; advice = advice->next) {
        g_string_append(out, advice->priority ? " <first" : " <advice");
        show_part(out, " ", advice->condition);
        show_quoted(out, " ", advice->prose);
        g_string_append_printf(out, " %s>", advice->recommends);
    }
}

typedef enum { SCRIPTS, STATEMENTS, EXPRESSION } Form;

/* A NULL `tree` is not compared. */
static void check(Form form, const char *text, const char *tree, const char *said) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(GString) out = g_string_new("");
    Arena *arena = arena_new();
    int32_t file = sources_add(sources, SOURCE_GAME, "tales/Moot.osl", "Moot.osl", text);
    Snippet snippet = {text, {file, 1, 1}};
    if (form == EXPRESSION) show_part(out, "", parse_expression(snippet, arena, diagnostics));
    if (form == STATEMENTS) show_body(out, parse_statements(snippet, arena, diagnostics));
    const Script *script =
        form == SCRIPTS ? parse_scripts(sources, file, arena, diagnostics) : NULL;
    for (; script; script = script->next) {
        show_script(out, script);
        if (script->next) g_string_append(out, "; ");
    }
    arena_free(arena);
    assert_said(diagnostics, said);
    if (tree) assert_string_equal(g_strchug(out->str), tree);
}

static void test_operators(void **state G_GNUC_UNUSED) {
    check(EXPRESSION, "a OR b and NOT c = 1 + 2 * -d",
          "(or a (and b (not (= c (+ 1 (* 2 (neg d)))))))", "");
    check(EXPRESSION, "8 - 4 - 2 / 2 / (1 + 1)", "(- (- 8 4) (/ (/ 2 2) (+ 1 1)))", "");
    check(EXPRESSION, "NOT a AND b", "(and (not a) b)", "");
    check(EXPRESSION, "F(a≥1, a ≤ 1, a ≠ 1, a == 1, a != 1, a <> 1, a<-1)",
          "(f (>= a 1) (<= a 1) (<> a 1) (= a 1) (<> a 1) (<> a 1) (< a (neg 1)))", "");
    check(EXPRESSION, "notable or order", "(or notable order)", "");
    check(EXPRESSION, "1 + # one\n\n 2\n", "(+ 1 2)", "");
}

static void test_values(void **state G_GNUC_UNUSED) {
    check(EXPRESSION, "F(D6, d, d6x, .5, 1e-3, TRUE, false, G())",
          "(f die6 d d6x 0.5 0.001 1 0 (g))", "");
    check(EXPRESSION, "Best(L, it.age).chief.Age + .goods", "(+ (best l it.age).chief.age .goods)",
          "");
    check(EXPRESSION, "F(’Burned, ‘a, 'b, “x # y”, \"a “b” c\")",
          "(f 'burned 'a 'b \"x # y\" \"a “b” c\")", "");
    check(EXPRESSION, "ÆRØ\u00A0+\tE\u0301te\u0301", "(+ ærø été)", "");
}

static void test_mistakes_in_expressions(void **state G_GNUC_UNUSED) {
    check(EXPRESSION, "a && b", "", "1:3 error*write AND");
    check(EXPRESSION, "!a", "", "1:1 error*write NOT");
    check(EXPRESSION, "a => 1", "", "1:4 error*the comparisons are*");
    check(EXPRESSION, "1 < x < 5", "", "1:7 error*cannot be chained*");
    check(EXPRESSION, "2d6", "", "1:1 error*d6 + d6");
    check(EXPRESSION, "'calm'", "", "1:6 error*no closing apostrophe*");
    check(EXPRESSION, "é + \"open", "", "1:5 error*no closing quote*");
    check(EXPRESSION, "Min(1, 2", "", "1:9 error*\")\"*");
    check(EXPRESSION, "1e999", "", "1:1 error*too large");
    check(EXPRESSION, "", "", "1:1 error*expected a value*");
}

static void test_places_and_sources(void **state G_GNUC_UNUSED) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Arena *arena = arena_new();
    const Expr *sum =
        parse_expression((Snippet){"(é + 1) * 2\n + x ", {0, 7, 5}}, arena, diagnostics);
    assert_int_equal(sum->place.line, 8);
    assert_int_equal(sum->place.column, 6);
    assert_int_equal(sum->height, 4);
    assert_int_equal(sum->left->place.column, 13);
    assert_int_equal(sum->left->source_length, strlen("(é + 1) * 2"));
    assert_int_equal(sum->source_length, strlen("(é + 1) * 2\n + x"));
    arena_free(arena);
}

static void test_statements(void **state G_GNUC_UNUSED) {
    check(STATEMENTS,
          "x = y = 1 # c\n.a += 2\nF(x).b -= 3\nGo(1)\nmusic: \"A\"\nSPEAKER: p\nwin += 1",
          "{set x (= y 1)} {add .a 2} {take (f x).b 3} {call (go 1)} {music \"A\"} {speaker p} "
          "{add win 1}",
          "");
    check(STATEMENTS, "text:= a # b }  \nSaga: c", "{text \"= a # b }\"} {saga \"c\"}", "");
    check(STATEMENTS, "trigger a\ntrigger b d3 + 1\nscenecontinues",
          "{trigger a} {trigger b (+ die3 1)} {continues}", "");
    check(STATEMENTS, "foreach c in L\nc.x = 1\nforeach c in L .y = 2\nz = 3",
          "{foreach c l {set c.x 1}} {foreach c l {set .y 2}} {set z 3}", "");
    check(STATEMENTS,
          "test Combat(p) vs. Greed (d4) + 1, bonus: b\nwin: { text: a {b} } lose { x = q }",
          "{test combat p vs greed (+ die4 1) bonus b} {win {text \"a {b}\"}} {lose {set x q}}",
          "");
}

static void test_branches(void **state G_GNUC_UNUSED) {
    check(STATEMENTS, "if [a] then { x = 1 } else if [b] then {\n} else {\nx = 3\n}",
          "{if a {set x 1} else {if b else {set x 3}}}", "");
    check(STATEMENTS, "IF [a]\nTHEN\n\n{\nx = 1\n}\n# c\nELSE\nx = 2\ny = 3",
          "{if a {set x 1} else {set x 2}} {set y 3}", "");
    check(STATEMENTS, "if [a] then trigger t else x = 2", "{if a {trigger t} else {set x 2}}", "");
    check(
        STATEMENTS, "[a] [b] x = 1\n[c]\nyes: { y = 1 }\nno: y = 2\n[e]\nno: {y = 3}\nyes = 1",
        "{if a {if b {set x 1}}} {if c {set y 1} else {set y 2}} {if e else {set y 3}} {set yes 1}",
        "");
}

static void test_placeholders(void **state G_GNUC_UNUSED) {
    check(STATEMENTS, "text: <c>s <.chief>i <Max(a, b > 1) / 2> <goods/2> <d6>",
          "{text \"«c»s «.chief»i «(/ (max a (> b 1)) 2)» «(/ goods 2)» «die6»\"}", "");
    check(STATEMENTS, "text: <Her/His> <he/she> <her/him> <old man/crone>",
          "{text \"«sex:His|Her» «sex:he|she» «sex:him|her» «sex:old man|crone»\"}", "");
    check(STATEMENTS, "text: <d3:a <p>, /<d2:<she/he>/x>/>!",
          "{text \"«a «p», |««sex:he|she»|x»|»!\"}", "");
    check(EXPRESSION, "\" <If(a, \"<b>\", \"c\")> \"", "\" «(if a \"«b»\" \"c\")» \"", "");
}

static void test_what_is_no_placeholder_stays_text(void **state G_GNUC_UNUSED) {
    check(STATEMENTS, "text: 1 < 2 <x is <y> > 0", "{text \"1 < 2 <x is «y» > 0\"}",
          "1:9 warning*opens no placeholder*\n1:13 warning*opens no placeholder*");
    check(STATEMENTS, "text: a <d2:<p>/c", "{text \"a <d2:«p»/c\"}", "1:9 warning*no closing >*");
    check(STATEMENTS, "text: d2:a/b>", "{text \"d2:a/b>\"}", "1:13 warning*has no <*");
    check(STATEMENTS, "text: <a/b/c>", "{text \"<a/b/c>\"}", "1:7 warning*no die*");
    check(STATEMENTS, "text: <d3:a/b>", "{text \"«a|b»\"}", "1:7 warning*d3 but has 2*");
}

static void test_under_the_header(void **state G_GNUC_UNUSED) {
    const char *tree = "scene s when (f a b) weight 2 repeats @a @b-c {set x 1}";
    check(SCRIPTS, "scene: S\nart1, left, [F(a, b)], mayRepeat\n@a @b-c\nweight: 2\nx = 1", tree,
          "");
    check(SCRIPTS, "Scene : S # c\n@A\nWeight: 2\n\n@b-c\nMAYREPEAT, [F(a, b)], sky.png\nx = 1",
          tree, "");
    check(SCRIPTS, "news: a\n[x]\ny = 1\ncode: b\n[x]\nyes: y = 1\nquest: c\n[x] y = 1",
          "news a when x {set y 1}; code b {if x {set y 1}}; quest c {if x {set y 1}}", "");
    check(SCRIPTS, "# nothing\n\n", "", "");
}

static void test_responses(void **state G_GNUC_UNUSED) {
    check(SCRIPTS,
          "scene: s\nresponse 2: A # b\n\n{\n}\n[g] Response 9: <p>\nx = 1\nresponse 3 cows {\ny = "
          "1\n}\n"
          "response D { z = 1 }",
          "scene s [2 \"A # b\"] [9 if g \"«p»\" {set x 1}] [3 \"3 cows\" {set y 1}] [4 \"D\" {set "
          "z 1}]",
          "");
    check(SCRIPTS,
          "scene: s\nresponse 1: A\n{\nNewChoices:\ntext: t\nresponse B\nx = 1\nresponse "
          "C\n}\nresponse 2: D",
          "scene s [1 \"A\" {menu {text \"t\"} [1 \"B\" {set x 1}] [2 \"C\"]}] [2 \"D\"]", "");
}

static void test_advice(void **state G_GNUC_UNUSED) {
    check(SCRIPTS, "scene: s\nAdvice:\n[Default] x = 1\n[a Priority] Go [now], <p>. [1, 3] # c",
          "scene s <advice \"x = 1\" > <first a \"Go [now], «p».\" 13>", "");
    check(SCRIPTS,
          "scene: s\nresponse 1: A\n[a] x = 1 # see [2]\n[b] Test them.\n[c] Win it [1]\nscene: t",
          "scene s [1 \"A\" {if a {set x 1}}] <advice b \"Test them.\" > <advice c \"Win it\" 1>; "
          "scene t",
          "4:1 warning*read as advice*");
}

static void test_a_mistyped_statement_is_not_advice(void **state G_GNUC_UNUSED) {
    check(SCRIPTS, "scene: s\nx = 1\n[a] Pay them.\ny = 2", NULL, "3:5 error*\"Pay\"*");
    check(SCRIPTS, "scene: s\nx = 1\n[a] Pay them.\nresponse 1: A", NULL, "3:5 error*\"Pay\"*");
    check(SCRIPTS, "scene: s\nx = 1\n[a] txt: Hello.", NULL, "3:5 error*\"text:\"?");
    check(SCRIPTS, "scene: s\nx = 1\n[a] triger news_1", NULL, "3:5 error*\"trigger\"?");
    check(SCRIPTS, "scene: s\nx = 1\n[a] .goods + 3", NULL, "3:12 error*\"+=\"*");
    check(SCRIPTS, "scene: s\nx = 1\n[a] mood 3", NULL, "3:5 error*");
    check(SCRIPTS, "scene: s\nx = 1\n[a]\ny = 1", NULL, "3:1 error*nothing depends*");
}

static void test_abridged_scripts(void **state G_GNUC_UNUSED) {
    check(SCRIPTS, "response 3: A\n{\n… # cut\n...\nx = 1", "scene moot [3 \"A\" {set x 1}]",
          "1:1 warning*named \"Moot\"\n2:1 warning*never closed*\n3:1 warning*left out*\n4:1 "
          "warning*");
}

static void test_each_mistake_is_reported_once(void **state G_GNUC_UNUSED) {
    check(
        SCRIPTS,
        "scene: s\nart1, lft, [a]\nmayRepat\ntxt: Hello, there.\nif [a +] then {\nx = 1\n} else "
        "{\ny = \n}\n"
        "respnse 1: A\n{\nSceneContinus\n}\n[a b] response 2: B\n{\n}\n[a response 3: C\n"
        "Advise:\n[a] B. [1]\nscen: t\nart2, left\nwieght: 2\nresponse 1: A",
        NULL,
        "2:7 error*\"left\"?\n3:1 error*\"mayRepeat\"?\n4:1 error*\"text:\"?\n5:8 error*a value*\n"
        "8:5 error*a value*\n10:1 error*\"response\"?\n12:1 error*\"SceneContinues\"?\n"
        "14:4 error*\"]\"*\n17:4 error*\"]\"*\n18:1 error*\"Advice:\"?\n20:1 error*\"scene:\"?\n"
        "22:1 error*\"weight:\"?");
    check(STATEMENTS, "iff [a] then\n{\nx = 1\n}\nelse\n{\n}\ny = 1", "{set y 1}",
          "1:1 error*\"if\"?");
}

static void test_things_out_of_place(void **state G_GNUC_UNUSED) {
    check(SCRIPTS, "scene: s\nif [a] then {\nif [b] then {\n}\nscene: t",
          "scene s {if a {if b}}; scene t", "2:13 error*next script on line 5*");
    check(SCRIPTS, "scene: s\nresponse 1: A\n{\nresponse 2: B\n{\n}", NULL,
          "3:1 error*response on line 4*");
    check(SCRIPTS, "scene: s\nresponse 1: A\n{\n}\nx = 1\ny = 1", NULL,
          "5:1 error*outside the braces*");
    check(SCRIPTS, "scene: s\nresponse 1: A\nresponse 1: B", "scene s [1 \"A\"]",
          "3:1 error*on line 2*");
    check(SCRIPTS, "scene: s\nx = 1\n}\n@late\nelse y = 1", NULL,
          "3:1 error*closes no*\n4:1 error*a tag*");
    check(SCRIPTS, "scene: s\nAdvice:\nx = 1\ny = 1\nresponse 1: A", NULL,
          "3:1 error*advice*\n5:1 error*before the advice");
    check(SCRIPTS, "scene: two words\nscene:\nx = 1", "scene two",
          "1:12 error*one word*\n2:7 error*name*");
    check(STATEMENTS, "d6 = 1\nx == 1\nx = 1 y = 2\nNewChoices:", NULL,
          "1:1 error*a die*\n2:3 error*single =\n3:7 error*end of the line*\n4:1 error*no "
          "responses*");
    check(STATEMENTS, "test Combat vs d6", "", "1:18 error*a test looks like*");
}

static char *nested(const char *start, const char *open, const char *middle, const char *close,
                    int depth) {
    GString *text = g_string_new(start);
    for (int i = 0; i < depth; i++) g_string_append(text, open);
    g_string_append(text, middle);
    for (int i = 0; i < depth; i++) g_string_append(text, close);
    return g_string_free(text, FALSE);
}

static void check_limit(const char *start, const char *open, const char *middle, const char *close,
                        int most) {
    const int depths[] = {most, most + 1, 100 * most};
    for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
        g_autofree char *text = nested(start, open, middle, close, depths[i]);
        check(STATEMENTS, text, NULL, i ? "* error*more than * deep" : "");
    }
}

static void test_limits(void **state G_GNUC_UNUSED) {
    check_limit("", "if [a] then {\n", "x = 1\n", "}\n", LIMIT_NESTING);
    check_limit("", "[a] ", "x = 1", "", LIMIT_NESTING);
    check_limit("", "NewChoices:\nresponse A\n", "", "", LIMIT_NESTING);
    check_limit("x = ", "(", "1", ")", LIMIT_NESTING);
    check_limit("x = ", "F(", "1", ")", LIMIT_NESTING);
    check_limit("x = ", "NOT ", "1", "", LIMIT_NESTING);
    check_limit("text: ", "<d2:a/", "b", ">", LIMIT_NESTING);
    check_limit("x = 1", " + 1", "", "", LIMIT_EXPRESSION_DEPTH - 1);
    check_limit("x = a", ".b", "", "", LIMIT_EXPRESSION_DEPTH - 1);
    check_limit("if [a] then {}", " else if [a] then {}", "", "", LIMIT_EXPRESSION_DEPTH);
    check(EXPRESSION, "d1000000000", "die1000000000", "");
    check(EXPRESSION, "d1000000001", "", "1:1 error*sides");
    check(EXPRESSION, "d0", "", "1:1 error*sides");
}

/* Whatever is cut from a script, parsing ends and what it leaves can be walked. */
static void test_cut_scripts_give_whole_trees(void **state G_GNUC_UNUSED) {
    const char *whole = "scene: s\na1, left, [x ≥ 'y], mayRepeat\n@t\nweight: 2\nif [a] then { "
                        "text: <d2:<p.n>/<her/his>> } else {\n"
                        "x = F(“<y>”, -1)\n}\n[g] response 1: A {\nNewChoices:\nresponse "
                        "B\n[c]\nyes: trigger t 2\n}\n"
                        "response 2: C\ntest A(p) vs B d6, bonus: 1\nwin: foreach v in L v.x += "
                        "1\nAdvice:\n[a Priority] Go. [1]";
    for (const char *from = whole; *from; from = g_utf8_next_char(from)) {
        for (int cut = 0; cut < 2; cut++) {
            g_autofree char *text = g_strdup_printf("%.*s%s", (int)(from - whole), whole,
                                                    cut ? g_utf8_next_char(from) : "");
            check(SCRIPTS, text, NULL, NULL);
        }
    }
    check(SCRIPTS, whole, NULL, "");
}

static void test_published_excerpts(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/osl");
    const struct {
        const char *name;
        int responses, advice, warnings;
    } excerpts[] = {{"white_horse.osl", 3, 6, 0},
                    {"sale.osl", 5, 1, 2},
                    {"suitor.osl", 1, 0, 2},
                    {"lets_pretend.osl", 0, 2, 2},
                    {"tribe_name.osl", 1, 0, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(excerpts); i++) {
        g_autoptr(Sources) sources = sources_new();
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        g_autofree char *path = g_build_filename(folder, excerpts[i].name, NULL);
        assert_int_equal(textfile_read(sources, excerpts[i].name, path, diagnostics), 0);
        Arena *arena = arena_new();
        const Script *script = parse_scripts(sources, 0, arena, diagnostics);
        int responses = 0, advice = 0;
        for (const Response *each = script->responses; each; each = each->next) responses++;
        for (const Advice *each = script->advice; each; each = each->next) advice++;
        arena_free(arena);
        assert_int_equal(diagnostics->errors, 0);
        assert_int_equal(diagnostics->warnings, excerpts[i].warnings);
        assert_int_equal(responses, excerpts[i].responses);
        assert_int_equal(advice, excerpts[i].advice);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_operators),
        cmocka_unit_test(test_values),
        cmocka_unit_test(test_mistakes_in_expressions),
        cmocka_unit_test(test_places_and_sources),
        cmocka_unit_test(test_statements),
        cmocka_unit_test(test_branches),
        cmocka_unit_test(test_placeholders),
        cmocka_unit_test(test_what_is_no_placeholder_stays_text),
        cmocka_unit_test(test_under_the_header),
        cmocka_unit_test(test_responses),
        cmocka_unit_test(test_advice),
        cmocka_unit_test(test_a_mistyped_statement_is_not_advice),
        cmocka_unit_test(test_abridged_scripts),
        cmocka_unit_test(test_each_mistake_is_reported_once),
        cmocka_unit_test(test_things_out_of_place),
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_cut_scripts_give_whole_trees),
        cmocka_unit_test(test_published_excerpts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
