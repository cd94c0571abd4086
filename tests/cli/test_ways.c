/* A way's file: written, told by `replay`, and refused when it is stale, altered or damaged. */
#include "experiments/reach/route_file.h"
#include "sim/search/novelty.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define MANIFEST "name: Inn\ncalendar: {turns: 20}\nparams: {needed: 9}\nvariables: {sixes: 0}\n"
#define DICE                                                                                       \
    "scene: inn\ninn, left, [true], mayRepeat\n"                                                   \
    "response 1: Sleep.\nresponse 2: Roll \"high\" # now.\n"                                       \
    "{\nif [d6 = 6] then {\nsixes += 1\n} else {\nsixes = 0\n}\n}\n\n"
#define VAULT "scene: vault\nvault, left, [sixes = needed]\nweight: 1000\ntext: Gold.\n"

static bool in_vault(void *context G_GNUC_UNUSED, Game *game) {
    return game_saw(game, catalog_find_scene(game->program->catalog, "vault", NULL));
}

/* Six sixes in a row, which no early game has without keys. */
static Scratch *with_way(Destination destination) {
    Scratch *scratch = scratch_new();
    const char *game = scratch_game(scratch, MANIFEST, DICE VAULT);
    g_autoptr(Options) options = options_new();
    g_ptr_array_add(options->set, g_strdup("needed=6"));
    g_autoptr(Content) content = content_load(game, options, FOR_COUNTING, WITH_WARNINGS, NULL);
    assert_non_null(content);
    RouteSearch quest = {content->program, options, .reached = in_vault};
    g_autoptr(Route) found = novelty_search(&quest, 120, NULL).route;
    g_autoptr(Route) route = route_shorten(&quest, found, 120);
    if (destination.missed) route_cut_short(route, 3, 3);
    assert_true(
        route_file_write(scratch_path(scratch, "a.way"), game, content, destination, route, NULL));
    return scratch;
}

static const Destination TO_VAULT = {.scene = "vault"};

/* Replays a copy in which the pattern is replaced throughout. */
static Ran *replay_edited(Scratch *scratch, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    const char *text = scratch_read(scratch, "a.way");
    g_autofree char *edited = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    assert_string_not_equal(edited, text);
    scratch_write(scratch, "B.WAY", edited);
    return sagasim(scratch, "replay B.WAY");
}

static void a_way_is_told(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_way(TO_VAULT);
    g_autoptr(Ran) text = sagasim(scratch, "replay a.way");
    assert_status(text, 0);
    assert_string_equal(text->err, "");
    assert_contains(text->out, "Inn: a way to vault\n");
    assert_contains(text->out, "Gold.\n\nThe way ends (after 7 turns and 6 choices)");
    g_autoptr(Ran) json = sagasim(scratch, "replay a.way --json --track sixes");
    assert_claim(json, "finals[sixes].value = 6");
    assert_claim(json, "way.to = \"vault\"");
    assert_claim(json, "way.arrives = true");
    assert_claim(json, "chooser = null");
    g_autoptr(Ran) seeded = sagasim(scratch, "replay a.way --seed 3");
    assert_refused(seeded, 2, "takes no --seed");
}

static void a_condition_is_checked(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_way((Destination){.until = "sixes >= 6"});
    g_autoptr(Ran) ran = sagasim(scratch, "replay a.way --json");
    assert_claim(ran, "way.arrives = true");
    g_autoptr(Ran) further = replay_edited(scratch, ">= 6", ">= 7");
    assert_refused(further, 2, "does not lead to sixes >= 7");
}

static void a_miss_is_called_one(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_way((Destination){"vault", .missed = true});
    g_autoptr(Ran) ran = sagasim(scratch, "replay a.way");
    assert_status(ran, 0);
    assert_contains(ran->out, "the nearest miss of vault");
}

static void however_it_is_saved_it_is_the_same(void **state G_GNUC_UNUSED) {
    static const char *const EDITS[][2] = {{"\n", "\r\n"},        {"\n", "\r"},
                                           {"^", "\xEF\xBB\xBF"}, {"\n", "  \n\n"},
                                           {"seed", "Seed"},      {"\n\\z", ""}};
    g_autoptr(Scratch) scratch = with_way(TO_VAULT);
    g_autoptr(Ran) clean = sagasim(scratch, "replay a.way");
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
        g_autoptr(Ran) ran = replay_edited(scratch, EDITS[i][0], EDITS[i][1]);
        assert_status(ran, 0);
        assert_string_equal(ran->out, clean->out);
    }
}

static void an_altered_file_is_refused(void **state G_GNUC_UNUSED) {
    static const char *const EDITS[][3] = {
        {"(?s).*", "", "not a way"},
        {"end:.*\n", "", "cut short"},
        {"sagasim_way: 1", "sagasim_way: 2", "version 2"},
        {"random_scheme: .*", "random_scheme: other", "random scheme"},
        {"  - choose.*\n", "", "the end counts 6 choices, but the steps have 0"},
        {"choose: \"", "choose: \"x", "the game has no response \"x"},
        {"key: \\w+", "key: 0000000000000000", "this file has been altered"},
        {"key: \\w", "key: ", "16 hexadecimal digits"},
        {"to: .*", "to: valut", "did you mean \"vault\""},
        {"seed:", "sead:", "\"seed\""},
    };
    g_autoptr(Scratch) scratch = with_way(TO_VAULT);
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
        g_autoptr(Ran) ran = replay_edited(scratch, EDITS[i][0], EDITS[i][1]);
        assert_refused(ran, 2, EDITS[i][2]);
    }
}

static void an_edited_game_is_played_only_if_the_way_arrives(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_way(TO_VAULT);
    scratch_game(scratch, MANIFEST, DICE VAULT "text: And silver.\n");
    g_autoptr(Ran) fits = sagasim(scratch, "replay a.way");
    assert_status(fits, 0);
    assert_contains(fits->out, "And silver.");
    assert_contains(fits->err, "but the way still arrives");
    scratch_game(scratch, MANIFEST, DICE "scene: vault\n[sixes = needed + 1]\ntext: Gold.\n");
    g_autoptr(Ran) stale = sagasim(scratch, "replay a.way");
    assert_refused(stale, 2, "does not lead to vault; game has changed since");
}

static void a_game_that_has_moved_can_be_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_way(TO_VAULT);
    assert_int_equal(g_rename(scratch_path(scratch, "game"), scratch_path(scratch, "moved")), 0);
    g_autoptr(Ran) lost = sagasim(scratch, "replay a.way");
    assert_refused(lost, 2, "add --sources GAME");
    g_autoptr(Ran) found = sagasim(scratch, "replay a.way --sources moved --json");
    assert_claim(found, "way.game_changed = false");
}

static void what_reach_saves_is_told(void **state G_GNUC_UNUSED) {
    static const char *const SOUGHT[] = {"swept_away", "--until 'coins < 1'"};
    g_autofree char *game = g_canonicalize_filename("scenes/games/tide-ink", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(SOUGHT); i++) {
        g_autoptr(Ran) found = sagasim(scratch, "reach '%s' %s -o a.way", game, SOUGHT[i]);
        assert_status(found, 0);
        g_autoptr(Ran) told = sagasim(scratch, "replay a.way --json");
        assert_claim(told, "way.arrives = true");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_way_is_told),
        cmocka_unit_test(a_condition_is_checked),
        cmocka_unit_test(a_miss_is_called_one),
        cmocka_unit_test(however_it_is_saved_it_is_the_same),
        cmocka_unit_test(an_altered_file_is_refused),
        cmocka_unit_test(an_edited_game_is_played_only_if_the_way_arrives),
        cmocka_unit_test(a_game_that_has_moved_can_be_named),
        cmocka_unit_test(what_reach_saves_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
