/* `ledger`: the sources and sinks of each tracked value. */
#include "analysis/ledger/ledger_answer.h"
#include "analysis/report/plots.h"
#include "experiments/cli/command.h"
#include "experiments/cli/stored.h"
#include "experiments/ledger/audit.h"
#include "experiments/ledger/flow_payouts.h"
#include "experiments/run/record.h"

/* In the order of FlowLevel. */
static const char *const LEVELS[] = {"line", "response", "scene", NULL};

static const Flag FLAG_BY = {"by",
                             "LEVEL",
                             "Sum flows by line (the default), response or scene",
                             .takes = TAKES_WORD,
                             .words = LEVELS,
                             .noun = "level"};
static const Flag FLAG_EVERY = {"every",
                                "N",
                                "Years, turns or choices in a period; --csv then lists each",
                                .takes = TAKES_NUMBER,
                                .least = 1,
                                .most = INT32_MAX};
static const Flag FLAG_ALL = {"all", NULL, "List every source and sink", .takes = TAKES_NOTHING};
static const Flag FLAG_PLOTS = {"plots", "DIR", "Draw each value's flows over time, in this folder",
                                .takes = TAKES_PATH};

static void print_books(const Arguments *arguments, const Books *books, const GPtrArray *paths) {
    Format format = flags_format(arguments);
    if (format == FORMAT_CSV) {
        books_print_csv(books, arguments_have(arguments, &FLAG_EVERY), stdout);
    } else if (format == FORMAT_JSON) {
        json_t *answer = books_to_json(books), *files = json_array();
        for (guint i = 0; paths && i < paths->len; i++)
            json_array_append_new(files, json_from_bytes(paths->pdata[i]));
        json_object_set_new(answer, "files", files);
        print_answer(answer);
    } else {
        books_print(books, arguments_have(arguments, &FLAG_ALL),
                    (TextOut){stdout, terminal_width()});
        if (!paths || !paths->len) return;
        putchar('\n');
        print_safely(stdout, "Pictures are in %s.", arguments_text(arguments, &FLAG_PLOTS));
    }
}

static bool audit(const Arguments *arguments, const Content *content, GError **error) {
    if (!content->program->catalog->tracked->len)
        return fail_input(error, "the game tracks nothing; name a value with --track, or under "
                                 "track in game.yaml");
    const char *folder = arguments_text(arguments, &FLAG_PLOTS);
    if (folder && !arguments_allow_output(arguments, &FLAG_PLOTS, folder, error)) return false;
    int threads = (int)arguments_number(arguments, &FLAG_THREADS);
    g_autoptr(Record) record = record_batch(content, (Recording){.threads = threads}, error);
    if (!record) return false;
    if (!tally_games(record->results.tally))
        return fail_input(error, "no game met --given, so there are no books to keep; play more "
                                 "games, or loosen it");
    int64_t every = (int64_t)arguments_number(arguments, &FLAG_EVERY);
    g_autoptr(Ledger) ledger = audit_tracked(content, &record->results, every, threads, error);
    if (!ledger) return false;
    ledger_find_payouts(ledger, record, content->sources);
    Books books = {&record->results, ledger, (FlowLevel)arguments_number(arguments, &FLAG_BY)};
    g_autoptr(GPtrArray) pictures = folder ? books_pictures(&books) : NULL;
    g_autoptr(GPtrArray) paths = folder ? plots_save(pictures, folder, error) : NULL;
    if (folder && !paths) return false;
    print_books(arguments, &books, paths);
    return true;
}

static bool ledger(const Arguments *arguments, GError **error) {
    return arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error) &&
           stored_or_game_study(arguments, FOR_EXPLAINING, audit, error);
}

const Command COMMAND_LEDGER = {
    .name = "ledger",
    .operands = {"GAME"},
    .summary = "Say where tracked values come from and go",
    .about = "Plays a batch, and gives each tracked value's sources and sinks: what each line,\n"
             "response, scene and hook adds to it and takes from it in a game, and when.\n"
             "A results file can stand for GAME: its games are played again.\n" ABOUT_GAME,
    .examples = "  sagasim ledger ferry\n"
                "  sagasim ledger ferry --by scene --plots pictures\n"
                "  sagasim ledger ferry --given 'Seen(scene_5Queen)' --json\n",
    .flags = (const Flag *const[]){&FLAG_BY, &FLAG_EVERY, &FLAG_ALL, &FLAG_PLOTS, &FLAG_JSON,
                                   &FLAG_CSV, BATCH_FLAGS, NULL},
    .run = ledger,
};
