/* `check` drafts a manifest that loads as it stands, and that plays what the story alone cannot. */
#include "tests/support/support.h"

#include <string.h>

/* Compiled stories, so that no ink compiler is needed. */
#define STORY(knots)                                                                               \
    "{\"inkVersion\":21,\"root\":[[\"done\",null],\"done\",{" knots "}],\"listDefs\":{}}"
#define KNOT(name, code) "\"" name "\":[" code "\"^Text.\",\"\\n\",\"done\",null],"
#define TAG(text) "\"#\",\"^" text "\",\"/#\","
#define STORMY(name) "\"" name "\":[\"ev\",{\"VAR?\":\"storm\"},\"/ev\",\"~ret\",null],"
#define GLOBALS "\"global decl\":[\"ev\",false,{\"VAR=\":\"storm\"},\"/ev\",\"end\",null]"

static void assert_has(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("no \"%s\" in:\n%s", part, text);
}

/* Saves the draft as the game's manifest, and returns it once it has loaded. */
static char *adopt_draft(Scratch *scratch, const char *story) {
    scratch_write(scratch, "game/story.json", story);
    g_autoptr(Ran) draft = sagasim(scratch, "check game --draft");
    assert_int_equal(draft->status, 0);
    g_autoptr(Ran) unasked = sagasim(scratch, "check game");
    assert_has(unasked->out, draft->out);
    scratch_write(scratch, "game/game.yaml", draft->out);
    g_autoptr(Ran) again = sagasim(scratch, "check game");
    assert_int_equal(again->status, 0);
    assert_null(strstr(again->out, "A draft"));
    return g_strdup(draft->out);
}

static void a_deck_is_named_by_wildcard_and_tag(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *draft = adopt_draft(
        scratch, STORY(KNOT("card_sun", TAG("once")) KNOT("card_rain", "") STORMY("_card_rain")
                           KNOT("mill", TAG("place")) KNOT("ford", TAG("place")) GLOBALS));
    assert_has(draft, "\n  \"card_*\": {when: _NAME()}");
    assert_has(draft, "\n  \"#place\": {}");
    assert_has(draft, "\n  once: \"#once\"");
    assert_has(draft, "\n  # storm: {chance: 0.5, per: turn}");
    g_autoptr(Ran) sun = sagasim(scratch, "run game -n 200 --expect 'seen(card_sun) > 10%%' "
                                          "--expect 'seen(card_rain) < 5%%'");
    assert_int_equal(sun->status, 0);
}

static void awkward_names_load(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *draft = adopt_draft(
        scratch, STORY(KNOT("null", TAG("a\\\"b\\u2028c: {")) KNOT("1st", TAG("a\\\"b\\u2028c: {"))
                           STORMY("1st_ok") KNOT("café", "") STORMY("can_café") KNOT("x_Cave", "")
                               KNOT("x_cave", "") KNOT("x_NAME", "") STORMY("_x_NAME") KNOT(
                                   "true", "") KNOT("x_duel", "{\"temp=\":\"foe\"},") GLOBALS));
    assert_has(draft, "x_duel takes arguments");
    assert_null(strstr(draft, "x_*"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deck_is_named_by_wildcard_and_tag),
        cmocka_unit_test(awkward_names_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
