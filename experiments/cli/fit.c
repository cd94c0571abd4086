/* `fit`: a population of players from playtest logs. */
#include "analysis/file/atomic_file.h"
#include "analysis/file/authorship.h"
#include "analysis/fit/playtest_log.h"
#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "experiments/fit/fitting.h"
#include "model/util/textfile.h"

#include <string.h>

static const Flag FLAG_OUTPUT = {"output", "FILE.yaml", "Write the players as a chooser file",
                                 .takes = TAKES_PATH, .letter = 'o'};
static const Flag FLAG_PERSONAS = {"personas",
                                   "N",
                                   "Fit this many, not as many as the logs support",
                                   .takes = TAKES_NUMBER,
                                   .least = 1,
                                   .most = LIMIT_PERSONAS};
static const Flag FLAG_ALL = {"all", NULL, "List every scene, menu and unmatched row",
                              .takes = TAKES_NOTHING};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

static bool read_logs(const Arguments *arguments, Sources *logs, GArray *rows, Arena *arena,
                      GError **error) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    size_t bytes = 0;
    for (unsigned i = 1; arguments_operand(arguments, i); i++) {
        const char *path = arguments_operand(arguments, i);
        if (sources_find(logs, path) >= 0) return fail_input(error, "%s is given twice", path);
        int32_t file = textfile_read_table(logs, path, path, diagnostics);
        if (file < 0) continue;
        bytes += strlen(sources_at(logs, file)->text);
        if (bytes > LIMIT_GAME_BYTES)
            return fail_input(error, "the logs together are larger than the limit of %d MB",
                              LIMIT_GAME_BYTES >> 20);
        playtest_log_read(logs, file, rows, arena, diagnostics);
    }
    diagnostics_print(diagnostics, logs, MOST_WARNINGS, stderr);
    if (diagnostics->errors) return fail_input(error, "the logs cannot be read");
    return rows->len || fail_input(error, "the logs have no rows below their headers");
}

static bool write_chooser(const Fit *fit, const char *path, GError **error) {
    g_autoptr(GString) yaml = g_string_new(CHOOSER_MARK "\n");
    fit_append_chooser(fit, yaml);
    return output_write(path, yaml->str, yaml->len, error);
}

static bool answer(const Arguments *arguments, const Fit *fit, const char *path, GError **error) {
    if (fit->unmatched->len) {
        const UnmatchedRow *first = &g_array_index(fit->unmatched, UnmatchedRow, 0);
        if (!fit->choices)
            return fail_input(error, "no row matches this game. The first is %s:%d: %s",
                              first->file, first->line, first->reason);
        print_safely(stderr,
                     "sagasim: warning: left out %s row%s that matched nothing. The first is "
                     "%s:%d: %s",
                     say_count(fit->unmatched->len).text, plural(fit->unmatched->len), first->file,
                     first->line, first->reason);
    }
    if (path && !write_chooser(fit, path, error)) return false;
    if (arguments_have(arguments, &FLAG_JSON)) {
        print_answer(fit_to_json(fit));
        return true;
    }
    fit_print(fit, arguments_have(arguments, &FLAG_ALL), terminal_width(), stdout);
    g_autofree char *word = path ? shell_word(path) : NULL;
    if (word)
        print_safely(stdout, "To simulate these players, add --chooser %s to any command.", word);
    else
        print_safely(stdout, "To save these players as a chooser, add -o FILE.yaml.");
    return true;
}

static bool fit_players(const Arguments *arguments, GError **error) {
    const char *path = arguments_text(arguments, &FLAG_OUTPUT);
    if (path && !authorship_claim_chooser(path, error)) return false;
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Content) content =
        content_load(arguments_operand(arguments, 0), options, FOR_COUNTING, WITH_WARNINGS, error);
    if (!content) return false;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Sources) logs = sources_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LogRow));
    if (!read_logs(arguments, logs, rows, arena, error)) return false;
    FitRequest request = {logs, rows, arena, (int32_t)arguments_number(arguments, &FLAG_PERSONAS),
                          (int)arguments_number(arguments, &FLAG_THREADS)};
    g_autoptr(Fit) fit = fitting_run(content, request);
    return answer(arguments, fit, path, error);
}

const Command COMMAND_FIT = {
    .name = "fit",
    .operands = {"GAME", "LOG..."},
    .summary = "Fit simulated players to playtest logs",
    .about = "Reads what real players chose, and fits personas who choose as they did. It\n"
             "predicts their scene odds, and lists rows that match nothing and menus that no\n"
             "log covers. A LOG is CSV or JSON Lines with a row for each choice: player, scene\n"
             "and choice, and perhaps game and offered. `replay --log` writes one.\n" ABOUT_GAME,
    .examples = "  sagasim replay ferry --log -n 50 > playtest.csv\n"
                "  sagasim fit ferry playtest.csv -o players.yaml\n",
    .flags = (const Flag *const[]){&FLAG_OUTPUT, &FLAG_PERSONAS, &FLAG_ALL, &FLAG_JSON, &FLAG_GAMES,
                                   &FLAG_THREADS, PLAY_FLAGS, NULL},
    .run = fit_players,
};
