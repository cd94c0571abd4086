/* `plot`: draws pictures from a results file. */
#include "analysis/report/plots.h"
#include "analysis/sweep/sweep_show.h"
#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "experiments/cli/old_sweep.h"
#include "experiments/cli/stored.h"

static const Flag FLAG_OUTPUT = {"output", "DIR",
                                 "Where pictures go (default: the file's name-plots)",
                                 .takes = TAKES_PATH, .letter = 'o'};

/* Gives the pictures' paths. */
static GPtrArray *draw(const Arguments *arguments, GError **error) {
    const char *path = arguments_operand(arguments, 0);
    g_autofree char *folder = flags_output(arguments, &FLAG_OUTPUT, "-plots");
    if (!arguments_allow_output(arguments, &FLAG_OUTPUT, folder, error)) return NULL;
    if (sweep_is_at(path)) {
        g_autoptr(Sweep) sweep = sweep_read(path, error);
        if (!sweep) return NULL;
        old_sweep_warn(sweep, path);
        g_autoptr(GPtrArray) pictures = sweep_pictures(sweep);
        return plots_save(pictures, folder, error);
    }
    g_autoptr(Results) results = stored_results(path, error);
    /* Only the pictures of generations show the interval of a tracked value's mean. */
    if (results && results->tally->generations) stored_find_payouts(results, path);
    int replays = (int)arguments_number(arguments, &FLAG_REPLAYS);
    return results ? plots_write(results, folder, replays, error) : NULL;
}

static bool plot(const Arguments *arguments, GError **error) {
    g_autoptr(GPtrArray) paths = draw(arguments, error);
    if (!paths) return false;

    if (arguments_have(arguments, &FLAG_JSON)) {
        json_t *files = json_array();
        for (guint i = 0; i < paths->len; i++)
            json_array_append_new(files, json_from_bytes(paths->pdata[i]));
        print_answer(json_pack("{so}", "files", files));
    } else {
        for (guint i = 0; i < paths->len; i++) print_safely(stdout, "%s", (char *)paths->pdata[i]);
    }
    return true;
}

const Command COMMAND_PLOT = {
    .name = "plot",
    .operands = {"FILE"},
    .summary = "Draw pictures from saved results",
    .about = "Draws scene exposure, discovery, the odds of never seeing scenes, the economy\n"
             "and outcomes from the results file FILE, as PNG and SVG, and lists the pictures.\n"
             "From a sweep's file it draws curves, heat maps and rankings. It needs gnuplot.\n",
    .examples = "  sagasim plot ferry.h5\n"
                "  sagasim plot ferry.h5 -o pictures\n",
    .flags = (const Flag *const[]){&FLAG_OUTPUT, &FLAG_REPLAYS, &FLAG_JSON, NULL},
    .run = plot,
};
