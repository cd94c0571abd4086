/* Opens a results file for a command, with advice if the path names a game by mistake. */
#include "experiments/cli/stored.h"

#include "analysis/sweep/sweep.h"
#include "analysis/show/wording.h"
#include "experiments/cli/flags.h"
#include "experiments/library/commands.h"
#include "experiments/run/failure.h"
#include "experiments/run/tracked_payouts.h"
#include "model/program/scheme.h"

static void warn(void *data G_GNUC_UNUSED, const SagasimDiagnostic *doubt) {
    print_safely(stderr, "sagasim: warning: %s: %s", doubt->file, doubt->message);
}

Results *stored_open(const char *path, GError **error) {
    g_autoptr(Sagasim) sagasim = sagasim_new();
    sagasim_on_diagnostic(sagasim, warn, NULL);
    SagasimResults *results = NULL;
    if (!library_succeeded(sagasim, sagasim_open(sagasim, path, &results), error)) return NULL;
    return library_take_stored(results);
}

void stored_find_payouts(Results *results, const char *name) {
    results_find_payouts(results, results->sources);
    if (results->payouts || !results->catalog->tracked->len) return;
    print_safely(stderr,
                 "sagasim: warning: nothing in %s says what a payout that never ran could add, so "
                 "the means of tracked values %s",
                 name,
                 results->tally->from_format_1 && !results->sources
                     ? "keep the intervals of sagasim 0.1.0. Run the game again for ones that "
                       "allow for it."
                     : "have no intervals");
}

static Results *read_batch(const char *path, GError **error) {
    Results *results = stored_open(path, error);
    if (results) scheme_adopt(results->options, results->random_scheme);
    if (results || !sweep_is_at(path)) return results;
    g_clear_error(error);
    fail_input(error, "%s holds a sweep, which only `show`, `plot` and `report` read", path);
    return NULL;
}

Results *stored_results(const char *path, GError **error) {
    if (!content_is_at(path)) return read_batch(path, error);
    g_autofree char *word = shell_word(path);
    fail_input(error, "%s is not a results file; if it is a game, `sagasim run %s` makes one", path,
               word);
    return NULL;
}

static bool study_results(const Arguments *arguments, const char *path, Purpose purpose,
                          Study *study, GError **error) {
    g_autoptr(Results) results = stored_results(path, error);
    if (!results) return false;
    const Flag *unfit = flags_batch_given(arguments, &FLAG_GAMES, &FLAG_THREADS);
    if (unfit)
        return fail_input(error,
                          "results are played again with the options that made them; to use "
                          "--%s, give the game instead of the results",
                          unfit->name);
    if (!results->sources)
        return fail_input(error, "these results were made with --no-sources, so they cannot be "
                                 "played again; give the game instead");
    Options *options = results->options;
    options->precision = 0;
    if (arguments_have(arguments, &FLAG_GAMES))
        options->games = (int64_t)arguments_number(arguments, &FLAG_GAMES);
    g_autoptr(Content) content =
        content_restore(g_steal_pointer(&results->sources), options, purpose, error);
    return content && study(arguments, content, error);
}

bool stored_or_game_study(const Arguments *arguments, Purpose purpose, Study *study,
                          GError **error) {
    const char *path = arguments_operand(arguments, 0);
    if (!content_is_at(path) && g_file_test(path, G_FILE_TEST_EXISTS))
        return study_results(arguments, path, purpose, study, error);
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Content) content = content_load(path, options, purpose, WITH_WARNINGS, error);
    return content && study(arguments, content, error);
}
