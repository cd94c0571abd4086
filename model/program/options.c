/* The defaults of the options, their JSON form in results files, and their places for messages. */
#include "model/program/options.h"

#include "model/limits.h"

const char *const ENGINE_NAMES[] = {"fast", "plain", "scan", NULL};

Options *options_new(void) {
    Options *options = g_new(Options, 1);
    *options = (Options){.games = 10000,
                         .seed = 1,
                         .chooser = g_strdup("random"),
                         .set = g_ptr_array_new_with_free_func(g_free),
                         .track = g_ptr_array_new_with_free_func(g_free),
                         .max_choices = 10000,
                         .career = 1,
                         .metrics = g_array_new(FALSE, FALSE, sizeof(Metric)),
                         .origins = g_array_new(FALSE, FALSE, sizeof(OptionPlace))};
    return options;
}

void options_free(Options *options) {
    if (!options) return;
    g_free(options->chooser);
    g_ptr_array_unref(options->set);
    g_ptr_array_unref(options->track);
    g_free(options->start);
    g_free(options->given);
    g_array_unref(options->metrics);
    g_array_unref(options->origins);
    g_free(options);
}

static json_t *strings_to_json(const GPtrArray *strings) {
    json_t *array = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(array, json_string(strings->pdata[i]));
    return array;
}

json_t *options_to_json(const Options *options) {
    /* A string, since JSON readers round integers past 2^53. */
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, options->seed);
    return json_pack("{sI ss ss so so si ss? si sb ss si ss? sf}", "games",
                     (json_int_t)options->games, "seed", seed, "chooser", options->chooser, "set",
                     strings_to_json(options->set), "track", strings_to_json(options->track),
                     "turns", options->turns, "start", options->start, "max_choices",
                     options->max_choices, "strict", options->strict, "engine",
                     ENGINE_NAMES[options->engine], "career", options->career, "given",
                     options->given, "precision", options->precision);
}

char *options_metrics_in_words(const Options *options) {
    if (!options->metrics->len) return NULL;
    GString *words = g_string_new("");
    for (guint i = 0; i < options->metrics->len; i++) {
        const Metric *metric = &g_array_index(options->metrics, Metric, i);
        g_string_append_printf(words, "%s%s`%s`", i ? ", " : "",
                               metric->is_condition ? "whether " : "", metric->expression);
        if (metric->generation)
            g_string_append_printf(words, " in generation %d", metric->generation);
        if (metric->year != AT_THE_END) g_string_append_printf(words, " in year %d", metric->year);
    }
    return g_string_free(words, FALSE);
}

static bool strings_from_json(const json_t *array, GPtrArray *strings) {
    if (array && !json_is_array(array)) return false;
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text) return false;
        g_ptr_array_add(strings, g_strdup(text));
    }
    return true;
}

static bool engine_from_name(const char *name, Engine *engine) {
    for (int i = 0; ENGINE_NAMES[i]; i++) {
        if (!g_str_equal(name, ENGINE_NAMES[i])) continue;
        *engine = (Engine)i;
        return true;
    }
    return false;
}

Options *options_from_json(json_t *json) {
    g_autoptr(Options) options = options_new();
    json_int_t games = options->games;
    const char *seed = "1", *chooser = "random", *engine = "fast";
    json_t *set = NULL, *track = NULL, *start = NULL, *given = NULL;
    int strict = 0;
    if (json_unpack(json, "{s?I s?s s?s s?o s?o s?i s?o s?i s?b s?s s?i s?o s?F}", "games", &games,
                    "seed", &seed, "chooser", &chooser, "set", &set, "track", &track, "turns",
                    &options->turns, "start", &start, "max_choices", &options->max_choices,
                    "strict", &strict, "engine", &engine, "career", &options->career, "given",
                    &given, "precision", &options->precision) != 0)
        return NULL;
    options->games = games;
    options->strict = strict;
    options->start = g_strdup(json_string_value(start));
    options->given = g_strdup(json_string_value(given));
    g_free(options->chooser);
    options->chooser = g_strdup(chooser);
    bool sound = games >= 0 && games <= LIMIT_GAMES && options->turns >= 0 &&
                 options->turns <= LIMIT_TURNS && options->max_choices >= 0 &&
                 options->career >= 1 && options->career <= LIMIT_CAREER &&
                 g_ascii_string_to_unsigned(seed, 10, 0, G_MAXUINT64, &options->seed, NULL) &&
                 strings_from_json(set, options->set) && strings_from_json(track, options->track) &&
                 engine_from_name(engine, &options->engine);
    options->were_stored = true;
    options->stored_track_count = options->track->len;
    return sound ? g_steal_pointer(&options) : NULL;
}

const OptionPlace *options_place_of(const Options *options, const char *flag, const char *text) {
    for (guint i = 0; i < options->origins->len; i++) {
        const OptionPlace *origin = &g_array_index(options->origins, OptionPlace, i);
        if (g_str_equal(origin->flag, flag + 2) && g_str_equal(origin->text, text)) return origin;
    }
    return NULL;
}

Place options_quote(const Options *options, const char *flag, const char *text, Sources *sources) {
    const OptionPlace *origin = options_place_of(options, flag, text);
    if (!origin) return (Place){sources_add(sources, SOURCE_ARGUMENT, flag, flag, text), 1, 1};
    const Source *source = origin->source;
    return (Place){sources_add(sources, SOURCE_ARGUMENT, source->name, source->path, source->text),
                   origin->place.line, origin->place.column};
}
