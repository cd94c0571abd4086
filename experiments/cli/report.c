/* `report`: writes one HTML page from a results file, or from a sweep's. */
#include "analysis/report/unseen.h"
#include "analysis/report/report.h"
#include "analysis/show/show.h"
#include "analysis/show/wording.h"
#include "analysis/sweep/sweep_show.h"
#include "experiments/cli/command.h"
#include "experiments/cli/excerpts.h"
#include "experiments/cli/old_sweep.h"
#include "experiments/cli/stored.h"
#include "experiments/cli/study_page.h"
#include "experiments/why/reasoning.h"

static const Flag FLAG_OUTPUT = {"output", "PAGE",
                                 "Where the page goes (default: the file's name.html)",
                                 .takes = TAKES_PATH, .letter = 'o'};

static GPtrArray *find(Results *results, const Reasons *reasons, const GArray *excerpts,
                       const char *path, int replays) {
    g_autofree char *operand = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    g_autofree char *word = shell_word(operand);
    g_autofree char *file = g_utf8_make_valid(word, -1);
    return findings_of(results, &(FindingOptions){replays, file, reasons, excerpts});
}

static bool report_sweep(const Arguments *arguments, const Flag *naming, GError **error) {
    if (arguments_have(arguments, &FLAG_REPLAYS))
        return fail_input(error, "--replays is for the results of `run`, and this is a sweep");
    g_autoptr(Sweep) sweep = sweep_read(arguments_operand(arguments, 0), error);
    g_autofree char *output = flags_output(arguments, naming, ".html");
    if (!sweep || !arguments_allow_output(arguments, naming, output, error) ||
        !page_may_write(output, error))
        return false;
    old_sweep_warn(sweep, arguments_operand(arguments, 0));
    g_autoptr(Page) page = sweep_page(sweep);
    if (!study_page_write(page, output, error)) return false;
    if (arguments_have(arguments, &FLAG_JSON))
        print_answer(json_pack("{so so}", "page", json_from_bytes(output), "options",
                               options_to_json(sweep->options)));
    else
        print_safely(stdout, "Open %s in a browser.", output);
    return true;
}

static void print_greatest(const UnseenGroup *group) {
    g_autofree char *count = unseen_count(group->targets);
    g_autofree char *place = say_place(group->file, group->line);
    print_safely(stdout, "One cause keeps players from %s%s%s: %s", count,
                 *group->file ? ", at " : "", *group->file ? place : "", group->text);
}

static bool report(const Arguments *arguments, GError **error) {
    const char *path = arguments_operand(arguments, 0);
    if (!arguments_exclude(arguments, &FLAG_OUTPUT, &FLAG_HTML, error)) return false;
    const Flag *naming = arguments_have(arguments, &FLAG_HTML) ? &FLAG_HTML : &FLAG_OUTPUT;
    if (sweep_is_at(path)) return report_sweep(arguments, naming, error);
    g_autoptr(Results) results = stored_results(path, error);
    g_autofree char *output = flags_output(arguments, naming, ".html");
    if (!results || !arguments_allow_output(arguments, naming, output, error) ||
        !page_may_write(output, error))
        return false;
    int replays = (int)arguments_number(arguments, &FLAG_REPLAYS);
    if (!replays) replays = DEFAULT_REPLAYS;
    stored_find_payouts(results, path);
    g_autoptr(GArray) excerpts = excerpts_of_stops(results);
    g_autoptr(Reasons) reasons = reasons_for_unseen(results);
    g_autoptr(GPtrArray) findings = find(results, reasons, excerpts, path, replays);
    g_autoptr(Page) page = report_page(results, reasons, findings, replays);
    if (!study_page_write(page, output, error)) return false;

    g_autoptr(GPtrArray) causes = unseen_by_cause(results, reasons);
    if (arguments_have(arguments, &FLAG_JSON)) {
        print_answer(json_pack("{so so so so}", "page", json_from_bytes(output), "options",
                               options_to_json(results->options), "findings",
                               findings_to_json(findings), "causes",
                               unseen_to_json(causes, results, reasons)));
        return true;
    }
    for (guint i = 0; i < findings->len; i++)
        print_safely(stdout, "%s.", ((const Finding *)findings->pdata[i])->title);
    if (causes->len) print_greatest(causes->pdata[0]);
    print_safely(stdout, "Open %s in a browser.", output);
    return true;
}

const Command COMMAND_REPORT = {
    .name = "report",
    .operands = {"FILE"},
    .summary = "Write a page of findings, charts and tables",
    .about = "Writes one HTML page from the results file FILE: findings in plain sentences,\n"
             "then charts, and tables to sort and filter. It needs no network or other file.\n"
             "Without gnuplot it has no charts, and without Graphviz no map.\n"
             "Only a page that sagasim wrote is replaced.\n"
             "A sweep's file gives the page that sweep --html writes.\n",
    .examples = "  sagasim report ferry.h5\n"
                "  sagasim report ferry.h5 -o page.html --replays 3\n",
    .flags = (const Flag *const[]){&FLAG_OUTPUT, &FLAG_HTML, &FLAG_REPLAYS, &FLAG_JSON, NULL},
    .run = report,
};
