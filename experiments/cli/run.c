/* `run`: plays a batch into a results file, sums it up, and checks what was expected of it. */
#include "analysis/show/show.h"
#include "analysis/show/wording.h"
#include "experiments/cli/run.h"
#include "experiments/cli/trap_answer.h"
#include "experiments/cli/expect.h"
#include "experiments/cli/experiment.h"
#include "experiments/run/junit.h"
#include "experiments/run/known_faults.h"
#include "experiments/run/pace.h"
#include "experiments/run/record.h"
#include "experiments/mpi/ranks.h"
#include "model/limits.h"
#include "experiments/run/tracked_payouts.h"

static const Flag FLAG_OUTPUT = {"output", "FILE", "Where results go (default: the game's name.h5)",
                                 .takes = TAKES_PATH, .letter = 'o'};
static const Flag FLAG_NO_SOURCES = {"no-sources", NULL, "Leave the scripts out of the results",
                                     .takes = TAKES_NOTHING};

static const Flag FLAG_TRAJECTORIES = {"trajectories", "N",
                                       "Keep every value and choice of N games (default: 20)",
                                       .takes = TAKES_NUMBER, .most = LIMIT_ROWS};

static const Flag FLAG_JUNIT = {"junit", "FILE", "Write the expectations as JUnit XML, for CI",
                                .takes = TAKES_PATH};

static const Flag FLAG_SHARD = {"shard", "I/N", "Play only part I of N, for `merge` to join",
                                .takes = TAKES_TEXT};

static bool read_shard(const Arguments *arguments, Shard *shard, GError **error) {
    const char *text = arguments_text(arguments, &FLAG_SHARD);
    if (!text) return true;
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    guint64 number, count;
    if (!halves[1] ||
        !g_ascii_string_to_unsigned(g_strstrip(halves[1]), 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(halves[0]), 10, 1, count, &number, NULL))
        return fail_input(
            error, "--shard takes I/N, such as 2/8, with I from 1 to N and N up to %d; not \"%s\"",
            MOST_SHARDS, text);
    *shard = (Shard){(int32_t)number, (int32_t)count};
    return !shard_is_part(*shard) || !arguments_have(arguments, &FLAG_PRECISION) ||
           fail_input(error, "--precision must see every game to know when to stop, so it cannot "
                             "go with --shard; give -n in its place");
}

static char *output_path(const Arguments *arguments, Shard shard) {
    const char *given = arguments_text(arguments, &FLAG_OUTPUT);
    if (given) return g_strdup(given);
    /* Two experiments on one game must not replace each other's results. */
    g_autofree char *stem = arguments->experiment ? experiment_stem(arguments->experiment)
                                                  : content_stem(arguments_operand(arguments, 0));
    if (shard.count) return g_strdup_printf("%s.%dof%d.h5", stem, shard.number, shard.count);
    return g_strconcat(stem, ".h5", NULL);
}

static bool is_sound(Diagnostics *diagnostics, const Arguments *arguments, GError **error) {
    diagnostics_print(diagnostics, arguments->sources, 0, stderr);
    return content_is_sound(diagnostics, error);
}

/* Loads the game, with the expressions that the expectations measure compiled in. */
static Content *load(const Arguments *arguments, Options *options, Expectations *expectations,
                     Diagnostics *diagnostics, GError **error) {
    if (!is_sound(diagnostics, arguments, error)) return NULL;
    g_autoptr(Content) content =
        content_load(arguments_operand(arguments, 0), options, FOR_COUNTING, WITH_WARNINGS, error);
    if (!content) return NULL;
    expectations_bind(expectations, content->program->catalog, diagnostics);
    return is_sound(diagnostics, arguments, error) ? g_steal_pointer(&content) : NULL;
}

/* Prints what `show` would, followed by the verdicts on the expectations. */
static bool sum_up(const Results *results, const ShowOptions *show,
                   const Expectations *expectations, GError **error) {
    if (!expectations->list->len) return show_results(results, show, stdout, error);
    if (show->format == FORMAT_JSON) {
        json_auto_t *answer = show_summary_json(results, show->replays);
        json_object_set_new(answer, "expectations", expectations_to_json(expectations));
        print_json(answer, stdout);
        return true;
    }
    if (!show_results(results, show, stdout, error)) return false;
    expectations_print(expectations, stdout);
    return true;
}

/* Ranks can share a run only if all have the same game and options, which a hash of both proves. */
static bool may_spread(const Content *content, Recording recording, GError **error) {
    if (shard_is_part(recording.shard) || content->options->precision > 0)
        return fail_input(error, "--shard and --precision cannot go with several ranks");
    json_t *json = options_to_json(content->options);
    g_autofree char *options = json_dumps(json, JSON_SORT_KEYS);
    json_decref(json);
    g_autofree char *files = sources_digest(content->sources);
    g_autofree char *choosers = sources_chooser_digest(content->sources);
    g_autofree char *all = g_strconcat(options, files, choosers, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return ranks_agree_on(digest, error);
}

static void warn_of_unmet_faults(const Expectations *expectations, const Results *results) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    known_faults_warn(expectations->known_faults, results, warnings);
    for (guint i = 0; i < warnings->len; i++)
        print_safely(stderr, "sagasim: warning: %s", (const char *)warnings->pdata[i]);
}

/* A verdict, or a run that is carried on, must not depend on the speed of the machine. */
static bool may_cut_games(const Arguments *arguments, const Expectations *expectations) {
    return !arguments_have(arguments, &FLAG_GAMES) && !arguments_have(arguments, &FLAG_PRECISION) &&
           !arguments_have(arguments, &FLAG_RESUME) && !arguments_have(arguments, &FLAG_SHARD) &&
           !expectations->list->len;
}

bool run_within(const Arguments *arguments, double most_seconds, GError **error) {
    Recording recording = {.threads = (int)arguments_number(arguments, &FLAG_THREADS),
                           .without_sources = arguments_have(arguments, &FLAG_NO_SOURCES),
                           .whole_games =
                               arguments_have(arguments, &FLAG_TRAJECTORIES)
                                   ? (int32_t)arguments_number(arguments, &FLAG_TRAJECTORIES)
                                   : DEFAULT_TRAJECTORIES,
                           .resumable = true,
                           .spread = ranks_count() > 1,
                           .resume = arguments_have(arguments, &FLAG_RESUME)};
    if (!read_shard(arguments, &recording.shard, error) ||
        !flags_checkpoint(arguments, &recording.checkpoint_seconds, error))
        return false;
    g_autofree char *path = output_path(arguments, recording.shard);
    if (ranks_is_first()) recording.path = path;
    if (!arguments_allow_output(arguments, &FLAG_OUTPUT, path, error)) return false;
    if (content_is_at(path) && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_input(error, "%s is a name for part of a game; give -o another", path);

    if (g_regex_match_simple("\\.(html?|csv|txt)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        print_safely(stderr,
                     "sagasim: warning: %s will hold results in HDF5, whatever its name; `report` "
                     "makes a page of them, and `show` tables",
                     path);

    const char *junit = arguments_text(arguments, &FLAG_JUNIT);
    if (junit && ranks_is_first() && !junit_may_write(junit, path, error)) return false;

    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Expectations) expectations = expect_read(arguments, options, diagnostics);
    g_autoptr(Content) content = load(arguments, options, expectations, diagnostics, error);
    if (!content || (recording.spread && !may_spread(content, recording, error))) return false;
    if (ranks_is_first()) content_note_world(content->sources);
    if (most_seconds > 0 && may_cut_games(arguments, expectations) &&
        !pace_fit_games(content, options, recording.threads, most_seconds, error))
        return false;

    gint64 began = g_get_monotonic_time();
    g_autoptr(Record) record = record_batch(content, recording, error);
    if (!record || !ranks_is_first()) return record;

    g_autofree char *flags = flags_for_same_games(content->options);
    ShowOptions show = {.format = arguments_have(arguments, &FLAG_JSON) ? FORMAT_JSON : FORMAT_TEXT,
                        .replays = (int)arguments_number(arguments, &FLAG_REPLAYS),
                        .path = path,
                        .game = arguments_operand(arguments, 0),
                        .game_flags = flags,
                        .explain_trap = trap_answer_explain,
                        .width = terminal_width()};
    if (show.format == FORMAT_JSON)
        results_find_payouts_by(&record->prover, &record->results, content->sources);
    if (shard_is_part(recording.shard)) {
        if (expectations->list->len || junit)
            fputs("sagasim: a part is not held to expectations. After `merge`, judge the whole by\n"
                  "this command with --resume and -o the merged file, and without --shard\n",
                  stderr);
        return show_results(&record->results, &show, stdout, error);
    }
    expectations_judge(expectations, &record->results, content->sources, &record->prover);
    warn_of_unmet_faults(expectations, &record->results);
    double seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    return sum_up(&record->results, &show, expectations, error) &&
           (!junit ||
            junit_write(junit, record->results.catalog->name, expectations, seconds, error)) &&
           expectations_not_passed(expectations) == 0;
}

static bool run(const Arguments *arguments, GError **error) {
    return run_within(arguments, 0, error);
}

const Command COMMAND_RUN = {
    .name = "run",
    .operands = {"GAME"},
    .summary = "Play many games, save the results and sum them up",
    .about = "Plays a batch of games, saves the results as HDF5, and prints a summary.\n"
             "Ctrl-C saves the games so far, and --resume carries on after that or a crash.\n"
             "A file that does not hold results is never replaced.\n" ABOUT_GAME,
    .examples = "  sagasim run ferry\n"
                "  sagasim run ferry -n 1e6 --seed 7 -o big.h5\n"
                "  sagasim run ferry --set fare=3 --track '.silver / 12' -o dear.h5\n"
                "  sagasim run ferry --expect 'mean(.silver) > 10' --expect 'no faults'\n",
    .flags = (const Flag *const[]){&FLAG_OUTPUT, BATCH_FLAGS, &FLAG_PRECISION, &FLAG_NO_SOURCES,
                                   &FLAG_TRAJECTORIES, &FLAG_CHECKPOINT, &FLAG_RESUME, &FLAG_SHARD,
                                   &FLAG_EXPECT, &FLAG_UNDECIDED, &FLAG_KNOWN_FAULTS, &FLAG_JUNIT,
                                   &FLAG_REPLAYS, &FLAG_JSON, NULL},
    .run = run,
    .spreads = true,
};
