/* `sagasim GAME`: does `run` and then `report`, with files of its own choosing, and opens the page.
 * A results file needs only the last two steps, and a page only the last. */
#include "experiments/cli/drop.h"

#include "analysis/file/authorship.h"
#include "analysis/file/results.h"
#include "analysis/show/wording.h"
#include "analysis/sweep/sweep.h"
#include "experiments/cli/beside.h"
#include "experiments/cli/experiment.h"
#include "experiments/cli/help.h"
#include "experiments/cli/run.h"
#include "experiments/mpi/ranks.h"
#include "experiments/run/content.h"
#include "experiments/run/interrupt.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

static const Flag FLAG_SECONDS = {"seconds",
                                  "S",
                                  "Without -n, play only the games that fit in this time",
                                  .takes = TAKES_NUMBER,
                                  .least = 1,
                                  .most = 1000000,
                                  .usual = 30};

bool drop_is_meant(char *const *words, const char *const *commands) {
    const char *first = words[0];
    if (*first == '-') return false;
    if (strpbrk(first, "./\\")) return true;
    /* In `sagasim reports ferry.h5`, a folder named reports is beside the point. */
    if (words[1] && *words[1] != '-' && spelling_nearest(first, commands)) return false;
    return g_file_test(first, G_FILE_TEST_EXISTS);
}

void drop_explain(void) {
    puts(HELP_PURPOSE
         "\n\n"
         "To use it, drag your story, or your game's folder, and drop it on the icon of\n"
         "sagasim.exe. It plays the game, and opens a report in your browser.\n\n"
         "It reads ink, Yarn Spinner, Dendry, OSL and more. For all else that it can do, open\n"
         "a terminal in its folder and type: .\\sagasim help");
}

/* Several files */

static bool is_in_folder(const char *path, const char *folder) {
    g_autofree char *full = path_absolute(path), *own = path_folder(full);
    return path_same(own, folder);
}

/* Whether the paths include a script, and are all that their folder has for a game. Playing the
 * folder then brings in nothing that was not asked for. */
static bool fill_folder(const GPtrArray *paths, const char *folder) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_script = false;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!is_in_folder(path, folder)) return false;
        has_script |= content_is_at(path) && !g_file_test(path, G_FILE_TEST_IS_DIR);
        g_hash_table_add(named, path_name(path));
    }
    g_auto(GStrv) entries = os_list_folder(folder);
    for (char **entry = entries; entry && *entry; entry++) {
        g_autofree char *path = path_join(folder, *entry);
        if (**entry != '.' && content_is_at(path) && !g_hash_table_contains(named, *entry))
            return false;
    }
    return has_script;
}

static bool exists(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return true;
    for (const Command *const *command = COMMANDS; *command; command++)
        if (g_str_equal(path, (*command)->name))
            return fail_input(error, "a command goes first, as in `sagasim %s ...`", path);
    return fail_input(error, "cannot find a game or results at \"%s\"", path);
}

/* The one game or file that the operands stand for, which the caller frees. */
static char *subject_of(const GPtrArray *paths, GError **error) {
    for (guint i = 0; i < paths->len; i++)
        if (!exists(paths->pdata[i], error)) return NULL;
    if (paths->len == 1) return g_strdup(paths->pdata[0]);
    g_autofree char *first = path_absolute(paths->pdata[0]);
    g_autofree char *folder = path_folder(first);
    if (!fill_folder(paths, folder)) {
        fail_input(error,
                   "these %u do not make up one folder's game. Give one story, or the folder that "
                   "holds all of a game's scripts. To compare two versions, use `sagasim compare "
                   "OLD NEW`",
                   paths->len);
        return NULL;
    }
    print_safely(stderr, "sagasim: note: these are played as one game, the folder %s", folder);
    return g_steal_pointer(&folder);
}

/* The three steps */

static bool is_page(const char *path) {
    OsFileInfo info;
    return g_str_has_suffix(path, ".html") && os_path_info(path, &info) &&
           info.kind == OS_REGULAR_FILE && info.size > 0 && os_may_read_and_write(path) &&
           authorship_may_replace(path, WORK_PAGE, NULL);
}

/* Damaged results are known by their ending, and `report` says what is wrong with them. */
static bool is_results(const char *path) {
    return !content_is_at(path) &&
           (g_str_has_suffix(path, ".h5") || results_are_at(path) || sweep_is_at(path));
}

/* False with no error if the results were written and an expectation was not met. */
static bool play(const Arguments *typed, const char *game, const char *results, GError **error) {
    g_autofree char *output = g_strconcat("--output=", results, NULL);
    char *const words[] = {output, (char *)"--", (char *)game, NULL};
    g_autoptr(Arguments) arguments = arguments_read(words, COMMAND_RUN.flags, error);
    if (!arguments) return false;
    g_array_append_vals(arguments->given, typed->given->data, typed->given->len);
    if (!experiment_apply(arguments, &COMMAND_RUN, COMMANDS, error)) return false;
    if (os_is_terminal(stderr)) print_safely(stderr, "Playing %s...", game);
    return run_within(arguments, (double)arguments_number(typed, &FLAG_SECONDS), error);
}

static bool write_page(const char *results, const char *page, GError **error) {
    g_autofree char *output = g_strconcat("--output=", page, NULL);
    char *const words[] = {output, (char *)"--", (char *)results, NULL};
    g_autoptr(Arguments) arguments = arguments_read(words, COMMAND_REPORT.flags, error);
    if (os_is_terminal(stderr)) fputs("Writing the report...\n", stderr);
    return arguments && COMMAND_REPORT.run(arguments, error);
}

/* The page is there whether or not a browser starts, and its name has been printed. */
static void open_page(const char *page) {
    if (!os_is_terminal(stdout)) return;
    g_autoptr(GError) error = NULL;
    (void)fflush(stdout);
    if (!os_open_document(page, &error))
        print_safely(stderr, "sagasim: note: the page was not opened: %s", error->message);
}

static bool play_and_report(const Arguments *arguments, const char *game, GError **error) {
    g_autofree char *stem = beside_stem(game, true, error);
    if (!stem) return false;
    g_autofree char *results = g_strconcat(stem, ".h5", NULL);
    g_autofree char *page = g_strconcat(stem, ".html", NULL);
    bool as_expected = play(arguments, game, results, error);
    if (*error || interrupt_arrived()) return false;
    /* The results are saved, so Ctrl-C has nothing more to wait for. */
    os_on_stop_signal(interrupt_end_now);
    putchar('\n');
    if (!write_page(results, page, error)) return false;
    open_page(page);
    return as_expected;
}

static bool report_results(const char *results, GError **error) {
    g_autofree char *stem = beside_stem(results, false, error);
    if (!stem) return false;
    g_autofree char *page = g_strconcat(stem, ".html", NULL);
    if (!write_page(results, page, error)) return false;
    open_page(page);
    return true;
}

static bool drop(const Arguments *arguments, GError **error) {
    if (ranks_count() > 1) return fail_input(error, "with several ranks, use `sagasim run`");
    g_autofree char *path = subject_of(arguments->operands, error);
    if (!path) return false;
    bool is_written = is_page(path);
    if (!is_written && !is_results(path)) return play_and_report(arguments, path, error);
    if (arguments->given->len)
        return fail_input(error, "--%s is for playing a game, and %s has been played",
                          g_array_index(arguments->given, Given, 0).flag->name, path);
    if (!is_written) return report_results(path, error);
    print_safely(stdout, "Open %s in a browser.", path);
    open_page(path);
    return true;
}

const Command COMMAND_DROP = {
    .name = "",
    .operands = {"GAME..."},
    .summary = "With no command: play the game, and open its report",
    .about = "Does `run` and then `report`, and at a terminal opens the page. Dropping a story\n"
             "or a folder on sagasim.exe does the same. Both files go beside the game, as\n"
             "NAME.h5 and NAME.html, or as NAME-report if you have a file of either name.\n"
             "A results file is not played again. A command's name wins over a folder's, so\n"
             "write ./play for a game of that name.\n" ABOUT_GAME,
    .examples = "  sagasim story.ink\n"
                "  sagasim ferry -n 500 --set fare=3\n"
                "  sagasim ferry.h5\n",
    .flags = (const Flag *const[]){BATCH_FLAGS, &FLAG_SECONDS, &FLAG_RESUME, NULL},
    .run = drop,
    .reads_experiments = true,
};
