/* A game from someone else runs no command, writes only where it is told to, and sends the terminal
 * no control codes (docs/reference/safety.md). */
#include "tests/support/repository.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* Escape, bell, the one-character form of "escape [", and a mark that turns text round. */
#define TURNED "\u202Eab\u202C"
#define C1_CODES "\302\2332J" TURNED
#define CODES "\033[2J\a" C1_CODES
#define JSON_CODES "\\u001b[2J\\u0007\\u009b2J\\r\\b"

static void assert_calm(const Ran *ran) {
    g_autofree char *all = g_strconcat(ran->out, ran->err, NULL);
    bool calm = g_utf8_validate(all, -1, NULL) && ran->status < 128;
    const char *at = all;
    for (; calm && *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        calm = c == '\n' || g_str_has_prefix(at, "\r\n") || !(g_unichar_iscntrl(c) || c == 0x202E);
    }
    if (calm) return;
    g_autofree char *command = g_strescape(ran->command, NULL);
    g_autofree char *shown = g_strescape(at - MIN(at - all, 100), NULL);
    fail_msg("%s ended with %d, and printed: %.300s", command, ran->status, shown);
}

/* In each, GAME and SCENE stand for the game's own. Those that draw are left to another test. */
static const char *const USES[] = {
    "check GAME",
    "check GAME --json",
    "play GAME",
    "run GAME -n 40 -o GAME.h5 --expect 'seen(\"SCENE\") > 0'",
    "run GAME -n 40 -o GAME.h5 --json",
    "show GAME.h5",
    "show GAME.h5 --json",
    "show GAME.h5 scenes",
    "show GAME.h5 scenes --csv",
    "show GAME.h5 responses",
    "show GAME.h5 outcomes",
    "show GAME.h5 economy",
    "show GAME.h5 lines",
    "show GAME.h5 events",
    "show GAME.h5 repeats",
    "show GAME.h5 tests",
    "show GAME.h5 assumptions",
    "replay GAME.h5",
    "replay GAME.h5 --json",
    "replay GAME.h5 --choices",
    "replay GAME --game 3",
    "compare GAME.h5 GAME --chooser first --all",
    "compare GAME.h5 GAME --chooser first --markdown",
    "compare GAME.h5 GAME --chooser first --csv",
    "balance GAME -n 20 --budget 100 --goal 'Seen(\"SCENE\")' --all",
    "balance GAME -n 20 --budget 100 --goal 'Seen(\"SCENE\")' --all --csv",
    "sweep GAME -n 20 --vary chooser=random,first --measure 'seen(\"SCENE\")' -o GAME-sweep.h5",
    "show GAME-sweep.h5",
    "why GAME 'SCENE' -n 40 --all",
    "why GAME 'SCENE' -n 40 --csv",
    "why GAME 'SCENE' -n 40 --json",
    "reach GAME 'SCENE' --seconds 1 -o GAME.way",
    "replay GAME.way",
    "tune GAME --vary purse=1..3 --target 'mean(gold) = 2 +- 1' ",
};

/* The last, `tune`, needs a game that has the param. */
static void use(Scratch *scratch, const char *game, const char *scene, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) words = g_string_new(USES[i]);
        g_string_replace(words, "GAME", game, 0);
        g_string_replace(words, "SCENE", scene, 0);
        g_autoptr(Ran) ran =
            sagasim_with((Launch){scratch, .input = "1\n" CODES "\n2\n1\n1\n"}, "%s", words->str);
        assert_calm(ran);
        if (ran->status != 1) assert_status(ran, 0);
    }
}

static void osl_sends_no_codes(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g" CODES "/game.yaml",
                  "name: \"A" JSON_CODES "\"\ncalendar: {seasons: [\"Wet\", Dry], years: 2}\n"
                  "params: {purse: 1}\nvariables: {gold: purse}\n"
                  "track: [gold, \"\\\"E" JSON_CODES "\\\" = \\\"F\\\"\"]\n");
    scratch_write(scratch, "g" CODES "/s" CODES ".osl",
                  "scene: scene_A\nx, left, [true], mayRepeat\ntext: T" CODES "\nsaga: S" CODES "\n"
                  "response 1: R" CODES "\n{\n  gold += 1\n}\n"
                  "response 2: Q" CODES "\n{\n  [d2 = 1] End(\"E" CODES
                  "\")\n  gold = 1 / (d4 - 1)\n}\n\n"
                  "scene: scene_B\nx, left, [gold > 2 AND \"F\" <> \"E" CODES "\"] # " CODES
                  "\ntext: U" CODES "\n");
    use(scratch, "g" CODES, "scene_B", G_N_ELEMENTS(USES));
}

static void ink_sends_no_codes(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("scenes/games/tide-ink/tide.ink.json", &text, NULL, NULL));
    g_autoptr(GString) story = g_string_new(text);
    static const char *const WORDS[] = {"sands", "rope",    "hours", "fog",
                                        "Wade",  "village", "island"};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        g_autofree char *marked = g_strconcat(WORDS[i], JSON_CODES, NULL);
        assert_true(g_string_replace(story, WORDS[i], marked, 0));
    }
    scratch_write(scratch, "g/s" CODES ".json", story->str);
    use(scratch, "g", "refuge", G_N_ELEMENTS(USES) - 1);
}

static void dialogue_sends_no_codes(void **state G_GNUC_UNUSED) {
    static const char *const GAMES[] = {"bell-conv", "ferry-spess", "cistern-quests",
                                        "lighthouse-mud", "lantern-jam"};
    for (size_t i = 0; i < G_N_ELEMENTS(GAMES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autoptr(Ran) init = sagasim(scratch, "init g" CODES " --from %s", GAMES[i]);
        assert_calm(init);
        g_autoptr(GPtrArray) names = folder_names(scratch_path(scratch, "g" CODES));
        for (guint j = 0; j < names->len; j++) {
            g_autofree char *name = g_strconcat("g" CODES "/", names->pdata[j], NULL);
            if (g_str_has_suffix(name, ".yaml")) continue;
            g_autoptr(GString) text = g_string_new(scratch_read(scratch, name));
            /* XML and Unity's YAML cannot hold some of the codes. */
            const char *marked = " the\033c\a" C1_CODES " ";
            if (g_str_has_suffix(name, ".xml")) marked = " the" C1_CODES " ";
            if (strstr(name, ".asset")) marked = " the" TURNED " ";
            g_string_replace(text, " the ", marked, 0);
            scratch_write(scratch, name, text->str);
        }
        g_autoptr(Ran) run = sagasim(scratch, "run g" CODES " -n 5 --json");
        use(scratch, "g" CODES, answer_string(run, "scenes[0].name"), G_N_ELEMENTS(USES) - 1);
        g_autoptr(Ran) replay = sagasim(scratch, "replay g" CODES);
        assert_calm(replay);
        assert_contains(replay->out, "\uFFFD");
    }
}

static void errors_send_no_codes(void **state G_GNUC_UNUSED) {
    static const char *const FILES[][2] = {
        {CODES "\233.osl", "scene: a" CODES "\n" CODES " = \"" CODES "\n"},
        {CODES ".osl", "scene: a\nx, left, [" CODES "]\ntrigger b" CODES "\n"},
        {"game.yaml", "\"k" JSON_CODES "\": 1\nextends: \"w" JSON_CODES "\"\n"},
        {"e" CODES ".yaml",
         "game: \"" JSON_CODES "\"\nchooser: \"" JSON_CODES "\"\n\"" JSON_CODES "\": 1\n"},
        {CODES ".ink", "INCLUDE " CODES ".x\n"},
        {CODES ".json", "{\"inkVersion\": 21, \"root\": [\"" JSON_CODES "\", {\"->\": \"" JSON_CODES
                        "\"}, null]}"},
        {CODES ".json", "{\"inkVersion\": 21, " CODES},
        {CODES ".spess", "# a\n! eval (" CODES "\n< " CODES "\n"},

        {CODES ".xml", "<" CODES},
        {CODES ".way",
         "sagasim_way: 1\ngame: \"" JSON_CODES "\"\nrandom_scheme: \"" JSON_CODES "\"\n"},
    };
    static const char *const COMMANDS[] = {"check",  "check --json", "run",
                                           "replay", "show",         "report"};
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        /* Not every file system takes a name that is not UTF-8. */
        if (!g_file_set_contents(scratch_path(scratch, FILES[i][0]), FILES[i][1], -1, NULL))
            continue;
        for (size_t j = 0; j < G_N_ELEMENTS(COMMANDS); j++) {
            g_autoptr(Ran) ran = sagasim(scratch, "%s '%s'", COMMANDS[j], FILES[i][0]);
            assert_calm(ran);
            assert_status(ran, 2);
        }
    }
}

#define SMALL_SCRIPT "scene: scene_A\nx, left, [true]\ntext: Hello.\n"

static void an_experiment_writes_only_in_its_folder(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 2}\n", SMALL_SCRIPT);
    scratch_write(scratch, "mine/notes", "");
    assert_int_equal(symlink("../mine", scratch_path(scratch, "game/link")), 0);
    const char *const KEYS[][2] = {{"run", "output"},   {"run", "o"},       {"run", "junit"},
                                   {"sweep", "output"}, {"sweep", "plots"}, {"reach", "output"},
                                   {"balance", "html"}, {"ledger", "plots"}};
    const char *const paths[] = {"../mine/x", "link/x",         "link",
                                 ".profile",  "a/../../mine/x", scratch_path(scratch, "mine/x")};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(paths); j++) {
            g_autofree char *text =
                g_strdup_printf("game: .\ngames: 5\n%s: %s\n", KEYS[i][1], paths[j]);
            scratch_write(scratch, "game/try.yaml", text);
            g_autoptr(Ran) ran = sagasim(scratch, "%s game/try.yaml", KEYS[i][0]);
            assert_refused(ran, 2, "writes only within its own folder");
        }
    }
    assert_string_equal(scratch_list(scratch, "mine"), "notes");
    assert_string_equal(scratch_list(scratch, "."), "game mine");

    scratch_write(scratch, "game/try.yaml", "game: .\ngames: 5\noutput: ../x.h5\njunit: ./x.xml\n");
    g_autoptr(Ran) told = sagasim(scratch, "run game/try.yaml -o mine/x.h5");
    assert_status(told, 0);
    assert_string_equal(scratch_list(scratch, "mine"), "notes x.h5");
    assert_non_null(scratch_read(scratch, "game/x.xml"));
}

static void names_choose_no_file_and_run_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *name =
        g_strdup_printf("../../x`>%s/ran`'|$(>%s/ran)", scratch->path, scratch->path);
    g_autofree char *manifest =
        g_strdup_printf("name: |\n  %s\n  END\n  system 'touch %s/ran'\ncalendar: {turns: "
                        "2}\ntrack:\n- >-\n  \"%s\" = \"F\"\n",
                        name, scratch->path, name);
    g_autofree char *script = g_strdup_printf(SMALL_SCRIPT "End(\"%s\")\n", name);
    scratch_game(scratch, manifest, script);
    static const char *const STEPS[] = {"run game -n 20", "plot game.h5 -o a/b/pictures",
                                        "report game.h5"};
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "%s", STEPS[i]);
        assert_status(ran, 0);
    }
    assert_string_equal(scratch_list(scratch, "."), "a game game.h5 game.html");
    assert_string_equal(scratch_list(scratch, "a"), "b");
    assert_string_equal(scratch_list(scratch, "a/b"), "pictures");
    assert_true(g_regex_match_simple("^([a-z0-9-]+\\.(png|svg) ?)+$",
                                     scratch_list(scratch, "a/b/pictures"), 0, 0));
}

static void programs_in_a_game_are_not_run(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    static const char *const PROGRAMS[] = {"git", "gnuplot", "inklecate", "inkjs-compiler"};
    g_autofree char *script = g_strdup_printf("#!/bin/sh\n: >'%s/ran'\n", scratch->path);
    for (size_t i = 0; i < G_N_ELEMENTS(PROGRAMS); i++)
        g_chmod(scratch_write(scratch, PROGRAMS[i], script), 0755);
    scratch_write(scratch, "a.osl", SMALL_SCRIPT);
    scratch_write(scratch, "b.ink", "Hello.\n");
    g_autoptr(Ran) run = sagasim(scratch, "run a.osl -n 5");
    Launch launch = {scratch, .variable = "PATH=.::/nowhere"};
    g_autoptr(Ran) plot = sagasim_with(launch, "plot a.h5");
    assert_refused(plot, 3, "need gnuplot");
    g_autoptr(Ran) ink = sagasim_with(launch, "check b.ink");
    assert_contains(ink->err, "needs a compiler");
    g_autoptr(Ran) git = sagasim_with(launch, "replay a.osl --git HEAD");
    assert_refused(git, 3, "needs git");
    assert_null(scratch_read(scratch, "ran"));
}

static void a_repositorys_settings_run_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, NULL, SMALL_SCRIPT);
    scratch_commit(scratch);
    g_autofree char *blob = g_strchomp(scratch_git(scratch, "rev-parse HEAD:game/story.osl"));
    g_autofree char *object = g_strdup_printf(".git/objects/%.2s/%s", blob, blob + 2);
    assert_int_equal(g_unlink(scratch_path(scratch, object)), 0);
    g_autofree char *settings = g_strdup_printf(
        "[core]\nfsmonitor = touch %s/ran\n[protocol]\nallow = always\n"
        "[remote \"origin\"]\nurl = .\npromisor = true\nuploadpack = touch %s/ran\n",
        scratch->path, scratch->path);
    scratch_write(scratch, ".git/config", settings);
    g_autoptr(Ran) fetching = sagasim(scratch, "replay game --git HEAD");
    assert_status(fetching, 2);
    g_autoptr(Ran) watching = sagasim(scratch, "replay game --git :game");
    assert_status(watching, 2);
    assert_null(scratch_read(scratch, "ran"));
}

static void a_link_at_a_default_name_is_not_followed(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 2}\n", SMALL_SCRIPT);
    const char *const LINKS[][3] = {
        {"game.h5", "mine/empty", "run game -n 5"},
        {"game-sweep.h5", "mine/empty",
         "sweep game -n 5 --vary turns=1,2 --measure 'seen(scene_A)'"},
        {"game.way", "mine/empty", "reach game scene_A --seconds 1"},
        {"kept.html", "mine/empty", "report kept.h5"},
        {"kept-plots", "mine", "plot kept.h5"},
    };
    g_autoptr(Ran) kept = sagasim(scratch, "run game -n 5 -o kept.h5");
    scratch_write(scratch, "mine/empty", "");
    for (size_t i = 0; i < G_N_ELEMENTS(LINKS); i++) {
        assert_int_equal(symlink(LINKS[i][1], scratch_path(scratch, LINKS[i][0])), 0);
        g_autoptr(Ran) ran = sagasim(scratch, "%s", LINKS[i][2]);
        assert_refused(ran, 2, "is a link");
    }
    assert_string_equal(scratch_list(scratch, "mine"), "empty");
    assert_string_equal(scratch_read(scratch, "mine/empty"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(osl_sends_no_codes),
        cmocka_unit_test(ink_sends_no_codes),
        cmocka_unit_test(dialogue_sends_no_codes),
        cmocka_unit_test(errors_send_no_codes),
        cmocka_unit_test(an_experiment_writes_only_in_its_folder),
        cmocka_unit_test(names_choose_no_file_and_run_nothing),
        cmocka_unit_test(programs_in_a_game_are_not_run),
        cmocka_unit_test(a_repositorys_settings_run_nothing),
        cmocka_unit_test(a_link_at_a_default_name_is_not_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
