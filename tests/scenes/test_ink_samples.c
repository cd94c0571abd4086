/* Published ink stories, read in place, against the transcripts and odds of inkle's own engine. */
#include "tests/support/support.h"

#include <math.h>

enum { PROOF_CASES = 136, GAMES = 1000, MOST_SIGMAS = 5 };

static const char *const STORIES[] = {"cold-case", "crime-scene", "dog-adventure", "innkeeper",
                                      "intercept", "pontoon",     "sky-caravan",   "swindlestones"};

/* NULL if there is no such file. */
static char *text_at(const char *folder, const char *story, const char *name) {
    g_autofree char *path = g_build_filename(folder, story, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

static json_t *json_at(const char *folder, const char *story, const char *name) {
    g_autofree char *text = text_at(folder, story, name);
    return text ? json_loads(text, 0, NULL) : NULL;
}

static char *without_last_newlines(char *text) {
    for (size_t end = strlen(text); end && text[end - 1] == '\n'; end--) text[end - 1] = '\0';
    return text;
}

static void the_transcripts_are_those_of_ink_proof(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/ink/proof");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GPtrArray) names = folder_names(folder);
    int played = 0;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        json_auto_t *about = json_at(folder, name, "metadata.json");
        const json_t *hide = json_object_get(about, "hide"); /* true, or a reason */
        if (!about || (hide && !json_is_false(hide))) continue;
        g_autofree char *input = text_at(folder, name, "input.txt");
        g_autofree char *wanted = text_at(folder, name, "transcript.txt");
        g_autoptr(Ran) ran = sagasim_with((Launch){.folder = scratch, .input = input},
                                          "play '%s/%s/story.json'", folder, name);
        if (strcmp(without_last_newlines(ran->out), without_last_newlines(wanted)) != 0)
            fail_msg("%s printed\n%s\nand not\n%s", name, ran->out, wanted);
        played++;
    }
    assert_int_equal(played, PROOF_CASES);
}

static void every_proof_export_matches_its_source(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/ink/proof");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GPtrArray) names = folder_names(folder);
    int matched = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *export = text_at(folder, names->pdata[i], "story.json");
        if (!export) continue;
        g_autoptr(Ran) ran = sagasim_with((Launch){scratch, .variable = "PATH=/nowhere"},
                                          "check '%s/%s'", folder, (char *)names->pdata[i]);
        assert_lacks(ran->err, "does not match");
        matched++;
    }
    assert_true(matched >= PROOF_CASES);
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Both shares are estimates. One game's grace keeps the rarest scenes from failing by luck. */
static void assert_same_share(const char *story, const char *name, double ours, double theirs,
                              double their_games) {
    double pooled = (ours + theirs) / (GAMES + their_games);
    double error = sqrt(pooled * (1 - pooled) * (1.0 / GAMES + 1 / their_games));
    if (fabs(ours / GAMES - theirs / their_games) > MOST_SIGMAS * error + 1.0 / GAMES)
        fail_msg("%s: %s has %g, and not %g", story, name, ours / GAMES, theirs / their_games);
}

/* The sum of a column over the rows whose key has that value. */
static double sum_where(const json_t *rows, const char *key, const char *value,
                        const char *column) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (g_str_equal(json_string_value(json_object_get(row, key)), value))
            sum += number_in(row, column);
    }
    return sum;
}

static void assert_same_odds(const char *story, const Ran *ran, json_t *odds) {
    double their_games = number_in(odds, "games");
    const json_t *scenes = json_object_get(ran->json, "scenes");
    const json_t *outcomes = json_object_get(ran->json, "outcomes");
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach(json_object_get(odds, "games_seen"), name, count) {
        assert_same_share(story, name, sum_where(scenes, "name", name, "games_seen"),
                          json_number_value(count), their_games);
    }
    json_object_foreach(json_object_get(odds, "outcomes"), name, count) {
        assert_same_share(story, name, sum_where(outcomes, "kind", name, "games"),
                          json_number_value(count), their_games);
    }
    double error = number_in(odds, "choices_sd") * sqrt(1.0 / GAMES + 1 / their_games);
    assert_claim(ran, "choices_per_game ~ %f +- %f", number_in(odds, "choices_mean"),
                 MOST_SIGMAS * error + 0.01);
}

static void the_odds_are_those_of_the_reference_engine(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/ink");
    g_autoptr(Scratch) scratch = scratch_new();
    int compared = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(STORIES); i++) {
        json_auto_t *odds = json_at(folder, STORIES[i], "odds.json");
        if (!odds) continue;
        g_autoptr(Ran) ran =
            sagasim(scratch, "run '%s/%s/story.json' -n %d --max-choices %.0f --json", folder,
                    STORIES[i], GAMES, number_in(odds, "max_choices"));
        assert_status(ran, 0);
        assert_same_odds(STORIES[i], ran, odds);
        compared++;
    }
    assert_int_equal(compared, 5);
}

static void engines_and_threads_agree_on_every_story(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/ink");
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(STORIES); i++) {
        g_autofree char *run = g_strdup_printf(
            "run '%s/%s/story.json' -n 300 --max-choices 30 --json", folder, STORIES[i]);
        g_autoptr(Ran) fast = sagasim(scratch, "%s --threads 1 -o fast.h5", run);
        assert_claim(fast, "choices_per_game > 0");
        g_autoptr(Ran) plain = sagasim(scratch, "%s --threads 3 --engine plain -o plain.h5", run);
        assert_claim(plain, "digest = \"%s\"", answer_string(fast, "digest"));
    }
}

static void the_opening_is_neither_worn_thin_nor_a_missed_ending(void **state G_GNUC_UNUSED) {
    g_autofree char *story = shared_or_skip("samples/ink/intercept/story.json");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -o a.h5", story);
    assert_contains(ran->out, "here_at_bletchley_diversion");
    assert_lacks(ran->out, "(opening)");
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5");
    assert_contains(report->out, "1 scene was never seen.");
    assert_lacks(report->out, "wear thin");
    assert_lacks(report->out, "never reached");
}

/* A player leaves with nothing 1 time in 3, with the rope or the lantern 1 in 6 each, and with both
 * 1 in 3. Half have no rope, half of those wade, and a third of those are swept away. The tide
 * catches those who go round with both (1/6), or with the rope alone after fog (1/48). */
static void the_example_has_its_odds_on_paper(void **state G_GNUC_UNUSED) {
    g_autofree char *game = g_canonicalize_filename("scenes/games/tide-ink/tide.ink.json", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --json", game);
    assert_claim(ran, "scenes[fog].p_seen ~ 1/4");
    assert_claim(ran, "outcomes[swept_away].games / games ~ 1/12");
    assert_claim(ran, "outcomes[refuge].games / games ~ 3/16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_transcripts_are_those_of_ink_proof),
        cmocka_unit_test(every_proof_export_matches_its_source),
        cmocka_unit_test(the_odds_are_those_of_the_reference_engine),
        cmocka_unit_test(engines_and_threads_agree_on_every_story),
        cmocka_unit_test(the_opening_is_neither_worn_thin_nor_a_missed_ending),
        cmocka_unit_test(the_example_has_its_odds_on_paper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
