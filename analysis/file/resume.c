/* Reads and writes results together with their saved rows, and finds what differs between two runs
 * that are meant to be the same batch. */
#include "analysis/file/resume.h"

#include "analysis/file/format1.h"
#include "analysis/file/hdf.h"
#include "model/util/diagnostics.h"
#include "model/limits.h"
#include "model/version.h"

#include <stdlib.h>

Resumable *resumable_read(const char *path, GError **error) {
    g_autoptr(Resumable) saved = g_new0(Resumable, 1);
    saved->results = results_read(path, error);
    if (!saved->results) return NULL;
    if (!saved->results->extent.planned) {
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "%s was not saved in a way that can be resumed or merged; run it afresh", path);
        return NULL;
    }
    saved->rows = results_read_saved_rows(path, saved->results, error);
    return saved->rows ? g_steal_pointer(&saved) : NULL;
}

bool resumable_is_unfinished(const char *path) {
    Hdf *hdf = hdf_open_stamp(path, (HdfFormat){"sagasim results", INT64_MAX});
    if (!hdf) return false;
    json_auto_t *options = json_loads(hdf_get_text(hdf, "options"), 0, NULL);
    int64_t reached = json_integer_value(json_object_get(options, "games")), planned = 0;
    if (hdf_has(hdf, "batch")) {
        hdf_enter(hdf, "/", "batch");
        planned = hdf_get_integer(hdf, "games_planned");
    }
    return hdf_close(hdf, NULL) && reached < planned;
}

void resumable_free(Resumable *saved) {
    if (!saved) return;
    results_free(saved->results);
    rows_free(saved->rows);
    g_free(saved);
}

bool resumable_write(const char *path, const Results *results, const Rows *rows, GError **error) {
    ResultsWriter *writer = results_begin(path, results->catalog, error);
    if (!writer) return false;
    Rows first = rows_slice(rows, 0, MIN(rows->count, LIMIT_ROWS));
    Rows later = rows_slice(rows, first.count, rows->count - first.count);
    if (results_add_rows(writer, &first, error) && results_add_later_rows(writer, &later, error))
        return results_finish(writer, results, error);
    results_abandon(writer);
    return false;
}

typedef struct {
    const Results *results;
    const char *name;
} NamedResults;

static char *unlike(const char *what, const char *first, NamedResults one, const char *second,
                    NamedResults other) {
    if (g_str_equal(first, second)) return NULL;
    return g_strdup_printf("%s is %s in %s and %s in %s", what, first, one.name, second,
                           other.name);
}

static char *option_in_words(const json_t *value) {
    if (json_is_string(value)) return g_strdup(json_string_value(value));
    if (json_is_integer(value) && json_integer_value(value))
        return g_strdup_printf("%lld", json_integer_value(value));
    if (json_real_value(value) > 0) return g_strdup_printf("%.15g", json_real_value(value));
    if (!json_array_size(value)) return g_strdup("not given");
    char *list = json_dumps(value, 0), *words = g_strdup(list);
    free(list);
    return words;
}

/* Every stored option must match unless it is exempted here, so that a new one cannot be
 * forgotten. */
static json_t *deciding_options(const Options *options) {
    json_t *json = options_to_json(options);
    json_object_del(json, "games");
    json_object_del(json, "strict");
    if (options->engine == ENGINE_PLAIN)
        json_object_set_new(json, "engine", json_string(ENGINE_NAMES[ENGINE_FAST]));
    return json;
}

static char *options_difference(NamedResults one, NamedResults other) {
    json_auto_t *ours = deciding_options(one.results->options);
    json_auto_t *theirs = deciding_options(other.results->options);
    const char *key;
    json_t *value;
    json_object_foreach(ours, key, value) {
        g_autofree char *flag = g_strdelimit(g_strconcat("--", key, NULL), "_", '-');
        g_autofree char *first = option_in_words(value);
        g_autofree char *second = option_in_words(json_object_get(theirs, key));
        char *difference = unlike(flag, first, one, second, other);
        if (difference) return difference;
    }
    return NULL;
}

/* The name of a file that `sources` has, and `others` lacks or has with another text; or NULL. */
static const char *changed_file(const Sources *sources, const Sources *others) {
    for (int32_t file = 0; sources && others && file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        if (source->kind == SOURCE_ARGUMENT) continue;
        int32_t found = sources_find(others, source->name);
        if (found < 0 || !g_str_equal(sources_at(others, found)->text, source->text))
            return source->name;
    }
    return NULL;
}

static char *content_difference(NamedResults one, NamedResults other) {
    const Results *a = one.results, *b = other.results;
    bool same_game = g_str_equal(a->content_digest, b->content_digest);
    if (same_game && g_strcmp0(a->catalog->chooser_digest, b->catalog->chooser_digest) == 0)
        return NULL;
    const char *file = changed_file(a->sources, b->sources);
    if (!file) file = changed_file(b->sources, a->sources);
    return g_strdup_printf("the %s differs between %s and %s%s%s",
                           same_game ? "chooser's file" : "content", one.name, other.name,
                           file ? ", first in " : "", file ? file : "");
}

static const char *or_else(const char *text, const char *usual) { return text ? text : usual; }

/* Games from format 1 have not counted the details, so there the two may differ. */
static bool same_shape(const Results *one, const Results *other) {
    const Catalog *a = one->catalog, *b = other->catalog;
    bool lacks_details = one->tally->from_format_1 || (other->tally && other->tally->from_format_1);
    for (ItemKind kind = 0; kind < (lacks_details ? ITEM_FIRST_DETAIL : ITEM_KINDS); kind++)
        if (catalog_count(a, kind) != catalog_count(b, kind)) return false;
    return a->tracked->len == b->tracked->len && a->point_count == b->point_count &&
           a->personas->len == b->personas->len;
}

/* Whether `others` has every file that the author wrote in `sources`, with the same text. An ink
 * story's compiled form or export is stored beside its source, and may differ from one sagasim to
 * the next. */
static bool has_authors_files(const Sources *sources, const Sources *others) {
    bool has_ink_source = format1_may_differ_in_story(sources);
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        bool is_compiled =
            has_ink_source &&
            g_regex_match_simple("\\.js(on)?\\z", source->name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (source->kind != SOURCE_GAME || is_compiled) continue;
        int32_t found = sources_find(others, source->name);
        if (found < 0 || !g_str_equal(sources_at(others, found)->text, source->text)) return false;
    }
    return true;
}

static bool is_same_writing(const Results *earlier, const Results *wanted) {
    if (earlier->sources)
        return has_authors_files(earlier->sources, wanted->sources) &&
               has_authors_files(wanted->sources, earlier->sources);
    g_autofree char *digest = format1_content_digest(wanted->sources);
    return g_str_equal(digest, earlier->content_digest) ||
           format1_may_differ_in_story(wanted->sources);
}

bool resumable_is_outdated(const Results *earlier, const Results *wanted) {
    if (!earlier->tally->from_format_1) return false;
    g_autofree char *options =
        options_difference((NamedResults){earlier, ""}, (NamedResults){wanted, ""});
    if (options || !is_same_writing(earlier, wanted)) return false;
    return !g_str_equal(earlier->content_digest, wanted->content_digest) ||
           !same_shape(earlier, wanted) ||
           !g_str_equal(earlier->random_scheme, or_else(wanted->random_scheme, RANDOM_SCHEME));
}

char *resumable_difference(const Results *one, const char *one_name, const Results *other,
                           const char *other_name) {
    NamedResults a = {one, one_name}, b = {other, other_name};
    char *found = unlike("sagasim's version", or_else(one->version, SAGASIM_VERSION), a,
                         or_else(other->version, SAGASIM_VERSION), b);
    if (!found)
        found = unlike("the random scheme", or_else(one->random_scheme, RANDOM_SCHEME), a,
                       or_else(other->random_scheme, RANDOM_SCHEME), b);
    if (!found) found = options_difference(a, b);
    if (!found) found = content_difference(a, b);
    if (!found)
        found = unlike("what the expectations measure", or_else(one->extent.metrics, "nothing"), a,
                       or_else(other->extent.metrics, "nothing"), b);
    if (found ||
        (same_shape(one, other) && one->catalog->metric_count == other->catalog->metric_count))
        return found;
    return g_strdup_printf("%s and %s do not count the same things", one_name, other_name);
}
