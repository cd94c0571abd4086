/* Compiles a game afresh for each point of a study, with the point's values applied as --set would
 * apply them, then plays a batch and estimates the measures. */
#include "experiments/study/trial.h"

#include "analysis/file/format1.h"
#include "model/program/scheme.h"
#include "experiments/run/content.h"
#include "experiments/run/failure.h"
#include "scenes/files/find_files.h"
#include "sim/batch/batch.h"

struct Trial {
    TrialPlan plan;
    Sources *sources;
    char *name, *digest, *first_digest;
    const char *scheme;
    CurrentSetting current[MOST_SETTINGS];
};

/* The game as it is at one point. */
typedef struct {
    Options *options;
    Sources *sources;
    Program *program;
    Measure *measures;
    Diagnostics *diagnostics;
} Variant;

static void variant_clear(Variant *variant) {
    g_clear_pointer(&variant->program, program_free);
    options_free(variant->options);
    sources_free(variant->sources);
    g_free(variant->measures);
    diagnostics_free(variant->diagnostics);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Variant, variant_clear)

static void keep_files(Sources *kept, const Sources *sources) {
    for (int32_t file = sources_count(kept); file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        sources_add(kept, source->kind, source->name, source->path, source->text);
    }
}

/* Applies one value to the options. The origin makes messages point at the --vary that the user
 * wrote, and not at a --set that nobody typed. */
static void apply(Options *options, const Setting *setting, SettingValue value) {
    OptionPlace origin = {"set", NULL, setting->source, setting->place, value.place};
    if (setting->is_chooser) {
        g_free(options->chooser);
        options->chooser = g_strdup(value.text);
        origin = (OptionPlace){"chooser", options->chooser, setting->source, value.place, NOWHERE};
    } else {
        char *text = g_strconcat(setting->name, "=", value.text, NULL);
        g_ptr_array_add(options->set, text);
        origin.text = text;
    }
    g_array_prepend_val(options->origins, origin);
}

Options *trial_copy_options(const Options *options) {
    json_t *json = options_to_json(options);
    Options *copy = options_from_json(json);
    json_decref(json);
    copy->were_stored = false;
    return copy;
}

static Options *options_at(const TrialPlan *plan, const SettingValue *point) {
    Options *options = trial_copy_options(plan->options);
    options->precision = 0;
    g_array_append_vals(options->origins, plan->options->origins->data,
                        plan->options->origins->len);
    for (int32_t i = 0; i < plan->setting_count; i++) apply(options, &plan->settings[i], point[i]);
    return options;
}

static void bind_measure(Variant *variant, Measure *measure) {
    const Source *source = measure->metric.source;
    measure->metric.place.file =
        sources_add(variant->sources, SOURCE_ARGUMENT, source->name, source->path, source->text);
    measure_bind(measure, variant->program->catalog, variant->diagnostics);
}

static bool fail_at(const TrialPlan *plan, const SettingValue *point, GError **error) {
    g_autoptr(GString) where = g_string_new(NULL);
    for (int32_t i = 0; i < plan->setting_count; i++)
        g_string_append_printf(where, "%s%s=%s", i ? ", " : "", plan->settings[i].name,
                               point[i].text);
    return fail_input(error, "stopped by a mistake with %s", where->str);
}

static bool compile_variant(Variant *variant, const Trial *trial, TrialRun run, GError **error) {
    const TrialPlan *plan = &trial->plan;
    *variant = (Variant){options_at(plan, run.point), sources_new(), NULL,
                         g_memdup2(plan->measures, (gsize)plan->measure_count * sizeof(Measure)),
                         diagnostics_new()};
    keep_files(variant->sources, trial->sources);
    variant->sources->title = g_strdup(trial->sources->title);
    for (int32_t i = 0; i < plan->measure_count; i++)
        measure_ask(&variant->measures[i], variant->options);
    variant->program =
        compile_game(variant->sources, variant->options, FOR_COUNTING, variant->diagnostics);
    for (int32_t i = 0; variant->program && i < plan->measure_count; i++)
        bind_measure(variant, &variant->measures[i]);
    /* A study of a setting that the game overwrites would find that it does not matter. */
    for (int32_t file = 0; file < sources_count(variant->sources); file++)
        if (sources_at(variant->sources, file)->kind == SOURCE_ARGUMENT)
            diagnostics_harden(variant->diagnostics, 0, file);
    if (run.chooser_mark) {
        g_autofree char *digest = sources_chooser_digest(variant->sources);
        g_autofree char *start = g_strndup(digest, 2 * sizeof(uint64_t));
        *run.chooser_mark = g_ascii_strtoull(start, NULL, 16);
    }
    if (!variant->diagnostics->errors) return true;
    if (!run.quiet) diagnostics_print(variant->diagnostics, variant->sources, 0, stderr);
    return fail_at(plan, run.point, error);
}

bool trial_check(const Trial *trial, TrialRun run, GError **error) {
    g_auto(Variant) variant = {0};
    return compile_variant(&variant, trial, run, error);
}

static SettingValue end_of(const Setting *setting, bool highest, Arena *arena) {
    if (setting->count) return setting->values[highest ? setting->count - 1 : 0];
    return setting_value(setting, highest ? setting->high : setting->low, arena);
}

static bool check_ends(Trial *trial, Arena *arena, GError **error) {
    const TrialPlan *plan = &trial->plan;
    SettingValue *point = arena_alloc(arena, (size_t)plan->setting_count * sizeof(SettingValue));
    for (int32_t i = 0; i < plan->setting_count; i++)
        point[i] = end_of(&plan->settings[i], false, arena);
    g_auto(Variant) first = {0};
    if (!compile_variant(&first, trial, (TrialRun){.point = point}, error)) return false;
    diagnostics_print(first.diagnostics, first.sources, MOST_WARNINGS, stderr);
    trial->name = g_strdup(first.program->catalog->name);
    trial->digest = sources_digest(first.sources);
    if (!format1_may_differ_in_story(first.sources))
        trial->first_digest = format1_content_digest(first.sources);
    trial->scheme = scheme_of(first.program);
    for (int32_t i = 0; i < plan->setting_count; i++)
        point[i] = end_of(&plan->settings[i], true, arena);
    return trial_check(trial, (TrialRun){.point = point}, error);
}

static void find_current_settings(Trial *trial) {
    const TrialPlan *plan = &trial->plan;
    for (int32_t i = 0; i < plan->setting_count; i++) {
        g_autoptr(Sources) sources = sources_new();
        keep_files(sources, trial->sources);
        trial->current[i] =
            current_setting_of(plan->settings[i].name, sources, plan->options, plan->arena);
        if (trial->current[i].is_whole) setting_keep_whole(&plan->settings[i], plan->arena);
    }
}

Trial *trial_new(TrialPlan plan, GError **error) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Trial) trial = g_new(Trial, 1);
    *trial = (Trial){.plan = plan, .sources = find_game_files(plan.game, diagnostics)};
    diagnostics_print(diagnostics, trial->sources, MOST_WARNINGS, stderr);
    if (!content_is_sound(diagnostics, error)) return NULL;
    content_note_story(trial->sources, plan.game);
    if (!check_ends(trial, plan.arena, error)) return NULL;
    find_current_settings(trial);
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial) {
    sources_free(trial->sources);
    g_free(trial->name);
    g_free(trial->digest);
    g_free(trial->first_digest);
    g_free(trial);
}

const char *trial_game_name(const Trial *trial) { return trial->name; }

const char *trial_digest(const Trial *trial) { return trial->digest; }

const char *trial_first_digest(const Trial *trial) { return trial->first_digest; }

const char *trial_scheme(const Trial *trial) { return trial->scheme; }

CurrentSetting trial_current_setting(const Trial *trial, int32_t setting) {
    return trial->current[setting];
}

bool trial_has_manifest(const Trial *trial) {
    return sources_find(trial->sources, "game.yaml") >= 0;
}

static bool pass_progress(void *context, int64_t played, const Rows *rows G_GNUC_UNUSED) {
    const TrialRun *run = context;
    return run->on_progress(run->context, played);
}

static uint64_t games_ending_in(const Tally *tally, OutcomeKind kind) {
    uint64_t games = 0;
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (outcome->kind == kind) games += outcome_games(outcome);
    }
    return games;
}

bool trial_play(const Trial *trial, TrialRun run, Reading *readings, GError **error) {
    g_auto(Variant) variant = {0};
    if (!compile_variant(&variant, trial, run, error)) return false;
    variant.options->games = run.games;
    variant.options->seed = run.seed;
    g_autoptr(Chooser) chooser = chooser_new(variant.program);
    Batch batch = {.program = variant.program,
                   .options = variant.options,
                   .chooser = chooser,
                   .threads = run.threads,
                   .on_progress = run.on_progress ? pass_progress : NULL,
                   .context = &run};
    Results results = {.options = variant.options,
                       .catalog = variant.program->catalog,
                       .tally = batch_play(&batch)};
    bool finished = tally_games(results.tally) + results.tally->passed_over >= (uint64_t)run.games;
    uint64_t faults = games_ending_in(results.tally, OUTCOME_FAULT);
    uint64_t broken = faults + games_ending_in(results.tally, OUTCOME_LIMIT);
    if (finished && !measures_find_payouts(variant.measures, trial->plan.measure_count,
                                           variant.sources, &results)) {
        tally_free(results.tally);
        return fail_input(error, TOO_LARGE_FOR_PAYOUTS "; measure a median or a chance instead");
    }
    for (int32_t i = 0; finished && i < trial->plan.measure_count; i++) {
        const Measure *measure = &variant.measures[i];
        readings[i] = (Reading){measure_estimate(measure, &results),
                                measure_groups(measure, &results),
                                measure_games(measure, &results),
                                broken,
                                faults,
                                measure_payout(measure, &results)};
    }
    tally_free(results.tally);
    return finished || fail_system(error, "interrupted");
}
