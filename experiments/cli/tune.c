/* `tune`: finds settings, within ranges, at which measures meet their targets. */
#include "experiments/cli/command.h"
#include "experiments/cli/study_page.h"
#include "experiments/cli/vary.h"
#include "experiments/run/content.h"
#include "experiments/tune/tuner.h"
#include "model/limits.h"

static const Flag FLAG_RANGE = {"vary", "K=LOW..HIGH",
                                "A setting and its range, or K=A,B,C; repeatable",
                                .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_TARGET = {"target", "'M = X'",
                                 "Or M = X +- T, M < X, M between A and B; repeatable",
                                 .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_LARGEST = {"games",
                                  "N",
                                  "Games in the largest batch (default: by a game's length)",
                                  .takes = TAKES_NUMBER,
                                  .letter = 'n',
                                  .least = 1,
                                  .most = LIMIT_GAMES};
static const Flag FLAG_OUTPUT = {"output", "PAGE", "Also write an HTML page, with charts",
                                 .takes = TAKES_PATH, .letter = 'o'};

/* NULL if no page was asked for. */
static const char *page_path(const Arguments *arguments) {
    return arguments_text(arguments,
                          arguments_have(arguments, &FLAG_HTML) ? &FLAG_HTML : &FLAG_OUTPUT);
}

static void check_settings(const GArray *settings, Diagnostics *diagnostics) {
    for (guint i = 0; i < settings->len; i++) {
        const Setting *setting = &g_array_index(settings, Setting, i);
        if (i == MOST_TUNED)
            diagnose_error(diagnostics, setting->place, "at most %d settings can be tuned at once",
                           MOST_TUNED);
        if (setting->is_numeric && setting->count != 1) continue;
        diagnose_error(diagnostics, setting->value_place, "tune needs a range of numbers");
        diagnose_hint(diagnostics, "as in fare=1..9");
    }
}

static Expectations *read_targets(const Arguments *arguments, Diagnostics *diagnostics) {
    Expectations *targets = expectations_new();
    int count = 0;
    for (guint i = 0; i < arguments->given->len; i++) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag != &FLAG_TARGET) continue;
        LineCursor phrase = flag_phrase(arguments, given, diagnostics);
        expectations_read_target(targets, &phrase);
        if (count++ == MOST_TARGETS)
            diagnose_error(diagnostics, given->place, "there can be %d targets at most",
                           MOST_TARGETS);
    }
    return targets;
}

static bool give_answer(const Arguments *arguments, const TuneAnswer *answer, GError **error) {
    const char *path = page_path(arguments);
    g_autoptr(Page) page = path ? tune_page(answer) : NULL;
    if (page && !study_page_write(page, path, error)) return false;
    if (arguments_have(arguments, &FLAG_JSON)) {
        print_answer(tune_answer_to_json(answer));
    } else {
        tune_answer_print(answer);
        if (path) putchar('\n');
        if (path) print_safely(stdout, "The page is %s.", path);
    }
    return true;
}

static bool tune(const Arguments *arguments, GError **error) {
    if (!arguments_have(arguments, &FLAG_RANGE))
        return fail_input(error, "tune needs a setting to vary, as in --vary fare=1..9");
    if (!arguments_have(arguments, &FLAG_TARGET))
        return fail_input(error, "tune needs a target, as in --target 'mean(.cattle) = 800'");
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Expectations) targets = read_targets(arguments, diagnostics);
    g_autoptr(GArray) settings =
        vary_settings(arguments, &FLAG_RANGE, options, targets->arena, diagnostics);
    check_settings(settings, diagnostics);
    diagnostics_print(diagnostics, arguments->sources, 0, stderr);
    const char *page = page_path(arguments);
    if (!content_is_sound(diagnostics, error) ||
        !arguments_exclude(arguments, &FLAG_OUTPUT, &FLAG_HTML, error) ||
        (page && !page_may_write(page, error)))
        return false;

    TunePlan plan = {.game = arguments_operand(arguments, 0),
                     .options = options,
                     .settings = (Setting *)settings->data,
                     .setting_count = (int)settings->len,
                     .targets = (const Expectation *)targets->list->data,
                     .target_count = (int)targets->list->len,
                     .games = (int64_t)arguments_number(arguments, &FLAG_LARGEST),
                     .threads = (int)arguments_number(arguments, &FLAG_THREADS),
                     .arena = targets->arena};
    TuneAnswer answer;
    if (!tuner_tune(&plan, &answer, error)) return false;
    answer.out = (TextOut){stdout, terminal_width()};
    return give_answer(arguments, &answer, error) && answer.met;
}

const Command COMMAND_TUNE = {
    .name = "tune",
    .operands = {"GAME"},
    .summary = "Find settings that meet targets",
    .about =
        "Searches the ranges for values that meet every target, confirms them on fresh\n"
        "games, and prints the lines for the manifest; or says what is in the way, with\n"
        "exit status 1. M is any measure that sweep takes, such as seen(SCENE) or\n"
        "mean(EXPR). \"= X\" means within 2% of X, or as near as the games can tell.\n" ABOUT_GAME,
    .examples = "  sagasim tune ferry --vary fare=1..9 --target 'mean(.silver) = 40 +- 5'\n"
                "  sagasim tune ferry --vary rent=10..60 --target 'ending(\"Evicted\") < 10%'\n",
    .flags = (const Flag *const[]){&FLAG_RANGE, &FLAG_TARGET, &FLAG_LARGEST, &FLAG_CHOOSER,
                                   &FLAG_CAREER, &FLAG_GIVEN, &FLAG_THREADS, PLAY_FLAGS,
                                   &FLAG_OUTPUT, &FLAG_HTML, &FLAG_JSON, NULL},
    .run = tune,
};
