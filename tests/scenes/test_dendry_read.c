/* The reader of .dry files: the JavaScript that logic means, ids, text, and the messages for bad
 * input. */
#include "model/limits.h"
#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/read/game.h"
#include "tests/support/said.h"
#include "tests/support/support.h"

#include <string.h>

enum { MOST_FILES = 8 };

typedef struct {
    Ast ast;
    int32_t files[MOST_FILES];
    DryGame *game;
} Reading;

static void reading_free(Reading *reading) {
    arena_free(reading->ast.arena);
    sources_free(reading->ast.sources);
    diagnostics_free(reading->ast.diagnostics);
    g_free(reading);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

/* Names and texts in turn, after info.dry. */
static Reading *read_files(const char *const *files) {
    Reading *reading = g_new0(Reading, 1);
    Ast *ast = &reading->ast;
    *ast = (Ast){arena_new(), sources_new(), diagnostics_new(), .files = reading->files};
    sources_add(ast->sources, SOURCE_GAME, "info.dry", "info.dry", "title: Mill\nauthor: Us\n");
    for (ast->file_count = 1; *files; files += 2)
        reading->files[ast->file_count++] =
            sources_add(ast->sources, SOURCE_GAME, files[0], files[0], files[1]);
    reading->game = dry_read_game(ast);
    assert_true(!reading->game == (ast->diagnostics->errors > 0));
    return reading;
}

#define READ(...) read_files((const char *const[]){__VA_ARGS__, NULL})
#define READ_ROOT(...) READ("root.scene.dry", __VA_ARGS__)

static void assert_root_says(const char *text, const char *said) {
    g_autoptr(Reading) reading = READ_ROOT(text);
    assert_said(reading->ast.diagnostics, said);
}

/* ---- logic ---- */

/* In the JavaScript, $x stands for the quality x with its default of 0. */
static bool mark_quality(JsNode *node, void *arena) {
    if (node->kind != JS_NODE_QUALITY) return true;
    node->kind = JS_NODE_NAME;
    node->text = arena_printf(arena, "$%s", node->text);
    return true;
}

static void assert_means(const char *property, const char *javascript) {
    g_autoptr(Reading) reading = READ_ROOT(property);
    assert_non_null(reading->game);
    Ast *ast = &reading->ast;
    JsNode *body = reading->game->code->body;
    js_walk(body, mark_quality, ast->arena);
    g_autofree char *got = js_print(body);
    g_autofree char *wanted = js_print(
        js_parse(javascript, strlen(javascript), (Place){0, 1, 1}, ast->arena, ast->diagnostics));
    assert_string_equal(got, wanted);
}

static void conditions_mean_what_the_engine_makes_of_them(void **state G_GNUC_UNUSED) {
    assert_means("view-if: a and b or c", "return $a !== 0 && ($b !== 0 || $c !== 0)");
    assert_means("view-if: NOT a = 1", "return !($a === 1)");
    assert_means("view-if: (a + 1) * 2 == b % 3", "return ($a + 1) * 2 == $b % 3");
    assert_means("view-if: (a > 1) or (b)", "return $a > 1 || $b !== 0");
    assert_means("view-if: a - 1 - b >= .5", "return ($a - 1) - $b >= 0.5");
    assert_means("view-if: a = true", "return Q.a == true");
    assert_means("view-if: a != 'x\\ty'", "return Q.a != 'x\\ty'");
    assert_means("view-if: android", "return $android !== 0");
    assert_means("view-if: false", "return false");
    assert_means("view-if: FALSE", "return true");
    assert_means("view-if: f(a, b > 1) > 0", "return this.f($a, $b > 1) > 0");
}

static void actions_mean_what_the_engine_makes_of_them(void **state G_GNUC_UNUSED) {
    assert_means("on-arrival: a = b; c *= d + 1;", "Q.a = $b; Q.c = $c * ($d + 1)");
    assert_means("on-arrival: a = b = 2", "Q.a = $b === 2");
    assert_means("on-arrival: a = \"x; y\"; b = TRUE", "Q.a = 'x; y'; Q.b = true");
    assert_means("on-arrival: gold-=4", "Q['gold-'] = 4");
    assert_means("on-arrival: a = 1 if p if q", "if ($q !== 0) if ($p !== 0) Q.a = 1");
    assert_means("on-arrival: if p then a = 1 else if q then a = 2 else a = 3",
                 "if ($p !== 0) Q.a = 1; else if ($q !== 0) Q.a = 2; else Q.a = 3");
}

static void what_the_engine_drops_is_dropped_with_a_warning(void **state G_GNUC_UNUSED) {
    assert_means("on-arrival: a = 1 if p else a = 2 if q", "if ($p !== 0) Q.a = 1");
    assert_means("on-arrival: a = 1 if p else a = 2 if q else a = 3",
                 "if ($p !== 0) Q.a = 1; else Q.a = 2");
    assert_root_says("on-arrival: a = 1 if p else a = 2 if q", "1:24 warning: *drops the rest*");
    assert_means("go-to: root if p if q", "return $p !== 0");
    assert_root_says("go-to: root if p if q", "1:18 warning: *second \"if\"*");
}

static void bad_logic_is_refused_at_its_place(void **state G_GNUC_UNUSED) {
    assert_root_says("view-if: a -1", "1:12 error: * | a minus that touches a digit*");
    assert_root_says("view-if: a > -b", "1:14 error: * | only a number can be negative*");
    assert_root_says("view-if: a && b", "1:12 error: * | write \"and\"");
    assert_root_says("view-if: a and true", "1:16 error: * | true and false can stand only*");
    assert_root_says("view-if: (a > 1) + 1", "1:10 error: a condition cannot be used as a number*");
    assert_root_says("view-if: (a", "1:12 error: expected \")\" here");
    assert_root_says("view-if:", "1:9 error: expected a number or a quality here");
    assert_root_says("view-if: a and {! return 1 !}", "1:16 error: *cannot mix them");
    assert_root_says("on-arrival: a = 1\n  b = 2", "2:3 error: * | is a semicolon missing?");
    assert_root_says("on-arrival: if p then a = 1 if q", "1:29 error: *both starts and ends*");
    assert_root_says("on-arrival: if p then if q then a = 1 else a = 2", "1:39 error: *either*");
    assert_root_says("view-if: @root > 1", "1:10 error: *not counted | *count-visits-max*");
    assert_root_says("title: \xc3\xa9\xc3\xa9 [+ a = 1 +]", "1:16 error: *end of the arithmetic*");
}

static void nodes_keep_their_source_and_place(void **state G_GNUC_UNUSED) {
    g_autoptr(Reading) reading = READ_ROOT("on-arrival: a = 1;\n  b += c * 2 {! Q.d = 1 !} e = 1");
    const DryCode *code = reading->game->root->on_arrival;
    const JsNode *product = code->body->list->next->a->b->b;
    assert_int_equal(product->source_length, 5);
    assert_memory_equal(product->source, "c * 2", 5);
    assert_int_equal(product->place.line, 2);
    assert_int_equal(product->place.column, 8);
    assert_string_equal(code->source, "a = 1; b += c * 2");
    assert_true(code->is_logic && !code->next->is_logic && code->next->next->is_logic);
}

/* ---- files ---- */

static void properties_have_many_spellings(void **state G_GNUC_UNUSED) {
    g_autoptr(Reading) reading =
        READ_ROOT("maxVisits: 3\nNew Page : OK\nGAME_OVER: 0\n# a comment\nSetRoot: 2\n"
                  "tags: #a, b;c\n  a\n\nmax-choices: 2\n");
    const DryScene *root = reading->game->root;
    assert_said(reading->ast.diagnostics, "");
    assert_true(root->count_visits_max.value == 3 && root->new_page && root->set_root);
    assert_true(root->game_over.is_given && root->game_over.value == 0);
    assert_true(g_strv_equal(root->tags, (const char *const[]){"a", "b", "c", NULL}));
    assert_false(root->max_choices.is_given);
}

static void ids_are_found_from_the_inside_out(void **state G_GNUC_UNUSED) {
    g_autoptr(Reading) reading =
        READ("a.scene.dry", "\n@b\ngo-to: x; .x; ..x; .; ..; root; jumpScene\n@b.x\n@x\n",
             "deep/x.scene.dry", "", "root.scene.dry", "");
    g_autoptr(GString) ids = g_string_new(NULL);
    for (const DryTarget *to = dry_find_scene(reading->game, "a.b")->go_to; to; to = to->next)
        g_string_append_printf(ids, "%s ", to->kind == DRY_TO_JUMP ? "(jump)" : to->scene->id);
    for (int i = 0; i < reading->game->scene_count; i++)
        g_string_append_printf(ids, "/%s", reading->game->scenes[i]->id);
    assert_string_equal(ids->str, "a.b.x x a.x a.b a root (jump) /a.b/a.b.x/a.x/a/x/root");
}

static void append_spans(GString *out, const DrySpan *span) {
    for (; span; span = span->next) {
        if (span->words) g_string_append(out, span->words);
        if (span->insert)
            g_string_append_printf(out, "(%s%s)", span->insert->source,
                                   span->display ? span->display : "");
        if (!span->condition) continue;
        g_string_append_printf(out, "{%s:", span->condition->source);
        append_spans(out, span->if_it_holds);
        g_string_append_c(out, '}');
    }
}

static void text_loses_its_markup(void **state G_GNUC_UNUSED) {
    g_autoptr(Reading) reading = READ_ROOT(
        "\n= The *Mill*\n\nIt is <b>old</b>,//\n# not this\n[very] \\[old\\].\n---\n"
        "> You have [+ a : cardinal +]\n> [? if a > 1 : sacks[? if b : !?]?]{!<i>.</i>!}\n");
    g_autoptr(GString) out = g_string_new(NULL);
    for (const DryText *text = reading->game->root->text; text; text = text->next) {
        g_string_append_printf(out, "|%d ", text->place.line);
        append_spans(out, text->spans);
    }
    assert_string_equal(out->str, "|2 The Mill|4 It is old, very [old]."
                                  "|8 You have (acardinal) {a > 1:sacks{b:!}}.");
}

static void qualities_and_qdisplays_are_read(void **state G_GNUC_UNUSED) {
    g_autoptr(Reading) reading =
        READ_ROOT("", "gold.quality.dry", "name: Gold\ninitial: 2.5\nmax: 1e2\n", "job.quality.dry",
                  "name: Job\ninitial: 2nd mate\n", "heat.qdisplay.dry",
                  "\n(-5) *cold*\n# a comment\n(9 to -2.5) warm\n(10+)\n");
    const DryQuality *gold = reading->game->qualities;
    assert_true(gold->initial.value == 2.5 && gold->max.value == 100 && !gold->min.is_given);
    assert_string_equal(gold->next->other_initial->text, "2nd mate");
    const DryRange *cold = reading->game->displays->ranges, *warm = cold->next;
    assert_true(!cold->low.is_given && cold->high.value == 5);
    assert_string_equal(cold->words, "cold");
    assert_true(warm->low.value == -2.5 && warm->high.value == 9);
    assert_true(warm->next->low.value == 10 && !warm->next->words);
}

static void bad_files_are_refused_at_their_place(void **state G_GNUC_UNUSED) {
    assert_root_says("goto: root", "1:1 error: * | did you mean \"go-to\"?");
    assert_root_says("title: A\nTitle: B", "2:1 error: *given twice | it is also on line 1");
    assert_root_says("title: A\nThe mill turns.", "2:1 error: * | put a blank line before text*");
    assert_root_says("on-arrival: {! Q.a = 1;\n\n@b\n", "1:13 error: this {! is never closed*");
    assert_root_says("go-to: mil\n@mill\n", "1:8 error: there is no scene * | *\"mill\"?");
    assert_root_says("go-to: root;", "1:13 error: expected a scene's id here*");
    assert_root_says("max-visits: 0", "1:13 error: *1 or more");
    assert_root_says("new-page: sure", "1:11 error: *true or false");
    assert_root_says("order: 1.5", "1:8 warning: Dendry reads this as 1,*");
    assert_root_says("call: b\n@b\n", "1:7 warning: *crashes Dendry | *\"root.b\"?");
    assert_root_says("\n- @b\n@b\n", "2:3 error: neither this option nor*");
    assert_root_says("\n- #cards\n@b\ntags: card\n", "2:3 error: no scene has the tag* | *card*");
    assert_root_says("\n- #card\n@b\ntags: card\n", "3:1 error: \"root.b\" needs a title*");
    assert_root_says("\n- @root: A\n- @root: B\n", "3:3 error: *already one of these options");
    assert_root_says("\n- @root: A\n\nMore.\n", "4:1 error: only a new section*");
    assert_root_says("@a\n@a\n", "2:1 error: there is already a scene \"root.a\"*");
    assert_root_says("\nA [? if b : c\n\nd ?]", "2:3 error: this [? is not closed*");
    assert_root_says("\nA [+ b", "2:3 error: this [+ is never closed*");
    assert_root_says("\nA ] b", "2:3 error: this bracket closes nothing*");
}

static void assert_too_many(const char *start, const char *part, int times) {
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < times; i++) g_string_append(text, part);
    assert_root_says(text->str, "* error: *limit*");
}

static void limits_are_kept(void **state G_GNUC_UNUSED) {
    assert_too_many("view-if: a", " + a", LIMIT_DRY_TOKENS);
    assert_too_many("view-if: ", "(", LIMIT_NESTING + 1);
    assert_too_many("on-arrival: ", "if a then ", LIMIT_NESTING + 1);
    assert_too_many("\n", "[? if a : ", LIMIT_NESTING + 1);
    assert_too_many("@", "a", LIMIT_DRY_ID_BYTES + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conditions_mean_what_the_engine_makes_of_them),
        cmocka_unit_test(actions_mean_what_the_engine_makes_of_them),
        cmocka_unit_test(what_the_engine_drops_is_dropped_with_a_warning),
        cmocka_unit_test(bad_logic_is_refused_at_its_place),
        cmocka_unit_test(nodes_keep_their_source_and_place),
        cmocka_unit_test(properties_have_many_spellings),
        cmocka_unit_test(ids_are_found_from_the_inside_out),
        cmocka_unit_test(text_loses_its_markup),
        cmocka_unit_test(qualities_and_qdisplays_are_read),
        cmocka_unit_test(bad_files_are_refused_at_their_place),
        cmocka_unit_test(limits_are_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
