/* Games that are too large to read, and which take too much text to be stories. */
#include "model/limits.h"
#include "tests/support/support.h"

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

static const char SCENE[] = "scene: scene_1\ngold = 1\n";

static void too_many_scripts(void **state G_GNUC_UNUSED) {
    g_autofree char *scripts = repeated("", "code: c#\n", LIMIT_SCENES + 1, "");
    check("name: Many", scripts,
          "story.osl:200001:7: error: a game can have at most 200000 scripts");
}

static void too_many_entities(void **state G_GNUC_UNUSED) {
    check("kinds: {ox: {most: 16384}}", SCENE, NULL);
    check("kinds: {ox: {most: 16385}}", SCENE, "most must be a whole number from 1 to 16384");
    check("kinds: {ox: {most: 16384}, ewe: {most: 1}}", SCENE, "at most 16384 entities");
    g_autofree char *things = repeated(SCENE, "ox#.age = 1\n", LIMIT_ENTITIES + 1, "");
    check("name: Herd", things, "at most 16384 entities");
}

static void too_many_fields(void **state G_GNUC_UNUSED) {
    g_autofree char *manifest =
        repeated("kinds:\n  ox:\n    most: 16384\n    fields:\n", "      spot#: 1\n", 256, "");
    check(manifest, SCENE, "entities times fields can come to at most 4194304");
}

static void too_many_tracked_values(void **state G_GNUC_UNUSED) {
    g_autofree char *most = repeated("track:\n", "  - gold + #\n", LIMIT_TRACKED, "");
    check(most, SCENE, NULL);
    g_autofree char *more = g_strconcat(most, "  - gold\n", NULL);
    check(more, SCENE, "at most 1000 values can be tracked");
}

static void too_many_responses(void **state G_GNUC_UNUSED) {
    g_autofree char *most = repeated(SCENE, "response ^: Go.\n", LIMIT_OFFERS, "");
    check("name: Menu", most, NULL);
    g_autofree char *more = g_strconcat(most, "response 2000: Stay.\n", NULL);
    check("name: Menu", more, "a menu can have at most 1024 responses");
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_scripts),
        cmocka_unit_test(too_many_entities),
        cmocka_unit_test(too_many_fields),
        cmocka_unit_test(too_many_tracked_values),
        cmocka_unit_test(too_many_responses),
        cmocka_unit_test(functions_that_double_at_each_step),
        cmocka_unit_test(many_uses_of_a_large_function),
        cmocka_unit_test(a_long_chain_of_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
