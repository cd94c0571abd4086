/* `run`: plays a batch into a results file, and sums it up. */
#include "analysis/show.h"
#include "experiments/cli/command.h"
#include "experiments/record.h"

static const Flag FLAG_OUTPUT = {"output", "FILE", "Where results go (default: the game's name.h5)",
                                 .takes = TAKES_PATH, .letter = 'o'};
static const Flag FLAG_NO_SOURCES = {"no-sources", NULL, "Leave the scripts out of the results",
                                     .takes = TAKES_NOTHING};

static char *output_path(const Arguments *arguments) {
    const char *given = arguments_text(arguments, &FLAG_OUTPUT);
    if (given) return g_strdup(given);
    g_autofree char *stem = content_stem(arguments_operand(arguments, 0));
    return g_strconcat(stem, ".h5", NULL);
}

static bool run(const Arguments *arguments, GError **error) {
    g_autofree char *path = output_path(arguments);
    if (content_is_at(path) && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_input(error, "%s is a name for part of a game; give -o another", path);

    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Content) content =
        content_load(arguments_operand(arguments, 0), options, FOR_COUNTING, WITH_WARNINGS, error);
    if (!content) return false;

    Recording recording = {path, (int)arguments_number(arguments, &FLAG_THREADS),
                           arguments_have(arguments, &FLAG_NO_SOURCES)};
    g_autoptr(Record) record = record_batch(content, recording, error);
    if (!record) return false;

    ShowOptions show = {.format = arguments_have(arguments, &FLAG_JSON) ? FORMAT_JSON : FORMAT_TEXT,
                        .replays = (int)arguments_number(arguments, &FLAG_REPLAYS),
                        .path = path,
                        .width = terminal_width()};
    return show_results(&record->results, &show, stdout, error);
}

const Command COMMAND_RUN = {
    .name = "run",
    .operands = {"GAME"},
    .summary = "Play many games, save the results and sum them up",
    .about = "Plays a batch of games, saves the results as HDF5, and prints a summary.\n"
             "Earlier results are replaced only when the new ones are whole, and no other\n"
             "kind of file is ever replaced.\n" ABOUT_GAME,
    .examples = "  sagasim run ferry\n"
                "  sagasim run ferry -n 1e6 --seed 7 -o big.h5\n"
                "  sagasim run ferry --set fare=3 --track '.silver / 12' -o dear.h5\n",
    .flags = (const Flag *const[]){&FLAG_OUTPUT, BATCH_FLAGS, &FLAG_PRECISION, &FLAG_NO_SOURCES,
                                   &FLAG_REPLAYS, &FLAG_JSON, NULL},
    .run = run,
};
