/* `why`: what keeps players from a scene, a passage, a response or an ending. */
#include "analysis/why/why_answer.h"
#include "experiments/cli/command.h"
#include "experiments/cli/stored.h"
#include "experiments/ledger/flow_payouts.h"
#include "experiments/why/explaining.h"

static const Flag FLAG_ALL = {"all", NULL, "List every step, clause and response",
                              .takes = TAKES_NOTHING};

static bool explain(const Arguments *arguments, const Content *content, GError **error) {
    const char *word = arguments_operand(arguments, 1);
    StoryTarget target;
    g_autofree char *complaint = NULL;
    if (!target_find(content->program->catalog, word, &target, &complaint))
        return fail_input(error, "%s", complaint);
    int threads = (int)arguments_number(arguments, &FLAG_THREADS);
    g_autoptr(Explaining) explaining = explaining_play(content, &target, 1, threads, error);
    if (!explaining) return false;
    const WatchedBatch *batch = &explaining->batch;
    if (!tally_games(batch->results->tally))
        return fail_input(error, "no game met --given, so there is nothing to explain; play more "
                                 "games, or loosen it");
    explaining_measure(explaining, target, threads);
    /* Only JSON gives the movers' intervals. */
    if (flags_format(arguments) == FORMAT_JSON)
        ledger_find_payouts(explaining->ledger, explaining->record, content->sources);
    g_autoptr(Explanation) explanation = explaining_explain(explaining, target);
    g_autofree char *flags = flags_for_same_games(batch->results->options);
    const char *path = arguments_operand(arguments, 0);
    const char *game = arguments->experiment ? arguments->experiment
                       : content_is_at(path) ? path
                                             : "GAME";
    WhyOptions options = {game, word, flags, arguments_have(arguments, &FLAG_ALL)};
    switch (flags_format(arguments)) {
    case FORMAT_JSON: print_answer(why_to_json(batch, explanation)); break;
    case FORMAT_CSV: why_print_csv(explanation, stdout); break;
    default: why_print(batch, explanation, options, (TextOut){stdout, terminal_width()});
    }
    return true;
}

static bool why(const Arguments *arguments, GError **error) {
    return arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error) &&
           stored_or_game_study(arguments, FOR_EXPLAINING, explain, error);
}

const Command COMMAND_WHY = {
    .name = "why",
    .operands = {"GAME", "TARGET"},
    .summary = "Say what keeps players from a scene",
    .about =
        "Watches a batch of games on their way to TARGET, and gives a verdict with its\n"
        "evidence: seen, impossible, blocked by a condition or a choice, or crowded out\n"
        "of the draw. TARGET is a scene, an ending, a passage's or response's id, or\n"
        "FILE:LINE. A results file can stand for GAME: its games are played again.\n" ABOUT_GAME,
    .examples = "  sagasim why ferry scene_5Queen\n"
                "  sagasim why ferry scene_5Queen --set rent=30 --chooser first\n"
                "  sagasim why ferry.h5 scene_5Queen --json\n",
    .flags = (const Flag *const[]){&FLAG_ALL, &FLAG_JSON, &FLAG_CSV, BATCH_FLAGS, NULL},
    .run = why,
};
