/* Opens a results file for a command, with advice if the path names a game by mistake. */
#include "experiments/cli/stored.h"

#include "analysis/sweep/sweep.h"
#include "analysis/show/wording.h"
#include "experiments/run/content.h"
#include "experiments/run/failure.h"
#include "model/program/scheme.h"

static Results *read_batch(const char *path, GError **error) {
    Results *results = results_read(path, error);
    if (results) scheme_adopt(results->options, results->random_scheme);
    if (results || !sweep_is_at(path)) return results;
    g_clear_error(error);
    fail_input(error, "%s holds a sweep, which only `show` and `plot` read", path);
    return NULL;
}

Results *stored_results(const char *path, GError **error) {
    if (!content_is_at(path)) return read_batch(path, error);
    g_autofree char *word = shell_word(path);
    fail_input(error, "%s is not a results file; if it is a game, `sagasim run %s` makes one", path,
               word);
    return NULL;
}
