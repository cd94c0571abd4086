/* `train`: searches for a strong player, and writes it as a chooser file. */
#include "analysis/file/authorship.h"
#include "experiments/cli/command.h"
#include "experiments/cli/study_page.h"
#include "experiments/train/features.h"
#include "experiments/train/policy_file.h"
#include "experiments/train/training.h"
#include "sim/search/odds_learner.h"

static const Flag FLAG_GOAL = {"goal", "EXPR", "What to make true, or large, by the game's end",
                               .takes = TAKES_TEXT};
static const Flag FLAG_WATCH = {"watch", "EXPR", "Let rules test only this; repeatable",
                                .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_BUDGET = {"budget",
                                 "N",
                                 "Turns and choices to play in the search",
                                 .takes = TAKES_NUMBER,
                                 .least = 1000,
                                 .most = UINT64_C(1000000000000),
                                 .usual = 50000000};
/* Listed so that an experiment's `given` is not passed over as another command's key. */
static const Flag FLAG_NO_GIVEN = {
    "given", "COND", "Refused: it would hide the games that are lost", .takes = TAKES_TEXT};
static const Flag FLAG_OUTPUT = {"output", "FILE",
                                 "Where the chooser goes (default: NAME-player.yaml)",
                                 .takes = TAKES_PATH, .letter = 'o'};

static bool give_answer(const Arguments *arguments, const TrainAnswer *answer, GError **error) {
    const char *path = arguments_text(arguments, &FLAG_PAGE);
    g_autoptr(Page) page = path ? train_page(answer) : NULL;
    if (page && !study_page_write(page, path, error)) return false;
    if (arguments_have(arguments, &FLAG_JSON)) {
        print_answer(train_answer_to_json(answer));
    } else {
        train_answer_print(answer, (TextOut){stdout, terminal_width()});
        if (path) print_safely(stdout, "The page is %s.", path);
    }
    return true;
}

static bool train_player(const Arguments *arguments, GError **error) {
    const char *path = arguments_operand(arguments, 0);
    const char *goal = arguments_text(arguments, &FLAG_GOAL);
    if (!goal)
        return fail_input(error, "there is no goal; say what the player wants, as in --goal gold "
                                 "or --goal 'Ending(\"Crowned\")'");
    if (arguments_have(arguments, &FLAG_NO_GIVEN))
        return fail_input(error, "train cannot use \"given\", which would hide the games that are "
                                 "lost. Make the condition part of the goal");
    g_autofree char *file = flags_output(arguments, &FLAG_OUTPUT, "-player.yaml");
    if (!arguments_allow_output(arguments, &FLAG_OUTPUT, file, error) ||
        !authorship_claim_chooser(file, error) || !study_page_claim(arguments, file, error))
        return false;
    g_autoptr(GPtrArray) goals = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(goals, g_strdup(goal));
    arguments_collect(arguments, &FLAG_WATCH, goals);
    g_autoptr(Options) options = flags_options(arguments);
    options->goals = goals;
    g_autoptr(Content) plain = content_load(path, options, FOR_COUNTING, WITH_WARNINGS, error);
    if (!plain) return false;
    const Catalog *catalog = plain->program->catalog;
    Options timed = options_with_evident_clock(options, catalog);
    G_GNUC_UNUSED g_autoptr(GPtrArray) settings = timed.set;
    bool watches_all = !arguments_have(arguments, &FLAG_WATCH);
    if (watches_all) features_add(path, plain, goals);
    g_autoptr(Content) watched = NULL;
    /* The clock is only a guess, so a game in which it does not compile goes without. */
    if (catalog->evident_clock)
        watched = content_load(path, &timed, FOR_COUNTING, WITHOUT_WARNINGS, NULL);
    if (!watched && watches_all) {
        watched = content_load(path, options, FOR_COUNTING, WITHOUT_WARNINGS, error);
        if (!watched) return false;
    }

    g_autoptr(TrainAnswer) answer = train_answer_new();
    answer->game = plain->program->catalog->name;
    answer->goal = goal;
    answer->chooser = options->chooser;
    answer->file = file;
    answer->seed = options->seed;
    answer->budget = (int64_t)arguments_number(arguments, &FLAG_BUDGET);
    int threads = (int)arguments_number(arguments, &FLAG_THREADS);
    if (!training_run(answer, path, watched ? watched : plain, threads, error)) return false;
    return give_answer(arguments, answer, error);
}

const Command COMMAND_TRAIN = {
    .name = "train",
    .operands = {"GAME"},
    .summary = "Find a strong player, and whether the game can be won",
    .about = "Searches for the way to play that does best on the goal, and writes it as a\n"
             "chooser file of rules. That file then plays -n fresh games, beside --chooser\n"
             "and the best fixed strategy found.\n" ABOUT_GAME,
    .examples = "  sagasim train ferry --goal .silver -o rich.yaml\n"
                "  sagasim train ferry --goal '.silver >= 20' --watch .silver --watch turn\n",
    .flags = (const Flag *const[]){&FLAG_GOAL, &FLAG_OUTPUT, &FLAG_WATCH, &FLAG_BUDGET, &FLAG_PAGE,
                                   &FLAG_JSON, &FLAG_GAMES, &FLAG_CHOOSER, &FLAG_CAREER,
                                   &FLAG_THREADS, PLAY_FLAGS, &FLAG_NO_GIVEN, NULL},
    .run = train_player,
};
