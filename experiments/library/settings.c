/* The library's `Sagasim` handle: the options and callbacks that a client has set, and its last
 * failure. */
#include "experiments/library/handles.h"
#include "experiments/run/failure.h"
#include "model/limits.h"
#include "model/version.h"

const char *sagasim_version(void) { return SAGASIM_VERSION; }

Sagasim *sagasim_new(void) {
    Sagasim *sagasim = g_new0(Sagasim, 1);
    sagasim->options = json_pack("{s[] s[]}", "set", "track");
    sagasim->loading.purpose = FOR_COUNTING;
    sagasim->recording.keeps_rows = true;
    return sagasim;
}

void sagasim_free(Sagasim *sagasim) {
    if (!sagasim) return;
    json_decref(sagasim->options);
    g_clear_error(&sagasim->error);
    g_free(sagasim);
}

const char *sagasim_error(const Sagasim *sagasim) {
    return sagasim->error ? sagasim->error->message : "";
}

SagasimStatus library_finish(Sagasim *sagasim, GError *error) {
    g_clear_error(&sagasim->error);
    sagasim->error = error;
    if (!error) return SAGASIM_OK;
    bool is_input = g_error_matches(error, SAGASIM_ERROR, FAILURE_INPUT);
    return is_input ? SAGASIM_BAD_INPUT : SAGASIM_SYSTEM_FAILED;
}

bool library_succeeded(const Sagasim *sagasim, SagasimStatus status, GError **error) {
    if (status != SAGASIM_OK) g_propagate_error(error, g_error_copy(sagasim->error));
    return status == SAGASIM_OK;
}

void library_set_loading(Sagasim *sagasim, Loading loading) { sagasim->loading = loading; }

void library_set_recording(Sagasim *sagasim, Recording recording, RunHost host) {
    sagasim->recording = recording;
    sagasim->host = host;
}

void sagasim_on_diagnostic(Sagasim *sagasim, SagasimOnDiagnostic *callback, void *data) {
    sagasim->on_diagnostic = callback;
    sagasim->diagnostic_data = data;
}

void sagasim_on_progress(Sagasim *sagasim, SagasimOnProgress *callback, void *data) {
    sagasim->on_progress = callback;
    sagasim->progress_data = data;
}

typedef enum { OPTION_TEXT, OPTION_LIST, OPTION_FLAG, OPTION_NUMBER, OPTION_THREADS } OptionKind;

typedef struct {
    const char *name; /* as the client gives it */
    const char *key;  /* as options_from_json reads it */
    OptionKind kind;
    int least, most; /* for a number */
} OptionRule;

static const OptionRule RULES[] = {
    {"chooser", "chooser", OPTION_TEXT, 0, 0},
    {"start", "start", OPTION_TEXT, 0, 0},
    {"given", "given", OPTION_TEXT, 0, 0},
    {"set", "set", OPTION_LIST, 0, 0},
    {"track", "track", OPTION_LIST, 0, 0},
    {"strict", "strict", OPTION_FLAG, 0, 0},
    {"turns", "turns", OPTION_NUMBER, 1, LIMIT_TURNS},
    {"max-choices", "max_choices", OPTION_NUMBER, 0, INT32_MAX},
    {"career", "career", OPTION_NUMBER, 1, LIMIT_CAREER},
    {"threads", NULL, OPTION_THREADS, 1, MOST_THREADS},
};

static bool apply(Sagasim *sagasim, const OptionRule *rule, const char *value, GError **error) {
    json_t *options = sagasim->options;
    if (!value || !g_utf8_validate(value, -1, NULL))
        return fail_input(error, "%s needs a value in UTF-8", rule->name);
    if (rule->kind == OPTION_TEXT) {
        json_object_set_new(options, rule->key, json_string(value));
    } else if (rule->kind == OPTION_LIST) {
        json_array_append_new(json_object_get(options, rule->key), json_string(value));
    } else if (rule->kind == OPTION_FLAG) {
        bool is_true = g_str_equal(value, "true");
        if (!is_true && !g_str_equal(value, "false"))
            return fail_input(error, "%s takes true or false, not \"%s\"", rule->name, value);
        json_object_set_new(options, rule->key, json_boolean(is_true));
    } else {
        gint64 number = 0;
        if (!g_ascii_string_to_signed(value, 10, rule->least, rule->most, &number, NULL))
            return fail_input(error, "%s takes a whole number from %d to %d, not \"%s\"",
                              rule->name, rule->least, rule->most, value);
        if (rule->kind == OPTION_THREADS)
            sagasim->threads = (int)number;
        else
            json_object_set_new(options, rule->key, json_integer(number));
    }
    return true;
}

SagasimStatus sagasim_set_option(Sagasim *sagasim, const char *name, const char *value) {
    GError *error = NULL;
    const OptionRule *rule = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (g_str_equal(name, RULES[i].name)) rule = &RULES[i];
    if (rule)
        apply(sagasim, rule, value, &error);
    else
        fail_input(&error, "there is no option named \"%s\"", name);
    return library_finish(sagasim, error);
}
