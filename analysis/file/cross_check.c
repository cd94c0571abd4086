/* The stored digests vouch for the tally and the scripts. The tally then vouches for the rows of
 * games and for the stored counts, shares and means, each of which is worked out again from it. */
#include "analysis/file/cross_check.h"

#include "analysis/show/rules.h"
#include "analysis/stats/figures.h"
#include "analysis/stats/odds.h"
#include "model/limits.h"

#include <string.h>

static void check_text(Hdf *hdf, const char *attribute, const char *text, const char *what) {
    hdf_require_unchanged(hdf, g_str_equal(hdf_get_text(hdf, attribute), text), what);
}

static void check_stamp(Hdf *hdf, const Results *results) {
    hdf_enter(hdf, "/", "");
    g_autofree char *digest = results_digest(results);
    check_text(hdf, "digest", digest, "/tally, or the names of what it counts");
    check_text(hdf, "chooser", results->options->chooser, "/chooser");
    /* Reading it as a signed number cuts a seed off at the largest of those. */
    hdf_require_unchanged(
        hdf, (uint64_t)hdf_get_integer(hdf, "seed") == MIN(results->options->seed, INT64_MAX),
        "/seed");
    hdf_require_unchanged(
        hdf, (uint64_t)hdf_get_integer(hdf, "game_count") == tally_games(results->tally),
        "/game_count");
    hdf_require_unchanged(hdf, results->options->given || !results->tally->passed_over, "/options");
    if (!results->sources) return;
    g_autofree char *content = sources_digest(results->sources);
    g_autofree char *chooser = sources_chooser_digest(results->sources);
    check_text(hdf, "content_digest", content, "/sources");
    for (int32_t file = 0; file < sources_count(results->sources); file++) {
        /* A built-in file is named for its world, as in "clan:game.yaml". */
        const Source *source = sources_at(results->sources, file);
        hdf_require_unchanged(hdf, source->kind != SOURCE_WORLD || strchr(source->name, ':'),
                              "/sources/kind");
    }
    hdf_require_unchanged(hdf, g_str_equal(chooser, results->catalog->chooser_digest), "/sources");
}

/* ---- figures ---- */

static bool is_near(double stored, double wanted) {
    return stored == wanted || (isnan(stored) && isnan(wanted)) ||
           fabs(stored - wanted) <= 1e-12 * fabs(wanted);
}

/* Intervals are left out, since their methods may change from one version to the next. */
static const char *const COMPARED[] = {"runs",
                                       "offered",
                                       "chosen",
                                       "reads",
                                       "tried",
                                       "won",
                                       "matched",
                                       "set_aside",
                                       "triggers_dropped",
                                       "games",
                                       "games_seen",
                                       "games_offered",
                                       "games_chosen",
                                       "games_tried",
                                       "games_won",
                                       "games_read",
                                       "games_matched",
                                       "p_seen",
                                       "p_chosen",
                                       "share",
                                       "win_rate",
                                       NULL};

/* Takes the table. */
static void check_table(Hdf *hdf, const char *root, const char *group, const char *axis,
                        Table *table) {
    hdf_enter(hdf, root, group);
    g_autofree char *folder = g_build_path("/", root, group, NULL);
    hdf_require_unchanged(hdf, hdf_length(hdf, axis) == (size_t)table_rows(table), folder);
    for (const char *const *key = COMPARED; *key; key++) {
        int column = table_column(table, *key);
        if (column < 0 || !hdf_has(hdf, *key)) continue;
        g_autofree double *stored = hdf_read(hdf, *key, HDF_REAL, AXES(axis));
        g_autofree char *path = g_build_path("/", folder, *key, NULL);
        for (int row = 0; stored && row < table_rows(table); row++)
            hdf_require_unchanged(hdf, is_near(stored[row], table_cell(table, row, column).number),
                                  path);
    }
    table_free(table);
}

typedef enum { CELL_GAMES, CELL_MEAN, CELL_MIN, CELL_MAX, CELL_FIGURES } CellFigure;
static const char *const CELL_KEYS[CELL_FIGURES] = {"games", "mean", "min", "max"};

static bool cell_agrees(const Tally *tally, int32_t cell, CellFigure figure, double stored) {
    Moments all = tally_moments(tally, cell);
    if (figure == CELL_GAMES) return stored == (double)all.count;
    if (!all.count) return true;
    const Histogram *values = &tally->histograms[cell];
    if (figure != CELL_MEAN) return stored == (figure == CELL_MIN ? values->least : values->most);
    return is_near(stored, moments_mean(&all)) ||
           fabs(stored - moments_mean(&all)) <= 1 / MOMENTS_SCALE;
}

static void check_tracked(Hdf *hdf, const char *root, const Results *results, bool at_end) {
    const Catalog *catalog = results->catalog;
    const char *group = at_end ? "tracked/end" : "tracked";
    hdf_enter(hdf, root, group);
    size_t values = hdf_length(hdf, "value"), points = at_end ? 1 : hdf_length(hdf, "point");
    bool fits =
        values == catalog->tracked->len && (at_end || points <= (size_t)catalog->point_count);
    if (!hdf_require(hdf, fits, group)) return;
    for (CellFigure figure = 0; figure < CELL_FIGURES; figure++) {
        g_autofree double *stored = hdf_read(hdf, CELL_KEYS[figure], HDF_REAL,
                                             at_end ? AXES("value") : AXES("value", "point"));
        g_autofree char *path = g_build_path("/", root, group, CELL_KEYS[figure], NULL);
        for (size_t i = 0; stored && i < values * points; i++) {
            int32_t point = at_end ? catalog->point_count : (int32_t)(i % points);
            int32_t cell = catalog_cell(catalog, point, (int32_t)(i / points));
            hdf_require_unchanged(hdf, cell_agrees(results->tally, cell, figure, stored[i]), path);
        }
    }
}

/* Only a fault or a limit has a place. */
static void check_places(Hdf *hdf, const GArray *outcomes) {
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        if (outcome->kind == OUTCOME_ENDING || outcome->kind == OUTCOME_TIME)
            hdf_require_unchanged(hdf, !*outcome->scene && !*outcome->file && !outcome->line,
                                  "/outcomes");
    }
}

static void check_figures(Hdf *hdf, const char *root, const Results *results) {
    check_places(hdf, results->tally->outcomes);
    check_table(hdf, root, "scenes", "scene", figures_scenes(results, 1));
    check_table(hdf, root, "responses", "response", figures_responses(results));
    check_table(hdf, root, "passages", "passage", figures_passages(results));
    check_table(hdf, root, "tests", "test", figures_tests(results));
    check_table(hdf, root, "assumptions", "assumption", figures_assumptions(results));
    check_table(hdf, root, "rules", "rule", figures_rules(results));
    check_table(hdf, root, "outcomes", "outcome", figures_outcomes(results));
    check_tracked(hdf, root, results, false);
    check_tracked(hdf, root, results, true);
}

/* ---- rows ---- */

typedef struct {
    Hdf *hdf;
    const Results *results;
    const Rows *rows;
    bool has_all; /* every game has a row; otherwise their counts can only be too large */
} RowCheck;

static void check_count(const RowCheck *check, uint64_t in_rows, uint64_t in_all,
                        const char *what) {
    hdf_require_unchanged(check->hdf, check->has_all ? in_rows == in_all : in_rows <= in_all, what);
}

static void check_outcomes(const RowCheck *check) {
    const Tally *tally = check->results->tally;
    const Rows *rows = check->rows;
    g_autofree uint64_t *endings = g_new0(uint64_t, (gsize)tally->outcomes->len * TALLY_GROUPS + 1);
    g_autofree uint64_t *personas = g_new0(uint64_t, tally->personas->len + 1);
    uint64_t choices = 0;
    for (int32_t row = 0; row < rows->count; row++) {
        /* Groups hold whole players, so they also vouch for the length of a career. */
        int64_t group = rows->game[row] / check->results->options->career % TALLY_GROUPS;
        endings[(int64_t)rows->outcome[row] * TALLY_GROUPS + group]++;
        personas[rows->persona[row]]++;
        choices += (uint64_t)rows->choices[row];
    }
    check_count(check, choices, tally_choices(tally), "/games/choices");
    for (size_t i = 0; i < (size_t)tally->outcomes->len * TALLY_GROUPS; i++)
        check_count(
            check, endings[i],
            g_array_index(tally->outcomes, Outcome, i / TALLY_GROUPS).games[i % TALLY_GROUPS],
            "/games/outcome, /games/game or the career in /options");
    for (guint i = 0; i < tally->personas->len; i++)
        check_count(check, personas[i], tally_games(tally->personas->pdata[i]), "/games/persona");
}

static void check_seen(const RowCheck *check) {
    const Catalog *catalog = check->results->catalog;
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++) {
        uint64_t games = 0;
        for (int32_t row = 0; row < check->rows->count; row++)
            games += rows_saw(check->rows, row, scene);
        int32_t counter = catalog_item(catalog, ITEM_SCENE, scene)->counter + SCENE_RUNS;
        check_count(check, games, tally_count(check->results->tally, counter).games, "/games/seen");
    }
}

static void check_finals(const RowCheck *check, int32_t tracked) {
    const Rows *rows = check->rows;
    const Catalog *catalog = check->results->catalog;
    int32_t cell = catalog_cell(catalog, catalog->point_count, tracked);
    const Histogram *values = &check->results->tally->histograms[cell];
    Moments all = tally_moments(check->results->tally, cell), own = {0};
    bool agrees = true;
    for (int32_t row = 0; row < rows->count; row++) {
        double value = rows->finals[(int64_t)row * rows->tracked_count + tracked];
        /* Format 1 cut its extremes off as it did its sums. */
        double held = CLAMP(value, -MOMENTS_LARGEST, MOMENTS_LARGEST);
        agrees &= !(held < fmin(values->least, MOMENTS_LARGEST) ||
                    held > fmax(values->most, -MOMENTS_LARGEST));
        moments_add(&own, &value, 1);
    }
    check_count(check, own.count, all.count, "/games/final");
    if (check->has_all) agrees &= own.sum[0] == all.sum[0] && own.sum[1] == all.sum[1];
    hdf_require_unchanged(check->hdf, agrees, "/games/final");
    moments_clear(&own);
}

void cross_check_results(Hdf *hdf, const Results *results, const Rows *rows) {
    check_stamp(hdf, results);
    if (!hdf_ok(hdf, NULL)) return;
    check_figures(hdf, "/", results);
    for (guint i = 0; i < results->tally->personas->len; i++) {
        Results own = results_of_persona(results, (int32_t)i);
        g_autofree char *root = g_strdup_printf("/personas/%u", i);
        check_figures(hdf, root, &own);
    }
    uint64_t games = tally_games(results->tally);
    RowCheck check = {hdf, results, rows, games <= LIMIT_ROWS};
    check_count(&check, (uint64_t)rows->count, games, "/games/game");
    check_outcomes(&check);
    check_seen(&check);
    for (int32_t tracked = 0; tracked < rows->tracked_count; tracked++)
        check_finals(&check, tracked);
}
