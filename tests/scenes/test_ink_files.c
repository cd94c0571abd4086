/* Finding a story's files, compiling them, and comparing versions. The compiler here is a script
 * that hands back a story that the test wrote. */
#include "model/limits.h"
#include "tests/support/repository.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#define FORD(before, wade, end)                                                                    \
    "'ford':[[" before                                                                             \
    "'^The ford is high.','\\n','ev','str','^Pay','/str','/ev',{'*':'.^.c-0','flg':20},"           \
    "'ev','str','^" wade "','/str','/ev',{'*':'.^.c-1','flg':20},"                                 \
    "{'c-0':['\\n',{'->':'mill'},{'#f':5}],'c-1':['\\n'," end ",{'#f':5}]}],null]"
#define MILL "'mill':['^The mill is still.','\\n','end',null]"
#define STORY(knots) "{'inkVersion':21,'root':[[{'->':'ford'},null],'done',{" knots "}]}"

#define PLAIN STORY(FORD("", "Wade", "'end'") "," MILL)
#define CHANGED STORY(FORD("", "Wade", "{'->':'mill'}") "," MILL)

#define MAIN                                                                                       \
    "INCLUDE Parts\\mill.ink // its end\r\n-> ford\r\n/* == old\r\n*/\r\n== ford\r\n"              \
    "The ford is high.\r\n* [Pay]\r\n-> mill\r\n* [Wade]\r\n-> END\r\n"

/* The JSON is given with ' for ". */
static void write_story(Scratch *scratch, const char *name, const char *json) {
    g_autofree char *text = g_strdelimit(g_strconcat("\xEF\xBB\xBF", json, NULL), "'", '"');
    scratch_write(scratch, name, text);
}

static Scratch *with_source(void) {
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "ferry/source/main.ink", MAIN);
    scratch_write(scratch, "ferry/source/parts/mill.ink", "== mill\nThe mill is still.\n-> END\n");
    return scratch;
}

static void install_compiler(Scratch *scratch, const char *name, const char *commands) {
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\nHERE='%s'\n%s\n", scratch->path, commands);
    assert_int_equal(g_chmod(scratch_write(scratch, name, script), 0700), 0);
}

static Ran *with_compiler(Scratch *scratch, const char *arguments) {
    g_autofree char *path = g_strdup_printf("PATH=%s/bin:%s", scratch->path, g_getenv("PATH"));
    return sagasim_with((Launch){scratch, .variable = path}, "%s", arguments);
}

static Ran *without_compiler(Scratch *scratch, const char *arguments) {
    return sagasim_with((Launch){scratch, .variable = "PATH=/nowhere"}, "%s", arguments);
}

static void a_compiled_story_is_played_with_its_sources_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_source();
    write_story(scratch, "ferry/story.json", PLAIN);
    scratch_write(scratch, "ferry/package.json", "{\"name\": \"ferry\"}");
    scratch_write(scratch, "ferry/story.json.meta", "fileFormatVersion: 2\nguid: 12\n");
    static const char *const RUNS[] = {"run ferry --json", "run ferry/story.json --json"};
    for (size_t i = 0; i < G_N_ELEMENTS(RUNS); i++) {
        g_autoptr(Ran) ran = without_compiler(scratch, RUNS[i]);
        assert_claim(ran, "name = \"ferry\"");
        assert_claim(ran, "scenes[mill].p_seen ~ 1/2");
        assert_claim(ran, "scenes[mill].file has mill.ink");
        assert_claim(ran, "scenes[ford].line = 5");
        assert_claim(ran, "responses[Wade].line = 9");
        assert_lacks(ran->err, "warning");
    }
}

static void source_wins_over_a_newer_export(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_source();
    write_story(scratch, "ferry/story.json", CHANGED);
    assert_int_equal(
        g_utime(scratch_path(scratch, "ferry/source/main.ink"), &(struct utimbuf){9, 9}), 0);
    g_autoptr(Ran) refused = without_compiler(scratch, "run ferry");
    assert_refused(refused, 2, "story.json does not match this source");
    g_autoptr(Ran) named = without_compiler(scratch, "run ferry/story.json --json");
    assert_claim(named, "scenes[mill].p_seen = 1");
    assert_contains(named->err, "warning: this differs from story.json");
    write_story(scratch, "made", PLAIN);
    install_compiler(scratch, "bin/inklecate", "cp \"$HERE/made\" \"$2\"");
    g_autoptr(Ran) ran = with_compiler(scratch, "run ferry --json");
    assert_claim(ran, "scenes[mill].p_seen ~ 1/2");
}

typedef struct {
    const char *old, *new;
    int status;
} Edit;

/* Checks the export in the folder "toll" against each edit of its source. */
static void try_edits(Scratch *scratch, const char *original, const Edit *edits, size_t count) {
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        g_autoptr(GString) source = g_string_new(original);
        assert_int_equal(g_string_replace(source, edit->old, edit->new, 1), 1);
        scratch_write(scratch, "toll/toll.ink", source->str);
        g_autoptr(Ran) ran = without_compiler(scratch, "check toll");
        assert_status(ran, edit->status);
        if (edit->status) assert_contains(ran->err, "does not match");
    }
}

static void any_edit_outdates_an_export(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "toll/toll.json",
                "{'inkVersion':21,'root':[['ev','str','^Pay','/str',{'VAR?':'purse'},1,'-',2,'>',"
                "'/ev',{'*':'.^.c-0','flg':21},{'c-0':['^Paid.','end',{'#f':5}]}],'done',"
                "{'global decl':['ev',5,{'VAR=':'purse'},'/ev','end',null]}]}");
    static const char SOURCE[] = "CONST FEE = 2\nVAR purse = 5\n* {purse - 1 > FEE} [Pay]\n"
                                 "Paid. -> END\n";
    static const Edit EDITS[] = {{"Paid.", "  Paid. /* at last */", 0},
                                 {"purse - 1", "(purse-1)", 0},
                                 {"= 5", "= 4", 2},
                                 {"= 5", "= 5.0", 2},
                                 {"= 2", "= 3", 2},
                                 {"> FEE", ">= FEE", 2},
                                 {"purse - 1", "1 - purse", 2},
                                 {"*", "+", 2},
                                 {"END", "DONE", 2},
                                 {"Paid.", "Paid!", 2},
                                 {"Paid.", "- Paid.", 2},
                                 {"CONST", "VAR", 2}};
    try_edits(scratch, SOURCE, EDITS, G_N_ELEMENTS(EDITS));
}

static void strings_and_floats_are_matched_exactly(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "toll/toll.json",
                "{'inkVersion':21,'root':[['ev','str','^Pay up ','ev','str','^c d','/str','out',"
                "'/ev','/str',{'VAR?':'name'},'str','^a ','/str','str','^b','/str','+','==','/ev',"
                "{'*':'.^.c-0','flg':21},{'c-0':['^All paid.','end',{'#f':5}]}],'done',"
                "{'global decl':['ev','str','^a b','/str',{'VAR=':'name'},1.0000001,"
                "{'VAR=':'rate'},'/ev','end',null]}]}");
    static const char SOURCE[] = "VAR name = \"a b\"\nVAR rate = 1.0000001\n"
                                 "* {name == \"a \" + \"b\"} [Pay up {\"c d\"}]\n"
                                 "All paid. -> END\n";
    static const Edit EDITS[] = {{"Pay up", "Pay  up", 0},
                                 {"All paid", "All  paid", 0},
                                 {"1.0000001", "1.00000012", 0},
                                 {"1.0000001", "1.0000002", 2},
                                 {"a b", "ab", 2},
                                 {"a b", "a  b", 2},
                                 {"a b", "a\tb", 2},
                                 {"a b", " a b", 2},
                                 {"c d", "cd", 2},
                                 {"\"a \"", "\"a\"", 2},
                                 {"a \" + \"b", "a\" + \" b", 2}};
    try_edits(scratch, SOURCE, EDITS, G_N_ELEMENTS(EDITS));
}

static void either_compilers_space_after_a_sequence_mark_matches(void **state G_GNUC_UNUSED) {
#define CYCLE(first)                                                                               \
    "{'inkVersion':21,'root':[['ev','str',['ev','visit',2,'%','/ev','ev','du',0,'==','/ev',"       \
    "{'->':'.^.s0','c':true},'ev','du',1,'==','/ev',{'->':'.^.s1','c':true},'nop',"                \
    "{'s0':['pop','^" first "',{'->':'0.2.17'},null],'s1':['pop','^ f',{'->':'0.2.17'},null],"     \
    "'#f':5}],'/str','out','/ev','end',null],'done',null]}"
    static const char SOURCE[] = "{\"{& e| f}\"} -> END\n";
    static const Edit EDITS[] = {{"END", "END ", 0}, {"| f", "|f", 2}};
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "toll/toll.json", CYCLE("e"));
    try_edits(scratch, SOURCE, EDITS, G_N_ELEMENTS(EDITS));
    write_story(scratch, "toll/toll.json", CYCLE(" e"));
    try_edits(scratch, SOURCE, EDITS, G_N_ELEMENTS(EDITS));
}

static void names_are_matched_by_what_they_mean(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "toll/toll.json",
                "{'inkVersion':21,'root':[[{'->':'a.door'},null],'done',{'a':[{'->':'a.door'},"
                "{'door':['ev',{'CNT?':'b.door'},'out',{'VAR?':'z'},'out',false,'out','/"
                "ev',{'->':'.^'},null]}],"
                "'b':[{'->':'b.door'},{'door':['end',{'#f':1}]}],'global decl':['ev',"
                "{'list':{},'origins':['A']},{'VAR=':'A'},{'list':{'B.x':1}},{'VAR=':'B'},"
                "{'VAR?':'A.x'},{'VAR=':'v'},'/ev','end',null]}],"
                "'listDefs':{'A':{'x':1},'B':{'x':1,'z':2}}}");
    static const char SOURCE[] =
        "LIST A = x\nLIST B = (x), z\nVAR v = A.x\n-> a.door\n== a\n= door\n"
        "{b.door}{z}{not not false} -> door\n== b\n= door\n-> END\n";
    static const Edit EDITS[] = {{"-> door", "-> a.door", 0},
                                 {"{z}", "{B.z}", 0},
                                 {"not not false", "not (1)", 0},
                                 {"not not false", "not false", 2},
                                 {"-> a.door", "-> b.door", 2},
                                 {"-> door", "-> b.door", 2},
                                 {"{b.door}", "{a.door}", 2},
                                 {"{b.door}", "{door}", 2},
                                 {"A.x", "B.x", 2}};
    try_edits(scratch, SOURCE, EDITS, G_N_ELEMENTS(EDITS));
}

static void true_is_not_1_unless_the_compiler_wrote_it_so(void **state G_GNUC_UNUSED) {
#define TRUTHS(version, yes, no)                                                                   \
    "{'inkVersion':" version ",'root':[['ev',{'VAR?':'paid'},'out',1,'out'," no ",'out'," no       \
    ",'out','/ev','end',null],'done',{'global decl':['ev'," yes ",{'VAR=':'paid'},'/ev','end',"    \
    "null]}]}"
    static const char SOURCE[] = "CONST FREE = false\nVAR paid = true\n"
                                 "{paid}{1}{FREE}{not 2} -> END\n";
    static const Edit EDITS[] = {
        {"not 2", "false", 0}, {"not 2", "not true", 0}, {"= true", "= 1", 2}, {"{1}", "{true}", 2},
        {"{1}", "{not 0}", 2}, {"= false", "= 0", 2},    {"not 2", "0", 2}};
    static const Edit OLD_EDITS[] = {
        {"not 2", "false", 0}, {"= true", "= 1", 0}, {"= true", "= false", 2}};
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "toll/toll.json", TRUTHS("21", "true", "false"));
    try_edits(scratch, SOURCE, EDITS, G_N_ELEMENTS(EDITS));
    write_story(scratch, "toll/toll.json", TRUTHS("20", "1", "0"));
    try_edits(scratch, SOURCE, &(Edit){"not 2", "false", 2}, 1);
    write_story(scratch, "toll/toll.json", TRUTHS("19", "1", "0"));
    try_edits(scratch, SOURCE, OLD_EDITS, G_N_ELEMENTS(OLD_EDITS));
}

static void an_engines_project_plays_its_main_story(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_source();
    write_story(scratch, "ferry/source/main.json", PLAIN);
    write_story(scratch, "ferry/source/parts/mill.json", STORY(MILL));
    write_story(scratch, "ferry/Assets/Ink/Demos/Basic/story.json", CHANGED);
    scratch_write(scratch, "ferry/addons/ink/hello.ink", "Hello.");
    scratch_write(scratch, "ferry/examples/first.ink", "Hello.");
    scratch_write(scratch, "ferry/source/draft.ink", "== later\nSoon.\n");
    g_autoptr(Ran) ran = without_compiler(scratch, "run ferry --json");
    assert_claim(ran, "scenes[mill].p_seen ~ 1/2");
    assert_contains(ran->err, "the story played is ferry/source/main.json");
    g_autoptr(Ran) shown = sagasim(scratch, "show ferry.h5");
    assert_contains(shown->out, "Story: source/main.json");
    assert_contains(ran->err, "\"examples/first.ink\" is not played");
    assert_contains(ran->err, "\"source/draft.ink\" is not played");
    write_story(scratch, "ferry/other/tale.json", "{'inkVersion':21,'root':[['end',null],null]}");
    g_autoptr(Ran) rivals = without_compiler(scratch, "run ferry");
    assert_refused(rivals, 2, "both \"source/main.ink\" and \"other/tale.json\"");
}

static void an_export_for_the_web_plays(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "site/Ferry.js", "var storyContent = \xEF\xBB\xBF" PLAIN ";\r\n");
    scratch_write(scratch, "site/main.js", "(function(storyContent) {})(storyContent);");
    g_autoptr(Ran) ran = sagasim(scratch, "run site -o site.h5 --json");
    assert_claim(ran, "scenes[mill].p_seen ~ 1/2");
    g_autoptr(Ran) replay = sagasim(scratch, "replay site.h5 --scene mill");
    assert_contains(replay->out, "The mill is still.");
    g_autoptr(Ran) player = sagasim(scratch, "run site/main.js");
    assert_refused(player, 2, "holds no ink story");
}

static void only_scripts_are_read_outside_the_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "diary.txt", "text: Private.");
    scratch_write(scratch, "ferry/main.ink", "INCLUDE ../diary.txt\n");
    scratch_write(scratch, "weir/game.yaml", "calendar: {turns: 1}");
    assert_int_equal(symlink("../diary.txt", scratch_path(scratch, "weir/a.osl")), 0);
    static const char *const RUNS[] = {"run ferry", "run weir", "run weir/a.osl"};
    for (size_t i = 0; i < G_N_ELEMENTS(RUNS); i++) {
        g_autoptr(Ran) ran = without_compiler(scratch, RUNS[i]);
        assert_refused(ran, 2, "outside the game");
        assert_lacks(ran->err, "Private");
    }
}

static void the_manifest_picks_among_stories(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "ferry/a.json", PLAIN);
    write_story(scratch, "ferry/b.json", CHANGED);
    g_autoptr(Ran) both = sagasim(scratch, "run ferry");
    assert_refused(both, 2, "both \"a.json\" and \"b.json\"");
    scratch_write(scratch, "ferry/game.yaml", "ink: {story: c.json}");
    g_autoptr(Ran) neither = sagasim(scratch, "run ferry");
    assert_refused(neither, 2, "game.yaml:1:14: error: the game's folder has no ink story");
    scratch_write(scratch, "ferry/game.yaml", "ink: {story: ./B.json}");
    g_autoptr(Ran) one = sagasim(scratch, "run ferry --json");
    assert_claim(one, "scenes[mill].p_seen = 1");
    g_autoptr(Ran) set = sagasim(scratch, "run ferry --set ink.story=a.json");
    assert_refused(set, 2, "only game.yaml");
}

static void games_are_named_sensibly(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "a/Ferry.ink.json", PLAIN);
    write_story(scratch, "b/story.json",
                "{'inkVersion':20,'root':[[{'#':'author: Ida'},{'#':'title: The "
                "Ford'},'done',null],null]}");
    scratch_write(scratch, "weir/game.yaml", "calendar: {turns: 1}");
    scratch_write(scratch, "weir/two.osl", "text: Water.");
    scratch_write(scratch, "weir/one.osl", "text: Reeds.");
    static const char *const NAMES[][2] = {{"a", "Ferry"}, {"b", "The Ford"}, {"weir", "weir"}};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "run %s -n 1 --json", NAMES[i][0]);
        assert_claim(ran, "name = \"%s\"", NAMES[i][1]);
    }
}

static void source_is_compiled_once(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_source();
    g_autoptr(Ran) none = without_compiler(scratch, "run ferry");
    assert_refused(none, 2, "npm install -g inkjs");
    write_story(scratch, "made", PLAIN);
    install_compiler(
        scratch, "bin/inklecate",
        "read -r word file rest < \"$3\"; grep -q still \"$file\" && cp \"$HERE/made\" \"$2\"");
    g_autoptr(Ran) ran = with_compiler(scratch, "run ferry/source/main.ink -o ferry.h5 --json");
    assert_claim(ran, "responses[Wade].line = 9");
    assert_string_equal(scratch_list(scratch, "ferry/source"), "main.ink parts");
    g_autoptr(Ran) replay = without_compiler(scratch, "replay ferry.h5 --scene mill");
    assert_contains(replay->out, "The mill is still.");
    assert_contains(replay->out, "ferry");
}

static void the_compilers_errors_are_passed_on(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_source();
    install_compiler(
        scratch, "bin/inklecate",
        "read -r word file rest < \"$3\"; echo \"ERROR: '$file' line 2: Not as in $3\"; exit 1");
    g_autoptr(Ran) wrong = with_compiler(scratch, "run ferry");
    assert_refused(wrong, 2, "ferry/source/parts/mill.ink:2:1: error: Not as in source/main.ink");
    install_compiler(scratch, "bin/inklecate", "echo No runtime >&2; exit 3");
    g_autoptr(Ran) broken = with_compiler(scratch, "run ferry");
    assert_refused(broken, 2, "No runtime");
    scratch_write(scratch, "lone.ink", "\nINCLUDE gone.ink\n");
    g_autoptr(Ran) missing = with_compiler(scratch, "run lone.ink");
    assert_refused(missing, 2, "lone.ink:2:9: error: cannot find the file \"gone.ink\"");
}

static void files_are_limited(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    for (int i = 0; i < LIMIT_INK_FILES; i++) {
        g_autofree char *name = g_strdup_printf("%s/%d.ink", scratch->path, i);
        g_autofree char *text = g_strdup_printf("INCLUDE %d.ink", (i + 1) % LIMIT_INK_FILES);
        assert_true(g_file_set_contents_full(name, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
    g_autoptr(Ran) within = without_compiler(scratch, "run 0.ink");
    assert_refused(within, 2, "needs a compiler");
    scratch_write(scratch, "more.ink", "INCLUDE 0.ink");
    g_autoptr(Ran) past = without_compiler(scratch, "run more.ink");
    assert_refused(past, 2, "more than the limit");
}

static void unreachable_knots_are_reported(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(
        scratch, "story.json",
        STORY(
            "'ford':[{'->':'inn.bar'},null],'inn':['end',{'bar':['end',null],'loft':['end',null]}],"
            "'lost':[{'->':'mill'},{'far':['end',null]}]," MILL));
    g_autoptr(Ran) ran = sagasim(scratch, "check story.json --json");
    assert_claim(ran, "warnings.length = 3");
    assert_contains(ran->out, "stitch \\\"inn.loft\\\": nothing diverts");
    assert_contains(ran->out, "knot \\\"lost\\\": nothing diverts");
    assert_contains(ran->out, "knot \\\"mill\\\": nothing that is played");
    g_autoptr(Ran) started = sagasim(scratch, "check story.json --start lost --json");
    assert_lacks(started->out, "mill");
}

static void only_real_edits_are_changes(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_story(scratch, "old.json", PLAIN);
    write_story(scratch, "edited.json", STORY(MILL "," FORD("'^Rain.','\\n',", "Swim", "'end'")));
    write_story(scratch, "changed.json", CHANGED);
    g_autoptr(Ran) same = sagasim(scratch, "compare old.json edited.json --json");
    assert_claim(same, "changes.length = 0");
    g_autoptr(Ran) old = sagasim(scratch, "run old.json -n 1 --json");
    g_autoptr(Ran) edited = sagasim(scratch, "run edited.json -n 1 --json");
    assert_string_equal(answer_string(old, "responses[Pay].id"),
                        answer_string(edited, "responses[Pay].id"));
    g_autoptr(Ran) other = sagasim(scratch, "compare old.json changed.json");
    assert_status(other, 1);
    assert_contains(other->out, "mill");
}

static void revisions_are_compiled_too(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_source();
    write_story(scratch, "plain", PLAIN);
    write_story(scratch, "changed", CHANGED);
    install_compiler(scratch, "bin/inklecate",
                     "if grep -q edited \"$3\"; then cp \"$HERE/changed\" \"$2\"; else cp "
                     "\"$HERE/plain\" \"$2\"; fi");
    scratch_commit(scratch);
    g_autoptr(Ran) same = with_compiler(scratch, "compare --git HEAD ferry/source/main.ink");
    assert_status(same, 0);
    scratch_write(scratch, "ferry/source/main.ink", MAIN "// edited\n");
    g_autoptr(Ran) other = with_compiler(scratch, "compare --git HEAD ferry");
    assert_status(other, 1);
    assert_contains(other->out, "mill");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compiled_story_is_played_with_its_sources_lines),
        cmocka_unit_test(source_wins_over_a_newer_export),
        cmocka_unit_test(any_edit_outdates_an_export),
        cmocka_unit_test(strings_and_floats_are_matched_exactly),
        cmocka_unit_test(either_compilers_space_after_a_sequence_mark_matches),
        cmocka_unit_test(names_are_matched_by_what_they_mean),
        cmocka_unit_test(true_is_not_1_unless_the_compiler_wrote_it_so),
        cmocka_unit_test(an_engines_project_plays_its_main_story),
        cmocka_unit_test(an_export_for_the_web_plays),
        cmocka_unit_test(only_scripts_are_read_outside_the_game),
        cmocka_unit_test(the_manifest_picks_among_stories),
        cmocka_unit_test(games_are_named_sensibly),
        cmocka_unit_test(source_is_compiled_once),
        cmocka_unit_test(the_compilers_errors_are_passed_on),
        cmocka_unit_test(files_are_limited),
        cmocka_unit_test(unreachable_knots_are_reported),
        cmocka_unit_test(only_real_edits_are_changes),
        cmocka_unit_test(revisions_are_compiled_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
