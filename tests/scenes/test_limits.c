/* Games at each limit and just past it, which take too much text to be stories. Every command
 * here runs under a cap on memory and CPU time. */
#include "model/limits.h"
#include "tests/support/support.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A sanitizer reserves terabytes of addresses, and is several times slower. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { CAP_SECONDS = 120, CAP_MEGABYTES = 0 };
#elif defined(__APPLE__)
/* A process there starts with more addresses than any useful cap, which is therefore refused. */
enum { CAP_SECONDS = 15, CAP_MEGABYTES = 0 };
#else
enum { CAP_SECONDS = 15, CAP_MEGABYTES = 1024 };
#endif

/* Each command inherits the caps, and has the whole of them to itself. */
static int set_caps(void **state G_GNUC_UNUSED) {
    rlim_t bytes = (rlim_t)CAP_MEGABYTES << 20U;
    if (bytes && setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) != 0) return -1;
    return setrlimit(RLIMIT_CPU, &(struct rlimit){CAP_SECONDS, CAP_SECONDS});
}

/* The line so many times, with "#" as its number from 0 and "^" as the next. */
static char *repeated(const char *before, const char *line, int times, const char *after) {
    GString *text = g_string_new(before);
    for (int i = 0; i < times; i++) {
        for (const char *at = line; *at; at++) {
            if (*at == '#' || *at == '^')
                g_string_append_printf(text, "%d", i + (*at == '^'));
            else
                g_string_append_c(text, *at);
        }
    }
    return g_string_free(g_string_append(text, after), FALSE);
}

/* With no refusal, the game must be accepted. */
static void check(const char *manifest, const char *script, const char *refusal) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, manifest, script);
    g_autoptr(Ran) ran = sagasim(scratch, "check game");
    assert_status(ran, refusal ? 2 : 0);
    if (refusal) assert_contains(ran->err, refusal);
}

#define SCENE "scene: scene_1\ngold = 1\n"
#define ONE_TURN "calendar: {turns: 1}\n"

/* A file is `before`, then `piece` so many times, `middle`, `closer` as many times, and `after`.
 * It joins or replaces the files of a game of one scene in OSL. */
typedef struct {
    const char *file, *before, *piece, *middle, *closer, *after;
    int most;
    const char *refusal;
} Limit;

static const Limit LIMITS[] = {
    {"story.osl", "", "code: c#\n", "", "", "", LIMIT_SCENES,
     "story.osl:200001:7: error: a game can have at most 200000 scripts"},
    {"story.osl", SCENE, "\n", "", "", "", LIMIT_FILE_LINES - 2, "limit of 3000000 lines"},
    {"story.osl", SCENE, "if [gold] then {\n", "gold = 2\n", "}\n", "", LIMIT_NESTING,
     "statements are nested"},
    {"story.osl", SCENE "gold = ", "(", "1", ")", "\n", LIMIT_NESTING, "this expression is nested"},
    {"story.osl", SCENE "gold = 1", " + gold", "", "", "\n", LIMIT_EXPRESSION_DEPTH - 1,
     "this expression's operators are"},
    {"story.osl", SCENE, "response ^: Go.\n", "", "", "", LIMIT_OFFERS,
     "a menu can have at most 1024 responses"},
    {"story.osl", SCENE, "ox#.age = 1\n", "", "", "", LIMIT_ENTITIES, "at most 16384 entities"},
    {"story.osl", SCENE, "gold = Engine#()\n", "", "", "", LIMIT_ASSUMPTIONS,
     "at most 10000 assumptions"},
    {"game.yaml", "track:\n", "  - gold + #\n", "", "", "", LIMIT_TRACKED,
     "at most 1000 values can be tracked"},
    {"game.yaml", "params:\n", "  p#: 1\n", "", "", "", LIMIT_PARAMS,
     "game.yaml:10002:3: error: a game can have at most 10000 params"},
    {"game.yaml", "assumptions:\n", "  a#: 1\n", "", "", "", LIMIT_ASSUMPTIONS,
     "at most 10000 assumptions"},
    {"game.yaml", "lists:\n  names:\n", "  - n#\n", "", "", "", LIMIT_LIST_LENGTH,
     "a list can have at most 65536 members"},
    {"a.conv.txt", "", "if gate\n", ": Hello.\n", "endif\n", "", LIMIT_NESTING,
     "ifs are nested more than 200 deep"},
    {"a.conv.txt", "", "-> Go.\n", "->\n", "", "", LIMIT_OFFERS, "at most 1024 responses"},
    {"a.conv.txt", "if gate", " and gate", "\n: Hello.\nendif\n", "", "",
     LIMIT_EXPRESSION_DEPTH - 1, "more than 1000 levels deep"},
    {"a.conv.txt", "", "if other.v#\n: Hello.\nendif\n", "", "", "", LIMIT_ASSUMPTIONS,
     "at most 10000 assumptions"},
    {"a.spess", "", "| ", "On.\n", "", "", LIMIT_NESTING, "nested at most 200 deep"},
    {"a.spess", "", "- On.\n", "", "", "", LIMIT_OFFERS, "at most 1024 responses"},
    {"a.spess", "", "? (engine#-p)\n| | On.\n\n", "", "", "", LIMIT_ASSUMPTIONS,
     "at most 10000 assumptions"},
    {"a.lisp", "(define-storyline tale :on-activate T (q :on-activate T (t1 :condition ", "(not ",
     "T", ")", ")))", LIMIT_NESTING - 3, "nested more than"},
    {"a.xml", "<dialogue>", "<x>", "", "</x>", "<root/></dialogue>", LIMIT_NESTING - 1,
     "nested deeper than the limit"},
    {"a.xml", "<dialogue><root>", "<choice option='o#'/>", "", "", "</root></dialogue>",
     LIMIT_OFFERS - 1 /* and leaving */, "at most 1024 responses"},
    {"a.xml", "<quests><quest id='q' type='QUEST' name='Q'><stages>", "<stage id='^'/>", "", "",
     "</stages></quest></quests>", LIMIT_QUEST_STAGES, "500 stages"},
    {"a.asset",
     "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  "
     "_characterDialoguePairs: []\n  _choices: []\n  _nextSequence: {fileID: 0}\n  more: ",
     "[", "", "]", "\n", LIMIT_NESTING - 2, "200 deep"},
    {"a.asset",
     "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  "
     "_characterDialoguePairs: []\n  _choices: []\n  _nextSequence: {fileID: 0}\n  more: [",
     "1,", "", "", "]\n", LIMIT_YAML_VALUES - 13, "at most 2000000 keys and values"},
    {"a.json", "{\"inkVersion\": 21, \"root\": [", "[", "\"end\",", "null],", "\"done\", null]}",
     LIMIT_INK_NESTING, "1000"},
};

static Ran *check_sized(const Limit *limit, int times) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *front = repeated(limit->before, limit->piece, times, limit->middle);
    g_autofree char *text = repeated(front, limit->closer, times, limit->after);
    g_autofree char *name = g_strconcat("game/", limit->file, NULL);
    bool is_osl = g_str_equal(limit->file, "story.osl") || g_str_equal(limit->file, "game.yaml");
    if (is_osl) scratch_game(scratch, ONE_TURN, SCENE);
    scratch_write(scratch, name, text);
    return sagasim(scratch, "check %s", is_osl ? "game" : name);
}

static void each_limit_is_exact(void **state G_GNUC_UNUSED) {
    for (const Limit *limit = LIMITS; limit < LIMITS + G_N_ELEMENTS(LIMITS); limit++) {
        g_autoptr(Ran) at = check_sized(limit, limit->most);
        g_autoptr(Ran) past = check_sized(limit, limit->most + 1);
        if (at->status != 0 || past->status != 2 || !strstr(past->err, limit->refusal))
            print_error("%s, with \"%s\" repeated\n", limit->file, limit->piece);
        assert_status(at, 0);
        assert_status(past, 2);
        assert_contains(past->err, limit->refusal);
    }
}

/* What is read by recursion must be refused before it overflows the stack. */
static void far_past_a_limit_is_refused_alike(void **state G_GNUC_UNUSED) {
    for (const Limit *limit = LIMITS; limit < LIMITS + G_N_ELEMENTS(LIMITS); limit++) {
        if (limit->most > LIMIT_OFFERS) continue;
        g_autoptr(Ran) past = check_sized(limit, 50000);
        assert_status(past, 2);
        assert_contains(past->err, limit->refusal);
    }
}

/* The files are holes, so that nothing is written. */
static void add_file_of(Scratch *scratch, const char *name, const char *text, off_t bytes) {
    assert_int_equal(truncate(scratch_write(scratch, name, text), bytes), 0);
}

static void a_file_of_any_kind_can_be_too_large(void **state G_GNUC_UNUSED) {
    static const char *const names[] = {"a.osl",  "game.yaml", "a.conv.txt",      "a.spess",
                                        "a.lisp", "a.xml",     "a.narrative.txt", "a.asset",
                                        "a.json", "a.ink"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        add_file_of(scratch, names[i], "", LIMIT_FILE_BYTES + 1);
        g_autoptr(Ran) ran = sagasim(scratch, "check %s", names[i]);
        assert_status(ran, 2);
        assert_contains(ran->err, "larger than the limit of 64 MB");
    }
}

static void running_out_of_memory_is_told(void **state G_GNUC_UNUSED) {
    if (!CAP_MEGABYTES) skip();
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *script = repeated(SCENE, "a=a+a+a+a+a+a+a+a+a\n", LIMIT_FILE_LINES - 2, "");
    scratch_game(scratch, ONE_TURN, script);
    g_autoptr(Ran) ran = sagasim(scratch, "check game");
    assert_status(ran, 3);
    assert_string_equal(ran->err, "sagasim: there is not enough memory for this game\n");
}

static void files_can_be_too_large_together(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    for (int i = 0; i < LIMIT_GAME_BYTES / LIMIT_FILE_BYTES; i++) {
        g_autofree char *name = g_strdup_printf("game/%d.osl", i);
        add_file_of(scratch, name, "", LIMIT_FILE_BYTES);
    }
    g_autoptr(Ran) at = sagasim(scratch, "check game");
    assert_contains(at->err,
                    "3.osl:1:1: error: this file is not UTF-8 text"); /* so all were read */
    scratch_write(scratch, "game/more.osl", "\n");
    g_autoptr(Ran) past = sagasim(scratch, "check game");
    assert_status(past, 2);
    assert_contains(past->err, "files come to more than the limit of 256 MB");
}

/* Loops of so many rounds, one within the other, and then `more` rounds. */
static Ran *play_rounds(int outer, int inner, int more) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *first =
        repeated(ONE_TURN "lists:\n  outer:\n", "  - a#\n", outer, "  inner:\n");
    g_autofree char *second = repeated(first, "  - b#\n", inner, "  more:\n");
    g_autofree char *manifest = repeated(second, "  - c#\n", more, "");
    scratch_game(scratch, manifest,
                 SCENE "foreach i in outer { foreach j in inner { gold += 1 } }\nforeach i in more "
                       "{ gold += 1 }\n");
    return sagasim(scratch, "run game -n 1 --threads 1 --json");
}

static void too_many_steps(void **state G_GNUC_UNUSED) {
    enum { INNER = 999, OUTER = LIMIT_STEPS / (INNER + 1) - 1 };
    g_autoptr(Ran) at = play_rounds(OUTER, INNER, INNER + 1);
    assert_claim(at, "outcomes[time].games = 1");
    g_autoptr(Ran) past = play_rounds(OUTER, INNER, INNER + 2);
    assert_claim(past, "outcomes[kind=limit].name = \"too many steps in one turn\"");
}

static void too_many_entities(void **state G_GNUC_UNUSED) {
    check("kinds: {ox: {most: 16384}}", SCENE, NULL);
    check("kinds: {ox: {most: 16385}}", SCENE, "most must be a whole number from 1 to 16384");
    check("kinds: {ox: {most: 16384}, ewe: {most: 1}}", SCENE, "at most 16384 entities");
}

static void too_many_fields(void **state G_GNUC_UNUSED) {
    g_autofree char *manifest =
        repeated("kinds:\n  ox:\n    most: 16384\n    fields:\n", "      spot#: 1\n", 256, "");
    check(manifest, SCENE, "entities times fields can come to at most 4194304");
}

static void functions_that_double_at_each_step(void **state G_GNUC_UNUSED) {
    static const char *const steps[] = {"  F#: F^ + F^\n", "  F#: {do: 'gold = F^', gives: F^}\n",
                                        "  F#(n = d6): Min(F^(n), F^())\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *manifest = repeated("functions:\n", steps[i], 60, "  F60(n = 1): n\n");
        check(manifest, "scene: scene_1\ngold = F0\n",
              "story.osl:2:8: error: the game is too large once its functions are written out");
    }
}

/* Each use is within bounds, at some 500,000 terms. They are constants, to need no memory. */
static void many_uses_of_a_large_function(void **state G_GNUC_UNUSED) {
    g_autofree char *manifest = repeated("functions:\n", "  F#: F^ + F^\n", 17, "  F17: 1\n");
    check(manifest, "scene: scene_1\ngold = F0\n", NULL);
    g_autofree char *script = repeated(SCENE, "gold = F0\n", 100, "");
    check(manifest, script, "the game is too large");
}

static void a_long_chain_of_functions(void **state G_GNUC_UNUSED) {
    g_autofree char *manifest = repeated("functions:\n", "  F#: F^\n", 5000, "  F5000: 1\n");
    check(manifest, "scene: scene_1\ngold = gold + F0\n", "go too deep here");
}

/* Room for the most rows that a batch can keep would be 1.6 GB, which is past the cap. */
static void a_short_batch_of_many_values_needs_little_room(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *story =
        repeated("{\"inkVersion\":21,\"root\":[[\"^Hello.\",\"end\",null],\"done\",{\"global "
                 "decl\":[\"ev\",",
                 "0,{\"VAR=\":\"v#\"},", 2000, "\"/ev\",\"end\",null]}],\"listDefs\":{}}");
    scratch_write(scratch, "story.json", story);
    g_autoptr(Ran) ran = sagasim(scratch, "run story.json -n 5 --threads 1");
    assert_status(ran, 0);
    assert_contains(ran->out, "5 games");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_exact),
        cmocka_unit_test(far_past_a_limit_is_refused_alike),
        cmocka_unit_test(a_file_of_any_kind_can_be_too_large),
        cmocka_unit_test(running_out_of_memory_is_told),
        cmocka_unit_test(files_can_be_too_large_together),
        cmocka_unit_test(a_short_batch_of_many_values_needs_little_room),
        cmocka_unit_test(too_many_steps),
        cmocka_unit_test(too_many_entities),
        cmocka_unit_test(too_many_fields),
        cmocka_unit_test(functions_that_double_at_each_step),
        cmocka_unit_test(many_uses_of_a_large_function),
        cmocka_unit_test(a_long_chain_of_functions),
    };
    return cmocka_run_group_tests(tests, set_caps, NULL);
}
