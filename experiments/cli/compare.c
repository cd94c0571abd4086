/* `compare`: what really changed between two results files, games or git revisions. */
#include "analysis/compare/changes.h"
#include "analysis/show/wording.h"
#include "experiments/cli/expect.h"
#include "experiments/cli/study_page.h"
#include "experiments/cli/version_payouts.h"
#include "experiments/cli/version_settings.h"
#include "experiments/run/interrupt.h"
#include "experiments/run/known_faults.h"

#include <math.h>
#include <string.h>

#define USUAL_ALPHA 0.05
enum { USUAL_ROWS = 8 };
/* The width of tables in a pipe or a log. A row's name may be a whole paragraph of the story. */
enum { WIDTH_WITHOUT_TERMINAL = 100 };

static const Flag FLAG_GIT = {
    "git", "REV", "Compare the game at REV with the work tree; or OLD..NEW", .takes = TAKES_TEXT};
static const Flag FLAG_ALPHA = {"alpha", "A", "The odds of any false alarm at all (default 5%)",
                                .takes = TAKES_SHARE};
static const Flag FLAG_MIN_EFFECT = {
    "min-effect", "E", "Leave out changes smaller than this, such as 1%", .takes = TAKES_TEXT};
static const Flag FLAG_ALL = {"all", NULL, "List every change, not only the largest",
                              .takes = TAKES_NOTHING};
static const Flag FLAG_MARKDOWN = {"markdown", NULL, "Answer in Markdown, for a pull request",
                                   .takes = TAKES_NOTHING};
static const Flag FLAG_OUTPUT = {"output", "PAGE", "Also write an HTML page, with charts",
                                 .takes = TAKES_PATH, .letter = 'o'};

/* Reading the command line */

static bool read_settings(const Arguments *arguments, CompareSettings *settings, GError **error) {
    double alpha = arguments_share(arguments, &FLAG_ALPHA);
    *settings = (CompareSettings){.alpha = alpha > 0 ? alpha : USUAL_ALPHA};
    const char *text = arguments_text(arguments, &FLAG_MIN_EFFECT);
    if (!text) return true;
    char *end;
    double size = g_ascii_strtod(text, &end);
    bool percent = g_str_equal(end, "%");
    settings->min_effect = percent ? size / 100 : size;
    return (end != text && (percent || !*end) && isfinite(size) && size >= 0) ||
           fail_input(error, "--min-effect needs a size of 0 or more, such as 0.01 or 1%%");
}

static bool name_revisions(const char *range, Version *old, Version *new, GError **error) {
    if (strstr(range, "..."))
        return fail_input(error, "--git takes REV or OLD..NEW, with two dots");
    const char *dots = strstr(range, "..");
    /* As in git, an end that is left out is HEAD. */
    old->revision = dots == range ? g_strdup("HEAD")
                                  : g_strndup(range, dots ? (gsize)(dots - range) : strlen(range));
    if (dots) new->revision = g_strdup(dots[2] ? dots + 2 : "HEAD");
    return true;
}

static bool open_versions(const Arguments *arguments, Version *old, Version *new, GError **error) {
    const char *first = arguments_operand(arguments, 0), *second = arguments_operand(arguments, 1);
    const char *range = arguments_text(arguments, &FLAG_GIT);
    if (range && second)
        return fail_input(error, "--git takes one game; did not expect \"%s\"", second);
    if (!range && (!second || !*second))
        return fail_input(error, "NEW is missing; give two results files or games, or --git REV");
    return (!range || name_revisions(range, old, new, error)) &&
           version_open(old, first, range, arguments, error) &&
           version_open(new, range ? first : second, range, arguments, error);
}

/* Answering */

static bool write_page(const Changes *changes, const Version *old, const Version *new,
                       const char *path, GError **error) {
    Arena *arena = arena_new();
    g_autoptr(GArray) settings = version_settings_changed(old, new, arena);
    g_autoptr(Page) page = changes_page(changes, settings);
    arena_free(arena);
    return study_page_write(page, path, error);
}

static void answer(const Arguments *arguments, const Changes *changes, const char *page) {
    const GPtrArray *warnings = changes->comparison->warnings;
    for (guint i = 0; i < warnings->len; i++)
        print_safely(stderr, "sagasim: warning: %s", (const char *)warnings->pdata[i]);
    int most = arguments_have(arguments, &FLAG_ALL) ? 0 : USUAL_ROWS;
    if (arguments_have(arguments, &FLAG_JSON)) {
        print_answer(changes_to_json(changes));
    } else if (arguments_have(arguments, &FLAG_CSV)) {
        changes_print_csv(changes, stdout);
    } else if (arguments_have(arguments, &FLAG_MARKDOWN)) {
        changes_print_markdown(changes, most, stdout);
    } else {
        int width = terminal_width();
        changes_print(changes, most, width ? width : WIDTH_WITHOUT_TERMINAL, stdout);
        if (page) print_safely(stdout, "The page is %s.", page);
    }
}

static bool check_forms(const Arguments *arguments, const char *page, GError **error) {
    return arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error) &&
           arguments_exclude(arguments, &FLAG_JSON, &FLAG_MARKDOWN, error) &&
           arguments_exclude(arguments, &FLAG_CSV, &FLAG_MARKDOWN, error) &&
           arguments_exclude(arguments, &FLAG_OUTPUT, &FLAG_HTML, error) &&
           (!page || page_may_write(page, error));
}

static bool compare(const Arguments *typed, GError **error) {
    g_auto(Version) old = {0};
    g_auto(Version) new = {0};
    if (!open_versions(typed, &old, &new, error)) return false;

    /* An experiment file may hold this command's own flags too. */
    const Arguments *arguments = new.is_experiment ? new.arguments : old.arguments;
    const char *page = arguments_text(arguments, &FLAG_OUTPUT);
    if (!page) page = arguments_text(arguments, &FLAG_HTML);
    CompareSettings settings;
    if (!check_forms(arguments, page, error) || !read_settings(arguments, &settings, error) ||
        !versions_play(&old, &new, error))
        return false;

    g_auto(VersionPayouts) old_payouts = {.version = &old};
    g_auto(VersionPayouts) new_payouts = {.version = &new};
    settings.find_payout = version_payouts_find;
    settings.payout_contexts[0] = &old_payouts;
    settings.payout_contexts[1] = &new_payouts;
    g_autoptr(Comparison) comparison =
        compare_results(old.results, old.rows, new.results, new.rows, settings, error);
    if (!comparison) return false;
    if (interrupt_arrived()) return fail_system(error, "interrupted");
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    arguments_collect(arguments, &FLAG_KNOWN_FAULTS, known);
    known_faults_excuse(known, old.results, new.results, comparison);
    Changes changes = {comparison, version_side(&old), version_side(&new)};
    if (page && !write_page(&changes, &old, &new, page, error)) return false;
    answer(arguments, &changes, page);
    return !changes_found(&changes);
}

const Command COMMAND_COMPARE = {
    .name = "compare",
    .operands = {"OLD", "[NEW]"},
    .summary = "Say what really changed between two versions",
    .about = "Lists what differs by more than chance, and exits 1 if anything does. OLD and\n"
             "NEW are results files, games or experiment files. Two games are played with the\n"
             "same seed; a game that meets a results file is played with that file's options.\n"
             "With --git, give one game. The work tree and the index are left alone.\n",
    .examples = "  sagasim compare ferry.h5 dear.h5\n"
                "  sagasim compare ferry.h5 ferry --set fare=3 -o changes.html\n"
                "  sagasim compare --git main ferry -n 20000 --min-effect 1% --markdown\n",
    .flags = (const Flag *const[]){&FLAG_GIT, &FLAG_ALPHA, &FLAG_MIN_EFFECT, &FLAG_KNOWN_FAULTS,
                                   &FLAG_ALL, &FLAG_JSON, &FLAG_CSV, &FLAG_MARKDOWN, &FLAG_OUTPUT,
                                   &FLAG_HTML, BATCH_FLAGS, NULL},
    .run = compare,
    .reads_experiments = true,
};
