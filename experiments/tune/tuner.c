/* Connects the search (search.h) to a game. It turns each setting into an axis of the search, plays
 * the batches that the search asks for, and assembles the answer. */
#include "experiments/tune/tuner.h"

#include "experiments/run/progress.h"
#include "experiments/run/record.h"
#include "experiments/study/trial.h"
#include "model/util/sort.h"

#include <string.h>

/* The largest batch holds about this many counted events, so that its size follows the length of a
 * game and yet is the same on every machine. */
static const double EVENTS_IN_BATCH = 8e7;
/* Past this share of games that stop short, a figure says more about the stopping than the game. */
static const double MOST_BROKEN = 0.01;
enum {
    SMALLEST_BATCH = 20000,
    AMPLE_BATCH = 500000,
    AMPLE_HITS = 50000, /* puts odds within 1% of themselves */
    LARGEST_BATCH = 10000000,
    GAMES_TO_TRY = 64,
};

/* The search's result, and what is known of the latest batch. TuneAnswer explains the fields. */
typedef struct {
    const char *game; /* its name, in the plan's arena */
    Tuning tuning;
    SettingValue values[MOST_TUNED];
    CurrentSetting current[MOST_TUNED];
    bool has_manifest, took_fractions, too_many_broken, passed_over;
    uint64_t seed, broken, faults;
    int64_t batches, games;
} Tuned;

typedef struct {
    const TunePlan *plan;
    const Trial *trial;
    Tuned *tuned;
    Progress progress;
    GError **error;
} Tuner;

static int by_number(const void *one, const void *other) {
    double first = ((const SettingValue *)one)->number;
    double second = ((const SettingValue *)other)->number;
    return (first > second) - (first < second);
}

/* For a setting with listed values, the axis gives a position among them, from the lowest. */
static SettingValue value_at(const Setting *setting, double axis, Arena *arena) {
    if (setting->count) return setting->values[(int)axis];
    Setting bare = *setting;
    bare.is_range = false; /* which keeps the figures of a small value in a wide range */
    return setting_value(&bare, axis, arena);
}

static Axis axis_of(const Setting *setting, const CurrentSetting *current) {
    double present = current->number;
    if (!setting->count) {
        bool counts = !current->is_weight && (isnan(present) || present == floor(present));
        return (Axis){setting->low, setting->high, present,
                      setting->is_whole || (setting->looks_whole && counts)};
    }
    sort_stably(setting->values, (size_t)setting->count, sizeof(SettingValue), by_number);
    int nearest = 0;
    for (int i = 1; i < setting->count; i++)
        if (fabs(setting->values[i].number - present) <
            fabs(setting->values[nearest].number - present))
            nearest = i;
    return (Axis){0, setting->count - 1, isnan(present) ? present : nearest, true};
}

static bool show_progress(void *context, int64_t played) {
    progress_show(&((Tuner *)context)->progress, played);
    return true;
}

/* A cap that the user set below the usual one is how long they mean a game to be. */
static bool too_many_broken(const Options *options, const Reading *reading, int64_t games) {
    g_autoptr(Options) usual = options_new();
    bool cap_is_meant = options->max_choices < usual->max_choices;
    return (double)(cap_is_meant ? reading->faults : reading->broken) > MOST_BROKEN * (double)games;
}

static bool sample(void *context, const double *axes, int64_t games, int batch,
                   Estimate *estimates) {
    Tuner *tuner = context;
    const TunePlan *plan = tuner->plan;
    Tuned *tuned = tuner->tuned;
    for (int i = 0; i < plan->setting_count; i++)
        tuned->values[i] = value_at(&plan->settings[i], axes[i], plan->arena);
    tuned->seed = plan->options->seed + (uint64_t)batch;
    tuned->batches++;
    tuned->games += games;

    g_autofree char *unit = batch
                                ? g_strdup("games to confirm")
                                : g_strdup_printf("games of try %" G_GINT64_FORMAT, tuned->batches);
    tuner->progress = progress_begin(games, unit);
    Reading readings[MOST_TARGETS];
    TrialRun run = {tuned->values, games,         tuned->seed, plan->threads,
                    false,         show_progress, tuner,       NULL};
    bool played = trial_play(tuner->trial, run, readings, tuner->error);
    if (played) progress_show(&tuner->progress, games);
    if (batch || !played) progress_end(&tuner->progress);
    if (!played) return false;
    tuned->broken = readings[0].broken;
    tuned->faults = readings[0].faults;
    tuned->too_many_broken = too_many_broken(plan->options, &readings[0], games);
    /* The search keeps away from points that give it no number. */
    bool withheld = tuned->too_many_broken && !batch;
    tuned->passed_over |= withheld;
    for (int i = 0; i < plan->target_count; i++)
        estimates[i] = withheld ? (Estimate){NAN, NAN, NAN} : readings[i].estimate;
    return true;
}

/* Goes by a few games at the present values, or mid-range. 0 after a failure. */
static int64_t largest_batch(const TunePlan *plan, const Problem *problem, GError **error) {
    g_autoptr(Options) options = trial_copy_options(plan->options);
    options->games = GAMES_TO_TRY;
    for (int i = 0; i < plan->setting_count; i++) {
        const Axis *axis = &problem->axes[i];
        double start = isnan(axis->present) ? (axis->low + axis->high) / 2
                                            : CLAMP(axis->present, axis->low, axis->high);
        SettingValue value =
            value_at(&plan->settings[i], axis->whole ? round(start) : start, plan->arena);
        g_ptr_array_add(options->set, g_strconcat(plan->settings[i].name, "=", value.text, NULL));
    }
    g_clear_pointer(&options->given, g_free);
    g_autoptr(Content) content =
        content_load(plan->game, options, FOR_COUNTING, WITHOUT_WARNINGS, error);
    g_autoptr(Record) record =
        content ? record_batch(content, (Recording){.threads = plan->threads}, error) : NULL;
    if (!record) return 0;
    double events = 1;
    for (int group = 0; group < TALLY_GROUPS; group++)
        for (int32_t i = 0; i < record->results.catalog->counter_count; i++)
            events += (double)record->results.tally->groups[group].counts[i].times;
    double ample = AMPLE_BATCH;
    for (int i = 0; i < plan->target_count; i++) {
        const TunedTarget *target = &problem->targets[i];
        if (target->is_share && target->span.most > 0)
            ample = fmax(ample, AMPLE_HITS / target->span.most);
    }
    double games = fmin(EVENTS_IN_BATCH * GAMES_TO_TRY / events, ample);
    return (int64_t)CLAMP(round(games / 10000) * 10000, SMALLEST_BATCH, LARGEST_BATCH);
}

static Problem problem_of(Tuner *tuner) {
    const TunePlan *plan = tuner->plan;
    Problem problem = {.axis_count = plan->setting_count,
                       .target_count = plan->target_count,
                       .sample = sample,
                       .context = tuner};
    tuner->tuned->game = arena_strdup(plan->arena, trial_game_name(tuner->trial));
    tuner->tuned->has_manifest = trial_has_manifest(tuner->trial);
    for (int i = 0; i < plan->setting_count; i++) {
        CurrentSetting *current = &tuner->tuned->current[i];
        *current = trial_current_setting(tuner->trial, i);
        problem.axes[i] = axis_of(&plan->settings[i], current);
    }
    for (int i = 0; i < plan->target_count; i++) {
        const Expectation *one = &plan->targets[i];
        problem.targets[i] = (TunedTarget){
            {one->least, one->most}, one->strict, one->exact, measure_is_share(&one->measure)};
    }
    return problem;
}

/* A range such as 0..10 only hints at whole numbers. False if fractions could not help. */
static bool allow_fractions(const TunePlan *plan, const Tuning *tuning, Problem *problem) {
    bool allowed = false;
    for (int i = 0; i < plan->setting_count; i++) {
        const Setting *setting = &plan->settings[i];
        if (!problem->axes[i].whole || setting->is_whole || setting->count || tuning->in_the_way[i])
            continue;
        problem->axes[i].whole = false;
        allowed = true;
    }
    return allowed;
}

static bool search(const Problem *problem, Tuned *tuned) {
    Tuning *tuning = &tuned->tuning;
    if (!search_settings(problem, tuning)) return false;
    if (!tuned->too_many_broken) return true;
    tuning->met = false;
    for (int i = 0; i < problem->target_count; i++) tuning->verdicts[i].met = false;
    return true;
}

static bool try_fractions(const Problem *problem, Tuned *tuned) {
    Tuned whole = *tuned;
    if (!search(problem, tuned)) return false;
    tuned->took_fractions = tuned->tuning.met;
    whole.batches = tuned->batches;
    whole.games = tuned->games;
    if (!tuned->tuning.met) *tuned = whole;
    return true;
}

static bool tune(const TunePlan *plan, Tuned *tuned, GError **error) {
    Measure measures[MOST_TARGETS] = {0};
    for (int i = 0; i < plan->target_count; i++) measures[i] = plan->targets[i].measure;
    g_autoptr(Trial) trial =
        trial_new((TrialPlan){plan->game, plan->options, plan->settings, plan->setting_count,
                              measures, plan->target_count, plan->arena},
                  error);
    if (!trial) return false;
    *tuned = (Tuned){0};
    Tuner tuner = {.plan = plan, .trial = trial, .tuned = tuned, .error = error};
    Problem problem = problem_of(&tuner);
    problem.games = plan->games ? plan->games : largest_batch(plan, &problem, error);
    if (!problem.games || !search(&problem, tuned)) return false;
    if (tuned->tuning.met || tuned->too_many_broken ||
        !allow_fractions(plan, &tuned->tuning, &problem))
        return true;
    return try_fractions(&problem, tuned);
}

static TunedSetting setting_answer(const TunePlan *plan, const Tuned *tuned, int index) {
    CurrentSetting *present = ARENA_NEW(plan->arena, CurrentSetting); /* which holds the keys */
    *present = tuned->current[index];
    SettingValue value = tuned->values[index];
    TunedSetting setting = {.name = plan->settings[index].name,
                            .text = value.text,
                            .number = value.number,
                            .present_text = present->text,
                            .present_number = present->number,
                            .in_the_way = tuned->tuning.in_the_way[index],
                            .keys = present->keys,
                            .per = present->per,
                            .world = present->world,
                            .file = present->file,
                            .line = present->line};
    const char *point = present->needs_point && !strchr(value.text, '.') ? ".0" : "";
    if (present->file)
        setting.edited_line = arena_printf(plan->arena, "%s%s%s%s", present->before, value.text,
                                           point, present->after);
    return setting;
}

static TunedMeasure target_answer(const Expectation *target, const TargetVerdict *verdict) {
    return (TunedMeasure){.text = target->text,
                          .name = target->measure.name,
                          .is_share = measure_is_share(&target->measure),
                          .exact = target->exact,
                          .tolerance = verdict->span.most - target->most,
                          .least = verdict->span.least,
                          .most = verdict->span.most,
                          .estimate = verdict->estimate,
                          .met = verdict->met,
                          .close = verdict->close,
                          .moved = verdict->moved};
}

bool tuner_tune(const TunePlan *plan, TuneAnswer *answer, GError **error) {
    Tuned tuned;
    if (!tune(plan, &tuned, error)) return false;
    TunedSetting *settings = arena_alloc(plan->arena, MOST_TUNED * sizeof *settings);
    TunedMeasure *targets = arena_alloc(plan->arena, MOST_TARGETS * sizeof *targets);
    for (int i = 0; i < plan->setting_count; i++) settings[i] = setting_answer(plan, &tuned, i);
    for (int i = 0; i < plan->target_count; i++)
        targets[i] = target_answer(&plan->targets[i], &tuned.tuning.verdicts[i]);
    *answer = (TuneAnswer){.game = tuned.game,
                           .settings = settings,
                           .targets = targets,
                           .setting_count = plan->setting_count,
                           .target_count = plan->target_count,
                           .met = tuned.tuning.met,
                           .has_manifest = tuned.has_manifest,
                           .took_fractions = tuned.took_fractions,
                           .chooser = plan->options->chooser,
                           .seed = tuned.seed,
                           .games = tuned.tuning.games,
                           .broken = tuned.broken,
                           .faults = tuned.faults,
                           .too_many_broken = tuned.too_many_broken,
                           .passed_over = tuned.passed_over,
                           .games_in_all = tuned.games};
    return true;
}
