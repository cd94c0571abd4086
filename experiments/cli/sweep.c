/* `sweep`: measures a game at many points of its settings, and ranks them. */
#include "analysis/file/atomic_file.h"
#include "analysis/report/plots.h"
#include "analysis/sweep/sweep_show.h"
#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "experiments/cli/experiment.h"
#include "experiments/cli/study_page.h"
#include "experiments/cli/vary.h"
#include "experiments/run/content.h"
#include "experiments/run/interrupt.h"
#include "experiments/mpi/ranks.h"
#include "experiments/sweep/sweep.h"
#include "experiments/sweep/sweep_resume.h"

#include <glib/gstdio.h>

static const Flag FLAG_MEASURE = {"measure", "M", "A figure such as 'mean(.food)'; repeatable",
                                  .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_DESIGN = {"design", "KIND", "grid or hypercube (default: whichever suits)",
                                 .takes = TAKES_WORD, .words = DESIGN_NAMES};
static const Flag FLAG_POINTS = {"points",
                                 "N",
                                 "Points of a Latin hypercube; or the most in a grid",
                                 .takes = TAKES_NUMBER,
                                 .least = 2,
                                 .most = MOST_POINTS};
static const Flag FLAG_OUTPUT = {"output", "FILE", "Where results go (default: NAME-sweep.h5)",
                                 .takes = TAKES_PATH, .letter = 'o'};
static const Flag FLAG_PLOTS = {
    "plots", "DIR", "Draw curves, heat maps and rankings, in this folder", .takes = TAKES_PATH};

static char *output_path(const Arguments *arguments) {
    const char *given = arguments_text(arguments, &FLAG_OUTPUT);
    if (given) return g_strdup(given);
    g_autofree char *stem = arguments->experiment ? experiment_stem(arguments->experiment)
                                                  : content_stem(arguments_operand(arguments, 0));
    return g_strconcat(stem, g_str_has_suffix(stem, "-sweep") ? ".h5" : "-sweep.h5", NULL);
}

static bool may_write(const char *path, GError **error) {
    return !content_is_at(path) || g_file_test(path, G_FILE_TEST_IS_DIR) ||
           fail_input(error, "%s is a name for part of a game; give -o another", path);
}

static bool is_listed(const GArray *measures, const Measure *measure) {
    for (guint i = 0; i < measures->len; i++)
        if (g_str_equal(g_array_index(measures, Measure, i).name, measure->name)) return true;
    return false;
}

static GArray *read_measures(const Arguments *arguments, Arena *arena, Diagnostics *diagnostics) {
    GArray *measures = g_array_new(FALSE, FALSE, sizeof(Measure));
    for (guint i = 0; i < arguments->given->len; i++) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag != &FLAG_MEASURE) continue;
        LineCursor phrase = flag_phrase(arguments, given, diagnostics);
        Measure measure = {0};
        if (!measure_read(&measure, &phrase, arena) || !line_cursor_end(&phrase) ||
            is_listed(measures, &measure))
            continue;
        if (measures->len == MOST_MEASURES) {
            diagnose_error(diagnostics, given->place, "a sweep takes %d measures at most",
                           MOST_MEASURES);
            break;
        }
        g_array_append_val(measures, measure);
    }
    return measures;
}

static bool prepare_outputs(const Arguments *arguments, const char *path, const Trial *trial,
                            Sweep *sweep, char **saved, GError **error) {
    const char *folder = arguments_text(arguments, &FLAG_PLOTS);
    if (!study_page_claim(arguments, path, error)) return false;
    *saved = sweep_take_up(sweep, path, arguments_have(arguments, &FLAG_RESUME),
                           trial_first_digest(trial), error);
    return *saved && (!folder || output_claim_folder(folder, error));
}

static bool play_into(const Arguments *arguments, const char *path, Sweep *sweep,
                      const Trial *trial, const Setting *settings, GError **error) {
    int threads = (int)arguments_number(arguments, &FLAG_THREADS);
    double seconds = 0;
    if (!flags_checkpoint(arguments, &seconds, error)) return false;
    if (!sweep_check(sweep, trial, settings, threads, error)) return false;
    sweep->game = arena_strdup(sweep->arena, trial_game_name(trial));
    sweep->content_digest = arena_strdup(sweep->arena, trial_digest(trial));
    interrupt_hold();
    g_autofree char *saved = NULL;
    if (ranks_is_first() && !prepare_outputs(arguments, path, trial, sweep, &saved, error))
        return false;
    g_autofree char *identity = sweep_identity(sweep);
    SweepCheckpoints checkpoints = {saved, seconds};
    if (!ranks_agree_on(identity, error) ||
        !sweep_play(sweep, trial, settings, threads, checkpoints, error))
        return false;
    if (!ranks_is_first()) return true;
    if (!sweep_write(sweep, path, error)) return false;
    g_unlink(saved);
    return true;
}

static bool answer(const Arguments *arguments, const Sweep *sweep, const char *path,
                   GError **error) {
    Format format = flags_format(arguments);
    sweep_show(sweep, SWEEP_SUMMARY, format, terminal_width(), stdout);
    const char *folder = arguments_text(arguments, &FLAG_PLOTS);
    if (folder) {
        g_autoptr(GPtrArray) pictures = sweep_pictures(sweep);
        g_autoptr(GPtrArray) paths = plots_save(pictures, folder, error);
        if (!paths) return false;
    }
    const char *page_path = arguments_text(arguments, &FLAG_PAGE);
    g_autoptr(Page) page = page_path ? sweep_page(sweep) : NULL;
    if (page && !study_page_write(page, page_path, error)) return false;
    if (format != FORMAT_TEXT) return true;
    g_autofree char *word = shell_word(path);
    putchar('\n');
    print_safely(stdout, "Results are in %s.", path);
    if (sweep_is_long(sweep)) print_safely(stdout, "Every point: sagasim show %s points", word);
    if (page) print_safely(stdout, "The page is %s.", page_path);
    if (folder)
        print_safely(stdout, "Pictures are in %s.", folder);
    else if (!page)
        print_safely(stdout, "Curves and heat maps: sagasim plot %s", word);
    return true;
}

static bool sweep_in(Arena *arena, const Arguments *arguments, GError **error) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(GArray) settings = vary_settings(arguments, &FLAG_VARY, options, arena, diagnostics);
    g_autoptr(GArray) measures = read_measures(arguments, arena, diagnostics);
    diagnostics_print(diagnostics, arguments->sources, 0, stderr);
    g_autofree char *path = output_path(arguments);
    if (!arguments_allow_output(arguments, &FLAG_OUTPUT, path, error)) return false;
    if (!content_is_sound(diagnostics, error) || !may_write(path, error)) return false;

    TrialPlan plan = {.game = arguments_operand(arguments, 0),
                      .options = options,
                      .settings = (Setting *)settings->data,
                      .setting_count = (int32_t)settings->len,
                      .measures = (const Measure *)measures->data,
                      .measure_count = (int32_t)measures->len,
                      .arena = arena};
    g_autoptr(Trial) trial = trial_new(plan, error);
    if (!trial) return false;
    Layout layout = {arguments_have(arguments, &FLAG_DESIGN),
                     (Design)arguments_number(arguments, &FLAG_DESIGN),
                     (int32_t)arguments_number(arguments, &FLAG_POINTS)};
    g_autoptr(Sweep) sweep = sweep_lay_out((Setting *)settings->data, plan, layout, arena, error);
    return sweep && play_into(arguments, path, sweep, trial, plan.settings, error) &&
           (!ranks_is_first() || answer(arguments, sweep, path, error));
}

static bool sweep(const Arguments *arguments, GError **error) {
    if (!arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error)) return false;
    if (!arguments_have(arguments, &FLAG_VARY))
        return fail_input(error, "sweep needs a setting to vary, as in --vary fare=1,2,3");
    if (!arguments_have(arguments, &FLAG_MEASURE))
        return fail_input(error, "sweep needs a measure, as in --measure 'mean(.cattle)'");
    Arena *arena = arena_new();
    bool done = sweep_in(arena, arguments, error);
    arena_free(arena);
    return done;
}

const Command COMMAND_SWEEP = {
    .name = "sweep",
    .operands = {"GAME"},
    .summary = "Measure a game over a grid of settings",
    .about = "Plays the same N games at each point of the settings, saves the measures as\n"
             "HDF5, and ranks the settings by how much they move each measure.\n"
             "A setting is anything that --set reaches, weight.SCENE, or chooser. Give it\n"
             "values (1,2,5) or a range (0.1..0.5, '0..1 by 0.25', '0..1 in 5').\n"
             "Every combination is played, up to 10,000. With four or more bare ranges, or\n"
             "with --points, a Latin hypercube is played instead.\n"
             "A measure is seen(SCENE), runs(SCENE), share(RESPONSE), ending(\"NAME\"),\n"
             "chance(COND), mean(EXPR), median(EXPR), quantile(EXPR, 90%) or sd(EXPR); the\n"
             "last five may name a year, as in mean(.food, 10).\n" ABOUT_GAME,
    .examples = "  sagasim sweep ferry --vary fare=1,2,3 --measure 'mean(.silver)'\n"
                "  sagasim sweep ferry --vary fare=1..5 --vary chooser=random,first \\\n"
                "      --measure 'median(.silver)' --plots pictures\n",
    .flags = (const Flag *const[]){&FLAG_VARY, &FLAG_MEASURE, &FLAG_DESIGN, &FLAG_POINTS,
                                   &FLAG_OUTPUT, &FLAG_PLOTS, &FLAG_PAGE, &FLAG_CHECKPOINT,
                                   &FLAG_RESUME, BATCH_FLAGS, &FLAG_JSON, &FLAG_CSV, NULL},
    .run = sweep,
    .spreads = true,
};
