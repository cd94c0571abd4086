/* Where the versions of Yarn Spinner play a script differently, and how the version is told. The
 * answers were worked out from each version's published compiler and runtime. */
#include "tests/support/repository.h"
#include "tests/support/support.h"

#define START(body) "title: Start\n---\n<<declare $n = 0>>\n" body "\n===\n"
#define NODE(headers, body) "title: " headers "\n---\n" body "\n===\n"

static Ran *played(Scratch *scratch, const char *version) {
    return sagasim(scratch, "run g -n 2000 --json --track n%s%s",
                   version ? " --set yarn.version=" : "", version ? version : "");
}

typedef struct {
    const char *script;
    const char *older, *older_claim, *newer, *newer_claim;
    const char *doubt; /* the warning when the evidence allows both, or NULL */
} Difference;

#define MEAN "tracked[n].end.mean"

static const Difference DIFFERENCES[] = {
    {START("Hello. <<if $n > 0>>"), "2.5", "passages[text=Hello.].games_seen = games", "3",
     "passages[text=Hello.].games_seen = 0",
     "a condition on a line that is not an option is ignored"},
    {START("Hello. <<if true>>"), "2", "passages[0].games_seen = games", "3",
     "passages[0].games_seen = games", NULL},
    {START("<<return>>\n<<set $n = 1>>"), "2", MEAN " = 1", "3", MEAN " = 0",
     "<<return>> is a command for the game"},
    {START("<<detour B>>") NODE("B", "<<set $n = 1>>"), "2", MEAN " = 0", "3", MEAN " = 1", NULL},
    {START("<<once>>\n<<set $n += 1>>\n<<endonce>>\n<<set $n += 10>>\n"
           "<<if $n < 20>>\n<<jump Start>>\n<<endif>>"),
     "2", MEAN " = 22", "3", MEAN " = 21", NULL},
    {START("=> a\n  <<set $n += 1>>\n=> b\n  <<set $n += 1>>"), "2", MEAN " = 2", "3", MEAN " = 1",
     NULL},
    {START("<<jump B>>") NODE("B\nwhen: $n > 0", "<<set $n = 1>>"), "2", MEAN " = 1", "3",
     MEAN " = 0", NULL},
    /* A fraction from 1 to 3 is below 1.5 a quarter of the time. */
    {START("<<if random_range(1, 3) < 1.5>>\n<<set $n = 1>>\n<<endif>>"), "2.4.2",
     MEAN " ~ 1/4 +- 0.04", "2.5", MEAN " ~ 1/3 +- 0.04",
     "before Yarn Spinner 2.5, random_range gives fractions"},
    {START("<<if random_range_float(1, 3) < 1.5>>\n<<set $n = 1>>\n<<endif>>"), "2.5",
     MEAN " ~ 1/4 +- 0.04", "3.0", MEAN " ~ 1/3 +- 0.04", "random_range_float gives fractions"},
    {START("-> a\n  <<set $n += 1>>\n\n-> b\n  <<set $n += 1>>"), "2.2", MEAN " = 1", "2.3",
     MEAN " = 2", "before Yarn Spinner 2.3, the blank lines and indentation here"},
    {START("  -> a\n    <<set $n += 1>>\n-> b\n    <<set $n += 1>>"), "2.2", MEAN " = 2", "2.3",
     MEAN " = 1", "g/a.yarn:6:4: warning: before Yarn Spinner 2.3"},
    {START("-> a\n-> b\n\n  <<set $n = 1>>"), "2.2", MEAN " ~ 1/2 +- 0.04", "2.3", MEAN " = 1",
     "before Yarn Spinner 2.3"},
    {START("<<jump B>>") NODE("B", ""), "2.4.1", "no outcomes[kind=fault]", "2.4.2",
     "outcomes[kind=fault].games = games", NULL},
    {START("-> a <<if $n > 0>>\n<<set $n = 1>>"), "3.0", "outcomes[kind=fault].games = games",
     "3.1", MEAN " = 1", NULL},
    {START("<<jump B>>") NODE("B\ntracking: always // for C", "<<jump C>>")
         NODE("C", "<<set $n = visited_count(\"\" + \"B\")>>"),
     "2", MEAN " = 0", "3", MEAN " = 1", "a comment is part of a header's value"},
};

static void each_version_plays_by_its_own_rules(void **state G_GNUC_UNUSED) {
    for (const Difference *d = DIFFERENCES; d < DIFFERENCES + G_N_ELEMENTS(DIFFERENCES); d++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_write(scratch, "g/a.yarn", d->script);
        g_autoptr(Ran) older = played(scratch, d->older), newer = played(scratch, d->newer),
                       unknown = played(scratch, NULL);
        assert_claim(older, "%s", d->older_claim);
        assert_claim(newer, "%s", d->newer_claim);
        assert_claim(unknown, "%s", d->newer_claim);
        assert_null(strstr(unknown->err, "do not show its version"));
        if (!d->doubt) continue;
        /* A project file of version 2 leaves 2.3 or later, and a plain 2 leaves 2.0 to 2.5. */
        bool is_within_2 = *d->newer == '2';
        if (!is_within_2) scratch_write(scratch, "g/P.yarnproject", "{\"projectFileVersion\": 2}");
        g_autoptr(Ran) doubted = played(scratch, is_within_2 ? "2" : NULL);
        assert_claim(doubted, "%s", d->newer_claim);
        assert_contains(doubted->err, d->doubt);
    }
}

static void a_stop_counts_a_visit_only_in_3(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/a.yarn", START("<<set $n = visited_count(\"Start\")>>\n<<stop>>"));
    g_autoptr(Ran) alike = played(scratch, NULL);
    assert_claim(alike, MEAN " = 0");
    scratch_write(scratch, "g/game.yaml", "calendar: {turns: 3}");
    g_autoptr(Ran) two = played(scratch, "2"), three = played(scratch, "3"),
                   unknown = played(scratch, NULL);
    assert_claim(two, MEAN " = 0");
    assert_claim(three, MEAN " = 2");
    assert_claim(unknown, MEAN " = 2");
}

static void yarn_2_has_its_own_markup_and_functions(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/a.yarn",
                  START("Oh [sighs]no,[pause/] not [pause/] that. {min(4, 5)} #shadow:x"));
    scratch_write(scratch, "g/game.yaml", "yarn: {version: 2}\nassumptions: {min: 9}");
    g_autoptr(Ran) ran = sagasim(scratch, "run g -n 1 -o r.h5");
    g_autoptr(Ran) told = sagasim(scratch, "replay r.h5 --game 0");
    assert_contains(told->out, "Oh no, not that. 9\n");
}

static void what_a_version_refuses_is_refused(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {START("<<declare $m = $n + 1>>"), "2", "with an expression needs Yarn Spinner 3"},
        {START("<<enum E>>\n<<case A>>\n<<endenum>>"), "2.5", "an enum needs Yarn Spinner 3"},
        {START("a <<once>>"), "2.3", "The game has Yarn Spinner 2.3, going by yarn.version"},
        {START("<<detour by the mill>>"), NULL, "Yarn Spinner 2.5 reads these scripts otherwise"},
        {START("a"), "1.2", "expected a version of Yarn Spinner 2 or 3"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        scratch_write(scratch, "g/a.yarn", CASES[i][0]);
        g_autoptr(Ran) ran = played(scratch, CASES[i][1]);
        assert_refused(ran, 2, CASES[i][2]);
    }
}

#define LOCK(version) "{\"dependencies\": {\r\n\"dev.yarnspinner.unity\": " version "}}"
#define PACKAGE(version) "{\"version\": \"" version "\", \"name\": \"dev.yarnspinner.unity\"}"
#define GODOT "addons/YarnSpinner-Godot/plugin.cfg"
#define PROJECT "Assets/g/P.yarnproject"

/* Yarn 2 shows the line, and Yarn 3 does not. */
static const char TELLING[] = START("Hello. <<if $n > 0>>");

static void the_version_is_told_from_evidence(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *name, *text;
        int major; /* or 0 if it does not tell, and so 3 is played */
    } CASES[] = {
        {PROJECT, "{\"projectFileVersion\": 3}", 3},
        {PROJECT, "{\"projectFileVersion\": 2}", 0},
        {PROJECT, "title: Program\n---\n===\n", 2},
        {"Assets/g/b.yarn", NODE("2nd.Act", "a"), 2},
        {"Assets/g/b.yarn", NODE("B", "a <<once>>"), 3},
        {"Packages/manifest.json", LOCK("\"2.4.2\""), 2},
        {"Packages/manifest.json", LOCK("\"3.0.0-beta2\""), 3},
        {"Packages/manifest.json", LOCK("\"https://example.org/Y.git#v2.2.4\""), 2},
        {"Packages/manifest.json", LOCK("\"https://example.org/Y.git#current\""), 0},
        {"Packages/packages-lock.json", LOCK("{\n\"version\": \"3.1.4\"}"), 3},
        {"Packages/Yarn/package.json", PACKAGE("2.5.1"), 2},
        {"Packages/Other/package.json", "{\"name\": \"other\", \"version\": \"2.5.1\"}", 0},
        {"Library/PackageCache/dev.yarnspinner.unity@1a2b/package.json", PACKAGE("2.3.1"), 2},
        {"Game.csproj", "<PackageReference Include=\"YarnSpinner\" Version=\"2.5.0\" />", 2},
        {GODOT, "[plugin]\nversion=\"0.2.14\"", 2},
        {GODOT, "[plugin]\nversion=\"0.3.1\"", 3},
        {"Cargo.toml", "[dependencies]\nbevy_yarnspinner = { version = \"0.3\" }", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_write(scratch, "Assets/g/a.yarn", TELLING);
        scratch_write(scratch, CASES[i].name, CASES[i].text);
        g_autoptr(Ran) ran = sagasim(scratch, "run Assets/g -n 1 --json");
        assert_claim(ran, "passages[text=Hello.].games_seen = %d", CASES[i].major == 2);
    }
}

static void stronger_evidence_wins_and_results_keep_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Assets/g/a.yarn", TELLING);
    scratch_write(scratch, PROJECT, "{\"projectFileVersion\": 3}");
    scratch_write(scratch, "Packages/manifest.json", LOCK("\"2.4.2\""));
    g_autoptr(Ran) checked = sagasim(scratch, "check Assets/g");
    assert_contains(checked->out, "Yarn Spinner 2.4.2, going by Packages/manifest.json");
    g_autoptr(Ran) stated = sagasim(scratch, "run Assets/g -n 1 --json --set yarn.version=3");
    assert_claim(stated, "passages[text=Hello.].games_seen = 0");
    g_autoptr(Ran) ran = sagasim(scratch, "run Assets/g -n 1 -o r.h5");
    scratch_write(scratch, "Packages/manifest.json", LOCK("\"3.1.0\""));
    g_autoptr(Ran) told = sagasim(scratch, "replay r.h5 --game 0");
    assert_status(told, 0);
    assert_contains(told->out, "Hello.");
}

static void a_git_revision_has_its_own_version(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/a.yarn", TELLING);
    scratch_write(scratch, GODOT, "version=\"0.2.14\"");
    scratch_commit(scratch);
    scratch_write(scratch, GODOT, "version=\"0.3.1\"");
    g_autoptr(Ran) ran = sagasim(scratch, "compare --git HEAD g -n 200");
    assert_status(ran, 1);
    assert_contains(ran->out, "Hello.");
}

static void the_rust_port_has_its_own_arithmetic(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"7.5 % 2", "= 1.5"},
        {"round(2.5) * 10 + round(-0.5)", "= 29"},
        {"round_places(0.25, 1) * 10", "= 3"},
        {"floor(random_range(1, 2))", "~ 1.5 +- 0.045"},
        {"floor(random_range(1, 2.5))", "~ 4/3 +- 0.045"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Cargo.toml", "[dependencies]\nbevy_yarnspinner = \"0.6\"");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *script = g_strdup_printf(START("<<set $n = %s>>"), CASES[i][0]);
        scratch_write(scratch, "g/a.yarn", script);
        g_autoptr(Ran) ran = played(scratch, NULL);
        assert_claim(ran, MEAN " %s", CASES[i][1]);
    }
}

/* Yarn 3 refuses a line group under such a project file, so it is no sign of 3. */
static void an_old_project_file_leaves_a_line_group_in_doubt(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/a.yarn", START("=> a"));
    scratch_write(scratch, "g/P.yarnproject", "{\"projectFileVersion\": 2}");
    g_autoptr(Ran) ran = played(scratch, NULL);
    assert_status(ran, 0);
    assert_contains(ran->err, "before Yarn Spinner 3.0, => is plain text");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_plays_by_its_own_rules),
        cmocka_unit_test(a_stop_counts_a_visit_only_in_3),
        cmocka_unit_test(yarn_2_has_its_own_markup_and_functions),
        cmocka_unit_test(what_a_version_refuses_is_refused),
        cmocka_unit_test(the_version_is_told_from_evidence),
        cmocka_unit_test(stronger_evidence_wins_and_results_keep_it),
        cmocka_unit_test(a_git_revision_has_its_own_version),
        cmocka_unit_test(the_rust_port_has_its_own_arithmetic),
        cmocka_unit_test(an_old_project_file_leaves_a_line_group_in_doubt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
