/* A results file as a whole: its stamp, options, sources and rows. */
#include "analysis/file/results.h"

#include "analysis/stats/odds.h"
#include "analysis/file/cross_check.h"
#include "analysis/file/store.h"
#include "analysis/file/store_generations.h"
#include "model/limits.h"
#include "model/version.h"

#include <stdlib.h>

static const HdfFormat FORMAT = {"sagasim results", 2};

static const Field SOURCE_FIELDS[] = {{"kind", HDF_INT32, offsetof(Source, kind)},
                                      {"name", HDF_TEXT, offsetof(Source, name)},
                                      {"path", HDF_TEXT, offsetof(Source, path)},
                                      {"text", HDF_TEXT, offsetof(Source, text)},
                                      {0}};
G_STATIC_ASSERT(sizeof(SourceKind) == sizeof(int32_t));

static const Field PERSONA_FIELDS[] = {{"name", HDF_TEXT, offsetof(Persona, name)},
                                       {"share", HDF_REAL, offsetof(Persona, share)},
                                       {0}};

struct ResultsWriter {
    Hdf *hdf;
    const Catalog *catalog;
};

void results_free(Results *results) {
    if (!results) return;
    options_free(results->options);
    catalog_free(results->catalog);
    tally_free(results->tally);
    trajectories_free(results->trajectories);
    sources_free(results->sources);
    g_free(results->content_digest);
    g_free(results->random_scheme);
    g_free(results->version);
    g_free(results->stored_digest);
    g_free(results->extent.metrics);
    g_free(results->payouts);
    g_free(results);
}

static void begin_rows(Hdf *hdf, const char *group, const Catalog *catalog) {
    g_autoptr(Rows) none = rows_new(catalog, 0);
    bool has_personas = catalog->personas->len > 0;
    hdf_enter(hdf, "/", group);
    hdf_growing_axis(hdf, "game");
    store_value_axis(hdf, catalog);
    hdf_axis(hdf, "seen_byte", (size_t)none->seen_bytes, 1);
    hdf_write(hdf, "outcome", HDF_INT32, AXES("game"), NULL);
    hdf_write(hdf, "turns", HDF_INT32, AXES("game"), NULL);
    hdf_write(hdf, "choices", HDF_INT32, AXES("game"), NULL);
    if (has_personas) hdf_write(hdf, "persona", HDF_INT32, AXES("game"), NULL);
    if (none->tracked_count) hdf_write(hdf, "final", HDF_REAL, AXES("game", "value"), NULL);
    if (none->seen_bytes) hdf_write(hdf, "seen", HDF_UINT8, AXES("game", "seen_byte"), NULL);
}

ResultsWriter *results_begin(const char *path, const Catalog *catalog, GError **error) {
    Hdf *hdf = hdf_create(path, FORMAT, error);
    if (!hdf) return NULL;
    begin_rows(hdf, "games", catalog);
    if (!hdf_ok(hdf, NULL)) {
        hdf_close(hdf, error);
        return NULL;
    }
    return g_memdup2(&(ResultsWriter){hdf, catalog}, sizeof(ResultsWriter));
}

bool results_add_rows(ResultsWriter *writer, const Rows *rows, GError **error) {
    Hdf *hdf = writer->hdf;
    size_t count = (size_t)rows->count;
    hdf_append(hdf, "game", HDF_INT64, count, rows->game);
    hdf_append(hdf, "outcome", HDF_INT32, count, rows->outcome);
    hdf_append(hdf, "turns", HDF_INT32, count, rows->turns);
    hdf_append(hdf, "choices", HDF_INT32, count, rows->choices);
    if (writer->catalog->personas->len) hdf_append(hdf, "persona", HDF_INT32, count, rows->persona);
    if (rows->tracked_count) hdf_append(hdf, "final", HDF_REAL, count, rows->finals);
    if (rows->seen_bytes) hdf_append(hdf, "seen", HDF_UINT8, count, rows->seen);
    return hdf_ok(hdf, error);
}

bool results_add_later_rows(ResultsWriter *writer, const Rows *rows, GError **error) {
    if (rows->count) begin_rows(writer->hdf, "later_games", writer->catalog);
    return results_add_rows(writer, rows, error);
}

static void write_stamp(Hdf *hdf, const Results *results, const char *digest) {
    json_t *json = options_to_json(results->options);
    char *options = json_dumps(json, JSON_ENSURE_ASCII);
    hdf_enter(hdf, "/", "");
    hdf_set_text(hdf, "sagasim_version", results->version ? results->version : SAGASIM_VERSION);
    hdf_set_text(hdf, "random_scheme",
                 results->random_scheme ? results->random_scheme : RANDOM_SCHEME);
    hdf_set(hdf, "seed", HDF_UINT64, &results->options->seed);
    hdf_set(hdf, "game_count", HDF_UINT64, &(uint64_t){tally_games(results->tally)});
    hdf_set_text(hdf, "chooser", results->options->chooser);
    hdf_require(hdf, options, "the options");
    hdf_set_text(hdf, "options", options);
    hdf_set_text(hdf, "content_digest", results->content_digest);
    hdf_set_text(hdf, "digest", digest);
    free(options);
    json_decref(json);
}

static void read_stamp(Hdf *hdf, Results *results) {
    json_t *json = json_loads(hdf_get_text(hdf, "options"), JSON_REJECT_DUPLICATES, NULL);
    results->options = json ? options_from_json(json) : NULL;
    json_decref(json);
    hdf_require(hdf, results->options, "options");
    results->content_digest = g_strdup(hdf_get_text(hdf, "content_digest"));
    results->random_scheme = g_strdup(hdf_get_text(hdf, "random_scheme"));
    results->version = g_strdup(hdf_get_text(hdf, "sagasim_version"));
    results->stored_digest = g_strdup(hdf_get_text(hdf, "digest"));
}

static void write_sources(Hdf *hdf, const Sources *sources) {
    g_autoptr(GArray) stored = g_array_new(FALSE, FALSE, sizeof(Source));
    for (int32_t file = 0; file < sources_count(sources); file++)
        if (sources_at(sources, file)->kind != SOURCE_ARGUMENT)
            g_array_append_vals(stored, sources_at(sources, file), 1);
    hdf_enter(hdf, "/", "sources");
    hdf_axis(hdf, "source", stored->len, 1);
    store_write_fields(hdf, SOURCE_FIELDS, "source", stored->data, sizeof(Source));
}

static Sources *read_sources(Hdf *hdf) {
    hdf_enter(hdf, "/", "sources");
    Sources *sources = sources_new();
    sources->closed = true;
    g_autofree Source *stored = store_read_fields(hdf, SOURCE_FIELDS, "source", sizeof *stored);
    for (size_t i = 0, count = hdf_length(hdf, "source"); i < count; i++) {
        const Source *source = &stored[i];
        bool sound = (source->kind == SOURCE_GAME || source->kind == SOURCE_WORLD ||
                      source->kind == SOURCE_CHOOSER) &&
                     g_utf8_validate(source->text, -1, NULL);
        if (!hdf_require(hdf, sound, "sources")) break;
        sources_add(sources, source->kind, source->name, source->path, source->text);
    }
    return sources;
}

static void write_personas(Hdf *hdf, const Results *results) {
    const GArray *personas = results->catalog->personas;
    hdf_enter(hdf, "/", "personas");
    store_named_axis(hdf, "persona", personas, offsetof(Persona, name));
    store_write_fields(hdf, PERSONA_FIELDS, "persona", personas->data, sizeof(Persona));
    for (guint i = 0; i < personas->len; i++) {
        Results own = results_of_persona(results, (int32_t)i);
        g_autofree char *root = g_strdup_printf("/personas/%u", i);
        hdf_enter(hdf, root, "");
        store_write_tally(hdf, root, own.catalog, own.tally);
        store_write_generations(hdf, root, &own);
        store_write_figures(hdf, root, own.catalog, store_work_out_figures(&own));
    }
}

static void read_personas(Hdf *hdf, Results *results) {
    hdf_enter(hdf, "/", "");
    if (!hdf_has(hdf, "personas")) return;
    hdf_enter(hdf, "/", "personas");
    size_t count = hdf_length(hdf, "persona");
    hdf_require(hdf, count <= LIMIT_PERSONAS, "persona");
    g_autofree Persona *read = store_read_fields(hdf, PERSONA_FIELDS, "persona", sizeof *read);
    for (size_t i = 0; i < count && hdf_ok(hdf, NULL); i++) {
        g_autofree char *root = g_strdup_printf("/personas/%zu", i);
        Persona persona = {arena_strdup(results->catalog->arena, read[i].name), read[i].share};
        g_array_append_val(results->catalog->personas, persona);
        g_ptr_array_add(results->tally->personas, store_read_tally(hdf, root, results->catalog));
    }
}

/* What is worked out on a second thread, while the first writes what needs no working out. */
typedef struct {
    const Results *results;
    StoredFigures figures;
    char *digest;
} DerivedData;

static gpointer derive(gpointer data) {
    DerivedData *derived = data;
    derived->figures = store_work_out_figures(derived->results);
    derived->digest = results_digest(derived->results);
    return NULL;
}

bool results_finish(ResultsWriter *writer, const Results *results, GError **error) {
    Hdf *hdf = writer->hdf;
    g_free(writer);
    DerivedData derived = {.results = results};
    GThread *second = g_thread_try_new(NULL, derive, &derived, NULL);
    store_write_catalog(hdf, results->catalog);
    store_write_tally(hdf, "/", results->catalog, results->tally);
    store_write_generations(hdf, "/", results);
    if (results->extent.planned) store_write_extent(hdf, results);
    if (results->trajectories)
        store_write_trajectories(hdf, results->catalog, results->trajectories);
    if (results->sources) write_sources(hdf, results->sources);
    if (second)
        g_thread_join(second);
    else
        derive(&derived);
    write_stamp(hdf, results, derived.digest);
    g_free(derived.digest);
    store_write_figures(hdf, "/", results->catalog, derived.figures);
    if (results->tally->personas->len) write_personas(hdf, results);
    if (results->payouts) store_write_payouts(hdf, results);
    return hdf_commit(hdf, error);
}

void results_abandon(ResultsWriter *writer) {
    if (!writer) return;
    hdf_close(writer->hdf, NULL);
    g_free(writer);
}

bool results_are_at(const char *path) { return hdf_is_stamped(path, FORMAT); }

Results *results_read(const char *path, GError **error) {
    Hdf *hdf = hdf_open(path, FORMAT, error);
    if (!hdf) return NULL;
    g_autoptr(Results) results = g_new0(Results, 1);
    read_stamp(hdf, results);
    if (hdf_has(hdf, "sources")) results->sources = read_sources(hdf);
    results->catalog =
        store_read_catalog(hdf, results->options ? results->options->max_choices : 0);
    if (results->catalog && results->sources)
        results->sources->title = g_strdup(results->catalog->name);
    if (results->catalog) store_read_extent(hdf, results);
    if (results->catalog) results->tally = store_read_tally(hdf, "/", results->catalog);
    if (results->tally) read_personas(hdf, results);
    if (results->tally) store_read_metrics(hdf, results);
    if (results->tally) store_read_payouts(hdf, results);
    results->lacks_checksums = hdf_lacks_checksums(hdf);
    if (results->lacks_checksums && hdf_ok(hdf, NULL)) {
        g_autoptr(Rows) rows = results_read_rows(path, results, NULL);
        if (hdf_require(hdf, rows, "/games")) cross_check_results(hdf, results, rows);
    }
    return hdf_close(hdf, error) ? g_steal_pointer(&results) : NULL;
}

bool results_read_trajectories(const char *path, Results *results, GError **error) {
    Hdf *hdf = hdf_open(path, FORMAT, error);
    if (!hdf) return false;
    if (hdf_has(hdf, "trajectories"))
        results->trajectories = store_read_trajectories(hdf, results->catalog);
    return hdf_close(hdf, error);
}

static Rows *read_rows(Hdf *hdf, const Rows *shape) {
    Rows *rows = g_new(Rows, 1);
    size_t count = hdf_length(hdf, "game");
    hdf_require(hdf, count <= INT32_MAX, "game");
    hdf_require(hdf, hdf_length(hdf, "value") == (size_t)shape->tracked_count, "value");
    hdf_require(hdf, hdf_length(hdf, "seen_byte") == (size_t)shape->seen_bytes, "seen_byte");
    *rows = *shape;
    rows->count = (int32_t)count;
    rows->game = hdf_read(hdf, "game", HDF_INT64, AXES("game"));
    rows->outcome = hdf_read(hdf, "outcome", HDF_INT32, AXES("game"));
    rows->persona = hdf_has(hdf, "persona") ? hdf_read(hdf, "persona", HDF_INT32, AXES("game"))
                                            : g_new0(int32_t, count + 1);
    rows->turns = hdf_read(hdf, "turns", HDF_INT32, AXES("game"));
    rows->choices = hdf_read(hdf, "choices", HDF_INT32, AXES("game"));
    rows->finals = shape->tracked_count ? hdf_read(hdf, "final", HDF_REAL, AXES("game", "value"))
                                        : g_new0(double, 1);
    rows->seen = shape->seen_bytes ? hdf_read(hdf, "seen", HDF_UINT8, AXES("game", "seen_byte"))
                                   : g_new0(uint8_t, 1);
    return rows;
}

static Rows *with_later_rows(Hdf *hdf, const Catalog *catalog, Rows *first) {
    hdf_enter(hdf, "/", "");
    if (!hdf_has(hdf, "later_games")) return first;
    hdf_enter(hdf, "/", "later_games");
    g_autoptr(Rows) later = read_rows(hdf, first);
    if (!hdf_require(hdf, later->count <= INT32_MAX - first->count, "game")) return first;
    Rows *all = rows_new(catalog, first->count + later->count);
    for (int32_t row = 0; row < first->count; row++) rows_copy(all, all->count++, first, row);
    for (int32_t row = 0; row < later->count; row++) rows_copy(all, all->count++, later, row);
    rows_free(first);
    return all;
}

static Rows *rows_of_file(const char *path, const Results *results, bool later, GError **error) {
    Hdf *hdf = hdf_open(path, FORMAT, error);
    if (!hdf) return NULL;
    hdf_enter(hdf, "/", "games");
    g_autoptr(Rows) shape = rows_new(results->catalog, 0);
    g_autoptr(Rows) rows = read_rows(hdf, shape);
    if (later) rows = with_later_rows(hdf, results->catalog, rows);
    for (int32_t i = 0; i < rows->count && hdf_ok(hdf, NULL); i++) {
        hdf_require(hdf, (guint)rows->outcome[i] < results->tally->outcomes->len, "outcome");
        hdf_require(hdf, (guint)rows->persona[i] < MAX(results->tally->personas->len, 1),
                    "persona");
        hdf_require(hdf, rows->game[i] > (i ? rows->game[i - 1] : -1), "game");
    }
    return hdf_close(hdf, error) ? g_steal_pointer(&rows) : NULL;
}

Rows *results_read_rows(const char *path, const Results *results, GError **error) {
    return rows_of_file(path, results, false, error);
}

Rows *results_read_saved_rows(const char *path, const Results *results, GError **error) {
    return rows_of_file(path, results, true, error);
}
