/* The Yarn reader: the shape that it gives a script, its messages, and which files it takes. */
#include "model/limits.h"
#include "scenes/files/find_files.h"
#include "scenes/languages/yarn/read/project.h"
#include "tests/support/support.h"

#include <string.h>

static void outline_expr(GString *out, const YarnExpr *expr) {
    static const char *const SIGNS[] = {"neg", "not", "*",  "/",  "%",  "+",   "-",  "<",
                                        "<=",  ">",   ">=", "==", "!=", "and", "or", "xor"};
    if (!expr->left) {
        g_string_append_len(out, expr->source, expr->source_length);
        return;
    }
    g_string_append_printf(out, "(%s ", SIGNS[expr->kind - YARN_EXPR_NEGATE]);
    outline_expr(out, expr->left);
    if (expr->right) outline_expr(g_string_append_c(out, ' '), expr->right);
    g_string_append_c(out, ')');
}

static void outline_line(GString *out, const YarnLine *line) {
    for (const YarnPiece *piece = line->pieces; piece; piece = piece->next)
        if (piece->words)
            g_string_append(out, piece->words);
        else
            outline_expr(out, piece->value);
    if (line->condition) g_string_append(out, line->condition->is_once ? "?once" : "?");
    if (line->condition && line->condition->test) outline_expr(out, line->condition->test);
    if (line->id) g_string_append_printf(out, "@%s", line->id);
    for (const char **tag = line->tags; tag && *tag; tag++)
        g_string_append_printf(out, "#%s", *tag);
}

/* Statements are parted by ";". Branches stand between [ and ], and their bodies after ":". */
static void outline(GString *out, const YarnStatement *statement) {
    static const char *const KINDS[] = {"",      "do ",     "menu",   "group", "if",    "set ",
                                        "jump ", "detour ", "return", "stop",  "call ", "declare"};
    for (; statement; statement = statement->next) {
        outline_line(g_string_append(out, KINDS[statement->kind]), &statement->line);
        if (statement->value) outline_expr(out, statement->value);
        for (const YarnBranch *branch = statement->branches; branch; branch = branch->next) {
            outline_line(g_string_append_c(out, '['), &branch->line);
            if (branch->body) outline(g_string_append_c(out, ':'), branch->body);
            g_string_append_c(out, ']');
        }
        if (statement->next) g_string_append_c(out, ';');
    }
}

static void append_messages(GString *out, const Diagnostics *diagnostics) {
    for (guint i = 0; i < diagnostics->list->len; i++) {
        const Diagnostic *said = &g_array_index(diagnostics->list, Diagnostic, i);
        g_string_append_printf(out, "\n%s %d:%d %s", said->is_error ? "error" : "warning",
                               said->place.line, said->place.column, said->message);
    }
}

/* The outline of the first node, and then a line for each message. */
static char *read_file(const char *project_file, const char *script) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    const int32_t files[] = {0, 1};
    sources_add(sources, SOURCE_GAME, "a.yarn", "a.yarn", script);
    if (project_file)
        sources_add(sources, SOURCE_GAME, "a.yarnproject", "a.yarnproject", project_file);
    Ast ast = {arena_new(), sources, diagnostics, .files = files,
               .file_count = sources_count(sources)};
    const YarnProject *project = yarn_read_project(&ast);
    GString *out = g_string_new(NULL);
    if (project) outline(out, project->nodes->body);
    append_messages(out, diagnostics);
    arena_free(ast.arena);
    return g_string_free(out, FALSE);
}

/* The body starts on line 3. */
static char *read_body(const char *body) {
    g_autofree char *script = g_strconcat("title: Start\n---\n", body, "\n===\n", NULL);
    return read_file(NULL, script);
}

static void sound_bodies_have_their_shape(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"  Ada:  hello  // aside", "Ada:  hello"},
        {"a \\# \\{ \\\\ \\[b\\] \\: \\/\\/ < /", "a # { \\ \\[b\\] \\: // < /"},
        {"x{$a}y <<once if $b>> #line:k #sad#low // c", "x$ay?once$b@k#sad#low"},
        {"<<wait 1>> then <<if $a>>", "do wait 1;then?$a"},
        {"<< walk #3 // {$a}>><<stop>>", "do walk #3 // $a;stop"},
        {"<<settle down>>\n<<iffy>>\n<<Jump high now>>", "do settle down;do iffy;do Jump high now"},
        {"<<set $a to 5-3>>\n<<set $a *= 1 + 2>>", "set (- 5 3);set (* $a (+ 1 2))"},
        {"{1 + 2 * -$a lte 4 is not $b}", "(== (<= (+ 1 (* 2 (neg $a))) 4) (not $b))"},
        {"{$a and $b or $c} {8 / 4 / 2}", "(or (and $a $b) $c) (/ (/ 8 4) 2)"},
        {"{f(1, \"a\\\"}\") == .B ^ E.A}", "(xor (== f(1, \"a\\\"}\") .B) E.A)"},
        {"<<jump 2nd.Act>>\n<<detour {$a}>>\n<<return>>", "jump 2nd.Act;detour $a;return"},
        {"<<if $a>1>>\nx\n<<elseif $b>>\n<<else>>\ny\n<<endif>>", "if[?(> $a 1):x][?$b][:y]"},
        {"<<once>>\nx\n<<else>>\ny\n<<endonce>>", "if[?once:x][:y]"},
        {"-> a\n    x\n  y\n-> b", "menu[a:x];y;menu[b]"},
        {"-> a\n\tx\n        y\n  -> b", "menu[a:x;y][b]"},
        {"-> a\n    x\n    \n    y\n-> b", "menu[a:x;y][b]"},
        {"-> a\n    x\n// c\n\n-> b", "menu[a:x][b]"},
        {"-> a\n  -> b\n    x\n  \n  -> c\n-> d", "menu[a:menu[b:x][c]][d]"},
        {"-> a\n<<if $b>>\n-> b\n<<endif>>", "menu[a];if[?$b:menu[b]]"},
        {"=> a\n  x\n=> b\n\n=> c\n-> d", "group[a:x][b];group[c];menu[d]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *got = read_body(CASES[i][0]);
        assert_string_equal(got, CASES[i][1]);
    }
}

static void quirks_are_followed_with_a_warning(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"-> a\n\n-> b", "menu[a];menu[b]\nwarning 5:1 this option starts a second menu"},
        {"-> a\n  x\n\n-> b", "menu[a:x];menu[b]\nwarning 6:1 this option starts a second menu"},
        {"-> a\n  -> b\n    x\n\n  -> c\n-> d",
         "menu[a:menu[b:x]];menu[c][d]\nwarning 7:3 this is not part of the option on line 3"},
        {"-> a\n  x\n// c\n  y", "menu[a:x];y\nwarning 6:3 this is not part of the option"},
        {"{$a or $b and $c}", "(and (or $a $b) $c)\nwarning 3:11 Yarn reads `a or b and c`"},
        {"<<if($a)>>", "do if($a)\nwarning 3:1 Yarn takes this for a command"},
        {"<<SET $a = 3>>", "do SET $a = 3\nwarning 3:1 Yarn takes this for a command"},
        {"<<stop >>", "do stop \nwarning 3:1 this is a command for the game"},
        {"[[Go|Road]]", "[[Go|Road]]\nwarning 3:1 this is a link of Yarn 1"},
        {"See http://a.b", "See http:\nwarning 3:10 // starts a comment"},
        {"// nothing", "\nwarning 1:1 Yarn Spinner drops a node that is empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *got = read_body(CASES[i][0]);
        assert_contains(got, CASES[i][1]);
    }
}

static void mistakes_have_their_place(void **state G_GNUC_UNUSED) {
    static const char *const BODIES[][2] = {
        {"Wé are #1 fans", "error 3:11 # starts a tag"},
        {"a \\n", "error 3:3 a backslash"},
        {"a <<wait>>", "error 3:5 only <<if>> or <<once>>"},
        {"<<wait>> #tag", "error 3:10 a tag must follow"},
        {"<<say a > b>>", "error 3:9 a command ends with >>"},
        {"<<wait", "error 3:7 the line ends before its >>"},
        {"{.5}", "error 3:3 a number needs a digit"},
        {"{\"a}", "error 3:2 this string has no closing quote"},
        {"<<if $a>>\n<<else if $b>>\n<<endif>>", "error 4:10 write `elseif`"},
        {"-> a\n  <<if $a>>\n\n  <<endif>>", "error 4:3 this <<if>> has no <<endif>>"},
        {"<<if $a>>\n-> a\n  <<endif>>", "error 5:3 this <<endif>> has no <<if>>"},
        {"-> a\n  \n-> b", "error 4:3 this line starts the body"},
        {"a #line:k\nb #line:k", "error 4:1 two lines have the id"},
        {"a #line:k\nb #shadow:k", "error 4:1 a shadow line must have the same text"},
    };
    static const char *const FILES[][2] = {
        {"title: A\n---\nx\n", "error 1:1 this node has no ==="},
        {"tags: a\n---\nx\n===\n", "error 1:1 this node has no `title:`"},
        {"title: A b\n---\nx\n===\n", "error 1:10 a title is one word"},
        {"title: A\n---\n-> x\n  y\n  ===\n", "error 5:3 this === is indented"},
        {"title: A\nwhen: once\n---\nx\n===\ntitle: A\n---\ny\n===", "error 6:1 two nodes are"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BODIES); i++) {
        g_autofree char *got = read_body(BODIES[i][0]);
        assert_contains(got, BODIES[i][1]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *got = read_file(NULL, FILES[i][0]);
        assert_contains(got, FILES[i][1]);
    }
}

static void input_past_a_limit_is_refused(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {"{", "(", "nested at most"},
        {"{", "!", "operators and arguments"},
        {"{1", "+1", "operators and arguments"},
        {"", "{1}", "insert at most"},
        {"", "<<once>>", "nested at most"},
        {"<<if $a>>", "<<elseif $a>>", "parts"},
        {"", "-> a\n", "items"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) body = g_string_new(CASES[i][0]);
        for (int n = 0; n < 10 * LIMIT_OFFERS; n++) g_string_append(body, CASES[i][1]);
        g_autofree char *got = read_body(body->str);
        assert_contains(got, CASES[i][2]);
    }
}

static void write_node(Scratch *scratch, const char *name) {
    g_autofree char *title = g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z, '_');
    g_autofree char *text = g_strdup_printf("title: %s\n---\nHello.\n===\n", title);
    scratch_write(scratch, name, text);
}

/* The names of the files that are read, and then a line for each message and note. */
static const char *found(Scratch *scratch, const char *name) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(scratch_path(scratch, name), diagnostics);
    GString *out = g_string_new(NULL);
    for (int32_t file = 0; file < sources_count(sources); file++)
        g_string_append_printf(out, "%s%s", file ? " " : "", sources_at(sources, file)->name);
    append_messages(out, diagnostics);
    for (guint i = 0; i < diagnostics->notes->len; i++)
        g_string_append_printf(out, "\n%s", (char *)diagnostics->notes->pdata[i]);
    g_ptr_array_add(scratch->strings, out->str);
    return g_string_free(out, FALSE);
}

static void globs_choose_the_scripts(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/p/M.yarnproject",
                  "\xEF\xBB\xBF{ // ours\r\n\"ProjectFileVersion\": 3, /* \" */\r\n"
                  "\"sourceFiles\": [\"**/*.YARN\", \"./a.yarn\", \"..\\\\far/*.yarn\",],\r\n"
                  "\"excludeFiles\": [\"old*/*\"],}");
    static const char *const NAMES[] = {"g/p/a.yarn", "g/p/x/y/b.yarn", "g/p/Old 1/x/c.yarn",
                                        "g/far/d.yarn", "g/far/too/e.yarn"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) write_node(scratch, NAMES[i]);
    assert_string_equal(
        found(scratch, "g"),
        "p/M.yarnproject far/d.yarn p/a.yarn p/x/y/b.yarn\n"
        "warning 0:0 \"p/M.yarnproject\" does not include \"far/too/e.yarn\", which will not be "
        "played\nLeft out by the excludeFiles of \"p/M.yarnproject\": \"p/Old 1/x/c.yarn\".");
    const char *inner = "M.yarnproject ../far/d.yarn a.yarn x/y/b.yarn\n";
    assert_contains(found(scratch, "g/p"), inner);
    assert_contains(found(scratch, "g/p/M.yarnproject"), inner);
    assert_string_equal(found(scratch, "g/p/a.yarn"), "a.yarn");
    scratch_write(scratch, "g/p/M.yarnproject",
                  "{\"projectFileVersion\": 3, \"sourceFiles\": [\"../../*.yarn\", \"z.yarn\"]}");
    assert_contains(found(scratch, "g/p"), "lists \"z.yarn\", but there is no such script");
    assert_contains(found(scratch, "g/p"), "outside the game and its engine's project");
    scratch_write(scratch, "g/p/M.yarnproject", "{\n\"projectFileVersion\" 3}");
    assert_contains(found(scratch, "g/p"), "error 2:22 this project file is not valid JSON");
}

static void a_unity_project_gives_one_of_its_own_projects(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    static const char *const FOLDERS[] = {"Assets/Barks", "Assets/Story",
                                          "Assets/Samples/Yarn Spinner/2.4",
                                          "Library/PackageCache/x", "Packages/y/Samples~/z"};
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++) {
        g_autofree char *project = g_strdup_printf("u/%s/P.yarnproject", FOLDERS[i]);
        g_autofree char *script = g_strdup_printf("u/%s/a.yarn", FOLDERS[i]);
        scratch_write(scratch, project, "{\"projectFileVersion\": 2}");
        write_node(scratch, script);
    }
    write_node(scratch, "u/Assets/Story/b.yarn");
    assert_contains(found(scratch, "u"),
                    "Assets/Story/P.yarnproject Assets/Story/a.yarn Assets/Story/b.yarn\nwarning "
                    "0:0 of several Yarn projects, \"Assets/Story/P.yarnproject\" is played, and "
                    "not \"Assets/Barks/P.yarnproject\"\nLeft out as samples");
    assert_string_equal(found(scratch, "u/Assets/Samples/Yarn Spinner/2.4"),
                        "P.yarnproject a.yarn");
    scratch_write(scratch, "u/game.yaml", "yarn: {project: Barks/P.yarnproject}");
    assert_contains(found(scratch, "u"),
                    "game.yaml Assets/Barks/P.yarnproject Assets/Barks/a.yarn\nLeft out");
    scratch_write(scratch, "u/game.yaml", "yarn: {project: P.yarnproject}");
    assert_contains(found(scratch, "u"), "more than one project file has this name");
}

static void an_old_stub_declares_but_is_not_played(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/p/P.yarnproject",
                  "title: Program\n---\n<<declare $gold = 7>>\n===\n");
    scratch_write(scratch, "g/s/a.yarn", "title: Start\n---\n<<set $gold += 1>>\nHi.\n===\n");
    scratch_write(scratch, "g/game.yaml", "track: [gold]");
    g_autoptr(Ran) ran = sagasim(scratch, "run g -n 5 --json");
    assert_claim(ran, "tracked[gold].end.mean = 8");
    assert_claim(ran, "no scenes[Program]");
}

static void unity_lists_the_scripts_of_an_old_stub(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "u/Assets/p/P.yarnproject", "title: Program\n---\n===\n");
    scratch_write(
        scratch, "u/Assets/p/P.yarnproject.meta",
        "guid: 00\r\nScriptedImporter:\r\n  sourceScripts:\r\n"
        "  - {fileID: 1, guid: aa, type: 3}\r\n  - {fileID: 1,\r\n    guid: cc, type: 3}\r\n"
        "  other: {guid: bb}\r\n");
    static const char *const SCRIPTS[][2] = {{"u/Assets/p/a.yarn", "guid: aa"},
                                             {"u/Assets/p/b.yarn", "guid: bb"},
                                             {"u/Assets/c.yarn", "guid: cc"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SCRIPTS); i++) {
        g_autofree char *meta = g_strconcat(SCRIPTS[i][0], ".meta", NULL);
        write_node(scratch, SCRIPTS[i][0]);
        scratch_write(scratch, meta, SCRIPTS[i][1]);
    }
    assert_contains(found(scratch, "u"),
                    "Assets/p/P.yarnproject Assets/c.yarn Assets/p/a.yarn\nwarning");
    assert_contains(found(scratch, "u/Assets/p/P.yarnproject"), "P.yarnproject ../c.yarn a.yarn\n");
}

static void files_play_alike_as_editors_save_them(void **state G_GNUC_UNUSED) {
    static const char *const STYLES[][3] = {
        {"", "\n", "    "}, {"\xEF\xBB\xBF", "\r\n", "\t"}, {"", "\r", " "}, {"", " \n", "  "}};
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(STYLES); i++) {
        g_autoptr(GString) text =
            g_string_new("#draft\ntitle: Start\n---\n-> Row.\n\t{dice(6)}\n"
                         "\t-> On.\n\t-> Back.\n\t\tOh.\n-> Swim.\nWet.\n===");
        g_string_replace(text, "\n", STYLES[i][1], 0);
        g_string_replace(text, "\t", STYLES[i][2], 0);
        scratch_write(scratch, "a.yarn", g_string_prepend(text, STYLES[i][0])->str);
        g_autoptr(Ran) ran = sagasim(scratch, "run a.yarn -n 1000 --json");
        assert_claim(ran, "responses[Back.].games_chosen / games ~ 1/4");
        if (!first) first = g_strdup(answer_string(ran, "digest"));
        assert_string_equal(answer_string(ran, "digest"), first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_bodies_have_their_shape),
        cmocka_unit_test(quirks_are_followed_with_a_warning),
        cmocka_unit_test(mistakes_have_their_place),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(globs_choose_the_scripts),
        cmocka_unit_test(a_unity_project_gives_one_of_its_own_projects),
        cmocka_unit_test(an_old_stub_declares_but_is_not_played),
        cmocka_unit_test(unity_lists_the_scripts_of_an_old_stub),
        cmocka_unit_test(files_play_alike_as_editors_save_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
