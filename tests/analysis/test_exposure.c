/* Discovery and personas on tallies that are made by hand, where every figure is exact. */
#include "analysis/stats/exposure.h"
#include "model/tally/discovery.h"
#include "tests/support/support.h"

enum { SCENES = 3, GAMES = 8 }; /* the last scene is hidden */

static Results *results_for(int personas) {
    Results *results = g_new(Results, 1);
    *results = (Results){
        .options = options_new(), .catalog = catalog_new(), .content_digest = g_strdup("")};
    for (int i = 0; i < SCENES; i++)
        catalog_add(
            results->catalog, ITEM_SCENE,
            (Item){.id = &"abc"[i], .scene = -1, .parent = -1, .flags = i == 2 ? ITEM_HIDDEN : 0});
    results->tally = tally_new(results->catalog);
    for (int i = 0; i < personas; i++) {
        Persona persona = {i ? "shy" : "bold", i ? 0.25 : 0.75};
        g_array_append_val(results->catalog->personas, persona);
        g_ptr_array_add(results->tally->personas, tally_new(results->catalog));
    }
    return results;
}

/* One round: games `first` up to `end`, each of which saw the scenes of its byte. */
static Rows *play(Results *results, const uint8_t *seen, const int32_t *personas, int first,
                  int end) {
    Rows *rows = rows_new(results->catalog, GAMES);
    GPtrArray *own = results->tally->personas;
    for (int game = first; game < end; game++, rows->count++) {
        rows->game[rows->count] = game;
        rows->seen[rows->count] = seen[game];
        rows->persona[rows->count] = personas ? personas[game] : 0;
        Tally *tally = personas ? own->pdata[personas[game]] : results->tally;
        tally->groups[game].games++;
        for (int scene = 0; scene < SCENES; scene++) {
            uint64_t saw = seen[game] >> scene & 1;
            tally->groups[game].counts[catalog_item(results->catalog, ITEM_SCENE, scene)->counter] =
                (Count){saw, saw};
        }
    }
    for (guint i = 0; i < MAX(own->len, 1); i++)
        discovery_add(personas ? own->pdata[i] : results->tally, results->catalog, rows, (int32_t)i,
                      results->options->career);
    return rows;
}

static void assert_cell(const Table *table, int row, const char *key, double expected) {
    double found = table_number(table, row, key);
    if (!(fabs(found - expected) < 1e-12))
        fail_msg("%s[%d] is %g, not %g", key, row, found, expected);
}

static void rounds_of_any_size_give_one_curve(void **state G_GNUC_UNUSED) {
    static const uint8_t SEEN[] = {1, 5, 2, 0, 3};
    for (int cut = 0; cut <= 5; cut++) {
        g_autoptr(Results) results = results_for(0);
        rows_free(play(results, SEEN, NULL, 0, cut));
        rows_free(play(results, SEEN, NULL, cut, 5));
        g_autoptr(Table) curve = figures_discovery(results);
        assert_int_equal(table_rows(curve), 5);
        assert_cell(curve, 0, "share_seen", 5.0 / 10);
        assert_cell(curve, 0, "p_new", 4.0 / 5);
        /* The pairs show 1, 2, 1 and 2 scenes. Read backwards, the middle two end in a new one. */
        assert_cell(curve, 1, "share_seen", 6.0 / 8);
        assert_cell(curve, 1, "p_new", 2.0 / 4);
        assert_cell(curve, 4, "share_seen", 1);
    }
}

/* Three players in four always see the first scene, and the rest the second. */
static Results *population(Rows **rows) {
    static const uint8_t SEEN[GAMES] = {1, 1, 2, 1, 1, 1, 2, 1};
    static const int32_t PERSONAS[GAMES] = {0, 0, 1, 0, 0, 0, 1, 0};
    Results *results = results_for(2);
    *rows = play(results, SEEN, PERSONAS, 0, GAMES);
    for (int i = 0; i < 2; i++) tally_merge(results->tally, results->tally->personas->pdata[i]);
    tally_outcome(results->tally, OUTCOME_TIME, "time", "", "", 0);
    return results;
}

static void a_player_keeps_their_persona(void **state G_GNUC_UNUSED) {
    g_autoptr(Rows) rows = NULL;
    g_autoptr(Results) results = population(&rows);
    g_autoptr(Table) curve = figures_discovery(results);
    assert_cell(curve, 1, "share_seen", 0.5);
    assert_cell(curve, 1, "p_new", 0);
    g_autoptr(Table) scenes = figures_scenes(results, 12);
    assert_cell(scenes, 0, "p_never_in_replays", 0.25);
    assert_cell(scenes, 1, "p_never_in_replays", 0.75);
}

static void personas_are_stored_and_digested(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "results.h5");
    g_autoptr(Rows) rows = NULL;
    g_autoptr(Results) results = population(&rows);
    Tally *shy = results->tally->personas->pdata[1];
    g_autofree char *before = results_digest(results);
    shy->passed_over = 3;
    g_autofree char *after = results_digest(results);
    assert_string_not_equal(before, after);

    ResultsWriter *writer = results_begin(path, results->catalog, NULL);
    assert_true(results_add_rows(writer, rows, NULL));
    assert_true(results_finish(writer, results, NULL));
    g_autoptr(Results) read = results_read(path, NULL);
    assert_non_null(read);
    g_autofree char *stored = results_digest(read);
    assert_string_equal(stored, after);
    g_autoptr(Rows) read_rows = results_read_rows(path, read, NULL);
    assert_memory_equal(read_rows->persona, rows->persona, GAMES * sizeof(int32_t));

    g_autoptr(Ran) all = sagasim(scratch, "show results.h5 --json");
    assert_claim(all, "personas[shy].share = 1/4");
    assert_claim(all, "personas[shy].games_played = 5");
    assert_claim(all, "personas[bold].scenes[abc].p_seen = 1");
    g_autoptr(Ran) one = sagasim(scratch, "show results.h5 scenes --persona Shy --json");
    assert_claim(one, "games = 2");
    assert_claim(one, "scenes[abc].p_seen = 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_of_any_size_give_one_curve),
        cmocka_unit_test(a_player_keeps_their_persona),
        cmocka_unit_test(personas_are_stored_and_digested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
