/* `merge`: joins the parts of a batch into one results file, and sums it up. */
#include "analysis/file/merge.h"
#include "analysis/show/show.h"
#include "analysis/show/wording.h"
#include "experiments/run/checkpoint.h"
#include "experiments/cli/command.h"
#include "experiments/cli/stored.h"
#include "experiments/run/record.h"
#include "experiments/run/recheck.h"

static const Flag FLAG_OUTPUT = {"output", "FILE", "Where the joined results go",
                                 .takes = TAKES_PATH, .letter = 'o'};

static void print_note(void *context G_GNUC_UNUSED, const char *note) {
    print_safely(stderr, "sagasim: %s", note);
}

static bool merge(const Arguments *arguments, GError **error) {
    const char *path = arguments_text(arguments, &FLAG_OUTPUT);
    if (!path) return fail_input(error, "say where the joined results go, with -o FILE");
    if (!record_may_replace(path, error)) return false;

    g_autofree const char **parts = g_new0(const char *, arguments->operands->len + 1);
    for (guint i = 0; i < arguments->operands->len; i++) parts[i] = arguments_operand(arguments, i);
    g_autoptr(Resumable) whole = parts_join(parts, error);
    if (!whole) return false;
    if (whole->results->lacks_checksums)
        print_safely(stderr, "sagasim: warning: one of the parts: %s",
                     recheck_results(whole->results, whole->rows));
    stored_find_payouts(whole->results, "the parts");
    RunHost console = {.on_note = print_note};
    if (!checkpoint_set_aside(path, whole->results, &console, error) ||
        !resumable_write(path, whole->results, whole->rows, error))
        return false;

    ShowOptions show = {.format = arguments_have(arguments, &FLAG_JSON) ? FORMAT_JSON : FORMAT_TEXT,
                        .replays = (int)arguments_number(arguments, &FLAG_REPLAYS),
                        .path = path,
                        .width = terminal_width()};
    return show_results(whole->results, &show, stdout, error);
}

const Command COMMAND_MERGE = {
    .name = "merge",
    .operands = {"PART..."},
    .summary = "Join the parts of a batch that was run in shards",
    .about = "Joins the files that `run --shard I/N` made, in any order, into the results\n"
             "that one run would have given. Every part must be there once, and finished.\n",
    .examples = "  sagasim run ferry --shard 1/2\n"
                "  sagasim run ferry --shard 2/2\n"
                "  sagasim merge -o ferry.h5 ferry.1of2.h5 ferry.2of2.h5\n",
    .flags = (const Flag *const[]){&FLAG_OUTPUT, &FLAG_REPLAYS, &FLAG_JSON, NULL},
    .run = merge,
};
